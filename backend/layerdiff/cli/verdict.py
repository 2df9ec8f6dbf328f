"""Whether a review can be waved through."""

from layerdiff.graph.changes import ModelStatus, Review


def may_have_changed(result: Review) -> bool:
    """A note on an edited Python file counts: it says that the edit was not compared."""
    edited = {file.path for file in result.files if file.path.endswith(".py")}
    return any(model.status != ModelStatus.UNCHANGED for model in result.models) or any(
        note.file in edited for note in result.notes
    )
