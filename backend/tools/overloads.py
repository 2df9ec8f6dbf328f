"""Reduce an operator's overloads to a short list in which the first that binds is right."""

from msgspec.structs import replace

from layerdiff.catalog import Accepts, Parameter, Passing, Signature

# These once took their scale factors by position, before the tensors. The stubs still list that.
_ONCE_SCALED_BY_POSITION = ("add", "sub", "baddbmm", "sspaddmm")
_SCALE_FACTORS = ("alpha", "beta", "value")


def tidy(dotted: str, signatures: list[Signature]) -> list[Signature]:
    merged: dict[tuple[tuple[str, Passing], ...], Signature] = {}
    for signature in signatures:
        if _is_deprecated(dotted, signature) or any(each.name == "names" for each in signature):
            continue
        signature = tuple(parameter for parameter in signature if parameter.name != "out")
        key = tuple((parameter.name, parameter.kind) for parameter in signature)
        merged[key] = tuple(map(_merge, merged.get(key, signature), signature))
    return sorted(merged.values(), key=_rank)


def _is_deprecated(dotted: str, signature: Signature) -> bool:
    return dotted.rpartition(".")[2].startswith(_ONCE_SCALED_BY_POSITION) and any(
        parameter.name in _SCALE_FACTORS and parameter.kind is Passing.POSITIONAL
        for parameter in signature
    )


def _merge(first: Parameter, second: Parameter) -> Parameter:
    """Overloads that differ only in types, as `clamp` with tensors or numbers, are one."""
    return first if first.accepts is second.accepts else replace(first, accepts=Accepts.ANY)


def _rank(signature: Signature) -> tuple[bool, bool]:
    """`view(*size)` goes before `view(dtype)`, and `max(dim)` before `max(other)`.

    Putting `dim` first also makes `x.squeeze(1)` read as one dimension, not a list of them.
    """
    positional = {each.name for each in signature if each.kind is Passing.POSITIONAL}
    variadic = any(parameter.kind is Passing.VARIADIC for parameter in signature)
    return "dim" not in positional, not variadic
