"""What a block does, as one of 15 families or a neutral role."""

from enum import StrEnum


class Family(StrEnum):
    CONVOLUTION = "convolution"
    LINEAR = "linear"
    NORMALIZATION = "normalization"
    ACTIVATION = "activation"
    POOLING = "pooling"
    DROPOUT = "dropout"
    RECURRENT = "recurrent"
    ATTENTION = "attention"
    EMBEDDING = "embedding"
    PADDING = "padding"
    RESAMPLING = "resampling"
    SHAPE = "shape"
    DISTANCE = "distance"
    LOSS = "loss"
    ARITHMETIC = "arithmetic"

    INPUT = "input"
    OUTPUT = "output"
    CONTAINER = "container"
    COMPOSITE = "composite"
    UNCLASSIFIED = "unclassified"


class Modifier(StrEnum):
    LAZY = "lazy"
    QUANTIZED = "quantized"
    QAT = "qat"
