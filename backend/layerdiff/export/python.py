"""A model as one Python module that needs only torch."""

from layerdiff.errors import NotExportable
from layerdiff.snapshots.snapshot import Snapshot


def export_python(snapshot: Snapshot, target: str) -> str:
    """The module's source. Raises `NotExportable`, `UnknownTarget` or `UnreadableFile`."""
    raise NotExportable(f"{target} cannot be exported")
