"""What a definition refers to, and all that it depends on through those references."""

import ast
from collections.abc import Callable, Iterable, Iterator

import msgspec

from layerdiff.graph.records import Note
from layerdiff.source.codebase import Codebase, External, Namespace, Resolution, Unreadable
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.outline import Line, Local, Reference, Token, lines_of, outline
from layerdiff.source.syntax import SCOPE_READERS, constructor_hints, dotted_parts

_SCOPE_READERS = {f"builtins.{name}" for name in SCOPE_READERS}

Naming = Callable[[Definition], str]
"""How a reference to a definition is spelled when two revisions are compared."""


def by_key(definition: Definition) -> str:
    return definition.key


def meanings_of(codebase: Codebase, file: SourceFile, reference: Reference) -> Resolution:
    start = codebase.imported(file, *reference.imported) if reference.imported else None
    return codebase.resolve(file, reference.parts, start)


def spell(codebase: Codebase, file: SourceFile, reference: Reference, naming: Naming) -> str:
    """A reference by what it stands for, whatever alias the file gives it."""
    spellings = []
    for meaning, rest in meanings_of(codebase, file, reference):
        match meaning:
            case Definition():
                name = naming(meaning)
            case External():
                name = meaning.name
            case Namespace():
                name = meaning.stem
            case Unreadable():
                name = f"unreadable {meaning.note.file}"
        spellings.append(".".join((name, *rest)))
    return "|".join(sorted(set(spellings))) or f"undefined {'.'.join(reference.parts)}"


def spell_tokens(
    codebase: Codebase, file: SourceFile, tokens: Iterable[Token], naming: Naming
) -> list[str | Local]:
    return [
        spell(codebase, file, token, naming) if isinstance(token, Reference) else token
        for token in tokens
    ]


def fingerprint(
    codebase: Codebase, definition: Definition, naming: Naming = by_key
) -> frozenset[tuple[str, ...]]:
    """Equal for two definitions that differ only in ways that mean nothing."""
    units = []
    for unit in outline(definition).values():
        tokens = [token for line in unit.lines for token in (line.position, *line.tokens)]
        spelled = spell_tokens(codebase, definition.file, tokens, naming)
        units.append(number_locals(spelled))
    return frozenset(units)


def number_locals(tokens: Iterable[str | Local]) -> tuple[str, ...]:
    """Replaces each local by its order of appearance, which a consistent renaming keeps."""
    numbers: dict[Local, int] = {}
    numbered = [
        token if isinstance(token, str) else f"${numbers.setdefault(token, len(numbers))}"
        for token in tokens
    ]
    return tuple(numbered)


def referents(
    codebase: Codebase, file: SourceFile, lines: Iterable[Line]
) -> Iterator[Definition | Unreadable]:
    """The definitions that some lines refer to. Handing a module around refers to all of it."""
    for reference in dict.fromkeys(token for line in lines for token in line.references):
        yield from _referents(codebase, file, reference)


def _referents(
    codebase: Codebase, file: SourceFile, reference: Reference
) -> Iterator[Definition | Unreadable]:
    for meaning, rest in meanings_of(codebase, file, reference):
        if isinstance(meaning, Namespace):
            yield from _contents(codebase, meaning)
        elif isinstance(meaning, External):
            if meaning.name in _SCOPE_READERS:
                yield from _contents(codebase, Namespace(file.path.removesuffix(".py")))
            elif hook := codebase.hook_behind(meaning):
                yield hook
        elif not (isinstance(meaning, Definition) and _is_registration(meaning, rest)):
            yield meaning


def _is_registration(owner: Definition, rest: tuple[str, ...]) -> bool:
    """Whether it is `MODELS.register`. Entering a registry is not depending on what it holds."""
    return not owner.classes and len(rest) == 1 and rest[0].startswith("register")


def registries_of(codebase: Codebase, definition: Definition) -> Iterator[Definition]:
    """The registries that a definition may enter itself in, from any file."""
    for line in lines_of(definition):
        for reference in line.references:
            if line.decorator or reference.parts[-1].startswith("register"):
                for owner, rest in meanings_of(codebase, definition.file, reference):
                    if not isinstance(owner, Definition):
                        continue
                    is_class_method = line.decorator and rest and rest[-1].startswith("register")
                    if is_class_method or _is_registration(owner, rest):
                        yield from with_originals(codebase, owner)
                    else:
                        yield from filled_by(owner)


def with_originals(codebase: Codebase, definition: Definition) -> list[Definition]:
    """A global, and those that it is only another name for, as in `BACKBONES = MODELS`."""
    found = [definition]
    for alias in found:
        match alias.bindings:
            case [ast.Assign([ast.Name()], value), *_] if parts := dotted_parts(value):
                meanings = (item for item, rest in codebase.resolve(alias.file, parts) if not rest)
                found += [i for i in meanings if isinstance(i, Definition) and i not in found]
    return found


def filled_by(function: Definition) -> Iterator[Definition]:
    """The globals that a function writes. Their outlines mention it, as `fillers`."""
    for other in function.file.definitions.values():
        is_value = any(isinstance(item, ast.Assign | ast.AnnAssign) for item in other.bindings)
        lines = lines_of(other) if is_value else ()
        if any(item.parts == (function.name,) for line in lines for item in line.references):
            yield other


def _contents(codebase: Codebase, namespace: Namespace) -> Iterator[Definition | Unreadable]:
    seen, pending = {namespace}, [namespace]
    while pending:
        path = codebase.path_of(pending.pop())
        file = codebase.load(path) if path else None
        if isinstance(file, Unreadable):
            yield file
        elif file:
            for name in file.definitions:
                meanings = codebase.lookup(file, name)
                yield from (item for item in meanings if isinstance(item, Definition | Unreadable))
            for star in file.star_imports:
                origin = codebase.imported_module(file, star)
                if isinstance(origin, Namespace) and origin not in seen:
                    seen.add(origin)
                    pending.append(origin)


class Reach(msgspec.Struct):
    definitions: dict[str, Definition] = msgspec.field(default_factory=dict)
    unreadable: set[Note] = msgspec.field(default_factory=set)


class Dependencies:
    """The references of one codebase, worked out once for each definition."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self._spellings: dict[Definition, list[str]] = {}
        self._direct: dict[Definition, list[Definition | Unreadable]] = {}
        self._of_lines: dict[Line, list[Definition]] = {}

    def of_line(self, file: SourceFile, line: Line) -> list[Definition]:
        if line not in self._of_lines:
            found = referents(self.codebase, file, [line])
            self._of_lines[line] = [item for item in found if isinstance(item, Definition)]
        return self._of_lines[line]

    def direct(self, definition: Definition) -> list[Definition | Unreadable]:
        if definition not in self._direct:
            found = referents(self.codebase, definition.file, lines_of(definition))
            self._direct[definition] = list(dict.fromkeys((*found, *self._hinted(definition))))
        return self._direct[definition]

    def named(self, definition: Definition, names: set[str]) -> Iterator[Definition | Unreadable]:
        """The part of `direct` that it refers to by one of these names."""
        for reference in (token for line in lines_of(definition) for token in line.references):
            if reference.imported or not names.isdisjoint(reference.parts):
                yield from _referents(self.codebase, definition.file, reference)
        yield from self._hinted(definition)

    def _hinted(self, definition: Definition) -> Iterator[Definition]:
        """Classes that it expects to be given. An annotation is no edit, but it is a dependency."""
        for parts in (hint for node in definition.classes for hint in constructor_hints(node)):
            for meaning, _ in self.codebase.resolve(definition.file, parts):
                if isinstance(meaning, Definition) and meaning.classes:
                    yield meaning

    def spellings(self, definition: Definition) -> list[str]:
        """What its references stand for. One text can mean other things in another revision."""
        if definition not in self._spellings:
            references = dict.fromkeys(
                item for line in lines_of(definition) for item in line.references
            )
            self._spellings[definition] = [
                spell(self.codebase, definition.file, item, by_key) for item in references
            ]
        return self._spellings[definition]

    def reach(self, roots: Iterable[Definition | Unreadable]) -> Reach:
        reach, pending = Reach(), list(roots)
        for current in pending:
            if isinstance(current, Unreadable):
                reach.unreadable.add(current.note)
            elif current.key not in reach.definitions:
                reach.definitions[current.key] = current
                pending += self.direct(current)
        return reach
