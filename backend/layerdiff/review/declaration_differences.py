"""What differs in the modules, parameters and attributes that a model declares."""

import ast
from collections.abc import Hashable, Iterator

from layerdiff.graph.changes import Field, Reason, Status
from layerdiff.graph.families import Family
from layerdiff.graph.nodes import Kind
from layerdiff.projection.captions import summarize
from layerdiff.projection.completion import UNDRAWN
from layerdiff.projection.publish import guard_texts
from layerdiff.projection.trace import Block, Card, Declaration
from layerdiff.projection.values import Role
from layerdiff.review.both import Both
from layerdiff.review.correspondence import identity_of
from layerdiff.review.findings import Finding
from layerdiff.review.pairing import Pairing
from layerdiff.review.wording import extent, source_field, unproven

_LISTED_ENTRIES = 6


def declaration_findings(pairing: Pairing, twins: dict[ast.stmt, ast.stmt]) -> Iterator[Finding]:
    rebuilt: set[Declaration] = set()
    for before, after in pairing.declarations.pairs.items():
        if after.owner and (finding := _modified(pairing, before, after)):
            is_unedited = after.site.statement in twins
            # An attribute or base that only keeps an argument says nothing that its module did not.
            if not (
                after.kind in UNDRAWN
                and (is_unedited or after.site.statement is after.owner.site.statement)
                and after.owner in rebuilt
            ):
                yield finding
            rebuilt.add(after)
        elif finding := _reordered(pairing, before, after):
            yield finding
    for index, lone in enumerate((pairing.declarations.removed, pairing.declarations.added)):
        for declaration in lone:
            assert declaration.owner
            if not (declaration.owner.owner and pairing.is_replaced(declaration.owner)):
                yield _one_sided(pairing, declaration, index)
    for old, new in pairing.declarations.unresolved:
        yield _unresolved(pairing, Both(old, new))


def key_of(pairing: Pairing, declaration: Declaration, index: int) -> Hashable:
    """The place in the source that a declaration, its alternatives and its copies share."""
    owner = declaration.owner
    if owner is None:
        return "root"
    if declaration.name is None:
        sides = pairing.tile(declaration, index)
        places = [
            (side.created.span, side.site.span) for side in sides if isinstance(side, Declaration)
        ]
        return *places, sides.before is None, sides.after is None
    namesakes = _namesakes(pairing, declaration, index)
    return declaration.name, *(side[0].site.span if side else None for side in namesakes)


def _namesakes(pairing: Pairing, declaration: Declaration, index: int) -> Both[list[Declaration]]:
    assert declaration.owner
    owners = pairing.tile(declaration.owner, index)
    found = (
        [child for child in owner.children if declaration.name and child.name == declaration.name]
        if isinstance(owner, Declaration)
        else []
        for owner in owners
    )
    return Both(*found)


def _modified(pairing: Pairing, before: Declaration, after: Declaration) -> Finding | None:
    reasons: list[Reason] = []
    fields = pairing.argument_fields(before, after)
    if fields:
        is_value = after.kind is Kind.ATTRIBUTE and not after.type
        reasons.append(Reason.DECLARATION if is_value else Reason.ARGUMENTS)
    if identity_of(before) != identity_of(after):
        reasons.append(Reason.TYPE)
        shared = [item for item in fields if item.before is not None and item.after is not None]
        names = [_type_name(before), _type_name(after)]
        if names[0] == names[1]:
            names = [before.type, after.type]
        fields = [Field("type", *names), *shared]
    if conditions := pairing.condition_fields(before, after):
        reasons.append(Reason.CONDITION)
    if not reasons:
        return None
    is_ambiguous = before.is_ambiguous or after.is_ambiguous
    finding = Finding(
        key=key_of(pairing, after, 1),
        status=Status.UNRESOLVED if is_ambiguous else Status.MODIFIED,
        reasons=reasons,
        fields=fields + conditions,
        subject=after,
        spans=Both(before.site.span, after.site.span),
        by_place=before in pairing.declarations.by_place,
        message="Assigned more than once, so the edit is not matched" if is_ambiguous else "",
    )
    for index, declaration in enumerate((before, after)):
        _explain(finding, declaration, index)
        own: list[Block] = [declaration, *pairing.cards_of.get(declaration, ())]
        if pairing.is_replaced(declaration):
            own += [
                block for block in pairing.drawn(declaration) if block not in pairing.counterpart
            ]
        finding.tiles += [pairing.tile(block, index) for block in own]
    return finding


def _reordered(pairing: Pairing, before: Declaration, after: Declaration) -> Finding | None:
    """Entries that changed places. Where they are called, the edges already show it."""
    entries = [child for child in before.children if child.name is None]
    moved = [pairing.counterpart[child] for child in entries if child in pairing.counterpart]
    kept = set(moved)
    is_called = any(
        isinstance(block, Card) and block.is_call
        for child in entries
        for block in pairing.cards_of.get(child, ())
    )
    if is_called or moved == [child for child in after.children if child in kept]:
        return None
    texts = (", ".join(_type_name(child) for child in side.children) for side in (before, after))
    return Finding(
        key=key_of(pairing, after, 1),
        status=Status.MODIFIED,
        reasons=[Reason.DECLARATION],
        fields=[Field("order", *texts)],
        subject=after,
        spans=Both(before.site.span, after.site.span),
        tiles=[pairing.tile(block, 1) for block in (after, *pairing.cards_of.get(after, ()))],
    )


def _one_sided(pairing: Pairing, declaration: Declaration, index: int) -> Finding:
    assert declaration.owner
    owners = pairing.tile(declaration.owner, index)
    if pairing.is_truncated or any(isinstance(o, Declaration) and o.is_open for o in owners):
        finding = _unresolved(
            pairing, Both([], [declaration]) if index else Both([declaration], [])
        )
        finding.message = "Declared on one side, but the module's declarations are not all known"
        return finding
    namesakes = _namesakes(pairing, declaration, index)
    listed = [namesakes[side] or ([declaration] if side == index else []) for side in (0, 1)]
    finding = Finding(
        key=key_of(pairing, declaration, index),
        status=Status.ADDED if index else Status.REMOVED,
        reasons=[Reason.DECLARATION],
        subject=declaration,
        spans=Both(*(extent([item.site for item in side]) for side in listed)),
        tiles=[pairing.tile(block, index) for block in pairing.drawn(declaration)],
    )
    if all(namesakes):
        finding.status, finding.subject = Status.MODIFIED, namesakes.after[0]
        finding.fields = [
            Field("declaration", *("; ".join(map(_described, side)) for side in namesakes))
        ]
    else:
        text = "; ".join(map(_described, namesakes[index] or [declaration]))
        finding.fields = [
            Field("declaration", None, text) if index else Field("declaration", text, None)
        ]
    for inner in declaration.walk():
        _explain(finding, inner, index)
        for card in pairing.cards_of.get(inner, ()):
            finding.explain_whole(index, card)
        finding.explain(index, (condition.statement for condition in inner.conditions))
    return finding


def _unresolved(pairing: Pairing, sides: Both[list[Declaration]]) -> Finding:
    sites = Both(*([item.site for item in side] for side in sides))
    spans = Both(*map(extent, sites))
    finding = Finding(
        key=spans,
        status=Status.UNRESOLVED,
        reasons=[Reason.DECLARATION],
        fields=[source_field(sites)],
        subject=(sides.after or sides.before)[0],
        message=unproven(*sides),
        spans=spans,
    )
    for index, side in enumerate(sides):
        for declaration in side:
            _explain(finding, declaration, index)
            drawn = list(pairing.drawn(declaration))
            finding.tiles += [pairing.tile(block, index) for block in drawn]
            pairing.unresolved.update(block for block in drawn if isinstance(block, Card))
    return finding


def _explain(finding: Finding, declaration: Declaration, index: int) -> None:
    sites = [declaration.created, declaration.site, *declaration.assignments]
    if declaration.name is None and declaration.owner:
        sites.append(declaration.owner.created)  # Where the entries are listed.
    finding.explain(index, (site.statement for site in sites))
    finding.explain(
        index,
        (
            condition.statement
            for condition in declaration.conditions
            if Reason.CONDITION in finding.reasons
        ),
    )


def _type_name(declaration: Declaration) -> str:
    if "value" in declaration.arguments and not declaration.type:
        return declaration.arguments["value"].text
    if declaration.type.startswith("torch.nn."):
        return f"nn.{declaration.type.rpartition('.')[2]}"
    return (
        declaration.module.cls.name
        if declaration.module and declaration.module.cls
        else declaration.type
    )


def _described(declaration: Declaration) -> str:
    text = _type_name(declaration)
    if declaration.family is Family.CONTAINER:
        text += f"({', '.join(map(_type_name, declaration.children[:_LISTED_ENTRIES]))}"
        text += ", …)" if len(declaration.children) > _LISTED_ENTRIES else ")"
    elif declaration.type:
        text += f"({summarize(declaration.arguments)})"
    guards = guard_texts([item for item in declaration.undecided if item.role is Role.BRANCH])
    return f"{text} if {' and '.join(guards)}" if guards else text
