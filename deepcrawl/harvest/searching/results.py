"""A page of a query's results, wherever it came from."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from deepcrawl.errors import FetchError
from deepcrawl.harvest.searching.bounds import Bounds
from deepcrawl.harvest.searching.reading import Reading, mark
from deepcrawl.harvest.searching.skimming import Skimmer
from deepcrawl.navigation.visit import Visit
from deepcrawl.probing.model import Ending, Query
from deepcrawl.results.document import Document
from deepcrawl.results.model import Answer, Listing, Step
from deepcrawl.submission.exchange import Sent

TRIES_ON_ERROR = 4


class DivergedError(FetchError):
    """A walk cannot go on as it began, and has to start again."""

    def __init__(self, cause: str, *, needs_browser: bool = False) -> None:
        super().__init__(cause)
        self.needs_browser = needs_browser


@dataclass(frozen=True, slots=True)
class Bookmark:
    """Where a walk can go on in a new session, without its earlier pages."""

    url: str
    payload: bool
    pages: int  # before it
    rows: int
    last: int


@dataclass
class Walk:
    """What the pages of one query share."""

    query: Query
    terms: list[str]  # the typed values
    reading: Reading
    ahead: int  # how many requests may be sent before they are needed
    allowance: int = sys.maxsize  # of requests, by the budget
    bounds: Bounds | None = None
    skimmer: Skimmer | None = None
    trial: bool = False  # it is only compared with the browser's
    doubted: Answer | None = None  # what a replayed request said, for the browser to confirm
    last: int = 0  # the rows of the last page
    pages: int = 0
    rows: int = 0
    longest: int = 0  # page
    total: int | None = None
    cap: int | None = None  # the rows at which the site cuts its lists off; 0 if it does not say
    ending: Ending = Ending.LAST_PAGE
    draws_all: bool | None = None  # the rows of a page, even those out of view
    resized: bool = False  # larger payloads have been tried
    delivered: set[Hashable] = field(default_factory=set)  # the marks of all attempts' pages
    bookmark: Bookmark | None = None
    errors: int = 0  # first pages that were errors

    def restart(self) -> None:
        self.pages = self.rows = self.last = self.longest = 0
        self.resized = False

    def deliver(self, page_mark: Hashable, next_url: str | None, payload: bool) -> None:
        self.delivered.add(page_mark)
        counts = self.pages, self.rows, self.last
        self.bookmark = Bookmark(next_url, payload, *counts) if next_url else None

    def saw(self, listing: Listing) -> None:
        self.pages += 1
        self.last = len(listing.rows)
        self.rows += self.last
        self.longest = max(self.longest, len(listing.rows))
        if listing.total and listing.total.exact:
            self.total = listing.total.count
        if listing.capped and self.cap is None:
            self.cap = 0

    @property
    def may_be_over(self) -> bool:
        """Whether a step after the last page can be expected to lead nowhere."""
        return self.rows >= self.total if self.total else self.last < self.longest

    def goes_on_after(self, following: Listing) -> bool:
        """Whether the next page is a full one, and short of the total if there is one."""
        rows = len(following.rows)
        return rows >= self.longest and not (self.total and self.rows + rows >= self.total)

    def next_step(self, document: Document, last: Step | None = None) -> Step | None:
        return self.within(self.reading.next_step(document, last), document.url)

    def within(self, step: Step | None, here: str) -> Step | None:
        """The step, unless it leaves the query."""
        leaves = step and step.url and self.bounds and self.bounds.are_crossed(here, step.url)
        return None if leaves else step

    def fetch_ahead(self, visit: Visit, requests: Iterable[Sent]) -> None:
        # Without a total, the requests wasted past the end stay a small share of the walk.
        reach = self.total and min(self.total, self.total if self.cap is None else self.cap)
        left = self.pages // 8 if reach is None else -((self.rows - reach) // self.longest)
        # On a long walk some wait in the downloader, which then never waits for a page to be read.
        spare = min(self.ahead, self.pages // 8)
        if self.pages % (spare // 2 or 1) == 0:
            ahead = min(left, self.ahead + spare, self.allowance)
            visit.lookahead.start(islice(requests, max(0, ahead)))


class Results(ABC):
    is_payload = False

    def __init__(
        self, walk: Walk, url: str, listing: Listing, raw: list[Any] | None = None
    ) -> None:
        self.walk = walk
        self.url = url
        self.listing = listing
        self.raw = raw  # the JSON behind each row

    @cached_property
    def mark(self) -> Hashable:
        return mark(self.listing)

    @property
    def is_list(self) -> bool:
        return bool(self.listing.rows) and not self.listing.own_page

    @property
    @abstractmethod
    def has_next(self) -> bool: ...

    @property
    def next_url(self) -> str | None:
        return None

    @abstractmethod
    async def following(self) -> Results | None: ...

    async def enlarged(self) -> Results:
        """This first page at the largest size that the site offers."""
        return self

    @abstractmethod
    async def resumed(self, url: str) -> Results:
        """The page at which an earlier attempt broke off, in this new session."""

    def ends_list(self, following: Listing, status: int) -> bool:
        """Whether a page without rows is the list's end and not a fault."""
        if following.answer is Answer.NONE and status < 400:
            return True
        lost = following.answer in (Answer.LOGIN, Answer.BLOCKED) or status >= 500
        return not lost and self.walk.may_be_over


def is_passing_error(listing: Listing, status: int) -> bool:
    """An error page sent as a success, which the downloader's own retries cannot see."""
    return listing.answer is Answer.ERROR and status < 400


def lost_page(listing: Listing) -> str:
    said = f": {listing.message[:120]}" if listing.message else ""
    what = {Answer.LOGIN: "asks for a login", Answer.BLOCKED: "blocks robots"}
    return f"a result page {what.get(listing.answer, 'has no records')}{said}"
