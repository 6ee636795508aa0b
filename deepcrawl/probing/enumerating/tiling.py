"""Covers a period with a date range: in spans that the form takes, and with no gap at its ends."""

from dataclasses import dataclass
from datetime import date

from deepcrawl.probing.asking.prober import Settings
from deepcrawl.probing.asking.region import Gap, Region
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk
from deepcrawl.probing.draining.caps import Gauge
from deepcrawl.probing.draining.drain import Drainer
from deepcrawl.probing.draining.ranges import Sweep
from deepcrawl.probing.draining.rulers import EARLIEST, DateRuler
from deepcrawl.probing.enumerating import periods
from deepcrawl.probing.fields.axes import DateRange

_DRY_SPAN = 730  # days with no rows, after which the past has run dry
_DRY_WINDOWS = (4, 40)  # the fewest and the most that are asked to see that


class Periods:
    def __init__(self, survey: Survey, gauge: Gauge, drainer: Drainer) -> None:
        self._survey, self._gauge, self._drainer = survey, gauge, drainer

    def whole(self, axis: DateRange) -> Settings:
        """The settings for all of the period at once."""
        survey = self._survey
        since, until = periods.whole_period(axis, survey.scope, survey.style)
        ends = (since if axis.low else None, until if axis.high else None)
        survey.covered[axis] = f"{axis.label} {periods.in_words(*ends)}"
        return periods.range_settings(axis, since, until, survey.style)

    async def tile(self, region: Region, axis: DateRange) -> list[Gap]:
        survey = self._survey
        since, until = periods.period(axis, survey.scope)
        region = region.narrowed(self.whole(axis))
        span = survey.style.span or 0
        refused = [longer for longer in periods.SPANS if longer > span]
        tiling = Tiling(
            survey,
            self._gauge,
            self._drainer.drain,
            region,
            axis,
            DateRuler(survey, axis, region.settings),
            self._drainer.ends(axis),
            until_dry=since is None,
            longest=span,
            too_long=min(refused) if span in periods.SPANS and refused else None,
        )
        gaps = await tiling.run()
        survey.covered[axis] = f"{axis.label} {periods.in_words(since or tiling.earliest, until)}"
        return gaps + await self.edges(region, axis)

    async def edges(self, region: Region, axis: DateRange) -> list[Gap]:
        """Asks for the first and last day again, past an end that turns out to be exclusive."""
        survey, ends = self._survey, self._drainer.ends(axis)
        ruler = DateRuler(survey, axis, region.settings)
        ruler.both_ends = True
        since, until = periods.period(axis, survey.scope)
        tight = [bool(axis.high and ruler.day(ruler.first) <= until), bool(axis.low and since)]
        if not any(tight):
            return []
        shown = list(dict.fromkeys(ruler.points(survey.prober.sample)))
        likely = shown[:6] or [max(ruler.first + 2, ruler.origin + 2)]
        await ends.learn(survey, self._gauge, region, ruler, likely)
        unsure = not ends.sided and bool(ends.before or ends.after)
        before, after = ends.before or unsure, ends.after or unsure
        gaps: list[Gap] = []
        for point, exclusive, matters in zip(
            (ruler.first, ruler.last), (before, after), tight, strict=True
        ):
            if exclusive and matters:
                days = ruler.day(point + after), ruler.day(point - before)
                settings = periods.range_settings(axis, *days, survey.style)
                gaps += await self._drainer.drain(region.narrowed(settings, axis))
        return gaps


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

    def swept(self, start: int, end: int, walk: Walk, *, more_due: bool) -> bool:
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
        return more_due or not (self.until_dry and (long_dry or self._dry_windows >= most))

    async def run(self) -> list[Gap]:
        self.ruler.both_ends = True
        gaps = await super().run()
        if not self.until_dry and self.reached != self.ruler.last and not gaps:
            gaps.append(Gap(f"the form refused some values of {self.axis.label}"))
        return gaps

    @property
    def earliest(self) -> date:
        return DateRuler.day(self.reached) if self.reached is not None else EARLIEST
