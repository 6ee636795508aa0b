"""What the pages of one query showed."""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from deepcrawl.probing.model import Ending, PageSeen, Query
from deepcrawl.results.model import Answer, Row, Total

SAMPLE_SIZE = 300
_NO_EVIDENCE = (Answer.ERROR, Answer.LOGIN, Answer.BLOCKED, Answer.UNREADABLE)


@dataclass(slots=True, eq=False)
class Walk:
    query: Query
    answer: Answer = Answer.UNREADABLE  # of the first page
    message: str = ""
    total: Total | None = None
    said_capped: bool = False
    ids: array[int] = field(default_factory=lambda: array("q"))  # distinct, in the order shown
    repeats: Counter[int] = field(default_factory=Counter)  # sightings after the first
    lengths: list[int] = field(default_factory=list)  # of the pages with rows
    fresh: list[int] = field(default_factory=list)  # each page's rows that were new to the form
    rows: list[Row] = field(default_factory=list)  # a sample, dropped once it has been used
    broken_by: Answer | None = None  # a later page that was neither rows nor a plain end
    ending: Ending | None = None
    declined: bool = False  # the planner itself wanted no more pages
    _members: set[int] = field(default_factory=set)  # empty while the ids only rise

    def add(self, page: PageSeen) -> None:
        listing = page.listing
        if not self.lengths:
            self.answer, self.message = listing.answer, listing.message
        self.total = self.total or listing.total
        self.said_capped |= listing.capped
        ids = page.ids
        if not ids:
            if self.answer is Answer.ROWS and not self.lengths:
                self.answer = Answer.NONE
            elif self.lengths and listing.answer not in (Answer.NONE, Answer.ROWS):
                self.broken_by = listing.answer
            return
        self.answer = Answer.ROWS
        self.lengths.append(len(ids))
        self.fresh.append(sum(page.new))
        self.rows += listing.rows[: SAMPLE_SIZE - len(self.rows)]
        self._count(ids)

    def _count(self, ids: Sequence[int]) -> None:
        # New records get rising numbers, so a long list of them needs no set to rule out repeats.
        if not self._members:
            if all(a < b for a, b in pairwise([*self.ids[-1:], *ids])):
                self.ids.extend(ids)
                return
            self._members = set(self.ids)
        for row_id in ids:
            if row_id in self._members:
                self.repeats[row_id] += 1
            else:
                self._members.add(row_id)
                self.ids.append(row_id)

    def end(self, ending: Ending, detail: str) -> None:
        self.ending, self._members = ending, set()
        self.message = self.message or detail

    @property
    def stated(self) -> int | None:
        """The total, if the site gives it as exact."""
        return self.total.count if self.total and self.total.exact else None

    @property
    def matches(self) -> int:
        """How many rows the query has, as well as is known."""
        return max(self.total.count if self.total else 0, len(self.ids))

    @property
    def productive(self) -> bool:
        """Whether the query is known to match rows."""
        return self.answer in (Answer.ROWS, Answer.TOO_MANY)

    @property
    def sent(self) -> bool:
        return self.ending is not Ending.UNFILLABLE

    @property
    def refused(self) -> bool:
        return self.answer is Answer.REJECTED or not self.sent

    @property
    def obscure(self) -> bool:
        """Whether the first page says nothing about the database."""
        return self.sent and self.answer in _NO_EVIDENCE

    @property
    def first_page(self) -> array[int]:
        return self.ids[: self.lengths[0] if self.lengths else 0]

    def mirrors(self, other: Walk) -> bool:
        """Whether two queries look like the same one to the site."""
        return bool(self.ids) and self.first_page == other.first_page and self.total == other.total


# Decides after each page whether the next is wanted.
Appetite = Callable[[Walk], bool]


def first_pages(count: int) -> Appetite:
    return lambda walk: len(walk.lengths) < count
