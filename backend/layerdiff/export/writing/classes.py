"""Makes one class of the units that differ only in constants, which become its arguments."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from layerdiff import catalog
from layerdiff.export import program
from layerdiff.export.program import SELF, Action, Form, Routine, Slot, Step, Term, Unit, outline
from layerdiff.export.writing.inlining import inline
from layerdiff.export.writing.loops import roll_copies
from layerdiff.export.writing.methods import Methods
from layerdiff.export.writing.naming import name_variables, unused_name
from layerdiff.graph.families import Family

_HOLE = Term(Form.UNKNOWN)
Column = tuple[Term, ...]
"""The constant that each unit of a class has in one place."""


@dataclass
class Class:
    name: str
    base: Term
    constructor: Routine
    methods: list[Routine]

    @property
    def routines(self) -> list[Routine]:
        return [self.constructor, *self.methods]

    def rewrite(self, rule: Callable[[Term, Routine], Term | None]) -> None:
        """Visits the terms in the same order for all classes that look alike."""
        self.base = self.base.rewritten(lambda term: rule(term, self.constructor))
        for routine in self.routines:
            program.rewrite(routine.body, lambda term, inside=routine: rule(term, inside))  # type: ignore[misc]

    @property
    def terms(self) -> Iterator[Term]:
        yield from self.base.walk()
        for routine in self.routines:
            for slot in routine.slots:
                yield from slot.default.walk() if slot.default else ()
            for step in program.all_steps(routine.body):
                yield from step.terms


def classes_for(root: Unit, reserved: set[str]) -> list[Class]:
    """Each class after those that it builds, so the model's is the last."""
    units = list(program.all_units(root))
    reserved = reserved | {unit.name for unit in units}
    methods = Methods(units, reserved)
    levels: dict[int, list[Unit]] = {}
    heights: dict[Unit, int] = {}
    for unit in units:
        built = (term.value for term in _draft(unit, []).terms if term.form is Form.BUILD)
        heights[unit] = 1 + max((heights[child] for child in built), default=0)
        levels.setdefault(heights[unit], []).append(unit)
    taken = reserved.difference(unit.name for unit in units)
    root_name = unused_name(root.name, taken, "")
    taken.add(root_name)
    calls: dict[Unit, Term] = {}
    classes: list[Class] = []
    for height in sorted(levels):
        groups: dict[object, dict[Unit, Class]] = {}
        for unit in levels[height]:
            draft = _draft(unit, methods.of(unit))
            draft.rewrite(lambda term, _: calls[term.value] if term.form is Form.BUILD else None)
            draft.base = roll_copies(draft.base)
            if unit.is_container and not draft.methods and not draft.constructor.body:
                calls[unit] = draft.base
                continue
            inline(draft.constructor)
            name_variables(draft.constructor, reserved)
            groups.setdefault(_look(draft), {})[unit] = draft
        for group in groups.values():
            merged, columns = _merged(group, reserved)
            merged.name = root_name if root in group else unused_name(merged.name, taken, "")
            taken.add(merged.name)
            classes.append(merged)
            for row, unit in enumerate(group):
                given = [
                    Term(Form.KEYWORD, name, (columns[name][row], *filter(None, [slot.default])))
                    for slot in merged.constructor.slots
                    for name in slot.variable.variables
                ]
                calls[unit] = program.call(Term(Form.GLOBAL, merged.name), *given)
    return classes


def _draft(unit: Unit, methods: list[Routine]) -> Class:
    return Class(unit.name, unit.base, unit.constructor, methods)


def _may_vary(term: Term) -> bool:
    """Numbers, sequences of them, and the class of an activation."""
    if term.form is Form.GLOBAL and (layer := catalog.layer(term.name)):
        return layer.family is Family.ACTIVATION
    if term.form is Form.LIST:
        return bool(term.parts) and all(
            part.form is Form.CONSTANT and _may_vary(part) for part in term.parts
        )
    items = term.value if isinstance(term.value, tuple) else (term.value,)
    return term.form is Form.CONSTANT and all(isinstance(item, int | float) for item in items)


def _look(draft: Class) -> object:
    def blank(term: Term) -> Term | None:
        return _HOLE if _may_vary(term) else None

    routines = (
        (routine.name, tuple(slot.variable for slot in routine.slots), outline(routine.body, blank))
        for routine in draft.routines
    )
    return draft.name, draft.base.rewritten(blank), *routines


class _Place(NamedTuple):
    """A constant, and what the call that it is in knows of it."""

    term: Term
    label: str
    default: Term | None


def _places(draft: Class) -> list[_Place]:
    found: list[_Place] = []

    def visit(term: Term, label: str, default: Term | None) -> None:
        if _may_vary(term):
            found.append(_Place(term, "activation" if term.form is Form.GLOBAL else label, default))
            return
        layer = catalog.layer(term.parts[0].name) if term.form is Form.CALL else None
        labels = ["", *(parameter.name for parameter in layer.signature)] if layer else []
        if term.form is Form.REPEAT:
            labels = ["", "depth"]
        for position, part in enumerate(term.parts):
            if term.form is Form.KEYWORD:
                visit(part, term.name, term.parts[1] if len(term.parts) > 1 else None)
            else:
                visit(part, labels[position] if position < len(labels) else label, None)

    def rule(term: Term, _: Routine) -> Term:
        visit(term, "", None)
        return term

    draft.rewrite(rule)
    return found


def _merged(group: dict[Unit, Class], reserved: set[str]) -> tuple[Class, dict[str, Column]]:
    """The first draft with a parameter for each constant that varies, and what each unit passes."""
    merged = next(iter(group.values()))
    if len(group) == 1:
        return merged, {}
    rows = [_places(draft) for draft in group.values()]
    columns = [tuple(place.term for place in same) for same in zip(*rows, strict=True)]
    labels: dict[Column, str] = {}
    defaults: dict[Column, Term | None] = {}
    for column, place in zip(columns, rows[0], strict=True):
        if len(set(column)) > 1:
            labels[column] = labels.get(column) or place.label
            is_usual = place.default in column and place.term.form is Form.CONSTANT
            defaults[column] = defaults.get(column) or (place.default if is_usual else None)
    taken = reserved | {
        term.name for term in merged.terms if term.form in (Form.VARIABLE, Form.ATTRIBUTE)
    }
    taken |= {name for unit in group for name in unit.members}
    taken |= {method.name for method in merged.methods}
    written = {column: _written_name(column, list(group)) for column in labels}
    parameters: dict[str, Column] = {}
    terms: dict[Column, Term] = {}
    for column in sorted(labels, key=lambda column: written[column] is None):
        if written[column] or not (derived := _derived(column, parameters)):
            name = unused_name(written[column] or labels[column] or "size", {*taken, *parameters})
            parameters[name], derived = column, Term(Form.VARIABLE, name)
        terms[column] = derived
    places = count()
    kept: dict[str, None] = {}

    def stored(term: Term) -> Term | None:
        if term.form is not Form.VARIABLE:
            return None
        kept[term.name] = None
        return program.attribute(SELF, term.name)

    def rule(term: Term, routine: Routine) -> Term | None:
        if not _may_vary(term):
            return None
        value = terms.get(columns[next(places)], term)
        return value if routine is merged.constructor else value.rewritten(stored)

    merged.rewrite(rule)
    stores = (
        Step(Action.ASSIGN, Term(Form.VARIABLE, name), program.attribute(SELF, name))
        for name in kept
    )
    slots = [
        Slot(Term(Form.VARIABLE, name), default=defaults[parameters[name]]) for name in parameters
    ]
    slots.sort(key=lambda slot: slot.default is not None)
    body = [*stores, *merged.constructor.body]
    merged.constructor = replace(merged.constructor, slots=slots, body=body)
    return merged, parameters


def _written_name(column: Column, units: list[Unit]) -> str | None:
    """The parameter of the original constructor that got just these values."""
    texts = list(map(_key, column))
    matches = (
        name for name in units[0].arguments if [unit.arguments.get(name) for unit in units] == texts
    )
    return next(matches, None)


def _key(term: Term) -> str:
    """As the evaluator spells a constant."""
    if term.form is Form.LIST:
        return f"([{', '.join(part.name for part in term.parts)}])"
    return f"({term.name})" if isinstance(term.value, tuple) else term.name


def _derived(column: Column, parameters: dict[str, Column]) -> Term | None:
    """`4 * width`, where that holds for every unit."""
    for name, other in parameters.items():
        pairs = [(own.value, given.value) for own, given in zip(column, other, strict=True)]
        if all(type(number) is int and number > 0 for pair in pairs for number in pair):
            variable, (own, given) = Term(Form.VARIABLE, name), pairs[0]
            if all(first == own // given * second for first, second in pairs):
                return program.operation("*", program.constant(own // given), variable)
            if given // own <= 16 and all(
                second == given // own * first for first, second in pairs
            ):
                return program.operation("//", variable, program.constant(given // own))
    return None
