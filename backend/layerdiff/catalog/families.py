"""Which family each torch layer and operator belongs to.

The tables list stems (see `stems.py`), so one word covers the function, the method, the in-place
form and every number of dimensions. ATen names its operators with the same words. What is not
listed stays unclassified, as creation, casts and `nn.Identity` do on purpose.
"""

import re

from layerdiff.catalog.stems import stem
from layerdiff.graph.families import Family, Modifier

LAYERS = {
    Family.CONVOLUTION: "Conv ConvTranspose",
    Family.LINEAR: "Linear Bilinear NonDynamicallyQuantizableLinear",
    Family.NORMALIZATION: """
        BatchNorm SyncBatchNorm InstanceNorm LayerNorm GroupNorm RMSNorm LocalResponseNorm
        CrossMapLRN NormBase
    """,
    Family.ACTIVATION: """
        CELU ELU GELU GLU Hardshrink Hardsigmoid Hardswish Hardtanh LeakyReLU LogSigmoid LogSoftmax
        Mish PReLU RReLU ReLU ReLU6 SELU SiLU Sigmoid Softmax Softmin Softplus Softshrink Softsign
        Tanh Tanhshrink Threshold
    """,
    Family.POOLING: """
        AvgPool MaxPool MaxUnpool AdaptiveAvgPool AdaptiveMaxPool FractionalMaxPool LPPool
    """,
    Family.DROPOUT: "Dropout AlphaDropout FeatureAlphaDropout",
    Family.RECURRENT: "RNN GRU LSTM RNNCell GRUCell LSTMCell RNNBase RNNCellBase",
    Family.ATTENTION: """
        MultiheadAttention Transformer TransformerEncoder TransformerDecoder
        TransformerEncoderLayer TransformerDecoderLayer
    """,
    Family.EMBEDDING: "Embedding EmbeddingBag",
    Family.PADDING: "CircularPad ConstantPad ReflectionPad ReplicationPad ZeroPad",
    Family.RESAMPLING: "Upsample UpsamplingBilinear UpsamplingNearest",
    Family.SHAPE: "Flatten Unflatten Fold Unfold PixelShuffle PixelUnshuffle ChannelShuffle",
    Family.DISTANCE: "CosineSimilarity PairwiseDistance",
    Family.CONTAINER: """
        Container Sequential ModuleList ModuleDict ParameterList ParameterDict DataParallel
        DistributedDataParallel
    """,
    Family.COMPOSITE: "Module",
}

OPERATORS = {
    Family.CONVOLUTION: "conv conv_transpose conv_tbc convolution convolution_transpose",
    Family.LINEAR: """
        linear bilinear matmul mm bmm mv dot vdot vecdot inner outer ger einsum tensordot kron
        addmm addbmm baddbmm addmv addr chain_matmul multi_dot matrix_power grouped_mm scaled_mm
        scaled_grouped_mm smm dsmm hsmm spmm hspmm sspaddmm
    """,
    Family.NORMALIZATION: """
        batch_norm instance_norm layer_norm group_norm rms_norm local_response_norm normalize
        renorm
    """,
    Family.ACTIVATION: """
        celu elu gelu glu hardshrink hardsigmoid hardswish hardtanh leaky_relu logsigmoid
        log_softmax mish prelu rrelu relu relu6 selu silu sigmoid expit softmax softmin softplus
        softshrink softsign tanh tanhshrink threshold gumbel_softmax
    """,
    Family.POOLING: """
        avg_pool max_pool max_unpool adaptive_avg_pool adaptive_max_pool fractional_max_pool lp_pool
    """,
    Family.DROPOUT: "dropout alpha_dropout feature_dropout feature_alpha_dropout",
    Family.RECURRENT: "rnn_relu rnn_tanh gru lstm rnn_relu_cell rnn_tanh_cell gru_cell lstm_cell",
    Family.ATTENTION: "scaled_dot_product_attention multi_head_attention_forward flex_attention",
    Family.EMBEDDING: "embedding embedding_bag one_hot",
    Family.PADDING: "pad constant_pad_nd",
    Family.RESAMPLING: """
        interpolate upsample upsample_bilinear upsample_nearest grid_sample grid_sampler affine_grid
    """,
    Family.SHAPE: """
        view view_as reshape reshape_as flatten unflatten ravel squeeze unsqueeze atleast
        permute transpose swapaxes movedim t T mT H mH adjoint
        expand expand_as broadcast_to broadcast_tensors repeat repeat_interleave tile meshgrid
        chunk split split_with_sizes tensor_split hsplit vsplit dsplit unbind
        contiguous as_strided resize resize_as
        getitem setitem slice narrow select gather take take_along_dim index_select masked_select
        scatter index_put index_copy put select_scatter slice_scatter diagonal_scatter
        roll flip fliplr flipud rot90 fftshift ifftshift diag diagonal diag_embed diagflat
        block_diag fold unfold pixel_shuffle pixel_unshuffle channel_shuffle
        real imag view_as_real view_as_complex
    """,
    Family.DISTANCE: "cosine_similarity pairwise_distance cdist pdist dist",
    Family.LOSS: """
        cross_entropy linear_cross_entropy binary_cross_entropy binary_cross_entropy_with_logits
        kl_div
    """,
    Family.ARITHMETIC: """
        add sub rsub mul div floor_divide remainder fmod pow float_power neg positive reciprocal
        addcmul addcdiv lerp abs sign sgn signbit copysign heaviside sqrt rsqrt square hypot
        exp exp2 expm1 log log2 log10 log1p logit logaddexp logaddexp2 xlogy ldexp frexp
        sin cos tan asin acos atan atan2 sinh cosh asinh acosh atanh sinc deg2rad rad2deg
        erf erfc erfinv lgamma digamma polygamma mvlgamma igamma igammac i0 gcd lcm
        floor ceil round trunc frac clamp clamp_min clamp_max nan_to_num
        angle conj conj_physical polar complex cross stft istft

        eq ne lt le gt ge isclose isnan isinf isposinf isneginf isfinite isin
        maximum minimum fmax fmin logical_and logical_or logical_xor logical_not
        bitwise_and bitwise_or bitwise_xor bitwise_not bitwise_left_shift bitwise_right_shift

        sum nansum mean nanmean prod max min amax amin aminmax argmax argmin median nanmedian mode
        std var std_mean var_mean norm frobenius_norm nuclear_norm logsumexp all any count_nonzero
        quantile nanquantile trace cumsum cumprod cummax cummin logcumsumexp diff gradient
        trapezoid cumulative_trapezoid cov corrcoef bincount histc histogram
        sort argsort msort topk kthvalue unique unique_consecutive bucketize searchsorted
        nonzero argwhere det logdet slogdet inverse pinverse cholesky qr svd matrix_exp
        lu lu_solve cholesky_solve cholesky_inverse triangular_solve svd_lowrank pca_lowrank
        trapz sum_to_size segment_reduce histogramdd isreal nextafter

        cat stack hstack vstack dstack column_stack where masked_fill masked_scatter index_fill
        fill_diagonal index_add index_reduce scatter_add scatter_reduce tril triu
    """,
}

# Whatever these namespaces offer is mathematics, unless it is listed above or only creates.
_MATHEMATICS = ("torch.linalg.", "torch.fft.", "torch.special.")
_CREATION = ("fftfreq", "rfftfreq", "vander")
VARIANT = re.compile(r"^(cudnn|miopen|mkldnn|quantized|native|unsafe)_|_copy$")
"""What marks another kernel for the same operation."""


def _by_stem(table: dict[Family, str]) -> dict[str, Family]:
    return {name: family for family, names in table.items() for name in names.split()}


_LAYER_FAMILIES = _by_stem(LAYERS)
_OPERATOR_FAMILIES = _by_stem(OPERATORS)


def layer_family(canonical: str) -> Family:
    """The family of a class that is known to be torch's own."""
    if ".intrinsic." in canonical:
        return Family.COMPOSITE
    name = stem(canonical)
    return _LAYER_FAMILIES.get(name, Family.LOSS if name.endswith("Loss") else Family.UNCLASSIFIED)


def layer_modifier(canonical: str) -> Modifier | None:
    *packages, name = canonical.split(".")
    if "qat" in packages:
        return Modifier.QAT
    if "quantized" in packages or "quantizable" in packages:
        return Modifier.QUANTIZED
    return Modifier.LAZY if name.lstrip("_").startswith("Lazy") else None


def operator_family(canonical: str) -> Family:
    """The family of a function or method that is known to be torch's own."""
    name = stem(canonical)
    for form in (name, VARIANT.sub("", name)):
        if form in _OPERATOR_FAMILIES:
            return _OPERATOR_FAMILIES[form]
    if name.endswith("_loss"):
        return Family.LOSS
    if canonical.startswith(_MATHEMATICS) and name not in _CREATION:
        return Family.ARITHMETIC
    return Family.UNCLASSIFIED
