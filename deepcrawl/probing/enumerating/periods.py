"""Which days to ask for, and how to write them into a form."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import count

from deepcrawl.probing.asking.prober import Settings
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.fields.axes import DateRange, Day, Style
from deepcrawl.probing.fields.dates import column_days
from deepcrawl.probing.scope import DEFAULT_DAYS, Scope
from deepcrawl.results.model import Row

SPANS = (3650, 364, 89, 29, 6, 1, 0)  # to try when the form refuses a longer one
DRY_DAYS = 45  # single days in a row with no rows, after which the past has run dry
_LONG_AGO = date(1900, 1, 1)
_FAR_AHEAD = timedelta(7305)
_STAY = 3


def period(axis: Day | DateRange, scope: Scope) -> tuple[date | None, date]:
    """The first and last day to cover. With no first, the past is searched until it runs dry."""
    since, until = scope.since, scope.until
    if isinstance(axis, DateRange):
        since, until = axis.since or since, axis.until or until
    if axis.future:
        since = since or scope.today
        return since, until or since + timedelta((scope.days or DEFAULT_DAYS) - 1)
    until = until or scope.today
    return since or (until - timedelta(scope.days - 1) if scope.days else None), until


def days_of(axis: Day, scope: Scope) -> Iterator[date]:
    """The nearest days first. Endless if the period is."""
    if axis.days:
        return iter(axis.days)
    since, until = period(axis, scope)
    earliest, latest = axis.box.limits()
    if axis.future and since and earliest and earliest > since and not scope.until:
        since, until = earliest, until + (earliest - since)
    until = min(until, latest or until)
    since = max(since, earliest) if since and earliest else since
    steps = range((until - since).days + 1) if since else count()
    if axis.future and since:
        return (since + timedelta(step) for step in steps)
    return (until - timedelta(step) for step in steps)


def day_settings(axis: Day, day: date, style: Style) -> Settings | None:
    settings = axis.box.write(day, style.pattern)
    if settings is None or axis.follower is None or not style.round_trip:
        return settings
    stay = 1 if "check" in axis.label.lower() else _STAY
    return settings | (axis.follower.write(day + timedelta(stay), style.pattern) or {})


def range_settings(
    axis: DateRange, since: date | None, until: date | None, style: Style
) -> Settings:
    settings: Settings = {}
    if axis.low and since:
        settings |= axis.low.write(max(since, axis.low.limits()[0] or since), style.pattern) or {}
    if axis.high and until:
        day = min(until, axis.high.limits()[1] or until)
        settings |= axis.high.write(day, style.pattern, late=True) or {}
    return settings


def whole_period(axis: DateRange, scope: Scope, style: Style) -> tuple[date, date]:
    """The ends to write for all of the period. Deadlines lie ahead, so an open end goes there."""
    since, until = period(axis, scope)
    open_end = style.ahead and not (axis.future or axis.until or scope.until or scope.days)
    return since or _LONG_AGO, until + _FAR_AHEAD if open_end else until


def date_column(survey: Survey, rows: Sequence[Row]) -> list[date]:
    """The days in the first column that holds mostly dates."""
    for column in survey.prober.text_columns():
        days = column_days([row.get(column, "") for row in rows], [survey.style.pattern])
        if 2 * len(days) > len(rows):
            return days
    return []


def in_words(since: date | None, until: date | None) -> str:
    if since and until:
        return f"{since} to {until}" if since != until else str(since)
    return f"from {since}" if since else f"up to {until}"
