"""Where in the source a call is made or a module is declared, read off the code that ran."""

import inspect
import linecache
import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from opcode import opmap
from types import CodeType, FrameType, FunctionType

import torch

from layerdiff.capture.recorder.sources import Sources
from layerdiff.capture.recording import Place

Position = tuple[int, int, int, int]
"""A line and a column in bytes, for the start and for the end."""

_HEADING = re.compile(r"\s*class\s+(\w+)")
_RECORDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "")
_MACHINERY = (os.path.join(os.path.dirname(torch.__file__), ""), _RECORDER, "<frozen")


class Places:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._instructions: dict[tuple[int, int], tuple[CodeType, Place]] = {}
        self._declarations: dict[tuple[type, str], Place | None] = {}
        self._classes: dict[type, Place | None] = {}
        self._headings: dict[str, dict[str, list[int]]] = {}
        self._lines: dict[str, list[str]] = {}

    def caller(self, boundary: FrameType | None) -> FrameType | None:
        """The project's innermost frame below `boundary`, else the innermost outside torch."""
        frame: FrameType | None = sys._getframe(1)
        found = None
        while frame and frame is not boundary:
            file = frame.f_code.co_filename
            if not file.startswith(_MACHINERY):
                if self._sources.is_own(file):
                    return frame
                found = found or frame
            frame = frame.f_back
        return found

    def of_frame(self, frame: FrameType) -> Place:
        return self._of_instruction(frame.f_code, frame.f_lasti)

    def of_error(self, error: BaseException) -> Place | None:
        entries, traceback = [], error.__traceback__
        while traceback:
            if not (code := traceback.tb_frame.f_code).co_filename.startswith(_MACHINERY):
                entries.append((code, traceback.tb_lasti))
            traceback = traceback.tb_next
        own = [entry for entry in entries if self._sources.is_own(entry[0].co_filename)]
        return self._of_instruction(*(own or entries)[-1]) if entries else None

    def of_class(self, kind: type) -> Place | None:
        """The first line of its definition. None for torch's own."""
        if kind not in self._classes:
            self._classes[kind] = self._find_class(kind)
        return self._classes[kind]

    def _find_class(self, kind: type) -> Place | None:
        codes = list(_methods(kind))
        module_file = getattr(sys.modules.get(kind.__module__), "__file__", None)
        file = module_file or next((code.co_filename for code in codes), None)
        if file is None or file.startswith(_MACHINERY):
            return None
        if file not in self._headings:
            self._headings[file] = _class_headings(self._text(file))
        found = self._headings[file].get(kind.__name__, [])
        body = min((code.co_firstlineno for code in codes if code.co_filename == file), default=0)
        line = max((number for number in found if number < body), default=(found or [1])[0])
        return self._of_line(file, line)

    def of_function(self, function: object) -> Place | None:
        code = getattr(inspect.unwrap(function) if callable(function) else None, "__code__", None)
        if code is None or code.co_filename.startswith(_MACHINERY):
            return None
        return self._of_line(code.co_filename, code.co_firstlineno)

    def of_declaration(self, owner: type, name: str) -> Place | None:
        """The assignment of an attribute. Which of several ran is not known, so it covers them."""
        if (owner, name) not in self._declarations:
            self._declarations[owner, name] = next(self._assignments(owner, name), None)
        return self._declarations[owner, name]

    def _assignments(self, owner: type, name: str) -> Iterator[Place]:
        bases = [base for base in owner.__mro__ if not base.__module__.startswith("torch.")]
        for is_constructor in (True, False):
            for code in (code for base in bases for code in _methods(base)):
                if (code.co_name == "__init__") == is_constructor and name in code.co_names:
                    if stores := _stores(code, name):
                        yield self._place(code.co_filename, _covering(stores))

    def _of_instruction(self, code: CodeType, offset: int) -> Place:
        key = id(code), offset
        if key not in self._instructions:
            position = _positions(code)[offset // 2]
            self._instructions[key] = code, self._place(code.co_filename, position)
        return self._instructions[key][1]

    def _of_line(self, file: str, line: int) -> Place:
        text = "".join(self._text(file)[line - 1 : line]).rstrip()
        return self._sources.name(file), line, len(text) - len(text.lstrip()), line, len(text)

    def _place(self, file: str, position: Position) -> Place:
        def characters(line: int, column: int) -> int:
            text = "".join(self._text(file)[line - 1 : line])
            return column if text.isascii() else len(text.encode()[:column].decode(errors="ignore"))

        line, column, end_line, end_column = position
        start, end = characters(line, column), characters(end_line, end_column)
        return self._sources.name(file), line, start, end_line, end

    def _text(self, file: str) -> list[str]:
        if file not in self._lines:
            linecache.checkcache(file)
            self._lines[file] = linecache.getlines(file)
        return self._lines[file]


def _class_headings(lines: list[str]) -> dict[str, list[int]]:
    headings: dict[str, list[int]] = {}
    for number, text in enumerate(lines, 1):
        if "class" in text and (heading := _HEADING.match(text)):
            headings.setdefault(heading[1], []).append(number)
    return headings


def _methods(kind: type) -> Iterator[CodeType]:
    for member in vars(kind).values():
        if isinstance(member, FunctionType):
            if isinstance(function := inspect.unwrap(member), FunctionType):
                yield function.__code__


@lru_cache(1024)
def _positions(code: CodeType) -> list[Position]:
    """One for each two bytes of the code."""
    first = code.co_firstlineno
    return [
        (line or first, column or 0, end_line or line or first, end_column or 0)
        for line, end_line, column, end_column in code.co_positions()
    ]


@lru_cache(4096)
def _stores(code: CodeType, name: str) -> tuple[Position, ...]:
    """Each `x.name = value`, from its target to the end of its value."""
    store = opmap["STORE_ATTR"], code.co_names.index(name)
    instructions = zip(code.co_code[::2], code.co_code[1::2], strict=True)
    positions, found = _positions(code), []
    for index in (index for index, instruction in enumerate(instructions) if instruction == store):
        first = index
        while first and positions[first - 1][:2] >= positions[index][:2]:
            first -= 1
        found.append(_covering(positions[first : index + 1]))
    return tuple(found)


def _covering(positions: Iterable[Position]) -> Position:
    starts, ends = zip(*((each[:2], each[2:]) for each in positions), strict=True)
    return (*min(starts), *max(ends))
