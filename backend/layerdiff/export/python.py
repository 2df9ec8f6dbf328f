"""A model as one Python module that needs only torch."""

import textwrap
from collections.abc import Iterator

from layerdiff.catalog import Passing
from layerdiff.errors import NotExportable
from layerdiff.export.lowering.entry import Inputs
from layerdiff.export.lowering.lower import lower
from layerdiff.export.lowering.pruning import prune
from layerdiff.export.program import Action, Form, Program, Step, Term, all_steps, all_units
from layerdiff.export.writing.classes import classes_for
from layerdiff.export.writing.source import module_source
from layerdiff.export.writing.wrapping import WIDTH
from layerdiff.graph.records import Note
from layerdiff.projection.targets import Target
from layerdiff.snapshots.snapshot import Snapshot
from layerdiff.source.codebase import Codebase
from layerdiff.source.runtime import room_to_work


@room_to_work()
def export_python(snapshot: Snapshot, target: str) -> str:
    """The module's source. Raises `NotExportable`, `UnknownTarget` or `UnreadableFile`."""
    codebase, parsed = Codebase(snapshot), Target.parse(target)
    program, has_optional = _lowered(codebase, parsed, keeps_optional=True)
    obstacle = next(_obstacles(program), None)
    if obstacle and has_optional:
        # Optional arguments often lead to code that the usual call never reaches.
        program, _ = _lowered(codebase, parsed, keeps_optional=False)
        obstacle = next(_obstacles(program), None)
    if obstacle:
        reason = " ".join(obstacle.message.split())
        hint = "" if parsed.is_configured else "; give the constructor's arguments in the target"
        raise NotExportable(
            f"{obstacle.file}:{obstacle.line}: cannot export {parsed.name}: {reason}"
            + (hint if "symbolic" in reason else "")
        )
    records = {term.name for term in _terms(program) if term.form is Form.RECORD}
    return module_source(classes_for(program.unit, records), _description(parsed, program))


def _lowered(codebase: Codebase, target: Target, keeps_optional: bool) -> tuple[Program, bool]:
    """The program without what only shapes need, and whether `forward` has optional arguments."""
    _, program = lower(codebase, target, Inputs(is_literal=True, keeps_optional=keeps_optional))
    for unit in all_units(program.unit):
        for routine in unit.routines:
            _drop_shown(routine.body)
            prune(routine.body)
    slots = program.entry.slots if program.entry else []
    return program, any(slot.default or slot.passing is Passing.VARIADIC for slot in slots)


def _drop_shown(body: list[Step]) -> None:
    body[:] = [step for step in body if step.action is not Action.SHOW]
    for step in body:
        step.is_pure |= bool(step.assigned) and step.value.form is Form.INDEX and not step.sign
        for inner in step.bodies:
            _drop_shown(inner)


def _terms(program: Program, in_constructors: bool = False) -> Iterator[Term]:
    for unit in all_units(program.unit):
        yield from unit.base.walk() if in_constructors else ()
        for routine in [unit.constructor] if in_constructors else unit.routines:
            for step in all_steps(routine.body):
                yield from step.terms
            for slot in routine.slots:
                yield from slot.default.walk() if slot.default else ()


def _obstacles(program: Program) -> Iterator[Note]:
    """Causes come before what follows from them."""
    yield from program.stops
    yield from (term.value for term in _terms(program, True) if term.form is Form.UNKNOWN)
    yield from program.doubts
    yield from (term.value for term in _terms(program) if term.form is Form.UNKNOWN)


def _description(target: Target, program: Program) -> list[str]:
    remark = "It loads the original's state_dict. Its first weights are not the original's."
    if program.fixed:
        remark += f" These arguments of forward keep their defaults: {', '.join(program.fixed)}."
    title = textwrap.wrap(f"{target}, exported by Layerdiff.", WIDTH - 3)
    return [*title, "", *textwrap.wrap(remark, WIDTH)]
