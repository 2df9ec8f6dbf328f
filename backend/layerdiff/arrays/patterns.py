"""The patterns of einops, such as `b (h w) c -> b c h w`."""

import math
import re
from functools import partial

from layerdiff.arrays.array import Array, require
from layerdiff.arrays.reshaping import expand, permute, reshape
from layerdiff.arrays.rules import integer, rule

_GROUP = re.compile(r"\(([^()]*)\)|([^\s()]+)")


def _groups(side: str, spare: int) -> list[list[str]]:
    """The axes in each dimension. An ellipsis becomes `spare` axes, and a 1 none."""
    require(not _GROUP.sub("", side).strip() and side.count("...") <= 1)
    hidden = [f"...{index}" for index in range(spare)]
    groups: list[list[str]] = []
    for inner, single in _GROUP.findall(side):
        names = [name for name in (single or inner).split() if name != "1"]
        require(all(name == "..." or name.isidentifier() or name.isdecimal() for name in names))
        if single == "...":
            groups += [[name] for name in hidden]
        else:
            groups.append(
                [each for name in names for each in (hidden if name == "..." else [name])]
            )
    return groups


def _rearrange(repeats: bool, x: Array, pattern: str, /, **given: object) -> Array:
    require(len(pattern) < 1000)
    left, right = pattern.split("->")
    require(("..." in left) == ("..." in right))
    require(not re.search(r"\([^)]*\.", left))
    spare = x.rank - len(_groups(left, 0))
    sources, targets = _groups(left, spare), _groups(right, spare)
    lengths = {name: integer(length) for name, length in given.items()}
    for group, total in zip(sources, x.shape, strict=True):
        known = math.prod(lengths.get(name, 1) for name in group)
        if missing := [name for name in group if name not in lengths]:
            (name,) = missing
            require(not name.isdecimal())
            lengths[name] = total // known
        require(math.prod(lengths[name] for name in group) == total)
    # Each number is an axis of its own, even if it is written twice.
    for place, group in enumerate(targets):
        for index, name in enumerate(group):
            if name.isdecimal():
                group[index] = f"{place}:{index}"
                lengths[group[index]] = int(name)
    old, new = ([name for group in side for name in group] for side in (sources, targets))
    require(len(set(old)) == len(old) and sorted(new) == sorted(lengths))
    require(repeats or len(old) == len(new))
    result = reshape(x, [lengths[name] for name in old])
    result = permute(result, [old.index(name) for name in new if name in old])
    result = reshape(result, [lengths[name] if name in old else 1 for name in new])
    result = expand(result, [lengths[name] for name in new])
    return reshape(result, [math.prod(lengths[name] for name in group) for group in targets])


rule(("einops", "einops.einops"), "rearrange")(partial(_rearrange, False))
rule(("einops", "einops.einops"), "repeat")(partial(_rearrange, True))
