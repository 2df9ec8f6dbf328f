"""The tensors that constructors compute: their shapes, and their contents when these are small."""

from layerdiff.arrays.array import UNKNOWN, Array
from layerdiff.arrays.data_types import DataType, data_type
from layerdiff.arrays.dispatch import apply, attribute, layer_output

__all__ = ["UNKNOWN", "Array", "DataType", "apply", "attribute", "data_type", "layer_output"]
