"""Which definitions an edit reaches, found without parsing files that cannot be involved.

A file can depend on a definition only by naming it or an alias of it. So the search follows
names outwards from the changed files, and parses a file only when its bytes hold one of them.
"""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from operator import attrgetter

import msgspec

from layerdiff.source.codebase import MODULE_HOOK, Codebase, Namespace, Unreadable
from layerdiff.source.entering import Handings
from layerdiff.source.exports import EXPORT_LIST
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.hooks import hooked_names
from layerdiff.source.leads import Leads
from layerdiff.source.outline import Reference, lines_of
from layerdiff.source.reach import Dependencies, by_key, fingerprint, registries_of, spell
from layerdiff.source.scanning import may_take, module_word
from layerdiff.source.syntax import SCOPE_READERS
from layerdiff.source.vocabulary import Vocabulary

_WORD = re.compile(r"\w+")
_Test = Callable[[Definition], bool]


class Impact(msgspec.Struct):
    edited: dict[str, Definition] = msgspec.field(default_factory=dict)
    """Definitions of the head that are new, or whose own meaning differs."""
    removed: dict[str, Definition] = msgspec.field(default_factory=dict)
    affected: dict[str, Definition] = msgspec.field(default_factory=dict)
    """The edited definitions, then those that refer to them, nearest first."""
    sources: set[str] = msgspec.field(default_factory=set)
    """The keys of the edited definitions, and of those whose names now stand for other things."""
    importers: set[str] = msgspec.field(default_factory=set)
    """The files that import a name which an affected definition has."""
    unreadable: list[Unreadable] = msgspec.field(default_factory=list)
    """Changed files that one side cannot parse."""


def changed_paths(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    return sorted({path for path, _ in old.items() ^ new.items()})


def definition_at(codebase: Codebase, key: str) -> Definition | None:
    path, _, name = key.rpartition(":")
    definition = file.definitions.get(name) if (file := codebase.file(path)) else None
    return None if definition is None or definition.is_import else definition


def differs(base: Dependencies, head: Dependencies, old: Definition, new: Definition) -> bool:
    """Whether a definition's own meaning differs. A shared file's can, through its imports."""
    if old is not new:
        return fingerprint(base.codebase, old) != fingerprint(head.codebase, new)
    return base.spellings(old) != head.spellings(new)


class Search:
    def __init__(self, base: Dependencies, head: Dependencies) -> None:
        self.base, self.base_dependencies = base.codebase, base
        self.head = head.codebase
        self.dependencies = head
        self.changed = set(changed_paths(self.base.paths, self.head.paths))
        self.impact = Impact()
        self.registered: set[Definition] = set()
        self.entered: list[Definition] = []
        """The registries that are yet to be marked."""
        self.packages = {""}
        self.hooked: set[str] = set()
        self.listings: set[str] = set()
        self.handings = Handings(self.head)
        self.aliases: dict[str, int] = {}
        self.vocabulary = Vocabulary(self.head)
        self.words: dict[Definition, set[str]] = {}

    def by_references(self) -> Impact:
        names: set[str] = set()
        for path in sorted(self.changed):
            names |= self._compare_file(path)
        while names := names or self._package_users() or self._hooked_names():
            paths = [
                path
                for path in self.vocabulary.holders(names)
                # The files that define the names are among those that are loaded.
                if self.head.is_loaded(path) or may_take(self.head.content(path), names)
            ]
            names = self._spread(paths, names, self._is_affected)
        return self.impact

    def through_registries(
        self, near: Impact, wanted: Collection[str], patched: list[Definition]
    ) -> dict[str, Definition]:
        """The affected definitions that `by_references` found, and those that registries lead to.

        Of the latter, it is sure to hold just the classes and the wanted names. What an edit
        has `patched` from another file counts as a registry.
        """
        self.impact = Impact(near.edited, near.removed, dict(near.affected))
        self.impact.importers |= near.importers
        self.entered += patched
        self._follow_registries(Leads(self.head, self.vocabulary, wanted))
        return self.impact.affected

    def _spread(self, paths: list[str], names: set[str], is_affected: _Test) -> set[str]:
        files = self.head.files(paths)
        return {name for file in files for name in self._dependents(file, names, is_affected)}

    def _package_users(self) -> set[str]:
        """Follows `getattr(package, name)`, which names neither a definition nor its file.

        Only a file's own package counts. Some code looks into the whole of any large library, and
        through it every edit would reach every model.
        """
        found = (*self.impact.affected.values(), *self.impact.removed.values())
        packages = {posixpath.basename(posixpath.dirname(item.file.path)) for item in found}
        packages -= self.packages
        self.packages |= packages
        return self._spread(self.vocabulary.lookers(packages), packages, self._is_affected)

    def _hooked_names(self) -> set[str]:
        found = (*self.impact.affected.values(), *self.impact.removed.values())
        homes = {item.file.path for item in found if item.name == MODULE_HOOK} - self.hooked
        self.hooked |= homes
        return homes and hooked_names(self.head, self.vocabulary, homes, self.impact.importers)

    def _follow_registries(self, leads: Leads) -> None:
        followed: set[str] = set()
        leading: set[str] = set()
        names: set[str] = set()
        while (registries := self._registries()) or names:
            names |= {registry.name for registry in registries}
            followed |= names
            homes = (
                leading
                | (self.changed & self.head.paths.keys())
                | {registry.file.path for registry in registries}
            )
            files = leads.files(names, homes, self._decorators())
            if files != leading:  # The files that join have yet to hear the earlier names.
                leading, names = set(files), set(followed)
            holders = self.vocabulary.holders(names)
            paths = [path for path in holders if path in leading or path in self.changed]
            names = self._spread(paths, names, partial(self._uses_affected, names=names))

    def _decorators(self) -> set[str]:
        """The plain names of those whose registries have been marked."""
        return {
            line.references[0].parts[0]
            for definition in self.registered
            for line in lines_of(definition)
            if line.decorator and line.references and len(line.references[0].parts) == 1
        }

    def _registries(self) -> list[Definition]:
        """Marks the registries that affected definitions enter, and returns the new ones."""
        # An edit may also have taken a definition out of one.
        old = (definition_at(self.base, key) for key in self.impact.edited | self.impact.removed)
        sides = ((self.base, filter(None, old)), (self.head, self.impact.affected.values()))
        fresh = [
            (side, item) for side, found in sides for item in found if item not in self.registered
        ]
        self.registered.update(item for _, item in fresh)
        self.entered += (entered for side, item in fresh for entered in registries_of(side, item))
        paths = self.impact.importers | {item.file.path for _, item in fresh}
        self.entered += self.handings.registries(paths, self.impact.affected)
        marked = []
        for entered in self.entered:
            registry = definition_at(self.head, entered.key)
            if registry and registry.key not in self.impact.affected:
                self.impact.affected[registry.key] = registry
                marked.append(registry)
        self.entered.clear()
        return marked

    def _compare_file(self, path: str) -> set[str]:
        """Records a file's own edits, and returns the names whose meaning may differ."""
        sides = [side.load(path) for side in (self.base, self.head) if path in side.paths]
        self.impact.unreadable += [side for side in sides if isinstance(side, Unreadable)]
        files = [side for side in sides if isinstance(side, SourceFile)]
        names: set[str] = set()
        for name in dict.fromkeys(name for file in reversed(files) for name in file.definitions):
            old, new = (definition_at(side, f"{path}:{name}") for side in (self.base, self.head))
            if new and (old is None or self._differs(old, new)):
                self.impact.edited[new.key] = self.impact.affected[new.key] = new
                self.impact.sources.add(new.key)
            elif old and not new:
                self.impact.removed[old.key] = old
            elif len(files) == 2 and not self._retargeted(files[0], files[1], Reference((name,))):
                continue
            names |= {name, module_word(path)}
        if len(files) == 2 and (EXPORT_LIST in names or files[0].deleted != files[1].deleted):
            names.update(self._offered_otherwise(*files))
        starred = set(self._starred_names(path))
        return names | starred | ({module_word(path)} if starred else set())

    def _offered_otherwise(self, old: SourceFile, new: SourceFile) -> Iterator[str]:
        """The names that others may get from only one side, after an edit to `__all__` or `del`."""
        starred = self._names_of(list(_star_origins(self.head, new.path)))
        listed = (name for file in (old, new) for name in file.exports or ())
        for name in {*old.definitions, *new.definitions, *starred, *listed}:
            before, after = ((file.offers(name), file.deleted.get(name)) for file in (old, new))
            if before != after or after[0] is None:
                yield from (name, module_word(new.path))

    def _starred_names(self, path: str) -> Iterator[str]:
        """The names that a file's added, removed or reordered star imports may bind."""
        old, new = (list(_star_origins(side, path)) for side in (self.base, self.head))
        return self._names_of([] if old == new else list(set(old) ^ set(new) or old))

    def _names_of(self, pending: list[Namespace]) -> Iterator[str]:
        """All that some modules have on either side, also by star imports of their own."""
        for origin in pending:
            for side in (self.base, self.head):
                if file := side.file(side.path_of(origin)):
                    yield from file.definitions
                    pending += set(_star_origins(side, file.path)) - set(pending)

    def _dependents(self, file: SourceFile, names: set[str], is_affected: _Test) -> Iterator[str]:
        """Records what the names affect in one file, and yields the names that this adds."""
        for name, definition in file.definitions.items():
            if definition.key in self.impact.affected or not self._may_name(definition, names):
                continue
            if definition.is_import:
                self.impact.importers.add(file.path)
                # An alias is followed again only after news, so a cycle of aliases ends.
                progress = len(self.impact.affected)
                if name not in names and self.aliases.get(definition.key) != progress:
                    self.aliases[definition.key] = progress
                    yield name
                yield from self._listed_by(definition)
            elif is_affected(definition):
                self.impact.affected[definition.key] = definition
                yield from (name, module_word(file.path), *self._listed_by(definition))

    def _listed_by(self, definition: Definition) -> Iterable[str]:
        """An `__all__` that is computed from an edit may now hide or show any name of its file."""
        if definition.name != EXPORT_LIST or definition.key in self.listings:
            return ()
        self.listings.add(definition.key)
        return definition.file.definitions

    def _is_affected(self, definition: Definition) -> bool:
        if self._holds_affected(self.dependencies.direct(definition)):
            return True
        old = definition_at(self.base, definition.key)
        if old is not None and not (
            self._differs(old, definition) or self._regrouped(old, definition)
        ):
            return False
        self.impact.sources.add(definition.key)
        return True

    def _uses_affected(self, definition: Definition, names: set[str]) -> bool:
        """Resolves only what goes by the names. The rest may reach the whole library."""
        return self._holds_affected(self.dependencies.named(definition, names | SCOPE_READERS))

    def _holds_affected(self, meanings: Iterable[Definition | Unreadable]) -> bool:
        affected = self.impact.affected
        return any(isinstance(item, Definition) and item.key in affected for item in meanings)

    def _differs(self, old: Definition, new: Definition) -> bool:
        return differs(self.base_dependencies, self.dependencies, old, new)

    def _regrouped(self, old: Definition, new: Definition) -> bool:
        """Whether a module that it uses as a whole has other members."""
        sides = self.base_dependencies.direct(old), self.dependencies.direct(new)
        before, after = (
            # Among namesakes the order counts, as one star import hides another's.
            sorted((item for item in side if isinstance(item, Definition)), key=attrgetter("name"))
            for side in sides
        )
        return [item.key for item in before] != [item.key for item in after]

    def _retargeted(self, old: SourceFile, new: SourceFile, reference: Reference) -> bool:
        return spell(self.base, old, reference, by_key) != spell(self.head, new, reference, by_key)

    def _may_name(self, definition: Definition, names: set[str]) -> bool:
        """Whether its source holds one of the names, which is much cheaper than resolving it."""
        if definition not in self.words:
            self.words[definition] = _words_of(definition)
        words = self.words[definition]
        return not (words.isdisjoint(SCOPE_READERS) and names.isdisjoint(words))


def _star_origins(codebase: Codebase, path: str) -> Iterator[Namespace]:
    if file := codebase.file(path):
        origins = (codebase.imported_module(file, star) for star in file.star_imports)
        yield from (origin for origin in origins if isinstance(origin, Namespace))


def _words_of(definition: Definition) -> set[str]:
    if definition.is_import:
        text = " ".join(binding.names[0].name for binding in definition.imports)
    else:
        rows = (
            definition.file.lines[first.lineno - 1 : statement.end_lineno]
            for statement in (*definition.statements, *definition.indirect_changes)
            for first in [*getattr(statement, "decorator_list", []), statement][:1]
        )
        text = unicodedata.normalize("NFKC", "\n".join(chain.from_iterable(rows)))
    return {*_WORD.findall(text), *definition.fillers[0]}
