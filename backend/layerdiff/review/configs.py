"""Reads a model's constructor for calls that need nothing but defaults."""

import ast
import re
from collections.abc import Iterator

from layerdiff.source.codebase import Codebase
from layerdiff.source.discovery import ancestors, is_model
from layerdiff.source.files import Definition, SourceFile
from layerdiff.source.syntax import dotted_parts, parameters, required_parameters

_CONFIG_PARAMETER = re.compile(r"(.*_)?(config|cfg|conf|args|params|hparams|options|opts?)")
_CONFIG_CLASS = re.compile(r"(.*?)(?:Model)?(?:Config|Configuration|Cfg|Args|Params|Options)")


class Constructor:
    """The nearest `__init__` that the repository defines for a model."""

    def __init__(self, codebase: Codebase, model: Definition) -> None:
        self.codebase, self.model = codebase, model
        self.members = [
            (definition.file, member)
            for definition in ancestors(codebase, model)
            for node in definition.classes[-1:]
            for member in node.body
        ]
        found = (
            (file, member.args)
            for file, member in self.members
            if isinstance(member, ast.FunctionDef) and member.name == "__init__"
        )
        nearest = next(found, None)
        self.file = nearest[0] if nearest else model.file
        self.signature = nearest[1] if nearest else None
        receiver = parameters(self.signature)[:1] if self.signature else []
        required = required_parameters(self.signature) if self.signature else []
        self.required = [item for item in required if item not in receiver]

    def config_arguments(self) -> Iterator[str]:
        """Argument lists such as `Config()`, the likeliest first."""
        signature = self.signature or ast.arguments([], [], None, [], [], None, [])
        positional = [*signature.posonlyargs, *signature.args][1:]
        parameter = next(iter(self.required or positional), None)
        if len(self.required) > 1:
            return
        keyword = f"{parameter.arg}=" if parameter and parameter not in positional[:1] else ""
        names = list(self._spelled(self.file, parameter.annotation if parameter else None))
        if not names and (parameter is None or _CONFIG_PARAMETER.fullmatch(parameter.arg)):
            names = list(self._declared())
            names = names or (self._named_alike() if parameter else [])
        yield from (f"{keyword}{name}()" for name in dict.fromkeys(names))

    def _declared(self) -> Iterator[str]:
        for file, member in self.members:
            match member:
                case (
                    ast.Assign([ast.Name("config_class")], value)
                    | ast.AnnAssign(ast.Name("config_class"), _, ast.expr() as value)
                    | ast.AnnAssign(ast.Name("config"), value)
                ):
                    yield from self._spelled(file, value)

    def _named_alike(self) -> list[str]:
        """`GPTConfig` for `GPT` and `GPTBlock`, or else the only config that the file names."""
        file = self.model.file
        stems = {
            name: match[1]
            for name in file.definitions
            if (match := _CONFIG_CLASS.fullmatch(name)) and any(self._configs(file, (name,)))
        }
        fitting = [name for name in stems if self.model.name.startswith(stems[name])]
        if fitting:
            return [max(fitting, key=lambda name: len(stems[name]))]
        return list(stems) if len(stems) == 1 else []

    def _spelled(self, file: SourceFile, hint: ast.expr | None) -> Iterator[str]:
        """The config classes that a hint names, as the model's own file can name them."""
        home = self.model.file
        for parts in _hinted_names(hint):
            for config in self._configs(file, parts):
                options = (parts, (config.name,))
                known = (item for item in options if config in self._configs(home, item))
                if spelling := next(known, None):
                    yield ".".join(spelling)

    def _configs(self, file: SourceFile, parts: tuple[str, ...]) -> list[Definition]:
        return [
            meaning
            for meaning, rest in self.codebase.resolve(file, parts)
            if isinstance(meaning, Definition) and meaning.classes and not rest
            if not is_model(self.codebase, meaning)
        ]


def _hinted_names(hint: ast.expr | None) -> Iterator[tuple[str, ...]]:
    """The alternatives of an annotation. What a list or a callable holds is not among them."""
    match hint:
        case ast.Constant(str(text)):
            words = re.fullmatch(r"(?:Optional\[)?([\w.]+)(?:\]| \| None)?", text)
            yield from [tuple(words[1].split("."))] if words else []
        case ast.BinOp(left, ast.BitOr(), right):
            yield from (*_hinted_names(left), *_hinted_names(right))
        case ast.Subscript(outer, inner):
            if (dotted_parts(outer) or ("",))[-1] in ("Optional", "Union"):
                for item in inner.elts if isinstance(inner, ast.Tuple) else [inner]:
                    yield from _hinted_names(item)
        case ast.expr() if parts := dotted_parts(hint):
            yield parts
