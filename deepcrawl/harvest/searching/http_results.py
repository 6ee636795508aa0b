"""Result pages that are whole documents, fetched over plain HTTP."""

from functools import cached_property
from itertools import chain

from deepcrawl.errors import BlockedError
from deepcrawl.harvest.searching.results import (
    TRIES_ON_ERROR,
    DivergedError,
    Results,
    Walk,
    is_passing_error,
    lost_page,
)
from deepcrawl.navigation.actions import Click
from deepcrawl.navigation.lookahead import urls_after
from deepcrawl.navigation.page import HttpPage
from deepcrawl.results.model import Answer, Listing, Step
from deepcrawl.results.paging.sizes import larger_page
from deepcrawl.submission.exchange import Sent
from deepcrawl.submission.native import request_on_click

_EMPTY_PAGES = 3


class HttpResults(Results):
    def __init__(self, walk: Walk, page: HttpPage, listing: Listing | None = None) -> None:
        super().__init__(walk, page.url, listing or walk.reading.read(page, walk.terms))
        self.page = page

    @cached_property
    def step(self) -> Step | None:
        return self.walk.next_step(self.page.document) if self.is_list else None

    @property
    def has_next(self) -> bool:
        return self.step is not None

    @property
    def next_url(self) -> str | None:
        return self.step.url if self.step else None

    @property
    def can_step(self) -> bool:
        """Whether the next step is one that takes no script."""
        if self.step is None or self.step.url:
            return self.step is not None
        page = self.page
        found = page.select(self.step.xpath)
        return bool(found and request_on_click(page.document, found[0], page.exchange.encoding))

    async def following(self) -> Results | None:
        if self.step is None:
            return None
        if url := self.step.url:
            urls = urls_after(self.url, url)
            if (second := next(urls, None)) is not None:
                requests = (
                    Sent("GET", u, {"referer": self.url}) for u in chain([url, second], urls)
                )
                self.walk.fetch_ahead(self.page.visit, requests)
        following = await self._click(self.step, onward=True)
        # Only a total would show it, if a page that says nothing did have rows.
        gaps = (Answer.NONE, Answer.UNREADABLE) if self.walk.total else (Answer.NONE,)
        if url and following.listing.answer in gaps and not self.walk.may_be_over:
            following = await self._past_gap(self.step)
        if following.listing.rows:
            # A button that led nowhere may have needed its script.
            if not url and following.mark == self.mark and not self.walk.may_be_over:
                raise DivergedError("the next button takes a script", needs_browser=True)
            return following
        if self.ends_list(following.listing, following.page.status):
            return None
        if following.listing.answer is Answer.BLOCKED:
            raise BlockedError(lost_page(following.listing))
        raise DivergedError(lost_page(following.listing))

    async def enlarged(self) -> Results:
        larger = larger_page(self.page.document) if self.has_next else None
        if larger is None or larger.url is None:
            return self
        candidate = await self._click(larger)
        # A link that drops the query's filters shows other rows.
        kept = candidate.listing.total == self.listing.total
        return candidate if kept and len(candidate.listing.rows) > len(self.listing.rows) else self

    async def resumed(self, url: str) -> Results:
        return await self._click(Step("", "", url=url))

    async def _past_gap(self, step: Step) -> HttpResults:
        """An empty page after a full one may be a hiccup, or have had all its rows withheld."""
        results = await self._click(step)
        for _ in range(_EMPTY_PAGES):
            document = results.page.document
            onward = None if results.listing.rows else self.walk.next_step(document)
            if onward is None or onward.url in (None, self.url, results.url):
                break
            results = await results._click(onward)
        return results

    async def _click(self, step: Step, *, onward: bool = False) -> HttpResults:
        for _ in range(TRIES_ON_ERROR):
            page = await self.page.try_act(Click(step.xpath, step.url))
            if page is None:
                raise DivergedError("the next step takes a script", needs_browser=True)
            results = self._next_page(page, step) if onward else HttpResults(self.walk, page)
            if not is_passing_error(results.listing, page.status):
                break
        return results

    def _next_page(self, page: HttpPage, came_by: Step) -> HttpResults:
        """One in the middle of a list is read by short cuts; any other with full care."""
        walk, skimmer = self.walk, self.walk.skimmer if came_by.url else None
        skimmed = skimmer.read(page, walk.terms, came_by) if skimmer else None
        if skimmed and walk.goes_on_after(skimmed[0]):
            results = HttpResults(walk, page, skimmed[0])
            results.step = walk.within(skimmed[1], page.url)
            return results
        results = HttpResults(walk, page)
        if results.is_list and walk.goes_on_after(results.listing):
            results.step = walk.next_step(page.document, came_by)
            if skimmer and results.next_url:
                skimmer.study(page, self.page, walk.terms, (results.listing, results.step))
        return results
