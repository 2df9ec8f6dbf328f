"""Writes the values that the source does not name back into the expressions that use them."""

from collections import Counter
from collections.abc import Iterator

from layerdiff.export import program
from layerdiff.export.program import SELF, Action, Form, Routine, Step, Term, all_steps

_SMALL = 30
"""The width up to which a term is repeated rather than named."""
_LINE = 88
_RESHAPING = frozenset(
    {"squeeze_", "unsqueeze_", "transpose_", "swapaxes_", "t_", "as_strided_", "requires_grad_"}
)


def inline(routine: Routine) -> None:
    _Inliner(routine).substitute_facts()
    _Inliner(routine).nest(routine.body)
    program.rewrite(routine.body, _plainer)


def _plainer(term: Term) -> Term | None:
    """`not a is None` as `a is not None`, now that the two have come together."""
    if term.form is Form.OPERATOR and term.name == "not":
        inner = term.parts[0]
        if inner.form is Form.OPERATOR and inner.name in ("is", "in", "and"):
            return program.negated(inner.rewritten(_plainer))
    return None


class _Inliner:
    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        steps = list(all_steps(routine.body))
        self.reads = Counter(name for step in steps for name in step.read)
        self.writes = Counter(name for step in steps for name in step.assigned)

    def _size(self, term: Term) -> int:
        """About how wide it is printed."""
        words = (self.routine.names.get(part.name, part.name) for part in term.walk())
        return sum(2 * len(word.rpartition(".")[2]) + 3 for word in words) // 2

    def _sole_variable(self, step: Step) -> str | None:
        if step.action is Action.ASSIGN and step.target and step.target.form is Form.VARIABLE:
            return step.target.name if self.writes[step.target.name] == 1 else None
        return None

    def substitute_facts(self) -> None:
        """Sizes and members of `self` are the same at any time, so they can move freely."""
        names = (term.name for step in all_steps(self.routine.body) for term in step.value.walk())
        are_stable = not any(name in _RESHAPING or name.startswith("resize") for name in names)
        values: dict[str, Term] = {}
        rule = program.substituting(values)

        def visit(body: list[Step]) -> None:
            kept = []
            for step in body:
                step.value = step.value.rewritten(rule)
                step.target = step.target and step.target.rewritten(rule)
                name = self._sole_variable(step)
                is_free = (step.is_fact and are_stable) or _is_member(step.value)
                is_short = self._size(step.value) <= (
                    _LINE if self.reads[name or ""] == 1 else _SMALL
                )
                if name and name not in self.routine.names and is_free and is_short:
                    values[name] = step.value
                    continue
                for inner in step.bodies:
                    visit(inner)
                is_empty = step.action in (Action.IF, Action.WITH) and not any(step.bodies)
                kept += [] if is_empty else [step]
            body[:] = kept

        visit(self.routine.body)

    def nest(self, body: list[Step]) -> None:
        """Moves a value into the next step, where that keeps the order of all operations."""
        done: list[Step] = []
        for step in body:
            for inner in step.bodies:
                self.nest(inner)
            # The alias that an update works on computes nothing, so values can move past it.
            is_aliased = step.action is Action.UPDATE and done[-1].value.form is Form.VARIABLE
            alias = [done.pop()] if is_aliased else []
            evaluated = [step.value, *([step.target] if step.target and not step.assigned else [])]
            pending = [name for term in evaluated for name in _certain_reads(term)]
            while done and (name := self._sole_variable(done[-1])) in pending:
                assert name
                if not self._can_move(name, done[-1].value, step):
                    break
                value = done.pop().value
                step.value = _replaced(step.value, name, value)
                step.target = step.target and _replaced(step.target, name, value)
                del pending[pending.index(name) :]
            done += [*alias, step]
            self._join_update(done)
        body[:] = done

    def _join_update(self, done: list[Step]) -> None:
        """Reading an item, updating it and writing it back is `a[i] += b`."""
        if len(done) >= 3 and done[-2].action is Action.UPDATE:
            read, update, write = done[-3:]
            is_same = read.target == update.target == write.value and read.value == write.target
            is_plain = all(term.form is not Form.CALL for term in read.value.walk())
            if is_same and is_plain and self.reads[write.value.name] == 2:
                update.target = write.target
                done[-3:] = [update]

    def _can_move(self, name: str, value: Term, step: Step) -> bool:
        if self.reads[name] != 1:
            return False
        if _calls_entry(value) and (_calls_entry(step.value) or step.action is Action.RETURN):
            return False  # They may become a loop.
        if step.value.form is Form.VARIABLE and step.action is Action.RETURN:
            return True
        is_argument = self.routine.name == "__init__" and step.value.form is Form.CALL
        fits = (
            self._size(value) + self._size(step.value) <= _LINE or step.value.form is Form.VARIABLE
        )
        return fits and (name not in self.routine.names or (is_argument and not step.assigned))


def _replaced(term: Term, name: str, value: Term) -> Term:
    return term.rewritten(lambda part: value if part == Term(Form.VARIABLE, name) else None)


def _is_member(term: Term) -> bool:
    is_step = term.form is Form.ATTRIBUTE or (term.form is Form.INDEX and term.value is not None)
    return is_step and (term.parts[0] == SELF or _is_member(term.parts[0]))


def _calls_entry(term: Term) -> bool:
    callee = term.parts[0].walk() if term.form is Form.CALL and _is_member(term.parts[0]) else ()
    return any(part.form is Form.INDEX for part in callee)


def _certain_reads(term: Term) -> Iterator[str]:
    """The variables that are read whichever way the tests in a term come out, in order."""
    is_lazy = term.form is Form.CONDITIONAL or (
        term.form is Form.OPERATOR and term.name in ("and", "or")
    )
    if term.form is Form.VARIABLE:
        yield term.name
    for part in term.parts[:1] if is_lazy else term.parts:
        yield from _certain_reads(part)
