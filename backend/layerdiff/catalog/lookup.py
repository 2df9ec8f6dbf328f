"""Answers about dotted torch names. The file is read on first use, and an entry when asked for."""

from functools import cache, lru_cache
from pathlib import Path

import msgspec

from layerdiff.catalog.entries import Layer, Operator, Returns
from layerdiff.catalog.families import layer_family, layer_modifier, operator_family
from layerdiff.catalog.signatures import parse_signature
from layerdiff.catalog.titles import operator_title

CATALOG_FILE = Path(__file__).with_name("torch.json")


class StoredLayer(msgspec.Struct, array_like=True):
    signature: str
    forward: str
    returns: Returns
    bases: tuple[str, ...]


class StoredInstance(msgspec.Struct, array_like=True, frozen=True):
    """What was seen on real instances of a layer."""

    names: tuple[str, ...]
    """Its attributes beyond the bare module's, without parameters, buffers and submodules."""
    kept: tuple[str, ...] | None = None
    """The options that it stores untouched under their own names. None for a container."""
    registers: bool = False
    """Whether it has, or keeps a place for, a parameter, a buffer or a submodule."""
    buffers: tuple[str, ...] = ()


class StoredOperator(msgspec.Struct, array_like=True):
    returns: Returns
    signatures: tuple[str, ...]


class _Catalog(msgspec.Struct):
    version: str
    aliases: dict[str, str]
    layers: dict[str, msgspec.Raw]
    instances: dict[str, msgspec.Raw]
    operators: dict[str, msgspec.Raw]
    namespaces: dict[str, dict[str, bool | None]]
    """For each namespace, its attributes and whether a star import binds them.

    None marks a submodule that is an attribute only once something has imported it.
    """


@cache
def _catalog() -> _Catalog:
    return msgspec.json.decode(CATALOG_FILE.read_bytes(), type=_Catalog)


def _is_torch(dotted: str) -> bool:
    return dotted == "torch" or dotted.startswith("torch.")


def torch_version() -> str:
    """The release that the catalog describes."""
    return _catalog().version


@lru_cache(maxsize=4096)
def canonical(dotted: str) -> str:
    """The one spelling that all aliases of a torch name share. Other names pass unchanged."""
    return _catalog().aliases.get(dotted, dotted) if _is_torch(dotted) else dotted


@lru_cache(maxsize=4096)
def layer(dotted: str) -> Layer | None:
    """The module class with this name or alias."""
    name = canonical(dotted)
    return _layer(name) if _is_torch(name) and name in _catalog().layers else None


@lru_cache(maxsize=4096)
def operator(dotted: str) -> Operator | None:
    """The function with this name or alias. Methods are named `torch.Tensor.NAME`."""
    name = canonical(dotted)
    return _operator(name) if _is_torch(name) and name in _catalog().operators else None


def has(dotted: str) -> bool | None:
    """Whether the attribute exists, or None if the catalog cannot tell."""
    namespace, _, name = dotted.rpartition(".")
    attributes = _catalog().namespaces.get(namespace) if _is_torch(namespace) else None
    if attributes is None or attributes.get(name, False) is None:
        return None
    return name in attributes


def exported(module: str) -> frozenset[str]:
    """The names that `from module import *` binds, for torch, its `nn` and `nn.functional`."""
    return _exported(module) if _is_torch(module) and module in _catalog().namespaces else _NOTHING


def instance(dotted: str) -> StoredInstance | None:
    """What the layer with this canonical name holds, if the generator built it."""
    return _instance(dotted) if dotted in _catalog().instances else None


def attribute_names(layer: Layer) -> frozenset[str]:
    """Every name that an instance may have, apart from its parameters, buffers and submodules.

    For a layer that the generator did not build, these are only the names that it inherits.
    """
    # An adapter's layer is in no catalog, but its bases are.
    return _attribute_names(layer.type if layer.type in _catalog().layers else layer.bases[0])


def buffer_names(layer: Layer) -> tuple[str, ...]:
    """Its buffers, those that are None included: a tensor assigned to one becomes a key."""
    stored = instance(layer.type)
    return stored.buffers if stored else ()


# Only names that the catalog holds reach the caches below, so source text cannot grow them.

_NOTHING: frozenset[str] = frozenset()


@cache
def _exported(module: str) -> frozenset[str]:
    return frozenset(name for name, bound in _catalog().namespaces[module].items() if bound)


@cache
def _instance(name: str) -> StoredInstance:
    return msgspec.json.decode(_catalog().instances[name], type=StoredInstance)


@cache
def _attribute_names(name: str) -> frozenset[str]:
    ancestry = (name, *_layer(name).bases)
    built = [stored for stored in map(instance, ancestry) if stored]
    return frozenset((*built[0].names, *built[-1].names))


@cache
def _layer(name: str) -> Layer:
    stored = msgspec.json.decode(_catalog().layers[name], type=StoredLayer)
    return Layer(
        type=name,
        signature=parse_signature(stored.signature),
        forward=parse_signature(stored.forward),
        returns=stored.returns,
        bases=stored.bases,
        family=layer_family(name),
        modifier=layer_modifier(name),
    )


@cache
def _operator(name: str) -> Operator:
    stored = msgspec.json.decode(_catalog().operators[name], type=StoredOperator)
    in_place = name.endswith("__setitem__") or (name.endswith("_") and not name.endswith("__"))
    return Operator(
        type=name,
        title=operator_title(name),
        signatures=tuple(map(parse_signature, stored.signatures)),
        returns=stored.returns,
        family=operator_family(name),
        in_place=in_place,
    )
