"""What one run changed in its job's history."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import orjson
from sqlalchemy import Connection, Select, exists, func, select

from deepcrawl.store import tables
from deepcrawl.store.earlier import ENDED
from deepcrawl.store.history import History
from deepcrawl.store.reading import StoredRun

_EXAMPLES = 10  # of each kind

Cells = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Changes:
    counts: dict[str, int]  # of new, changed and gone records
    examples: list[tuple[str, Cells, Cells]]  # the kind, the cells, and those that were other

    @property
    def columns(self) -> list[str]:
        return list({name: None for _, cells, old in self.examples for name in cells | old})


def prepare_history(connection: Connection, run: StoredRun) -> None:
    """A job's only run has nothing to be compared with, and is spared the work."""
    if _is_comparable(connection, run):
        History(connection, run.job).catch_up()
    connection.commit()


def changes_of(connection: Connection, run: StoredRun) -> Changes | None:
    if not _is_comparable(connection, run):
        return None
    now, before = tables.versions.c, tables.versions.alias().c
    begun = now.job == run.job, now.first_run == run.id
    replaced = before.job == now.job, before.id == now.id, before.ended_by == run.id
    kinds: dict[str, Select[*tuple[Any, ...]]] = {
        "new": select(now.cells).where(*begun, ~exists().where(*replaced)),
        "changed": select(now.cells, before.cells).where(*begun, *replaced),
        "gone": select(now.cells).where(
            now.job == run.job, now.ended_by == run.id, now.state == "gone"
        ),
    }

    def examples() -> Iterator[tuple[str, Cells, Cells]]:
        for kind, wanted in kinds.items():
            for row in connection.execute(wanted.order_by(now.id).limit(_EXAMPLES)):
                cells, old = orjson.loads(row[0]), orjson.loads(row[-1])
                other = [name for name in cells | old if old.get(name, "") != cells.get(name, "")]
                yield kind, cells, {name: old.get(name, "") for name in other}

    counts = {
        kind: connection.execute(select(func.count()).select_from(wanted.subquery())).scalar_one()
        for kind, wanted in kinds.items()
    }
    return Changes(counts, list(examples()))


def _is_comparable(connection: Connection, run: StoredRun) -> bool:
    runs, versions = tables.runs.c, tables.versions.c
    earlier = exists().where(runs.job == run.job, runs.id < run.id, runs.state.in_(ENDED))
    deleted = exists().where(versions.job == run.job, versions.first_run < run.id)
    return run.state in ENDED and bool(connection.scalar(select(earlier | deleted)))
