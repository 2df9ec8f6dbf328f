"""Whether two views of one memory share an element, so that a write to one changes the other."""

from typing import NamedTuple

_TRIES = 10_000


class Region(NamedTuple):
    """In bytes. The last axis is that of one element's bytes."""

    offset: int
    sizes: tuple[int, ...]
    strides: tuple[int, ...]


def overlap(first: Region, second: Region) -> bool:
    """Looks for an index into each that gives one address. True if that takes too long."""
    if 0 in first.sizes or 0 in second.sizes:
        return False
    # For each stride, how many steps the first can be ahead of the second, at least and at most.
    steps: dict[int, list[int]] = {}
    for side, region in enumerate((second, first)):
        for size, stride in zip(region.sizes, region.strides, strict=True):
            if stride:
                steps.setdefault(stride, [0, 0])[side] += size - 1 if side else 1 - size
    axes = sorted(steps.items(), reverse=True)
    pending = [(0, second.offset - first.offset)]
    tries = 0
    while pending and tries < _TRIES:
        axis, distance = pending.pop()
        if axis == len(axes):
            return distance == 0
        stride, (fewest, most) = axes[axis]
        low, high = (sum(later * ends[side] for later, ends in axes[axis + 1 :]) for side in (0, 1))
        counts = range(
            max(fewest, -((high - distance) // stride)), min(most, (distance - low) // stride) + 1
        )
        tries += len(counts)
        pending += ((axis + 1, distance - count * stride) for count in counts[:_TRIES])
    return bool(pending)
