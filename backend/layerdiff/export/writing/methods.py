"""Tidies each routine, and makes one method of the calls of a module that do the same."""

from layerdiff.export import program
from layerdiff.export.program import SELF, Action, Entry, Form, Routine, Term, Unit, outline
from layerdiff.export.writing.inlining import inline
from layerdiff.export.writing.loops import roll_loops
from layerdiff.export.writing.naming import is_plain_name, name_variables, unused_name


class Methods:
    def __init__(self, units: list[Unit], reserved: set[str]) -> None:
        self.reserved = reserved
        self.owners = {routine: unit for unit in units for routine in unit.routines}
        self.finished: set[Routine] = set()
        self.kept: dict[Unit, dict[object, Routine]] = {unit: {} for unit in units}
        self.inherited: set[Routine] = set()

    def of(self, unit: Unit) -> list[Routine]:
        """The methods that its class must define."""
        # The plainest call keeps the method's name.
        for routine in sorted(unit.routines, key=lambda routine: len(routine.slots)):
            self._finish(routine)
        return [routine for routine in self.kept[unit].values() if routine not in self.inherited]

    def _finish(self, routine: Routine) -> None:
        if routine in self.finished:
            return
        self.finished.add(routine)
        unit = self.owners[routine]
        program.rewrite(routine.body, self._call_for)
        is_inherited = _is_chain(unit, routine) or _only_passes_on(routine)
        inline(routine)
        name_variables(routine, self.reserved)
        roll_loops(routine, self.reserved)
        kept = self.kept[unit]
        look = routine.name, tuple(slot.variable for slot in routine.slots), outline(routine.body)
        if look not in kept:
            wish = routine.name if is_plain_name(routine.name) else "run"
            usual = next((other for other in kept.values() if other.name == wish), None)
            if usual and len(routine.slots) > len(usual.slots):
                wish += f"_with_{routine.slots[len(usual.slots)].variable.name}"
            routine.name = unused_name(wish, {other.name for other in kept.values()})
            kept[look] = routine
            if is_inherited and routine.name == "forward":
                self.inherited.add(routine)
        routine.name = kept[look].name

    def _call_for(self, term: Term) -> Term | None:
        if term.form is not Form.INVOKE:
            return None
        self._finish(term.value)
        receiver, *arguments = term.parts
        name = term.value.name
        callee = receiver if name == "forward" else program.attribute(receiver, name)
        return program.call(callee, *arguments)


def _is_chain(unit: Unit, routine: Routine) -> bool:
    """Whether it does what `nn.Sequential` does anyway."""
    if not unit.base.parts[0].name.endswith("container.Sequential") or len(routine.slots) != 1:
        return False
    *calls, last = routine.body
    value: Term | None = routine.slots[0].variable
    for position, step in enumerate(calls):
        match step.action, step.value:
            case Action.ASSIGN, Term(Form.CALL, _, (Term(value=Entry() as entry) as callee, given)):
                is_next = (entry.position, entry.length) == (position, len(calls))
                if is_next and callee.parts[0] == SELF and given == value:
                    value = step.target
                    continue
        return False
    return last.value == value and (
        bool(calls) or (len(unit.base.parts) == 1 and not unit.constructor.body)
    )


def _only_passes_on(routine: Routine) -> bool:
    """Whether it is the `forward` of the torch layer that the class derives from."""
    inherited = program.call(Term(Form.INHERITED), *(slot.variable for slot in routine.slots))
    if len(routine.body) != 2 or len(routine.slots) != 1 or routine.slots[0].default:
        return False
    first, last = routine.body
    is_named_alike = routine.names.get(routine.slots[0].variable.name) in ("input", "x")
    return first.value == inherited and last.value == first.target and is_named_alike
