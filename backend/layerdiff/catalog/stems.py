"""The part of a name that all forms of one operation share."""

import re


def stem(dotted: str) -> str:
    """Drop the namespace, the number of dimensions and the marks of a variant.

    `torch.nn.functional.max_pool2d_with_indices` gives `max_pool`, `torch.Tensor.add_` gives
    `add`, and `torch.nn.modules.conv.LazyConv2d` gives `Conv`.
    """
    name = dotted.rpartition(".")[2].strip("_")
    return re.sub(r"^Lazy|_?[123N]d(?=$|_)|_with_indices$", "", name)
