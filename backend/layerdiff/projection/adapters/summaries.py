"""Library code that is summarised in Python, for configured targets.

The files in `sources/` are evaluated like a repository's own, and never imported. Each is named
after its package, and a definition in it stands for everything there with the same last name.
"""

import ast
from functools import cache, lru_cache
from pathlib import Path

from layerdiff.source.files import Definition, SourceFile

_FOLDER = Path(__file__).with_name("sources")
_FORMER_NAMES = {"pytorch_lightning": "lightning"}


class _SummaryFile(SourceFile):
    pass


def is_summary(file: SourceFile) -> bool:
    return type(file) is _SummaryFile


@lru_cache(maxsize=4096)
def summary_of(dotted: str) -> Definition | None:
    package, name = dotted.partition(".")[0], dotted.rpartition(".")[2]
    package = _FORMER_NAMES.get(package, package)
    definition = _file(package).definitions.get(name) if package in _packages() else None
    return None if definition is None or definition.is_import else definition


@cache
def _packages() -> frozenset[str]:
    return frozenset(path.stem for path in _FOLDER.glob("*.py"))


@cache
def _file(package: str) -> SourceFile:
    text = (_FOLDER / f"{package}.py").read_text(encoding="utf-8")
    return _SummaryFile(f"{package}.py", ast.parse(text), text.splitlines())
