"""What the user asked for: the dates, filters, values and budget that bound a harvest."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import count, islice

from deepcrawl.probing.model import Values

DEFAULT_DAYS = 7
DEFAULT_MISSES = 50

Value = str | date


@dataclass(frozen=True, slots=True)
class Pattern:
    """Numbered values such as CF-{001..}. With no last number, a run of misses ends them."""

    before: str
    first: int
    last: int | None = None
    after: str = ""
    digits: int = 0
    step: int = 1

    @property
    def size(self) -> int | None:
        return None if self.last is None else (self.last - self.first) // self.step + 1

    def __iter__(self) -> Iterator[str]:
        numbers = islice(count(self.first, self.step), self.size)
        return (f"{self.before}{number:0{self.digits}}{self.after}" for number in numbers)


@dataclass(frozen=True, slots=True)
class Between:
    """The ends of a range, both included."""

    low: Value | None = None
    high: Value | None = None
    step: int = 1  # for a field that takes one value at a time


@dataclass(frozen=True, slots=True)
class Wish:
    name: str  # a label, a field's name or a concept
    values: tuple[Value | Pattern, ...] | Between


@dataclass(frozen=True, slots=True)
class Wishes:
    """The user's values: lists to try in every combination, or a table with a query a row."""

    source: str = ""
    lists: tuple[Wish, ...] = ()
    header: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    misses: int = DEFAULT_MISSES


@dataclass(frozen=True, slots=True)
class Scope:
    today: date
    days: int | None = None
    since: date | None = None
    until: date | None = None
    fixed: Values = ()  # the filters of the seed's URL, which are never cleared
    wishes: Wishes | None = None
    max_queries: int | None = None  # None: a default, which binds only an open-ended form

    @property
    def dated(self) -> bool:
        return bool(self.days or self.since or self.until)
