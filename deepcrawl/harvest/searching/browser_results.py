"""Result pages as the browser shows them."""

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import cached_property

from deepcrawl.errors import BlockedError, FetchError, OffsiteError
from deepcrawl.harvest.searching.reading import steady_cells
from deepcrawl.harvest.searching.results import DivergedError, Results, Walk, lost_page
from deepcrawl.navigation.actions import Action, Click, Load, Scroll
from deepcrawl.navigation.page import BrowserPage
from deepcrawl.results.model import Answer, Listing, Step
from deepcrawl.results.paging.sizes import larger_page
from deepcrawl.submission.exchange import Exchange

_MAX_LOOKS = 40


@dataclass(frozen=True, slots=True)
class Payload:
    exchange: Exchange
    rows: int


Handover = Callable[["BrowserResults", "BrowserResults"], Awaitable[Results]]


class BrowserResults(Results):
    def __init__(
        self, walk: Walk, page: BrowserPage, showing: Listing, added: Listing | None = None
    ) -> None:
        """`showing` is all that the page shows; `added`, the part that the last step brought."""
        super().__init__(walk, page.url, added or showing)
        self.page = page
        self.showing = showing
        self.handover: Handover | None = None  # may move the walk on to plain HTTP
        self.payloads: list[Payload] = []  # the scripts' requests that brought the rows
        self._exchanges: list[Exchange] | None = None
        self._scrolled: BrowserResults | None = None

    @classmethod
    async def awaited(
        cls,
        walk: Walk,
        page: BrowserPage,
        before: BrowserResults | None = None,
        scrolled: bool = False,
    ) -> BrowserResults:
        """Read the page, and read it again for as long as an answer may still come."""
        for _ in range(_MAX_LOOKS):
            if page.tab.traffic.cut_short:
                raise DivergedError("a page was cut short")
            showing = walk.reading.read(page, walk.terms)
            added = _added(showing, before.showing, scrolled) if before else showing
            if added.rows or page.tab.complaint:
                break
            unsure = showing.answer is Answer.UNREADABLE or (before is not None and not scrolled)
            framed = showing.answer is Answer.UNREADABLE and await page.tab.enter_frame()
            if not (framed or await page.tab.changes(requests_only=not unsure)):
                break
            page = await page.act()
        return cls(walk, page, showing, added)

    @cached_property
    def step(self) -> Step | None:
        return self.walk.next_step(self.page.document) if self.is_list else None

    @property
    def has_next(self) -> bool:
        return self.step is not None or self._scrolled is not None

    @property
    def next_url(self) -> str | None:
        return self.step.url if self.step and self._scrolled is None else None

    async def exchanges(self) -> list[Exchange]:
        """What the browser sent to get here from the page before."""
        if self._exchanges is None:
            async with self.page.tab.watched():
                self._exchanges = await self.page.tab.traffic.exchanges()
        return self._exchanges

    async def look_further(self) -> None:
        """Only scrolling tells whether a list goes on that has no pager, or draws only the rows
        in view."""
        if (self.step and self.walk.draws_all) or not self.is_list or not self.page.scripted:
            return
        await self.exchanges()
        near = max(self.listing.rows[-1].values(), key=lambda c: len(c) * ("://" not in c))
        word = max(near.split(), key=len, default="")
        further = await self._after(Scroll(word, inner=self.step is not None))
        if self.step and self.walk.draws_all is None:
            self.walk.draws_all = not further.listing.rows
        if further.listing.rows:
            self._scrolled = further
        else:
            further.raise_faults()

    async def following(self) -> Results | None:
        following = self._scrolled
        if self.step and following is None:
            following = await self._after(self._action(self.step))
        if following is None:
            return None
        if not following.listing.rows:
            return await self._without_news(following)
        following.handover = self.handover
        results = await self.handover(self, following) if self.handover else following
        if results is following:
            await following.look_further()
        return results

    async def enlarged(self) -> Results:
        larger = larger_page(self.page.document) if self.step and self._scrolled is None else None
        if larger is None:
            return self
        self.page.tab.traffic.clear()
        candidate = await self.awaited(self.walk, await self.page.act(self._action(larger)))
        if candidate.listing.total != self.listing.total or not candidate.listing.rows:
            raise DivergedError("the link to larger pages loses the query", needs_browser=True)
        candidate.handover, self.walk.draws_all = self.handover, None
        await candidate.look_further()
        return candidate

    async def resumed(self, url: str) -> Results:
        candidate = await self.awaited(self.walk, await self.page.act(Load(url)))
        candidate.handover = self.handover
        await candidate.look_further()
        return candidate

    def raise_faults(self) -> None:
        """A page without rows proves nothing if one of its requests failed or was refused."""
        if faults := self.page.tab.traffic.faults:
            raise DivergedError(faults[-1].cause, needs_browser=True)

    def _action(self, step: Step) -> Action:
        element = next(iter(self.page.select(step.xpath)), None)
        unclickable = element is not None and element.tag in ("link", "option")
        return Load(step.url) if unclickable and step.url else Click(step.xpath, step.url)

    async def _after(self, action: Action) -> BrowserResults:
        if self.handover:
            await self.exchanges()
        self.page.tab.traffic.clear()
        self.page.tab.permit.clear()
        page = await self.page.act(action)
        return await self.awaited(self.walk, page, self, isinstance(action, Scroll))

    async def _without_news(self, following: BrowserResults) -> Results | None:
        following.raise_faults()
        tab = self.page.tab
        refusals = [r for r in tab.permit.refusals if not isinstance(r, OffsiteError)]
        refusal = tab.permit.turned_back or next(iter(refusals), None)
        if refusal and not self.walk.may_be_over:
            raise FetchError(f"the next page was not fetched: {refusal}")
        if following.showing.rows:
            asked = not tab.traffic.documents and await following.exchanges()
            return None if asked else self  # the same page again is a loop
        if self.ends_list(following.showing, following.page.status):
            return None
        if following.showing.answer is Answer.BLOCKED:
            raise BlockedError(lost_page(following.showing))
        raise DivergedError(lost_page(following.showing), needs_browser=True)


def _added(showing: Listing, before: Listing, scrolled: bool) -> Listing:
    """A list that grows or slides still shows rows from before the step."""
    now, earlier = steady_cells(showing), steady_cells(before)
    if now[: len(earlier)] == earlier:
        return replace(showing, rows=showing.rows[len(earlier) :])
    if not scrolled:
        return showing
    known = Counter(earlier)
    rows = []
    for row, cells in zip(showing.rows, now, strict=True):
        known[cells] -= 1
        if known[cells] < 0:
            rows.append(row)
    return replace(showing, rows=rows)
