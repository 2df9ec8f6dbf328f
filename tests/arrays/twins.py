"""Runs the same lines with torch and numpy, and with their model, and compares the variables."""

import operator
import warnings
from weakref import WeakValueDictionary

import numpy
import torch

from layerdiff.arrays import UNKNOWN, Array, DataType, apply, attribute, data_type

_WRAPPED = WeakValueDictionary()
"""One wrapper for each array, so that `is` works."""


class Miss(Exception):
    """The model answered UNKNOWN."""


def _inward(value):
    if isinstance(value, Modelled):
        return value.array
    if isinstance(value, tuple | list):
        return type(value)(map(_inward, value))
    if isinstance(value, slice):
        return slice(*_inward((value.start, value.stop, value.step)))
    if isinstance(value, Name):
        return data_type(value.dotted) or UNKNOWN
    if isinstance(value, type):
        return data_type(f"builtins.{value.__name__}")
    return value


def _outward(value):
    if value is UNKNOWN:
        raise Miss
    if isinstance(value, tuple | list):
        return type(value)(map(_outward, value))
    return _WRAPPED.setdefault(value, Modelled(value)) if isinstance(value, Array) else value


class Name:
    def __init__(self, dotted, *bound):
        self.dotted, self.bound = dotted, bound

    def __getattr__(self, name):
        return Name(f"{self.dotted}.{name}")

    def __call__(self, *positional, **keywords):
        keywords = {key: _inward(value) for key, value in keywords.items()}
        return _outward(apply(self.dotted, _inward(self.bound + positional), keywords))


class Modelled:
    def __init__(self, array):
        self.array = array

    def __getattr__(self, name):
        if name in ("shape", "ndim", "dtype", "data", "T", "mT", "real", "imag") or (
            name == "size" and self.array.is_numpy
        ):
            return _outward(attribute(self.array, name))
        return Name(f"torch.Tensor.{name}", self)

    def __iter__(self):
        return iter(Name("builtins.list")(self))


def _forward(name):
    return lambda *operands: Name(name)(*operands)


def _reflected(name):
    return lambda right, left: Name(name)(left, right)


for _name in dir(operator):
    if _name.startswith("__") and (callable(getattr(operator, _name)) and _name != "__call__"):
        _plain = _name.strip("_")
        _dotted = f"operator.{_plain}{'_' * (_plain in ('and', 'or'))}"
        setattr(Modelled, _name, _forward(_dotted))
        setattr(Modelled, f"__r{_plain}__", _reflected(_dotted))
for _name in ("len", "int", "float", "bool", "abs"):
    setattr(Modelled, f"__{_name}__", _forward(f"builtins.{_name}"))


def modelled(**extra):
    """The globals in which code runs against the model."""
    names = {"torch": "torch", "np": "numpy", "F": "torch.nn.functional", "einops": "einops"}
    return {**{name: Name(dotted) for name, dotted in names.items()}, **extra}


def real():
    return {"torch": torch, "np": numpy, "F": torch.nn.functional}


def run(code, scope):
    """Runs statements, or an expression whose value becomes `result`."""
    *statements, last = code.split("; ")
    try:
        compile(last, "<case>", "eval")
        last = f"result = {last}"
    except SyntaxError:
        pass
    with warnings.catch_warnings(action="ignore"):
        exec("\n".join([*statements, last]), scope)


def variables(scope):
    return {name: scope[name] for name in scope.keys() - {"__builtins__", *modelled()}}


def assert_same(ours, theirs, *, needs_contents=False, tolerance=0.0):
    if isinstance(ours, Modelled):
        array = ours.array
        assert isinstance(theirs, numpy.ndarray if array.is_numpy else torch.Tensor)
        assert array.shape == tuple(theirs.shape)
        assert array.dtype == str(theirs.dtype).removeprefix("torch.") or (
            array.dtype is None and not needs_contents
        )
        contents = apply("torch.Tensor.tolist", [array], {})
        if contents is UNKNOWN:
            assert not needs_contents
        else:
            assert_same_numbers(contents, theirs.tolist(), tolerance)
    elif isinstance(ours, tuple | list):
        assert isinstance(theirs, type(ours))
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair, needs_contents=needs_contents, tolerance=tolerance)
    elif isinstance(ours, DataType):
        assert ours.name == str(theirs).removeprefix("torch.")
    elif ours is None:
        assert theirs is None
    else:
        theirs = theirs.item() if isinstance(theirs, numpy.generic | numpy.ndarray) else theirs
        assert type(ours) is type(theirs)
        assert_same_numbers(ours, theirs, tolerance)


def assert_same_numbers(ours, theirs, tolerance):
    ours, theirs = numpy.array(ours), numpy.array(theirs)
    assert ours.dtype == theirs.dtype
    if tolerance and ours.dtype.kind == "f":
        numpy.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance)
    else:
        numpy.testing.assert_array_equal(ours, theirs)
