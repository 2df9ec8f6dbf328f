"""A difference before it is merged with its copies and published as a change."""

import ast
from collections.abc import Hashable, Iterable

import msgspec

from layerdiff.graph.changes import Change, Field, NodePair, Reason, Status
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Span
from layerdiff.projection.publish import path_of
from layerdiff.projection.trace import Block, Card, Declaration
from layerdiff.review.both import Both

_MESSAGES = {
    Reason.TYPE: "Replaced",
    Reason.DEFAULT: "Default changed",
    Reason.ARGUMENTS: "Arguments changed",
    Reason.CONDITION: "Execution condition changed",
    Reason.HELPER: "Helper implementation changed",
    Reason.EXPRESSION: "Expression changed",
    Reason.DECLARATION: "Declaration changed",
    Reason.INPUTS: "Inputs changed",
}


class Finding(msgspec.Struct, eq=False, kw_only=True):
    key: Hashable
    """Findings with one key come from one place in the source, and so make one change."""
    status: Status
    reasons: list[Reason] = msgspec.field(default_factory=list)
    fields: list[Field] = msgspec.field(default_factory=list)
    subject: Block
    spans: Both[Span | None]
    tiles: list[Both[Block | None]] = msgspec.field(default_factory=list)
    explains: Both[set[ast.stmt]] = msgspec.field(
        default_factory=lambda: Both[set[ast.stmt]](set(), set())
    )
    """The statements whose edits it shows."""
    message: str = ""
    by_place: bool = False

    def explain(self, index: int, statements: Iterable[ast.stmt | None]) -> None:
        self.explains[index].update(filter(None, statements))

    def explain_whole(self, index: int, card: Card) -> None:
        """A card that only one side has shows its statement, and the tests around it."""
        self.explain(index, [card.site.statement, *(item.statement for item in card.conditions)])


def to_change(findings: list[Finding], nodes: list[NodePair]) -> Change:
    """One change for all copies of a site. The most telling copy speaks for them."""
    lead = min(findings, key=_rank)
    reasons = [reason for reason in _MESSAGES if any(reason in item.reasons for item in findings)]
    fields: dict[str, Field] = {}
    for finding in (lead, *findings):
        for item in finding.fields:
            fields.setdefault(item.name, item)
    if "declaration" in fields:
        fields.pop("condition", None)  # The alternatives are listed with their conditions.
    unshown = [
        name for name, item in fields.items() if item.before == item.after and name != "source"
    ]
    message = lead.message or _message(lead.status, reasons)
    if unshown and lead.subject.kind is not Kind.OUTPUT:
        # Written alike on both sides, so old and new would only puzzle.
        verbs = "read the same but are" if unshown[1:] else "reads the same but is"
        message += f"; {', '.join(unshown)} {verbs} computed differently"
    subject = lead.subject
    path = _path(subject)
    place_of = _within if path is None else _path
    places = list(dict.fromkeys(filter(None, (place_of(item.subject) for item in findings))))
    return Change(
        status=lead.status,
        reasons=reasons,
        kind=subject.kind,
        path=path,
        type=subject.type,
        title=subject.title,
        within=_within(subject),
        places=places if len(places) > 1 else [],
        message=message,
        fields=[item for name, item in fields.items() if name not in unshown],
        before=lead.spans.before,
        after=lead.spans.after,
        nodes=nodes,
        matched_by_place=lead.by_place,
    )


def statement_change(title: str, source: Field, spans: Both[Span | None]) -> Change:
    """An edit that no card stands for."""
    verb = "Edited" if all(spans) else "Added" if spans.after else "Removed"
    return Change(
        status=Status.UNRESOLVED,
        reasons=[Reason.EXPRESSION],
        kind=Kind.STATEMENT,
        path=None,
        type="statement",
        title=title,
        message=f"{verb}, with an effect that the graph does not show",
        fields=[source],
        before=spans.before,
        after=spans.after,
        nodes=[],
    )


def _rank(finding: Finding) -> tuple[bool, ...]:
    lists_alternatives = any(item.name == "declaration" for item in finding.fields)
    return (
        finding.status is Status.INPUTS,
        isinstance(finding.subject, Card),
        not lists_alternatives,
    )


def _path(subject: Block) -> str | None:
    declaration = subject.declaration if isinstance(subject, Card) else subject
    assert declaration is None or isinstance(declaration, Declaration)
    return path_of(subject, declaration)


def _within(subject: Block) -> str | None:
    frame = subject.frame if isinstance(subject, Card) else None
    return frame.declaration.path or None if frame and frame.declaration else None


def _message(status: Status, reasons: list[Reason]) -> str:
    if status in (Status.ADDED, Status.REMOVED):
        return status.title()
    # These two only say where an edit is, which a more exact reason makes plain.
    exact: list[Reason] = [
        reason for reason in reasons if reason not in (Reason.EXPRESSION, Reason.DECLARATION)
    ]
    shown = exact if set(exact) - {Reason.INPUTS} else reasons
    if Reason.TYPE in shown:
        shown = [reason for reason in shown if reason is not Reason.ARGUMENTS]
    return "; ".join(_MESSAGES[reason] for reason in shown).capitalize()
