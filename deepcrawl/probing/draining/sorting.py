"""Uses a form's sort orders: to see a capped answer from its other end, and to steady its pages."""

from dataclasses import replace
from itertools import pairwise

from deepcrawl.probing.asking.region import Hunt, Region, Tally
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk
from deepcrawl.probing.draining.caps import Fit, Gauge
from deepcrawl.probing.draining.rulers import Ruler
from deepcrawl.probing.fields.axes import Axis, Order, Range
from deepcrawl.probing.fields.words import closest, known, stems

_ORDERS_TO_STEADY = 4
_MOST_ORDERS = 16
_DRY_REWALKS = 4
_DRY_PAGES = 40


class Sorting:
    def __init__(self, survey: Survey, gauge: Gauge) -> None:
        self._survey, self._gauge = survey, gauge
        self._orders = survey.space.orders

    def _on(self, axis: Axis) -> list[Order]:
        return [order for order in self._orders if stems(order.label) & stems(axis.label)]

    async def reverse(self, region: Region, axis: Axis | None = None) -> None:
        """Shows both ends of an order. Rows with no value in the axis gather at one of them."""
        for order in (self._on(axis) if axis else self._orders)[:2]:
            if not region.moot:
                await self._gauge.measure(region.narrowed(order.settings))

    async def exhaust(self, region: Region, tally: Tally) -> None:
        """The last resort for a region that cannot be split: every order, in full."""
        if not tally.walk.ids:
            return
        patience = max(_DRY_PAGES, 3 * len(tally.walk.lengths))
        region = replace(region, hunts=(*region.hunts, Hunt(patience, patience)))
        for settings in [{}, *(order.settings for order in self._orders[:_MOST_ORDERS])]:
            if region.moot or tally.met:
                return
            reading = await self._gauge.measure(region.narrowed(settings))
            self._gauge.release(reading.walk)
        dry = 0
        while self._gauge.shuffles and tally.short and dry < _DRY_REWALKS and not region.moot:
            walk = await self._survey.prober.ask(region.settings, region.marks, anew=True)
            self._gauge.note(region, walk)
            self._gauge.release(walk)
            dry = 0 if any(walk.fresh) else dry + (1 if walk.ids != tally.walk.ids else 2)

    async def steady(self, region: Region, tally: Tally) -> bool:
        """Pages the region under orders that may have no ties. True if that emptied it."""
        if self._gauge.shuffles:
            return False
        for order in sorted(self._orders, key=self._ties)[: 2 * _ORDERS_TO_STEADY : 2]:
            reading = await self._gauge.measure(region.narrowed(order.settings))
            walk = reading.walk
            if reading.fit is Fit.WHOLE and tally.met:
                self._gauge.steady = order.settings
                return True
            same = walk.repeats == tally.walk.repeats and set(walk.ids) == set(tally.walk.ids)
            if tally.met or (same and walk.ids != tally.walk.ids):
                return True  # in the second case the site itself lists those rows twice
        return False

    def _ties(self, order: Order) -> float:
        prober = self._survey.prober
        if columns := closest(order.label, prober.text_columns()):
            return 1 - len({row.get(columns[0]) for row in prober.sample}) / len(prober.sample)
        return 0.01 if known("unique_key").within(order.label) else 0.5

    async def slide(self, region: Region, axis: Range, ruler: Ruler, walk: Walk) -> None:
        """Moves the only end of a range past the rows seen, sorted so that the next ones follow."""
        forward = bool(ruler.write(ruler.first + 1, ruler.last))
        sign = 1 if forward else -1
        points = [sign * point for point in ruler.points(walk.rows)]
        for order in [*self._on(axis)[:2], None]:
            ordered = region.narrowed(order.settings if order else {})
            reading = await self._gauge.measure(ordered)
            shown = [sign * point for point in ruler.points(reading.walk.rows)]
            if len(set(shown)) > 1 and sum(a > b for a, b in pairwise(shown)) <= len(shown) // 10:
                region, points = ordered, shown
                break
        at = None
        while points and not region.moot:
            ranked = sorted(points)
            last = ranked[-1] - 1 if points[-3:] == ranked[-3:] else ranked[len(ranked) // 4]
            at = last if at is None else max(last, at + 1)
            ends = (at, ruler.last) if forward else (ruler.first, -at)
            reading = await self._gauge.measure(region.narrowed(ruler.write(*ends)))
            if reading.fit is not Fit.OVERFLOW or at > ranked[-1]:
                return
            points = [sign * point for point in ruler.points(reading.walk.rows)]
