"""Opening the store, in SQLite or PostgreSQL. Nothing else knows which of them it is."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, Table
from sqlalchemy.exc import DBAPIError

from deepcrawl.errors import InputError, StoreError
from deepcrawl.store import formats, postgresql, sqlite
from deepcrawl.store.location import Location, is_new


class NoStoreError(InputError):
    def __init__(self, location: Location) -> None:
        super().__init__(
            f"There is no store in {location}. A crawl makes one; --dir names another."
        )


@contextmanager
def explained(location: Location) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        if sqlite.is_damage(error.orig):
            raise formats.damaged(location, str(error.orig)) from None
        cause = str(error.orig).partition("\n")[0].rstrip(".")
        raise StoreError(f"The store in {location} cannot be used: {cause}.") from None
    except OSError as error:
        raise StoreError(f"The store in {location} cannot be used: {error.strerror}.") from None


def open_database(location: Location, *, create: bool = True) -> Engine:
    """The store, in today's format."""
    if not create and is_new(location):
        raise NoStoreError(location)
    with explained(location):
        opening = (
            sqlite.opening(location) if isinstance(location, Path) else postgresql.opening(location)
        )
        with opening as connection:
            if (version := formats.version_of(connection, location)) is not None:
                formats.migrate(connection, version)
            elif create:
                formats.create(connection)
            else:
                raise NoStoreError(location)
            connection.commit()
    return connection.engine


@contextmanager
def reading(location: Location) -> Iterator[Connection]:
    """The store as it is at one moment, even while a crawl writes to it."""
    engine = open_database(location, create=False)
    try:
        with explained(location), engine.connect() as connection:
            if isinstance(location, Path):
                connection.exec_driver_sql("BEGIN")
            else:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection
    finally:
        engine.dispose()


@contextmanager
def job_lock(engine: Engine, location: Location, job: str) -> Iterator[None]:
    """Held until the process dies, if not less."""
    with explained(location), try_lock(engine, location, f"job-{job}") as held:
        if not held:
            raise StoreError(f"The same crawl is running already, in the store {location}.")
        yield


def try_lock(engine: Engine, location: Location, name: str) -> AbstractContextManager[bool]:
    """Gives whether the lock was free, and is now held."""
    if isinstance(location, Path):
        return sqlite.try_lock(location, name)
    return postgresql.try_lock(engine, name)


def bulk_insert(engine: Engine, table: Table) -> str:
    """For the driver itself, with a tuple a row: Core's own path costs more than reading a row."""
    return str(table.insert().compile(engine))
