"""What an operator's card says."""

import re

from layerdiff.catalog.stems import stem

# By stem. Only names that read badly as plain words are listed.
TITLES = {
    # Elementwise
    "add": "Add",
    "sub": "Subtract",
    "rsub": "Subtract from",
    "mul": "Multiply",
    "div": "Divide",
    "floor_divide": "Floor divide",
    "pow": "Power",
    "neg": "Negate",
    "abs": "Absolute value",
    "sqrt": "Square root",
    "rsqrt": "Inverse square root",
    "exp": "Exponential",
    "log": "Logarithm",
    "sin": "Sine",
    "cos": "Cosine",
    "tan": "Tangent",
    "erf": "Error function",
    "lerp": "Blend",
    "addcmul": "Add product",
    "addcdiv": "Add quotient",
    "nan_to_num": "Replace NaN",
    # Comparisons and logic
    "eq": "Equal",
    "ne": "Not equal",
    "lt": "Less than",
    "le": "At most",
    "gt": "Greater than",
    "ge": "At least",
    "isnan": "Is NaN",
    "isinf": "Is infinite",
    "isfinite": "Is finite",
    "bitwise_and": "And",
    "bitwise_or": "Or",
    "bitwise_xor": "Exclusive or",
    "bitwise_not": "Invert",
    # Reductions
    "prod": "Product",
    "std": "Standard deviation",
    "var": "Variance",
    "amax": "Max",
    "amin": "Min",
    "argmax": "Index of max",
    "argmin": "Index of min",
    "argsort": "Sorting order",
    "cumsum": "Cumulative sum",
    "cumprod": "Cumulative product",
    "logsumexp": "Log-sum-exp",
    "topk": "Top k",
    # Merging and masking
    "cat": "Concatenate",
    "where": "Select by condition",
    "masked_fill": "Fill by mask",
    "masked_select": "Select by mask",
    "index_select": "Select by index",
    "tril": "Lower triangle",
    "triu": "Upper triangle",
    # Products and layers
    "matmul": "Matrix product",
    "mm": "Matrix product",
    "bmm": "Batched matrix product",
    "addmm": "Add matrix product",
    "baddbmm": "Add batched matrix product",
    "mv": "Matrix-vector product",
    "dot": "Dot product",
    "outer": "Outer product",
    "conv": "Convolution",
    "conv_transpose": "Transposed convolution",
    "scaled_dot_product_attention": "Scaled dot-product attention",
    "multi_head_attention_forward": "Multi-head attention",
    "one_hot": "One-hot",
    "logsigmoid": "Log sigmoid",
    # Indexing and views
    "getitem": "Slice",
    "setitem": "Assign slice",
    "t": "Transpose",
    "T": "Transpose",
    "mT": "Transpose",
    "H": "Conjugate transpose",
    "mH": "Conjugate transpose",
    "real": "Real part",
    "imag": "Imaginary part",
    # Casts, creation and the rest
    "to": "Convert",
    "type": "Cast",
    "type_as": "Cast like",
    "float": "Cast to float",
    "double": "Cast to double",
    "half": "Cast to half",
    "bfloat16": "Cast to bfloat16",
    "int": "Cast to int",
    "long": "Cast to long",
    "bool": "Cast to bool",
    "cpu": "Move to CPU",
    "cuda": "Move to CUDA",
    "arange": "Range",
    "eye": "Identity matrix",
    "rand": "Random uniform",
    "randn": "Random normal",
    "randint": "Random integers",
    "randperm": "Random permutation",
    "rand_like": "Random uniform like",
    "randn_like": "Random normal like",
    "kl_div": "KL divergence",
}

SIGNS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
    "floor_divide": "//",
    "remainder": "%",
    "pow": "**",
    "matmul": "@",
    "bitwise_and": "&",
    "bitwise_or": "|",
    "bitwise_xor": "^",
    "bitwise_left_shift": "<<",
    "bitwise_right_shift": ">>",
    "bitwise_not": "~",
    "neg": "-",
    "positive": "+",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
    "ne": "!=",
}
"""By stem, the operator of the language that a function stands behind."""

_SPELLINGS = "ReLU ReLU6 PReLU RReLU GELU SiLU ELU CELU SELU GLU RMS LP RNN GRU LSTM MSE NLL CTC L1"
_WORDS = {word.lower(): word for word in _SPELLINGS.split()} | {"avg": "average"}


def operator_title(canonical: str) -> str:
    name = stem(canonical)
    title = TITLES.get(name) or _in_words(name)
    if re.fullmatch(r"i?[rh]?fft[2n]?|i?stft|svd|qr|lu", name):
        title = name.upper()
    if dimensions := re.search(r"([123])d(?=$|_)", canonical):
        title += f" {dimensions[1]}D"
    if canonical.endswith("_") and not canonical.endswith("__"):
        title += " in place"
    return title


def _in_words(name: str) -> str:
    text = " ".join(_WORDS.get(word, word) for word in name.split("_"))
    return text[0].upper() + text[1:]
