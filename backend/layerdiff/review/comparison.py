"""Compares two revisions of one model."""

from collections.abc import Callable
from functools import cache

import msgspec

from layerdiff.graph.changes import Change, NodePair, Status
from layerdiff.graph.families import Family
from layerdiff.projection.publish import placed_ids
from layerdiff.projection.root import trace_target
from layerdiff.projection.targets import Target
from layerdiff.projection.trace import Block, Declaration, Reading
from layerdiff.review.accounting import Ledger, unresolved_edits
from layerdiff.review.alignment import grouped
from layerdiff.review.both import Both
from layerdiff.review.card_differences import card_findings
from layerdiff.review.correspondence import correspond
from layerdiff.review.declaration_differences import declaration_findings
from layerdiff.review.edits import find_edits
from layerdiff.review.findings import Finding, to_change
from layerdiff.review.interface import common_reading, interface_findings
from layerdiff.review.pairing import Pairing
from layerdiff.review.sides import Revision, Side
from layerdiff.source.impact import definition_at


class Comparison(msgspec.Struct):
    sides: Both[Side]
    changes: list[Change]
    statuses: dict[NodePair, Status]
    nodes: "Callable[[], _Nodes]"
    """Made on request, as a model without findings needs them only for its picture."""

    @property
    def node_pairs(self) -> dict[str, str]:
        """From before ids to after ids."""
        return self.nodes().pairs


def read_side(
    revision: Revision, target: Target, reading: Reading | None = None, *, forward: bool = True
) -> Side:
    definition = target.definition(revision.source)
    trace = trace_target(revision.source, target, reading, forward=forward)
    evaluated = (definition_at(revision.index, key) for key in sorted(trace.coverage.definitions))
    roots = (*revision.named_by(target), *filter(None, evaluated))
    return Side(revision, target, definition, revision.dependencies.reach(roots), trace)


def compare(sides: Both[Side]) -> Comparison:
    reading = common_reading(Both(sides.before.trace, sides.after.trace))
    # A configured target assumes no default class, so only its options can need a second reading.
    if reading and (reading.options or not sides.after.target.is_configured):
        for side in sides:
            side.trace = trace_target(side.revision.source, side.target, reading)
    traces = Both(sides.before.trace, sides.after.trace)
    edits = find_edits(sides)
    pairing = Pairing(traces, correspond(traces, edits))
    ledgers = Both(
        *(Ledger(side, [edit[i] for edit in edits.edits]) for i, side in enumerate(sides))
    )
    findings = [
        *interface_findings(traces),
        *declaration_findings(pairing, edits.twins),
        *card_findings(pairing, lambda card, index: ledgers[index].hidden_edits(card)),
    ]
    if not edits.edits and traces.before.coverage.is_filled_like(traces.after.coverage):
        findings = []  # The same source means the same, however far each evaluation got.
    nodes = cache(lambda: _Nodes(pairing))
    groups = list(grouped(findings, lambda finding: finding.key).values())
    groups.sort(key=lambda group: nodes().order(group))
    changes = [to_change(group, nodes().covered(group)) for group in groups]
    changes += unresolved_edits(ledgers, edits, findings, pairing)
    return Comparison(sides, changes, nodes().statuses(findings) if findings else {}, nodes)


class _Nodes:
    """The published nodes behind the cards and declarations that findings speak of."""

    def __init__(self, pairing: Pairing) -> None:
        self.ids: dict[Block, list[str]] = {}
        self.position: dict[Block, float] = {}
        placed = [list(placed_ids(trace)) for trace in pairing.traces]
        for node, block in (*placed[0], *placed[1]):
            self.ids.setdefault(block, []).append(node)
        self.pairs = {
            old: new
            for _, block in placed[0]
            if block in pairing.counterpart
            for old, new in zip(
                self.ids[block], self.ids.get(pairing.counterpart[block], []), strict=False
            )
        }
        # A container is a card where it is called, and only a frame where it is looped over.
        for before, after in pairing.declarations.pairs.items():
            if after.family is Family.CONTAINER and (before in self.ids) != (after in self.ids):
                sides = (self._of(pairing, before), self._of(pairing, after))
                self.pairs.update(zip(*sides, strict=False))
        self.before_ids = {new: old for old, new in self.pairs.items()}
        self.position = {block: float(index) for index, (_, block) in enumerate(placed[1])}
        place = float(len(placed[1]))
        for _, block in reversed(placed[0]):
            # What was removed stands just before the next thing that is still there.
            other = pairing.counterpart.get(block)
            place = self.position[other] if other in self.position else place - 1e-6
            self.position[block] = place

    def _of(self, pairing: Pairing, declaration: Declaration) -> list[str]:
        blocks = (declaration, *pairing.cards_of.get(declaration, ()))
        return [
            node
            for block in blocks
            if block not in pairing.counterpart or block is declaration
            for node in self.ids.get(block, ())
        ]

    def order(self, group: list[Finding]) -> tuple[bool, float]:
        """Reading order: along the data flow, then what has no card."""
        places = [
            self.position[block]
            for finding in group
            for tile in finding.tiles
            for block in tile
            if block in self.position
        ]
        return not places, min(places, default=0)

    def covered(self, group: list[Finding]) -> list[NodePair]:
        pairs: dict[NodePair, None] = {}
        for before, after in (tile for finding in group for tile in finding.tiles):
            for old in self.ids.get(before, ()) if before else ():
                pairs[NodePair(old, self.pairs.get(old))] = None
            for new in self.ids.get(after, ()) if after else ():
                pairs[NodePair(self.before_ids.get(new), new)] = None
        return list(pairs)

    def statuses(self, findings: list[Finding]) -> dict[NodePair, Status]:
        statuses: dict[NodePair, Status] = {}
        for finding in sorted(findings, key=lambda item: item.status is not Status.INPUTS):
            for pair in self.covered([finding]):
                if finding.status is Status.UNRESOLVED or (pair.before and pair.after):
                    statuses[pair] = finding.status
                else:
                    statuses[pair] = Status.ADDED if pair.after else Status.REMOVED
        return statuses
