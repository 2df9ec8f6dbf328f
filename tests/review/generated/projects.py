"""Random small projects that real torch can run.

Every activation has the shape (batch, 4, 4), so any step can follow any other. A step is a template
of constructor lines, `forward` lines and methods, whose fields are drawn anew each time.
"""

import random
import textwrap
from dataclasses import dataclass

from tests.support.sources import HEADER

Project = dict[str, str]
"""Sources by path. A file imports only from those before it."""

LAYERS = [
    "nn.Linear(width, width)",
    "nn.Linear(width, WIDTH, bias=False)",
    "nn.LayerNorm(width, eps=0.1)",
    "nn.Conv1d(width, width, 3, padding=1)",
    "nn.BatchNorm1d(width, momentum=0.3)",
    "nn.LeakyReLU(SLOPE)",
    "nn.Dropout(0.25)",
    "nn.GELU()",
    "make_layer(width, 2)",
    "nn.Sequential(nn.Linear(width, 2 * width), nn.SiLU(), nn.Linear(2 * width, width))",
]
EXPRESSIONS = [
    "torch.tanh(x)",
    "F.softmax(x, dim=-1)",
    "F.leaky_relu(x, 0.3)",
    "x * SLOPE + 1",
    "2 - x",
    "x.transpose(1, 2)",
    "x.clamp(min=-0.5, max=0.75)",
    "torch.where(x > 0, x, skip)",
    "x @ skip / math.sqrt(WIDTH)",
    "x - x.mean(dim=1, keepdim=True)",
    "blend(x, skip)",
    "blend(skip, x, share=0.75)",
    "torch.cat([x[:, 1:], skip[:, :1]], dim=1)",
    "torch.einsum('bij,bkj->bik', x, skip)",
]


@dataclass(frozen=True)
class Step:
    forward: str
    constructor: str = ""
    methods: str = ""


DECLARED = "self.{name} = {layer}"
STEPS = [
    Step("x = {expression}"),
    Step("x = self.{name}(x)", DECLARED),
    Step("x = x + self.{name}({expression})", DECLARED),
    Step("{name} = self.{name}(x)\nx = {name} * torch.sigmoid(x)", DECLARED),
    Step("if boost:\n    x = self.{name}(x)\nelse:\n    x = {expression}", DECLARED),
    Step("if self.training and not boost:\n    x = {expression}"),
    Step("if x.mean() > 0.1:\n    return {expression}"),
    Step("for _ in range(2):\n    x = self.{name}(x) + skip", DECLARED),
    Step("with torch.no_grad():\n    {name} = {expression}\nx = x - {name} / 3"),
    Step("x = x * self.{name}", "self.{name} = 1.5"),
    Step("x = x / self.{name}", "self.{name} = width**0.5 + depth"),
    Step("x = x + self.{name}", "self.{name} = nn.Parameter(torch.randn(width) * 0.5)"),
    Step("x = x * self.{name}", "self.register_buffer('{name}', torch.arange(width) / 2)"),
    Step("{name} = x.clone()\n{name} += {expression}\n{name}.mul_(0.5)\nx = {name}"),
    Step("{name} = x.clone()\n{name}[:, 0] = skip[:, 1]\n{name}.relu_()\nx = x + {name}"),
    Step(
        "batch, rows, columns = x.shape\n"
        "x = x.reshape(batch, rows * 2, columns // 2).flip(1).reshape(batch, rows, -1)"
    ),
    Step("left, right = x.chunk(2, dim=-1)\nx = torch.cat((right, left * 2), -1)"),
    Step(
        "for layer in self.{name}:\n    x = layer(x)",
        "self.{name} = nn.ModuleList([{layer} for _ in range(depth)])",
    ),
    Step(
        "for index, layer in enumerate(self.{name}):\n    x = layer(x) / (index + 1)",
        "self.{name} = nn.ModuleList()\nfor _ in range(3):\n    self.{name}.append({layer})",
    ),
    Step(
        "x = self.{name}(x)",
        "{name} = [{layer}]\nif gated:\n    {name}.append({other_layer})\n"
        "self.{name} = nn.Sequential(*{name})",
    ),
    Step(
        "x = self.{name}['first'](x) - self.{name}['second'](skip)",
        "self.{name} = nn.ModuleDict({{'first': {layer}, 'second': {other_layer}}})",
    ),
    Step("x = self.{name}(x)", "self.{name} = {layer} if gated else nn.Identity()"),
    Step(
        "if self.{name} is not None:\n    x = self.{name}(x)",
        "self.{name} = None\nif depth > 1:\n    self.{name} = {layer}",
    ),
    Step(
        "x = self.{name}(x)",
        "self.{name} = nn.Linear(width, width)\nnn.init.normal_(self.{name}.weight, std=0.4)\n"
        "nn.init.constant_(self.{name}.bias, 0.1)",
    ),
    Step(
        "x = self.{name}_out(self.{name}(x))",
        "self.{name} = nn.Linear(width, width)\nself.{name}_out = nn.Linear(width, width)\n"
        "if gated:\n    self.{name}_out.weight = self.{name}.weight",
    ),
    Step(
        "x, {name} = self._{name}(x, skip, gain=2)\nx = x - {name}",
        DECLARED,
        "def _{name}(self, x, skip, gain=1):\n    y = {expression}\n"
        "    return self.{name}(y) * gain, y",
    ),
    Step(
        "{name} = [layer(x) for layer in self.{name}]\nx = torch.stack({name}).sum(0)",
        "self.{name} = nn.ModuleList([{layer}, {other_layer}])",
    ),
]

COMMON = """\
import math
{header}
WIDTH = 4
SLOPE = 0.2

def blend(first, second, share=0.25):
    mixed = first * share
    return mixed + second * (1 - share)

def make_layer(width, groups):
    return nn.GroupNorm(groups, width)
"""
IMPORTS = f"import math\n{HEADER}from common import SLOPE, WIDTH, blend, make_layer\n"
SIGNATURE = "def __init__(self, width=4, depth=2, gated=True):"


def generate(seed: int) -> Project:
    """`model.py:Net`, with a base class and a block of its own that live in another file."""
    chance = random.Random(seed)
    block = _class(chance, "Block", "nn.Module", [])
    base = _class(chance, "Base", "nn.Module", [])
    nested = chance.choice(
        [
            Step("x = self.block(x, boost)", "self.block = Block(width, depth, gated)"),
            Step("x = x + self.block(x, boost=True)", "self.block = Block(width, gated=False)"),
            Step(
                "for block in self.blocks:\n    x = block(x, boost)",
                "self.blocks = nn.ModuleList(Block(width, 2, gated) for _ in range(depth))",
            ),
        ]
    )
    net = _class(chance, "Net", "Base", [nested, Step("x = super().forward(x, boost)")])
    return {
        "common.py": COMMON.format(header=HEADER),
        "parts.py": f"{IMPORTS}\n{block}\n{base}",
        "model.py": f"{IMPORTS}from parts import Base, Block\n\n{net}",
    }


def _class(chance: random.Random, name: str, base: str, required: list[Step]) -> str:
    steps = [*required, *chance.sample(STEPS, 3)]
    chance.shuffle(steps)
    constructor = [f"super().__init__({'' if base == 'nn.Module' else 'width, depth, gated'})"]
    forward, methods = ["skip = x"], []
    for index, step in enumerate(steps):
        fields = {
            "name": f"{name.lower()}_{index}",
            "layer": chance.choice(LAYERS),
            "other_layer": chance.choice(LAYERS),
            "expression": chance.choice(EXPRESSIONS),
        }
        constructor.append(step.constructor.format(**fields))
        forward.append(step.forward.format(**fields))
        methods.append(step.methods.format(**fields))
    members = [
        _block(SIGNATURE, constructor),
        *methods,
        _block("def forward(self, x, boost=False):", [*forward, "return x + skip"]),
    ]
    return _block(f"class {name}({base}):", members) + "\n"


def _block(heading: str, parts: list[str]) -> str:
    return heading + "\n" + textwrap.indent("\n".join(filter(None, parts)), "    ")
