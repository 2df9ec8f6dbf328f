"""What a card says: its title, its line of arguments, and the names of its ports."""

import pytest

from layerdiff.graph.nodes import Kind, Node
from layerdiff.projection import project
from tests.support.sources import TARGET, model_file

NET = """
from elsewhere import fused
class Block(nn.Module):
    def __init__(self, config, width=1, dims=None): super().__init__()
class Stage(nn.Module):
    def __init__(self, depth=12, stride=1, drop=0.0): super().__init__()
class Net(nn.Module):
    def __init__(self, config=None, width=8):
        super().__init__()
        self.config, self.weight = config, config and config.weight
        self.member = {member}
    def forward(self, x):
        return {result}
"""
OPERATIONS = {
    "x + 0": "+ 0",
    "1 - x": "1 -",
    "x ** 2": "** 2",
    "x / (x.size(0) + 1)": "/ (x.size(0) + 1)",
    "torch.add(x, 1, alpha=2)": "+ 1, alpha=2",
    "x * 128 ** -0.5": "* 0.08838…",
    "x * 1.2345678912e-07": "* 1.2345…e-07",
    "x.transpose(1, 2)": "1, 2",
    "x.roll((1, 1), (0, 1))": "shifts=(1, 1), dims=(0, 1)",
    "x.view(*x.shape[:-1], 4)": "(*x.shape[:-1], 4)",
    "x.to(dtype=x.dtype)": "dtype=x.dtype",
    "x.softmax(1, dtype=x.dtype)": "dim=1",
    "F.layer_norm(x, (4,), self.weight)": "(4,)",
}
MEMBERS = {
    "Block(config)": "",
    "Stage(drop=0.5)": "drop=0.5, depth=12",
    "Block(config, width, dims=2)": "2",
    "Block(config.text, 2)": "config=config.text, width=2",
    "nn.Linear(config.intermediate_size, config.hidden_size, config.use_bias)": (
        "intermediate_size, hidden_size, bias=use_bias"
    ),
    "nn.Conv2d(16, 16, 3, stride=2, padding=1, groups=16, bias=False)": (
        "16, 16, kernel_size=3, stride=2, padding=1, groups=16, …"
    ),
    "nn.Parameter(torch.zeros(1, width))": "torch.zeros(1, width)",
}
CONFIGURED = {
    "nn.Parameter(torch.zeros(1, width))": "[1, 8]",
    "nn.Parameter(torch.tensor(1.0), requires_grad=False)": "[], requires_grad=False",
    "nn.Buffer(torch.eye(width).tril(), persistent=False)": "[8, 8], persistent=False",
}


def nodes_of(member: str = "None", result: str = "x", call: str = "") -> list[Node]:
    return project(model_file(NET.format(member=member, result=result)), TARGET + call).nodes


@pytest.mark.parametrize(("result", "summary"), OPERATIONS.items())
def test_an_operation(result: str, summary: str) -> None:
    nodes = nodes_of(result=result)
    assert [node.summary for node in nodes if node.kind is Kind.OPERATION] == [summary]


@pytest.mark.parametrize(("member", "summary"), MEMBERS.items())
def test_a_member_as_written(member: str, summary: str) -> None:
    assert [node.summary for node in nodes_of(member) if node.path == "member"] == [summary]


@pytest.mark.parametrize(("member", "summary"), CONFIGURED.items())
def test_a_configured_weight_shows_its_shape(member: str, summary: str) -> None:
    (node,) = (node for node in nodes_of(member, call="()") if node.path == "member")
    assert node.summary == summary
    assert node.arguments["data"].startswith("torch.")


def test_nested_loops_have_their_own_letters_and_counts() -> None:
    inner = "nn.ModuleList(nn.ReLU() for _ in range(1, width))"
    nodes = nodes_of(f"nn.ModuleList({inner} for _ in range(config.depth))")
    assert [(node.title, node.repeat) for node in nodes if node.repeat] == [
        ("member[i]", "config.depth"),
        ("member[i][j]", "width - 1"),
    ]


def test_the_ports_of_an_unknown_call_are_its_places() -> None:
    (node,) = (
        node for node in nodes_of(result="fused(x, [x], mask=x)") if node.kind is Kind.OPAQUE
    )
    assert node.inputs == ["args[0]", "args[1][0]", "mask"]


def test_passed_on_arguments_take_the_names_of_their_parameters() -> None:
    source = """
class Net(nn.Module):
    def features(self, x, mask=None, scale=2):
        return x * mask * scale
    def forward(self, *args, **options):
        return self.features(*args, **options)
"""
    nodes = project(model_file(source), TARGET).nodes
    inputs = [(node.title, node.summary) for node in nodes if node.kind is Kind.INPUT]
    assert inputs == [("x, mask", "*args")]
