"""The store's format: telling which one it has, and bringing an older one up to date."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, inspect, select

from deepcrawl.errors import StoreError
from deepcrawl.store import tables
from deepcrawl.store.location import Location

if TYPE_CHECKING:
    from alembic.operations import Operations

# For each format but the first, the step that makes it from the one before. See docs/store.md.
MIGRATIONS: dict[int, Callable[[Operations], None]] = {}


def version_of(connection: Connection, location: Location) -> int | None:
    """None if no store has been made yet. Refuses one that cannot be used, and only reads."""
    inspector = inspect(connection)
    present = set(inspector.get_table_names())
    if not isinstance(location, Path):  # a server's database may have other uses too
        present &= tables.metadata.tables.keys()
    if not present:
        return None
    latest = select(func.max(tables.formats.c.version))
    version = connection.scalar(latest) if tables.formats.name in present else None
    if not isinstance(version, int) or version < 1:
        raise damaged(location, "it has tables, but names no format of deepcrawl's")
    if version > tables.FORMAT_VERSION:
        raise StoreError(
            f"The store in {location} has format {version}, and this deepcrawl reads up to format "
            f"{tables.FORMAT_VERSION}. Upgrade deepcrawl, or name another store."
        )
    if version == tables.FORMAT_VERSION:
        for name, table in tables.metadata.tables.items():
            if name not in present:
                raise damaged(location, f"the table {name} is missing")
            if lost := set(table.c.keys()) - {c["name"] for c in inspector.get_columns(name)}:
                raise damaged(location, f"the column {name}.{min(lost)} is missing")
    return version


def create(connection: Connection) -> None:
    tables.metadata.create_all(connection, checkfirst=False)
    connection.execute(tables.formats.insert().values(version=tables.FORMAT_VERSION))


def migrate(connection: Connection, version: int) -> None:
    """In the caller's one transaction, so that a failure leaves the old format whole."""
    for target in range(version + 1, tables.FORMAT_VERSION + 1):
        from alembic.migration import MigrationContext  # slow to import, and seldom needed
        from alembic.operations import Operations

        MIGRATIONS[target](Operations(MigrationContext.configure(connection)))
        connection.execute(tables.formats.insert().values(version=target))


def damaged(location: Location, sign: str) -> StoreError:
    return StoreError(
        f"The store in {location} is damaged: {sign}. Restore it from a backup, or move it away "
        "to start a new one."
    )
