"""Runs a program's steps, and notes the shapes that each card gives."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn

from layerdiff.capture.messages import Answer, Request
from layerdiff.capture.meta import primitives
from layerdiff.capture.meta.primitives import NotAllowed, leaves
from layerdiff.export.phrases import shape_text
from layerdiff.export.program import Action, Form, Routine, Step, Term, Unit
from layerdiff.graph.records import Note, Span
from layerdiff.graph.shapes import Mismatch, Port

_UNKNOWN = object()
"""The value of whatever follows from something that is not known."""
_GOES_ON = object()
"""What steps give that do not return."""
_NEEDS_CONTENTS = re.compile(r"meta tensor|'Meta' backend|data.dependent|meta device", re.I)
_PORTS = 256
_REASON_LENGTH = 300


class _Rejected(Exception):
    """Torch, Python or the model's own check does not accept these inputs."""


@dataclass
class _Frame:
    variables: dict[str, Any]
    card: str


def answer(request: Request) -> Answer:
    # The fused kernels look at the contents of masks.
    torch.backends.mha.set_fastpath_enabled(False)
    interpreter = _Interpreter()
    with primitives.META, torch.no_grad():
        interpreter.run(request)
    return interpreter.answer


class _Interpreter:
    def __init__(self) -> None:
        self.answer = Answer()
        self.frame = _Frame({}, "")
        self.step = Step(Action.SHOW, Term(Form.UNKNOWN))
        self.span: Span | None = None
        self.root = ""
        self.is_building = True

    def run(self, request: Request) -> None:
        self.span, self.root = request.span, request.root
        model = self._build(request.unit)
        inputs = list(map(self._evaluate, request.inputs))
        self.is_building = False
        if model is not _UNKNOWN:
            model.eval()
        try:
            self._invoke(request.entry, model, inputs, request.root)
        except _Rejected as rejected:
            assert self.span
            card = self.step.card or self.frame.card
            self.answer.mismatch = Mismatch(card, str(rejected), self.span)

    def _build(self, unit: Unit) -> Any:
        module = self._evaluate(unit.base)
        if module is not _UNKNOWN:
            self._invoke(unit.constructor, module, [], "")
        return module

    def _invoke(self, routine: Routine, module: Any, arguments: list[Any], card: str) -> Any:
        names = (slot.variable.name for slot in routine.slots)
        saved = self.frame, self.step, self.span
        self.frame = _Frame({"self": module, **dict(zip(names, arguments, strict=True))}, card)
        result = self._run(routine.body)
        self.frame, self.step, self.span = saved
        return _UNKNOWN if result is _GOES_ON else result

    def _run(self, body: list[Step]) -> Any:
        for step in body:
            self.step, self.span = step, step.span or self.span
            match step.action:
                case Action.RETURN:
                    # The model's own result has been shown, whatever class holds it.
                    return None if self.frame.card == self.root else self._evaluate(step.value)
                case Action.WITH:
                    self._run(step.body)
                case Action.IF:
                    if (truth := self._truth(step.value)) is not _UNKNOWN:
                        result = self._run(step.body if truth else step.otherwise)
                        if result is not _GOES_ON:
                            return result
                case Action.ASSERT:
                    notes = len(self.answer.notes)
                    if self._truth(step.value) is False:
                        raise _Rejected(f"the model's own assertion fails{self._given()}")
                    del self.answer.notes[notes:]  # No shape is lost to an open assertion.
                case Action.RAISE:
                    reason = f": {step.value.value}"[:_REASON_LENGTH] if step.value.value else ""
                    raise _Rejected(f"the model raises {step.sign}{self._given()}{reason}")
                case _:
                    self._compute(step)
        return _GOES_ON

    def _given(self) -> str:
        shapes = _shapes(list(self.frame.variables.values())[:2])
        return f" for {shapes}" if shapes else ""

    def _compute(self, step: Step) -> None:
        value = self._evaluate(step.value)
        if step.action is Action.UPDATE and step.target:
            value = self._apply(primitives.UPDATES[step.sign], self._evaluate(step.target), value)
        if step.target:
            value = self._store(step.target, value)
        if step.card:
            tensors = [item for item in leaves(value) if isinstance(item[1], torch.Tensor)]
            self.answer.outputs[step.card] = [
                Port(name, list(tensor.shape), str(tensor.dtype))
                for name, tensor in tensors[:_PORTS]
                if not nn.parameter.is_lazy(tensor)
            ]

    def _store(self, target: Term, value: Any) -> Any:
        """Returns what the step's card stands for: the value, or the tensor that was written to."""
        if target.form is Form.VARIABLE:
            self.frame.variables[target.name] = value
        elif target.form is Form.TUPLE:
            count = len(target.parts)
            items = value if type(value) is tuple else self._apply(tuple, value)
            if items is not _UNKNOWN and len(items) != count:
                found = list(value) if isinstance(value, torch.Size) else f"{len(items)} values"
                raise _Rejected(f"cannot unpack {found} into {count} variables")
            for place, part in enumerate(target.parts):
                self._store(part, _UNKNOWN if items is _UNKNOWN else items[place])
        else:
            owner, *key = map(self._evaluate, target.parts)
            value = _StandIn() if value is _UNKNOWN and self.is_building else value
            if key:
                self._apply(_set_item, owner, key[0], value)
            else:
                self._apply(primitives.write, owner, target.name, value)
            return owner
        return value

    def _truth(self, test: Term) -> Any:
        return self._apply(bool, self._evaluate(test))

    def _evaluate(self, term: Term) -> Any:
        parts = term.parts
        match term.form:
            case Form.CONSTANT:
                return term.value
            case Form.VARIABLE:
                return self.frame.variables.get(term.name, _UNKNOWN)
            case Form.GLOBAL:
                return self._apply(primitives.look_up, term.name)
            case Form.ATTRIBUTE:
                owner = self._evaluate(parts[0])
                if isinstance(owner, primitives.Record) and term.name in owner.names:
                    return primitives.read(owner, term.name)
                return self._apply(primitives.read, owner, term.name)
            case Form.CALL:
                return self._call(parts[0], *self._arguments(parts[1:]))
            case Form.OPERATOR:
                return self._operation(term)
            case Form.CONDITIONAL:
                truth = self._truth(parts[0])
                return truth if truth is _UNKNOWN else self._evaluate(parts[1 if truth else 2])
            case Form.INDEX:
                return self._item(*map(self._evaluate, parts))
            case Form.SLICE:
                return slice(*map(self._evaluate, parts))
            case Form.TUPLE | Form.LIST:
                items = self._arguments(parts)[0]
                return items if term.form is Form.LIST or items is _UNKNOWN else tuple(items)
            case Form.DICT:
                values = list(map(self._evaluate, parts))
                keys = self._apply(dict.fromkeys, values[::2])
                return (
                    keys if keys is _UNKNOWN else dict(zip(values[::2], values[1::2], strict=True))
                )
            case Form.RECORD:
                fields = self._arguments(parts)[1]
                record = primitives.Record(fields.values())
                record.names = tuple(fields)
                return record
            case Form.BUILD:
                return self._build(term.value)
            case Form.INVOKE:
                module, *arguments = map(self._evaluate, parts)
                return self._invoke(term.value, module, arguments, self.step.card)
        if parts:
            return self._evaluate(parts[0])
        self.answer.notes.append(term.value)
        return _UNKNOWN

    def _arguments(self, parts: tuple[Term, ...]) -> tuple[Any, dict[str, Any]]:
        groups: list[Any] = []
        keywords: dict[str, Any] = {}
        for part in parts:
            if part.form is Form.KEYWORD:
                keywords[part.name] = self._evaluate(part.parts[0])
            elif part.form is Form.STARRED:
                groups.append(self._apply(list, self._evaluate(part.parts[0])))
            else:
                groups.append([self._evaluate(part)])
        if any(group is _UNKNOWN for group in groups):
            return _UNKNOWN, keywords
        return [item for group in groups for item in group], keywords

    def _call(self, callee: Term, positional: Any, keywords: dict[str, Any]) -> Any:
        if callee.form is Form.INHERITED:
            callee = Term(Form.VARIABLE, "self")
        owner = self._evaluate(callee.parts[0] if callee.form is Form.ATTRIBUTE else callee)
        if callee.form is Form.ATTRIBUTE:
            function = self._apply(primitives.method, owner, callee.name)
        else:
            function = owner if callee.form is Form.GLOBAL else self._apply(primitives.layer, owner)
        if self.is_building and callee.name.startswith("torch.nn.modules.container."):
            positional = _with_stand_ins(positional)
        met = [owner, positional, keywords]
        is_layer = isinstance(function, nn.Module)
        label = f"{type(function).__name__}({function.extra_repr()})" if is_layer else callee.name
        return self._apply(
            lambda function, _: primitives.call(function, positional, keywords),
            function,
            met,
            label=label.rpartition(".")[2] if callee.form is Form.GLOBAL else label,
        )

    def _item(self, owner: Any, key: Any) -> Any:
        # A container's known items stay known beside unknown ones.
        if isinstance(owner, tuple | list | dict):
            return self._apply(lambda place: owner[place], key, label="indexing")
        return self._apply(lambda *pair: pair[0][pair[1]], owner, key, label="indexing")

    def _operation(self, term: Term) -> Any:
        if term.name in ("and", "or"):
            for part in term.parts:
                truth = self._truth(part)
                if truth is _UNKNOWN or truth == (term.name == "or"):
                    break
            return truth
        table = primitives.BINARY if len(term.parts) == 2 else primitives.UNARY
        operands = map(self._evaluate, term.parts)
        return self._apply(table[term.name], *operands, label=f"the operator {term.name}")

    def _apply(self, function: Callable[..., Any], *operands: Any, label: str = "this") -> Any:
        """The one place where the host computes."""
        if any(leaf is _UNKNOWN or isinstance(leaf, _StandIn) for _, leaf in leaves(operands)):
            if not self.is_building or any(leaf is _UNKNOWN for _, leaf in leaves(operands)):
                return _UNKNOWN
        try:
            return function(*operands)
        except NotAllowed as error:
            message = f"{error} is not among what shapes are inferred for"
        except Exception as error:
            reason = " ".join(str(error).split())[:_REASON_LENGTH] or type(error).__name__
            if _NEEDS_CONTENTS.search(str(error)) or isinstance(error, NotImplementedError):
                message = f"{label} depends on a tensor's contents, so what follows has no shapes"
            elif self.is_building or isinstance(error, MemoryError | RecursionError):
                message = f"{label} fails on the meta device: {reason}"
            else:
                shapes = _shapes(operands)
                failure = f"{label} cannot take {shapes}" if shapes else f"{label} fails"
                raise _Rejected(f"{failure}: {reason}") from None
        assert self.span
        self.answer.notes.append(Note(self.span.file, self.span.line, message))
        return _UNKNOWN


class _StandIn(nn.Module):  # type: ignore[misc]
    """Keeps the place of an unknown entry, so that the others of its container can be run."""


def _with_stand_ins(value: Any) -> Any:
    if isinstance(value, dict):
        return type(value)((key, _with_stand_ins(item)) for key, item in value.items())
    if isinstance(value, list):
        return list(map(_with_stand_ins, value))
    return _StandIn() if value is _UNKNOWN else value


def _set_item(owner: Any, key: Any, value: Any) -> None:
    owner[key] = value


def _shapes(values: object) -> str:
    tensors = [leaf for _, leaf in leaves(values) if isinstance(leaf, torch.Tensor)][:8]
    has_dtypes = any(tensor.dtype != torch.float32 for tensor in tensors)
    texts = [
        shape_text(list(tensor.shape))
        + (f" ({str(tensor.dtype).removeprefix('torch.')})" if has_dtypes else "")
        for tensor in tensors
    ]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))
