"""What the store knows of the secret key."""

from sqlalchemy.orm import Mapped, mapped_column

from layerdiff.store.columns import Created, Row


class KeyRow(Row):
    """A key that a process has started with."""

    __tablename__ = "keys"

    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[Created]
