"""Deleting a job's old runs."""

import shutil
from pathlib import Path
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, exists, func, select

from deepcrawl.store import tables
from deepcrawl.store.database import explained, open_database
from deepcrawl.store.earlier import ENDED
from deepcrawl.store.history import History
from deepcrawl.store.location import Location

_runs, _forms, _sites = tables.runs.c, tables.forms.c, tables.sites.c


def keep_latest(location: Location, run: int, keep: int, state_folder: Path) -> None:
    """Of the job of this run, delete what is older than the last `keep` runs that have records."""
    engine = open_database(location, create=False)
    try:
        with explained(location), engine.connect() as connection:
            job = connection.execute(select(_runs.job).where(_runs.id == run)).scalar_one()
            History(connection, job).catch_up()
            connection.commit()
            for number in _old(connection, job, keep):
                if (archive := state_folder / "archive" / str(number)).exists():
                    shutil.rmtree(archive)
                for table in tables.metadata.tables.values():
                    if "run" in table.c:
                        connection.execute(table.delete().where(table.c.run == number))
                connection.execute(tables.runs.delete().where(_runs.id == number))
                connection.commit()  # one at a time, so that other crawls wait little
    finally:
        engine.dispose()


def _old(connection: Connection, job: str, keep: int) -> list[int]:
    own = select(_runs.id).where(_runs.job == job).order_by(_runs.id.desc())
    fruitful = own.where(_runs.state.in_(ENDED), exists().where(tables.records.c.run == _runs.id))
    if (oldest_kept := connection.scalar(fruitful.offset(keep - 1).limit(1))) is None:
        return []

    def latest_of_each(key: Column[Any], *conditions: ColumnElement[bool]) -> set[int]:
        wanted = select(func.max(_runs.id)).where(key.table.c.run == _runs.id, _runs.job == job)
        return set(connection.scalars(wanted.where(*conditions).group_by(key)))

    # What `Earlier` reads: surveys, recipes with their keys, and the day for since=last.
    needed = (
        latest_of_each(_sites.url)
        | latest_of_each(_forms.id, _forms.recipe.is_not(None))
        | latest_of_each(_forms.id, _forms.ran_to_end, _runs.state.in_(ENDED))
    )
    return sorted(set(connection.scalars(own.where(_runs.id < oldest_kept))) - needed)
