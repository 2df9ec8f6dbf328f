"""What can be wrong with a request to the portal."""

from layerdiff.errors import Refusal


class UnknownProject(Refusal):
    code = "UNKNOWN_PROJECT"

    @classmethod
    def named(cls, name: str) -> "UnknownProject":
        return cls(f"unknown project {name!r}")


class Unauthenticated(Refusal):
    code = "UNAUTHENTICATED"


class Forbidden(Refusal):
    code = "FORBIDDEN"


class NotFound(Refusal):
    """An id or a name of something stored, other than a project."""

    code = "NOT_FOUND"


class Conflict(Refusal):
    """It exists already, or someone else has changed it."""

    code = "CONFLICT"


class BadOverlay(Refusal):
    code = "BAD_OVERLAY"


class StaleSnapshot(Refusal):
    code = "STALE_SNAPSHOT"


class DeadlineExceeded(Refusal):
    code = "DEADLINE_EXCEEDED"


class WorkerCrashed(Refusal):
    code = "WORKER_CRASHED"
