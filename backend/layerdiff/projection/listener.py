"""What an evaluator is told if it wants to replay a model, rather than only draw it."""

from abc import abstractmethod

from layerdiff.catalog import Operator
from layerdiff.projection.machine import Machine
from layerdiff.projection.trace import Card
from layerdiff.projection.values import Arguments, Bound, Module, Value


class Listener(Machine):
    has_started = False
    is_literal = False
    """Whether to walk both arms of a branch that seems to differ only in checkpointing."""

    @abstractmethod
    def started(self, module: Module, arguments: Arguments) -> Arguments:
        """The model is about to be called. It gets the arguments that this returns."""

    @abstractmethod
    def drew(
        self, card: Card, callee: Operator | Module, arguments: Arguments, is_infix: bool = False
    ) -> None:
        """An operation or a torch layer got a card."""

    @abstractmethod
    def entered(
        self, frame: Card, module: Module, method: Bound | None, arguments: Arguments
    ) -> None:
        """A module is called, or one of its methods other than `forward`."""

    @abstractmethod
    def returned(self, frame: Card, result: Value) -> None: ...
