"""One recorded forward call. Its JSON is the capture file."""

import os
from pathlib import Path
from typing import Literal

import msgspec

from layerdiff.graph.nodes import Graph
from layerdiff.graph.records import Record

MAX_CAPTURE_BYTES = 64 * 1024 * 1024
"""Of a file."""

MAX_CAPTURE_NODES = 50_000
"""Some twenty times a 7B transformer. They take about 1 KB each."""


class Run(Record, frozen=True, kw_only=True):
    """How the call was made. It holds no time and no host, so equal runs give equal files."""

    inputs: str
    """The arguments, with each tensor as its shape and dtype, such as `1x128:int64, mask=None`."""
    devices: list[str]
    """Where its tensors were, such as `cpu`, `cuda`, `meta` or `fake`."""
    training: bool
    """Whether the model was in training mode."""
    gradients: bool
    """Whether autograd was on."""
    torch: str
    """The version of torch."""
    python: str
    """The version of Python, such as `3.11`."""
    failed_node: str | None = None
    """The id of the node whose error ended the call."""


class Capture(Graph, frozen=True, kw_only=True):
    """A graph of what ran. Every node has an `execution`; no weight or tensor value is in it."""

    capture_format: Literal[1]
    """The version of the capture file."""
    run: Run
    sources: dict[str, str]
    """Each file of the project that was loaded, by its path from the root, with its git blob id.

    The id is empty if the file is not what ran, as when it was edited after its import.
    """
    libraries: dict[str, str] = {}
    """The same for files outside the project that a span names, by their import path."""

    def save(self, file: str | os.PathLike[str]) -> None:
        Path(file).write_bytes(msgspec.json.encode(self) + b"\n")

    def __repr__(self) -> str:
        """A notebook would otherwise print megabytes."""
        ending = "" if self.complete else ", incomplete"
        return (
            f"<Capture of {self.target} for {self.run.inputs}: {len(self.nodes):,} nodes{ending}>"
        )
