"""Gets a query's result pages by the fastest way that is known to be right."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from enum import IntEnum
from itertools import count
from typing import Any

from deepcrawl.errors import BlockedError, BrowserError, FetchError
from deepcrawl.harvest.searching.backend import Backend
from deepcrawl.harvest.searching.bounds import Bounds
from deepcrawl.harvest.searching.browser_results import BrowserResults
from deepcrawl.harvest.searching.ends import Ends
from deepcrawl.harvest.searching.lanes import Session
from deepcrawl.harvest.searching.operator import Operator, Options
from deepcrawl.harvest.searching.reading import Reading
from deepcrawl.harvest.searching.replay import Replay
from deepcrawl.harvest.searching.results import (
    TRIES_ON_ERROR,
    DivergedError,
    Results,
    Walk,
    lost_page,
)
from deepcrawl.harvest.searching.skimming import Skimmer
from deepcrawl.navigation.actions import Load
from deepcrawl.navigation.kleene import KleeneStar
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.visit import Visit
from deepcrawl.probing.model import Ending, Lookup
from deepcrawl.recipe import Recipe
from deepcrawl.results.model import Answer, Listing
from deepcrawl.runtime import Runtime
from deepcrawl.submission.exchange import Sent
from deepcrawl.submission.message import Message

_TABS_PER_FORM = 2
_REFUSALS_KEPT = 50
_CHEAP_TO_REPEAT = 20  # pages


class Caution(IntEnum):
    """Each time a walk breaks off, it starts again with less trust."""

    NONE = 0
    BROWSER_FIRST = 1  # only a script's own requests are replayed, and only for later pages
    BROWSER_ONLY = 2
    LAST_TRY = 3


class Searcher:
    def __init__(
        self, runtime: Runtime, site: Site, recipe: Recipe, reading: Reading, picked: set[str]
    ) -> None:
        settings = runtime.fetcher.crawler.settings
        self.operator = Operator(recipe, reading, picked)
        self.backend = Backend(reading, recipe.form.language, self._show)
        self.pages_in_browser = 0
        self._form = recipe.form
        self._runtime = runtime
        self._site = site
        self._replay = Replay(recipe, self.backend, self._visit)
        self._least_caution = Caution(0 if settings.getbool("DEEPCRAWL_REPLAY", True) else 2)
        self._per_host = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._jars = (f"{recipe.id} browser {number}" for number in count())
        self._learning = asyncio.Lock()
        self._ends = Ends(self.backend)
        self._skimmer = Skimmer(reading)
        self._larger_pages_work = True
        self._opens_with_payload = False
        self._cap: int | None = None
        self._refusals: set[str] = set()  # in the site's words, as the browser showed them
        self._tries_on_error = 2  # more once the form is known to work
        # Answers without rows that mean over HTTP what they mean in the browser.
        self._believed = {Answer.ROWS, Answer.NONE, Answer.TOO_MANY, Answer.BLOCKED}

    @property
    def width(self) -> int:
        """How many queries may be in flight."""
        lanes = self._replay.lanes
        if self._runtime.pool.storage_state or (lanes and lanes.session is Session.BORROWED):
            return 1  # they would share one session
        if self._replay.abandoned or self._replay.rendered or self._least_caution:
            return min(_TABS_PER_FORM, self._per_host)
        return self._per_host if lanes else 1

    @property
    def ahead(self) -> int:
        """How many pages of one query may be in flight."""
        return self._per_host if self._per_host > 1 else 0

    @property
    def misled(self) -> bool:
        """Whether some queries may have been sent otherwise than the browser would send them."""
        return self._replay.refuted

    def keep_to_browser(self) -> None:
        """From now on, every walk shows its pages in the browser."""
        self._least_caution = Caution.BROWSER_ONLY

    async def look_up(self, lookup: Lookup) -> Options:
        with suppress(BrowserError):
            return await self._look_up(lookup)
        return await self._look_up(lookup)

    async def pages(self, walk: Walk) -> AsyncGenerator[Results]:
        """Each page once, however often the walk has to start again."""
        caution, walk.cap, walk.skimmer = self._least_caution, self._cap, self._skimmer
        walk.bounds = Bounds(self._form, walk.query.values)
        while True:
            before = len(walk.delivered)
            walk.restart()
            try:
                async with self._first_page(walk, caution) as first:
                    if self._may_pass(first, walk):
                        walk.errors += 1
                        continue
                    if before and not first.listing.rows:
                        raise DivergedError(lost_page(first.listing))
                    star = KleeneStar(await self._enlarged(first), _step, lambda page: page.mark)
                    async for page in star:
                        self._ends.check(page)
                        walk.saw(page.listing)
                        if page.mark not in walk.delivered:
                            walk.deliver(page.mark, page.next_url, page.is_payload)
                            self.pages_in_browser += isinstance(page, BrowserResults)
                            if page.listing.rows:
                                self._tries_on_error = TRIES_ON_ERROR
                            yield page
                    walk.ending = Ending.LOOPED if star.looped else Ending.LAST_PAGE
                    if walk.total and walk.rows + walk.longest < walk.total:
                        self._cap = max(self._cap or 0, walk.rows)
                    return
            except (DivergedError, BrowserError) as error:
                needs_browser = isinstance(error, DivergedError) and error.needs_browser
                stuck = len(walk.delivered) == before
                if stuck and caution is Caution.LAST_TRY:
                    raise FetchError(str(error)) from error
                if stuck or (needs_browser and caution < Caution.BROWSER_ONLY):
                    caution = Caution(caution + 1)

    def lessons(self) -> Any:
        """What a later run needs to search with no browser; None if that cannot be done."""
        replay = self._replay.as_json()
        return replay and {
            "replay": replay,
            "ends": self._ends.as_json(),
            "believed": sorted(self._believed),
            "refusals": sorted(self._refusals),
        }

    def recall(self, lessons: Any) -> None:
        self._replay.restore(lessons["replay"])
        self._ends.restore(lessons["ends"])
        self._refusals = set(lessons["refusals"])
        # An empty answer is believed once a row has shown that the requests still work.
        self._believed = set(map(Answer, lessons["believed"])) - {Answer.NONE}

    def _may_pass(self, first: Results, walk: Walk) -> bool:
        """Whether a first page is an error that is worth another try."""
        return first.listing.answer is Answer.ERROR and walk.errors + 1 < self._tries_on_error

    async def _look_up(self, lookup: Lookup) -> Options:
        async with self._browser_visit() as visit:
            return await self.operator.look_up(visit, lookup)

    async def _enlarged(self, first: Results) -> Results:
        if not self._larger_pages_work:
            return first
        try:
            return await first.enlarged()
        except DivergedError:
            self._larger_pages_work = False
            raise

    @asynccontextmanager
    async def _first_page(self, walk: Walk, caution: Caution) -> AsyncIterator[Results]:
        async with AsyncExitStack() as stack:
            first = None
            if caution is Caution.NONE and not self._replay.abandoned:
                if self._replay.predict(walk.query) is None:
                    # One at a time: what this query teaches may spare the next its browser.
                    async with self._learning:
                        if self._replay.predict(walk.query) is None:
                            first = await self._in_browser(walk, caution, stack)
                if first is None and (message := self._replay.predict(walk.query)):
                    first = await self._replayed(walk, message, stack)
                    if self._replay.audit_is_due(first):
                        await stack.aclose()  # the audit may need its session
                        first = None
            first = first or await self._in_browser(walk, caution, stack)
            if first.listing.answer in (Answer.BLOCKED, Answer.LOGIN):
                raise BlockedError(lost_page(first.listing))
            yield first

    async def _replayed(self, walk: Walk, message: Message, stack: AsyncExitStack) -> Results:
        if self._replay.rendered:
            visit = await stack.enter_async_context(self._browser_visit())
            shown = await BrowserResults.awaited(walk, await visit.browse(Load(message.sent().url)))
            await shown.look_further()
            first: Results = shown
        else:
            first = await stack.enter_async_context(self._replay.search(walk, message))
        said = first.listing
        known = said.answer is Answer.REJECTED and said.message in self._refusals
        if not (known or said.answer in self._believed or self._may_pass(first, walk)):
            walk.doubted = first.listing.answer
            raise DivergedError(lost_page(first.listing))
        if first.listing.rows:
            self._replay.strike(False)
            self._believed.add(Answer.NONE)
        return first

    async def _in_browser(self, walk: Walk, caution: Caution, stack: AsyncExitStack) -> Results:
        visit = await stack.enter_async_context(self._browser_visit())
        shown, blank = await self.operator.search(visit, walk)
        if walk.doubted is shown.listing.answer and walk.doubted is not Answer.LOGIN:
            self._believed.add(walk.doubted)
        elif walk.doubted and shown.listing.rows:
            self._replay.strike(True)
        walk.doubted = None
        if shown.listing.answer is Answer.REJECTED and len(self._refusals) < _REFUSALS_KEPT:
            self._refusals.add(shown.listing.message)
        if caution >= Caution.BROWSER_ONLY:
            await shown.look_further()
            return shown
        await self.backend.attach(shown)
        await self.backend.study_paging(shown)
        self._opens_with_payload |= bool(shown.payloads)
        shown.handover = self.backend.handover
        await shown.look_further()
        self._ends.observe(shown, blank.scripted or shown.page.scripted)
        await self._replay.study(shown, blank)
        results = await self.backend.take_over(shown) if shown.has_next else shown
        if results is shown and caution is Caution.NONE:
            return await self._replay.take_over(shown, blank)
        return results

    async def _show(self, walk: Walk, endpoint: Message, payload: str) -> Listing:
        def stand_in(sent: Sent) -> str | None:
            return payload if endpoint.same_endpoint(Message.of(sent)) else None

        showing = Walk(walk.query, walk.terms, walk.reading, 0)
        async with self._browser_visit() as visit:
            if self._opens_with_payload:
                return (await self.operator.search(visit, showing, stand_in))[0].listing
            first, _ = await self.operator.search(visit, showing)
            first.page.tab.permit.stand_in = stand_in
            await first.look_further()
            second = await first.following()
        if second is None or second is first:
            return replace(first.listing, answer=Answer.NONE, rows=[])
        return second.listing

    def _visit(self, jar: str) -> Visit:
        return Visit(self._runtime, self._site, jar)

    def _browser_visit(self) -> Visit:
        visit = self._visit(next(self._jars))
        visit.callback(visit.forget_cookies)
        return visit


async def _step(page: Results) -> Results | None:
    """The next page; after a break, straight to where the walk had got to."""
    walk = page.walk
    bookmark = walk.bookmark
    if not (bookmark and bookmark.pages > walk.pages and bookmark.payload == page.is_payload):
        return await page.following()
    walk.pages, walk.rows, walk.last = bookmark.pages, bookmark.rows, bookmark.last
    resumed = await page.resumed(bookmark.url)
    if resumed.listing.rows and resumed.mark not in walk.delivered:
        return resumed
    if resumed.listing.answer is Answer.NONE and walk.may_be_over:
        return None
    if resumed.listing.answer is not Answer.ERROR or walk.pages < _CHEAP_TO_REPEAT:
        walk.bookmark = None  # the site may want its pages asked for in turn
    raise DivergedError(lost_page(resumed.listing))
