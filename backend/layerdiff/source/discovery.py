"""Finds the classes that are models, by their declarations."""

import ast
import re
import sys

from layerdiff import catalog
from layerdiff.graph.nodes import Model, ModelList
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.codebase import Codebase, External, Unreadable
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.index import Index, Indexing
from layerdiff.source.runtime import room_to_work
from layerdiff.source.syntax import dotted_parts
from layerdiff.source.vocabulary import Vocabulary

OUTSIDE_BASES = {
    "LightningModule": ("lightning", "pytorch_lightning"),
    "PreTrainedModel": ("transformers",),
    "ModelMixin": ("diffusers",),
    "ScriptModule": ("torch",),
}
"""Module classes of other libraries that declare no layers, with the packages that export them."""

_HAS_SUBCLASS = re.compile(rb"class[\s\\]+[^\s(:]+[\s\\]*[(\[]")


def is_outside_base(name: str) -> bool:
    return name.partition(".")[0] in OUTSIDE_BASES.get(name.rpartition(".")[2], ())


@room_to_work()
def list_models(snapshot: Snapshot, *, indexing: Indexing | None = None) -> ModelList:
    codebase = Index(snapshot, indexing=indexing)
    models, notes = [], list(snapshot.notes)
    for path in sorted(codebase.paths):
        content = codebase.content(path)
        if content and b"\0" not in content and not _HAS_SUBCLASS.search(content):
            continue
        file = codebase.load(path)
        if isinstance(file, Unreadable):
            notes.append(file.note)
            continue
        models += [
            Model(definition.key, name, file.definition_span(definition))
            for name, definition in file.definitions.items()
            if is_model(codebase, definition)
        ]
    Vocabulary(codebase).prepare()  # So that the first review finds the repository indexed.
    return ModelList(models=models, notes=notes)


def is_model(codebase: Codebase, definition: Definition) -> bool:
    """Whether it subclasses a torch module, or has a `forward` and a base that cannot be seen."""
    if not definition.classes:
        return False
    definitions, outside, unknown = _ancestry(codebase, definition)
    if any(catalog.layer(name) or is_outside_base(name) for name in outside):
        return True
    has_forward = any(
        isinstance(member, ast.FunctionDef) and member.name == "forward" and not _is_static(member)
        for item in definitions
        for node in item.classes
        for member in node.body
    )
    return has_forward and (unknown or any(map(_is_third_party, outside)))


def ancestors(codebase: Codebase, definition: Definition) -> list[Definition]:
    """A class and its bases in the repository, nearest first."""
    return _ancestry(codebase, definition)[0]


def _ancestry(codebase: Codebase, start: Definition) -> tuple[list[Definition], set[str], bool]:
    """A definition and those above it, its outside bases, and whether any base is unknown."""
    outside: set[str] = set()
    unknown = False
    definitions = [start]
    for definition in definitions:
        for base in _bases(definition):
            found = _resolve(codebase, definition.file, base)
            unknown |= not found
            for meaning in found:
                if isinstance(meaning, External):
                    outside.add(meaning.name)
                elif isinstance(meaning, Unreadable):
                    unknown = True
                elif meaning not in definitions:
                    definitions.append(meaning)
    return definitions, outside, unknown


def _bases(definition: Definition) -> list[ast.expr]:
    """A class's bases, or what an alias such as `Base = nn.Module` stands for."""
    bases = [base for node in definition.classes for base in node.bases]
    for binding in definition.bindings:
        match binding:
            case ast.Assign([ast.Name()], value) | ast.AnnAssign(
                ast.Name(), _, ast.expr() as value
            ):
                bases.append(value)
    return bases


def _resolve(
    codebase: Codebase, file: SourceFile, base: ast.expr
) -> list[Definition | External | Unreadable]:
    if isinstance(base, ast.IfExp):
        return _resolve(codebase, file, base.body) + _resolve(codebase, file, base.orelse)
    parts = dotted_parts(base.value if isinstance(base, ast.Subscript) else base)
    return [
        meaning
        for meaning, _ in (codebase.resolve(file, parts) if parts else [])
        if isinstance(meaning, Definition | External | Unreadable)
    ]


def _is_static(function: ast.FunctionDef) -> bool:
    return any(dotted_parts(item) == ("staticmethod",) for item in function.decorator_list)


def _is_third_party(name: str) -> bool:
    return name.partition(".")[0] not in {"torch", *sys.stdlib_module_names}
