"""The bot's review, which runs in the pool."""

from pathlib import Path
from typing import NamedTuple

from layerdiff.snapshots.repository import Repository


class Findings(NamedTuple):
    markdown: str
    summary: str
    """One line, with no text from the repository."""
    may_have_changed: bool
    may_break_checkpoints: bool


def find(root: Path, base: str, head: str, most_bytes: int) -> Findings:
    # Only the pool's workers need to load the engine.
    from layerdiff.export import conclusions
    from layerdiff.export.markdown import headline, review_markdown
    from layerdiff.export.mermaid import Pictures
    from layerdiff.review import review

    repository, pictures = Repository(root), Pictures()
    result = review(repository.snapshot(base), repository.snapshot(head), drawn=pictures.offer)
    tally = conclusions.tally(conclusions.without_repeats(result))
    return Findings(
        review_markdown(result, pictures.by_target, most_bytes),
        headline(result) + (f" ({tally})" if tally else ""),
        conclusions.may_have_changed(result),
        any(conclusions.checkpoint_doubts(result)),
    )
