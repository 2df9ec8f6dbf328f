"""What differs in the calls that `forward` makes, and in their connections."""

import ast
from collections.abc import Callable, Hashable, Iterator

from layerdiff.graph.changes import Field, Reason, Status
from layerdiff.graph.nodes import Kind
from layerdiff.projection.trace import Card
from layerdiff.review.both import Both
from layerdiff.review.correspondence import identity_of
from layerdiff.review.declaration_differences import key_of
from layerdiff.review.findings import Finding
from layerdiff.review.pairing import Pairing
from layerdiff.review.wording import extent, inputs_field, source_field, unproven

HiddenEdits = Callable[[Card, int], set[ast.stmt]]
"""The edited statements that a card of one side hides."""


def card_findings(pairing: Pairing, hidden_edits: HiddenEdits) -> Iterator[Finding]:
    lone = Both(
        *(
            [card for card in side if card.frame not in pairing.replacement]
            for side in (pairing.cards.removed, pairing.cards.added)
        )
    )
    gaps = [
        Both(old, new)
        for old, new in pairing.cards.unresolved
        if old[0].frame not in pairing.replacement
    ]
    if pairing.is_truncated:
        gaps += [Both([card], []) for card in lone.before] + [
            Both([], [card]) for card in lone.after
        ]
        lone = Both([], [])
    # These come first, as edges that touch them do not count.
    for gap in gaps:
        yield _unresolved(pairing, gap)
    for index, side in enumerate(lone):
        for card in side:
            yield _one_sided(pairing, card, index)
    for before, after in pairing.cards.pairs.items():
        if after.frame and (finding := _modified(pairing, before, after, hidden_edits)):
            yield finding


def _modified(
    pairing: Pairing, before: Card, after: Card, hidden_edits: HiddenEdits
) -> Finding | None:
    reasons: list[Reason] = []
    is_same_type = identity_of(before) == identity_of(after)
    # A frame's arguments are not its own: the cards inside it show what becomes of them.
    is_comparable = after.declaration is None or Kind.MODULE not in (before.kind, after.kind)
    fields = pairing.argument_fields(before, after) if is_comparable else []
    if fields:
        reasons.append(Reason.ARGUMENTS)
    if not is_same_type and after.declaration is None:
        reasons.append(Reason.TYPE)
        fields.insert(0, Field("type", before.type, after.type))
    if before.kind is Kind.INPUT and before.title != after.title:
        reasons.append(Reason.DECLARATION)
        fields.append(Field("name", before.title, after.title))
    if reasons and after.declaration is None and after.kind is not Kind.INPUT:
        reasons.append(Reason.EXPRESSION)
    if conditions := pairing.condition_fields(before, after):
        reasons.append(Reason.CONDITION)
    hidden = Both(hidden_edits(before, 0), hidden_edits(after, 1))
    if any(hidden):
        reasons.append(Reason.HELPER)
    status = Status.MODIFIED if reasons else Status.INPUTS
    if pairing.inputs_differ(before, after):
        reasons.append(Reason.INPUTS)
    if not reasons:
        return None
    finding = Finding(
        key=_key(pairing, before, after),
        status=status,
        reasons=reasons,
        fields=fields + conditions,
        subject=after,
        spans=Both(before.site.span, after.site.span),
        tiles=[Both(before, after)],
        explains=hidden,
        by_place=before in pairing.cards.by_place and status is Status.MODIFIED,
    )
    if Reason.INPUTS in reasons and (sources := inputs_field(before, after)):
        finding.fields.append(sources)
    if after.kind is Kind.OUTPUT and fields:
        finding.message = "Returns a different structure" + "; inputs changed" * (
            Reason.INPUTS in reasons
        )
    for index, card in enumerate((before, after)):
        finding.explain(index, [card.site.statement] if fields else [])
        finding.explain(index, (item.statement for item in card.conditions if conditions))
    return finding


def _key(pairing: Pairing, before: Card, after: Card) -> Hashable:
    if after.declaration:
        return key_of(pairing, after.declaration, 1)
    return before.site.span, after.site.span, after.kind is Kind.OUTPUT


def _one_sided(pairing: Pairing, card: Card, index: int) -> Finding:
    finding = Finding(
        key=(index, card.site.span, card.declaration and card.declaration.site.span),
        status=Status.ADDED if index else Status.REMOVED,
        reasons=[Reason.DECLARATION if card.kind is Kind.INPUT else Reason.EXPRESSION],
        subject=card,
        spans=Both(None, card.site.span) if index else Both(card.site.span, None),
        tiles=[pairing.tile(inner, index) for inner in card.walk()],
    )
    if card.declaration:
        finding.message = "Call added" if index else "Call removed"
    finding.explain_whole(index, card)
    return finding


def _unresolved(pairing: Pairing, gap: Both[list[Card]]) -> Finding:
    sites = Both(*([card.site for card in side] for side in gap))
    spans = Both(*map(extent, sites))
    finding = Finding(
        key=(Status.UNRESOLVED, spans),
        status=Status.UNRESOLVED,
        reasons=[Reason.EXPRESSION],
        fields=[source_field(sites)],
        subject=(gap.after or gap.before)[0],
        spans=spans,
        message=unproven(*gap),
    )
    for index, side in enumerate(gap):
        inside = [inner for card in side for inner in card.walk()]
        finding.tiles += [pairing.tile(card, index) for card in inside]
        for card in side:
            finding.explain_whole(index, card)
        pairing.unresolved.update(inside)
    return finding
