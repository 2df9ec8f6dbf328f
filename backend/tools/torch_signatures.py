"""Signatures from torch's three sources: Python functions, type stubs and ATen schemas."""

import ast
import inspect
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import torch
from msgspec.structs import replace

from layerdiff.catalog import Accepts, Parameter, Passing, Returns, Signature
from layerdiff.catalog.signatures import walk_parameters

_PASSING = {
    inspect.Parameter.POSITIONAL_ONLY: Passing.POSITIONAL,
    inspect.Parameter.POSITIONAL_OR_KEYWORD: Passing.POSITIONAL,
    inspect.Parameter.KEYWORD_ONLY: Passing.KEYWORD,
    inspect.Parameter.VAR_POSITIONAL: Passing.VARIADIC,
    inspect.Parameter.VAR_KEYWORD: Passing.KEYWORDS,
}
_STARRED = (Passing.VARIADIC, Passing.KEYWORDS)
_TENSORS = {"Tensor", "Self", "S", "Parameter", "PackedSequence"}
_SEQUENCES = {"tuple", "Tuple", "list", "List", "Sequence", "Iterable"}
_WRAPPERS = _SEQUENCES | {"Optional", "Union", "None", "NoneType"}


class Overload(msgspec.Struct, frozen=True):
    signature: Signature
    returns: Returns | None
    """None where torch does not say."""


def overloads_of(dotted: str, function: Any) -> list[Overload]:
    is_method = dotted.startswith("torch.Tensor.")
    name = dotted.rpartition(".")[2]
    if inspect.isfunction(inspect.unwrap(function)):
        found = [_dispatched(function) or inspected(function)]
    elif is_method:
        found = _stubs("__init__.pyi", "TensorBase").get(name) or _schemas(name)
    else:
        own_name = function.__name__
        if getattr(torch, own_name, None) is function:
            stubs = _stubs("__init__.pyi") | _stubs("_VariableFunctions.pyi")
            found = stubs.get(own_name, [])
        else:
            found = _schemas(own_name)
    return [replace(each, signature=tuple(map(_as_input, each.signature))) for each in found]


def inspected(function: Callable[..., object]) -> Overload:
    signature = inspect.signature(function)
    parameters = []
    for parameter in signature.parameters.values():
        kind = _PASSING[parameter.kind]
        accepts = _accepts(parameter.name, _annotation_text(parameter.annotation))
        if accepts is Accepts.ANY and isinstance(parameter.default, bool | str):
            accepts = Accepts.SCALAR
        required = parameter.default is parameter.empty and kind not in _STARRED
        parameters.append(
            Parameter(parameter.name, kind, _source_of(parameter.default), required, accepts)
        )
    return Overload(tuple(parameters), _returns(_annotation_text(signature.return_annotation)))


def _dispatched(function: Callable[..., object]) -> Overload | None:
    """`max_pool2d` and its like pick one of two functions by a flag, behind `*args`."""
    plain = inspect.getclosurevars(inspect.unwrap(function)).nonlocals.get("if_false")
    if plain is None:
        return None
    return Overload((_dispatched(plain) or inspected(plain)).signature, Returns.EITHER)


@cache
def _stubs(file: str, class_name: str | None = None) -> dict[str, list[Overload]]:
    body = ast.parse((Path(torch.__file__).parent / "_C" / file).read_bytes()).body
    if class_name:
        (body,) = (
            node.body for node in body if isinstance(node, ast.ClassDef) and node.name == class_name
        )
    found: dict[str, list[Overload]] = {}
    for node in body:
        if isinstance(node, ast.FunctionDef):
            found.setdefault(node.name, []).append(_stubbed(node))
    return found


def _stubbed(function: ast.FunctionDef) -> Overload:
    parameters = []
    for argument, kind, default in walk_parameters(function.args):
        annotation = ast.unparse(argument.annotation) if argument.annotation else ""
        source = ast.unparse(default) if default else None
        source = {"...": None, "strided": "torch.strided"}.get(source or "...", source)
        required = default is None and kind not in _STARRED
        parameters.append(
            Parameter(argument.arg, kind, source, required, _accepts(argument.arg, annotation))
        )
    returns = _returns(ast.unparse(function.returns) if function.returns else "")
    return Overload(tuple(parameters), returns)


def _schemas(name: str) -> list[Overload]:
    found = []
    for schema in torch._C._jit_get_schemas_for_operator(f"aten::{name}"):
        if any(argument.is_out for argument in schema.arguments):
            continue
        results = [str(result.type) for result in schema.returns]
        returns = _returns(results[0] if len(results) == 1 else f"tuple[{', '.join(results)}]")
        found.append(Overload(tuple(map(_schema_parameter, schema.arguments)), returns))
    return found


def _schema_parameter(argument: Any) -> Parameter:
    default = argument.default_value
    if isinstance(default, list):
        # ATen expands `padding=0` to one value for each dimension, and writes None as [].
        default = default[0] if len(set(default)) == 1 else tuple(default) or None
    optional = argument.has_default_value()
    return Parameter(
        name=argument.name,
        kind=Passing.KEYWORD if argument.kwarg_only else Passing.POSITIONAL,
        default=_source_of(default) if optional else None,
        required=not optional,
        accepts=_accepts(argument.name, str(argument.type)),
    )


def _as_input(parameter: Parameter) -> Parameter:
    if parameter.name == "cls":
        # The stub of `Tensor.new` takes it for a class method.
        return replace(parameter, name="input", accepts=Accepts.TENSOR)
    return replace(parameter, name="input") if parameter.name == "self" else parameter


def _source_of(default: object) -> str | None:
    if isinstance(default, tuple):
        return repr(default) if all(map(_source_of, default)) else None
    plain = type(default) in (type(None), bool, int, float, str)
    if plain or isinstance(default, torch.dtype | torch.memory_format | torch.layout):
        return repr(default)
    return None


def _annotation_text(annotation: object) -> str:
    if annotation is inspect.Parameter.empty:
        return ""
    return annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)


def _type_names(annotation: str) -> set[str]:
    names = re.findall(r"[A-Za-z_][\w.]*", annotation)
    return {name.rpartition(".")[2] for name in names} - {"ForwardRef"}


def _accepts(name: str, annotation: str) -> Accepts:
    names = _type_names(annotation) - _WRAPPERS
    if not annotation:
        if name in ("self", "input"):
            return Accepts.TENSOR
        return Accepts.SCALAR if name in ("dim", "dtype", "device") else Accepts.ANY
    if "Callable" in names:
        return Accepts.SCALAR
    if names & {"Any", "object"}:
        return Accepts.ANY
    if not names & _TENSORS:
        return Accepts.SCALAR
    return Accepts.TENSOR if names <= _TENSORS else Accepts.ANY


def _returns(annotation: str) -> Returns | None:
    names = _type_names(annotation)
    if "return_types" in annotation:
        return Returns.TENSORS
    if not annotation or "Any" in names:
        return None
    if not names & _TENSORS:
        return Returns.SCALAR
    if not names & _SEQUENCES:
        return Returns.TENSOR
    outside_sequences = re.sub(r"\b(tuple|list|sequence)\[.*\]", "", annotation, flags=re.I)
    return Returns.EITHER if _type_names(outside_sequences) & _TENSORS else Returns.TENSORS
