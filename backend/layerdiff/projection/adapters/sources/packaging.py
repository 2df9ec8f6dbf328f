"""Release numbers. Pre-release marks are dropped, as the catalog's torch is a final release."""

import re
from typing import Any


class Version:
    def __init__(self, text: Any) -> None:
        numbers: Any = text
        if isinstance(text, str):
            numbers = re.split(r"[^\d.]", text)[0].strip(".").split(".")
        self.release = tuple(int(number) for number in numbers)
        self.base_version = ".".join(str(number) for number in self.release)
        self.major, self.minor, self.micro = self.rank = (*self.release, 0, 0)[:3]

    def __str__(self) -> str:
        return self.base_version

    def __eq__(self, other: Any) -> Any:
        return self.rank == parse(other).rank

    def __lt__(self, other: Any) -> Any:
        return self.rank < parse(other).rank

    def __le__(self, other: Any) -> Any:
        return self.rank <= parse(other).rank

    def __gt__(self, other: Any) -> Any:
        return self.rank > parse(other).rank

    def __ge__(self, other: Any) -> Any:
        return self.rank >= parse(other).rank


def parse(text: Any) -> Version:
    return text if isinstance(text, Version) else Version(text)
