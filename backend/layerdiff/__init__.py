"""Read and review PyTorch models as graphs, from source, without running them."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from layerdiff.capture import capture
    from layerdiff.captures.pushing import Pushed
    from layerdiff.graph.captures import Capture
else:
    from layerdiff import capture

__all__ = ["capture", "push"]


def push(
    recorded: "Capture | str | PathLike[str]", url: str, /, *, token: str | None = None
) -> "Pushed":
    """Stores a capture, or its file, in the project whose page is at `url`.

    The token is `LAYERDIFF_TOKEN` by default. Raises a `Refusal` that names the cause.
    """
    from layerdiff.capture.files import load_capture
    from layerdiff.captures.pushing import Destination

    destination = Destination.parse(url, token)
    if isinstance(recorded, str | PathLike):
        recorded = load_capture(recorded)
    destination.check()
    return destination.push(recorded)
