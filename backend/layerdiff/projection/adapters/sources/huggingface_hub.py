"""The hub's mixin, which only saves and loads, and its validated fields, as plain ones."""

from dataclasses import field
from typing import Any


class PyTorchModelHubMixin:
    pass


ModelHubMixin = PyTorchModelHubMixin


def validated_field(validator: Any, **options: Any) -> Any:
    return field(**options)


def as_validated_field(validator: Any) -> Any:
    return field
