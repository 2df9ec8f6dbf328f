"""What a capture says of each call, and what it must never hold."""

import os
import subprocess

import msgspec
import pytest
import torch
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

import layerdiff
from layerdiff.capture.recorder import sources
from layerdiff.capture.recorder.devices import place_on
from layerdiff.review import draw
from tests.capture.recorder.recorded import built, checked, every, load, one, recorded
from tests.export.small_models import source_of

BLOCK = """
class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(4, 4)

    def forward(self, x, cache=None):
        y = self.fc(x)
        if cache is not None:
            cache.append(y)
        return x + y
"""


def written(folder, span):
    line = (folder / span.file).read_text(encoding="utf-8-sig").splitlines()[span.line - 1]
    return line[span.column : span.end_column]


def blob_id(file):
    command = ["git", "hash-object", "--no-filters", file]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def test_a_layer(tmp_path):
    init = "self.conv = nn.Conv2d(3, 8, 3, stride=2, bias=False)"

    capture = recorded(
        tmp_path, "torch.randn(1, 3, 9, 9)", init=init, forward="return self.conv(x)"
    )

    conv = one(capture, path="conv")
    assert (conv.type, conv.parameters) == ("torch.nn.modules.conv.Conv2d", 216)
    assert conv.summary == "3, 8, kernel_size=3, stride=2, bias=False"
    assert [(port.name, port.shape) for port in conv.execution.operands] == [
        ("input", [1, 3, 9, 9])
    ]
    assert [(port.shape, port.dtype) for port in conv.outputs] == [([1, 8, 4, 4], "torch.float32")]
    assert conv.execution.operators == ["aten.convolution.default"]
    assert (conv.execution.flops, conv.execution.activation_bytes) == (2 * 216 * 16, 8 * 16 * 4)
    assert written(tmp_path, conv.span) == init
    assert written(tmp_path, conv.call_span) == "self.conv(x)"


@pytest.mark.parametrize(
    ("expression", "summary", "ports"),
    [
        ("torch.arange(5)", "end=5", []),
        ("x * 0.5", "* 0.5", ["input"]),
        ("1 - x", "1 -", ["input"]),
        ("2 / x", "2 /", ["input"]),
        ("x[:, ::2]", "[:, ::2]", ["input"]),
        ("torch.cat([x, x], dim=1)", "dim=1", ["tensors[0]", "tensors[1]"]),
        ("F.linear(x, weight=x)", "", ["input", "weight"]),
    ],
)
def test_an_operation(expression, summary, ports, tmp_path):
    operation = one(recorded(tmp_path, forward=f"return {expression}"), kind="operation")

    assert (operation.summary, operation.inputs) == (summary, ports)
    assert written(tmp_path, operation.span) == expression


def test_a_view_is_no_new_activation(tmp_path):
    capture = recorded(tmp_path, forward="return x.neg().relu_().view(8)")

    sizes = [node.execution.activation_bytes for node in every(capture, kind="operation")]
    assert (sizes, capture.nodes[0].execution.activation_bytes) == ([32, 0, 0], 32)


def test_each_call_of_a_shared_module_is_a_frame(tmp_path):
    init = "self.first = self.second = Block()\nself.unused = Block()"

    capture = recorded(
        tmp_path, above=BLOCK, init=init, forward="return self.second(self.first(x))"
    )

    calls = [node.execution for node in every(capture, path="first")]
    assert [(each.call, each.calls, each.aliases) for each in calls] == [
        (1, 2, ["second"]),
        (2, 2, ["second"]),
    ]
    assert [(port.name, port.shape) for port in calls[0].operands] == [("x", [2, 4])]
    assert calls[0].definition == "model.py:Block"
    assert not every(capture, path="unused")
    assert capture.weights.parameters == 40
    assert ["first.fc.weight", "second.fc.weight"] in capture.weights.tied


def test_blocks_fold_though_each_adds_to_the_output(tmp_path):
    init = "self.blocks = nn.ModuleList(Block() for _ in range(4))"
    forward = "cache = []\nfor block in self.blocks:\n    x = block(x, cache)\nreturn x, cache"

    capture = recorded(tmp_path, above=BLOCK, init=init, forward=forward)

    assert [tile.copies for tile in draw(capture).tiles if tile.copies > 1] == [4]


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        (lambda: nn.TransformerEncoderLayer(8, 2, 16, batch_first=True), (2, 5, 8)),
        (lambda: nn.LSTM(8, 6, 2, bidirectional=True), (5, 2, 8)),
        (lambda: nn.GRU(8, 6), (5, 2, 8)),
        (lambda: nn.ConvTranspose2d(4, 6, 3, groups=2), (2, 4, 5, 5)),
    ],
)
def test_flops_are_torchs_own_count_whichever_kernel_runs(model, shape):
    with torch.device("meta"), FlopCounterMode(display=False) as counter:
        model()(torch.empty(shape))

    for setting in (torch.enable_grad, torch.no_grad, torch.inference_mode):
        with setting():
            capture = layerdiff.capture(model().eval(), torch.randn(shape))
        assert capture.nodes[0].execution.flops == counter.get_total_flops() > 0


@pytest.mark.parametrize("device", ["meta", "fake"])
def test_a_model_that_fits_in_no_memory(device):
    with torch.device("meta"):
        model = nn.Sequential(nn.Linear(1 << 20, 1 << 20, bias=False))

    with place_on(model, device):
        capture = layerdiff.capture(model, torch.empty(1 << 20, 1 << 20))

    assert (capture.run.devices, capture.weights.parameters) == ([device], 1 << 40)
    assert capture.nodes[0].execution.flops == 1 << 61


def test_no_value_of_a_tensor_is_kept(tmp_path):
    forward = """
number = x.max().item()
x = x * number + torch.tensor([number]) + torch.full((1,), int(self.weight))
x = x + nn.Threshold(number, number)(x)
raise ValueError(f"bad {x}, {number} and {self.weight}")
"""
    init = "self.weight = nn.Parameter(torch.tensor(917231.0))"

    capture = recorded(tmp_path, "torch.full((2,), 823417.0)", init=init, forward=forward)

    content = msgspec.json.encode([capture.nodes, capture.notes, capture.run]).decode()
    assert len(every(capture, kind="operation")) > 5
    assert [digits for digits in ("823417", "917231", "6.78") if digits in content] == []


def test_equal_runs_give_equal_files_that_name_no_folder(tmp_path):
    model = built(
        tmp_path, above=BLOCK, init="self.block = Block()", forward="return self.block(x)"
    )

    first, second = (msgspec.json.encode(checked(model, tmp_path)) for _ in range(2))

    assert first == second
    assert str(tmp_path).encode() not in first


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("import torch", "# coding: latin-1", 1).encode("latin-1"),
    ],
    ids=["plain", "BOM", "CRLF", "latin-1"],
)
def test_files_as_people_save_them(saved, tmp_path):
    case = {"init": "self.größe = nn.Tanh()", "forward": "return 'äö' and self.größe(x)"}
    file = tmp_path / "modèle.py"
    file.write_bytes(saved(source_of(case)))

    capture = checked(load(file).Net(), tmp_path)

    span = one(capture, path="größe").call_span
    assert (span.file, span.line, span.column, span.end_column) == ("modèle.py", 10, 24, 37)
    assert capture.sources == {"modèle.py": blob_id(file)}


def test_a_file_that_was_edited_after_its_import_gets_no_digest(tmp_path):
    model, file = built(tmp_path, forward="return x + 1"), tmp_path / "model.py"
    file.write_text(source_of({"forward": "return x + 2"}))
    os.utime(file)

    capture = checked(model, tmp_path)

    assert capture.sources == {"model.py": ""}
    assert "changed after it was imported" in capture.notes[0].message


def test_a_new_file_is_compiled_once_for_each_import_and_each_edit(tmp_path, monkeypatch):
    compiled = []

    def counted(source, file, *args, **kwargs):
        compiled.append(file)
        return compile(source, file, *args, **kwargs)

    monkeypatch.setattr(sources, "compile", counted, raising=False)
    model, file = built(tmp_path, forward="return x + 1"), tmp_path / "model.py"
    for _ in range(3):
        assert checked(model, tmp_path).sources == {"model.py": blob_id(file)}
    assert len(compiled) == 1

    file.write_text(source_of({"forward": "return x + 20"}))
    assert checked(model, tmp_path).sources == {"model.py": ""}
    assert checked(load(file).Net(), tmp_path).sources == {"model.py": blob_id(file)}
