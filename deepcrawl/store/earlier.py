"""What earlier runs learned and got, for a run to start from and to compare itself with."""

from datetime import date
from typing import Any

from sqlalchemy import Select, select

from deepcrawl.store import tables
from deepcrawl.store.run import Run

ENDED = ("finished", "failed")  # the states of a run whose export was published

_runs, _forms, _sites = tables.runs.c, tables.forms.c, tables.sites.c


class Earlier:
    def __init__(self, run: Run, fresh: bool) -> None:
        """With `fresh`, nothing learned is reused but the keys, so that ids hold."""
        self._run = run
        self._fresh = fresh

    def survey(self, seed: str) -> dict[str, Any] | None:
        stored = select(_sites.survey).join(tables.runs, _runs.id == _sites.run)
        return None if self._fresh else self._latest(self._own(stored.where(_sites.url == seed)))

    def recipe(self, form: str) -> dict[str, Any]:
        return {} if self._fresh else self._latest(self._own(_recipes(form))) or {}

    def key(self, form: str) -> dict[str, Any] | None:
        """From a run of any job."""
        return dict(self._latest(_recipes(form)) or {}).get("key")

    def last_full_day(self, form: str) -> date | None:
        """The day of the latest run in which neither a fault nor a budget cut the form short."""
        days = select(_runs.today).join(tables.forms, _runs.id == _forms.run)
        whole = days.where(_forms.id == form, _forms.ran_to_end, _runs.state.in_(ENDED))
        day = self._latest(self._own(whole))
        return date.fromisoformat(day) if day else None

    def summaries(self) -> list[dict[str, Any]]:
        """Of the forms of the job's last run that ended."""
        harvests = select(_runs.id).join(tables.forms, _runs.id == _forms.run)
        last = self._latest(self._own(harvests.where(_runs.state.in_(ENDED))))
        wanted = select(_forms.summary).where(_forms.run == last, _forms.summary.is_not(None))
        with self._run.transaction() as connection:
            return list(connection.scalars(wanted))

    def _own(self, wanted: Select[Any]) -> Select[Any]:
        return wanted.where(_runs.job == self._run.job)

    def _latest(self, wanted: Select[Any]) -> Any:
        with self._run.transaction() as connection:
            return connection.scalar(wanted.order_by(_runs.id.desc()).limit(1))


def _recipes(form: str) -> Select[Any]:
    stored = select(_forms.recipe).join(tables.runs, _runs.id == _forms.run)
    return stored.where(_forms.id == form, _forms.recipe.is_not(None))
