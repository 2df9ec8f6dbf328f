"""Lowers a target to a program. What cannot be reproduced is marked in it, and not refused here."""

from collections.abc import Iterator
from functools import partial

from layerdiff.export.lowering import hazards
from layerdiff.export.lowering.constructors import Builder
from layerdiff.export.lowering.entry import Inputs
from layerdiff.export.lowering.events import Drawn, Journal, note_at
from layerdiff.export.lowering.members import Tree
from layerdiff.export.lowering.pruning import prune
from layerdiff.export.lowering.recipes import Recipes
from layerdiff.export.lowering.recording import Recorder
from layerdiff.export.lowering.routines import Attempt, Writer
from layerdiff.export.lowering.scopes import Pass
from layerdiff.export.program import Action, Program, Routine, Step, all_units
from layerdiff.graph.nodes import Kind
from layerdiff.graph.records import Note
from layerdiff.projection.root import trace_target
from layerdiff.projection.targets import Target
from layerdiff.projection.trace import Card, Trace
from layerdiff.projection.values import MISSING, Module, Parameter
from layerdiff.source.codebase import Codebase


def lower(codebase: Codebase, target: Target, inputs: Inputs) -> tuple[Trace, Program]:
    journal = Journal()
    recorder = partial(Recorder, journal=journal, inputs=inputs)
    trace = trace_target(codebase, target, evaluator=recorder)
    assert trace.declaration.module
    tree = Tree(trace.declaration.module)
    saved = [item.value for listed in tree.members.values() for item in listed if item.is_saved]
    recipes = Recipes(journal, saved)
    unseen = _unseen(trace, journal)
    entry: Routine | None = None
    routines: dict[Module, list[Routine]] = {}
    failure = trace.weights and trace.weights.failure
    stops = [failure] if failure else trace.notes if trace.coverage.is_truncated else []
    doubts: list[Note] = []
    if trace.root in journal.calls:
        entry, routines = _routines(trace, journal, tree, recipes, unseen)
        entry.body[:0] = _held_tensors(trace, tree)
    else:
        doubts.append(note_at(trace.root.site, f"{trace.root.title} has no forward to follow"))
    unit = Builder(tree, recipes, routines).unit(tree.root)
    for part in all_units(unit):
        for routine in (part.constructor, *part.routines):
            prune(routine.body)
    doubts += unseen.values()
    doubts += hazards.doubts_about(trace, journal, tree)
    doubts += _unlike_weights(trace, tree)
    return trace, Program(unit, entry, stops, list(dict.fromkeys(doubts)), journal.fixed)


def _unseen(trace: Trace, journal: Journal) -> dict[Card, Note]:
    events = (event for listed in journal.frames.values() for event in listed)
    drawn = {event.card for event in events if isinstance(event, Drawn)}
    return {
        card: card.note or note_at(card.site, f"{card.title} is not one of torch's operations")
        for card in trace.root.walk()
        if card.is_call and card.kind in (Kind.OPAQUE, Kind.OPERATION, Kind.LAYER)
        if card not in drawn and card is not trace.root
    }


def _routines(
    trace: Trace, journal: Journal, tree: Tree, recipes: Recipes, unseen: dict[Card, Note]
) -> tuple[Routine, dict[Module, list[Routine]]]:
    """Each frame is first tried as a method. One that cannot be is written into its caller."""
    cards = set(trace.root.walk())
    waived = {
        condition
        for card in cards
        for condition in card.site.conditions
        if card.is_call and card.frame and condition not in card.conditions
    }
    inlined = {
        frame
        for frame, call in journal.calls.items()
        if frame not in cards or (call.result is MISSING and frame.frame)
    }
    while True:
        shared = Pass(journal, tree, recipes, unseen, inlined)
        attempt = Attempt(shared, trace, cards, waived)
        entry = Writer(attempt, trace.root, {}).write_entry()
        more = (shared.crossed - inlined) or (attempt.unreturnable - inlined)
        if not more:
            return entry, attempt.routines
        inlined |= more


def _held_tensors(trace: Trace, tree: Tree) -> Iterator[Step]:
    cards = {card.declaration: card for card in trace.root.walk() if not card.is_call}
    for held, home in tree.homes.items():
        if isinstance(held, Parameter) and held.declaration in cards:
            path = home.term(tree.home_path(tree.root, home.holder))
            yield Step(Action.SHOW, path, card=cards[held.declaration].id)


def _unlike_weights(trace: Trace, tree: Tree) -> Iterator[Note]:
    """The weights are worked out apart from this, so each is a check on the other."""
    weights, site = trace.weights, trace.root.site
    if weights is None:
        return
    if not weights.complete:
        yield from weights.notes or [note_at(site, "its weights are not known")]
        return
    own: set[str] = set()

    def visit(module: Module, prefix: str, around: tuple[Module, ...]) -> None:
        for member in tree.members[module]:
            value, key = member.value, f"{prefix}{member.key}"
            if isinstance(value, Module) and value not in around:
                visit(value, f"{key}.", (*around, value))
            elif member.is_saved:
                own.add(key)

    visit(tree.root, "", (tree.root,))
    for key in sorted(own ^ weights.state.keys()):
        yield note_at(site, f"the state_dict key {key} cannot be reproduced")
