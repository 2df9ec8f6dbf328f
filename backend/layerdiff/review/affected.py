"""Which models a pair of revisions concerns, and the remarks that concern none of them."""

import ast
import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import chain

import msgspec

from layerdiff.errors import UnknownTarget, UnreadableFile
from layerdiff.graph.records import Note
from layerdiff.graph.weights import CallOrigin
from layerdiff.projection.targets import Target
from layerdiff.review.affected_calls import AffectedCalls
from layerdiff.review.alignment import unique_pairs
from layerdiff.review.both import Both
from layerdiff.review.builds import build
from layerdiff.review.patches import Patch, edited_patches
from layerdiff.review.refills import Refill, refills, used_at_import
from layerdiff.review.settings import replaced_entries
from layerdiff.review.sides import Revision
from layerdiff.review.wiring import export_notes, is_rewired, moved_imports
from layerdiff.source.codebase import Codebase
from layerdiff.source.discovery import is_model
from layerdiff.source.files import Definition
from layerdiff.source.impact import Impact, Search, changed_paths, definition_at, differs
from layerdiff.source.reach import fingerprint

_CONFIGURATION = (".yaml", ".yml", ".json")
_LISTED_NAMES = 5


class Candidate(msgspec.Struct, frozen=True):
    target: str
    renamed_from: str | None = None
    is_edited: bool = False
    origin: CallOrigin = CallOrigin.GIVEN
    """For a configured target, why it is reviewed."""

    @property
    def is_edited_class(self) -> bool:
        return self.is_edited and self.origin is CallOrigin.GIVEN


class Affected:
    def __init__(self, revisions: Both[Revision]) -> None:
        self.revisions = revisions
        self.dependencies = Both(*(side.dependencies for side in revisions))
        self.base, self.head = (side.index for side in revisions)
        self._differing: dict[str, bool] = {}

    @cached_property
    def impact(self) -> Impact:
        return self._search.by_references()

    @cached_property
    def reached(self) -> dict[str, Definition]:
        """The affected definitions, with the classes and listed calls that registries lead to."""
        listed = (target for side in self.revisions for target in side.settings.targets)
        wanted = re.findall(r"\w+", " ".join(listed))
        patched = [owner for patch in self.patches for owner in patch.owners(self.head)]
        patched += (refill.registry for refill in self.refills)
        return self._search.through_registries(self.impact, wanted, patched)

    @cached_property
    def is_rewired(self) -> bool:
        return is_rewired(self.base, self.head)

    @cached_property
    def refills(self) -> list[Refill]:
        return [*refills(self.base, self.head), *self.moved_imports]

    @cached_property
    def moved_imports(self) -> list[Refill]:
        return list(moved_imports(self.base, self.head))

    def may_refill(self, names: set[str]) -> bool:
        """Whether a changed file may fill what goes by these names otherwise than it did."""
        return bool(names) and (bool(self.refills) or not names.isdisjoint(self._used_at_import))

    @cached_property
    def _used_at_import(self) -> set[str]:
        return set(used_at_import(self.base, self.head))

    @cached_property
    def _search(self) -> Search:
        return Search(*self.dependencies)

    @cached_property
    def calls(self) -> AffectedCalls:
        return AffectedCalls(self.revisions, self.impact)

    @cached_property
    def replaced(self) -> dict[str, Target]:
        """Only an entry that no longer builds gives way, or an edit could pick what judges it."""
        pairs = replaced_entries(*(side.settings for side in self.revisions))
        return {old: new for old, new in pairs.items() if self._is_broken(Target.parse(old))}

    def _is_broken(self, call: Target) -> bool:
        try:
            return build(self.revisions.after, call).weights.failure is not None
        except (UnknownTarget, UnreadableFile):
            return True

    @cached_property
    def patches(self) -> list[Patch]:
        return list(edited_patches(self.base, self.head))

    @cached_property
    def renames(self) -> dict[str, str]:
        """From a model's new target to its old one, where one body or listed call replaced one."""
        factories = set(self.calls.edited_factories)
        gone, fresh = (
            self._models(index, found) + [item for item in found.values() if item.key in factories]
            for index, found in enumerate((self.impact.removed, self.impact.edited))
        )
        fresh = [item for item in fresh if not definition_at(self.base, item.key)]
        bodies = {
            item: _body(codebase, item)
            for codebase, side in ((self.base, gone), (self.head, fresh))
            for item in side
        }
        return {
            new.key + call: old.key + call
            for old, new in unique_pairs(gone, fresh, bodies.get).items()
            for call in ["()" if new.key in factories else ""]
        } | {str(new): old for old, new in self.replaced.items()}

    def candidates(self) -> list[Candidate]:
        """Edited classes, listed targets, edited factories, then the rest, nearest first."""
        edited = [item.key for item in self._models(1, self.impact.edited)]
        for key in self.impact.edited:
            old = definition_at(self.base, key)
            if key not in edited and old and is_model(self.base, old):
                edited.append(key)
        renamed = set(self.renames.values())
        edited += [
            item.key for item in self._models(0, self.impact.removed) if item.key not in renamed
        ]
        others = [
            item.key for item in self._models(1, self.reached) if item.key not in self.impact.edited
        ]
        patched = self.head.files(patch.note.file for patch in self.patches)
        beside = {item.key: item for file in patched for item in file.definitions.values()}
        calls = self.calls
        built = (*calls.configured_models, *calls.made_models(), *self._models(1, beside))
        others += [item.key for item in built]
        listed = map(str, (*self.replaced.values(), *calls.listed(self.reached)))
        edited_factories, other_factories = self.factories()
        found: dict[str, Candidate] = {}
        for candidate in (
            *(Candidate(key, self.renames.get(key), is_edited=True) for key in edited),
            *self._called(listed, CallOrigin.SETTINGS),
            *edited_factories,
            *map(Candidate, others),
            *other_factories,
        ):
            found.setdefault(candidate.target, candidate)
        return list(found.values())

    def factories(self) -> tuple[list[Candidate], list[Candidate]]:
        """The edited ones, and the others. They are known before `reached` is."""
        edited = (f"{key}()" for key in self.calls.edited_factories)
        others = (f"{key}()" for key in self.calls.other_factories)
        origin = CallOrigin.FACTORY
        return self._called(edited, origin), [Candidate(text, origin=origin) for text in others]

    def _called(self, texts: Iterable[str], origin: CallOrigin) -> list[Candidate]:
        renamed = set(self.renames.values())
        return [
            Candidate(text, self.renames.get(text), self._is_called_edited(text), origin)
            for text in texts
            if text not in renamed
        ]

    def is_edited(self, key: str) -> bool:
        path = key.rpartition(":")[0]
        return self.base.paths.get(path) != self.head.paths.get(path) and self.differs(key)

    def differs(self, key: str) -> bool:
        """Whether a definition was edited, or its names stand for other things."""
        if key not in self._differing:
            old, new = definition_at(self.base, key), definition_at(self.head, key)
            self._differing[key] = (
                differs(*self.dependencies, old, new) if old and new else old is not new
            )
        return self._differing[key]

    def _is_called_edited(self, text: str) -> bool:
        target = Target.parse(text)
        return self.is_edited(f"{target.path}:{target.name}")

    def _models(self, index: int, definitions: dict[str, Definition]) -> list[Definition]:
        codebase = self.dependencies[index].codebase
        return [item for item in definitions.values() if is_model(codebase, item)]

    def notes(self, reviewed: list[str] | None, reached: set[str]) -> list[Note]:
        """The targets of a review of everything add the remarks that take a search of it all.

        `reached` are the keys of what they were found to depend on, also by a computed name.
        """
        old, new = self.base.snapshot, self.head.snapshot
        notes = {*old.notes, *new.notes, *(patch.note for patch in self.patches)}
        exported = export_notes(self.base, self.head, changed_paths(old.files, new.files))
        notes.update(self.revisions.after.settings.notes, exported)
        noted = {(patch.note.file, patch.note.line) for patch in self.patches}
        refilled = filter(None, (refill.note for refill in self.refills))
        notes.update(note for note in refilled if (note.file, note.line) not in noted)
        if reviewed is not None:
            notes.update((item.note for item in self.impact.unreadable), self._settings_notes())
            notes.update(self._unreached(reviewed, reached))
        notes.update(
            Note(path, 1, "configuration changed; a model built from it may differ")
            for path in changed_paths(old.files, new.files)
            if path.endswith(_CONFIGURATION)
        )
        return sorted(notes)

    def _settings_notes(self) -> Iterator[Note]:
        new = self.revisions.after.settings
        for target in new.targets.values():
            try:
                target.definition(self.head)
            except (UnknownTarget, UnreadableFile) as error:
                yield new.note(f"has a target that cannot be built: {error}")

    def _unreached(self, reviewed: list[str], reached: set[str]) -> Iterator[Note]:
        """Edits beside a model that nothing reviewed uses, such as a factory with arguments."""
        beside = [item for item in self.impact.edited.values() if self._is_near_model(item)]
        named = map(self.revisions.after.named_by, map(Target.parse, reviewed if beside else []))
        reach = self.dependencies.after.reach(chain.from_iterable(named))
        files: dict[str, list[Definition]] = {}
        for definition in beside:
            if definition.key not in reach.definitions:
                files.setdefault(definition.file.path, []).append(definition)
        for path, definitions in files.items():
            names = ", ".join(item.name for item in definitions[:_LISTED_NAMES])
            more = len(definitions) - _LISTED_NAMES
            names += f" and {more} more" if more > 0 else ""
            message = (
                f"{names} changed; calls find it by a computed name, so unlisted ones may differ"
                if any(item.key in reached for item in definitions)
                else f"{names} changed, but no model or call that builds one was seen to use it"
            )
            yield Note(path, definitions[0].bindings[0].lineno, message)

    def _is_near_model(self, definition: Definition) -> bool:
        if definition.name.startswith("__") or is_model(self.head, definition):
            return False
        revision = self.revisions.after
        whole = revision.whole(definition)
        if revision.factories.returns_model(whole) or revision.factories.holds_model(whole):
            return True
        inner = (node for statement in definition.bindings for node in ast.walk(statement))
        if any(isinstance(node, ast.FunctionDef) and node.name == "forward" for node in inner):
            return True
        return any(is_model(self.head, item) for item in definition.file.definitions.values())


def _body(codebase: Codebase, definition: Definition) -> Hashable:
    """What a definition says, wherever it and what it uses are, and whatever it is called."""
    return fingerprint(
        codebase, definition, lambda other: "" if other is definition else other.name
    )
