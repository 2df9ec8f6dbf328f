"""Turns a file into what the store keeps. A large one takes seconds, so this runs in the pool."""

from dataclasses import dataclass

import msgspec

from layerdiff.capture.files import CaptureTooLarge, digest_of, read_capture
from layerdiff.graph.captures import MAX_CAPTURE_BYTES
from layerdiff.graph.execution import ExecutionStatus
from layerdiff.source.runtime import room_to_work


@dataclass(frozen=True)
class Entry:
    columns: dict[str, object]
    """Those of a `CaptureRow` that follow from the file."""
    content: bytes
    """Encoded anew, so that nothing is kept that was not checked."""


@room_to_work()
def prepare_entry(file: bytes) -> Entry:
    """Raises `BadCapture`."""
    capture = read_capture(file)
    content = msgspec.json.encode(capture)
    # Omitted defaults have been filled in, and whatever is downloaded must be readable again.
    if len(content) > MAX_CAPTURE_BYTES:
        raise CaptureTooLarge
    root, run = capture.nodes[0], capture.run
    assert root.execution is not None
    columns = {
        "digest": digest_of(capture),
        "target": capture.target,
        "model": root.execution.definition or capture.target,
        "inputs": run.inputs,
        "devices": run.devices,
        "training": run.training,
        "failed": run.failed_node is not None or root.execution.status is ExecutionStatus.FAILED,
        "parameters": capture.weights.parameters if capture.weights else root.parameters or 0,
        "flops": root.execution.flops,
        "node_count": len(capture.nodes),
        "size": len(content),
        "sources": capture.sources,
    }
    return Entry(columns, content)
