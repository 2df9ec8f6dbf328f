"""Makes sure that no edit goes unreported. This is what makes `unchanged` safe to believe.

Each edited statement in a model's reach, but for those of `bystanders.py`, is one of three things:

- explained: a change of the graph comes from it;
- vouched for: it was evaluated whole and does nothing but compute values, so whatever it alters
  shows in the cards and declarations, which were compared;
- unresolved, and reported with its source on both sides.
"""

import ast
from collections.abc import Iterator
from itertools import chain, cycle

from layerdiff.graph.changes import Change, Field
from layerdiff.graph.records import Span
from layerdiff.projection.trace import Card
from layerdiff.projection.values import Symbol
from layerdiff.review.both import Both
from layerdiff.review.bystanders import Bystanders
from layerdiff.review.edits import Edit, Edits, Excerpt
from layerdiff.review.findings import Finding, statement_change
from layerdiff.review.pairing import Pairing
from layerdiff.review.sides import Side
from layerdiff.review.unseen import (
    Doubts,
    call_lines,
    feeding_lines,
    hidden_lines,
    is_overridden,
    was_evaluated,
)
from layerdiff.review.wording import cover, excerpts
from layerdiff.source.outline import Line, Unit, lines_of
from layerdiff.source.syntax import FunctionNode, bound_names


class Ledger:
    """The edits of one side, and what its evaluation can say about each."""

    def __init__(self, side: Side, excerpts: list[Excerpt]) -> None:
        self.side = side
        self.coverage = side.trace.coverage
        self.edited = {line for part in excerpts for line in part.lines}
        self.bystanders = Bystanders(side)
        self._doubts = Doubts(side)
        self._hidden: dict[object, set[ast.stmt]] = {}

    def hidden_edits(self, card: Card) -> set[ast.stmt]:
        if not card.hides or not self.edited:
            return set()
        key = (tuple(code.node for code in card.hides), card.receiver)
        if key not in self._hidden:
            lines = hidden_lines(self.side, card.hides, card.receiver)
            self._hidden[key] = {line.statement for line in lines & self.edited}
        return set(self._hidden[key])

    def touches_state(self, line: Line) -> bool:
        return line.statement in self.coverage.effects or line.statement in self.coverage.mutations

    def vouches_for(self, line: Line, part: Excerpt) -> bool:
        statement = line.statement
        function = part.unit.function if part.unit else None
        if function and function not in self.coverage.called and part.definition.classes:
            return is_overridden(self.side, part.definition, function.name)
        if function is None and part.definition.classes and isinstance(statement, ast.If):
            return False  # It picks among classes, of which a model as written shows one.
        if line.decorator or isinstance(statement, ast.ClassDef) or self.coverage.is_truncated:
            return False
        if isinstance(statement, FunctionNode) and part.definition is self.side.definition:
            # Users call the model's methods too, so a default counts even if `forward` sets it.
            if not self.coverage.visited.issuperset(line.leaves):
                return False
        return (
            was_evaluated(line, self.coverage)
            and statement not in self.coverage.effects
            and not _is_dead(line, part.unit)
            and not self._doubts.covers(part.definition, part.unit, line)
        )


def unresolved_edits(
    ledgers: Both[Ledger], edits: Edits, findings: list[Finding], pairing: Pairing
) -> Iterator[Change]:
    explained = [set().union(*(item.explains[index] for item in findings)) for index in (0, 1)]
    # The parameters of the constructor and of `forward` are compared as the model's interface.
    if all(len(trace.entries) == len(pairing.traces.before.entries) for trace in pairing.traces):
        for index, trace in enumerate(pairing.traces):
            explained[index] |= {e.node for e in trace.entries if isinstance(e.node, ast.stmt)}
    altered = list(_altered_effects(ledgers, edits, explained, pairing))
    suspects = [
        feeding_lines(
            ledger.side, {pair[index] for pair in altered} | _lone_effects(ledgers, index)
        )
        for index, ledger in enumerate(ledgers)
    ]
    # No declaration shows the arguments of the root, so any part of its call may feed an effect.
    for suspect, ledger in zip(suspects, ledgers, strict=True) if altered else ():
        suspect |= call_lines(ledger.side)
    # Order matters beside state that the graph does not hold, even if neither line changed.
    for moved, passed in edits.moves:
        if passed and any(map(Ledger.touches_state, cycle(ledgers), chain(moved, *passed))):
            for suspect, line in zip(suspects, moved, strict=True):
                suspect.add(line)
    for edit in edits.edits:
        open_lines = [
            [
                line
                for line in part.lines
                if line.statement not in shown or line.decorator
                if line in suspect or not ledger.vouches_for(line, part)
                if not ledger.bystanders.holds(part.definition, line)
            ]
            for part, ledger, shown, suspect in zip(edit, ledgers, explained, suspects, strict=True)
        ]
        if any(open_lines):
            yield _change(edit, Both(*open_lines))


def _lone_effects(ledgers: Both[Ledger], index: int) -> set[ast.stmt]:
    """The effects of functions that only one side uses. Their calls are the edits to report."""
    side, other = ledgers[index].side, ledgers[1 - index].side
    names = {definition.name for definition in other.reach.definitions.values()}
    return {
        line.statement
        for definition in side.reach.definitions.values()
        if definition.name not in names and not definition.classes
        for line in lines_of(side.as_evaluated(definition))
        if line.statement in side.trace.coverage.effects
    }


def _altered_effects(
    ledgers: Both[Ledger], edits: Edits, explained: list[set[ast.stmt]], pairing: Pairing
) -> Iterator[Both[ast.stmt]]:
    """Unedited statements that now do something else, out of the graph's sight."""
    old, new = (ledger.coverage for ledger in ledgers)
    for after, before in edits.twins.items():
        effects = old.effects.get(before, []), new.effects.get(after, [])
        is_shown = before in explained[0] or after in explained[1]
        if any(effects) and not is_shown and _differ(*effects, pairing):
            yield Both(before, after)


def _differ(old: list[Symbol], new: list[Symbol], pairing: Pairing) -> bool:
    if {effect.key for effect in old} != {effect.key for effect in new}:
        return True
    return len(old) == len(new) and any(map(pairing.reads_differ, old, new))


def _is_dead(line: Line, unit: Unit | None) -> bool:
    """Whether it assigns a local that nothing reads, so that it shows nowhere."""
    if not (unit and unit.function and isinstance(line.statement, ast.Assign | ast.AnnAssign)):
        return False
    read = {leaf.id for other in unit.lines for leaf in other.leaves if isinstance(leaf, ast.Name)}
    names = bound_names([line.statement])
    return bool(names) and read.isdisjoint(names)


def _change(edit: Edit, open_lines: Both[list[Line]]) -> Change:
    shown = [
        lines or _counterparts(edit[1 - index].lines, open_lines[1 - index], edit[index].lines)
        for index, lines in enumerate(open_lines)
    ]
    spans = Both(
        *(
            cover(_span(part, line) for line in lines)
            for part, lines in zip(edit, shown, strict=True)
        )
    )
    part = edit.after if edit.after.unit else edit.before
    function = part.unit.function if part.unit else None
    is_method = function is not None and function.name != part.definition.name
    sources = excerpts(Both(*(side.definition.file for side in edit)), spans)
    title = (
        f"{part.definition.name}.{function.name}"
        if function and is_method
        else part.definition.name
    )
    return statement_change(title, Field("source", *sources), spans)


def _counterparts(lines: list[Line], open_lines: list[Line], others: list[Line]) -> list[Line]:
    """What the other side has in the place of some lines, to show beside them."""
    if len(lines) != len(others):
        return others if len(open_lines) == len(lines) else []
    return [other for line, other in zip(lines, others, strict=True) if line in open_lines]


def _span(part: Excerpt, line: Line) -> Span:
    file = part.definition.file
    return file.span(line.decorator) if line.decorator else file.heading(line.statement)
