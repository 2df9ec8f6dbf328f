"""The calls that an edit reaches: factories, listed targets, and those that build classes."""

from collections.abc import Collection, Iterator
from functools import cached_property

from layerdiff.errors import UnknownTarget, UnreadableFile
from layerdiff.graph.weights import CallOrigin
from layerdiff.projection.targets import Target
from layerdiff.review.both import Both
from layerdiff.review.calls import Call, guessed_calls
from layerdiff.review.sides import Revision
from layerdiff.source.discovery import is_model
from layerdiff.source.files import Definition
from layerdiff.source.impact import Impact, definition_at


class AffectedCalls:
    def __init__(self, revisions: Both[Revision], impact: Impact) -> None:
        self.revisions, self.impact = revisions, impact
        self.head = revisions.after
        self._edits: dict[Definition, set[str]] = {}
        self._models: dict[Definition, bool] = {}

    def listed(self, reached: Collection[str]) -> list[Target]:
        """From the settings of both sides, so that editing the list hides nothing."""
        targets = self.revisions.before.settings.targets | self.head.settings.targets
        return [target for target in targets.values() if self._is_reached(target, reached)]

    @cached_property
    def edited_factories(self) -> list[str]:
        """The keys of those that were edited, added or removed."""
        return [
            key
            for key in self.impact.edited | self.impact.removed
            if any(_is_factory(revision, key) for revision in self.revisions)
        ]

    @cached_property
    def other_factories(self) -> list[str]:
        """The keys of those that depend on an edit which the classes that they use do not."""
        found = []
        for key, definition in self.impact.affected.items():
            if key in self.impact.edited or not definition.function:
                continue
            helpers, models = self._up_to_models(definition)
            own = {item.key for item in helpers} & self.impact.sources
            for model in models if own else ():
                own -= self._edits_behind(model) | self.configured_models.get(model, set())
            if own and _is_factory(self.head, key):
                found.append(key)
        return found

    @cached_property
    def configured_models(self) -> dict[Definition, set[str]]:
        """The models whose config class depends on edits, with those edits."""
        configs = {
            item
            for item in self.impact.affected.values()
            if item.classes and not self._is_model(item)
        }
        index = self.head.index
        paths = {item.file.path for item in configs} | (self.impact.importers if configs else set())
        names = {item.name for item in configs}
        found = {}
        for file in index.files(sorted(paths)):
            if names.isdisjoint(file.definitions):
                continue
            for model in filter(self._is_model, file.definitions.values()):
                calls = (call for call in self._guesses(model) if call.origin is CallOrigin.CONFIG)
                used = {item for call in calls for item in self.head.named_by(call.target)}
                if edits := set().union(*map(self._edits_behind, used & configs)):
                    found[model] = edits
        return found

    def made_models(self) -> Iterator[Definition]:
        """Unedited models that only a factory builds, with an edited class as one of the parts."""
        listed = {*self.edited_factories, *self.other_factories}
        seen: set[Definition] = set()
        for key, definition in self.impact.affected.items():
            if key in listed or not definition.function:
                continue
            models = self._up_to_models(definition, is_near=True)[1]
            if not any(map(self._edits_behind, models)):
                continue
            for model in models:
                if model in seen or model.file is not definition.file or self._edits_behind(model):
                    continue
                call = next(self._guesses(model), None)
                if call is None or call.origin is not CallOrigin.FACTORY:
                    seen.add(model)
                elif call.target.name == definition.name:
                    seen.add(model)
                    yield model

    def _guesses(self, model: Definition) -> Iterator[Call]:
        try:
            yield from guessed_calls(self.head, Target.parse(model.key))
        except (UnknownTarget, UnreadableFile):
            return

    def _is_reached(self, target: Target, reached: Collection[str]) -> bool:
        old, new = ([item.key for item in side.named_by(target)] for side in self.revisions)
        return old != new or any(key in reached for key in new)

    def _is_model(self, definition: Definition) -> bool:
        if definition not in self._models:
            self._models[definition] = is_model(self.head.index, definition)
        return self._models[definition]

    def _up_to_models(
        self, start: Definition, is_near: bool = False
    ) -> tuple[list[Definition], list[Definition]]:
        """The affected helpers that a function uses, itself included, and the models they name.

        `is_near` keeps to the helpers of its own file.
        """
        helpers, seen, models = [start], {start}, []
        for helper in helpers:
            for item in self.head.dependencies.direct(helper):
                if isinstance(item, Definition) and item not in seen:
                    seen.add(item)
                    if self._is_model(item):
                        models.append(item)
                    elif item.file is start.file or (
                        not is_near and item.key in self.impact.affected
                    ):
                        helpers.append(item)
        return helpers, models

    def _edits_behind(self, definition: Definition) -> set[str]:
        if definition.key not in self.impact.affected:
            return set()
        if definition not in self._edits:
            reach = self.head.dependencies.reach([definition])
            self._edits[definition] = self.impact.sources & reach.definitions.keys()
        return self._edits[definition]


def _is_factory(revision: Revision, key: str) -> bool:
    definition = definition_at(revision.source, key)
    return definition is not None and revision.factories.is_factory(definition)
