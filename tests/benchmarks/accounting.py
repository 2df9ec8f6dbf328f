"""What reviews of real commits say about each edited statement of a constructor or `forward`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, partial
from pathlib import Path

import msgspec

from layerdiff.graph.changes import Change, ModelStatus, Reason, Status
from layerdiff.graph.diagram import ModelDiff
from layerdiff.graph.records import Span
from layerdiff.review import diff_model, review
from layerdiff.snapshots.repository import Repository
from tests.benchmarks.statements import Difference, Statement, differences
from tests.benchmarks.table import print_table, share
from tests.benchmarks.workers import Failure, run_all

DEADLINE = 900
COMPARED = (ModelStatus.CHANGED, ModelStatus.UNCHANGED, ModelStatus.RENAMED)


class Entry(msgspec.Struct):
    id: str
    repo: str
    base: str
    head: str
    semantic: bool


class Verdict(StrEnum):
    EXPLAINED = "explained"
    VOUCHED = "vouched for"
    """Its class was compared, and no change points at it. That is the engine's claim, not a proof
    made here, and it takes in plumbing such as `y = x`, whose effect shows on other statements."""
    UNRESOLVED = "unresolved"
    UNACCOUNTED = "unaccounted for"
    WHOLE_CLASS = "in added or removed classes"


@dataclass(frozen=True)
class Mark:
    """Source that a change points at."""

    change: Change
    is_after: bool
    span: Span

    def touches(self, path: str, statement: Statement) -> bool:
        comes_or_goes = self.change.status in (Status.ADDED, Status.REMOVED)
        shows_a_guard = comes_or_goes or Reason.CONDITION in self.change.reasons
        last = statement.last_line_governed if shows_a_guard else statement.last_line
        overlaps = self.span.line <= last and statement.first_line <= self.span.end_line
        return self.span.file == path and overlaps


def accounting(clones: Path, corpus: Path, /, *, only: str = "", verbose: bool = False) -> int:
    """Count the edited statements of real commits that their reviews account for.

    Parameters
    ----------
    clones
        A folder with each repository at OWNER+NAME/repo.
    corpus
        A JSON list of commits, each with `id`, `repo`, `base`, `head` and `semantic`.
    only
        Take only the commits whose id holds this text.
    verbose
        List the unresolved statements, and those that are vouched for.
    """
    entries = msgspec.json.decode(corpus.read_bytes(), type=list[Entry])
    entries = [entry for entry in entries if entry.semantic and only in entry.id]
    listed = {Verdict.UNACCOUNTED, *([Verdict.UNRESOLVED, Verdict.VOUCHED] if verbose else [])}
    counts: dict[str, Counter[Verdict]] = {}
    crashes = 0
    for entry, result in run_all(partial(_judge, clones), entries, DEADLINE):
        if isinstance(result, Failure):
            print(f"{entry.id}: {result.message}")
            crashes += 1
            continue
        counts.setdefault(entry.repo, Counter()).update(verdict for verdict, _ in result)
        for verdict, place in result:
            if verdict in listed:
                print(f"{verdict}: {entry.id} {place}")
    counts["all"] = sum(counts.values(), Counter())
    print_table([_row(name, tally) for name, tally in counts.items()])
    print(f"\n{len(entries)} commits, {crashes} crashes")
    return int(bool(crashes or counts["all"][Verdict.UNACCOUNTED]))


def _row(name: str, tally: Counter[Verdict]) -> dict[str, object]:
    total = tally.total() - tally[Verdict.WHOLE_CLASS]
    settled = tally[Verdict.EXPLAINED] + tally[Verdict.VOUCHED]
    return {
        "repository": name,
        "statements": total,
        "explained or vouched for": share(settled, total),
        **{verdict.value: tally[verdict] for verdict in Verdict},
    }


def _judge(clones: Path, entry: Entry) -> list[tuple[Verdict, str]]:
    repository = Repository(clones / entry.repo.replace("/", "+") / "repo")
    base, head = repository.snapshot(entry.base), repository.snapshot(entry.head)
    # An edit of its own methods makes a class an edited one, so no other model is needed.
    statuses = {model.target: model.status for model in review(base, head, others=0).models}

    @cache
    def marks_of(target: str) -> list[Mark] | None:
        is_compared = statuses.get(target) in COMPARED
        return list(_marks(diff_model(base, head, target))) if is_compared else None

    verdicts = []
    for path in sorted(base.files.keys() | head.files.keys()):
        if path.endswith(".py") and base.files.get(path) != head.files.get(path):
            old, new = (side.read(path) if path in side.files else b"" for side in (base, head))
            for difference in differences(old, new):
                line, sign = difference.statement, "+" if difference.is_after else "-"
                text = " ".join(line.text.split())[:100]
                place = f"{path}:{line.first_line} {difference.class_name} {sign} {text}"
                marks = marks_of(f"{path}:{difference.class_name}")
                verdicts.append((_verdict(path, difference, marks), place))
    return verdicts


def _marks(diff: ModelDiff) -> Iterator[Mark]:
    """A layer's change points at its declaration, and its tiles at the statements that call it."""
    tiles = {tile.id: tile for tile in diff.diagram.tiles}
    for change, covered in zip(diff.model.changes, diff.diagram.change_tiles, strict=True):
        for is_after, span in ((False, change.before), (True, change.after)):
            nodes = [tiles[tile].after if is_after else tiles[tile].before for tile in covered]
            spans = [span, *(node.call_span for node in nodes if node)]
            yield from (Mark(change, is_after, span) for span in spans if span)


def _verdict(path: str, difference: Difference, marks: list[Mark] | None) -> Verdict:
    if difference.is_of_whole_class:
        return Verdict.WHOLE_CLASS
    if marks is None:
        return Verdict.UNACCOUNTED
    sides = [(difference.is_after, difference.statement), (False, difference.counterpart)]
    statuses = {
        mark.change.status
        for mark in marks
        for is_after, statement in sides
        if statement and mark.is_after == is_after and mark.touches(path, statement)
    }
    # The stricter reading wins: a statement with anything unresolved in it is unresolved.
    if Status.UNRESOLVED in statuses:
        return Verdict.UNRESOLVED
    return Verdict.EXPLAINED if statuses else Verdict.VOUCHED
