"""The request behind a scripted page: finding it, and paging through it over plain HTTP."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from deepcrawl.errors import FetchError
from deepcrawl.harvest.searching.browser_results import BrowserResults, Payload
from deepcrawl.harvest.searching.payload_results import PayloadResults
from deepcrawl.harvest.searching.reading import Reading, check_status, failure, same_rows
from deepcrawl.harvest.searching.results import (
    TRIES_ON_ERROR,
    DivergedError,
    Results,
    Walk,
    is_passing_error,
)
from deepcrawl.navigation.visit import Visit
from deepcrawl.payloads.continuation import Continuation
from deepcrawl.payloads.decoder import Decoded, Decoder, UnfamiliarError
from deepcrawl.payloads.fragments import Fragments
from deepcrawl.payloads.json_rows import JsonRows
from deepcrawl.results.document import parse
from deepcrawl.results.model import Answer, Listing
from deepcrawl.submission.exchange import Exchange
from deepcrawl.submission.message import Message

_MAX_SHOWINGS = 40  # for one payload
_TRIALS = 3
_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype|html)", re.IGNORECASE)

# Has the browser display a payload in place of the site's answer to this endpoint.
Show = Callable[[Walk, Message, str], Awaitable[Listing]]


class Backend:
    def __init__(self, reading: Reading, language: str, show: Show) -> None:
        self.decoder: Decoder | None = None
        self.endpoint: Message | None = None
        self.continuation: Continuation | None = None  # proven
        self.larger_sizes = [500, 100]  # rows a page; one that the site refuses is taken out
        self._reading = reading
        self._language = language
        self._show = show
        self._showing = asyncio.Lock()
        self._candidate: Continuation | None = None
        self._paging_trials = _TRIALS
        self._search_trials = _TRIALS * 2

    async def attach(self, results: BrowserResults) -> None:
        """Find the payloads that hold the page's new rows, and learn from them."""
        rows = results.listing.rows
        raw: list[Any] = []
        calls = [e for e in await results.exchanges() if not e.is_document and e.status == 200]
        if rows and calls and self.decoder is None and self._search_trials:
            self._search_trials -= 1
            self._find_decoder(calls, results)
        for call in reversed(calls):
            if self.decoder is None or not self.serves(Message.of(call.sent)):
                continue
            if rows and isinstance(self.decoder, Fragments):
                self.decoder.place(call.text, results.page.document)
            count = self.decoder.count(call.text)
            if bool(count) != bool(rows):
                continue
            decoded = self.decoder.learn(call.text, replace(results.listing, rows=rows[-count:]))
            if decoded is None:
                break
            results.payloads.insert(0, Payload(call, count))
            rows, raw = rows[:-count], [*(decoded.raw or ()), *raw]
            if not rows:
                break
        if len(raw) == len(results.listing.rows):
            results.raw = raw

    async def study_paging(self, now: BrowserResults, before: Sequence[Payload] = ()) -> None:
        """Learn the step between consecutive payloads, and prove it on the pair after."""
        for earlier, later in list(pairwise([*before[-1:], *now.payloads]))[-2:]:
            if self.continuation is None and self._paging_trials:
                await self._learn_paging(now, earlier, later)

    def serves(self, message: Message) -> bool:
        return self.endpoint is not None and self.endpoint.same_endpoint(message)

    async def handover(self, before: BrowserResults, now: BrowserResults) -> Results:
        await self.attach(now)
        if not now.payloads:
            return await self._rest_of_payload(before, now) or now
        await self.study_paging(now, before.payloads)
        return await self.take_over(now)

    async def take_over(self, shown: BrowserResults) -> Results:
        """The same page, with its next step over HTTP if that is proven."""
        last = shown.payloads[-1] if shown.payloads else None
        if not (last and self.continuation and self.decoder and self.decoder.proven):
            return shown
        message = Message.of(last.exchange.sent)
        if last.rows > len(shown.listing.rows) or not self.continuation.follows(message):
            return shown
        visit = shown.page.visit
        await visit.adopt_browser_cookies()
        await visit.leave_browser()
        decoded = Decoded(shown.listing, shown.raw)
        return PayloadResults(self, shown.walk, visit, shown.url, message, last, decoded)

    async def fetch(self, walk: Walk, visit: Visit, url: str, message: Message) -> PayloadResults:
        assert self.decoder
        for _ in range(TRIES_ON_ERROR):
            exchange = await visit.send(message.sent())
            if not self._is_error_page(exchange):
                break
        check_status(exchange.status, exchange.url)
        if exchange.status >= 400:
            decoded = Decoded(failure(exchange.status, Listing(Answer.UNREADABLE)))
        elif walk.pages and walk.may_be_over and not self.decoder.count(exchange.text):
            decoded = Decoded(Listing(Answer.NONE))
        else:
            decoded = await self._decode(walk, exchange.text)
        payload = Payload(exchange, len(decoded.listing.rows))
        return PayloadResults(self, walk, visit, url, message, payload, decoded)

    def _is_error_page(self, exchange: Exchange) -> bool:
        if "html" not in exchange.content_type or not _WHOLE_PAGE.match(exchange.text):
            return False
        said = self._reading.try_out(parse(exchange.text, exchange.url))
        return is_passing_error(said, exchange.status)

    def _find_decoder(self, calls: list[Exchange], results: BrowserResults) -> None:
        listing = results.listing
        for call in reversed(calls):
            decoder = JsonRows.find(call.text, listing, self._language) or Fragments.find(
                call.text, results.page.document, self._reading.read_fragment
            )
            if decoder is None or not (count := decoder.count(call.text)):
                continue
            learned = decoder.learn(call.text, replace(listing, rows=listing.rows[-count:]))
            # A short page may have too few rows to explain a code; later pages add to them.
            short = isinstance(decoder, JsonRows) and 1 < count == len(listing.rows)
            if learned or (short and self.decoder is None):
                decoder.proven = False
                self.decoder, self.endpoint = decoder, Message.of(call.sent)
            if learned:
                return

    async def _decode(self, walk: Walk, payload: str) -> Decoded:
        assert self.decoder and self.endpoint
        for _ in range(_MAX_SHOWINGS):
            try:
                return self.decoder.decode(payload)
            except UnfamiliarError as unfamiliar:
                sample = unfamiliar.payload
            if walk.trial:  # it would be familiar if it were what the browser got
                break
            waited = self._showing.locked()
            async with self._showing:
                if waited:  # for another query's showing, which may have taught enough
                    continue
                shown = await self._show(walk, self.endpoint, sample)
                shown = replace(shown, rows=shown.rows[: self.decoder.count(sample)])
                if not self.decoder.learn(sample, shown, excerpt=sample != payload):
                    break
        raise DivergedError("the page's data cannot be read without it", needs_browser=True)

    async def _learn_paging(self, now: BrowserResults, earlier: Payload, later: Payload) -> None:
        asked, answer = Message.of(earlier.exchange.sent), earlier.exchange.text
        known = self._candidate
        if known and known.follows(asked) and (guess := known.after(asked, answer, earlier.rows)):
            self._paging_trials -= 1
            await now.page.visit.adopt_browser_cookies()
            assert self.decoder
            try:
                answered = await now.page.visit.send(guess.sent())
                made = self.decoder.decode(answered.text).listing
                if same_rows(made, self.decoder.decode(later.exchange.text).listing):
                    self.continuation = self._candidate
                    return
            except FetchError, UnfamiliarError:
                pass  # the browser carries on
        following = Message.of(later.exchange.sent)
        self._candidate = Continuation.between(asked, answer, earlier.rows, following, known)

    async def _rest_of_payload(self, before: BrowserResults, now: BrowserResults) -> Results | None:
        """Some pages fetch the whole list at once, and only pretend to turn its pages."""
        whole = before.payloads[-1] if before.payloads else None
        total = before.listing.total
        if not (whole and self.decoder and total and total.exact and total.count == whole.rows):
            return None
        if not self.decoder.learn(whole.exchange.text, now.listing) or not self.decoder.proven:
            return None
        visit = now.page.visit
        await visit.leave_browser()
        decoded = await self._decode(now.walk, whole.exchange.text)
        shown = len(before.listing.rows)
        listing = replace(decoded.listing, rows=decoded.listing.rows[shown:], total=total)
        rest = Decoded(listing, decoded.raw[shown:] if decoded.raw else None)
        return PayloadResults(self, now.walk, visit, now.url, None, whole, rest)
