"""Turns what is overheard into steps: a frame for each composite module, a card for the rest.

Operators tell the truth about data flow, but one line of a model runs several, and which depends
on the device. So each is put on the card of the torch layer or function that it ran in.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any

import torch
from torch import nn
from torch._C import DisableTorchFunction
from torch._subclasses import FakeTensor

from layerdiff.capture.recorder import flops
from layerdiff.capture.recorder.arguments import (
    FROM_DATA,
    INDEXING,
    Numbers,
    by_name,
    passed_tensors,
    settings_of,
)
from layerdiff.capture.recorder.cards import Card, Cards, TooManySteps
from layerdiff.capture.recorder.interception import Arguments, Entrance, Keywords, without_functions
from layerdiff.capture.recorder.operators import (
    DETACH,
    arguments_at,
    composite_name,
    describe,
    function_name,
    tensors_among,
)
from layerdiff.capture.recorder.places import Places
from layerdiff.capture.recorder.registry import Registry, class_of, is_layer, type_name
from layerdiff.capture.recorder.structures import slot_of, tensors_in
from layerdiff.capture.recording import MAX_STEPS, Operand, Place, Raised, Step


@dataclass(slots=True)
class _Call:
    """A composite module that is running."""

    module: nn.Module
    step: Step
    entrance: Entrance
    boundary: FrameType
    """Python's frames below this one are the call's own."""


class Recorder:
    def __init__(
        self, registry: Registry, places: Places, before_write: Callable[[torch.Tensor], None]
    ) -> None:
        self.cards = Cards(registry)
        self.failed: Step | None = None
        """Where the latest exception came from."""
        self._registry = registry
        self._places = places
        self._before_write = before_write
        self._numbers = Numbers()
        self._calls: list[_Call] = []
        self._card: Card | None = None
        self._is_in_function = False
        """It gets a card with its first operator, as many only read a size."""
        self._indexed: Arguments | None = None
        """The arguments of the subscript that is running."""
        self._error: BaseException | None = None
        self._instances: dict[int, tuple[int, nn.Module]] = {}

    def root(self, model: nn.Module, step: Step, args: Arguments, kwargs: Keywords) -> Any:
        self._identify(step, model)
        return self._run_frame(model, step, Entrance.ROOT, model, args, kwargs)

    def forget_error(self) -> None:
        """Its traceback holds the activations."""
        self._error = None

    def module(
        self, module: nn.Module, entrance: Entrance, run: Any, args: Arguments, kwargs: Keywords
    ) -> Any:
        if self._card or self._is_in_function:
            return run(*args, **kwargs)
        call = self._calls[-1]
        if call.module is module and call.entrance < entrance:
            call.entrance = entrance
            return run(*args, **kwargs)
        kind = "layer" if is_layer(module) else "module"
        place, _ = self._site()
        step = self.cards.start(call.step, kind, type_name(module), place)
        step.call_place = place
        if member := self._registry.members.get(id(module)):
            self._registry.locate(step, member, call.step)
        self._identify(step, module)
        if kind == "layer":
            return self._run_layer(module, step, run, args, kwargs)
        self.cards.steps.append(step)
        return self._run_frame(module, step, entrance, run, args, kwargs)

    def _identify(self, step: Step, module: nn.Module) -> None:
        step.instance, _ = self._instances.setdefault(id(module), (len(self._instances), module))
        if step.kind == "module" and (place := self._places.of_class(kind := class_of(module))):
            step.definition = f"{place[0]}:{kind.__qualname__}"

    def _run_frame(
        self,
        module: nn.Module,
        step: Step,
        entrance: Entrance,
        run: Any,
        args: Arguments,
        kwargs: Keywords,
    ) -> Any:
        with DisableTorchFunction():
            for name, value in by_name(module, args, kwargs):
                step.operands += (Operand(slot_of(*each), []) for each in tensors_in(value, name))
        self._calls.append(_Call(module, step, entrance, sys._getframe()))
        try:
            result = run(*args, **kwargs)
        except BaseException as error:
            self._stop(step, error, self._places.of_error(error))
            raise
        finally:
            self._calls.pop()
        with DisableTorchFunction():
            step.outputs = [slot_of(*found) for found in tensors_in(result, "out")]
        return result

    def _run_layer(
        self, module: nn.Module, step: Step, run: Any, args: Arguments, kwargs: Keywords
    ) -> Any:
        card, frame = Card(step), self._calls[-1].step
        with DisableTorchFunction():
            passed = passed_tensors(args, kwargs)
            for _, tensor in passed:
                self.cards.read(card, frame, tensor, is_argument=True)
        self._card = card
        try:
            if isinstance(module, nn.MultiheadAttention):
                result = run(*args, **kwargs)  # Unwatched, it runs one fused kernel with no FLOPs.
            else:
                result = without_functions(run, args, kwargs)
            with DisableTorchFunction():
                result = self._made_distinct(step, result)
                self.cards.give(card, tensors_in(result, "out"))
            return result
        except BaseException as error:
            self._stop(step, error, self._places.of_error(error))
            raise
        finally:
            self._card = None
            step.arguments = settings_of(module, self._numbers.are_suspect and step.path is None)
            self.cards.connect(card, passed)
            self.cards.steps.append(step)

    def _made_distinct(self, step: Step, result: Any) -> Any:
        """An identity, or a dropout in evaluation, returns its very argument.

        With a view in its place, later uses of the two can be told apart.
        """
        if not isinstance(result, torch.Tensor):
            return result
        known = self.cards.flow.find(result)
        if known.product and known.product.step is step:
            return result
        is_plain = isinstance(result, FakeTensor) or (
            type(result) is torch.Tensor and not vars(result)
        )
        if not is_plain or result.layout is not torch.strided or result.is_nested:
            self.cards.flow.note_write(result, step, changes_values=False)
            return result
        operators = step.operators.copy()
        result = result.view_as(result)
        step.operators = operators
        return result

    def function(self, function: Any, args: Arguments, kwargs: Keywords) -> Any:
        if self._card or self._is_in_function:
            return function(*args, **kwargs)
        return self._run_operation(function, args, kwargs, is_bare=False)

    def _run_operation(
        self, function: Any, args: Arguments, kwargs: Keywords, is_bare: bool
    ) -> Any:
        name = getattr(function, "__name__", "")
        self._is_in_function, self._indexed = True, args if name in INDEXING else None
        result = None
        try:
            result = self.operator(function, args, kwargs) if is_bare else function(*args, **kwargs)
            if name in FROM_DATA and not self._card and all(result is not each for each in args):
                # On meta, no operator runs for a tensor that is made from numbers.
                self._card = self._start_operation()
                self.cards.flow.note_result(result, self._card.step, None)
            return result
        except BaseException as error:
            if isinstance(error, Exception):
                self._card = self._card or self._start_operation()
            if self._card:
                self._stop(self._card.step, error, None)
            raise
        finally:
            card, self._card, self._is_in_function, self._indexed = self._card, None, False, None
            if card:
                with DisableTorchFunction():
                    self._end_operation(card, function, args, kwargs, result)
            self._numbers.notice(function, result)

    def _start_operation(self) -> Card:
        place, _ = self._site()
        return Card(self.cards.start(self._calls[-1].step, "operation", "", place))

    def _end_operation(
        self, card: Card, function: Any, args: Arguments, kwargs: Keywords, result: object
    ) -> None:
        step, passed = card.step, passed_tensors(args, kwargs, function)
        step.function = function_name(function)
        is_plain = len(step.operators) == 1 and not step.error
        step.type = step.operators[0] if is_plain else composite_name(step.function)
        self.cards.steps.append(step)
        if step.error:
            for _, tensor in passed:
                self.cards.read(card, self._calls[-1].step, tensor, is_argument=True)
        self.cards.connect(card, passed)
        is_assignment = step.function == "torch.Tensor.__setitem__" and step.status == "ran"
        self.cards.give(card, tensors_in(args[0] if is_assignment else result, "out"))
        caller = self._site()[1] if self._numbers.are_suspect else None
        step.arguments = self._numbers.texts(step, function, args, kwargs, caller)

    def operator(self, operator: Any, args: Arguments, kwargs: Keywords) -> Any:
        facts = describe(operator)
        if not facts.is_step:
            return operator(*args, **kwargs)
        if not (self._card or self._is_in_function):
            # TorchScript and C++ extensions call operators with no torch function around them.
            with DisableTorchFunction():
                if facts.name == DETACH:
                    alias = operator(*args)
                    self.cards.flow.note_alias(alias, self.cards.flow.find(args[0]))
                    return alias
                return self._run_operation(operator, args, kwargs, is_bare=True)
        card = self._card = self._card or self._start_operation()
        step, frame, flow = card.step, self._calls[-1].step, self.cards.flow
        operands = tensors_among((*args, *kwargs.values())) if facts.reads_operands else []
        if self._indexed:
            self._note_made_indices(operands, self._indexed, step)
        read = [self.cards.read(card, frame, each, is_argument=False) for each in operands]
        written = arguments_at(facts.written, args, kwargs) if facts.written else []
        for tensor in (*written, *facts.updated_statistics(args, kwargs)):
            self._before_write(tensor)
        if facts.name not in step.operators and not (facts.name == DETACH and step.operators):
            step.operators.append(facts.name)
        result = operator(*args, **kwargs)
        for tensor in written:
            flow.note_write(tensor, step, facts.changes_values)
        for tensor in tensors_among((result,)):
            if not any(tensor is each for each in written):
                flow.note_result(tensor, step, read[0] if read else None)
        if facts.flops:
            step.flops += flops.count(facts.flops, args, kwargs, result)
        return result

    def _note_made_indices(self, operands: list[torch.Tensor], args: Arguments, step: Step) -> None:
        """A subscript turns its lists into tensors, on meta with no operator."""
        for tensor in filter(self.cards.flow.is_new, operands):
            if not any(tensor is each for each in tensors_among(args)):
                self.cards.flow.note_result(tensor, step, None)

    def _site(self) -> tuple[Place, FrameType | None]:
        """Inside torch's own modules, that is where the model called them."""
        call = self._calls[-1]
        if frame := self._places.caller(call.boundary):
            return self._places.of_frame(frame), frame
        return call.step.call_place or call.step.place, None

    def _stop(self, step: Step, error: BaseException, place: Place | None) -> None:
        step.status = "interrupted"
        if error is self._error:
            return
        self._error, place = error, place or step.call_place or step.place
        if isinstance(error, TooManySteps):
            message = f"the recording stopped here, at its limit of {MAX_STEPS:,} nodes"
            self.cards.notes.append((place, message))
        else:
            step.error = Raised(type(error).__name__, self._numbers.message(error), place)
            step.status, self.failed = "failed", step
