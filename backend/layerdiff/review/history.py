"""All that the earlier models of a review leave to the later ones."""

from typing import NamedTuple, Self

import msgspec


class Ruling(NamedTuple):
    call: str
    wanted: set[str]
    """The keys of the model's class, on both sides."""
    is_ruled_out: bool


class History(msgspec.Struct):
    spent: int = 0
    """The cost of all builds so far."""
    classes: dict[str, set[str]] = msgspec.field(default_factory=dict)
    """What each call that was tried builds, so that the next model need not try it again."""
    rulings: list[Ruling] = msgspec.field(default_factory=list)

    def rules_out(self, call: str, wanted: set[str]) -> bool:
        self.rulings.append(self._ruling(call, wanted))
        return self.rulings[-1].is_ruled_out

    def _ruling(self, call: str, wanted: set[str]) -> Ruling:
        return Ruling(call, wanted, call in self.classes and wanted.isdisjoint(self.classes[call]))

    def copy(self) -> Self:
        return type(self)(self.spent, dict(self.classes), list(self.rulings))

    def since(self, earlier: Self) -> Self:
        """What was added to a copy."""
        learnt = {
            call: keys
            for call, keys in self.classes.items()
            if earlier.classes.get(call) is not keys
        }
        return type(self)(self.spent - earlier.spent, learnt, self.rulings[len(earlier.rulings) :])

    def agrees_with(self, step: Self) -> bool:
        """Whether a model that was reviewed with another history passed over the same calls."""
        return all(self._ruling(item.call, item.wanted) == item for item in step.rulings)

    def add(self, step: Self) -> None:
        self.spent += step.spent
        self.classes |= step.classes
        self.rulings += step.rulings
