"""A review as a pull-request comment: the verdict, then each model with its changes."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from layerdiff.export import conclusions
from layerdiff.export.change_rows import (
    SIGNS,
    Row,
    Said,
    change_rows,
    fits_a_line,
    lone_value,
    source_rows,
)
from layerdiff.export.markdown_text import LONGEST_CODE, code, fenced, prose
from layerdiff.export.mermaid import Picture
from layerdiff.export.phrases import clip, count, place, side_name
from layerdiff.export.weights_wording import (
    HEADLINES,
    NOT_REACHED,
    OLD_SIDE_BROKEN,
    KeyGroup,
    Outcome,
    call_lead,
    outcome_of,
    summarise,
)
from layerdiff.graph.changes import Field, ModelReview, ModelStatus, Review, Status
from layerdiff.graph.records import Note

MOST_BYTES = 65_000
"""GitHub takes 65,536 characters. Bytes are never fewer, and a script may want to add a marker."""

# What each part may take. One model's parts together always fit beside the opening and the end.
_OVERVIEW_BYTES = 8_000
_CHANGES_BYTES = 12_000
_KEYS_BYTES = 1_500
_NOTES_BYTES = 2_000
_OMISSION_BYTES = 200

_OPEN_MODELS = 2
_LISTED_FIELDS = 8
_LISTED_LINES = 24


def review_markdown(
    review: Review, pictures: Mapping[str, Picture], most_bytes: int = MOST_BYTES
) -> str:
    review = conclusions.without_repeats(review)
    models = _with_sections(review)
    opening, ending = list(_opening(review, models)), list(_ending(review))
    room = most_bytes - _OMISSION_BYTES - sum(map(_size, opening + ending))
    said = Said()
    sections: list[str] = []
    for index, model in enumerate(models):
        section = _section(model, said, pictures, index < _OPEN_MODELS)
        room -= _size(section)
        if room < 0:
            rest = count(len(models) - index, "more model")
            sections.append(f"**Left out for length:** {rest}. `layerdiff review` prints them all.")
            break
        sections.append(section)
    return "\n\n".join(opening + sections + ending) + "\n"


def headline(review: Review) -> str:
    """The comment's title."""
    review = conclusions.without_repeats(review)
    return _title(review, _with_sections(review))


def _with_sections(review: Review) -> list[ModelReview]:
    skipped = (ModelStatus.UNCHANGED, ModelStatus.AFFECTED)
    return [model for model in review.models if model.status not in skipped]


def _size(block: str) -> int:
    """With the blank line after it."""
    return len(block.encode()) + 2


def _listed(items: Sequence[str], room: int, rest: Callable[[int], str]) -> str:
    """As many items as fit, then a line for the others, of which `rest` gets the first's index."""
    for index, item in enumerate(items):
        room -= _size(item)
        if room < 0:
            return "\n".join([*items[:index], f"- *Left out for length: {rest(index)}*"])
    return "\n".join(items)


def _opening(review: Review, models: list[ModelReview]) -> Iterator[str]:
    yield f"## {_title(review, models)}"
    sides = f"{code(side_name(review.base))} → {code(side_name(review.head))}"
    tally = conclusions.tally(review)
    counted = f" {count(len(review.models), 'model')}: {tally}." if tally else ""
    yield f"Layerdiff compared {sides} from source.{counted}"
    if len(models) > 1:
        order = [*Outcome, None]
        gravest_first = sorted(models, key=lambda model: order.index(outcome_of(model)))
        yield _listed(
            list(map(_overview, gravest_first)),
            _OVERVIEW_BYTES,
            lambda index: count(len(models) - index, "more model"),
        )


def _title(review: Review, models: list[ModelReview]) -> str:
    if not conclusions.may_have_changed(review):
        return conclusions.NO_CHANGES
    if not conclusions.tally(review):
        return conclusions.NONE_RULED_OUT
    outcomes = set(map(outcome_of, models))
    # One model that loads must not speak for another that was not built or compared.
    if any(conclusions.checkpoint_doubts(review)):
        outcomes.add(Outcome.UNKNOWN)
    gravest = next((each for each in Outcome if each in outcomes), Outcome.NEW)
    return "No old checkpoint is affected" if gravest == Outcome.NEW else HEADLINES[gravest]


def _overview(model: ModelReview) -> str:
    summary = summarise(model)
    verdict = [f"**{summary.headline}**", summary.difference] if summary else []
    changes = count(len(model.changes), "change") if model.changes else str(model.status)
    return "- " + _dotted(code(model.target), *verdict, changes)


def _dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def _section(model: ModelReview, said: Said, pictures: Mapping[str, Picture], is_open: bool) -> str:
    status = f"renamed from {code(model.renamed_from)}" if model.renamed_from else str(model.status)
    blocks = [*_weights(model), *_changes(model, said)]
    if picture := pictures.get(model.target):
        blocks.append(fenced("mermaid", picture.lines))
        if picture.left_out:
            blocks.append(f"*Not in the picture: {count(picture.left_out, 'more changed block')}*")
    if model.notes or not model.complete:
        fresh = said.notes(model.notes)
        earlier = len(model.notes) - len(fresh)
        title = "**Notes**" if model.complete else "**Comparison incomplete**"
        blocks.append(_dotted(title, f"{count(earlier, 'note')} shown above" if earlier else ""))
        blocks += _notes(fresh)
    if blocks and not is_open:
        blocks = ["<details><summary>Details</summary>", *blocks, "</details>"]
    return "\n\n".join([f"### {code(model.target)} {status}", *blocks])


def _weights(model: ModelReview) -> Iterator[str]:
    weights, summary = model.weights, summarise(model)
    if weights is None or summary is None:
        return
    yield f"**{summary.headline}.** {prose(summary.explanation)}".rstrip()
    facts = []
    if note := weights.failure_after:
        facts.append(f"{code(place(note))} {prose(note.message)}")
    if note := weights.failure_before:
        facts.append(f"{OLD_SIDE_BROKEN}: {code(place(note))} {prose(note.message)}")
    facts += [summary.counts, f"{call_lead(weights)} {code(weights.call)} ({summary.origin})"]
    yield "\n".join(
        [
            *(f"- {fact}" for fact in facts if fact),
            *map(_keys, summary.keys),
            *_notes(summary.notes),
        ]
    )


def _keys(group: KeyGroup) -> str:
    rows = _listed(
        [f"- {code(row.label)} {row.shape and code(row.shape)}".rstrip() for row in group.rows],
        _KEYS_BYTES,
        lambda index: count(sum(row.count for row in group.rows[index:]), "more key"),
    )
    return "\n  ".join([f"- {count(group.count, 'key')} {group.change}", *rows.split("\n")])


def _changes(model: ModelReview, said: Said) -> Iterator[str]:
    shown, repeated = said.changes(model)
    rows = list(change_rows(shown))
    items = [(_change(row), row.size) for row in rows]
    items += [
        (f"- {count(number, 'change')} shown under {code(target)}", number)
        for target, number in repeated.items()
    ]
    if items:
        yield "**Changes**"
        yield _listed(
            [text for text, _ in items],
            _CHANGES_BYTES,
            lambda index: count(sum(size for _, size in items[index:]), "more change"),
        )


def _change(row: Row) -> str:
    change = row.change
    names = [code(f"{SIGNS[change.status]} {row.name}"), row.class_name and prose(row.class_name)]
    names.append(row.within and f"in {code(row.within)}")
    lines = [
        "- "
        + _dotted(
            " ".join(filter(None, names)),
            prose(change.message),
            row.where and code(row.where),
            f"*{NOT_REACHED}*" if change.reached is False else "",
        )
    ]
    lines += [_field(field, change.status) for field in change.fields[:_LISTED_FIELDS]]
    if rest := change.fields[_LISTED_FIELDS:]:
        lines.append(f"  - *and {count(len(rest), 'more value')}*")
    return "\n".join(lines)


def _field(field: Field, status: Status) -> str:
    name = f"  - {code(field.name)}:"
    if (value := lone_value(field, status)) is not None:
        return f"{name} {code(value)}"
    if status != Status.UNRESOLVED and fits_a_line(field):
        before, after = (
            "*unset*" if each is None else code(each) for each in (field.before, field.after)
        )
        return f"{name} {before} → {after}"
    room = LONGEST_CODE - len("+ ")
    rows = [f"{sign} {clip(text, room)}" for sign, text in source_rows(field, room)]
    if rest := rows[_LISTED_LINES:]:
        rows[_LISTED_LINES:] = [f"@@ {count(len(rest), 'more line')} @@"]
    return f"{name}\n{fenced('diff', rows, '    ')}"


def _notes(notes: Sequence[Note]) -> Iterator[str]:
    if notes:
        yield _listed(
            [f"- {code(place(note))} {prose(note.message)}" for note in notes],
            _NOTES_BYTES,
            lambda index: count(len(notes) - index, "more note"),
        )


def _ending(review: Review) -> Iterator[str]:
    affected = [model for model in review.models if model.status == ModelStatus.AFFECTED]
    if affected:
        yield "### Affected, not compared"
        yield _listed(
            [f"- {code(model.target)}" for model in affected],
            _NOTES_BYTES // 2,
            lambda index: count(len(affected) - index, "more model"),
        )
    if review.notes:
        yield "### Notes"
        yield from _notes(review.notes)
    if lacking := conclusions.lacking_a_call(review):
        yield (
            f"No call was found to build {count(len(lacking), 'model')}, so the weights were not "
            "compared. List one under `[tool.layerdiff] targets` in `pyproject.toml`."
        )
    if assumptions := conclusions.assumptions(review):
        yield "**Assumptions**"
        yield _listed(
            [f"- {prose(each)}" for each in assumptions],
            _NOTES_BYTES // 2,
            lambda index: count(len(assumptions) - index, "more assumption"),
        )
