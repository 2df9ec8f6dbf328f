"""Which models a pair of revisions concerns, and the remarks that concern none of them."""

import ast
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

from layerdiff.graph.records import Note
from layerdiff.review.alignment import unique_pairs
from layerdiff.review.patches import Patch, edited_patches
from layerdiff.review.sides import Both
from layerdiff.source.codebase import Codebase
from layerdiff.source.discovery import is_model
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.impact import Impact, changed_paths, definition_at, find_impact
from layerdiff.source.reach import Dependencies, fingerprint

_CONFIGURATION = (".yaml", ".yml", ".json")
_LISTED_NAMES = 5


@dataclass(frozen=True)
class Candidate:
    target: str
    renamed_from: str | None = None
    is_edited: bool = False


class Affected:
    def __init__(self, dependencies: Both[Dependencies]) -> None:
        self.dependencies = dependencies
        self.base, self.head = (side.codebase for side in dependencies)

    @cached_property
    def impact(self) -> Impact:
        return find_impact(*self.dependencies)

    @cached_property
    def patches(self) -> list[Patch]:
        return list(edited_patches(self.base, self.head))

    @cached_property
    def renames(self) -> dict[str, str]:
        """From a model's new target to its old one, where one identical body came and went."""
        gone = self._models(0, self.impact.removed)
        fresh = [
            item
            for item in self._models(1, self.impact.edited)
            if not definition_at(self.base, item.key)
        ]
        bodies = {
            item: _body(codebase, item)
            for codebase, side in ((self.base, gone), (self.head, fresh))
            for item in side
        }
        return {new.key: old.key for old, new in unique_pairs(gone, fresh, bodies.get).items()}

    def candidates(self) -> list[Candidate]:
        """Edited classes first, then what depends on an edit, nearest first."""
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
            item.key
            for item in self._models(1, self.impact.affected)
            if item.key not in self.impact.edited
        ]
        patched = (
            self.head.load(patch.note.file)
            for patch in self.patches
            if patch.note.file in self.head.paths
        )
        beside = {
            item.key: item
            for file in patched
            if isinstance(file, SourceFile)
            for item in file.definitions.values()
        }
        others += [
            item.key for item in self._models(1, beside) if item.key not in self.impact.affected
        ]
        return [
            *(Candidate(key, self.renames.get(key), is_edited=True) for key in edited),
            *map(Candidate, others),
        ]

    def is_edited(self, key: str) -> bool:
        old, new = definition_at(self.base, key), definition_at(self.head, key)
        if old is None or new is None:
            return old is not new
        return fingerprint(self.base, old) != fingerprint(self.head, new)

    def _models(self, index: int, definitions: dict[str, Definition]) -> list[Definition]:
        codebase = self.dependencies[index].codebase
        return [item for item in definitions.values() if is_model(codebase, item)]

    def notes(self, everything: bool) -> list[Note]:
        """`everything` adds the remarks that take a search of the whole repository."""
        old, new = self.base.snapshot, self.head.snapshot
        notes = {*old.notes, *new.notes, *(patch.note for patch in self.patches)}
        if everything:
            notes.update((item.note for item in self.impact.unreadable), self._unreached())
        notes.update(
            Note(path, 1, "configuration changed; a model built from it may differ")
            for path in changed_paths(old.files, new.files)
            if path.endswith(_CONFIGURATION)
        )
        return sorted(notes)

    def _unreached(self) -> Iterator[Note]:
        """Edits beside a model that no model refers to, such as those to a factory or a config."""
        beside = [item for item in self.impact.edited.values() if self._is_near_model(item)]
        reach = self.dependencies.after.reach(
            self._models(1, self.impact.affected) if beside else []
        )
        files: dict[str, list[Definition]] = {}
        for definition in beside:
            if definition.key not in reach.definitions:
                files.setdefault(definition.file.path, []).append(definition)
        for path, definitions in files.items():
            names = ", ".join(item.name for item in definitions[:_LISTED_NAMES])
            more = len(definitions) - _LISTED_NAMES
            names += f" and {more} more" if more > 0 else ""
            message = f"{names} changed, but no model class refers to it, so it is not compared"
            yield Note(path, definitions[0].bindings[0].lineno, message)

    def _is_near_model(self, definition: Definition) -> bool:
        if definition.name.startswith("__") or is_model(self.head, definition):
            return False
        inner = (node for statement in definition.bindings for node in ast.walk(statement))
        if any(isinstance(node, ast.FunctionDef) and node.name == "forward" for node in inner):
            return True
        return any(is_model(self.head, item) for item in definition.file.definitions.values())


def _body(codebase: Codebase, definition: Definition) -> Hashable:
    """What a definition says, wherever it and what it uses are, and whatever it is called."""
    return fingerprint(
        codebase, definition, lambda other: "" if other is definition else other.name
    )
