"""The Python files of one snapshot, parsed when reached, and what their names stand for."""

from __future__ import annotations

import ast
import builtins
import posixpath
import sys
import weakref
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

import msgspec

from layerdiff import catalog
from layerdiff.errors import UnreadableFile
from layerdiff.graph.records import Note
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source import shared
from layerdiff.source.exports import EXPORT_LIST
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.parsing import parse_source
from layerdiff.source.stars import Stars
from layerdiff.source.syntax import ImportNode

MODULE_HOOK = "__getattr__"
"""The function that answers for the names which its module lacks."""


class Namespace(msgspec.Struct, frozen=True):
    """A module or package of the repository, by its path without `.py`."""

    stem: str


class External(msgspec.Struct, frozen=True):
    """A name from outside the repository, such as `torch.nn.Linear` or `builtins.len`."""

    name: str


class Unreadable(msgspec.Struct, frozen=True):
    """A name that would come from a file that cannot be parsed, or only running it would tell."""

    note: Note


Meaning = Definition | Namespace | External | Unreadable
Resolution = Sequence[tuple[Meaning, tuple[str, ...]]]
"""What a dotted name may stand for, each with the attributes that are left over."""


class Codebase:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.paths = {path: blob for path, blob in snapshot.files.items() if path.endswith(".py")}
        self._files: dict[str, SourceFile | Unreadable] = {}
        self._meanings: dict[tuple[SourceFile, str], list[Meaning]] = {}
        self._resolved: dict[tuple[SourceFile, tuple[str, ...]], Resolution] = {}
        # Weakly, so that a codebase's files are freed as soon as it is dropped.
        self._stars = Stars(weakref.proxy(self))
        self.searched: set[str] = set()
        """The files that were looked through without being parsed."""
        self._hooks: dict[str, Definition] = {}
        self._modules: dict[tuple[str, str], Namespace | None] = {}

    def load(self, path: str) -> SourceFile | Unreadable:
        if path not in self._files:
            try:
                self._files[path] = shared.parsed(
                    (path, self._identity(path)), lambda: self._parse(path)
                )
            except UnreadableFile as error:
                self._files[path] = Unreadable(Note(path, error.line, error.reason))
        return self._files[path]

    def file(self, path: str | None) -> SourceFile | None:
        """None if there is no such file, or it cannot be parsed."""
        file = self.load(path) if path and path in self.paths else None
        return file if isinstance(file, SourceFile) else None

    def files(self, paths: Iterable[str]) -> Iterator[SourceFile]:
        """Those that are there and can be parsed."""
        return filter(None, map(self.file, paths))

    def is_loaded(self, path: str) -> bool:
        return path in self._files

    @property
    def consulted(self) -> set[str]:
        """The files whose content has had a part in any answer so far."""
        return {*self._files, *self.searched}

    def _identity(self, path: str) -> str:
        return self.paths[path]

    def _parse(self, path: str) -> SourceFile:
        return SourceFile(path, *parse_source(path, self.snapshot.read(path)))

    def content(self, path: str) -> bytes:
        """A file's bytes, for a search that spares parsing it. Empty if it cannot be read."""
        self.searched.add(path)
        try:
            return self.snapshot.read(path)
        except UnreadableFile:
            return b""

    def path_of(self, namespace: Namespace) -> str | None:
        package = posixpath.join(namespace.stem, "__init__.py")
        return next(
            (path for path in (package, f"{namespace.stem}.py") if path in self.paths), None
        )

    def resolve(
        self, file: SourceFile, parts: tuple[str, ...], start: list[Meaning] | None = None
    ) -> Resolution:
        """`start` is what the first part stands for, if it is no global."""
        if start:
            return self._follow(start, parts[1:])
        if (file, parts) not in self._resolved:
            self._resolved[file, parts] = self._follow(self.lookup(file, parts[0]), parts[1:])
        return self._resolved[file, parts]

    def _follow(self, start: list[Meaning], attributes: tuple[str, ...]) -> Resolution:
        pending = [(meaning, attributes) for meaning in start]
        found: list[tuple[Meaning, tuple[str, ...]]] = []
        while pending:
            meaning, rest = pending.pop(0)
            if isinstance(meaning, External):
                found.append((External(catalog.canonical(".".join((meaning.name, *rest)))), ()))
            elif (
                isinstance(meaning, Namespace) and rest and (inner := self.member(meaning, rest[0]))
            ):
                pending += [(member, rest[1:]) for member in inner]
            else:
                found.append((meaning, rest))
        return found

    def lookup(self, file: SourceFile, name: str) -> list[Meaning]:
        """What a global name may stand for. A fallback import gives several meanings."""
        if meanings := self._top_level(file, name):
            return meanings
        if name in vars(builtins):
            return [External(f"builtins.{name}")]
        for star in reversed(file.star_imports):
            origin = self.imported_module(file, star)
            if isinstance(origin, External) and not catalog.exported(origin.name):
                return [External(f"{origin.name}.{name}")]
        return []

    def member(self, namespace: Namespace, name: str) -> list[Meaning]:
        path = self.path_of(namespace)
        file = self.load(path) if path else None
        submodule = self._namespace(posixpath.join(namespace.stem, name))
        if isinstance(file, SourceFile) and not file.deleted.get(name):
            may_be_hidden = name in file.definitions or file.running_star_imports
            if (may_be_hidden or not submodule) and (meanings := self._top_level(file, name)):
                return meanings
        if submodule:
            return [submodule]
        return [file] if isinstance(file, Unreadable) else []

    def imported(self, file: SourceFile, statement: ImportNode, alias: ast.alias) -> list[Meaning]:
        """What one name of an import statement stands for."""
        if isinstance(statement, ast.Import):
            dotted = alias.name if alias.asname else alias.name.partition(".")[0]
            return [self._absolute(file, dotted)]
        origin = self.imported_module(file, statement)
        if isinstance(origin, External):
            return [External(f"{origin.name}.{alias.name}")]
        return self.member(origin, alias.name) or [self._missing(origin, alias.name)]

    def _missing(self, origin: Namespace, name: str) -> External:
        dotted = origin.stem.replace("/", ".")
        module = self.file(self.path_of(origin))
        if module and MODULE_HOOK in module.definitions:
            match self._top_level(module, MODULE_HOOK):
                case [Definition() as hook, *_]:
                    self._hooks[dotted] = hook
        return External(f"{dotted}.{name}")

    def hook_behind(self, missing: External) -> Definition | None:
        """The `__getattr__` of the module that a name was imported from, and not found in."""
        stem = missing.name
        while self._hooks and (stem := stem.rpartition(".")[0]):
            if stem in self._hooks:
                return self._hooks[stem]
        return None

    def imported_module(self, file: SourceFile, statement: ast.ImportFrom) -> Namespace | External:
        module = statement.module or ""
        if not statement.level:
            return self._absolute(file, module)
        folder = file.path
        for _ in range(statement.level):
            folder = posixpath.dirname(folder)
        stem = posixpath.join(folder, *module.split(".")).rstrip("/")
        return self._namespace(stem) or External("." * statement.level + module)

    def _top_level(self, file: SourceFile, name: str) -> list[Meaning]:
        key = (file, name)
        if key not in self._meanings:
            self._meanings[key] = []  # An import cycle finds nothing, and so ends.
            self._meanings[key] = list(dict.fromkeys(self._search(file, name)))
        return self._meanings[key]

    def _search(self, file: SourceFile, name: str) -> list[Meaning]:
        """The last binding counts, unless code decides whether a star import makes that one."""
        bindings = self._bindings(file, name)
        last, source = next(bindings, ([], None))
        if source and self._stars.offers(source, name) is None:
            earlier = [item for meanings, _ in bindings for item in meanings if item not in last]
            if earlier:
                lists = self._top_level(source, EXPORT_LIST)
                listing = [item for item in lists if isinstance(item, Definition)]
                doubt = Unreadable(self._stars.doubt(source, name, file))
                return [doubt, *last, *earlier, *listing]
        return last

    def _bindings(
        self, file: SourceFile, name: str
    ) -> Iterator[tuple[list[Meaning], SourceFile | None]]:
        """What binds a name, last first, each with the file that a star import takes it from."""
        definition = file.definitions.get(name)
        running = file.running_star_imports
        for star in reversed(running if definition else file.star_imports):
            if definition and star.lineno < definition.statements[-1].lineno:
                break
            origin = self.imported_module(file, star)
            if meanings := self._from_star(origin, name, star in running):
                source = self.file(self.path_of(origin)) if isinstance(origin, Namespace) else None
                yield meanings, source
                if source is None or self._stars.offers(source, name):
                    return
        if definition:
            imported = (self.imported(file, item, item.names[0]) for item in definition.imports)
            yield [*([] if definition.is_import else [definition]), *chain(*imported)], None

    def _from_star(self, origin: Namespace | External, name: str, runs: bool) -> list[Meaning]:
        if isinstance(origin, External):
            known = name in catalog.exported(origin.name)
            return [External(f"{origin.name}.{name}")] if known else []
        path = self.path_of(origin)
        if path is None:
            return []
        if path not in self._files and not self._stars.may_offer(path, name, runs):
            return []
        file = self.load(path)
        if isinstance(file, Unreadable):
            return [] if name in vars(builtins) else [file]
        if self._stars.offers(file, name) is False:
            return []
        if name not in (file.exports or ()):
            return self._top_level(file, name)
        # What it lists may also be a submodule, or come from its `__getattr__`.
        is_lazy = MODULE_HOOK in file.definitions
        return self.member(origin, name) or ([self._missing(origin, name)] if is_lazy else [])

    def module(self, file: SourceFile, dotted: str) -> Namespace | None:
        """The module of the repository that an absolute import in a file would find."""
        key = (posixpath.dirname(file.path), dotted)
        if key not in self._modules:
            self._modules[key] = self._find_module(*key)
        return self._modules[key]

    def _absolute(self, file: SourceFile, dotted: str) -> Namespace | External:
        return self.module(file, dotted) or External(dotted)

    def _find_module(self, folder: str, dotted: str) -> Namespace | None:
        """Looks where Python could have been started: around the file, then in other projects."""
        top = dotted.partition(".")[0]
        if top == "torch" or top in sys.stdlib_module_names:
            return None
        ancestors = [folder]
        while ancestors[-1]:
            ancestors.append(posixpath.dirname(ancestors[-1]))
        plain = [root for root in ancestors if not root or not self._is_package(root)]
        roots = [*plain, *(posixpath.join(root, "src") for root in plain)]
        if len(homes := self._package_homes.get(top, [])) == 1:
            roots += homes
        for root in roots:
            if namespace := self._namespace(posixpath.join(root, *dotted.split("."))):
                return namespace
        # A script inside a package imports its neighbours by their bare names.
        sibling = posixpath.join(folder, *dotted.split("."))
        return Namespace(sibling) if f"{sibling}.py" in self.paths else None

    def _namespace(self, stem: str) -> Namespace | None:
        return Namespace(stem) if stem in self._folders or f"{stem}.py" in self.paths else None

    def _is_package(self, folder: str) -> bool:
        return posixpath.join(folder, "__init__.py") in self.paths

    @cached_property
    def _folders(self) -> set[str]:
        folders = {""}
        for path in self.paths:
            while (path := path.rpartition("/")[0]) not in folders:
                folders.add(path)
        return folders

    @cached_property
    def _package_homes(self) -> dict[str, list[str]]:
        """For each top-level package name, the folders that hold such a package."""
        homes: dict[str, list[str]] = {}
        for folder in self._folders:
            home, name = posixpath.split(folder)
            if name and self._is_package(folder) and not self._is_package(home):
                homes.setdefault(name, []).append(home)
        return homes
