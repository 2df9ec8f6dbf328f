"""Laws that hold for any model, tried on generated ones.

`LAYERDIFF_SEEDS=200 pytest tests/review/test_properties.py` searches further than the default.
"""

import ast
import difflib
import os
import random
from collections import Counter
from collections.abc import Iterator

import pytest

from layerdiff.graph.changes import Change, ModelStatus, Status
from layerdiff.graph.weights import Verdict
from layerdiff.review import review
from tests.review.generated.execution import behaviour
from tests.review.generated.loading import check_against_torch
from tests.review.generated.mutations import mutations
from tests.review.generated.projects import Project, generate
from tests.review.generated.reformatting import REWRITES
from tests.support.sources import TARGET, snapshot_of
from tests.support.well_formed import checked_diff, checked_graph

pytestmark = pytest.mark.parametrize("seed", range(int(os.environ.get("LAYERDIFF_SEEDS", "8"))))

CONFIGURED = "model.py:Net(depth=3)"
OPPOSITE = {Status.ADDED: Status.REMOVED, Status.REMOVED: Status.ADDED}


def test_generated_models_run_and_are_drawn_whole(seed: int) -> None:
    project = generate(seed)
    assert None not in behaviour(project)
    for target in (TARGET, CONFIGURED):
        assert checked_graph(snapshot_of(project), target).notes == []


def test_a_revision_against_itself_is_unchanged(seed: int) -> None:
    project = generate(seed)
    for target in (TARGET, CONFIGURED):
        diff = checked_diff(snapshot_of(project), snapshot_of(project), target)
        assert diff.model.status is ModelStatus.UNCHANGED
    assert review(snapshot_of(project), snapshot_of(project)).models == []


def test_reformatting_changes_nothing(seed: int) -> None:
    original = project = generate(seed)
    for rewrite in REWRITES:
        project = {path: rewrite(source) for path, source in project.items()}
        model = checked_diff(snapshot_of(original), snapshot_of(project), TARGET).model
        assert (model.status, model.changes) == (ModelStatus.UNCHANGED, []), rewrite.__name__
    statuses = {item.status for item in review(snapshot_of(original), snapshot_of(project)).models}
    assert statuses <= {ModelStatus.UNCHANGED}


def test_swapping_the_sides_mirrors_the_result(seed: int) -> None:
    for project, mutant in mutants(seed, of_each_kind=1):
        old, new = snapshot_of(project), snapshot_of(mutant)
        forwards, backwards = checked_diff(old, new, TARGET), checked_diff(new, old, TARGET)
        assert Counter(outline(change) for change in forwards.model.changes) == Counter(
            outline(change, is_mirrored=True) for change in backwards.model.changes
        ), patch(project, mutant)


def test_every_mutation_is_reported_unless_torch_finds_it_equivalent(seed: int) -> None:
    missed = []
    for project, mutant in mutants(seed, of_each_kind=2):
        models = review(snapshot_of(project), snapshot_of(mutant)).models
        if not any(model.target == TARGET and model.changes for model in models):
            if behaviour(project) != behaviour(mutant):
                missed.append(patch(project, mutant))
    assert not missed, "\n".join(missed)


def test_torch_agrees_with_the_weights_of_every_mutated_constructor(seed: int) -> None:
    judged = 0
    for project, mutant in mutants(seed, of_each_kind=3, within="__init__"):
        [model] = review(snapshot_of(project), snapshot_of(mutant), [TARGET]).models
        weights = model.weights
        assert weights and weights.call == "Net()", patch(project, mutant)
        try:
            check_against_torch(project, mutant, weights)
            is_quiet = model.status is ModelStatus.UNCHANGED
            assert not (is_quiet and (weights.shapes or weights.verdict is not Verdict.LOADS))
        except AssertionError as error:
            error.add_note(patch(project, mutant))
            raise
        judged += weights.complete
    assert judged


def mutants(seed: int, of_each_kind: int, within: str = "") -> Iterator[tuple[Project, Project]]:
    # A mutant is printed from its tree. So is the original, to keep the patch between them small.
    project = {path: f"{ast.unparse(ast.parse(text))}\n" for path, text in generate(seed).items()}
    candidates = [(path, item) for path, source in project.items() for item in mutations(source)]
    candidates = [pair for pair in candidates if within in ("", pair[1].function)]
    random.Random(seed).shuffle(candidates)
    taken: Counter[str] = Counter()
    for path, mutation in candidates:
        taken[mutation.kind] += 1
        if taken[mutation.kind] <= of_each_kind:
            yield project, project | {path: mutation.apply()}


def outline(change: Change, is_mirrored: bool = False) -> tuple[object, ...]:
    """All of a change that does not come from the after side alone."""
    step = -1 if is_mirrored else 1
    return (
        OPPOSITE.get(change.status, change.status) if is_mirrored else change.status,
        frozenset(change.reasons),
        frozenset((field.before, field.after)[::step] for field in change.fields),
        (change.before, change.after)[::step],
    )


def patch(project: Project, mutant: Project) -> str:
    return "".join(
        line
        for path in project
        for line in difflib.unified_diff(
            project[path].splitlines(True), mutant[path].splitlines(True), path, path
        )
    )
