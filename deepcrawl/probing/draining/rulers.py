"""A range's values as whole numbers, so that one sweep serves prices, lists of steps and dates."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from deepcrawl.probing.asking.prober import Settings
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.fields.axes import DateRange, NumberRange, Range
from deepcrawl.probing.fields.dates import column_days
from deepcrawl.probing.fields.option_values import numbered
from deepcrawl.probing.fields.words import closest, number_in
from deepcrawl.results.model import Row
from deepcrawl.schema.model import Control, DataType, Field

LARGEST = 10**9
EARLIEST, LATEST = date(1800, 1, 1), date(2199, 12, 31)


class Ruler(ABC):
    """`first` and `last` are the region's own ends. Written, they leave its settings alone."""

    first: int
    last: int
    origin = 0  # values are expected near it
    fractions = False  # rows have been seen between its points
    both_ends = False  # the form takes no range with an open end

    def __init__(self, survey: Survey, axis: Range) -> None:
        self._survey, self._axis = survey, axis
        self._ruled_out: set[str] = set()
        self.column: str | None = None  # the one that seems to display the value

    @abstractmethod
    def write(self, start: int, end: int) -> Settings: ...

    @abstractmethod
    def _read(self, cells: Sequence[str]) -> list[int]: ...

    @property
    def stepwise(self) -> bool:
        """Whether no value lies between two neighbouring points."""
        return True

    def finer(self, settings: Settings) -> Ruler | None:
        return None

    def everything(self) -> Settings:
        """The whole range, with both its ends written."""
        self.both_ends = True
        return self.write(self.first, self.last)

    def points(self, rows: Sequence[Row]) -> list[int]:
        if self.column is None and rows:
            self.column = self._guess_column(rows)
        return self._read([row.get(self.column, "") for row in rows]) if self.column else []

    def points_within(self, rows: Sequence[Row], start: int, end: int) -> list[int]:
        """The points of a window's rows. A column that strays from the window is the wrong one."""
        while True:
            points = self.points(rows)
            inside = [point for point in points if start <= point <= end]
            if self.column is None or len(points) - len(inside) <= self._excused(points):
                return inside
            self._ruled_out.add(self.column)
            self.column = None

    def _excused(self, points: list[int]) -> int:
        return max(len(self._survey.prober.pinned.ids), 2) + len(points) // 5

    def has_blanks(self, rows: Sequence[Row]) -> bool:
        return len(self.points(rows)) < len(rows) and self.column is not None

    def _guess_column(self, rows: Sequence[Row]) -> str | None:
        columns = [c for c in self._survey.prober.text_columns() if c not in self._ruled_out]
        words = " ".join([self._axis.label, *(field.name for field in self._axis.fields)])
        trial = rows[:20]
        for column in dict.fromkeys([*closest(words, columns), *columns]):
            cells = [row.get(column, "") for row in trial]
            if len(self._read([cell for cell in cells if len(cell) < 40])) * 2 > len(cells):
                return column
        return None


class NumberRuler(Ruler):
    def __init__(self, survey: Survey, axis: NumberRange, held: Settings, scale: int = 1) -> None:
        super().__init__(survey, axis)
        self._low, self._high, self._scale = axis.low, axis.high, scale
        self._number_axis, self._held = axis, held
        low = self._bound(axis.low, axis.low.minimum if axis.low else "")
        high = self._bound(axis.high, axis.high.maximum if axis.high else "")
        self.first = -LARGEST if low is None else math.floor(low * scale)
        self.last = LARGEST * 1000 if high is None else math.ceil(high * scale)

    def _bound(self, end: Field | None, stated: str) -> Decimal | None:
        held = "".join(self._held.get(end.key, end.default)) if end else ""
        return number_in(held or stated)

    def write(self, start: int, end: int) -> Settings:
        ends = [
            (self._low, start, start > self.first, 0),
            (self._high, end, end < self.last, LARGEST),
        ]
        settings: Settings = {}
        for field, point, inside, extreme in ends:
            if field and inside:
                settings[field.key] = (format(Decimal(point) / self._scale, "f"),)
            elif field and self.both_ends and not any(self._held.get(field.key, ())):
                settings[field.key] = (str(extreme),)
        return settings

    def _read(self, cells: Sequence[str]) -> list[int]:
        numbers = [n * self._scale for n in map(number_in, cells) if n is not None]
        self.fractions |= self.column is not None and any(number % 1 for number in numbers)
        return [math.floor(number) for number in numbers]

    @property
    def stepwise(self) -> bool:
        years = self._number_axis.fields[0].data_type is DataType.YEAR
        return years or (self.column is not None and not self.fractions)

    def finer(self, settings: Settings) -> Ruler | None:
        if self._scale > 1 or not self.fractions:
            return None
        ruler = NumberRuler(self._survey, self._number_axis, settings, scale=100)
        ruler.column = self.column
        return ruler


class StepRuler(Ruler):
    """For ends that are chosen from lists. Point n stands for all from step n to step n + 1."""

    def __init__(self, survey: Survey, axis: NumberRange, held: Settings) -> None:
        super().__init__(survey, axis)
        self._ends = [(end, numbered(end) if end else {}) for end in (axis.low, axis.high)]
        self._steps = sorted({step for _, steps in self._ends for step in steps.values()})
        low, high = (
            steps.get("".join(held.get(end.key, end.default))) if end else None
            for end, steps in self._ends
        )
        self.first = -1 if low is None else bisect_left(self._steps, low)
        self.last = len(self._steps) if high is None else bisect_left(self._steps, high)
        self.origin = len(self._steps) // 2

    def write(self, start: int, end: int) -> Settings:
        (low, lows), (high, highs) = self._ends
        settings: Settings = {}
        if low and start > self.first:
            step = self._steps[min(start, len(self._steps) - 1)]
            if below := [value for value in lows if lows[value] <= step]:
                settings[low.key] = (max(below, key=lows.__getitem__),)
        if high and end < self.last:
            step = self._steps[max(end, 0)]
            if above := [value for value in highs if highs[value] >= step]:
                settings[high.key] = (min(above, key=highs.__getitem__),)
        return settings

    def everything(self) -> Settings:
        ends = zip(self._ends, (min, max), strict=True)
        return {
            f.key: (pick(steps, key=steps.__getitem__),) for (f, steps), pick in ends if f and steps
        }

    def _read(self, cells: Sequence[str]) -> list[int]:
        numbers = (number for number in map(number_in, cells) if number is not None)
        return [bisect_right(self._steps, float(number)) - 1 for number in numbers]

    @property
    def stepwise(self) -> bool:
        return self._steps[-1] - self._steps[0] == len(self._steps) - 1


class DateRuler(Ruler):
    """Counts days backwards, so that a sweep that is cut short has the latest rows."""

    def __init__(self, survey: Survey, axis: DateRange, held: Settings) -> None:
        super().__init__(survey, axis)
        self._low, self._high, self._held = axis.low, axis.high, held
        pattern = survey.style.pattern
        since = axis.low and (axis.low.held(held, pattern) or axis.low.limits()[0])
        until = axis.high and (axis.high.held(held, pattern) or axis.high.limits()[1])
        self.first, self.last = self.point(until or LATEST), self.point(since or EARLIEST)
        self.origin = self.point(survey.scope.today)

    @staticmethod
    def point(day: date) -> int:
        return -day.toordinal()

    @staticmethod
    def day(point: int) -> date:
        return date.fromordinal(-point)

    def write(self, start: int, end: int) -> Settings:
        pattern = self._survey.style.pattern
        settings: Settings = {}
        if self._low and (end < self.last or self.both_ends):
            settings |= self._low.write(self.day(min(end, self.last)), pattern) or {}
        if self._high and (start > self.first or self.both_ends):
            day = self.day(max(start, self.first))
            settings |= self._high.write(day, pattern, late=True) or {}
        return settings

    def _read(self, cells: Sequence[str]) -> list[int]:
        return [self.point(day) for day in column_days(cells, [self._survey.style.pattern])]


def ruler_for(survey: Survey, axis: Range, held: Settings) -> Ruler:
    if isinstance(axis, DateRange):
        return DateRuler(survey, axis, held)
    if any(len(numbered(end)) > 1 and end.control is not Control.TEXT for end in axis.fields):
        return StepRuler(survey, axis, held)
    return NumberRuler(survey, axis, held)
