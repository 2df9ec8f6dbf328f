"""The methods by which a configured model's constructor looks through its own modules."""

from collections.abc import Iterator

from layerdiff.projection import overrides, registration, tensors
from layerdiff.projection.adapters.adapter import words
from layerdiff.projection.machine import Machine
from layerdiff.projection.protocols import special
from layerdiff.projection.registration import Holding, descendants, joined, registered
from layerdiff.projection.symbols import call_of, named
from layerdiff.projection.values import MISSING, Arguments, Dict, List, Module, Value

_BUFFERS = (Holding.BUFFER, Holding.TRANSIENT)
_TABLES = {
    "_modules": (Holding.CHILD, Holding.VACANT),
    "_parameters": (Holding.PARAMETER,),
    "_buffers": _BUFFERS,
}
_HARMLESS = words("""
    zero_grad share_memory compile flatten_parameters reset_parameters _reset_parameters
    reset_running_stats register_forward_hook register_forward_pre_hook register_backward_hook
    register_full_backward_hook register_full_backward_pre_hook load_state_dict
""")
"""They change values or what a call does, but no key or shape."""
_LOAD_HOOKS = words("""
    _register_load_state_dict_pre_hook register_load_state_dict_pre_hook
    register_load_state_dict_post_hook
""")
_LISTS = words("modules children parameters buffers")
METHODS = (
    _HARMLESS
    | _LOAD_HOOKS
    | _LISTS
    | {f"named_{name}" for name in _LISTS}
    | words("apply get_submodule get_parameter get_buffer state_dict")
)


def table(machine: Machine, module: Module, name: str) -> Value:
    """A copy of one of torch's own dictionaries, or `MISSING` for any other name."""
    if name not in _TABLES:
        return MISSING
    copy = machine.new_dict(_members(machine, module, _TABLES[name]))
    copy.mirrors = module
    return copy


def call_method(machine: Machine, module: Module, name: str, arguments: Arguments) -> Value:
    if name in _HARMLESS or name in _LOAD_HOOKS:
        if name in _LOAD_HOOKS:
            module.load_hooks.append(machine.note("a hook runs when a checkpoint is loaded"))
        module.has_call_hooks |= name.startswith("register_forward")
        if name == "load_state_dict":
            _check_load(machine, module, arguments)
            for _, weight in _weights(machine, module, "", _BUFFERS, True, True):
                tensors.forget(weight)
        machine.escape(*arguments.values)
        machine.effect(name, module, *arguments.values)
        return tensors.data(call_of(named(name), arguments))
    match name, arguments.values:
        case "apply", [function]:
            machine.escape(function)
            machine.effect(name, module, function)
            _apply(machine, module, function)
            return module
        case "get_submodule" | "get_parameter" | "get_buffer", [str(path)]:
            found: Value = module
            for step in path.split(".") if path else ():
                found = machine.attribute(found, step)
            return found
        case "state_dict", []:
            kept = (Holding.PARAMETER, Holding.BUFFER)
            return machine.new_dict(
                (key, machine.attribute(value, "data"))
                for key, value in _weights(machine, module, "", kept, True, False)
            )
    return _listing(machine, module, name, arguments)


def set_mode(machine: Machine, module: Module, method: str, flag: Value) -> None:
    """Torch's own `train`, `eval` or `requires_grad_`."""
    if method == "requires_grad_":
        for _, value in _weights(machine, module, "", (Holding.PARAMETER,), True, True):
            if weight := tensors.weight_of(value):
                tensors.set_trainable(machine, weight, flag)
    elif method == "train" or special(machine, module, "train", flag) is MISSING:
        module.is_training = flag if isinstance(flag, bool) and not machine.is_undecided else None
        for _, child in _children(machine, module):
            set_mode(machine, child, "eval", flag)


def mark_moved(machine: Machine, module: Module) -> None:
    for _, value in _weights(machine, module, "", (Holding.PARAMETER,), True, True):
        if weight := tensors.weight_of(value):
            weight.is_moved = True


def _check_load(machine: Machine, module: Module, arguments: Arguments) -> None:
    given = (*arguments.values, None)[0]
    if not isinstance(given, Dict):
        machine.assume_passed(machine.site())
        return
    own = dict(_weights(machine, module, "", (Holding.PARAMETER, Holding.BUFFER), True, False))
    is_strict = (*arguments.values, True)[1] is not False
    pairs = ((tensors.array_of(own[key]), tensors.array_of(given.slots.get(key))) for key in own)
    if (
        (is_strict and own.keys() != given.slots.keys())
        or any(old and new and old.shape != new.shape for old, new in pairs)
        or "assign" in arguments.keywords
    ):
        machine.doubt("this state may not load as it is")


def _apply(machine: Machine, module: Module, function: Value) -> None:
    for _, child in _children(machine, module):
        if child.cls and "apply" in child.cls.member_names:
            machine.call(machine.attribute(child, "apply"), Arguments([function]))
        else:
            _apply(machine, child, function)
    machine.call(function, Arguments([module]))


def _listing(machine: Machine, module: Module, method: str, arguments: Arguments) -> Value:
    kind = method.removeprefix("named_")
    order = ("prefix", "recurse", "remove_duplicate") if kind != method else ("recurse",)
    options = dict(zip(order, arguments.positional, strict=False)) | arguments.keywords
    prefix = options.get("prefix", "")
    recurse, is_distinct = (options.get(key, True) for key in ("recurse", "remove_duplicate"))
    if not (
        isinstance(prefix, str) and isinstance(recurse, bool) and isinstance(is_distinct, bool)
    ):
        return MISSING
    if kind not in _LISTS or (kind == "modules" and (arguments.positional or "memo" in options)):
        return MISSING
    if kind == method:
        overrides.doubt_replaced(machine, module, f"named_{kind}")

    def items() -> Iterator[Value]:
        pairs: Iterator[tuple[str, Value]]
        if kind == "children":
            pairs = _children(machine, module)
        elif kind == "modules":
            pairs = descendants(machine, module, prefix, is_distinct)
        else:
            wanted = _BUFFERS if kind == "buffers" else (Holding.PARAMETER,)
            pairs = _weights(machine, module, prefix, wanted, recurse, is_distinct)
        return (pair if kind != method else pair[1] for pair in pairs)

    listed: List = machine.new_list(items())
    listed.reads_left, listed.source = 1, items
    return listed


def _children(machine: Machine, module: Module) -> Iterator[tuple[str, Module]]:
    seen: set[Module] = set()
    for name, child in registration.children(machine, module):
        if child not in seen:
            seen.add(child)
            yield name, child


def _members(
    machine: Machine, module: Module, wanted: tuple[Holding, ...]
) -> Iterator[tuple[str, Value]]:
    for item in registered(machine, module):
        if item.holding in wanted:
            is_own = item.name in module.slots or item.name not in module.inherited.slots
            yield item.name, item.value if is_own else registration.inherited(module, item.name)


def _weights(
    machine: Machine,
    root: Module,
    prefix: str,
    wanted: tuple[Holding, ...],
    recurse: bool,
    is_distinct: bool,
) -> Iterator[tuple[str, Value]]:
    seen: set[int] = set()
    modules = descendants(machine, root, prefix, is_distinct) if recurse else [(prefix, root)]
    for path, module in modules:
        for name, value in _members(machine, module, wanted):
            identity = id(tensors.weight_of(value) or value)
            if not (is_distinct and identity in seen):
                seen.add(identity)
                yield joined(path, name), value
