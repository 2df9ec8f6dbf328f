"""Which declarations of the source can have made what a capture has at each registered path."""

from collections.abc import Iterator
from typing import NamedTuple

from layerdiff.graph.captures import Capture
from layerdiff.graph.nodes import Node
from layerdiff.review.alignment import grouped
from layerdiff.review.placing.likeness import fits_path, has_arguments, has_class, paths_of
from layerdiff.review.trees import Tree


class Member(NamedTuple):
    """A captured node below an instance of the reviewed class."""

    node: Node
    instance: list[str]
    steps: list[str]
    """Of its path from the instance."""


class Declarations:
    def __init__(self, source: Tree, capture: Capture, instances: list[Node]) -> None:
        self._source = source
        declared = [node for node in source.nodes.values() if node.path]
        self._declared = grouped(declared, lambda node: node.path)
        self._patterns = {node.path for node in declared if node.path and "*" in node.path}
        self._types = {node.path: node.type for node in capture.nodes}
        if capture.weights:  # It also has the modules that were not called.
            self._types |= {module.path: module.type for module in capture.weights.modules}
        roots = {path for instance in instances for path in paths_of(instance)}
        self.members: dict[str, list[Member]] = {}
        """By their paths from the instance."""
        for node in capture.nodes:
            for steps in (path.split(".") for path in paths_of(node) if path):
                for depth in range(len(steps)):
                    if ".".join(steps[:depth]) in roots:
                        member = Member(node, steps[:depth], steps[depth:])
                        self.members.setdefault(".".join(member.steps), []).append(member)

    def at(self, pattern: str) -> Iterator[Member]:
        for path in self.members if "*" in pattern else [pattern]:
            if fits_path(pattern, path):
                yield from self.members.get(path, ())

    def makers(self, member: Member) -> list[Node]:
        path = ".".join(member.steps)
        patterns = [path, *(each for each in self._patterns if fits_path(each, path))]
        found = (node for each in patterns for node in self._declared.get(each, ()))
        return fitting([node for node in found if self._has_owners(node, member)], member.node)

    def namesakes(self, declared: Node) -> list[Node]:
        """Itself, and the alternatives that other branches of its constructor declare."""
        found = self._declared.get(declared.path, ())
        return [node for node in found if node.parent == declared.parent] or [declared]

    def _has_owners(self, declared: Node, member: Member) -> bool:
        """Another class may have an attribute of the same name."""
        for frame in self._source.lineage(declared):
            if frame.path and (declared.path or "").startswith(f"{frame.path}."):
                steps = member.instance + member.steps[: frame.path.count(".") + 1]
                if not has_class(frame, self._types.get(".".join(steps), "")):
                    return False
        return True


def fitting(declared: list[Node], captured: Node) -> list[Node]:
    """Those that can have made it. A caller may replace a class that is only a default."""
    fits = [node for node in declared if node.assumed or has_class(node, captured.type)]
    return [node for node in fits if has_arguments(node, captured)] or fits
