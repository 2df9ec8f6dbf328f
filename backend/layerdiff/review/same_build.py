"""Proves that a call builds the same at the old revision, which spares building it there."""

from layerdiff.review.affected import Affected
from layerdiff.review.sides import Revision, Side
from layerdiff.source.impact import definition_at
from layerdiff.source.outline import outline
from layerdiff.source.reach import by_key, number_locals, spell_tokens


def builds_the_same(side: Side, affected: Affected) -> bool:
    """Whether nothing that was read to build the new side differs in meaning."""
    coverage = side.trace.coverage
    if coverage.is_dynamic or coverage.is_truncated or side.reach.unreadable or affected.patches:
        return False
    # What filled a registry at the old revision alone was not read for the new one.
    if affected.is_rewired or affected.may_refill(coverage.registries):
        return False
    old, new = ([item.key for item in one.named_by(side.target)] for one in affected.revisions)
    called = coverage.called_names
    return old == new and all(
        _constructing(affected.revisions.before, key, called)
        == _constructing(affected.revisions.after, key, called)
        for key in {*new, *coverage.definitions}
        if affected.differs(key)
    )


def _constructing(revision: Revision, key: str, called: set[str]) -> object:
    """A definition's meaning, without the bodies of `forward` and its kin if none was run."""
    definition = definition_at(revision.source, key)
    if definition is None:
        return None
    meanings = {}
    for name, unit in outline(definition).items():
        method = unit.function.name if unit.function and definition.classes else ""
        lines = [] if method.startswith("forward") and method not in called else unit.lines
        tokens = [token for line in lines for token in (line.position, *line.tokens)]
        meanings[name] = number_locals(
            spell_tokens(revision.index, definition.file, tokens, by_key)
        )
    return meanings
