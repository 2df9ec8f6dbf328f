"""The statements that differ among all the definitions that a model depends on."""

import ast
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import chain
from weakref import WeakKeyDictionary

import msgspec

from layerdiff.review.alignment import unique_pairs
from layerdiff.review.both import Both
from layerdiff.review.sides import Side
from layerdiff.source.files import Definition
from layerdiff.source.outline import Line, Local, Unit, outline
from layerdiff.source.reach import Naming, by_key, number_locals, spell_tokens
from layerdiff.source.syntax import inner_statements

Spelling = tuple[str | Local, ...]
_statements: WeakKeyDictionary[Definition, dict[ast.stmt, ast.stmt]] = WeakKeyDictionary()


class Excerpt(msgspec.Struct, eq=False):
    """The edited lines of one side. A method that this side lacks has no unit."""

    definition: Definition
    unit: Unit | None
    lines: list[Line]


Edit = Both[Excerpt]


class Edits(msgspec.Struct):
    edits: list[Edit] = msgspec.field(default_factory=list)
    twins: dict[ast.stmt, ast.stmt] = msgspec.field(default_factory=dict)
    """For an unedited statement of the after side, the same one before. Files may be shared."""
    proven: dict[ast.stmt, ast.stmt] = msgspec.field(default_factory=dict)
    """Those twins that no other statement could be mistaken for."""
    moves: list[tuple[Both[Line], list[Both[Line]]]] = msgspec.field(default_factory=list)
    """Each line that moved, with the lines that it passed."""


def find_edits(sides: Both[Side]) -> Edits:
    keys = _pair_definitions(sides)
    namings: Both[Naming] = Both(
        lambda definition: keys.get(definition.key, definition.key), by_key
    )
    base, head = (side.revision for side in sides)
    found = Edits()
    for first, second in keys.items():
        old, new = sides.before.reach.definitions[first], sides.after.reach.definitions[second]
        if old is new and base.dependencies.spellings(old) == head.dependencies.spellings(new):
            if any(new.file.path in side.evaluated_paths for side in sides):
                same = _own_twins(head.whole(new))
                found.twins |= same
                found.proven |= same
            continue
        definitions = Both(base.whole(old), head.whole(new))
        outlines = [outline(definition) for definition in definitions]
        for name in outlines[1] | outlines[0]:
            units = Both(outlines[0].get(name), outlines[1].get(name))
            _compare_units(sides, namings, definitions, units, found)
    return found


def _own_twins(definition: Definition) -> dict[ast.stmt, ast.stmt]:
    """Not by its outline, which costs ten times as much. A model may reach a whole library."""
    if definition not in _statements:
        found = [*definition.statements, *definition.other_statements]
        for statement in found:
            found += inner_statements(statement)
        _statements[definition] = dict(zip(found, found, strict=True))
    return _statements[definition]


def _pair_definitions(sides: Both[Side]) -> dict[str, str]:
    """Keys by file and name, then by name alone, which follows a helper that moved."""
    old, new = (side.reach.definitions for side in sides)
    pairs = {key: key for key in old if key in new}
    pairs |= unique_pairs(
        (key for key in old if key not in new),
        (key for key in new if key not in old),
        lambda key: key.rpartition(":")[2],
    )
    return pairs | {sides.before.definition.key: sides.after.definition.key}


def _compare_units(
    sides: Both[Side],
    namings: Both[Naming],
    definitions: Both[Definition],
    units: Both[Unit | None],
    found: Edits,
) -> None:
    old, new = (unit.lines if unit else [] for unit in units)
    spellings = [
        [
            (
                line.position,
                *spell_tokens(side.revision.index, definition.file, line.tokens, naming),
            )
            for line in lines
        ]
        for side, naming, definition, lines in zip(
            sides, namings, definitions, (old, new), strict=True
        )
    ]
    flat = (number_locals(chain.from_iterable(side)) for side in spellings)
    if spellings[0] == spellings[1] or next(flat) == next(flat):
        same = {after.statement: before.statement for before, after in zip(old, new, strict=True)}
        found.twins |= same
        found.proven |= same
        return
    before, after = _undo_renames(*spellings)
    for is_equal, old_part, new_part in _runs(before, after):
        left, right = old[old_part], new[new_part]
        if is_equal:
            found.twins |= {b.statement: a.statement for a, b in zip(left, right, strict=True)}
        else:
            found.edits.append(
                Both(
                    Excerpt(definitions.before, units.before, left),
                    Excerpt(definitions.after, units.after, right),
                )
            )
    # A statement that moved, or went into a block, is still that statement.
    texts = {line: text[1:] for line, text in zip((*old, *new), (*before, *after), strict=True)}
    kept = unique_pairs(old, new, texts.get)
    found.proven |= {second.statement: first.statement for first, second in kept.items()}
    place = {line: index for index, line in enumerate(new)}
    order = list(kept.items())
    for index, (first, second) in enumerate(order):
        if second.statement not in found.twins:
            passed = [
                Both(*other)
                for i, other in enumerate(order)
                if (i < index) != (place[other[1]] < place[second])
            ]
            found.moves.append((Both(first, second), passed))


def _runs(before: list[Spelling], after: list[Spelling]) -> list[tuple[bool, slice, slice]]:
    """The equal and the differing runs of lines, the same whichever side is the older one."""
    if repr(before) > repr(after):
        return [(is_equal, old, new) for is_equal, new, old in _runs(after, before)]
    opcodes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [(tag == "equal", slice(*bounds[:2]), slice(*bounds[2:])) for tag, *bounds in opcodes]


def _undo_renames(
    before: list[Spelling], after: list[Spelling]
) -> tuple[list[Spelling], list[Spelling]]:
    """Gives locals that were consistently renamed their new names on the before side too."""
    old, new = (
        {token for line in side for token in line if isinstance(token, Local)}
        for side in (before, after)
    )
    gone, fresh = old - new, new - old
    if not gone or not fresh:
        return before, after
    votes = Counter(_renames_seen(before, after, gone | fresh))
    renamed: dict[str | Local, str | Local] = {}
    for (first, second), _ in votes.most_common():
        if first not in renamed and second not in renamed.values():
            renamed[first] = second
    return [tuple(renamed.get(token, token) for token in line) for line in before], after


def _renames_seen(
    before: list[Spelling], after: list[Spelling], doubtful: set[Local]
) -> Iterator[tuple[str | Local, str | Local]]:
    old, new = (
        [tuple("?" if token in doubtful else token for token in line) for line in side]
        for side in (before, after)
    )
    for start, other, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        for offset in range(size):
            pairs = zip(before[start + offset], after[other + offset], strict=True)
            yield from (pair for pair in pairs if pair[0] in doubtful)
