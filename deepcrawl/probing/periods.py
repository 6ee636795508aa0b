"""Which days to ask for, and the tiling of a date range that the form or the user demands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count

from deepcrawl.probing.axes import DateRange, Day, Style
from deepcrawl.probing.prober import Settings
from deepcrawl.probing.ranges import Sweep
from deepcrawl.probing.region import Gap
from deepcrawl.probing.rulers import EARLIEST, DateRuler
from deepcrawl.probing.scope import DEFAULT_DAYS, Scope
from deepcrawl.probing.walk import Walk

SPANS = (3650, 364, 89, 29, 6, 1, 0)  # to try when the form refuses a longer one
DRY_DAYS = 45  # single days in a row with no rows, after which the past has run dry
_DRY_SPAN = 730
_DRY_WINDOWS = (4, 40)  # the fewest and the most that are asked to see that
_LONG_AGO = date(1900, 1, 1)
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


def whole_period(
    axis: DateRange, scope: Scope, *, demanded: bool
) -> tuple[date | None, date | None]:
    """The ends to write for all of the period. An end that nobody asks for is left open."""
    since, until = period(axis, scope)
    if demanded:
        return since or _LONG_AGO, until
    bounded = axis.until or scope.until or (axis.future and scope.days)
    asked = axis.since or scope.since or scope.days
    return since if asked else None, until if bounded else None


def in_words(since: date | None, until: date | None) -> str:
    if since and until:
        return f"{since} to {until}" if since != until else str(since)
    return f"from {since}" if since else f"up to {until}"


@dataclass
class Tiling(Sweep):
    """A sweep that also finds the longest span the form takes, and stops when the past is dry."""

    until_dry: bool = False
    longest: int = 0  # the longest span known to be taken
    too_long: int | None = None
    reached: int | None = None
    _dry_from: int | None = None
    _dry_windows: int = 0
    _refusals: int = 0

    def _span(self, start: int, end: int) -> int:
        before, after = self.ends.margins(self.ruler)
        return min(end + after, self.ruler.last) - max(start - before, self.ruler.first)

    def limit(self, start: int, end: int) -> int:
        span = self.longest
        if self.too_long and self.too_long > self.longest * 1.2 + 1:
            span = (self.longest + self.too_long) // 2
        if span < 2 and not self.ends.learned:
            self.ends.before, self.ends.after, self.ends.learned = span, 0, True
        return max(min(end, start + span - sum(self.ends.margins(self.ruler))), start)

    def refused(self, start: int, end: int) -> bool:
        span = self._span(start, end)
        if span > self.longest:
            self.too_long = span
            return True
        # Months differ in length, so a span that was taken before may be a little too long now.
        self._refusals += 1
        if self._refusals <= 2 and end > start:
            self.longest, self.too_long = max(span - 3, span // 2), None
            return True
        return False

    def swept(self, start: int, end: int, walk: Walk) -> bool:
        if walk.refused:
            if self.until_dry and self.reached is not None:
                self.gaps.pop()  # the form goes no further back
            return not self.until_dry and self._refusals < 12
        self.reached, self._refusals = end, 0
        self.longest = max(self.longest, self._span(start, end))
        if walk.productive or self._dry_from is None:
            self._dry_from, self._dry_windows = end if walk.productive else start, 0
        self._dry_windows += not walk.productive
        fewest, most = _DRY_WINDOWS
        long_dry = end - self._dry_from >= _DRY_SPAN and self._dry_windows >= fewest
        return not (self.until_dry and (long_dry or self._dry_windows >= most))

    async def run(self) -> list[Gap]:
        self.ruler.both_ends = True
        gaps = await super().run()
        if not self.until_dry and self.reached != self.ruler.last and not gaps:
            gaps.append(Gap(f"the form refused some values of {self.axis.label}"))
        return gaps

    @property
    def earliest(self) -> date:
        return DateRuler.day(self.reached) if self.reached is not None else EARLIEST
