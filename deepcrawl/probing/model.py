"""What the planner asks for, what it is told, and what it concludes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from deepcrawl.results.model import Listing

# Field keys with the values to give them, in the order of filling. A choice's values are its
# options' `value`s, and () empties a field. A field that is not named keeps its default.
Values = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True, slots=True)
class Query:
    values: Values
    # Required single dates: rows that look alike on two of them are two records.
    occasion: tuple[str, ...] = ()
    # Other required values. They tell apart only rows that have no key of their own.
    category: tuple[str, ...] = ()
    again: int = 0  # how often these values were asked before, and not paged to their end


@dataclass(frozen=True, slots=True)
class Lookup:
    """Asks what the form offers once `values` are set. Nothing is submitted."""

    values: Values
    # With a text box's key: the suggestions that it shows for its value in `values`.
    # Without: the options of every choice in the form, to see which of them changed.
    suggest: str | None = None


@dataclass(frozen=True, slots=True)
class PageSeen:
    number: int  # from 1
    listing: Listing
    ids: Sequence[int]  # of the listing's rows; the same row has the same id in any query
    new: Sequence[bool]  # whether each row is the first sight of its id through this form
    has_next: bool


class Ending(StrEnum):
    LAST_PAGE = "last_page"  # the last page seen offers no next step, or the next one was empty
    LOOPED = "looped"  # the next step led to a page that had been seen
    STOPPED = "stopped"  # the planner or a budget wanted no more pages
    UNFILLABLE = "unfillable"  # the form would not take one of the values; nothing was sent
    FAILED = "failed"  # a page was lost to a fault


class Status(StrEnum):
    COMPLETE = "complete"
    PARTIAL = "partial"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    reason: str  # the evidence, or why rows may be missing, as a clause
    missing: int | None = None  # an estimate of the rows not seen
    covered: str = ""  # the part of an open-ended space that was searched, or the user's scope
    faulty: bool = False  # pages were lost to faults
