"""Snapshots made from source text."""

from collections.abc import Mapping

from layerdiff.snapshots.memory import MemorySnapshot

HEADER = "import torch\nimport torch.nn as nn\nimport torch.nn.functional as F\n"
TARGET = "model.py:Net"
OBJECT_REGISTRY = """
class Registry:
    def __init__(self):
        self.table = {}
    def register(self, cls):
        self.table[cls.__name__] = cls
        return cls
MODELS = Registry()
"""


def snapshot_of(files: Mapping[str, str | bytes]) -> MemorySnapshot:
    return MemorySnapshot(
        {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    )


def model_file(source: str) -> MemorySnapshot:
    """`model.py` alone, with the usual three imports above the source."""
    return snapshot_of({"model.py": HEADER + source})
