"""Column types that behave alike on SQLite and PostgreSQL."""

import re
import uuid
import zlib
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated

from sqlalchemy import DateTime, Dialect, Enum, LargeBinary, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, mapped_column

from layerdiff.errors import BadArgument

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def now() -> datetime:
    return datetime.now(UTC)


def new_id() -> str:
    return uuid.uuid4().hex


class PlainText(TypeDecorator[str]):
    """SQLite would keep a NUL character that PostgreSQL refuses."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is not None and _UNSTORABLE.search(value):
            raise BadArgument("a text holds a NUL character or is not valid Unicode")
        return value


class Moment(TypeDecorator[datetime]):
    """SQLite keeps no time zone, so every moment is stored in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Compressed(TypeDecorator[bytes]):
    """For graphs and sources, which are repetitive."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else zlib.compress(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else zlib.decompress(value)


Id = Annotated[str, mapped_column(PlainText, primary_key=True, default=new_id)]
Created = Annotated[datetime, mapped_column(Moment, default=now)]


class Row(DeclarativeBase):
    # SQLite can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(column_0_N_label)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        str: PlainText,
        datetime: Moment,
        bytes: Compressed,
        # Stored as text, so that a new member needs no migration.
        StrEnum: Enum(StrEnum, native_enum=False, length=32),
    }
