"""`INSERT ... ON CONFLICT`, which SQLAlchemy spells once for each database."""

from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from layerdiff.store.columns import Row


def upsert(session: Session, table: type[Row]) -> postgresql.Insert | sqlite.Insert:
    is_sqlite = session.get_bind().dialect.name == "sqlite"
    return sqlite.insert(table) if is_sqlite else postgresql.insert(table)
