"""Inferred shapes beside those that hooks see. The interpreter runs in this process, for speed."""

from collections import defaultdict

import pytest
import torch

from layerdiff import catalog
from layerdiff.capture import process
from layerdiff.capture.meta import primitives
from layerdiff.capture.meta.interpreter import answer
from layerdiff.capture.shapes import infer_shapes
from layerdiff.projection import project
from tests.export.small_models import (
    EXPORTED,
    TARGET,
    calls_of,
    run_source,
    shapes_by_path,
    snapshot_for,
    source_of,
)

LINEAR = "self.a, self.b = nn.Linear(4, 6), nn.Linear(6, 2)"


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    monkeypatch.setattr(process, "run", answer)


def infer(inputs, **case):
    return infer_shapes(snapshot_for(case), TARGET, inputs)


def shapes_of(graph, title):
    return [port.shape for node in graph.nodes if node.title == title for port in node.outputs]


@pytest.mark.parametrize(
    "case", [case for case in EXPORTED if "needs_contents" not in case.values[0]]
)
def test_shapes_are_the_real_ones(case):
    arguments = calls_of(case)[0]
    graph = infer_shapes(snapshot_for(case), TARGET, arguments)
    assert graph.shapes.mismatch is None
    assert graph.shapes.notes == []
    found = defaultdict(list)
    for node in graph.nodes:
        if node.outputs:
            found[node.path].append([(port.shape, port.dtype) for port in node.outputs])
    real = shapes_by_path(run_source(source_of(case))(), arguments)
    for path in real.keys() & {
        node.path for node in graph.nodes if node.call_span or not node.path
    }:
        assert all(call in found[path] for call in real[path]), path
    (output,) = (node for node in graph.nodes if node.kind == "output")
    assert [(port.shape, port.dtype) for port in output.outputs] == real[""][0]


def test_the_graph_is_the_usual_one():
    case = {
        "init": f"{LINEAR}\nself.gain = nn.Parameter(torch.ones(6))",
        "forward": "y = self.a(x) * self.gain\nreturn {'z': self.b(y), 'top': y.max(1)}",
    }
    graph, usual = infer("3x4", **case), project(snapshot_for(case), TARGET)
    assert [(node.id, node.span) for node in graph.nodes] == [(n.id, n.span) for n in usual.nodes]
    assert graph.edges == usual.edges
    assert all(node.outputs for node in graph.nodes)
    assert [(port.name, port.shape, port.dtype) for port in graph.nodes[-1].outputs] == [
        ("out['z']", [3, 2], "torch.float32"),
        ("out['top'].values", [3], "torch.float32"),
        ("out['top'].indices", [3], "torch.int64"),
    ]


@pytest.mark.parametrize(
    ("forward", "inputs", "title", "says"),
    [
        ("return self.a(self.a(x))", "3x4", "a", "cannot take [3, 6]"),
        ("return self.a(x) + x", "3x4", "Add", "[3, 6] and [3, 4]"),
        ("return torch.cat([self.a(x), x])", "3x4", "Concatenate", "[3, 6] and [3, 4]"),
        ("return self.conv(self.a(x))", "1x5x3x4", "conv", "[1, 5, 3, 6]"),
        ("return self.norm(self.a(x))", "3x4", "norm", "[3, 6]"),
        ("y = self.a(x)\nb, n, c = y.shape\nreturn y.view(b, -1)", "3x4", "Net", "[3, 6]"),
        ("y = self.a(x)\nassert len(y) < 3\nreturn y", "3x4", "Net", "assertion"),
    ],
)
def test_a_mismatch_is_pinned_to_its_card(forward, inputs, title, says):
    init = f"{LINEAR}\nself.conv, self.norm = nn.Conv2d(3, 3, 1), nn.BatchNorm1d(5)"
    graph = infer(inputs, init=init, forward=forward)
    mismatch = graph.shapes.mismatch
    (node,) = (node for node in graph.nodes if node.id == mismatch.node)
    assert (node.title, node.outputs) == (title, [])
    assert says in mismatch.message
    assert mismatch.span.line >= 11
    assert shapes_of(graph, "a")[0][-1] == 6
    assert shapes_of(graph, "output") == []


@pytest.mark.parametrize(
    ("step", "says"),
    [
        ("kernels.fused(y)", "not expanded"),
        ("y[y > 0]", "contents"),
        ("y[: int(y.sum().item())]", "contents"),
        ("y * 2 if y.sum() > 0 else y[0]", "contents"),
        ("y + torch.from_file('weights.bin', size=6)", "from_file"),
        ("y + torch.load('weights.pt')", "torch.load"),
        ("y.__class__ + y", "__class__"),
        ("y.apply_(print)", "apply_"),
    ],
)
def test_what_follows_from_the_unknown_has_no_shapes(step, says):
    forward = f"y = self.a(x)\nreturn self.b({step}), y.sum(0)"
    graph = infer("3x4", above="import kernels", init=LINEAR, forward=forward)
    assert graph.shapes.mismatch is None
    assert any(says in note.message for note in graph.shapes.notes), graph.shapes.notes
    assert (shapes_of(graph, "a"), shapes_of(graph, "b")) == ([[3, 6]], [])
    assert shapes_of(graph, "output") == [[6]]


def test_given_arguments_decide_branches():
    case = {
        "parameters": "xs, mask=None, pool=False",
        "forward": "y = sum(xs)\nif mask is not None:\n    y = y[:, None] * mask\n"
        "return y.mean(0) if pool else y",
    }
    assert shapes_of(infer("[3x4, 1x4]", **case), "output") == [[3, 4]]
    assert shapes_of(infer("[3x4], pool=True, mask=5x1:bool", **case), "output") == [[5, 4]]


def test_other_devices_get_no_memory():
    forward = "return x.to('cuda').cpu() + torch.zeros(10**6, 10**6, device='cpu')[0, :4]"
    assert shapes_of(infer("3x4", forward=forward), "output") == [[3, 4]]


def test_tensors_whose_values_are_not_known_still_have_shapes():
    init = "self.register_buffer('noise', torch.randn(5, 1, 4), persistent=False)"
    assert shapes_of(infer("3x4", init=init, forward="return x + self.noise"), "output") == [
        [5, 3, 4]
    ]


@pytest.mark.parametrize(
    "name",
    ["torch.load", "torch.save", "torch.from_file", "torch.set_default_dtype", "builtins.eval"],
)
def test_the_interpreter_checks_names_itself(name):
    assert catalog.has(name) is not False
    with pytest.raises(primitives.NotAllowed):
        primitives.look_up(name)


@pytest.mark.parametrize("owner", [torch.zeros(1), torch.nn.Linear(1, 1), (1,), "text", torch.relu])
@pytest.mark.parametrize("name", ["__class__", "__dict__", "_forward_hooks", "numpy", "format"])
def test_the_interpreter_checks_attributes_itself(owner, name):
    for reach in (primitives.read, primitives.method):
        with pytest.raises(primitives.NotAllowed):
            reach(owner, name)


def test_shapes_pass_through_the_attention_kernels_of_transformers():
    above = "from transformers.modeling_utils import ALL_ATTENTION_FUNCTIONS"
    forward = 'return ALL_ATTENTION_FUNCTIONS["sdpa"](self, x, x, x[..., :3], None)[0]'
    assert shapes_of(infer("1x2x5x8", above=above, forward=forward), "output") == [[1, 5, 2, 3]]
