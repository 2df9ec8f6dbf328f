"""Whether a repository's own history can be reviewed, commit by commit."""

import statistics
import time
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from layerdiff.graph.changes import ModelStatus, Status
from layerdiff.review import review
from layerdiff.snapshots.history import Commit
from layerdiff.snapshots.repository import Repository
from tests.benchmarks.table import print_table
from tests.benchmarks.workers import Failure, run_all

DEADLINE = 900


@dataclass
class Reviewed:
    models: Counter[ModelStatus]
    changes: Counter[Status]
    seconds: float


def replay(
    repository: Path, /, *, commits: int = 300, others: int = 50, revision: str = "HEAD"
) -> int:
    """Review each of the last first-parent commits against its parent.

    Parameters
    ----------
    repository
        A git repository, which may be bare.
    commits
        How many commits.
    others
        How many models to compare in each commit, besides the edited classes.
    revision
        The newest commit.
    """
    history = _first_parents(Repository(repository), revision, commits)
    done: list[Reviewed] = []
    failures: list[Failure] = []
    for commit, result in run_all(partial(_review, repository, others), history, DEADLINE):
        if isinstance(result, Failure):
            print(f"{commit.id[:10]} {commit.title}: {result.message}", flush=True)
            failures.append(result)
        else:
            done.append(result)
    seconds = [item.seconds for item in done] or [0.0]
    time_outs = sum(failure.is_time_out for failure in failures)
    summary = {
        "commits": len(history),
        "crashes": len(failures) - time_outs,
        "time-outs": time_outs,
        "median processor time": f"{statistics.median(seconds):.1f} s",
        "longest": f"{max(seconds):.1f} s",
    }
    models = {status.value: sum(item.models[status] for item in done) for status in ModelStatus}
    changes = {status.value: sum(item.changes[status] for item in done) for status in Status}
    print_table([summary])
    for title, counts in (("models", models), ("changes", changes)):
        print()
        print_table([{title: sum(counts.values()), **counts}])
    return int(bool(failures))


def _first_parents(repository: Repository, revision: str, count: int) -> list[Commit]:
    history: list[Commit] = []
    commit = repository.find_commit(repository.pin(revision))
    while commit and commit.parents and len(history) < count:
        history.append(commit)
        commit = repository.find_commit(commit.parents[0])
    return history


def _review(path: Path, others: int, commit: Commit) -> Reviewed:
    start, repository = time.process_time(), Repository(path)
    base, head = repository.snapshot(commit.parents[0]), repository.snapshot(commit.id)
    models = review(base, head, others=others).models
    return Reviewed(
        Counter(model.status for model in models),
        Counter(change.status for model in models for change in model.changes),
        time.process_time() - start,
    )
