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


class TryLater(Refusal):
    """The same request should succeed after `seconds`."""

    def __init__(self, cause: str, seconds: int) -> None:
        super().__init__(f"{cause}; try again in {seconds} second{'s' * (seconds != 1)}")
        self.seconds = seconds


class ServerBusy(TryLater):
    code = "SERVER_BUSY"

    def __init__(self, seconds: int) -> None:
        super().__init__("the server has more models to read than its queue holds", seconds)


class DeadlineExceeded(Refusal):
    code = "DEADLINE_EXCEEDED"


class WorkerCrashed(Refusal):
    code = "WORKER_CRASHED"
