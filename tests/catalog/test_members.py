"""What the catalog says that constructors leave, held against every real layer."""

import importlib
import itertools
import warnings

import pytest
import torch
from torch import nn

from backend.tools.instances import sample_options
from layerdiff import catalog
from layerdiff.catalog import Passing
from layerdiff.catalog.members import (
    UNKNOWN_DTYPE,
    Clone,
    Inner,
    Rejected,
    Weight,
    attribute_names,
    buffer_names,
    members,
)

CONTAINERS = [
    "Module",
    "Sequential",
    "ModuleList",
    "ModuleDict",
    "ParameterList",
    "ParameterDict",
    "Container",
]
PUBLIC = [
    name
    for name, value in vars(nn).items()
    if isinstance(value, type) and issubclass(value, nn.Module)
    if name not in (*CONTAINERS, "DataParallel")
]
SUBCLASSED = [
    "conv._ConvNd",
    "conv._ConvTransposeNd",
    "batchnorm._NormBase",
    "batchnorm._BatchNorm",
    "loss._Loss",
    "loss._WeightedLoss",
    "instancenorm._InstanceNorm",
    "dropout._DropoutNd",
    "pooling._MaxPoolNd",
    "linear.NonDynamicallyQuantizableLinear",
]
LAYERS = [
    *(f"nn.{name}" for name in PUBLIC),
    *(f"nn.modules.{name}" for name in SUBCLASSED),
    *("ao.quantization.QuantStub", "ao.quantization.DeQuantStub"),
    *("ao.nn.quantized.FloatFunctional", "ao.nn.quantized.FXFloatFunctional"),
]

VALUES = (None, True, False, 0, 1, 2, 3, 4, 12, -1, -20, 0.25, 1.5, 4.0, "text")
TUPLES = ((), (3,), (1, 1), (2, 3), (3, 2), (1, 2, 3), (0.5, 0.25), (0.5, 0.5, 0.5), (2, -1))
WORDS = {
    "padding": ("same", "valid"),
    "padding_mode": ("reflect", "circular"),
    "nonlinearity": ("relu",),
    "mode": ("LSTM", "RNN_TANH", "RNN_RELU", "sum"),
    "reduction": ("sum",),
    "activation": ("relu", "gelu", nn.PReLU(3), torch.tanh),
    **dict.fromkeys(("norm", "custom_encoder", "custom_decoder"), (nn.LayerNorm(3),)),
    **dict.fromkeys(("encoder_layer", "decoder_layer"), (nn.TransformerEncoderLayer(4, 2, 6),)),
    "distance_function": (nn.Bilinear(2, 2, 1), torch.dist),
    **dict.fromkeys(("weight", "pos_weight", "_random_samples"), (torch.ones(10),)),
    "_weight": (torch.ones(10, 6),),
    "dtype": (torch.float64,),
    "device": ("meta",),
}
# Each is tried with every pair of the flags of a layer that has these options.
TOGETHER = (
    {},
    {"num_layers": 3},
    {"num_layers": 2, "proj_size": 5},
    {"kdim": 5},
    {"kdim": 16, "vdim": 16},
    {"kdim": 5, "vdim": 7},
    {"groups": 2, "kernel_size": 5},
    {"padding": "same", "stride": 2},
    {"padding": "valid", "stride": 2},
    {"output_size": None, "output_ratio": 0.5},
    {"output_size": None, "output_ratio": (0.5, 1.0, 0.5)},
    {"output_size": None, "output_ratio": (0.5,)},
    {"size_average": False, "reduce": False},
    {"size_average": False, "reduce": True, "reduction": "none"},
    {"num_embeddings": 0, "padding_idx": 0},
    {"padding_idx": -10},
    {"padding_idx": 10},
    {"in_features": 64, "div_value": 2.5},
    {"cutoffs": (2, 10)},
    {"num_encoder_layers": 0, "nhead": 3},
)


class Opaque:
    """Fails a rule that looks at it."""

    def _refuse(self, *_):
        raise AssertionError("an opaque option was inspected")

    __bool__ = __eq__ = __hash__ = __iter__ = __lt__ = __gt__ = __index__ = __str__ = _refuse


@pytest.fixture(autouse=True)
def quiet():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def resolve(name):
    layer = catalog.layer(f"torch.{name}")
    assert layer, name
    module, _, last = layer.type.rpartition(".")
    return layer, getattr(importlib.import_module(module), last)


def said(name, **options):
    return members(resolve(f"nn.{name}")[0], options)


def named(layer):
    return [each for each in layer.signature if each.kind in (Passing.POSITIONAL, Passing.KEYWORD)]


def sound_calls(layer, real):
    """Calls of the kind that models make. The catalog must answer every one."""
    # This raises for a class that needs an argument which has no sample.
    base = sample_options(real, layer.signature)
    names = {each.name for each in named(layer)}
    flags = {
        each.name: each.default == "False"
        for each in named(layer)
        if each.default in ("True", "False")
    }
    flips = [chosen for count in range(3) for chosen in itertools.combinations(flags, count)]
    for extra in TOGETHER:
        # The base of the convolutions takes tuples only.
        if names >= set(extra) and not (extra and "transposed" in names):
            for chosen in (*flips, flags):
                yield base | extra | {name: flags[name] for name in chosen}
    for name in sorted(names & set(WORDS)):
        yield from (base | {name: value} for value in WORDS[name])


def odd_calls(layer, real):
    base = sample_options(real, layer.signature)
    yield base | {"invented": 1}
    yield base | {"proj_size": 0}
    for parameter in named(layer):
        if parameter.name not in ("device", "dtype"):
            yield {name: value for name, value in base.items() if name != parameter.name}
            yield from (base | {parameter.name: value} for value in (*VALUES, *TUPLES))


def build(real, options):
    try:
        return real(**options)
    except Exception as error:
        return error


def is_module(value):
    return isinstance(value, Inner | Clone | nn.Module)


def check_module(claim, module):
    if isinstance(claim, Clone):
        assert claim.original is not module
        if isinstance(claim.original, Inner):
            check_module(claim.original, module)
        else:
            assert repr(claim.original) == repr(module)
    elif not isinstance(claim, Inner):
        # Within a clone it is a copy.
        assert repr(claim) == repr(module)
    else:
        assert claim.type == f"{type(module).__module__}.{type(module).__qualname__}"
        if isinstance(module, nn.Sequential | nn.ModuleList):
            for entry, child in zip(claim.entries, module, strict=True):
                check_module(entry, child)
        else:
            check(members(catalog.layer(claim.type), claim.options), module)


def check_weight(claim, tensor, *, shape_may_be_unknown):
    if nn.parameter.is_lazy(tensor):
        assert claim.shape is None
    elif claim.shape is not None:
        assert claim.shape == tensor.shape and all(type(size) is int for size in claim.shape)
    elif not shape_may_be_unknown:
        assert claim.like.shape == tensor.shape
    assert claim.dtype in (str(tensor.dtype).removeprefix("torch."), UNKNOWN_DTYPE)


def check(found, module, *, shape_may_be_unknown=False):
    def present(registry):
        return [name for name, value in registry.items() if value is not None]

    weights = {name: value for name, value in found.items() if isinstance(value, Weight)}
    buffers = [name for name, weight in weights.items() if weight.is_buffer]
    assert [name for name in weights if name not in buffers] == present(module._parameters)
    assert buffers == present(module._buffers)
    assert [name for name in found if is_module(found[name])] == present(module._modules)
    assert set(found) >= {*module._parameters, *module._buffers}
    for name, claim in found.items():
        # A copy of a decoder layer hides its activation module behind a function.
        value = module._modules[name] if is_module(claim) else getattr(module, name)
        if isinstance(claim, Weight):
            assert name not in module._non_persistent_buffers_set
            check_weight(claim, value, shape_may_be_unknown=shape_may_be_unknown)
        elif is_module(claim):
            if not shape_may_be_unknown:
                check_module(claim, value)
        elif "Opaque" not in repr(claim):
            assert repr(claim) == repr(value), name


# By a copy and by torch.compile, in whichever test of this process first used them.
LEFT_ON_CLASSES = {"__slotnames__", "___needs_generation_tag_patch"}


def check_call(layer, real, options, *, must_answer):
    module = build(real, options)
    try:
        found = members(layer, options)
    except Rejected as rejection:
        assert type(module).__name__ == rejection.error
        return
    if found is None:
        assert not must_answer
        return
    assert not isinstance(module, Exception)
    check(found, module)
    names = {*dir(module), *vars(module)} - LEFT_ON_CLASSES
    assert names <= {*attribute_names(layer), *found}
    assert buffer_names(layer) == tuple(module._buffers)


@pytest.mark.parametrize("name", LAYERS)
def test_members_are_those_of_the_real_layer(name):
    layer, real = resolve(name)
    assert isinstance(build(real, sample_options(real, layer.signature)), nn.Module)
    faults = []
    for calls in (sound_calls, odd_calls):
        for options in calls(layer, real):
            try:
                check_call(layer, real, options, must_answer=calls is sound_calls)
            except AssertionError as fault:
                faults.append(f"{options}: {str(fault).splitlines()[0]}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("name", LAYERS)
def test_what_is_said_despite_an_opaque_option_holds_whatever_it_is(name):
    layer, real = resolve(name)
    base = sample_options(real, layer.signature)
    for parameter in named(layer):
        opaque = Opaque()
        found = members(layer, base | {parameter.name: opaque})
        if found is None:
            continue
        # These are the caller's to judge.
        handed_on = [getattr(each, "like", each) is opaque for each in found.values()]
        if any(handed_on) and parameter.name in WORDS:
            continue
        for value in (None, True, False, 0, 2, 4, 0.5, (2, 2)):
            module = build(real, base | {parameter.name: value})
            if isinstance(module, nn.Module):
                check(found, module, shape_may_be_unknown=True)


@pytest.mark.parametrize("name", PUBLIC)
def test_an_option_that_the_layer_keeps_is_listed(name):
    layer, real = resolve(f"nn.{name}")
    options = sample_options(real, layer.signature)
    kept = set(vars(build(real, options))) & {each.name for each in named(layer)}
    # A function and a list are not among the values that the catalog can give.
    assert kept - set(members(layer, options)) <= {"activation", "cutoffs"}


@pytest.mark.parametrize("name", [*CONTAINERS, "DataParallel"])
def test_containers_have_attribute_names_but_no_members(name):
    layer, real = resolve(f"nn.{name}")
    module = real(**sample_options(real, layer.signature))
    assert members(layer, {}) is None
    names = set(dir(module)) - LEFT_ON_CLASSES
    assert names - set(module._modules) <= attribute_names(layer)
    assert "weight" not in attribute_names(layer)


def test_an_opaque_size_leaves_the_keys_and_other_shapes():
    size = Opaque()
    found = said("Linear", in_features=size, out_features=3)
    assert (found["weight"], found["bias"]) == (Weight(None), Weight((3,)))
    assert found["in_features"] is size
    found = said("Conv2d", in_channels=2, out_channels=4, kernel_size=3, padding=size)
    assert found["weight"] == Weight((4, 2, 3, 3)) and "padding" not in found


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Linear", {"in_features": 2, "out_features": 3, "bias": Opaque()}),
        ("Linear", {"in_features": 10**40, "out_features": 3}),
        ("TransformerEncoderLayer", {"d_model": 4, "nhead": 2, "bias": Opaque()}),
        ("Transformer", {"num_decoder_layers": Opaque()}),
        ("MultiheadAttention", {"embed_dim": 4, "num_heads": 2, "kdim": Opaque()}),
        ("LSTM", {"input_size": 2, "hidden_size": 3, "num_layers": 10_001}),
        ("TransformerEncoder", {"encoder_layer": Opaque(), "num_layers": 10_001}),
        ("quantized.Linear", {"in_features": 2, "out_features": 3}),
        ("qat.Conv2d", {"in_channels": 2, "out_channels": 3, "kernel_size": 1}),
        ("quantized.ReLU6", {}),
    ],
)
def test_what_cannot_be_told_is_not_guessed(name, options):
    assert said(name, **options) is None


def test_starred_arguments():
    assert said("Tanh", args=(), kwargs={}) == said("Identity", args=(1,), anything=2) == {}
    with pytest.raises(Rejected, match="TypeError"):
        said("Tanh", args=(1,))
