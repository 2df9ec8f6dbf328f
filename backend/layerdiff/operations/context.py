"""What the current work belongs to, such as a request or a job. Each log line carries it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType

REQUEST_ID_HEADER = "X-Request-Id"

# Not structlog's own, which the pool's processes would have to import.
_labels: ContextVar[Mapping[str, str]] = ContextVar("labels", default=MappingProxyType({}))


@contextmanager
def labelled(**labels: str) -> Iterator[None]:
    token = _labels.set({**_labels.get(), **labels})
    try:
        yield
    finally:
        _labels.reset(token)


def current_labels() -> dict[str, str]:
    return dict(_labels.get())


def current_id() -> str | None:
    """What to search the logs for."""
    labels = _labels.get()
    return labels.get("request_id") or labels.get("job_id")
