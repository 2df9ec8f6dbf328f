"""How a capture service is set up. A variable is `LAYERDIFF_CAPTURE_` and the field's name."""

import os
import shutil
import sys
from typing import Annotated

import msgspec

from layerdiff.variables import read_variables

SERVICE_PREFIX = "LAYERDIFF_CAPTURE_"

# The upper bound keeps megabytes within what the kernel's limits can hold.
_Positive = Annotated[int, msgspec.Meta(gt=0, le=10**9)]


class ServiceSettings(msgspec.Struct, frozen=True, kw_only=True):
    python: str = sys.executable
    """Has torch and the models' dependencies."""
    seconds: _Positive = 300
    memory_mb: _Positive = 4096
    """Of all a capture's processes together."""
    processes: _Positive = 128
    """Threads count too."""
    output_mb: _Positive = 256
    """What the model prints, and the recording."""
    scratch_mb: _Positive = 256
    """Of each folder that can be written."""
    at_once: _Positive = 2
    """Captures, and as many inferences of shapes beside them."""
    waiting: Annotated[int, msgspec.Meta(ge=0)] = 16
    """Requests of each kind that may wait for their turn."""


def variable(field: str) -> str:
    return SERVICE_PREFIX + field.upper()


def read_service_settings(**flags: object) -> ServiceSettings:
    """A flag that is None was not given."""
    values = read_variables(ServiceSettings, SERVICE_PREFIX, flags)
    if "python" in values:
        # Links stay as they are: a virtual environment's Python is one.
        named = os.path.expanduser(str(values["python"]))
        values["python"] = os.path.abspath(shutil.which(named) or named)
    return ServiceSettings(**values)  # type: ignore[arg-type]
