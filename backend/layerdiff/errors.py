"""Refusals: bad input that the user can fix, each told in one line."""


class Refusal(Exception):
    """The request cannot be answered. `code` is the stable name that GraphQL clients see."""

    code = "REFUSED"


class NotARepository(Refusal):
    code = "NOT_A_REPOSITORY"


class UnknownRevision(Refusal):
    code = "UNKNOWN_REVISION"


class UnknownTarget(Refusal):
    code = "UNKNOWN_TARGET"


class UnreadableFile(Refusal):
    """A file that is absent, too large, binary or not valid Python."""

    code = "UNREADABLE_FILE"

    def __init__(self, file: str, reason: str, line: int = 1) -> None:
        # All three go to the base class so that the error can cross a process boundary.
        super().__init__(file, reason, line)
        self.file = file
        self.reason = reason
        self.line = line

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.reason}"


class NotExportable(Refusal):
    """A model with a part that exported code could not reproduce exactly."""

    code = "NOT_EXPORTABLE"


class BadInputs(Refusal):
    """An argument list for `forward` that is not understood, or does not fit its parameters."""

    code = "BAD_INPUTS"


class ShapesUnavailable(Refusal):
    """Torch is not installed, or the process that infers shapes gave no answer."""

    code = "SHAPES_UNAVAILABLE"


class BadCapture(Refusal):
    """A capture file that is invalid, truncated, too large or of a newer format."""

    code = "BAD_CAPTURE"


class CaptureFailed(Refusal):
    """The model could not be imported or built, or its process ended without a recording."""

    code = "CAPTURE_FAILED"


class PushFailed(Refusal):
    """A portal cannot be reached, or refuses the token, the project or the capture."""

    code = "PUSH_FAILED"


class BadArgument(Refusal):
    code = "BAD_ARGUMENT"
