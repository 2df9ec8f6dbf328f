"""Whether the call that was chosen for a model builds or runs each of its changes."""

import ast
from functools import cached_property

from msgspec.structs import replace

from layerdiff.graph.changes import Change, Reason
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Span
from layerdiff.graph.weights import CallOrigin
from layerdiff.projection.trace import Reading
from layerdiff.review.both import Both
from layerdiff.review.builds import SMALL, Build
from layerdiff.review.choice import Built
from layerdiff.review.comparison import read_side
from layerdiff.review.sides import Side
from layerdiff.review.unseen import hidden_lines
from layerdiff.source.files import SourceFile
from layerdiff.source.syntax import FunctionNode, children


def mark_reached(
    changes: list[Change], sides: Both[Side], built: Built, is_edited: bool
) -> list[Change]:
    """`sides` are those that the changes were found between."""
    runs = [
        _Run(side, build, is_edited or len(build.weights.modules) <= SMALL)
        for side, build in zip(sides, built.builds, strict=True)
        if build and build.side
    ]
    if len(runs) < 2:
        return changes

    def reached(change: Change) -> bool | None:
        if change.path == "" and change.kind is not Kind.STATEMENT:
            # The call may pass the very parameter whose default was edited.
            return built.origin is CallOrigin.DEFAULTS or None
        # The call of a helper says nothing of the edited lines inside it.
        is_hidden = change.reasons == [Reason.HELPER]
        if sides.after.target.is_configured and change.kind is not Kind.STATEMENT:
            return None if is_hidden else True
        answers = []
        for run, span in ((runs[1], change.after), (runs[0], change.before)):
            answers += [run.reaches(change, span)] if span else []
            if True in answers:
                return None if is_hidden else True
        return None if None in answers or not answers else False

    return [
        change if change.reached else replace(change, reached=reached(change)) for change in changes
    ]


class _Run:
    def __init__(self, compared: Side, build: Build, may_run_forward: bool) -> None:
        self.compared, self.build, self.may_run_forward = compared, build, may_run_forward

    @cached_property
    def _constructed(self) -> Side:
        side, revision = self.build.side, self.compared.revision
        if side and side.revision is revision:
            return side
        return read_side(revision, self.build.target, forward=False)

    @cached_property
    def _called(self) -> Side:
        """With the optional arguments of `forward` left open: any caller may pass them."""
        return read_side(self.compared.revision, self.build.target, Reading(binds_defaults=False))

    @cached_property
    def _hidden(self) -> set[ast.AST]:
        """The statements that code which was not followed may run."""
        side = self._called
        hiding = {(card.hides, card.receiver) for card in side.trace.root.walk() if card.hides}
        hiding.add((tuple(side.trace.coverage.escaped), None))
        return {line.statement for item in hiding for line in hidden_lines(side, *item)}

    def _may_construct(self, place: "_Place") -> bool:
        """A build that serves both sides runs the same functions in each. That spares another."""
        assert self.build.side
        if self.build.side.revision is self.compared.revision or not place.is_in_body:
            return True
        called = self.build.side.trace.coverage.called_names
        return place.function is None or place.function.name in called

    def reaches(self, change: Change, span: Span) -> bool | None:
        if (file := self.compared.revision.source.file(span.file)) is None:
            return None
        place = _Place(file, span)
        if self._may_construct(place) and place.is_run_by(self._constructed):
            return True
        is_placed = change.kind is not Kind.STATEMENT
        is_entered = place.function in self.compared.trace.coverage.called
        if not (place.nodes and self.build.weights.complete):
            return None
        if place.function and place.function.name == "__init__":
            if change.path or place.function in self._constructed.trace.coverage.called:
                return False
        if not (self.may_run_forward and (is_entered or place.is_run_by(self.compared))):
            return None
        coverage = self._called.trace.coverage
        if place.is_run_by(self._called):
            return True
        if coverage.is_truncated or not self._hidden.isdisjoint(place.statements):
            return None
        # A method that nothing calls, such as `generate`, is not switched off by the call.
        return False if is_placed or place.function in coverage.called else None


class _Place:
    """The syntax under a span."""

    def __init__(self, file: SourceFile, span: Span) -> None:
        self.nodes: list[ast.AST] = []
        """Those that start inside it, and whose evaluation is recorded."""
        self.statements: list[ast.stmt] = []
        """Those that it touches."""
        self.function: FunctionNode | None = None
        """The innermost one around it."""
        start, end = (span.line, span.column), (span.end_line, span.end_column)
        pending: list[ast.AST] = list(file.tree.body)
        for node in pending:
            if isinstance(node, ast.arg):
                # A parameter is in use when its function is.
                if self.function and file.span(node) == span:
                    self.nodes.append(self.function)
                continue
            if isinstance(node, ast.stmt | ast.expr):
                if node.lineno > span.end_line or (node.end_lineno or 0) < span.line:
                    continue
                own = file.span(node)
                if isinstance(node, ast.stmt):
                    self.statements.append(node)
                if isinstance(node, FunctionNode) and (own.line, own.column) < start:
                    self.function = node
                is_inside = start <= (own.line, own.column) < end
                # A statement that merely starts with the span may run without it.
                is_whole = hasattr(node, "body") or (own.end_line, own.end_column) <= end
                if is_inside and is_whole and isinstance(node, ast.stmt | ast.Name | ast.Constant):
                    self.nodes.append(node)
            pending += children(node)
        self.is_in_body = self.function is not None and span.line >= self.function.body[0].lineno

    def is_run_by(self, side: Side) -> bool:
        coverage = side.trace.coverage
        return any(
            node in (coverage.called if isinstance(node, FunctionNode) else coverage.visited)
            for node in self.nodes
        )
