"""What every document is made of: places in source, and remarks about them."""

import msgspec

FORMAT = 1


class Record(msgspec.Struct, rename="camel", frozen=True):
    """Base of everything that is published as JSON."""


class Span(Record, frozen=True):
    """Lines count from 1. Columns count characters from 0, and the end is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


class Note(Record, frozen=True, order=True, omit_defaults=True):
    """Something that could not be proven or read, and where."""

    file: str
    line: int
    message: str
    old: bool = False
    """In a review, whether only the old revision has it, so that the line is one of that side."""


def files_named(value: object) -> set[str]:
    """The files of every span and note in a record, at any depth."""
    if isinstance(value, Span | Note):
        return {value.file}
    if isinstance(value, Record):
        value = msgspec.structs.astuple(value)
    return set().union(*map(files_named, value)) if isinstance(value, list | tuple) else set()
