"""What Alembic runs for each of its commands."""

from typing import Literal

from alembic import context
from sqlalchemy import TypeDecorator

from layerdiff.store.tables import all_tables


def _render(kind: str, item: object, _: object) -> str | Literal[False]:
    """A migration names plain types, so that it outlives changes to ours."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=all_tables(),
    render_item=_render,
)
with context.begin_transaction():
    context.run_migrations()
