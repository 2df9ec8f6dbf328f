"""Compares two revisions of one model."""

from dataclasses import dataclass

from layerdiff.graph.changes import Change, NodePair, Status
from layerdiff.projection.publish import placed_nodes
from layerdiff.projection.root import trace_target
from layerdiff.projection.targets import Target
from layerdiff.projection.trace import Block
from layerdiff.review.accounting import Ledger, unresolved_edits
from layerdiff.review.alignment import grouped
from layerdiff.review.card_differences import card_findings
from layerdiff.review.correspondence import correspond
from layerdiff.review.declaration_differences import declaration_findings
from layerdiff.review.edits import find_edits
from layerdiff.review.findings import Finding, to_change
from layerdiff.review.interface import changed_defaults, interface_findings
from layerdiff.review.pairing import Pairing
from layerdiff.review.sides import Both, Side
from layerdiff.source.files import Definition
from layerdiff.source.reach import Dependencies


@dataclass
class Comparison:
    sides: Both[Side]
    changes: list[Change]
    node_pairs: dict[str, str]
    """From before ids to after ids."""
    statuses: dict[NodePair, Status]


def read_side(dependencies: Dependencies, target: Target) -> Side:
    codebase = dependencies.codebase
    definition, file = target.definition(codebase), target.file(codebase)
    named = (meaning for name in target.names for meaning in codebase.lookup(file, name))
    roots = [definition, *(meaning for meaning in named if isinstance(meaning, Definition))]
    return Side(dependencies, definition, dependencies.reach(roots), trace_target(codebase, target))


def compare(sides: Both[Side], targets: Both[Target]) -> Comparison:
    # An edited default lands on the root alone, so neither side may draw the class that it names.
    if unassumed := changed_defaults(Both(sides.before.trace, sides.after.trace)):
        for side, target in zip(sides, targets, strict=True):
            side.trace = trace_target(side.codebase, target, unassumed)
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
    nodes = _Nodes(pairing)
    groups = sorted(grouped(findings, lambda finding: finding.key).values(), key=nodes.order)
    changes = [to_change(group, nodes.covered(group)) for group in groups]
    changes += unresolved_edits(ledgers, edits, findings, pairing)
    return Comparison(sides, changes, nodes.pairs, nodes.statuses(findings))


class _Nodes:
    """The published nodes behind the cards and declarations that findings speak of."""

    def __init__(self, pairing: Pairing) -> None:
        self.ids: dict[Block, list[str]] = {}
        self.position: dict[Block, float] = {}
        placed = [list(placed_nodes(trace)) for trace in pairing.traces]
        for node, block in (*placed[0], *placed[1]):
            self.ids.setdefault(block, []).append(node.id)
        self.pairs = {
            old: new
            for _, block in placed[0]
            if block in pairing.counterpart
            for old, new in zip(
                self.ids[block], self.ids.get(pairing.counterpart[block], []), strict=False
            )
        }
        self.before_ids = {new: old for old, new in self.pairs.items()}
        self.position = {block: float(index) for index, (_, block) in enumerate(placed[1])}
        place = 0.0
        for _, block in placed[0]:
            # What was removed stands just after the last thing before it that is still there.
            other = pairing.counterpart.get(block)
            place = self.position[other] if other in self.position else place + 1e-6
            self.position[block] = place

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
