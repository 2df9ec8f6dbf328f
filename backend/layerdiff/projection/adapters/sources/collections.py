"""The containers of `collections` that are not dictionaries underneath."""

from typing import Any

from evaluator import unknown


class deque(list[Any]):
    def __init__(self, items: Any = (), maxlen: int | None = None) -> None:
        super().__init__(items if maxlen is None else unknown("a bounded deque is not followed"))

    def appendleft(self, item: Any) -> None:
        self.insert(0, item)

    def popleft(self) -> Any:
        return self.pop(0)
