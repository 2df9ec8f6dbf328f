"""What torch offers, as data: its layers and operators, without importing it.

`torch.json` is generated from real torch by `backend/tools/generate_catalog.py`. Families and
titles are judgements, so they are kept by hand in `families.py` and `titles.py`.
"""

from layerdiff.catalog.entries import Layer, Operator, Returns
from layerdiff.catalog.lookup import canonical, exported, has, layer, operator, torch_version
from layerdiff.catalog.signatures import Accepts, Parameter, Passing, Signature

__all__ = [
    "Accepts",
    "Layer",
    "Operator",
    "Parameter",
    "Passing",
    "Returns",
    "Signature",
    "canonical",
    "exported",
    "has",
    "layer",
    "operator",
    "torch_version",
]
