"""The times of a cron expression, as an APScheduler trigger.

APScheduler's own reader numbers the weekdays from Monday and demands both kinds of day, so a line
from a crontab would run on other days than it did there.
"""

from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from itertools import takewhile

from apscheduler.triggers.base import BaseTrigger
from cronsim import CronSim, CronSimError

_NAMED = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


class Cron(BaseTrigger):
    """Its times are in UTC, since a zone's own do not compare across a change of the clocks."""

    def __init__(self, expression: str, zone: tzinfo) -> None:
        self._expression = _NAMED.get(expression.strip().lower(), expression)
        self.zone = zone
        try:
            next(self.after(datetime.now(UTC)))
        except CronSimError as error:
            raise ValueError(
                f"'{expression}' is no cron expression: {str(error).lower()}"
            ) from None
        except StopIteration:
            raise ValueError(f"'{expression}' names no time that will come") from None

    def after(self, start: datetime) -> Iterator[datetime]:
        times = (t.astimezone(UTC) for t in CronSim(self._expression, start.astimezone(self.zone)))
        return (time for time in times if time > start)

    def latest(self, start: datetime, end: datetime) -> datetime | None:
        """The last time after the start that is not after the end."""
        last = deque(takewhile(lambda time: time <= end, self.after(start)), maxlen=1)
        return last[0] if last else None

    def get_next_fire_time(
        self, previous_fire_time: datetime | None, now: datetime
    ) -> datetime | None:
        return next(self.after(previous_fire_time or now), None)
