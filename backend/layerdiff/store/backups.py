"""Copies a store into a backup and back, as its tables are, whatever release wrote them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, BinaryIO

from alembic import command
from sqlalchemy import (
    Column,
    Connection,
    MetaData,
    Table,
    create_engine,
    delete,
    func,
    insert,
    inspect,
    select,
)
from sqlalchemy.exc import DBAPIError, StatementError

from layerdiff.errors import Refusal
from layerdiff.store.backup_files import BadBackup, Heading, Part, Reader, Writer
from layerdiff.store.columns import now
from layerdiff.store.database import StoreUnavailable, cause_of, connect, place_of
from layerdiff.store.migrations import configure, lock, revision_of, revisions

Counts = dict[str, int]
"""Rows, by table."""

_VERSIONS = "alembic_version"
_LEFT_BY_A_START = {"keys", "account_links"}
"""A portal that nobody has used has its key's fingerprint, and links to make its first admin."""
_ROWS_AT_ONCE = 100
_SNAPSHOTS = {"sqlite": "BEGIN", "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"}


class StoreNotEmpty(Refusal):
    code = "STORE_NOT_EMPTY"


def write_backup(address: str, stream: BinaryIO) -> Counts:
    """As of one moment, while others write. It migrates nothing, so it can precede an upgrade."""
    with _transaction(address) as connection:
        connection.exec_driver_sql(_SNAPSHOTS[connection.dialect.name])
        if (revision := revision_of(connection)) is None:
            raise Refusal(f"{place_of(connection.engine.url)} holds no store of Layerdiff's")
        writer, counts = Writer(stream, Heading(revision=revision, created_at=now())), {}
        for name, table in _tables(connection, revision).items():
            counts[name] = _count(connection, table)
            streamed = select(table).execution_options(yield_per=_batch_of(table))
            part = Part(name, [str(column.name) for column in table.c], counts[name])
            writer.write(part, connection.execute(streamed))
        writer.finish()
    return counts


def restore_backup(address: str, reader: Reader) -> Counts:
    """All or nothing. The rows go into the tables that they left, which are then migrated."""
    revision, counts = reader.heading.revision, {}
    if revision not in revisions():
        raise BadBackup(f"the backup's store has format {revision}, which needs a newer Layerdiff")
    with _transaction(address) as connection:
        lock(connection)
        _clear(connection, revision)
        command.upgrade(configure(connection), revision)
        tables = _tables(connection, revision)
        for part in reader.parts():
            table = tables.pop(part.table, None)
            if table is None or sorted(part.columns) != sorted(table.c.keys()):
                raise BadBackup(f"the backup is damaged: {part.table} does not fit its format")
            _fill(connection, table, part, reader)
            counts[part.table] = part.rows
        if tables:
            raise BadBackup(f"the backup is damaged: it lacks {', '.join(tables)}")
        command.upgrade(configure(connection), "head")
    return counts


@contextmanager
def _transaction(address: str) -> Iterator[Connection]:
    engine = connect(address)
    try:
        with engine.begin() as connection:
            yield connection
    except DBAPIError as error:
        place = place_of(engine.url)
        raise StoreUnavailable(f"cannot use the store {place}: {cause_of(error)}") from error
    finally:
        engine.dispose()


def _tables(connection: Connection, revision: str) -> dict[str, Table]:
    """Parents first. The database also has DBOS's tables, and may have another program's."""
    scratch = create_engine("sqlite://")
    with scratch.begin() as model:
        command.upgrade(configure(model), revision)
        names = [name for name in inspect(model).get_table_names() if name != _VERSIONS]
    scratch.dispose()
    metadata = MetaData()
    metadata.reflect(connection, only=names)
    # A name is of a subclass of `str`, which msgspec does not encode.
    return {str(table.name): table for table in metadata.sorted_tables}


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()


def _clear(connection: Connection, wanted: str) -> None:
    if (revision := revision_of(connection)) is None:
        return
    tables = _tables(connection, revision)
    for name, table in tables.items():
        if name not in _LEFT_BY_A_START and _count(connection, table):
            raise StoreNotEmpty(
                f"the store {place_of(connection.engine.url)} is not empty, as it has {name}; "
                "restore into a new data folder or database"
            )
    for table in reversed(tables.values()):
        if revision == wanted:
            connection.execute(delete(table))
        else:
            table.drop(connection)
    if revision != wanted:
        Table(_VERSIONS, MetaData()).drop(connection)


def _fill(connection: Connection, table: Table, part: Part, reader: Reader) -> None:
    kind: Any = tuple[*(_kind_of(table.c[name]) for name in part.columns)]  # type: ignore[misc]
    batch = _batch_of(table)
    for start in range(0, part.rows, batch):
        rows = [reader.read(kind) for _ in range(min(batch, part.rows - start))]
        try:
            connection.execute(
                insert(table), [dict(zip(part.columns, row, strict=True)) for row in rows]
            )
        except (StatementError, OverflowError) as error:
            # The first line alone, as PostgreSQL goes on to quote the row.
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise BadBackup(f"the backup's {table.name} cannot be stored: {cause}") from None


def _kind_of(column: Column[Any]) -> object:
    """JSON has neither bytes nor moments, so those must be asked for."""
    kind = column.type.python_type
    return kind | None if kind in (bytes, datetime) else Any


def _batch_of(table: Table) -> int:
    """One row may hold a whole capture."""
    return 1 if any(column.type.python_type is bytes for column in table.c) else _ROWS_AT_ONCE
