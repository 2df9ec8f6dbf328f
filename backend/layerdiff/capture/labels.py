"""What a captured card is and says, in the words that a source graph uses for the same card."""

import re
from functools import lru_cache
from typing import NamedTuple

from layerdiff import catalog
from layerdiff.capture.recording import Step
from layerdiff.catalog import Accepts, Passing, Signature
from layerdiff.catalog.aten import aten_family, aten_title
from layerdiff.catalog.families import layer_family, layer_modifier
from layerdiff.catalog.stems import stem
from layerdiff.catalog.summaries import cut, listed, rounded
from layerdiff.catalog.titles import SIGNS, operator_title
from layerdiff.graph.families import Family, Modifier

Pairs = tuple[tuple[str, str], ...]

_TORCH_MODULES = ("torch.nn.", "torch.ao.nn.")
_REFLECTED = {
    "__rsub__": "sub",
    "__rdiv__": "div",
    "__rfloordiv__": "floor_divide",
    "__rmod__": "remainder",
    "__rpow__": "pow",
    "__rmatmul__": "matmul",
}
"""What Python calls for `1 - x`."""
_PASSED = re.compile(r"\w+")
_UNIFORM = re.compile(r"\((\d+)(?:,|(?:, \1)+)\)")


class Label(NamedTuple):
    title: str
    family: Family
    modifier: Modifier | None
    arguments: dict[str, str]
    summary: str
    inputs: list[str]


def label(step: Step) -> Label:
    arguments = tuple(step.arguments.items())
    inputs = tuple(operand.slot.name for operand in step.operands)
    if step.kind == "operation":
        return _operation(step.type, step.function or step.type, arguments, inputs)
    if step.kind in ("input", "output"):
        return Label(step.name, Family(step.kind), None, {}, "", list(inputs))
    title = _path_title(step.path) if step.path else step.type.rpartition(".")[2]
    if step.kind in ("layer", "module"):
        return _module(step.type, arguments, inputs)._replace(title=title)
    return Label(title, Family.UNCLASSIFIED, None, {}, str(step.outputs[0].shape), [])


def _path_title(path: str) -> str:
    """`blocks[0]` for `encoder.blocks.0`."""
    *owners, name = path.split(".")
    if name.isdigit() and owners:
        return f"{_path_title('.'.join(owners))}[{name}]"
    return f"[{name}]" if name.isdigit() else name


@lru_cache(4096)
def _module(type: str, settings: Pairs, inputs: tuple[str, ...]) -> Label:
    layer = catalog.layer(type)
    if layer is None:
        # Torch has classes that the catalog's version lacks.
        is_torch = type.startswith(_TORCH_MODULES)
        family = layer_family(type) if is_torch else Family.COMPOSITE
        modifier = layer_modifier(type) if is_torch else None
        return Label("", family, modifier, {}, "", [_port((), name) for name in inputs])
    found = dict(settings)
    arguments = {each.name: found[each.name] for each in layer.signature if each.name in found}
    usual = {each.name: each.default for each in layer.signature}
    short = {name: _UNIFORM.sub(r"\1", text) for name, text in arguments.items()}
    summary = _summary({name: text for name, text in short.items() if text != usual[name]})
    ports = [_port(layer.forward, name) for name in inputs]
    return Label("", layer.family, layer.modifier, arguments, summary, ports)


@lru_cache(16_384)
def _operation(type: str, function: str, passed: Pairs, inputs: tuple[str, ...]) -> Label:
    reflected = _REFLECTED.get(function.removeprefix("torch.Tensor."))
    written = catalog.operator(f"torch.Tensor.{reflected}" if reflected else function)
    tensors = {found[0] for name in inputs if (found := _PASSED.match(name))}
    signatures = written.signatures if written else ()
    fitting = [each for each in signatures if _fits(each, dict(passed), tensors)]
    signature = min(fitting, key=lambda each: _missing(each, {*dict(passed), *tensors}), default=())
    arguments = _bound(signature, passed)
    if type.startswith(("aten.", "higher_order.")):
        family = aten_family(type)
        title = written.title if written else aten_title(type)
    else:
        family = written.family if written else Family.UNCLASSIFIED
        unlisted = operator_title(function) if function.startswith("torch.") else type
        title = written.title if written else unlisted
    if written and family is Family.UNCLASSIFIED:
        family = written.family
    usual = {each.name: each.default for each in signature}
    given = {
        name: text
        for name, text in arguments.items()
        if text not in ("None", usual.get(name)) and name != "device"
    }
    sign = SIGNS.get(stem(written.type)) if written else None
    operand = given.get("other") or given.get("exponent")
    if sign and operand and len(given) == 1:
        summary = rounded(f"{operand} {sign}" if reflected else f"{sign} {operand}")
    else:
        summary = _summary(given)
    ports = [_port(signature, name) for name in inputs]
    return Label(title, family, None, arguments, summary, ports)


def _summary(texts: dict[str, str]) -> str:
    return cut([rounded(part) for part in listed(texts)])


def _parameter(signature: Signature, position: int) -> catalog.Parameter | None:
    for index, parameter in enumerate(signature):
        if parameter.kind is Passing.VARIADIC:
            return parameter
        if parameter.kind is Passing.POSITIONAL and index == position:
            return parameter
    return None


def _fits(signature: Signature, texts: dict[str, str], tensors: set[str]) -> bool:
    by_name = {each.name: each for each in signature}
    for key in {*texts, *tensors} - {"captured"}:
        parameter = _parameter(signature, int(key)) if key.isdigit() else by_name.get(key)
        if parameter is None:
            return False
        is_tensor = key in tensors
        if parameter.accepts is (Accepts.SCALAR if is_tensor else Accepts.TENSOR):
            if texts.get(key) != "None":
                return False
    return True


def _missing(signature: Signature, passed: set[str]) -> int:
    return sum(
        each.required and not {each.name, str(index)} & passed
        for index, each in enumerate(signature)
    )


def _bound(signature: Signature, passed: Pairs) -> dict[str, str]:
    groups: dict[str, list[str]] = {}
    for key, text in passed:
        parameter = _parameter(signature, int(key)) if key.isdigit() else None
        groups.setdefault(parameter.name if parameter else key, []).append(text)
    return {
        name: f"({', '.join(texts)})" if texts[1:] else texts[0] for name, texts in groups.items()
    }


def _port(signature: Signature, name: str) -> str:
    """`tensors[1]` for `0[1]`."""

    def named(found: re.Match[str]) -> str:
        parameter = _parameter(signature, int(found[0]))
        is_plain = parameter and parameter.kind is Passing.POSITIONAL
        return parameter.name if parameter and is_plain else f"args[{found[0]}]"

    return re.sub(r"^\d+", named, name)
