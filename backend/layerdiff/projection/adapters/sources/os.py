"""An environment in which no variable is set."""

from typing import Any

from evaluator import assume, is_attempted, unknown


class _Environment:
    def __init__(self) -> None:
        self.assigned: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        if name not in self.assigned:
            assume(f"The environment variable {name} is not set.")
        return name in self.assigned

    def get(self, name: str, default: Any = None) -> Any:
        return self.assigned[name] if name in self else default

    def __getitem__(self, name: str) -> Any:
        if name in self or is_attempted():
            return self.assigned[name]
        return unknown(f"the environment variable {name} is needed")

    def __setitem__(self, name: str, value: str) -> None:
        self.assigned[name] = value


environ = _Environment()


def getenv(key: str, default: Any = None) -> Any:
    return environ.get(key, default)
