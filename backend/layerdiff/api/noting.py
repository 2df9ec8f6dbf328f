"""Notes what each root field means for its request: for the log, the metrics and the transport."""

from collections.abc import Callable
from typing import Any

from strawberry.extensions import FieldExtension

from layerdiff.api.compression import allow_compression
from layerdiff.api.context import Info
from layerdiff.api.rules import WITHOUT_CREDENTIALS, Rule
from layerdiff.operations import metrics
from layerdiff.operations.requests import note


class Noting(FieldExtension):
    def __init__(self, field: str, rule: Rule | None, writes: bool) -> None:
        self._field = field
        self._writes = writes
        self._is_compressible = rule in WITHOUT_CREDENTIALS and not writes

    async def resolve_async(
        self, next_: Callable[..., Any], source: object, info: Info, **arguments: Any
    ) -> object:
        context = info.context
        context.is_writing |= self._writes
        context.fields = context.fields | {self._field}
        note(context.connection.scope, fields=",".join(sorted(context.fields)))
        allow_compression(context.connection.scope, self._is_compressible)
        with metrics.FIELD_SECONDS.labels(self._field).time():
            return await next_(source, info, **arguments)
