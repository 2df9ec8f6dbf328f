"""Real captures of small sources, recorded in this process."""

import sys
from pathlib import Path

from msgspec.structs import replace

from layerdiff.capture import record
from layerdiff.capture.recorder.building import evaluate, evaluate_inputs, import_file
from layerdiff.graph.captures import Capture
from layerdiff.graph.nodes import Node
from layerdiff.snapshots.snapshot import Snapshot

INPUTS = "torch.ones(2, 4)"


def record_files(
    snapshot: Snapshot, folder: Path, call: str = "Net()", inputs: str = INPUTS
) -> Capture:
    """What `layerdiff capture --model model.py:CALL` gives. `folder` must be new."""
    folder.mkdir()
    for path in snapshot.files:
        (folder / path).write_bytes(snapshot.read(path))
    search_path = sys.path.copy()
    try:
        module = import_file(folder, folder, folder / "model.py")
        model = evaluate(call, module, "<model>")
        capture = record(model, *evaluate_inputs(inputs, module), root=folder)
    finally:
        sys.path[:] = search_path
        for name in list(sys.modules):
            if f"{name}.py" in snapshot.files:
                del sys.modules[name]
    return replace(capture, target=f"model.py:{call}")


def names(capture: Capture) -> dict[str, str]:
    """Each node by its path and the number of its call, or by its frame's path and its title."""
    nodes = {node.id: node for node in capture.nodes}

    def name(node: Node) -> str:
        if node.path is None:
            return f"{nodes[node.parent].path}/{node.title}".lstrip("/")
        return (node.path or "root") + f"#{node.execution.call}" * (node.execution.calls > 1)

    return {node.id: name(node) for node in capture.nodes}
