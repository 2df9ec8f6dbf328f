"""Validates each text of a query once, as that takes longer than giving a cached answer.

Strawberry's own cache would keep the queries, which may be megabytes long and hold passwords.
"""

import hashlib
from collections.abc import Iterator

from cachetools import LRUCache
from strawberry.extensions import SchemaExtension

_valid: LRUCache[bytes, bool] = LRUCache(4096)
"""By the digest of the text, which is all that any rule looks at."""


class ValidateOnce(SchemaExtension):
    def on_validate(self) -> Iterator[None]:
        operation = self.execution_context
        digest = hashlib.sha256(str(operation.query).encode(errors="surrogatepass")).digest()
        if _valid.get(digest):
            operation.pre_execution_errors = []
        yield
        # None, if validation itself failed.
        if operation.pre_execution_errors == []:
            _valid[digest] = True
