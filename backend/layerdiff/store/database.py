"""Opens the database, and runs work in transactions."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, Engine, create_engine, event, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError, StatementError
from sqlalchemy.orm import Session, sessionmaker

from layerdiff.errors import Refusal
from layerdiff.store.migrations import upgrade

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
}
_WAIT_SECONDS = 30

_log = logging.getLogger(__name__)


class StoreUnavailable(Refusal):
    code = "STORE_UNAVAILABLE"


class Store:
    """On both databases a read sees what is committed, so a race needs a conditional UPDATE."""

    def __init__(self, address: str) -> None:
        """Connects, and brings the tables up to date."""
        self.engine = connect(address)
        self.url = self.engine.url
        self._sessions = sessionmaker(self.engine, expire_on_commit=False)
        self._is_away = False
        try:
            upgrade(self.engine)
        except DBAPIError as error:
            message = f"cannot open the store {place_of(self.url)}: {cause_of(error)}"
            raise StoreUnavailable(message) from error

    @contextmanager
    def begin(self) -> Iterator[Session]:
        """A transaction. Its rows stay readable after it."""
        try:
            with self._sessions.begin() as session:
                yield session
        except OperationalError as error:
            if not self._is_away:
                _log.warning("the store does not answer: %s", cause_of(error))
            self._is_away = True
            raise StoreUnavailable("the store does not answer; try again") from error
        except StatementError as error:
            if isinstance(error.orig, Refusal):
                raise error.orig from error
            raise
        if self._is_away:
            _log.warning("the store answers again")
        self._is_away = False

    async def run(
        self,
        work: Callable[Concatenate[Session, Arguments], Result],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Result:
        """Calls `work` in a transaction and a thread of its own."""

        def transact() -> Result:
            with self.begin() as session:
                return work(session, *arguments, **options)

        return await asyncio.to_thread(transact)

    def answers(self) -> bool:
        try:
            with self.begin() as session:
                session.execute(select(1))
        except StoreUnavailable:
            return False
        return True

    def close(self) -> None:
        self.engine.dispose()


def connect(address: str) -> Engine:
    url = _parse(address)
    is_sqlite = url.drivername == "sqlite"
    engine = create_engine(
        url,
        connect_args={"timeout" if is_sqlite else "connect_timeout": _WAIT_SECONDS},
        pool_pre_ping=not is_sqlite,
        # They may be secrets, and an error's text goes to the log.
        hide_parameters=True,
    )
    if is_sqlite:
        event.listen(engine, "connect", _prepare_sqlite)
    return engine


def place_of(url: URL) -> str:
    return str(url.database) if url.drivername == "sqlite" else f"{url.database} on {url.host}"


def cause_of(error: DBAPIError) -> str:
    return " ".join(str(error.orig).split())


def _parse(address: str) -> URL:
    # The address is not repeated, as it may hold a password.
    try:
        url = make_url(address)
        return url.set(drivername=_DRIVERS[url.drivername.partition("+")[0]])
    except (ArgumentError, KeyError, ValueError):
        raise Refusal(
            "LAYERDIFF_DATABASE_URL or --database-url is not valid: it must look like "
            "postgresql://USER@HOST:5432/NAME or sqlite:///PATH"
        ) from None


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA foreign_keys=ON")
