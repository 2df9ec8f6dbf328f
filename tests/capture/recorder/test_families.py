"""A module, its function and its operator share a family, in source and in a capture."""

import pytest

from layerdiff.catalog.aten import aten_family
from layerdiff.graph.families import Family
from tests.capture.recorder.recorded import recorded
from tests.export.small_models import snapshot_for
from tests.support.well_formed import checked_graph

NEUTRAL = {Family.INPUT, Family.OUTPUT, Family.CONTAINER, Family.COMPOSITE, Family.UNCLASSIFIED}
PARAMETERS = "x, weight, image, kernel, ids, target, state, gates"
CALL = """
    torch.randn(4, 4), torch.randn(4, 4), torch.randn(1, 4, 4, 4), torch.randn(4, 4, 1, 1),
    torch.tensor([0, 1, 2, 3]), torch.randn(4, 4), torch.randn(4, 4), torch.randn(12, 4)
"""
# The layer and what it is called with, the function, and the operator.
FORMS = {
    Family.CONVOLUTION: (
        "Conv2d(4, 4, 1)",
        "image",
        "F.conv2d(image, kernel)",
        "convolution.default(image, kernel, None, [1, 1], [0, 0], [1, 1], False, [0, 0], 1)",
    ),
    Family.LINEAR: ("Linear(4, 4)", "x", "F.linear(x, weight)", "linear.default(x, weight)"),
    Family.NORMALIZATION: (
        "LayerNorm(4)",
        "x",
        "F.layer_norm(x, (4,))",
        "native_layer_norm.default(x, [4], None, None, 1e-5)",
    ),
    Family.ACTIVATION: ("GELU()", "x", "F.gelu(x)", "gelu.default(x)"),
    Family.POOLING: (
        "MaxPool2d(2)",
        "image",
        "F.max_pool2d(image, 2)",
        "max_pool2d_with_indices.default(image, [2, 2])",
    ),
    Family.DROPOUT: ("Dropout()", "x", "F.dropout(x)", "native_dropout.default(x, 0.5, True)"),
    Family.RECURRENT: (
        "GRUCell(4, 4)",
        "x",
        "torch.gru_cell(x, state, gates, gates)",
        "gru_cell.default(x, state, gates, gates)",
    ),
    Family.ATTENTION: (
        "MultiheadAttention(4, 2)",
        "x, x, x",
        "F.scaled_dot_product_attention(image, image, image)",
        "_scaled_dot_product_flash_attention_for_cpu.default(image, image, image)",
    ),
    Family.EMBEDDING: (
        "Embedding(4, 4)",
        "ids",
        "F.embedding(ids, weight)",
        "embedding.default(weight, ids)",
    ),
    Family.PADDING: (
        "ReflectionPad2d(1)",
        "image",
        "F.pad(image, (1, 1, 1, 1), mode='reflect')",
        "reflection_pad2d.default(image, [1, 1, 1, 1])",
    ),
    Family.RESAMPLING: (
        "Upsample(scale_factor=2)",
        "image",
        "F.interpolate(image, scale_factor=2)",
        "upsample_nearest2d.default(image, [8, 8])",
    ),
    Family.SHAPE: ("Flatten()", "image", "torch.flatten(image, 1)", "view.default(image, [1, 64])"),
    Family.DISTANCE: (
        "CosineSimilarity()",
        "x, target",
        "F.cosine_similarity(x, target)",
        "cosine_similarity.default(x, target)",
    ),
    Family.LOSS: ("MSELoss()", "x, target", "F.mse_loss(x, target)", "mse_loss.default(x, target)"),
    Family.ARITHMETIC: (None, None, "torch.add(x, target)", "add.Tensor(x, target)"),
}


def families(graph):
    return [node.family for node in graph.nodes if node.kind in ("layer", "operation")]


def test_every_family_is_listed():
    assert set(FORMS) == set(Family) - NEUTRAL
    assert len(FORMS) == 15


@pytest.mark.parametrize("family", FORMS)
def test_equivalent_forms_share_a_family(family, tmp_path):
    layer, operands, function, operator = FORMS[family]
    # Torch has no layer that is plain arithmetic, so there it is Python's own operator.
    calls = [f"self.layer({operands})" if layer else "x + target", function]
    case = {"parameters": PARAMETERS, "init": f"self.layer = nn.{layer or 'Identity()'}"}
    case["forward"] = f"return {', '.join(calls)}, torch.ops.aten.{operator}"

    capture = recorded(tmp_path, CALL, **case)

    assert families(capture) == [family] * 3, capture.notes
    assert families(checked_graph(snapshot_for(case), "model.py:Net"))[:2] == [family] * 2
    assert aten_family(f"aten.{operator.partition('(')[0]}") is family
