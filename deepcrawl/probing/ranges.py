"""Sweeps a range with windows that just fit under the cap.

As in the rank-shrink of Sheng and others (2012), an overflowing window is cut at a value that its
own rows show, and a single value that overflows is left to the other fields. But the next window
is sized from the density of the last one, so that few queries overflow at all.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right, insort
from dataclasses import dataclass, field

from deepcrawl.probing.agenda import Pending
from deepcrawl.probing.axes import Range
from deepcrawl.probing.caps import Fit, Gauge
from deepcrawl.probing.ends import Ends
from deepcrawl.probing.region import Drain, Gap, Region
from deepcrawl.probing.rulers import Ruler
from deepcrawl.probing.survey import Survey
from deepcrawl.probing.walk import Walk, first_pages

_LANES = 6
_WINDOWS_BEFORE_FORK = 8
_NARROW = 12


@dataclass
class Sweep:
    survey: Survey
    gauge: Gauge
    drain: Drain
    region: Region
    axis: Range
    ruler: Ruler
    ends: Ends
    parent: Walk | None = None  # the overflowing query of the whole range
    gaps: list[Gap] = field(default_factory=list)
    unusable: bool = False
    _ahead: list[int] = field(default_factory=list)  # sorted points of rows known to exist
    _lanes: list[Pending[None]] = field(default_factory=list)
    _fill: float = 1.0
    _proven: bool = False  # the site has been seen to heed the range

    async def run(self) -> list[Gap]:
        first, last = self.ruler.first, self.ruler.last
        end = last
        if self.parent:
            end = self._cut(first, last, self.parent, self.ruler.points(self.parent.rows))
        await self.lane(first, end, last)
        for lane in self._lanes:
            await lane
        return self.gaps

    def window(self, start: int, end: int) -> Region:
        before, after = self.ends.margins(self.ruler)
        settings = self.ruler.write(start - before, end + after)
        return self.region.narrowed(settings, self.axis if start == end else None)

    def limit(self, start: int, end: int) -> int:
        """The furthest end that the form would take."""
        return end

    def refused(self, start: int, end: int) -> bool:
        """Notes that the form refused a window, and says whether to try again."""
        if self.ruler.both_ends or self._proven:
            self.unusable = not self._proven
            return False
        self.ruler.both_ends = True
        return True

    def swept(self, start: int, end: int, walk: Walk) -> bool:
        """Notes that a window is done, and says whether to go on."""
        return not self.unusable

    async def lane(self, start: int, end: int, last: int) -> None:
        windows = 0
        while start <= last and not self.region.moot and not self.unusable:
            end = self.limit(start, min(max(end, start), last))
            if end - start < _NARROW and not self.ends.learned and self._proven:
                await self._learn_ends(start, end)
            region = self.window(start, end)
            reading = await self.gauge.measure(region, divisible=bool(region.axes))
            walk = reading.walk
            if reading.fit is Fit.REFUSED and self.refused(start, end):
                continue
            if await self._ignored(walk, end):
                return
            before, after = self.ends.margins(self.ruler)
            points = self.ruler.points_within(walk.rows, start - before, end + after)
            if reading.fit is Fit.OVERFLOW and end > start:
                self._fill *= 0.85
                self.gauge.release(walk)
                end = self._cut(start, end, walk, points)
                continue
            if reading.fit is Fit.REFUSED:
                self.gaps.append(Gap(f"the form refused some values of {self.axis.label}"))
            elif reading.fit is Fit.OVERFLOW and (finer := self.ruler.finer(region.settings)):
                await self._zoom(region, finer, walk)
            else:
                self.gaps += await self.drain(region)
            if not self.swept(start, end, walk):
                return
            self._fill = min(self._fill * 1.03, 1.5)
            start, end = end + 1, self._next_end(start, end, walk, points, last)
            if (windows := windows + 1) % _WINDOWS_BEFORE_FORK == 0:
                last = self._fork(end, end - start, last)

    async def _ignored(self, walk: Walk, end: int) -> bool:
        if self.parent and not self._proven and walk.mirrors(self.parent):
            rest = self.region.narrowed(self.ruler.write(end + 1, self.ruler.last))
            other = await self.survey.prober.ask(rest.settings, rest.marks, first_pages(1))
            self.unusable = other.mirrors(self.parent) and other is not walk
        self._proven |= not walk.refused and not walk.obscure and not self.unusable
        return self.unusable

    async def _learn_ends(self, start: int, end: int) -> None:
        known = self._ahead[bisect_left(self._ahead, start) :]
        likely = list(dict.fromkeys(known))[:2] or [start + (start <= self.ruler.first)]
        await self.ends.learn(self.survey, self.gauge, self.region, self.ruler, likely)

    async def _zoom(self, cell: Region, finer: Ruler, walk: Walk) -> None:
        region = self.region.narrowed(cell.settings)
        sweep = Sweep(self.survey, self.gauge, self.drain, region, self.axis, finer, Ends(), walk)
        self.gaps += await sweep.run()
        if sweep.unusable:
            self.gaps += await self.drain(cell)

    @property
    def _target(self) -> float:
        """How many rows to aim for: short of the cap by the scatter of a random count."""
        if capacity := self.gauge.capacity:
            return max(capacity - 1.4 * math.sqrt(capacity), capacity / 2)
        return max(self.gauge.largest_whole, 10) * (self._fill if self._fill < 1.5 else 2)

    def _cut(self, start: int, end: int, walk: Walk, points: list[int]) -> int:
        """A nearer end for a window that overflowed."""
        shown = [point for point in points if start <= point <= end]
        inside = sorted(shown)
        for point in inside:
            insort(self._ahead, point)
        size = walk.total.count if walk.total else 0
        share = self._target / size if size > self._target else 0.4
        if len(inside) < 3:
            bounded = start > self.ruler.first or abs(start - self.ruler.origin) < 10**4
            near = bounded and end - start <= 8 * (abs(start - self.ruler.origin) + 50)
            cut = start + int((end - start + 1) * share) - 1 if near else self._middle(start, end)
        elif shown == inside and len(set(inside)) > 2:
            # Sorted by this very field: the rows shown are the first, not a fair sample.
            reach = self._target / len(inside)
            cut = inside[0] + int((inside[-1] - inside[0]) * reach) - 1
            cut = inside[int(self._target)] - 1 if reach < 1 else cut
        elif shown == inside[::-1] and len(set(inside)) > 2:
            cut = inside[0] - 1 if start == self.ruler.first else (start + inside[0]) // 2
            cut = min(cut, self._middle(start, end)) if start == self.ruler.first else cut
        elif (rank := share * len(inside)) < 1 and start > self.ruler.first:
            cut = start + int((inside[1] - start) * rank / 2)
        else:
            cut = inside[min(int(rank), len(inside) - 1)] - (rank >= 1)
        return max(start, min(cut, end - 1))

    def _middle(self, start: int, end: int) -> int:
        """Halfway on a scale that grows with the distance from the origin."""
        origin = self.ruler.origin
        if start < origin - 10**4 and end > origin:
            return origin
        halfway = (math.asinh(start - origin) + math.asinh(end - origin)) / 2
        return origin + math.floor(math.sinh(halfway))

    def _next_end(self, start: int, end: int, walk: Walk, points: list[int], last: int) -> int:
        size = walk.total.count if walk.total else self.survey.prober.pinned.own(walk)
        size = max(size, int(2 * self._target) * (not walk.ids and walk.productive))
        ahead = self._ahead[bisect_right(self._ahead, end) : bisect_right(self._ahead, last)]
        del self._ahead[bisect_left(self._ahead, start) : bisect_right(self._ahead, end)]
        before, after = self.ends.margins(self.ruler)
        if start == self.ruler.first and abs(start - self.ruler.origin) > 10**4:
            start = min(points, default=end - abs(end - self.ruler.origin))
        margins = before + after
        growth = min(self._target / size, 6) if size else 8
        following = end + max(int((end - start + 1 + margins) * growth) - margins, 1)
        if not ahead:
            return last if size < self._target / 3 else following
        if not size:
            following = max(following, ahead[0])
        if len(ahead) > self._target:
            following = min(following, ahead[int(self._target)] - 1)
        return following

    def _fork(self, end: int, width: int, last: int) -> int:
        """Hands the far half of what is left to a new lane, and returns this lane's new end."""
        ahead = self._ahead[bisect_right(self._ahead, end) : bisect_right(self._ahead, last)]
        if len(self._lanes) + 1 >= _LANES or len(ahead) < 4 or not self.parent:
            return last
        middle = ahead[len(ahead) // 2]
        if middle - end < _WINDOWS_BEFORE_FORK * (width + 1):
            return last
        self._lanes.append(self.survey.agenda.start(self.lane(middle, middle + width, last)))
        return middle - 1
