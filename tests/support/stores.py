"""The sample stores of `tests/store/formats/`, one of each format."""

from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from alembic import command
from sqlalchemy import MetaData, insert

from layerdiff.store.database import connect
from layerdiff.store.migrations import configure

FORMATS = Path(__file__).parents[1] / "store/formats"
SAMPLES = sorted(FORMATS.glob("*.json"))
KEY = "a key for the samples, which guards nothing"


def fill(address: str, file: Path) -> dict[str, Any]:
    """Makes the store that the sample's release left, and gives the sample."""
    sample = msgspec.json.decode(file.read_bytes())
    engine = connect(address)
    with engine.begin() as connection:
        command.upgrade(configure(connection), file.stem)
        for table in tables_of(connection):
            for row in sample["rows"][table.name]:
                values = {name: _stored(value, table.c[name]) for name, value in row.items()}
                connection.execute(insert(table).values(values))
    engine.dispose()
    return sample


def tables_of(connection):
    """As the database has them, whatever the code's tables have become."""
    metadata = MetaData()
    metadata.reflect(connection, only=lambda name, _: name != "alembic_version")
    return metadata.sorted_tables


def _stored(value, column):
    kind = column.type.python_type
    return (
        msgspec.convert(value, kind) if value is not None and kind in (bytes, datetime) else value
    )
