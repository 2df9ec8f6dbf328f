"""Read and review PyTorch models as graphs, from source, without running them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from layerdiff.capture import capture
else:
    from layerdiff import capture

__all__ = ["capture"]
