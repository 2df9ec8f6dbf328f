"""Recording a forward call, and inferring shapes. Torch is loaded only when one of them runs.

The package can be called, as `layerdiff.capture(model, *args, **kwargs)`.
"""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from layerdiff.graph.captures import Capture


def capture(model: Any, /, *args: Any, **kwargs: Any) -> "Capture":
    """Records `model(*args, **kwargs)`, and leaves the model as it was.

    If the call raises, the capture ends at the failing card, and has the error.
    """
    return record(model, args, kwargs)


def record(
    model: Any,
    args: Sequence[Any] = (),
    kwargs: Mapping[str, Any] | None = None,
    *,
    root: str | os.PathLike[str] | None = None,
) -> "Capture":
    """As `capture`, with files named from `root`. By default that is the model's repository."""
    from layerdiff.capture.publishing import publish
    from layerdiff.capture.recorder.forward import record_call
    from layerdiff.capture.recorder.sources import Sources, project_root

    sources = Sources(project_root(model) if root is None else Path(root))
    return publish(record_call(model, tuple(args), dict(kwargs or {}), sources, None))


class _Callable(ModuleType):
    __call__ = staticmethod(capture)


sys.modules[__name__].__class__ = _Callable
