"""Learns whether a range includes its ends, so that neighbouring windows leave no gap."""

from collections.abc import Iterable
from dataclasses import dataclass

from deepcrawl.probing.asking.region import Region
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.draining.caps import Fit, Gauge, Reading
from deepcrawl.probing.draining.rulers import Ruler, StepRuler

_ATTEMPTS = 4


@dataclass
class Ends:
    """How far a window is written past its first and last point. Until learned, both ways."""

    before: int = 1
    after: int = 1
    learned: bool = False
    sided: bool = False  # it is known which end is the exclusive one
    attempts: int = 0
    whole_numbers: bool = False  # the form takes no fractions

    def margins(self, ruler: Ruler) -> tuple[int, int]:
        if isinstance(ruler, StepRuler) and not (ruler.stepwise and self.learned):
            return 0, 1
        if ruler.fractions:
            return 1, 1  # rows between the points would pass for rows on them
        return self.before, self.after or int(not self.before and not ruler.stepwise)

    async def learn(
        self, survey: Survey, gauge: Gauge, region: Region, ruler: Ruler, points: Iterable[int]
    ) -> None:
        """Asks for the narrowest windows at points where rows are likely."""

        async def read(start: int, end: int) -> Reading:
            return await gauge.measure(region.narrowed(ruler.write(start, end)), divisible=True)

        def shows_rows(reading: Reading) -> bool:
            return reading.fit is Fit.OVERFLOW or survey.prober.pinned.own(reading.walk) > 0

        for point in points:
            if self.learned or self.attempts >= _ATTEMPTS:
                return
            if not ruler.first < point < ruler.last - 1:
                continue
            self.attempts += 1
            alone, pair = await read(point, point), await read(point, point + 1)
            if shows_rows(alone) and _adds_up(alone, await read(point + 1, point + 1), pair):
                self.before, self.after, self.learned, self.sided = 0, 0, True, True
            elif shows_rows(pair):
                shown = ruler.points_within(pair.walk.rows, point, point + 1)
                later = shown.count(point + 1) > shown.count(point)
                self.before, self.after = int(later), int(not later)
                self.learned, self.sided = True, bool(shown)


def _adds_up(first: Reading, second: Reading, both: Reading) -> bool:
    """False where 'to the 5th' means its first instant, and only rows at midnight match."""
    if both.fit is Fit.WHOLE:
        return {*first.walk.ids, *second.walk.ids} >= set(both.walk.ids)
    if Fit.OVERFLOW in (first.fit, second.fit):
        return True
    size = both.walk.stated or len(both.walk.ids)
    return len(first.walk.ids) + len(second.walk.ids) >= max(size, 2)
