"""Families and titles of ATen's operators, by the names of the functions that they stand behind."""

import re

from layerdiff.catalog.families import VARIANT, operator_family
from layerdiff.catalog.stems import stem
from layerdiff.catalog.titles import operator_title
from layerdiff.graph.families import Family

# Kernels whose names are not those of their functions.
_KERNELS = {
    r"(reflection|replication)_pad|pad_(circular|enum)": "pad",
    r"upsample_\w+": "interpolate",
    r"scaled_dot_product_\w+|(flash|efficient)_attention_forward": "scaled_dot_product_attention",
    r"multi_head_attention|transformer_encoder_layer_fwd": "multi_head_attention_forward",
    r"batch_norm_(legit|no_update|with_update|impl)\w*": "batch_norm",
    r"fused_rms_norm": "rms_norm",
    r"(slow_)?conv(olution)?_\w+|slow_conv": "convolution",
    r"rnn|rnn_layer|thnn_fused_lstm_cell": "lstm",
    r"thnn_fused_gru_cell": "gru",
    r"embedding_bag_\w+": "embedding_bag",
    r"trilinear": "bilinear",
    r"int_mm": "mm",
    r"log_sigmoid(_forward)?": "logsigmoid",
    r"(safe|masked)_softmax": "softmax",
    r"prelu_kernel": "prelu",
    r"rrelu_with_noise": "rrelu",
    r"fused_dropout": "dropout",
    r"cross_entropy_loss": "cross_entropy",
    r"(cdist|pdist)_forward|euclidean_dist": "cdist",
    r"im2col": "unfold",
    r"col2im": "fold",
    r"index": "getitem",
    r"index_put_impl": "index_put",
    r"alias|reshape_alias": "view",
    r"unique2|unique_dim": "unique",
    r"local_scalar_dense": "item",
    r"lift_fresh": "tensor",
}


def aten_function(operator: str) -> str:
    """`torch.pad` for `aten.reflection_pad2d.default`. Such a function need not exist."""
    name = VARIANT.sub("", stem(operator.split(".")[1]))
    name = re.sub(r"(?<=_loss)_forward$", "", name)
    name = next((known for kernel, known in _KERNELS.items() if re.fullmatch(kernel, name)), name)
    return "torch." + re.sub(r"^(linalg|fft|special)_", r"\1.", name)


def aten_family(operator: str) -> Family:
    return operator_family(aten_function(operator))


def aten_title(operator: str) -> str:
    in_place = "_" if operator.split(".")[1].endswith("_") else ""
    return operator_title(aten_function(operator) + in_place)
