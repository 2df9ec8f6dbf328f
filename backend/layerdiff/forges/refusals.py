"""What can go wrong with a forge."""

from layerdiff.errors import Refusal


class ForgeUnreachable(Refusal):
    """It gave no answer, or none that could be used."""

    code = "FORGE_UNREACHABLE"


class ForgeDenied(Refusal):
    """The token is missing, wrong, or not allowed to do this."""

    code = "FORGE_DENIED"


class TokenRefused(ForgeDenied):
    """The forge does not know the token at all."""


class ForgeNotFound(Refusal):
    code = "FORGE_NOT_FOUND"


class ForgeRateLimited(Refusal):
    code = "FORGE_RATE_LIMITED"

    def __init__(self, origin: str, seconds: int) -> None:
        super().__init__(origin, seconds)
        self.origin = origin
        self.seconds = seconds

    def __str__(self) -> str:
        return f"the rate limit of {self.origin} is spent; try again in {self.seconds:,} seconds"


class MissingRef(Refusal):
    """The forge does not have a commit or a branch, or has it no longer."""

    code = "MISSING_REF"


class NoPullRequests(Refusal):
    code = "NO_PULL_REQUESTS"


class MirrorUnavailable(Refusal):
    """The fault is on this machine, such as a full disk."""

    code = "MIRROR_UNAVAILABLE"
