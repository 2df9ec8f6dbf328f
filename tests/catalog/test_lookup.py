import subprocess
import sys

import pytest

from layerdiff import catalog
from layerdiff.catalog import Accepts, Layer, Operator, Passing, Returns
from layerdiff.catalog.signatures import format_signature, parse_signature
from layerdiff.graph.families import Family, Modifier


def layer(name: str) -> Layer:
    found = catalog.layer(f"torch.{name}")
    assert found, name
    return found


def operator(name: str) -> Operator:
    found = catalog.operator(f"torch.{name}".replace(".F.", ".nn.functional."))
    assert found, name
    return found


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("torch.nn.Linear", "torch.nn.modules.linear.Linear"),
        ("torch.nn.modules.Linear", "torch.nn.modules.linear.Linear"),
        ("torch.nn.Module", "torch.nn.modules.module.Module"),
        ("torch.nn.Parameter", "torch.nn.parameter.Parameter"),
        ("torch.nn.Buffer", "torch.nn.parameter.Buffer"),
        ("torch.nn.quantized.Linear", "torch.ao.nn.quantized.modules.linear.Linear"),
        ("torch.functional.einsum", "torch.einsum"),
        ("torch.nn.utils.weight_norm.weight_norm", "torch.nn.utils.weight_norm"),
        ("torch.nn.utils.spectral_norm.spectral_norm", "torch.nn.utils.spectral_norm"),
        ("torch.nn.utils.weight_norm.remove_weight_norm", "torch.nn.utils.remove_weight_norm"),
        *[(f"torch.nn.utils.parametrizations.{kind}_norm",) * 2 for kind in ("weight", "spectral")],
        ("torch.quantization.QuantStub", "torch.ao.quantization.stubs.QuantStub"),
        ("torch.concat", "torch.cat"),
        ("torch.Tensor.clip_", "torch.Tensor.clamp_"),
        ("torch.invented", "torch.invented"),
        ("elsewhere.Linear", "elsewhere.Linear"),
    ],
)
def test_aliases_share_one_spelling(alias: str, name: str) -> None:
    assert catalog.canonical(alias) == catalog.canonical(name) == name


FAMILIES = {
    Family.CONVOLUTION: ("Conv2d ConvTranspose1d", "F.conv2d conv2d F.conv_transpose1d"),
    Family.LINEAR: ("Linear Bilinear", "F.linear F.bilinear matmul Tensor.bmm einsum addmm"),
    Family.NORMALIZATION: (
        "BatchNorm2d RMSNorm",
        "F.batch_norm F.rms_norm cudnn_batch_norm F.normalize",
    ),
    Family.ACTIVATION: ("ReLU6 Softmax2d", "F.relu6 relu Tensor.relu_ special.softmax"),
    Family.POOLING: ("MaxPool2d AdaptiveAvgPool2d", "F.max_pool2d_with_indices F.avg_pool1d"),
    Family.DROPOUT: ("Dropout Dropout2d", "F.dropout F.dropout2d dropout"),
    Family.RECURRENT: ("LSTM GRUCell", "lstm gru_cell"),
    Family.ATTENTION: ("MultiheadAttention Transformer", "F.scaled_dot_product_attention"),
    Family.EMBEDDING: ("Embedding EmbeddingBag", "F.embedding F.embedding_bag"),
    Family.PADDING: ("ZeroPad2d ReflectionPad1d", "F.pad constant_pad_nd"),
    Family.RESAMPLING: ("Upsample UpsamplingBilinear2d", "F.interpolate F.upsample_bilinear"),
    Family.SHAPE: (
        "Flatten Unfold",
        "flatten F.unfold Tensor.view Tensor.T atleast_2d roll view_copy",
    ),
    Family.DISTANCE: ("CosineSimilarity PairwiseDistance", "F.cosine_similarity cdist"),
    Family.LOSS: ("CrossEntropyLoss MSELoss KLDivLoss", "F.cross_entropy F.mse_loss F.kl_div"),
    Family.ARITHMETIC: ("", "add Tensor.add_ cat where mean eq linalg.norm fft.rfft"),
    Family.CONTAINER: ("Sequential ModuleDict DataParallel parallel.DistributedDataParallel", ""),
    Family.COMPOSITE: ("Module intrinsic.ConvReLU2d", ""),
    Family.UNCLASSIFIED: ("Identity", "zeros arange Tensor.to Tensor.float fft.fftfreq"),
}


@pytest.mark.parametrize("family", sorted(set(Family) - {Family.INPUT, Family.OUTPUT}))
def test_every_form_of_an_operation_shares_its_family(family: Family) -> None:
    layers, operators = FAMILIES[family]
    found = {name: layer(f"nn.{name}").family for name in layers.split()}
    found |= {name: operator(name).family for name in operators.split()}
    assert found == dict.fromkeys(found, family)


@pytest.mark.parametrize(
    ("name", "family", "modifier"),
    [
        ("nn.Conv2d", Family.CONVOLUTION, None),
        ("nn.LazyConv2d", Family.CONVOLUTION, Modifier.LAZY),
        ("nn.quantized.dynamic.LSTM", Family.RECURRENT, Modifier.QUANTIZED),
        ("ao.nn.qat.Linear", Family.LINEAR, Modifier.QAT),
        ("ao.nn.intrinsic.qat.ConvBn2d", Family.COMPOSITE, Modifier.QAT),
    ],
)
def test_variants_add_a_modifier(name: str, family: Family, modifier: Modifier | None) -> None:
    assert (layer(name).family, layer(name).modifier) == (family, modifier)


def test_a_layer_has_its_defaults_and_ancestors() -> None:
    convolution = layer("nn.Conv2d")
    defaults = {parameter.name: parameter.default for parameter in convolution.signature}
    assert [each.name for each in convolution.signature if each.required] == list(defaults)[:3]
    assert (defaults["bias"], defaults["padding_mode"]) == ("True", "'zeros'")
    assert convolution.bases == ("torch.nn.modules.conv._ConvNd", "torch.nn.modules.module.Module")
    assert [(each.name, each.accepts) for each in convolution.forward] == [
        ("input", Accepts.TENSOR)
    ]


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("add", "input: any, other: any, *, alpha: scalar = 1"),
        ("cat", "tensors: tensor, dim: scalar = 0"),
        ("max", "input: tensor, dim: scalar, keepdim: scalar = False"),
        ("Tensor.view", "input: tensor, *size: scalar"),
        ("Tensor.squeeze", "input: tensor, dim: scalar"),
        ("Tensor.masked_fill", "input: tensor, mask: tensor, value: any"),
        ("F.gelu", "input: tensor, *, approximate: scalar = 'none'"),
    ],
)
def test_the_usual_overload_comes_first(name: str, first: str) -> None:
    assert format_signature(operator(name).signatures[0]) == first


def test_signature_text_round_trips() -> None:
    text = "a: tensor, b: scalar = ..., *rest: any, c: scalar = 'x', **options: any"
    signature = parse_signature(text)
    assert [(each.kind, each.default, each.required) for each in signature] == [
        (Passing.POSITIONAL, None, True),
        (Passing.POSITIONAL, None, False),
        (Passing.VARIADIC, None, False),
        (Passing.KEYWORD, "'x'", False),
        (Passing.KEYWORDS, None, False),
    ]
    assert format_signature(signature) == text


@pytest.mark.parametrize(
    ("returns", "layers", "operators"),
    [
        (Returns.TENSOR, "Linear GRUCell", "einsum Tensor.type Tensor.unflatten linalg.norm"),
        (Returns.TENSORS, "LSTM MultiheadAttention", "chunk Tensor.split topk linalg.svd"),
        (Returns.EITHER, "MaxPool2d", "max Tensor.min F.max_pool2d"),
        (Returns.SCALAR, "", "Tensor.size Tensor.item is_tensor finfo jit.is_scripting no_grad"),
    ],
)
def test_results(returns: Returns, layers: str, operators: str) -> None:
    found = {name: layer(f"nn.{name}").returns for name in layers.split()}
    found |= {name: operator(name).returns for name in operators.split()}
    assert found == dict.fromkeys(found, returns)


@pytest.mark.parametrize(
    ("name", "title", "in_place"),
    [
        ("where", "Select by condition", False),
        ("matmul", "Matrix product", False),
        ("F.leaky_relu", "Leaky ReLU", False),
        ("F.adaptive_avg_pool2d", "Adaptive average pool 2D", False),
        ("fft.irfft2", "IRFFT2", False),
        ("Tensor.add_", "Add in place", True),
        ("Tensor.__getitem__", "Slice", False),
        ("Tensor.__setitem__", "Assign slice", True),
    ],
)
def test_titles(name: str, title: str, in_place: bool) -> None:
    assert (operator(name).title, operator(name).in_place) == (title, in_place)


def test_only_torch_is_known() -> None:
    assert catalog.layer("model.Linear") is None
    assert catalog.layer("torch.relu") is None
    assert catalog.operator("torch.nn.init.zeros_") is None


def test_attributes_and_star_imports() -> None:
    assert catalog.has("torch.nn.functional.scaled_dot_product_attention") is True
    assert catalog.has("torch.nn.Invented") is False
    assert catalog.has("torch.distributed.barrier") is None
    assert "Linear" in catalog.exported("torch.nn")
    assert "relu" in catalog.exported("torch.nn.functional") & catalog.exported("torch")
    assert catalog.exported("torch.linalg") == catalog.exported("os") == frozenset()


@pytest.mark.parametrize(
    "name",
    [
        "Tensor.scatter_reduce",
        "nn.init.trunc_normal_",
        "nn.utils.parametrizations",
        "jit.script",
        "amp.autocast",
        "nn.utils.parametrizations.weight_norm",
        "compiler.is_compiling",
        "backends.mps",
        "backends.cudnn.version",
        "backends.cudnn.benchmark",
        "backends.cuda.enable_flash_sdp",
        "has_mps",
    ],
)
def test_other_namespaces(name: str) -> None:
    assert catalog.has(f"torch.{name}") is True
    assert catalog.has(f"torch.{name}_invented") is False


def test_a_submodule_that_torch_does_not_import_may_or_may_not_be_there() -> None:
    assert catalog.has("torch.nn.utils.prune") is None


def test_the_catalog_loads_lazily_and_without_torch() -> None:
    program = """
import sys
from layerdiff import catalog
import layerdiff.catalog.members
catalog.canonical("torchvision.ops.MLP"), catalog.layer("model.Net"), catalog.has("os.sep")
assert catalog.lookup._catalog.cache_info().currsize == 0
assert catalog.layer("torch.nn.Linear") and "torch" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
