"""Element types, and the type that an operation on several of them gives."""

from collections.abc import Iterable
from enum import IntEnum
from functools import reduce

import msgspec


class DataType(msgspec.Struct, frozen=True):
    name: str


class Kind(IntEnum):
    BOOL = 0
    INTEGER = 1
    FLOAT = 2
    COMPLEX = 3


# Within a kind, from narrow to wide.
KINDS: dict[str | None, Kind] = {
    "bool": Kind.BOOL,
    **dict.fromkeys(("uint8", "int8", "int16", "int32", "int64"), Kind.INTEGER),
    **dict.fromkeys(("float16", "bfloat16", "float32", "float64"), Kind.FLOAT),
    **dict.fromkeys(("complex64", "complex128"), Kind.COMPLEX),
}
COMPUTABLE = frozenset({"bool", "uint8", "int8", "int16", "int32", "int64", "float32", "float64"})
"""The types in which numpy calculates as torch does."""

COMPLEX_OF: dict[str | None, str] = {"float32": "complex64", "float64": "complex128"}
REAL_OF: dict[str | None, str] = {whole: str(part) for part, whole in COMPLEX_OF.items()}

TORCH_ALIASES = {
    "short": "int16",
    "int": "int32",
    "long": "int64",
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "cfloat": "complex64",
    "cdouble": "complex128",
}
_NAMES = {
    **{f"torch.{name}": str(name) for name in KINDS},
    **{f"torch.{alias}": name for alias, name in TORCH_ALIASES.items()},
    **{f"numpy.{name}": str(name) for name in KINDS if name != "bfloat16"},
    **dict.fromkeys(("builtins.bool", "numpy.bool_"), "bool"),
    **dict.fromkeys(("builtins.int", "numpy.int_", "numpy.intp", "numpy.longlong"), "int64"),
    **dict.fromkeys(("builtins.float", "numpy.double"), "float64"),
    "builtins.complex": "complex128",
    "numpy.single": "float32",
    "numpy.half": "float16",
}


def data_type(dotted: str) -> DataType | None:
    """The element type that a name such as `torch.long` stands for."""
    return DataType(_NAMES[dotted]) if dotted in _NAMES else None


def default_type(kind: Kind, is_numpy: bool) -> str:
    """The type that a Python number of this kind is given."""
    inexact = ("float64", "complex128") if is_numpy else ("float32", "complex64")
    return ("bool", "int64", *inexact)[kind]


def common_type(dtypes: Iterable[str | None], is_numpy: bool) -> str | None:
    """The type for arrays that have an equal say."""
    return reduce(lambda first, second: _promote(first, second, is_numpy), dtypes)


def _promote(first: str | None, second: str | None, is_numpy: bool) -> str | None:
    if first == second or first not in KINDS or second not in KINDS:
        return first if first == second else None
    low, high = sorted((first, second), key=list(KINDS).index)
    if (low, high) == ("uint8", "int8"):
        return "int16"
    if (low, high) == ("float16", "bfloat16"):
        return "float32"
    if is_numpy and (low, high) == ("int16", "float16"):
        return "float32"
    needs_double = low == "float64" or (is_numpy and low in ("int32", "int64"))
    if needs_double and KINDS[high] >= Kind.FLOAT:
        return "complex128" if KINDS[high] is Kind.COMPLEX else "float64"
    return high


def weakly_promote(strong: str | None, weak: str | None) -> str | None:
    """The type when one operand, such as a Python number, counts only if its kind is higher."""
    if strong not in KINDS or weak not in KINDS:
        return None
    if KINDS[weak] <= KINDS[strong]:
        return strong
    return COMPLEX_OF.get(strong) if KINDS[strong] is Kind.FLOAT else weak
