"""The tensors that a constructor computes: symbols that also know their shape."""

from layerdiff import arrays
from layerdiff.arrays import UNKNOWN, Array, DataType
from layerdiff.projection.choices import parts
from layerdiff.projection.machine import Machine
from layerdiff.projection.symbols import call_of, combine, named
from layerdiff.projection.values import (
    MISSING,
    SCALARS,
    Arguments,
    Instance,
    List,
    Parameter,
    Role,
    Symbol,
    Value,
    amended,
    is_definite,
    items_of,
)
from layerdiff.source.codebase import External

_NESTING = 6
_ITEMS = 200_000
_MOVES = frozenset({"to", "cuda", "type", "type_as", "half", "float", "double", "bfloat16"})
_OPTIONS = frozenset({"device", "dtype", "requires_grad", "generator", "pin_memory"})
_GIVE_NUMBERS = ("math.", "builtins.int", "builtins.float", "builtins.len", "random.")
_RESHAPES = frozenset(
    {"resize_", "resize_as_", "set_", "squeeze_", "unsqueeze_", "t_", "transpose_", "as_strided_"}
)


def weight_of(value: Value) -> Parameter | None:
    """The parameter or buffer that a value is."""
    if type(value) is Symbol:
        return value.weight
    return value if type(value) is Parameter else None


def is_parameter(value: Value) -> bool:
    weight = weight_of(value)
    return weight is not None and not weight.is_buffer


def array_of(value: Value) -> Array | None:
    if weight := weight_of(value):
        return weight.array
    return value.array if type(value) is Symbol else None


def is_array(value: Value) -> bool:
    """Whether it is certainly a tensor, though its shape may be unknown."""
    return weight_of(value) is not None or array_of(value) is not None


def compute(machine: Machine, name: str, arguments: Arguments, symbol: Symbol) -> Value:
    """The result of a tensor operation as far as it is known. `symbol` describes the call."""
    if not machine.is_building:
        return symbol  # What `forward` reads, a checkpoint or training may have changed.
    machine.step(4)
    machine.claims.has_numpy_numbers |= name.startswith("numpy.")
    method = name.rpartition(".")[2]
    receiver = arguments.positional[0] if arguments.positional else None
    target = array_of(arguments.keywords.get("out", receiver))
    result: object = UNKNOWN
    size = _size(tuple(arguments.values), _NESTING, {})
    machine.step(min(size, _ITEMS) // 4)
    if size < _ITEMS and _is_describable(method, arguments):
        keywords = {str(key): _to_host(item) for key, item in arguments.keywords.items()}
        result = arrays.apply(name, list(map(_to_host, arguments.positional)), keywords)
        if result is UNKNOWN and method in ("copy_", "setitem") and _may_not_fit(arguments):
            machine.doubt("what is written into this tensor may not fit it")
    if result is UNKNOWN and machine.attempts and any(map(is_array, arguments.values)):
        machine.doubt(f"whether {method} raises inside this try is not known")
    if result is UNKNOWN and not name.startswith("builtins."):
        forget(receiver)  # What comes back may be a view of it, and be written to.
    is_undecided = machine.is_undecided
    if method in _RESHAPES and (result is UNKNOWN or is_undecided):
        machine.doubt(f"{method} changes a shape in a way that cannot be followed")
    _follow_gradients(machine, name, arguments)
    if method in _RESHAPES and isinstance(receiver, Symbol) and receiver.text.endswith(".data"):
        machine.doubt(f"{method} reshapes a tensor's data, but not the tensor")
    if _writes(name, arguments) and target:
        if result is UNKNOWN or is_undecided:
            target.forget()
            result = target
    if weight := weight_of(receiver):
        if method in _MOVES and (weight.is_moved or not _stays_on_processor(method, arguments)):
            # A parameter stays one only if it is already where it is moved to.
            return amended(symbol, array=weight.array, may_be_weight=True)
        if result is UNKNOWN and method in _MOVES:
            return amended(symbol, array=weight.array, may_be_weight=True)
        if result is weight.array:
            return receiver
    return from_host(machine, result, symbol)


def _may_not_fit(write: Arguments) -> bool:
    """Whether both shapes are known, and no mask leaves the number of places open."""
    known = [array_of(part) for part in parts(tuple(write.positional[1:-1]))]
    return all(map(array_of, (write.values[0], write.values[-1]))) and not any(known)


def _follow_gradients(machine: Machine, name: str, arguments: Arguments) -> None:
    weight = weight_of(arguments.positional[0]) if arguments.positional else None
    if weight and name.endswith("requires_grad_"):
        set_trainable(machine, weight, (*arguments.values, True)[1])
    elif weight and name.endswith(".detach_"):
        set_trainable(machine, weight, False)
    elif weight and weight.requires_grad and not weight.is_buffer and _writes(name, arguments):
        # Any context may be `no_grad`.
        if not any(guard.condition.role is Role.CONTEXT for guard in machine.guards):
            machine.doubt("torch refuses to change a parameter in place while gradients are on")


def set_trainable(machine: Machine, weight: Parameter, flag: Value) -> None:
    weight.requires_grad = flag if isinstance(flag, bool) and not machine.is_undecided else None


def _is_describable(method: str, arguments: Arguments) -> bool:
    """Whether each unknown among the arguments is a number or an option, and so shapes nothing."""
    if not all(isinstance(key, str) for key in arguments.keywords):
        return False
    operands = arguments.positional[: 1 if method in _MOVES else None]
    operands += [item for key, item in arguments.keywords.items() if key not in _OPTIONS]
    return all(
        array_of(part) or isinstance(part, tuple | List | slice | Instance) or _is_number(part)
        for part in parts(tuple(operands))
    )


def _is_number(value: Value, depth: int = _NESTING) -> bool:
    match value:
        case External(name):
            return arrays.data_type(name) is not None
        case Symbol(called=(External(name), _)):
            return name.startswith(_GIVE_NUMBERS)
        case Symbol(called=(Symbol(text=text), _)):
            return text.endswith(".item")
        case Symbol(receiver=(_, name)):
            return name in ("dtype", "device")
        case Symbol(form=(template, operands)) if depth and "[" not in template:
            return all(_is_number(operand, depth - 1) for operand in operands)
    return isinstance(value, int | float)


def _writes(name: str, arguments: Arguments) -> bool:
    method = name.rpartition(".")[2]
    if name.startswith("operator."):
        return method == "setitem" or (method.startswith("i") and method != "invert")
    is_marked = method.endswith("_") and not method.endswith(("__", "requires_grad_", "detach_"))
    return is_marked or "out" in arguments.keywords


def _stays_on_processor(method: str, arguments: Arguments) -> bool:
    operands = (_to_host(item, 0) for item in arguments.values[1:])
    return method != "cuda" and all(
        item in (None, "cpu", False) or isinstance(item, DataType) for item in operands
    )


def convert(machine: Machine, function: str, value: Value) -> Value:
    """What a built-in such as `len` or `int` makes of a tensor, or `MISSING`."""
    if not (machine.is_building and array_of(value)):
        return MISSING
    given = Arguments([value])
    result = compute(machine, f"builtins.{function}", given, call_of(named(function), given))
    return MISSING if isinstance(result, Symbol) and result.array is None else result


def as_integer(machine: Machine, value: Value) -> Value:
    """A tensor that holds one whole number as that number. Other values pass."""
    array = array_of(value)
    if array and not array.shape and (array.dtype or "").startswith("int"):
        number = convert(machine, "int", value)
        return value if number is MISSING else number
    return value


def attribute(machine: Machine, value: Value, name: str, symbol: Symbol) -> Value:
    """A fact such as `shape`, or a view such as `T`, or `MISSING`."""
    array = array_of(value)
    if array is None or not (machine.is_building or name in ("shape", "ndim")):
        return MISSING
    if name == "requires_grad" and (weight := weight_of(value)) and not weight.is_buffer:
        return MISSING if weight.requires_grad is None else weight.requires_grad
    if name == "data":
        return amended(symbol, array=array, is_data=True, not_none=True)
    found = UNKNOWN if name == "dtype" and weight_of(value) else arrays.attribute(array, name)
    return MISSING if found is UNKNOWN else from_host(machine, found, symbol, array.is_numpy)


def fact(value: Value, method: str, operands: list[Value], symbol: Symbol) -> Value:
    """What a weight's shape alone says, which still holds in `forward`."""
    if (array := array_of(value)) and method in ("size", "dim", "numel"):
        result = arrays.apply(
            f"torch.Tensor.{method}", [array, *(_to_host(item, 0) for item in operands)], {}
        )
        return symbol if result is UNKNOWN else result
    return symbol


def data(symbol: Symbol) -> Symbol:
    """The same unknown, marked as neither a module nor a parameter."""
    return amended(symbol, is_data=True)


def forget(value: Value) -> None:
    """Unknown code may have written to the tensors in a value."""
    for array in filter(None, map(array_of, parts(value))):
        array.forget()


def _size(value: Value, depth: int, known: dict[int, int]) -> int:
    """How many items a nested sequence has when its shared parts are written out."""
    if not isinstance(value, tuple | List):
        return 1
    if id(value) not in known:
        items = items_of(value)
        known[id(value)] = sum(_size(item, depth - 1, known) for item in items) if depth else _ITEMS
    return known[id(value)]


def _to_host(value: Value, depth: int = _NESTING) -> object:
    match value:
        case _ if isinstance(value, SCALARS):
            return value
        case Symbol() | Parameter():
            return array_of(value) or UNKNOWN
        case tuple() | List() if depth:
            items = items_of(value)
            if is_definite(items):
                converted = [_to_host(item, depth - 1) for item in items]
                return tuple(converted) if isinstance(value, tuple) else converted
        case slice():
            return slice(*(_to_host(part, 0) for part in (value.start, value.stop, value.step)))
        case External(name):
            return arrays.data_type(name) or UNKNOWN
        case Instance() if value.contents is not MISSING and depth:
            return _to_host(value.contents, depth - 1)
    return UNKNOWN


def from_host(machine: Machine, result: object, symbol: Symbol, is_numpy: bool = False) -> Value:
    match result:
        case Array():
            return amended(symbol, array=result, is_data=True, not_none=True)
        case tuple() | list():
            machine.step(len(result))
            items = [
                item
                if isinstance(item, SCALARS)
                else from_host(machine, item, combine("{}[{!s}]", symbol, index, atomic=True))
                for index, item in enumerate(result)
            ]
            return tuple(items) if isinstance(result, tuple) else machine.new_list(items)
        case DataType():
            return External(f"{'numpy' if is_numpy else 'torch'}.{result.name}")
    return data(symbol) if result is UNKNOWN else result
