"""What is particular to a store in a folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, NullPool, create_engine, event

from deepcrawl.store import formats
from deepcrawl.store.location import FILE_NAME

_PATIENCE = 900  # seconds; another process may be taking a month of runs into the history
_READ_IN_FULL = 64 * 2**20  # bytes; checking a larger file would hold up every command


@contextmanager
def opening(folder: Path) -> Iterator[Connection]:
    """A transaction, beside which no other process makes or migrates the store."""
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / FILE_NAME
    address = URL.create("sqlite", database=str(file))
    engine = create_engine(address, connect_args={"timeout": _PATIENCE})
    event.listen(engine, "connect", _tune)
    with FileLock(folder / "store.lock"):
        if file.exists():
            _examine(file)
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            connection.exec_driver_sql("BEGIN")
            yield connection


@contextmanager
def try_lock(folder: Path, name: str) -> Iterator[bool]:
    lock = FileLock(folder / f"{name}.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def is_damage(error: BaseException | None) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def _examine(file: Path) -> None:
    """Refuse a store before anything is written to it."""
    # A writer folds a leftover log into the file as it closes; a reader leaves a new log behind.
    mode = "ro" if file.with_name(f"{file.name}-wal").exists() else "rw"
    address = f"{file.absolute().as_uri()}?mode={mode}"
    engine = create_engine(
        "sqlite://",
        creator=lambda: sqlite3.connect(address, uri=True, timeout=_PATIENCE),
        poolclass=NullPool,
    )
    with engine.connect() as connection:
        formats.version_of(connection, file.parent)
        if file.stat().st_size <= _READ_IN_FULL:
            finding = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
            if finding != "ok":
                raise formats.damaged(file.parent, finding.splitlines()[-1])


def _tune(connection: sqlite3.Connection, _: object) -> None:
    # With a write-ahead log this loses no commit when the process dies, and never corrupts.
    connection.execute("PRAGMA synchronous=NORMAL")
