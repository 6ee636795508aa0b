"""Empties a region: asks for it, and splits it until every part fits."""

import math
from dataclasses import replace
from datetime import date, timedelta
from itertools import count

from deepcrawl.probing.asking.prober import Marks
from deepcrawl.probing.asking.region import Gap, Hunt, Region, Tally, missing_in
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk
from deepcrawl.probing.draining.caps import Fit, Gauge
from deepcrawl.probing.draining.ends import Ends
from deepcrawl.probing.draining.ranges import Sweep
from deepcrawl.probing.draining.rulers import ruler_for
from deepcrawl.probing.draining.sorting import Sorting
from deepcrawl.probing.enumerating import periods
from deepcrawl.probing.enumerating.options import Options
from deepcrawl.probing.fields.axes import (
    Axis,
    Choice,
    Content,
    DateRange,
    Day,
    NumberRange,
    Range,
    Text,
    Toggle,
)
from deepcrawl.probing.fields.words import known
from deepcrawl.probing.opening.dateformat import settle_pattern
from deepcrawl.probing.texts.textbox import TextBoxes
from deepcrawl.schema.model import Control, Option

# Pages in a row with nothing new that end a hunt for rows which are known to be missing,
# for rows which are likely to be, and for rows of which there is no sign.
_KNOWN_PATIENCE, _LIKELY_PATIENCE, _IDLE_PATIENCE = 400, 120, 16


class Drainer:
    def __init__(self, survey: Survey, options: Options, gauge: Gauge) -> None:
        self._survey, self._options, self._gauge = survey, options, gauge
        self._sorting = Sorting(survey, gauge)
        self._ends: dict[Axis, Ends] = {}
        self._with_blanks: set[Axis] = set()  # some row has shown no value in them
        self._idle_hunt = Hunt(_IDLE_PATIENCE, _LIKELY_PATIENCE)
        self.text_boxes = TextBoxes(survey, gauge, self.drain)

    def ends(self, axis: Axis) -> Ends:
        return self._ends.setdefault(axis, Ends())

    async def drain(self, region: Region) -> list[Gap]:
        return (await self.visit(region))[1]

    async def visit(self, region: Region) -> tuple[Walk | None, list[Gap]]:
        """The walk of the region as a whole, and the reasons why rows of it may be missing."""
        if region.moot:
            return None, []
        reading = await self._gauge.measure(region, divisible=bool(region.axes))
        walk = reading.walk
        region = replace(region, marks=Marks.of(walk.query))
        gaps: list[Gap] = []
        if reading.fit is Fit.LOST:
            gaps = [reading.loss()]
        elif reading.fit is Fit.REFUSED:
            gaps = [] if walk.sent else [Gap("the form would not take some of its own values")]
        elif reading.fit is Fit.SHUFFLED:
            gaps = await self._unshuffle(region, walk)
        elif reading.fit is Fit.OVERFLOW:
            gaps = await self._fill(region, Tally.of(walk, self._survey.prober.pinned))
        self._gauge.release(walk)
        return walk, gaps

    async def _unshuffle(self, region: Region, walk: Walk) -> list[Gap]:
        pinned = self._survey.prober.pinned
        # Each repeat has taken the place of a row, so the number of places is the total.
        total = walk.stated or pinned.own(walk) + pinned.repeated(walk)
        tally = Tally(walk, total, pinned, firm=False)
        if await self._sorting.steady(replace(region, tallies=(*region.tallies, tally)), tally):
            return []
        self._gauge.shuffles = True
        return await self._fill(region, tally)

    async def _fill(self, outer: Region, tally: Tally) -> list[Gap]:
        """Splits by one axis, then hunts with the others for the rows that have no value in it."""
        region = replace(outer, tallies=(*outer.tallies, tally))
        walk, capacity = tally.walk, self._gauge.cap
        if capacity and tally.total and tally.total <= 1.5 * capacity:
            await self._sorting.reverse(region)
        gaps: list[Gap] | None = None
        label = ""
        for axis in self._ranked(region, walk):
            if region.moot or (tally.settled and gaps is not None):
                break
            found = await self._split(region, axis, walk)
            if found is None:
                continue
            if tally.met or (tally.total is None and not found and self._spans(axis, tally)):
                return []
            if gaps is None:
                gaps, label = found, axis.label
                if tally.short and tally.short <= missing_in(gaps):
                    return gaps
                region = replace(region, hunts=(*region.hunts, self._hunt(region, tally, axis)))
                await self._sorting.reverse(region, axis)
            region = region.narrowed({}, axis)
        await self._sorting.exhaust(region, tally)
        return self._remaining(region, tally, gaps, label)

    def _remaining(
        self, region: Region, tally: Tally, gaps: list[Gap] | None, label: str
    ) -> list[Gap]:
        if tally.met or (tally.met_with_pinned and not gaps and not region.abandoned):
            return []
        faults = [replace(gap, missing=None) for gap in gaps or () if gap.faulty]
        if gaps is None and self._gauge.shuffles and tally.walk.repeats:
            reason = "the order of the rows shifts between pages, and nothing steadies it"
        elif gaps is None:
            shown = f"at most {self._gauge.cap}" if self._gauge.cap else "only some"
            reason = f"the site shows {shown} rows a query, and some queries cannot be narrowed"
        elif gaps:
            reason = gaps[0].reason
        elif tally.short:
            reason = "no narrower query shows the rest of the rows that the site counts"
        else:
            reason = f"a capped answer was split by {label}, which misses any row that has none"
        return [Gap(reason, tally.short or missing_in(gaps or ()) or None), *faults[:1]]

    def _spans(self, axis: Axis, tally: Tally) -> bool:
        """Whether every row must lie in one of the axis's parts."""
        if isinstance(axis, Choice):
            catch_all = any(known("no_value").equal(option.text) for option in axis.options)
            return axis.given or (catch_all and not tally.strays)
        # A bound that was typed has already shut out the rows with no value. A list's last step
        # or a slider's end may be no bound at all.
        held = dict(tally.walk.query.values)
        bounds = [field for field in axis.fields if any(held.get(field.key, ()))]
        typed = any(f.control is Control.TEXT and f.input_type != "range" for f in bounds)
        given = axis in self._survey.covered or any(
            f.key in self._survey.space.fixed for f in bounds
        )
        return isinstance(axis, NumberRange | DateRange) and (typed or given)

    def _hunt(self, region: Region, tally: Tally, axis: Axis) -> Hunt:
        share = self._survey.prober.pages // 2
        if tally.short and not tally.met_with_pinned:
            return Hunt(max(_KNOWN_PATIENCE, share), 0)
        if tally.strays or tally.short or axis in self._with_blanks:
            return Hunt(max(_LIKELY_PATIENCE, share), 0)
        if len(region.tallies) > 1:
            return self._idle_hunt
        return Hunt(_IDLE_PATIENCE + share // 8, max(_LIKELY_PATIENCE, share))

    def _ranked(self, region: Region, walk: Walk) -> list[Axis]:
        size = walk.total.count if walk.total else 4 * len(walk.ids)
        needed = 2 * max(size, 1) / (self._gauge.capacity or max(size, 1))

        def rank(axis: Axis) -> tuple[float, float]:
            if isinstance(axis, NumberRange | DateRange):
                if not (axis.low and axis.high):
                    return 4, 0
                if ruler_for(self._survey, axis, region.settings).has_blanks(walk.rows):
                    self._with_blanks.add(axis)
                return (3 if axis in self._with_blanks else 1), 0
            if isinstance(axis, Choice):
                misfit = abs(math.log(max(len(axis.options), 1) / needed))
                return 2, misfit if len(axis.options) > 1 else math.inf
            return (2.5 if isinstance(axis, Day) else 5 if isinstance(axis, Text) else 6), 0

        return sorted((axis for axis in region.axes if axis not in self._survey.useless), key=rank)

    async def _split(self, region: Region, axis: Axis, walk: Walk) -> list[Gap] | None:
        """The gaps of the parts, or None if the axis cannot split this region."""
        if isinstance(axis, Choice):
            options = await self._options.of(axis, region.settings)
            return await self._by_options(region, axis, walk, options) if options else None
        if isinstance(axis, Toggle):
            await self.drain(region.narrowed(axis.flipped(region.settings), axis))
            return None
        if isinstance(axis, NumberRange | DateRange):
            return await self._by_range(region, axis, walk)
        if isinstance(axis, Day):
            return await self._by_days(region, axis, walk)
        if isinstance(axis, Text) and axis.content is not Content.CODE:
            return await self.text_boxes.split(region, axis, walk)
        return None

    async def _by_options(
        self, region: Region, axis: Choice, walk: Walk, options: tuple[Option, ...]
    ) -> list[Gap] | None:
        parts = [region.narrowed({axis.key: (option.value,)}, axis) for option in options]
        for part in parts[:2]:
            reading = await self._gauge.measure(part, divisible=bool(part.axes))
            if not reading.walk.mirrors(walk):
                break
        else:
            if len(parts) > 1:
                self._survey.useless.add(axis)
                return None
        gaps: list[Gap] = []

        async def drain_part(part: Region) -> None:
            gaps.extend(await self.drain(part))

        # What is already asked cannot be called back, and a hunt may end at any moment.
        await self._survey.agenda.each(parts, drain_part, width=1 if region.hunts else 4)
        return gaps

    async def _by_days(self, region: Region, axis: Day, walk: Walk) -> list[Gap] | None:
        """Goes both ways from a day that the rows show, until each way has run dry."""
        survey = self._survey
        days = sorted(periods.date_column(survey, walk.rows)) or [survey.scope.today]
        gaps: list[Gap] = []
        mirrors: list[date] = []  # days that showed the same as no day at all

        async def on_day(day: date) -> bool:
            settings = periods.day_settings(axis, day, survey.style)
            if settings is None or axis in survey.useless:
                return False
            part = region.narrowed(settings, axis)
            if not part.moot and (await self._gauge.measure(part, divisible=True)).walk.mirrors(
                walk
            ):
                mirrors.append(day)
            if len(mirrors) > 1:
                survey.useless.add(axis)
                return False
            seen, found = await self.visit(part)
            gaps.extend(found if seen and not seen.refused else ())
            return bool(seen and seen.productive) or (days[0] < day < days[-1] and not part.moot)

        survey.open_ended = True
        for step in (1, -1):
            onward = (days[0] + timedelta(n) for n in count(min(step, 0), step))
            await survey.agenda.until_dry(onward, periods.DRY_DAYS // 2, on_day)
        return None if axis in survey.useless else gaps

    async def _by_range(self, region: Region, axis: Range, walk: Walk) -> list[Gap] | None:
        survey = self._survey
        if isinstance(axis, DateRange) and not await settle_pattern(
            survey, region, axis, walk.rows
        ):
            return None
        ruler = ruler_for(survey, axis, region.settings)
        if not (axis.low and axis.high):
            await self._sorting.slide(region, axis, ruler, walk)
            return None
        if ruler.first >= ruler.last:
            return None
        sweep = Sweep(survey, self._gauge, self.drain, region, axis, ruler, self.ends(axis), walk)
        gaps = await sweep.run()
        if sweep.unusable and not region.tallies[:-1]:
            survey.useless.add(axis)
        return None if sweep.unusable else gaps
