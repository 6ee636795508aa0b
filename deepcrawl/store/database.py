"""Opening the store."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Engine, Table, create_engine, event, func, inspect, select
from sqlalchemy.exc import DBAPIError

from deepcrawl.errors import StoreError
from deepcrawl.store.tables import FORMAT_VERSION, formats, metadata

DEFAULT_DIR = ".deepcrawl"
FILE_NAME = "store.sqlite"

Location = Path


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise StoreError(f"The store in {folder} cannot be used: {error.orig}.") from None
    except OSError as error:
        raise StoreError(f"The store in {folder} cannot be used: {error.strerror}.") from None


def open_database(folder: Path) -> Engine:
    """The store in that folder, which is made if there is none."""
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        address = URL.create("sqlite", database=str(folder / FILE_NAME))
        engine = create_engine(address, connect_args={"timeout": 60})
        event.listen(engine, "connect", _tune)
        with FileLock(folder / "store.lock"), engine.connect() as connection:
            if not inspect(connection).has_table(formats.name):
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                connection.exec_driver_sql("BEGIN")
                metadata.create_all(connection)
                connection.execute(formats.insert().values(version=FORMAT_VERSION))
                connection.commit()
            version = connection.scalar(select(func.max(formats.c.version)))
    if version != FORMAT_VERSION:
        raise StoreError(
            f"The store in {folder} has format {version}, and this deepcrawl reads format "
            f"{FORMAT_VERSION}. Upgrade deepcrawl, or name another folder with -s DEEPCRAWL_DIR=."
        )
    return engine


@contextmanager
def job_lock(engine: Engine, folder: Location, job: str) -> Iterator[None]:
    """Held until the process dies, if not less."""
    try:
        lock = FileLock(folder / f"job-{job}.lock", timeout=0).acquire()
    except Timeout:
        raise StoreError(f"The same crawl is running already, in the store {folder}.") from None
    with lock:
        yield


def bulk_insert(engine: Engine, table: Table) -> str:
    """For the driver itself, with a tuple a row: Core's own path costs more than reading a row."""
    return str(table.insert().compile(engine))


def _tune(connection: sqlite3.Connection, _: object) -> None:
    # With a write-ahead log this loses no commit when the process dies, and never corrupts.
    connection.execute("PRAGMA synchronous=NORMAL")
