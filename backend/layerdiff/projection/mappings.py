"""Dictionaries, whose keys may be unknown and whose entries may be conditional."""

from collections.abc import Hashable
from dataclasses import replace
from typing import TypeGuard

from layerdiff.projection import laziness, limits
from layerdiff.projection.choices import choose, leaves, map_leaves, presume
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import unwrap
from layerdiff.projection.sequences import iterate, present
from layerdiff.projection.symbols import combine, condition_for, describe
from layerdiff.projection.truth import Truth, flatten
from layerdiff.projection.values import (
    ITEMS,
    MISSING,
    SCALARS,
    Arguments,
    Cell,
    Choice,
    Class,
    Dict,
    Enumerated,
    Function,
    Instance,
    List,
    Module,
    Named,
    Partial,
    Sometimes,
    Spread,
    Symbol,
    Value,
    amended,
    items_of,
)
from layerdiff.source.codebase import External

_KEYS = (*SCALARS, Class, Function, External, Enumerated)
Entries = list[tuple[Hashable, Value]]


def is_mapping(value: Value) -> TypeGuard[Dict | Module]:
    if isinstance(value, Module):
        return value.layer is not None and value.layer.type.endswith("Dict")
    return isinstance(value, Dict)


def key_for(value: Value) -> Hashable:
    if isinstance(value, _KEYS) or (isinstance(value, Instance | Partial) and value.is_unique):
        return value
    if isinstance(value, tuple) and all(map(_is_flat_key, value)):
        return value
    return describe(value)


def _is_flat_key(value: Value) -> bool:
    return all(isinstance(item, _KEYS) for item in (value if isinstance(value, tuple) else [value]))


def entries_of(machine: Machine, value: Value) -> Entries:
    """The entries of a mapping, or of a sequence of pairs."""
    value = unwrap(machine.narrow(value))
    if isinstance(value, Module) and is_mapping(value) and machine.is_configured:
        entries = items_of(value)
        if all(isinstance(entry, Named) for entry in entries):
            keys = (entry.name for entry in entries if isinstance(entry, Named))
            return [(key, value.slots[key]) for key in keys if key in value.slots]
    if is_mapping(value) or (isinstance(value, Instance) and value.is_record):
        return [(key, item) for key, item in value.slots.items() if key is not ITEMS]
    if isinstance(value, tuple | List):
        return [_entry(machine, item) for item in iterate(machine, value)]
    if isinstance(value, Choice) and _has_few_mappings(value):
        yes, no = (dict(entries_of(machine, arm)) for arm in (value.yes, value.no))
        return [
            (key, choose(value.condition, yes.get(key, MISSING), no.get(key, MISSING)))
            for key in yes | no
        ]
    if value is None:
        machine.refuse("TypeError", "None is not a mapping")
    return [] if value is None or value is MISSING else [(Spread(describe(value)), value)]


def _has_few_mappings(choice: Choice) -> bool:
    options = list(leaves(choice))
    return len(options) <= limits.ALTERNATIVES and any(map(is_mapping, options))


def _entry(machine: Machine, item: Value) -> tuple[Hashable, Value]:
    if isinstance(item, Sometimes):
        key, value = _entry(machine, item.value)
        for condition in reversed(item.conditions):
            value = Choice(condition, value, MISSING)
        return key, value
    pair = iterate(machine, item)
    return (key_for(pair[0]), pair[1]) if len(pair) == 2 else (Spread(describe(item)), item)


def has_key(machine: Machine, mapping: Cell, wanted: Value) -> Truth:
    key = key_for(wanted)
    is_open = isinstance(key, Symbol) or any(isinstance(k, Symbol | Spread) for k in mapping.slots)
    absent: Truth = False
    if is_open and mapping.slots:
        absent = combine("{} in {}", wanted, mapping, not_none=True)
    entry = mapping.slots.get(key, MISSING)
    return flatten(machine, map_leaves(entry, lambda leaf: absent if leaf is MISSING else True))


def look_up(machine: Machine, mapping: Cell, wanted: Value, default: Value = MISSING) -> Value:
    """An entry, or `default` where it is certainly absent."""
    wanted = machine.narrow(wanted)
    if isinstance(wanted, Choice) and all(isinstance(leaf, SCALARS) for leaf in leaves(wanted)):
        return map_leaves(wanted, lambda leaf: look_up(machine, mapping, leaf, default))
    key = key_for(wanted)
    entry = machine.narrow(mapping.slots.get(key, MISSING), keep_missing=True)
    if entry is not MISSING and not isinstance(entry, Choice):
        return entry
    absent = _if_absent(mapping, key, default)
    return machine.narrow(map_leaves(entry, lambda leaf: absent if leaf is MISSING else leaf))


def _if_absent(mapping: Cell, key: Hashable, default: Value) -> Value:
    """What a key that is not in the mapping as written may still find."""
    if type(key) is str and {str}.issuperset(map(type, mapping.slots)):
        return default
    candidates = {
        other: value
        for other, value in mapping.slots.items()
        if other is not ITEMS and other != key
        if isinstance(key, Symbol) or isinstance(other, Symbol | Spread)
    }
    if not candidates:
        return default
    is_few = len(candidates) <= limits.ALTERNATIVES // 2 or isinstance(mapping, Module)
    spreads = [other.symbol for other in candidates if isinstance(other, Spread)]
    if (
        not spreads
        and is_few
        and not all(isinstance(item, SCALARS) for item in candidates.values())
    ):
        return _by_key(candidates, key, default)
    source: Value = (
        mapping
        if len(spreads) < len(candidates)
        else spreads[0]
        if len(spreads) == 1
        else tuple(spreads)
    )
    if default is MISSING:
        unknown = combine("{}[{!s}]", source, key, atomic=True)
    else:
        unknown = combine("{}.get({!s}, {!s})", source, key, default, atomic=True)
    usual = key.assumed if isinstance(key, Symbol) else MISSING
    assumed = mapping.slots.get(key_for(usual), MISSING) if usual is not MISSING else MISSING
    return amended(
        unknown, assumed=presume(default) if len(spreads) == len(candidates) else assumed
    )


def _by_key(candidates: dict[Hashable, Value], key: Hashable, default: Value) -> Value:
    chosen = default
    for other, value in reversed(candidates.items()):
        test = combine("{} == {}", key, other, not_none=True)
        condition = replace(condition_for(test), opposite_text="")
        chosen = Choice(condition, value, value if chosen is MISSING else chosen)
    return chosen


def store_entry(machine: Machine, mapping: Cell, wanted: Value, value: Value) -> None:
    key = key_for(wanted)
    if isinstance(key, Symbol) and mapping.slots:
        machine.doubt(f"which entry the key {key.text} stands for is not known")
    machine.store(mapping, key, value)


def put(machine: Machine, mapping: Cell, key: Hashable, value: Value) -> None:
    """Stores an entry that may itself be conditional, keeping the old one where it is absent."""
    if isinstance(key, Spread) and mapping.slots:
        machine.effect("may override", tuple(mapping.slots))
        machine.doubt(f"which entries {key.symbol.text} overrides is not known")
    old = mapping.slots.get(key, MISSING)
    machine.store(mapping, key, map_leaves(value, lambda leaf: old if leaf is MISSING else leaf))


def call_method(machine: Machine, mapping: Cell, name: str, arguments: Arguments) -> Value:
    """The result of a dictionary's method, or `MISSING` where it is not known."""
    entries = [] if name in ("get", "setdefault", "update") else entries_of(machine, mapping)
    match name, arguments.positional:
        case "get", [key, *default]:
            return look_up(machine, mapping, key, default[0] if default else None)
        case "pop", [key, *default]:
            value = look_up(machine, mapping, key, default[0] if default else MISSING)
            if any(isinstance(other, Spread) for other, _ in entries):
                machine.effect("pop", key)  # Whoever gets the rest no longer gets this key.
            if value is MISSING:
                machine.refuse("KeyError", f"{describe(key).text} is not a key")
            store_entry(machine, mapping, key, MISSING)
            return value
        case "setdefault", [key, *default]:
            value = look_up(machine, mapping, key, default[0] if default else None)
            store_entry(machine, mapping, key, value)
            return value
        case "update", sources:
            given = [entry for source in sources for entry in entries_of(machine, source)]
            for key, value in (*given, *arguments.keywords.items()):
                put(machine, mapping, key, value)
            return None
        case "copy", []:
            copy = machine.new_dict(entries)
            copy.factory = mapping.factory if isinstance(mapping, Dict) else None
            return copy
        case "clear", [] if machine.is_configured:
            for key, _ in entries:
                machine.store(mapping, key, MISSING)
            return None
        case "keys" | "values" | "items", [] if isinstance(mapping, Dict) and is_exact(
            machine, mapping
        ):
            return _view(machine, mapping, name)
        case "keys", []:
            return machine.new_list(iterate(machine, mapping), is_set=machine.is_configured)
        case "values" | "items", []:
            keys = (
                item.value if isinstance(item, Sometimes) else item
                for item in iterate(machine, machine.new_dict(entries))
            )
            return machine.new_list(
                present(key, value, value if name == "values" else (shown, value))
                for shown, (key, value) in zip(keys, entries, strict=True)
            )
    return MISSING


def is_exact(machine: Machine, table: Dict) -> bool:
    entries = table.slots.items()
    return machine.is_building and not any(
        isinstance(key, Spread) or isinstance(value, Choice) for key, value in entries
    )


def _view(machine: Machine, table: Dict, kind: str) -> List:
    def item_for(key: Hashable) -> Value:
        value = table.slots[key]
        return key if kind == "keys" else value if kind == "values" else (key, value)

    view = machine.new_list(map(item_for, table.slots), is_set=kind == "keys")
    view.source = lambda: laziness.by_key(machine, table, item_for)
    return view
