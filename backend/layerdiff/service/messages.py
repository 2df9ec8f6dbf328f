"""What the service answers, beside captures and shapes."""

import msgspec

MAX_SHAPES_BYTES = 64 * 2**20
"""Of a request, and of its answer."""


class Health(msgspec.Struct, frozen=True):
    problem: str | None
    """Why captures are refused. Shapes need no sandbox."""


class Refused(msgspec.Struct, frozen=True):
    code: str
    message: str
