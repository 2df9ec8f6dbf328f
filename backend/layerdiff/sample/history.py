"""The sample's files at each of its commits.

Each file is stored once, as `files/NAME.txt`, behind a margin of three columns. A line marked `+2`
arrives with commit 2, one marked `-2` leaves with it, one marked `2-3` does both,
and an unmarked line is always there. A file with no lines is absent.
"""

import tomllib
from dataclasses import dataclass
from pathlib import Path

_HERE = Path(__file__).parent
_MARGIN = 3


@dataclass(frozen=True)
class Revision:
    message: str
    files: dict[str, str]


def revisions() -> list[Revision]:
    """Oldest first."""
    commits = tomllib.loads((_HERE / "history.toml").read_text("utf-8"))["commits"]
    marked = {path.stem: path.read_text("utf-8") for path in (_HERE / "files").glob("*.txt")}
    # Running the models must not make the working tree look edited.
    ignored = {".gitignore": "__pycache__/\n"}
    return [
        Revision(
            message=f"{commit['title']}\n\n{commit['body']}\n",
            files=ignored
            | {name: text for name in marked if (text := _text_at(number, marked[name]))},
        )
        for number, commit in enumerate(commits)
    ]


def _text_at(number: int, marked: str) -> str:
    return "".join(
        f"{line[_MARGIN:]}\n" for line in marked.splitlines() if _exists_at(number, line[:_MARGIN])
    )


def _exists_at(number: int, margin: str) -> bool:
    if margin.startswith("+"):
        return number >= int(margin[1:])
    if margin.startswith("-"):
        return number < int(margin[1:])
    if margin.strip():
        return int(margin[0]) <= number < int(margin[2])
    return True
