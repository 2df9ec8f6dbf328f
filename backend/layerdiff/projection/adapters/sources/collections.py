"""The containers of `collections` that the evaluator does not have itself."""

from typing import Any

from evaluator import unknown


class deque(list[Any]):
    def __init__(self, items: Any = (), maxlen: int | None = None) -> None:
        super().__init__(items if maxlen is None else unknown("a bounded deque is not followed"))

    def appendleft(self, item: Any) -> None:
        self.insert(0, item)

    def popleft(self) -> Any:
        return self.pop(0)


class Counter(dict[Any, int]):
    def __init__(self, items: Any = ()) -> None:
        super().__init__(items if isinstance(items, dict) else ())
        for item in () if isinstance(items, dict) else items:
            self[item] += 1

    def __missing__(self, key: Any) -> int:
        return 0

    def update(self, *counts: Any) -> Any:  # type: ignore[override]
        return unknown("adding to a Counter is not followed")
