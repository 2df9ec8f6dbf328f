"""The output of a layer, held against the real layer for random options and inputs."""

# A case reads best on one line.
# ruff: noqa: E501

import random
import re
import warnings

import pytest
import torch

from layerdiff.arrays import UNKNOWN, Array, layer_output

HOLES = {"c": "2|2|2|4", "k": "1|2|3", "p": "0|0|1|2", "b": "True|False", "d": "0|1|-1|2"}
LAYERS = """
    Conv#d($c, 6, $k, $k, $p, $k, groups=2)|Conv#d($c, 3, $k, padding='same', dilation=$k)
    Conv#d($c, 3, $k, padding=$p, padding_mode='reflect')|Conv2d($c, 3, ($k, $k), ($k, $k), 'valid')
    ConvTranspose#d($c, 4, $k, $k, $p, $p, 2, dilation=$k)|MaxPool#d($k, $k, $p, $k, ceil_mode=$b)
    MaxPool2d(($k, $k))|AvgPool#d($k, $k, $p, $b)|AdaptiveAvgPool#d($k)|AdaptiveMaxPool#d($k)
    AdaptiveAvgPool2d((None, $k))|ZeroPad#d($p)|ConstantPad#d($p, 1.5)|ReflectionPad#d($p)
    ReplicationPad#d($p)|CircularPad#d($p)|BatchNorm#d($c)|BatchNorm#d($c).eval()|GroupNorm(2, $c)
    InstanceNorm#d($c, affine=True)|LayerNorm($c)|RMSNorm([$c])|Linear($c, 7)|Flatten($d, $d)
    Flatten()|Unflatten($d, (2, -1))|Identity()|Upsample(scale_factor=1.5)|Upsample($k, mode='bilinear')
    UpsamplingNearest2d(scale_factor=2)|PixelShuffle(2)|PixelUnshuffle(2)|PReLU($c)|Softmax($d)
    Dropout(0.1, $b)|Dropout2d()|ReLU($b)|LeakyReLU()|SiLU()|GELU()|Tanh()|LocalResponseNorm(2)
"""


def type_of(layer):
    return f"{type(layer).__module__}.{type(layer).__name__}"


@pytest.mark.parametrize("template", [each.strip() for each in re.split(r"[|\n]", LAYERS.strip())])
def test_layers(template):
    chance, answered = random.Random(template), 0
    for _ in range(150):
        code = re.sub(r"\$(\w)", lambda hole: chance.choice(HOLES[hole[1]].split("|")), template)
        layer = eval(code.replace("#", chance.choice("123")), dict(vars(torch.nn)))
        shape = tuple(chance.choice([1, 2, 2, 2, 4, 7]) for _ in range(chance.randint(2, 5)))
        output = layer_output(type_of(layer), vars(layer), Array(shape))
        if output is not UNKNOWN:
            answered += 1
            with warnings.catch_warnings(action="ignore"):
                assert output.shape == layer(torch.ones(shape)).shape, (layer, shape)
    assert answered >= 3


def test_embedding():
    layer = torch.nn.Embedding(5, 3)
    output = layer_output(type_of(layer), vars(layer), Array((2, 4), "int64"))
    assert (output.shape, output.dtype) == ((2, 4, 3), "float32")


@pytest.mark.parametrize("missing", ["kernel_size", "stride", "padding", "dilation", "ceil_mode"])
def test_a_missing_attribute_is_not_guessed(missing):
    layer = torch.nn.MaxPool2d(2)
    attributes = {name: value for name, value in vars(layer).items() if name != missing}
    assert layer_output(type_of(layer), attributes, Array((1, 1, 5, 5))) is UNKNOWN


def test_only_the_layers_of_torch_are_known():
    assert layer_output("model.Identity", {}, Array((2,))) is UNKNOWN
