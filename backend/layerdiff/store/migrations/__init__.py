"""Alembic's migrations, which every process applies as it starts."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from layerdiff.errors import Refusal

# Processes that start together take turns. The number is arbitrary.
_LOCKS = {"sqlite": "BEGIN IMMEDIATE", "postgresql": "SELECT pg_advisory_xact_lock(7150331)"}


def configure(connection: Connection | None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def revisions() -> set[str]:
    return {each.revision for each in ScriptDirectory.from_config(configure(None)).walk_revisions()}


def revision_of(connection: Connection) -> str | None:
    """None for a database with no store. One from a later release is refused."""
    current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in revisions():
        raise Refusal(f"the store has format {current}, which needs a newer Layerdiff")
    return current


def lock(connection: Connection) -> None:
    connection.exec_driver_sql(_LOCKS[connection.dialect.name])


def upgrade(engine: Engine) -> None:
    """All or nothing: a migration that fails leaves the store as it was."""
    with engine.begin() as connection:
        lock(connection)
        revision_of(connection)  # Refuses a later release's store, on which Alembic would crash.
        command.upgrade(configure(connection), "head")
