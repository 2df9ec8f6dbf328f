"""How much of three real libraries the projector can draw."""

import ast
import gc
import time
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Literal, get_args

from layerdiff.graph.nodes import Kind
from layerdiff.projection.publish import publish
from layerdiff.projection.root import trace_target
from layerdiff.projection.targets import Target
from layerdiff.snapshots.folder import read_folder
from layerdiff.source.codebase import Codebase
from layerdiff.source.discovery import list_models
from layerdiff.source.runtime import room_to_work
from tests.benchmarks import wheels
from tests.benchmarks.table import print_table, share
from tests.benchmarks.workers import Failure, run_all

Library = Literal["timm", "torchvision", "transformers"]

CARD_KINDS = (Kind.LAYER, Kind.OPERATION, Kind.OPAQUE)
BATCH = 150
"""Classes that share a codebase. A codebase keeps each file that it parsed, so this caps memory."""
BATCH_DEADLINE = 900

_snapshot = cache(read_folder)


@dataclass
class Tally:
    crashes: list[str] = field(default_factory=list)
    limited: list[str] = field(default_factory=list)
    cards: int = 0
    opaque: Counter[str] = field(default_factory=Counter)
    seconds: float = 0

    def add(self, other: "Tally") -> None:
        self.crashes += other.crashes
        self.limited += other.limited
        self.cards += other.cards
        self.opaque += other.opaque
        self.seconds += other.seconds


def libraries(
    *names: Library, folder: Path = wheels.DEFAULT_FOLDER, every: int = 1, verbose: bool = False
) -> int:
    """Project, as written, every module class of timm, torchvision and transformers.

    Parameters
    ----------
    names
        The libraries, if not all three.
    folder
        Where each is unpacked, as NAME-VERSION. One that is missing is downloaded.
    every
        Take every Nth class only. The time ratio still divides by parsing the whole library.
    verbose
        List the commonest opaque cards.
    """
    rows, has_failed = [], False
    for name in names or get_args(Library):
        sources = wheels.unpacked(name, folder)
        targets = [model.target for model in list_models(_snapshot(sources)).models][::every]
        tally = _project_all(sources, targets)
        for problem in (*tally.crashes, *tally.limited):
            print(problem)
        for title, count in tally.opaque.most_common(25 if verbose else 0):
            print(f"{name}: {count} opaque {title}")
        has_failed |= bool(tally.crashes or tally.limited)
        rows.append(
            {
                "library": sources.name,
                "classes": len(targets),
                "crashes": len(tally.crashes),
                "time-outs, limits": len(tally.limited),
                "cards": tally.cards,
                "opaque": share(tally.opaque.total(), tally.cards),
                "processor time": f"{tally.seconds:.1f} s",
                "× ast.parse": f"{tally.seconds / _seconds_to_parse(sources):.1f}",
            }
        )
    print_table(rows)
    return int(has_failed)


def _project_all(sources: Path, targets: list[str]) -> Tally:
    total = Tally()
    batches = [targets[start : start + BATCH] for start in range(0, len(targets), BATCH)]
    while batches:
        results = list(run_all(partial(_project, sources), batches, BATCH_DEADLINE))
        batches = []
        for batch, result in results:
            if isinstance(result, Tally):
                total.add(result)
            elif len(batch) > 1:
                batches += [[target] for target in batch]  # To learn which of them it was.
            else:
                problems = total.limited if result.is_time_out else total.crashes
                problems.append(f"{batch[0]}: {result.message}")
    return total


@room_to_work()
def _project(sources: Path, targets: list[str]) -> Tally:
    gc.collect()  # The last batch's codebase.
    tally, codebase = Tally(), Codebase(_snapshot(sources))
    start = time.process_time()
    for target in targets:
        try:
            graph = publish(trace_target(codebase, Target.parse(target)))
        except Exception as error:
            tally.crashes.append(f"{target}: {Failure.of(error).message}")
            continue
        stops = [note.message for note in graph.notes if _is_about_a_limit(note.message)]
        tally.limited += [f"{target}: {message}" for message in stops[:1]]
        tally.cards += sum(node.kind in CARD_KINDS for node in graph.nodes)
        tally.opaque.update(node.type for node in graph.nodes if node.kind is Kind.OPAQUE)
    tally.seconds = time.process_time() - start
    return tally


def _is_about_a_limit(message: str) -> bool:
    return message.startswith("evaluation stopped")


@room_to_work()
def _seconds_to_parse(sources: Path) -> float:
    """The yardstick: it makes times from different machines comparable."""
    snapshot, seconds = _snapshot(sources), 0.0
    for path in snapshot.files:
        if path.endswith(".py"):
            content = snapshot.read(path)
            start = time.process_time()
            try:
                ast.parse(content)
            except SyntaxError:
                continue  # Newer than this interpreter.
            seconds += time.process_time() - start
    return seconds
