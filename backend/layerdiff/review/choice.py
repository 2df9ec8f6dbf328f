"""Chooses the one call that builds a model at both revisions, trying as few as it can."""

import ast
import copy
from collections.abc import Iterator
from itertools import islice

import msgspec

from layerdiff.errors import UnknownTarget, UnreadableFile
from layerdiff.graph.weights import CallOrigin
from layerdiff.projection.targets import Target
from layerdiff.review.affected import Affected
from layerdiff.review.both import Both
from layerdiff.review.builds import Build, build, class_keys
from layerdiff.review.calls import Call, guessed_calls, listed_calls
from layerdiff.review.history import History
from layerdiff.review.same_build import builds_the_same
from layerdiff.review.sides import Revision, Side

_TRIED_GUESSES = 3
_SUGGESTIONS = 8
_WITNESSES = 8
_CHEAP = 200
"""The most that an incomplete guess may cost for another to be tried. Most share its cause."""


class Built(msgspec.Struct):
    origin: CallOrigin
    builds: Both[Build | None]
    """None where the model is absent. One build serves both sides if they cannot differ."""

    @property
    def present(self) -> list[Build]:
        return [item for item in self.builds if item]

    @property
    def is_complete(self) -> bool:
        return all(item.weights.complete for item in self.present)

    @property
    def stopped_constructing(self) -> bool:
        before, after = self.builds
        return bool(before and after and after.weights.failure and not before.weights.failure)


class Chooser:
    def __init__(self, revisions: Both[Revision], affected: Affected) -> None:
        self.revisions, self.affected = revisions, affected
        self.history = History()

    def given(self, sides: Both[Side | None], call: Call) -> Built:
        built = self._build(sides, call)
        if not any(item.side for item in built.present):
            raise UnknownTarget(built.present[-1].weights.notes[0].message)
        pairs = [pair for pair in zip(sides, built.builds, strict=True) if pair[0] and pair[1]]
        roots = [item.side.trace.declaration for item in built.present if item.side]
        is_other = all(root.module and (root.module.cls or root.module.layer) for root in roots)
        if is_other and not any(_key(side) in item.classes for side, item in pairs if item):
            wanted = next(side.target.name for side in reversed(sides) if side)
            raise UnknownTarget(f"{call.target} builds {roots[-1].title}, not {wanted}")
        return built

    def found(self, sides: Both[Side | None]) -> Built | None:
        wanted = {_key(side) for side in sides if side}
        fallback: Built | None = None
        tried = 0
        for call in self._calls(sides):
            name = str(call.target)
            if self.history.rules_out(name, wanted):
                continue
            tried += call.is_guess
            if tried > _TRIED_GUESSES:
                break
            built = self._build(sides, call, must_be_complete=fallback is not None)
            classes = {key for item in built.present for key in item.classes[:1]}
            is_direct = any(side and side.target.name == call.target.name for side in sides)
            if not is_direct:
                self.history.classes[name] = classes
            if not all(item.side for item in built.present):
                continue
            if not is_direct and wanted.isdisjoint(classes):
                continue
            if built.is_complete or built.stopped_constructing or not call.is_guess:
                return built
            if not built.present[-1].weights.failure:
                fallback = fallback or built
                if built.present[-1].cost > _CHEAP and not built.present[0].weights.failure:
                    break
        return fallback

    def first(self, sides: Both[Side | None]) -> Call | None:
        """The call that would be tried first."""
        return next(self._calls(sides), None)

    def factories_of(self, model: Target) -> Iterator[Call]:
        """The first few factories beside a class that both revisions have."""
        calls = (
            call
            for call in guessed_calls(self.revisions.after, model)
            if call.origin is CallOrigin.FACTORY and self.revisions.before.defines(call.target)
        )
        return islice(calls, _WITNESSES)

    def alone(self, call: Call) -> Built:
        return self._pair(call.origin, call.target, call.target)

    def _calls(self, sides: Both[Side | None]) -> Iterator[Call]:
        """The old revision's come first, so an edit cannot pick the call that judges it."""
        present = [side for side in sides if side]
        seen: set[str] = set()

        def fresh(calls: Iterator[Call]) -> Iterator[Call]:
            for call in calls:
                spellings = {str(_spelled(call.target, side, sides)) for side in present}
                if not spellings <= seen:
                    seen.update(spellings)
                    yield call

        yield from fresh(
            call for side in present for call in listed_calls(side.revision, side.definition)
        )
        guesses = [
            call
            for call in fresh(
                c for side in present for c in guessed_calls(side.revision, side.target)
            )
            if all(side.revision.defines(_spelled(call.target, side, sides)) for side in present)
        ]
        # An edited factory is reviewed under its own name, so another one is the better witness.
        yield from sorted(
            guesses,
            key=lambda call: (
                list(CallOrigin).index(call.origin),
                call.origin is CallOrigin.FACTORY
                and self.affected.is_edited(f"{call.target.path}:{call.target.name}"),
            ),
        )

    def _build(self, sides: Both[Side | None], call: Call, must_be_complete: bool = False) -> Built:
        old, new = (_spelled(call.target, side, sides) if side else None for side in sides)
        if new and call.origin is CallOrigin.SETTINGS:
            new = self.affected.replaced.get(str(call.target), new)
        return self._pair(call.origin, old, new, must_be_complete)

    def _pair(
        self,
        origin: CallOrigin,
        old: Target | None,
        new: Target | None,
        must_be_complete: bool = False,
    ) -> Built:
        after = self._attempt(self.revisions.after, new) if new else None
        if old and after and after.side and str(old) == str(new):
            if builds_the_same(after.side, self.affected):
                return Built(origin, Both(after, after))
        if must_be_complete and after and not (after.weights.complete or after.weights.failure):
            return Built(origin, Both(None, after))
        before = self._attempt(self.revisions.before, old) if old else None
        return Built(origin, Both(before, after))

    def _attempt(self, revision: Revision, target: Target) -> Build:
        made = _attempt(revision, target)
        self.history.spent += made.cost
        return made


def suggestions(revision: Revision, target: Target) -> list[str]:
    """The calls that do build a model, those with complete weights first."""
    model = target.definition(revision.source)
    calls = (*listed_calls(revision, model), *guessed_calls(revision, target))
    targets = {str(call.target): call.target for call in calls}
    builds = (_attempt(revision, item) for item in islice(targets.values(), 2 * _SUGGESTIONS))
    fitting = (
        (not item.weights.complete, str(item.target))
        for item in builds
        if item.side and not item.weights.failure
        if item.target.name == target.name or item.classes[:1] == [model.key]
    )
    return [text for _, text in sorted(islice(fitting, _SUGGESTIONS), key=lambda pair: pair[0])]


def _attempt(revision: Revision, target: Target) -> Build:
    try:
        return build(revision, target)
    except (UnknownTarget, UnreadableFile) as error:
        return Build.refused(target, str(error))


def _key(side: Side | None) -> str:
    """The class that an as-written model stands for, which an alias hides."""
    assert side
    return next(iter(class_keys(side.trace.declaration.module)), side.definition.key)


def _spelled(call: Target, side: Side, sides: Both[Side | None]) -> Target:
    """A call as one side writes it, where the model has another name or file on the other."""
    other = sides.before if side is sides.after else sides.after
    if other is None or str(other.target) == str(side.target):
        return call
    expression = copy.deepcopy(call.expression)
    for node in ast.walk(expression):
        if isinstance(node, ast.Name) and node.id == other.target.name:
            node.id = side.target.name
    moved = Target(side.target.path, expression)
    is_moved = call.path == other.target.path and side.revision.defines(moved)
    return moved if is_moved else Target(call.path, expression)
