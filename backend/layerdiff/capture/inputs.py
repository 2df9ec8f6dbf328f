"""Reads the argument list of a forward call. It is parsed, and never evaluated."""

import ast
import math
import re

from layerdiff.errors import BadInputs
from layerdiff.export import allowed, program
from layerdiff.export.lowering.entry import Placeholder
from layerdiff.export.program import Form, Term, constant, dotted
from layerdiff.projection.values import Value

_LENGTH = 2_000
_DIMENSIONS = 16
_ELEMENTS = 2**48
_EXAMPLE = "write tensors as 1x3x224x224, 1x128:long or torch.randn(1, 3, 224, 224)"
_SHORT = re.compile(
    r"""(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
    r"|(?<![\w.])(?P<sizes>\d+(?:[x×]\d+)*)(?::(?:torch\.)?(?P<dtype>[a-z]\w*))?(?![\w.])"
)
_OF_SIZES = ("randn", "rand", "zeros", "ones", "empty")
_PARAMETERS = {"randint": ("low", "high", "size"), "full": ("size", "fill_value")}
_FILLED_DTYPES = {bool: "bool", int: "int64", float: "float32"}


def parse_inputs(text: str) -> tuple[list[Value], dict[str, Value]]:
    """The positional and the keyword arguments. A placeholder's origin is the term for it."""
    if len(text) > _LENGTH:
        raise BadInputs(f"the inputs are longer than {_LENGTH:,} characters")
    call = as_call(text)
    if call is None:
        raise BadInputs(f"{text!r} is not an argument list: {_EXAMPLE}")
    keywords: dict[str, Value] = {}
    for item in call.keywords:
        if item.arg is None:
            raise _not_understood(item)
        if item.arg in keywords:
            raise BadInputs(f"the inputs give {item.arg} twice")
        keywords[item.arg] = _argument(item.value)
    return list(map(_argument, call.args)), keywords


def as_call(text: str) -> ast.Call | None:
    """A call with these arguments, or None if the text is no argument list."""
    try:
        call = ast.parse(f"forward({spell_out(text)}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return call if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) else None


def spell_out(text: str) -> str:
    """Writes each short form, such as `1x128:long`, as Python."""
    return _SHORT.sub(_spelled_out, text)


def _spelled_out(found: re.Match[str]) -> str:
    sizes = re.split("[x×]", found["sizes"] or "")
    if found["text"] or (len(sizes) == 1 and not found["dtype"]):
        return found[0]
    return f"torch.zeros({', '.join(sizes)}, dtype=torch.{found['dtype'] or 'float32'})"


def _not_understood(node: ast.AST) -> BadInputs:
    return BadInputs(f"the input {ast.unparse(node)} is not understood: {_EXAMPLE}")


def _argument(node: ast.expr) -> Value:
    match node:
        case ast.Call():
            return Placeholder(_tensor(node))
        case ast.List(items) | ast.Tuple(items) if ast.Call in map(type, items):
            parts, places = tuple(map(_tensor, items)), [None] * len(items)
            if isinstance(node, ast.List):
                return Placeholder(Term(Form.LIST, parts=parts), places)
            return Placeholder(Term(Form.TUPLE, parts=parts), tuple(places))
        case ast.Dict(keys, values):
            names = [name for key in keys if key and isinstance(name := _literal(key), str)]
            if len(names) != len(values):
                raise _not_understood(node)
            pairs = zip(map(constant, names), map(_tensor, values), strict=True)
            entries = tuple(part for pair in pairs for part in pair)
            return Placeholder(Term(Form.DICT, parts=entries), dict.fromkeys(names))
    return _literal(node)


def _literal(node: ast.expr) -> Value:
    """A constant, or a flat tuple or list of constants."""
    try:
        value = ast.literal_eval(node)
    except (ValueError, TypeError, OverflowError):
        raise _not_understood(node) from None
    items = value if isinstance(value, tuple | list) else [value]
    if not all(isinstance(item, int | float | str | None) for item in items):
        raise _not_understood(node)
    return value


def _tensor(node: ast.expr) -> Term:
    match node:
        case ast.Call(ast.Attribute(ast.Name("torch"), name)) if name in (*_OF_SIZES, *_PARAMETERS):
            given = {item.arg: item.value for item in node.keywords}
        case _:
            raise _not_understood(node)
    named = _dtype(given.pop("dtype")) if "dtype" in given else None
    values = list(map(_literal, node.args))
    options = {key: _literal(value) for key, value in given.items()}
    dtype = "float32"
    if name in _OF_SIZES:
        is_spread = len(values) != 1 or isinstance(values[0], int)
        parameters: tuple[str, ...] = ("size",)
        values = [values] if values and is_spread else values
    else:
        parameters = _PARAMETERS[name]
        has_low = len(values) + len(options.keys() & parameters) == len(parameters)
        parameters = parameters[1:] if name == "randint" and not has_low else parameters
    rest = set(parameters[len(values) :])
    if len(values) > len(parameters) or options.keys() - {"device", "requires_grad"} != rest:
        raise _not_understood(node)
    options.update(zip(parameters, values, strict=False))
    if name in _PARAMETERS:
        dtype = _FILLED_DTYPES.get(type(options.get("fill_value", 0)), "")
    if not dtype:
        raise _not_understood(node)
    return program.call(
        dotted("torch.empty"),
        constant(_shape(options["size"], node)),
        program.keyword("dtype", dotted(f"torch.{named or dtype}")),
    )


def _dtype(node: ast.expr) -> str:
    match node:
        case ast.Attribute(ast.Name("torch"), name) if name in allowed.DTYPES:
            return name
    raise BadInputs(f"{ast.unparse(node)} is not a dtype: write one such as torch.long")


def _is_size(value: Value) -> bool:
    return type(value) is int and value >= 0


def _shape(sizes: Value, node: ast.expr) -> tuple[int, ...]:
    if not isinstance(sizes, tuple | list) or not all(map(_is_size, sizes)):
        raise BadInputs(f"the sizes in {ast.unparse(node)} are not whole numbers from 0")
    if len(sizes) > _DIMENSIONS or math.prod(size or 1 for size in sizes) > _ELEMENTS:
        raise BadInputs(f"the input {ast.unparse(node)} is too large")
    return tuple(sizes)
