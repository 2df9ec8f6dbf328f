"""Calls that must be answered, and calls that must not."""

# A case reads best on one line.
# ruff: noqa: E501

import random

import pytest

from layerdiff.arrays import UNKNOWN
from tests.arrays.twins import Miss, assert_same, modelled, real, run, variables

GIVEN = (
    "v = torch.arange(6.0); m = v.view(2, 3).clone(); i = torch.arange(4); "
    "a = np.arange(6).reshape(2, 3); "
)


def cases(text):
    return [line.strip() for line in text.strip().splitlines()]


EXACT = cases("""
    torch.tril(torch.ones(4, 4, dtype=torch.bool)).view(1, 1, 4, 4)
    torch.triu(torch.full((3, 3), float("-inf")), diagonal=1)
    torch.zeros(size=(2, 3), device="cpu"), torch.ones([2]), torch.zeros(()), torch.eye(3)
    torch.arange(5).expand((1, -1)), torch.arange(start=1, end=4), torch.arange(0, 2, step=0.5)
    torch.tensor(0), torch.tensor([[1, 2.5]]), torch.tensor(range(3)), torch.tensor([]), torch.tensor(a)
    torch.Tensor([1, 2]), torch.LongTensor([[1]]), torch.FloatTensor(a), torch.Tensor((0.5, 1))
    torch.as_tensor([1], dtype=float), torch.from_numpy(a).float(), torch.tensor([v[1], v[2]])
    m.new_zeros(2), m.new_ones((1, 2)), i.new_full((2,), 3), m.new_tensor([1]), torch.ones_like(i)
    [x.item() for x in torch.linspace(0, 0.1, 12)], torch.linspace(0, 0.3, 1).tolist()
    [x.tolist() for x in torch.linspace(0, 0.2, 6).split([2, 4])], torch.linspace(0, 1, steps=0)
    np.linspace(0, 0.1, 5).tolist(), np.linspace(0, 1, num=4, endpoint=False), np.arange(0, 1, 0.3)
    g = torch.stack(torch.meshgrid([i, i], indexing="ij")).flatten(1); r = g[:, :, None] - g[:, None, :]; r = r.permute(1, 2, 0).contiguous(); r[:, :, 0] += 3; r[:, :, 0] *= 7; g = r.sum(-1).view(-1)
    w = torch.arange(16) * 36.44 + 48; k = torch.round(torch.log(w / 48) / 0.912); w = (torch.round(torch.divide(48 * torch.pow(2.49, k), 8)) * 8).int().tolist(); k = 0
    w = np.arange(13) * 36.44 + 24; k = np.round(np.log(w / 24) / np.log(2.49)); w = np.round(np.divide(24 * np.power(2.49, k), 8)) * 8; np.unique(w.astype(int), return_counts=True)
    torch.diff(torch.tensor([0] + [d + 1 for d in range(3)])).tolist(), torch.unique(i // 2, return_counts=True)
    k = torch.tensor([1.0, 2, 1]); k = k[:, None] * k[None, :]; (k / k.sum())[None, None].repeat(3, 1, 1, 1)
    torch.outer(v, v), torch.einsum("i,j->ij", v, v), torch.einsum("i , j -> i j", i, v), m @ m.T
    torch.cat((m, m), dim=-1), torch.concat([v, i]), torch.cat([torch.tensor([]), m]), m.chunk(2, 1)
    m.repeat_interleave(2, dim=1), i.repeat_interleave(i), m.tile(2), m.flip(0, 1), m.roll(1, dims=1)
    v.cumsum(0), torch.cumprod(v + 1, dim=0), m.max(), m.amin(1), m.argmax(), (m > 1).any(), m.mean(0)
    torch.where(m > 2, m, 0), m.masked_fill(m == 0, -100.0), v[v > 2], m[[1, 0]], v[i], m[:, None, 1:]
    F.pad(m, (1, 2)), F.pad(m, (0, -1, 1, 0), value=2), F.pad(m, (1, 1), mode="reflect"), F.one_hot(i)
    m.numel(), m.size(), m.size(-1), m.dim(), len(m), m.ndim, m.dtype, int(v[2]), float(v[1]), bool(v[0])
    i / 2, i * 0.5, i // 2, 2**i, 1 / (v + 1), -i % 3, ~(i > 1) & (i > 0), abs(-i), i.clamp(1, 2)
    torch.div(i, 2, rounding_mode="floor"), v.double() + v, i.int() + torch.tensor(1), i + v[1]
    np.prod((2, 3)), np.prod(a.shape), np.sqrt(2), np.ceil(2.5), np.log2(8), np.sum([1, 2]), a[1, 2]
    np.cumsum([1, 2]).tolist(), list(a[0]), np.max([1, 5]), np.argsort([3, 1, 2]), np.lcm(4, 6), a.size
    np.zeros((2, 3), dtype="float32"), np.ones(2, int), np.full(2, 1.5), np.eye(2), np.float32(0.1)
    np.stack(np.meshgrid(a[0], a[1]), axis=0).reshape([2, 1, 3, 3]), np.concatenate([a, a], axis=1)
    np.repeat([1, 2], 2), np.tile(a, 2), np.pad(a, ((0, 1), (2, 0))), a.transpose(), a.dot(a.T)
    m[0].zero_(); m[:, 1] = 7; v.view(2, 3).t()[0].add_(1); a[:, 0::2] = -a[:, 0::2]; i[i > 1] = 0
    before = m + 1; copy = m.clone(); alias = m.detach(); m.mul_(2); m.data.add_(1); m[0].fill_(m[1, 1])
    t = torch.from_numpy(a); a += 1; t[0] = 9; m.unsqueeze_(0); v.copy_(i[1]); torch.add(i, 1, out=i)
    torch.nn.init.constant_(m, 3); torch.nn.init.ones_(v[2:]); m.triu_(1); m[None][0, 0] = v[:3]
    m.float() is m, m.to("cpu") is m, m.contiguous() is m, m.cpu() is m, m.requires_grad_(False) is m
    m.detach() is m, m.clone() is m, m.double() is m, m.add_(1) is m, torch.as_tensor(m) is m
""")

# Libraries round these in their own ways.
CLOSE = cases("""
    1.0 / (10000 ** (torch.arange(0, 8, 2, dtype=torch.int64).float() / 8)), torch.logspace(0, 2, 5)
    p = torch.zeros(6, 4); f = torch.exp(torch.arange(0, 4, 2) * -0.5); p[:, 0::2] = torch.sin(v[:, None] * f)
    F.normalize(m, dim=-1), m.softmax(-1), F.log_softmax(m, dim=0), m.norm(dim=1), torch.linalg.norm(m)
    m.std(), m.var(1, unbiased=False), v.sigmoid(), (v + 1).rsqrt(), np.std(a), np.linalg.norm(a, axis=0)
    np.logspace(0, 2, 4), np.geomspace(1, 8, 4), np.sin(a), np.einsum("m,d->md", a[0], a[1] / 2)
""")

SHAPE_ONLY = cases("""
    torch.empty(2, 3), torch.rand(2), torch.randn((1, 2)), torch.randn_like(m), torch.Tensor(3, 4)
    torch.randint(0, 5, (2,)), torch.randperm(4), torch.normal(0, 1, size=(2,)), m.new(2), torch.Tensor()
    np.random.randn(2, 3), np.random.uniform(-1, 1, (2,)), np.random.normal(size=3), np.empty(2)
    torch.hann_window(8), torch.hamming_window(8, periodic=False), np.hanning(4), torch.fft.rfftfreq(8)
    c = torch.polar(torch.ones_like(m), m); torch.view_as_real(c), c.real, c.abs(), c * 2
    torch.view_as_complex(torch.randn(3, 2)), m.half() * 2, m.bfloat16() + m.half(), m.erf()
    view = m[0]; m.uniform_(-1, 1); torch.nn.init.trunc_normal_(v, std=0.02)
    r = torch.randn(4, 4); r[r > 0] = 0; r[i].sum(0), r.max(1), r.sort(), r.t().reshape(-1)
    flat = m.t().reshape(-1); m.zero_(); same = v.view(2, 3).t().t().contiguous(); same.add_(1)
    x = torch.ones(2, 4, 9, 9); F.relu(F.max_pool2d(F.conv2d(x, torch.ones(5, 4, 3, 3), padding=1), 2))
    x = torch.ones(2, 4, 9, 9); F.adaptive_avg_pool2d(x, (1, None)), F.interpolate(x, scale_factor=1.5)
    F.layer_norm(m, (3,)), F.batch_norm(m, v[:3], v[3:]), F.dropout(m, 0.1), F.linear(m, m), F.gelu(m)
    F.leaky_relu(m.sub_(3), 0.1, inplace=True), F.embedding(i[:2], m)
""")

REFUSED = cases("""
    m.view(4, 2)
    m.t().view(-1)
    m + v
    m[2]
    m[[0, 2]]
    v[::-1]
    m.item()
    i.mean()
    i.add_(0.5)
    i // 0
    v.add_(m[:, :1])
    torch.zeros(-1)
    torch.zeros(2.0)
    torch.arange(3, 0)
    torch.tensor([[1], [1, 2]])
    torch.cat([m, v])
    torch.stack([])
    m @ m
    m.expand(3, 3)
    a.squeeze(0)
""")


def compare(code, **how):
    ours, theirs = modelled(), real()
    run(GIVEN + code, ours)
    run(GIVEN + code, theirs)
    for name, value in variables(ours).items():
        assert_same(value, theirs[name], **how)


@pytest.mark.parametrize("code", EXACT)
def test_contents_are_exact(code):
    compare(code, needs_contents=True)


@pytest.mark.parametrize("code", CLOSE)
def test_contents_are_close(code):
    compare(code, needs_contents=True, tolerance=1e-6)


@pytest.mark.parametrize("code", SHAPE_ONLY)
def test_shapes(code):
    compare(code)


@pytest.mark.parametrize("code", REFUSED)
def test_what_the_library_refuses_is_unknown(code):
    with pytest.raises((RuntimeError, IndexError, TypeError, ValueError)):
        run(GIVEN + code, real())
    with pytest.raises(Miss):
        run(GIVEN + code, modelled())


def test_ranges_have_the_length_and_the_numbers_of_torch():
    chance = random.Random(0)
    for _ in range(300):
        start, end = chance.choice([0, 0, 0.1, -1]), chance.randint(2, 30) / 10
        step = chance.choice([0.1, 0.05, 0.3, 1 / 3, 0.7])
        # Processors differ in whether a product is rounded before it is added.
        code = f"torch.linspace({start}, {end}, {chance.randint(1, 60)})"
        compare(code, needs_contents=True, tolerance=2e-7)
        compare(f"torch.arange({start}, {end}, {step})")


def test_a_write_shows_on_views_but_not_on_copies():
    scope = modelled()
    run(GIVEN + "row = m[0]; copy = m.clone()", scope)
    assert scope["row"].array.contents() is not None
    scope["m"].array.forget()
    assert scope["row"].array.contents() is None
    assert scope["copy"].array.contents() is not None


@pytest.mark.parametrize(
    ("code", "shape", "dtype"),
    [
        ("torch.ones(2, device=unknown, dtype=unknown)", (2,), None),
        ("torch.full((2,), unknown)", (2,), None),
        ("torch.arange(0, 8, 2, dtype=unknown)", (4,), None),
        ("torch.linspace(0, unknown, 3)", (3,), "float32"),
        ("torch.tensor([unknown, 1.0])", (2,), None),
        ("m.to(unknown)", (2, 3), None),
        ("m.to(device=unknown, dtype=unknown).t() @ m", (3, 3), None),
        ("m * unknown", (2, 3), "float32"),
        ("unknown**i", (4,), None),
        ("m.clamp(max=unknown)", (2, 3), "float32"),
        ("m.masked_fill(m > 0, unknown)", (2, 3), "float32"),
        ("view = m[0]; m.fill_(unknown); view", (3,), "float32"),
        ("m[0] = unknown; m", (2, 3), "float32"),
        ("m.to(unknown).zero_(); m", (2, 3), "float32"),
    ],
)
def test_an_unknown_argument_leaves_the_shape(code, shape, dtype):
    scope = modelled(unknown=UNKNOWN)
    run(GIVEN + code, scope)
    assert (scope["result"].shape, scope["result"].array.dtype) == (shape, dtype)
    with pytest.raises(Miss):
        scope["result"].tolist()


@pytest.mark.parametrize(
    "code",
    [
        "torch.zeros(unknown, 2)",
        "m.sum(unknown)",
        "m.sum(0, keepdim=unknown)",
        "m[unknown]",
        "m.to(unknown).unsqueeze_(0)",
        "m[:unknown]",
        "torch.cat([m, unknown])",
        "np.linspace(0, 1, 3, endpoint=unknown)",
        "torch.meshgrid(v, i.float(), indexing=unknown)",
        "F.pad(m, (1, 1), mode=unknown)",
    ],
)
def test_an_unknown_that_decides_is_not_guessed(code):
    with pytest.raises(Miss):
        run(GIVEN + code, modelled(unknown=UNKNOWN))


@pytest.mark.parametrize(
    "write",
    ["m.resize_(7)", "m[unknown] = 0", "torch.cummax(m, 0, out=(m, i))", "np.copyto(m.numpy(), 0)"],
)
def test_a_write_that_is_not_covered_still_forgets(write):
    scope = modelled(unknown=UNKNOWN)
    run(GIVEN + "row = m[0]; copy = m.clone()", scope)
    with pytest.raises(Miss):
        run(write, scope)
    with pytest.raises(Miss):
        scope["row"].tolist()
    assert scope["copy"].tolist() == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize(
    ("pattern", "equivalent"),
    [
        ("rearrange(m, 'a b -> 1 (b a) ()')", "m.t().reshape(1, 6, 1)"),
        ("rearrange(v, '... (h w) -> w ... h', h=2)", "m.t()"),
        ("repeat(m, '... n -> ... (n r)', r=2)", "m.repeat_interleave(2, -1)"),
        ("repeat(v, 'n -> 2 (2 n)')", "v.repeat(2, 2)"),
    ],
)
def test_einops(pattern, equivalent):
    ours, theirs = modelled(), real()
    run(f"{GIVEN}einops.{pattern}", ours)
    run(GIVEN + equivalent, theirs)
    assert_same(ours["result"], theirs["result"], needs_contents=True)
