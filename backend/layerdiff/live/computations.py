"""What live graphs run in the pool. Each imports the engine itself, as only the pool needs it."""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from msgspec.structs import replace

from layerdiff.errors import UnknownTarget
from layerdiff.graph.records import files_named
from layerdiff.live.findings import Finding
from layerdiff.live.subjects import Drawing, Redrawn, Subject
from layerdiff.live.tiles import inherited_ids, tile_ids
from layerdiff.portal.answers import DrawnGraph
from layerdiff.portal.computations import draw_graph
from layerdiff.snapshots.repository import Repository
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.runtime import room_to_work
from layerdiff.store.tables.live import EntryKind

if TYPE_CHECKING:
    from layerdiff.live.judging import Judgement

BRIDGED_COMMITS = 20
"""How far back a commit is compared if the model cannot be read in its parent."""


class Examined(NamedTuple):
    finding: Finding
    skipped: int
    """How many of the steps after it cannot concern the model."""


@room_to_work()
def examine(subject: Subject, line: Sequence[str], steps: Sequence[tuple[str, str]]) -> Examined:
    """Judges `line[0]`, which its first parents follow. `steps` lead on from it, either way."""
    repository = Repository(subject.root)
    commit, *ancestors = line
    judgement = nearest = _judge(repository, subject, repository.snapshot(ancestors[0]), commit)
    for ancestor in ancestors[1:]:
        if not judgement.faults[0] or judgement.faults[1]:
            break
        judgement = _judge(repository, subject, repository.snapshot(ancestor), commit)
    finding = judgement.finding()
    if judgement is not nearest and not (finding.kind or finding.problem):
        finding = replace(finding, kind=EntryKind.RESTORED, summary="Readable again, and unchanged")
    if finding.kind and finding.parameters is None and not finding.problem:
        # A review proves no count unless it proves both.
        alone = _judge(repository, subject, repository.snapshot(commit), commit).finding()
        if alone.parameters is not None:
            finding = replace(finding, call=alone.call, parameters=alone.parameters)
    consulted, skipped = nearest.consulted | judgement.consulted, 0
    for step in steps:
        if _may_concern(consulted, *map(repository.snapshot, step)):
            break
        skipped += 1
    return Examined(finding, skipped)


def _may_concern(consulted: set[str], base: Snapshot, head: Snapshot) -> bool:
    """False only if the engine would find the same files, and the same in each that it opens."""
    from layerdiff.review.patches import edited_patches
    from layerdiff.source.codebase import Codebase
    from layerdiff.source.impact import changed_paths

    old, new = Codebase(base), Codebase(head)
    return (
        old.paths.keys() != new.paths.keys()
        or not consulted.isdisjoint(changed_paths(old.paths, new.paths))
        or any(edited_patches(old, new))
    )


@room_to_work()
def compare(subject: Subject, base: Drawing | str, commit: str) -> Finding:
    repository = Repository(subject.root)
    return _judge(repository, subject, _base(repository, base, commit), commit).finding()


@room_to_work()
def draw(subject: Subject, commit: str) -> Redrawn:
    """The first drawing. It refuses a model that cannot be drawn."""
    repository = Repository(subject.root)
    redrawn = _redraw(repository, subject, None, commit)
    if redrawn.drawing is None:
        raise UnknownTarget(redrawn.finding.problem)
    return redrawn


@room_to_work()
def redraw(subject: Subject, earlier: Drawing, commit: str) -> Redrawn:
    return _redraw(Repository(subject.root), subject, earlier, commit)


def _redraw(
    repository: Repository, subject: Subject, earlier: Drawing | None, commit: str
) -> Redrawn:
    judgement = _judge(repository, subject, _base(repository, earlier or commit, commit), commit)
    finding = judgement.finding()
    if finding.problem or judgement.outcome is None:
        return Redrawn(finding, None)
    inventory = repository.inventory(commit)
    encoded = draw_graph(subject.root, inventory, subject.model, None)
    graph = msgspec.json.decode(encoded, type=DrawnGraph)
    snapshot = repository.open(inventory)
    # Against itself, so that the count does not depend on what the older commit could build.
    alone = _judge(repository, subject, snapshot, commit) if earlier else judgement
    inherited = {}
    if earlier:
        old = msgspec.json.decode(earlier.graph, type=DrawnGraph).nodes
        old_ids = msgspec.json.decode(earlier.tile_ids, type=dict[str, str])
        inherited = inherited_ids(old, old_ids, judgement.outcome.draw(), graph.nodes)
    ids = tile_ids(graph.nodes, inherited, f"{commit[:6]}-" if earlier else "")
    sources = alone.contents(files_named(graph))
    drawing = Drawing(commit, encoded, msgspec.json.encode(ids), msgspec.msgpack.encode(sources))
    counted = alone.finding()
    return Redrawn(finding, drawing, counted.call, counted.parameters)


def _base(repository: Repository, base: Drawing | str, commit: str) -> Snapshot:
    """A commit that was force-pushed away may be gone. The files that its drawing read are not."""
    if isinstance(base, str):
        return repository.snapshot(base)
    if repository.find_commit(base.commit):
        return repository.snapshot(base.commit)
    kept = msgspec.msgpack.decode(base.sources, type=dict[str, bytes])
    inventory = repository.inventory(commit).overlaid(kept)
    return repository.open(dataclasses.replace(inventory, label=base.commit))


def _judge(repository: Repository, subject: Subject, base: Snapshot, commit: str) -> "Judgement":
    from layerdiff.live.judging import Judgement

    return Judgement(subject, base, repository.snapshot(commit), repository.commits(commit, 1)[0])


def spell_target(text: str) -> str:
    """One spelling for all that mean the same."""
    from layerdiff.projection.targets import Target

    return str(Target.parse(text))
