"""Edits to the parameters of a model's constructor and `forward`, which land on its root."""

import ast
from collections.abc import Iterator

from layerdiff.graph.changes import Field, Reason, Status
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Span
from layerdiff.projection.symbols import describe, is_constant
from layerdiff.projection.trace import Reading, Trace
from layerdiff.projection.values import Function
from layerdiff.review.both import Both
from layerdiff.review.findings import Finding
from layerdiff.review.wording import cover
from layerdiff.source.syntax import defaults, parameters

_REQUIRED = "(required)"


def common_reading(traces: Both[Trace]) -> Reading | None:
    """How both sides must be read again, if they were not read alike.

    An edited default lands on the root alone, so neither side may draw the class that it names.
    And an annotation, which is no change, must not turn an input into a setting on one side only.
    """
    old_inputs, new_inputs = (
        {card.title for card in trace.root.children if card.kind is Kind.INPUT} for trace in traces
    )
    unassumed: set[str] = set()
    options: set[str] = set()
    for old, new in _entries(traces):
        shared = _spellings(old).keys() & _spellings(new).keys()
        if new.name == "__init__":
            unassumed = {
                name for name in shared if _default_key(old, name) != _default_key(new, name)
            }
        else:
            options = shared & (old_inputs ^ new_inputs)
    return Reading(frozenset(unassumed), frozenset(options)) if unassumed or options else None


def interface_findings(traces: Both[Trace]) -> Iterator[Finding]:
    inputs = {
        card.title.lstrip("*")
        for trace in traces
        for card in trace.root.children
        if card.kind is Kind.INPUT
    }
    for functions in _entries(traces):
        old, new = (_spellings(function) for function in functions)
        # An input that comes, goes or is renamed has a card of its own.
        lone = (old.keys() ^ new.keys()) - (inputs if functions.after.name != "__init__" else set())
        edited = {
            name
            for name in old.keys() & new.keys()
            if _default_key(functions.before, name) != _default_key(functions.after, name)
        }
        names = [name for name in new | old if name in lone | edited]
        fields = [
            Field(name, *(_default_text(function, name) for function in functions))
            for name in names
        ]
        shared = [
            [spelling for name, spelling in side.items() if name in old and name in new]
            for side in (old, new)
        ]
        if shared[0] != shared[1]:
            fields.append(Field("parameters", *(", ".join(side) for side in shared)))
        owner = "Constructor" if functions.after.name == "__init__" else "forward"
        finding = Finding(
            key=("interface", owner),
            status=Status.MODIFIED,
            reasons=[Reason.DEFAULT] * bool(edited)
            + [Reason.DECLARATION] * (len(fields) > len(edited)),
            fields=fields,
            subject=traces.after.root,
            spans=Both(*(_span(function, names) for function in functions)),
            tiles=[Both(traces.before.root, traces.after.root)],
            message=f"{owner} {'default' if len(fields) == len(edited) else 'parameters'} changed",
        )
        if fields:
            yield finding


def _entries(traces: Both[Trace]) -> Iterator[Both[Function]]:
    for old in traces.before.entries:
        for new in traces.after.entries:
            if (old.name == "__init__") == (new.name == "__init__"):
                yield Both(old, new)


def _spellings(function: Function) -> dict[str, str]:
    """Each parameter after `self`, spelled so that how it is passed shows."""
    signature = function.node.args
    marks = {signature.vararg: "*", signature.kwarg: "**"} | dict.fromkeys(
        signature.kwonlyargs, "*, "
    )
    return {item.arg: marks.get(item, "") + item.arg for item in parameters(signature)[1:]}


def _has(function: Function, name: str) -> bool:
    return name in _spellings(function)


def _default_key(function: Function, name: str) -> str | None:
    return describe(function.defaults[name]).key if name in function.defaults else None


def _default_text(function: Function, name: str) -> str | None:
    if not _has(function, name):
        return None
    node = defaults(function.node.args).get(name)
    if node is None:
        return (
            _spellings(function)[name]
            if _spellings(function)[name][:2] in ("**", "*" + name[0])
            else _REQUIRED
        )
    # A constant's name hides an edit to it, but `8 / 3` reads better than its value.
    is_named = any(isinstance(part, ast.Name) for part in ast.walk(node))
    value = function.defaults.get(name, node)
    return (
        describe(value).text
        if is_named and value is not node and is_constant(value)
        else ast.unparse(node)
    )


def _span(function: Function, names: list[str]) -> Span | None:
    file, signature = function.scope.file, function.node.args
    spans = (
        file.span(item, defaults(signature).get(item.arg))
        for item in parameters(signature)
        if item.arg in names
    )
    return cover(spans) or cover(file.span(item) for item in parameters(signature))
