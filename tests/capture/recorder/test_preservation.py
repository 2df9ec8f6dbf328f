"""A capture leaves nothing behind: not in the model, not in torch, and not in memory."""

import copy
import gc
import pickle
import threading
import weakref

import pytest
import torch
from torch import nn

import layerdiff
from tests.capture.recorder.recorded import built, checked

CHANGES = {
    "batch statistics": ("self.norm = nn.BatchNorm1d(4)", "self.norm(x)"),
    "a buffer written in place": ("self.register_buffer('b', torch.zeros(4))", "self.b.add_(x[0])"),
    "a view of a buffer": ("self.register_buffer('b', torch.zeros(4))", "self.b[1:].fill_(2)"),
    "a buffer replaced": ("self.register_buffer('b', torch.zeros(4))", "self.b = x[0]"),
    "a buffer resized": ("self.register_buffer('b', torch.zeros(4))", "self.b.resize_(9).fill_(1)"),
    "a weight's data": ("self.fc = nn.Linear(4, 4)", "self.fc.weight.data = x.clone()"),
    "a weight clamped": ("self.fc = nn.Linear(4, 4)", "self.fc.weight.data.clamp_(0, 0)"),
    "a renormed embedding": ("self.e = nn.Embedding(4, 4, max_norm=0.1)", "self.e(x.long() * 0)"),
    "spectral norm": (
        "self.fc = nn.utils.parametrizations.spectral_norm(nn.Linear(4, 4))",
        "self.fc(x)",
    ),
    "a counter": ("self.steps = 0", "self.steps += 1"),
    "a list": ("self.seen = [1]", "self.seen.append(2)"),
    "a new attribute": ("", "self.cached = x"),
    "a new layer": ("", "self.late = nn.Linear(4, 4)"),
    "the mode": ("self.drop = nn.Dropout()", "self.eval()"),
    "a hook": ("self.fc = nn.Linear(4, 4)", "self.fc.register_forward_hook(print)"),
    "gradients": ("self.fc = nn.Linear(4, 4)", "self.fc(x).sum().backward()"),
    "frozen weights": ("self.fc = nn.Linear(4, 4)", "self.requires_grad_(False)"),
    "another dtype": ("self.fc = nn.Linear(4, 4)", "self.double()"),
}


def everything_of(model):
    def plain(value):
        if isinstance(value, torch.Tensor):
            return id(value), value.tolist(), value.dtype, value.requires_grad, value.grad is None
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        return id(value) if isinstance(value, nn.Module) else copy.copy(value)

    return {path: (type(each), plain(vars(each))) for path, each in model.named_modules()}


@pytest.mark.parametrize("ending", ["return x", "raise ValueError"])
@pytest.mark.parametrize("change", CHANGES)
def test_the_model_is_as_it_was(change, ending, tmp_path):
    init, statement = CHANGES[change]
    model = built(tmp_path, init=init, forward=f"{statement}\n{ending}")
    before = everything_of(model)

    capture = checked(model, tmp_path)

    assert capture.complete == (ending == "return x"), capture.notes
    assert everything_of(model) == before


def test_lazy_layers_are_recorded_with_their_sizes_and_stay_lazy():
    model = nn.Sequential(nn.LazyLinear(3), nn.LazyBatchNorm1d())

    capture = layerdiff.capture(model, torch.randn(2, 4))

    assert capture.weights.state["0.weight"] == [3, 4]
    assert [type(layer) for layer in model] == [nn.LazyLinear, nn.LazyBatchNorm1d]
    assert model(torch.randn(2, 7)).shape == (2, 3)


def test_torch_is_as_it_was():
    model, x = nn.Sequential(nn.Linear(4, 4), nn.Dropout()), torch.randn(2, 4)
    call, random_state = nn.Module.__call__, torch.get_rng_state()

    layerdiff.capture(model, x)

    assert nn.Module.__call__ is call
    assert torch.equal(torch.get_rng_state(), random_state)
    assert pickle.loads(pickle.dumps(model))(x).shape == (2, 4)


def test_a_pending_backward_pass_still_runs():
    model, x = nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4)), torch.randn(2, 4)
    loss = model(x).sum()

    layerdiff.capture(model, x)

    loss.backward()
    assert model[0].weight.grad is not None


def test_the_model_computes_what_it_always_does():
    model = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True).eval()
    x, results = torch.randn(2, 3, 8), []
    model.register_forward_hook(lambda _, __, result: results.append(result))

    layerdiff.capture(model, x)
    model(x)

    torch.testing.assert_close(*results)


def test_other_threads_are_not_recorded():
    other, ran = nn.Linear(4, 4), []

    def meanwhile(*_):
        thread = threading.Thread(target=lambda: ran.append(other(torch.ones(4)).shape))
        thread.start()
        thread.join()

    model = nn.Sequential(nn.Tanh())
    model.register_forward_pre_hook(meanwhile)

    capture = layerdiff.capture(model, torch.ones(4))

    assert ran == [(4,)]
    assert [node.kind for node in capture.nodes] == ["module", "input", "layer", "output"]


@pytest.mark.parametrize("ending", ["return x", "raise ValueError"])
def test_no_activation_outlives_its_use(ending, tmp_path):
    forward = f"""
for block in self.blocks:
    left, right = torch.cat([block(x), x], dim=1).chunk(2, dim=1)
    x = left + right
    self.watch(left)
    del left, right
self.watch(x)
{ending}
"""
    init = "self.blocks = nn.ModuleList(nn.Sequential(nn.Linear(4, 4)) for _ in range(5))"
    model, storages, alive = built(tmp_path, init=init, forward=forward), [], []

    def watch(tensor):
        alive.append(sum(each() is not None for each in storages))
        storages.append(weakref.ref(tensor.untyped_storage()))

    model.watch = watch
    gc.disable()  # A cycle that holds a tensor counts too.
    try:
        with torch.no_grad():
            capture = checked(model, tmp_path)
        left = [each() for each in storages]
    finally:
        gc.enable()

    assert len(capture.nodes) > 20
    assert (alive, left) == ([0] * 6, [None] * 6)
