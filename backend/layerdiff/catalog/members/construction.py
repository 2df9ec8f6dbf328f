"""From a layer and its options to its members: bind the call, then apply the layer's rule."""

import ast
from collections.abc import Iterable, Mapping
from functools import cache

import msgspec

from layerdiff.catalog import lookup
from layerdiff.catalog.entries import Layer
from layerdiff.catalog.members import attention, dense, losses, recurrent, weightless
from layerdiff.catalog.members.options import UNKNOWN, Members, Options, Rule, Undecided, require
from layerdiff.catalog.members.records import Inner, Rejected
from layerdiff.catalog.signatures import Passing

_RULES = dense.RULES | recurrent.RULES | attention.RULES | losses.RULES | weightless.RULES


class _Constructor(msgspec.Struct, frozen=True):
    name: str
    defaults: dict[str, object]
    required: tuple[str, ...]
    starred: tuple[str, ...]
    kept: tuple[str, ...]
    rule: Rule


def members(layer: Layer, options: Mapping[str, object]) -> dict[str, object] | None:
    """What `layer(**options)` holds, or None if that cannot be told. Raises `Rejected`.

    Parameters, buffers and submodules each come in the order that torch registers them. Every
    `Inner` stands for a module of its own, even where two are the same object.
    """
    try:
        return _members(layer.type, options)
    except Undecided:
        return None


def _members(layer: str, passed: Mapping[str, object]) -> Members:
    constructor = _constructor(layer)
    if constructor is None:
        raise Undecided
    values = _bind(constructor, passed)
    found = constructor.rule(Options(constructor.name, values))
    for name in constructor.kept:
        found.setdefault(name, values[name])
    _check_within(found.values())
    return {name: value for name, value in found.items() if value is not UNKNOWN}


def _check_within(values: Iterable[object]) -> None:
    """A layer is rejected or undecided if one that it builds is."""
    for value in values:
        if type(value) is Inner:
            _check_within((*value.options.values(), *value.entries))
            if _constructor(value.type):
                _members(value.type, value.options)


def _bind(constructor: _Constructor, passed: Mapping[str, object]) -> dict[str, object]:
    values = {**constructor.defaults, **passed}
    if constructor.name == "Identity":
        return values
    for name, value in passed.items():
        if name in constructor.starred:
            # These are the bare module's, which takes them only to refuse them.
            if type(value) not in (tuple, dict):
                raise Undecided
            require(not value, f"{constructor.name} takes no arguments", "TypeError")
        elif name not in constructor.defaults and name not in constructor.required:
            refused = name == "proj_size" and constructor.name in ("RNN", "GRU")
            error = "ValueError" if refused else "TypeError"
            raise Rejected(error, f"{constructor.name} has no option {name}")
    for name in constructor.required:
        require(name in passed, f"{constructor.name} needs {name}", "TypeError")
    return values


@cache
def _constructor(dotted: str) -> _Constructor | None:
    layer, instance = lookup.layer(dotted), lookup.instance(dotted)
    if layer is None or instance is None or instance.kept is None:
        return None
    names = [each.rpartition(".")[2] for each in (layer.type, *layer.bases)]
    rule = next((_RULES[name] for name in names if name in _RULES), None)
    if rule is None and instance.registers:
        return None
    named = [each for each in layer.signature if each.kind in (Passing.POSITIONAL, Passing.KEYWORD)]
    return _Constructor(
        name=names[0],
        defaults={each.name: _default(each.default) for each in named if not each.required},
        required=tuple(each.name for each in named if each.required),
        starred=tuple(each.name for each in layer.signature if each not in named),
        kept=instance.kept,
        rule=rule or (lambda _: {}),
    )


def _default(source: str | None) -> object:
    return UNKNOWN if source is None else ast.literal_eval(source)
