"""The dimensions of a form's search space. Each is one field, or sibling fields that act as one."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from deepcrawl.domains.profile import Concept
from deepcrawl.probing.asking.prober import Settings
from deepcrawl.probing.fields.dates import DateBox
from deepcrawl.schema.model import Field, Option


@dataclass(frozen=True, eq=False, kw_only=True)
class Axis:
    label: str
    fields: tuple[Field, ...]
    concept: Concept | None = None
    concept_name: str = ""

    @property
    def key(self) -> str:
        return self.fields[0].key

    @property
    def required(self) -> bool:
        return any(field.required for field in self.fields)


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Axis):
    options: tuple[Option, ...]  # those that select rows: no "any", prompt or divider
    open: bool  # it can be left so that it seems to select nothing
    given: bool = False  # the options are the ones that the user ticked


@dataclass(frozen=True, eq=False, kw_only=True)
class Toggle(Axis):
    """A lone checkbox."""

    def flipped(self, settings: Settings) -> Settings:
        box = self.fields[0]
        return {box.key: () if settings.get(box.key, box.default) else (box.options[0].value,)}


class Content(Enum):
    WORDS = auto()
    NAME = auto()
    VALUE = auto()  # one of a list: a place, a year, a postcode
    CODE = auto()  # cannot be guessed


@dataclass(frozen=True, eq=False, kw_only=True)
class Text(Axis):
    content: Content
    values: tuple[str, ...] = ()  # to start from, likeliest first


@dataclass(frozen=True, eq=False, kw_only=True)
class Day(Axis):
    box: DateBox
    future: bool
    follower: DateBox | None = None  # a return or a check-out
    days: tuple[date, ...] = ()  # the user's own


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberRange(Axis):
    low: Field | None
    high: Field | None


@dataclass(frozen=True, eq=False, kw_only=True)
class DateRange(Axis):
    low: DateBox | None
    high: DateBox | None
    future: bool
    since: date | None = None  # the user's own
    until: date | None = None


Range = NumberRange | DateRange


@dataclass(frozen=True, slots=True)
class Order:
    """One way to sort the results."""

    label: str
    settings: Settings


@dataclass(frozen=True, slots=True)
class Style:
    """How the form wants its dates, as far as its answers have shown."""

    pattern: str
    sure: bool = True  # else the pattern is a guess
    span: int | None = None  # the most days that a range may hold
    ahead: bool = False  # a range may end in the future
    round_trip: bool = False  # a return date has to be given
