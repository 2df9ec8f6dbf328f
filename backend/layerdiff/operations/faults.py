"""A bug of ours, as a user is told of it. Its details may be private, so only the log has them."""

from layerdiff.errors import Refusal
from layerdiff.operations.context import current_id


class Fault(Refusal):
    code = "INTERNAL"

    @classmethod
    def masked(cls) -> "Fault":
        place = f", under {identity}" if (identity := current_id()) else ""
        return cls(f"Layerdiff failed unexpectedly; the log has the details{place}")
