"""Sweeps a range with windows that just fit under the cap.

As in the rank-shrink of Sheng and others (2012), an overflowing window is cut at a value that its
own rows show, and a single value that overflows is left to the other fields. But the next window
is sized from the density of the last one, so that few queries overflow at all.
"""

import math
from bisect import bisect_left, bisect_right, insort
from collections import deque
from dataclasses import dataclass, field

from deepcrawl.probing.asking.agenda import Pending
from deepcrawl.probing.asking.region import Drain, Gap, Region
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk, first_pages
from deepcrawl.probing.draining.caps import Fit, Gauge
from deepcrawl.probing.draining.ends import Ends
from deepcrawl.probing.draining.rulers import Ruler
from deepcrawl.probing.fields.axes import Range

_LANES = 6
_WINDOWS_BEFORE_FORK = 8
_NARROW = 12
_STEADY_COUNT = 25  # rows enough to tell a density from
_FAR = 10**4  # a start this far from the origin is an open end, not a value


@dataclass(frozen=True, slots=True)
class _Overflow:
    end: int
    rows: int | None  # how many of its rows are still to come

    def less(self, rows: int) -> _Overflow:
        return _Overflow(self.end, None if self.rows is None else self.rows - rows)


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

    def swept(self, start: int, end: int, walk: Walk, *, more_due: bool) -> bool:
        """Notes that a window is done, and says whether to go on."""
        return not self.unusable

    async def lane(self, start: int, end: int, last: int) -> None:
        windows = size = 0
        recent: deque[tuple[int, int]] = deque(maxlen=6)  # windows' widths and sizes
        overflowed: list[_Overflow] = []  # the windows that hold the present one, widest first
        measured: int | None = None  # the end that the last window's density suggests
        while start <= last and not self.region.moot and not self.unusable:
            end = self.limit(start, min(max(end, start), last))
            if end - start < _NARROW and self._proven and (self._ahead or size):
                if await self._zoom(start, last):
                    return
                await self._learn_ends(start)
            region = self.window(start, end)
            reading = await self.gauge.measure(region, divisible=bool(region.axes))
            walk = reading.walk
            if reading.fit is Fit.REFUSED and self.refused(start, end):
                continue
            if await self._ignored(walk, end):
                return
            before, after = self.ends.margins(self.ruler)
            points = self.ruler.points_within(walk.rows, start - before, end + after)
            shuffled = reading.fit is Fit.SHUFFLED and self.gauge.shuffles
            if end > start and (reading.fit is Fit.OVERFLOW or shuffled or walk is self.parent):
                size = size or end - start < _NARROW
                if end == measured:
                    self.gauge.aim.missed()
                overflowed.append(
                    _Overflow(end, walk.stated if walk.stated != len(walk.ids) else None)
                )
                self.gauge.release(walk)
                blind = not points and measured is not None and measured < end == last
                end = measured if blind and measured else self._cut(start, end, walk, points)
                continue
            if reading.fit is Fit.REFUSED:
                self.gaps.append(Gap(f"the form refused some values of {self.axis.label}"))
            else:
                self.gaps.extend(await self.drain(region))
            if not self.swept(start, end, walk, more_due=any(o.end > end for o in overflowed)):
                return
            size = self._size(walk, overflowed=reading.fit is Fit.OVERFLOW)
            measured = self._next_end(start, end, size, points, recent)
            overflowed = [outer.less(size) for outer in overflowed if outer.end > end]
            start, end = end + 1, self._adjusted(end, measured, size, overflowed, last)
            if (windows := windows + 1) % _WINDOWS_BEFORE_FORK == 0:
                last = self._fork(end, end - start, last)

    async def _ignored(self, walk: Walk, end: int) -> bool:
        if self.parent and not self._proven and walk.mirrors(self.parent):
            rest = self.region.narrowed(self.ruler.write(end + 1, self.ruler.last))
            other = await self.survey.prober.ask(rest.settings, rest.marks, first_pages(1))
            self.unusable = other.mirrors(self.parent) and other is not walk
        self._proven |= not walk.refused and not walk.obscure and not self.unusable
        return self.unusable

    async def _learn_ends(self, start: int) -> None:
        if self.ends.learned or self.ruler.fractions:
            return
        known = self._ahead[bisect_left(self._ahead, start) :]
        likely = list(dict.fromkeys(known))[:2] or [start + (start <= self.ruler.first)]
        await self.ends.learn(self.survey, self.gauge, self.region, self.ruler, likely)

    async def _zoom(self, start: int, last: int) -> bool:
        """Sweeps the rest of a lane in hundredths, if rows have them and the form takes them."""
        rest = self.region.narrowed(self.ruler.write(start - 1, last + 1))
        if self.ends.whole_numbers or not (finer := self.ruler.finer(rest.settings)):
            return False
        sweep = Sweep(
            self.survey, self.gauge, self.drain, rest, self.axis, finer, Ends(), self.parent
        )
        gaps = await sweep.run()
        self.ends.whole_numbers = sweep.unusable
        self.gaps += [] if sweep.unusable else gaps
        return not sweep.unusable

    @property
    def _target(self) -> float:
        return self.gauge.aim.rows(self.gauge.capacity)

    def _size(self, walk: Walk, *, overflowed: bool) -> int:
        own = self.survey.prober.pinned.own(walk)
        if not overflowed or (walk.stated or 0) > own:
            return walk.stated if overflowed and walk.stated else own
        return max(walk.total.count if walk.total else 0, 2 * own, int(2 * self._target), 1)

    def _cut(self, start: int, end: int, walk: Walk, points: list[int]) -> int:
        """A nearer end for a window that overflowed."""
        shown = [point for point in points if start <= point <= end]
        inside = sorted(shown)
        for point in inside:
            insort(self._ahead, point)
        share = min(self._target / self._size(walk, overflowed=True), 0.8)
        if len(inside) < 3:
            bounded = start > self.ruler.first or abs(start - self.ruler.origin) < _FAR
            near = bounded and end - start <= 8 * (abs(start - self.ruler.origin) + 50)
            cut = start + int((end - start + 1) * share) - 1 if near else self._middle(start, end)
        elif shown == inside and len(set(inside)) > 2:
            # Sorted by this very field: the rows shown are the first, not a fair sample.
            reach = self._target / len(inside)
            cut = inside[0] + int((inside[-1] - inside[0]) * reach) - 1
            cut = inside[int(self._target)] - 1 if reach < 1 else cut
            if cut >= end - (end - inside[0]) // 10:  # the rows grow denser further on
                cut = inside[0] + int((end - inside[0]) * share)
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
        if start < origin - _FAR and end > origin:
            return origin
        halfway = (math.asinh(start - origin) + math.asinh(end - origin)) / 2
        return origin + math.floor(math.sinh(halfway))

    def _next_end(
        self, start: int, end: int, size: int, points: list[int], recent: deque[tuple[int, int]]
    ) -> int:
        """Where the next window has to end to hold the target, at the latest density."""
        del self._ahead[bisect_left(self._ahead, start) : bisect_right(self._ahead, end)]
        margins = sum(self.ends.margins(self.ruler))
        if start == self.ruler.first and abs(start - self.ruler.origin) > _FAR:
            start = min(points, default=end - abs(end - self.ruler.origin))
        width = end - start + 1 + margins
        if len(points) == size >= 2 * _STEADY_COUNT:
            # Density drifts across a large window, and its far part says more of what follows.
            far = sorted(points)[-max(size // 2, _STEADY_COUNT) :]
            if far[-1] - far[0] >= _NARROW:
                width, size = end + margins // 2 - far[0], len(far)
        recent.appendleft((width, size))
        widths = sizes = 0
        for one_width, one_size in recent:
            widths, sizes = widths + one_width, sizes + one_size
            if sizes >= _STEADY_COUNT or not size:
                break
        following = min(widths * self._target / sizes, 8 * (end - start + 2)) if size else 8 * width
        return end + max(round(following - 0.2) - margins, 1)

    def _adjusted(
        self, done: int, end: int, size: int, overflowed: list[_Overflow], last: int
    ) -> int:
        """The next end, given the rows that are known to lie ahead."""
        target = self._target
        for outer in overflowed:
            if outer.rows is not None and outer.rows <= target:
                return max(outer.end, end) if outer.rows < target / 3 else outer.end
        at = bisect_right(self._ahead, done)
        ahead = [point for point in self._ahead[at : at + int(target) + 1] if point <= last]
        if len(ahead) > target:
            end = min(end, ahead[-1] - 1)
        if ahead:
            return end if size else max(end, ahead[0])
        inner = next((outer for outer in reversed(overflowed) if outer.end < last), None)
        if inner:
            return end if size else max(end, self._middle(done + 1, inner.end))
        # Past the last row known, the rest of the range may well fit in one.
        sparse = size < target / 4 and not any(o.rows and o.rows > 2 * target for o in overflowed)
        return last if sparse else end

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
