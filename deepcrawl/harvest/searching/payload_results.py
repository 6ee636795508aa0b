"""Result pages that are the payloads behind a scripted page, fetched over plain HTTP."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from deepcrawl.errors import FetchError
from deepcrawl.harvest.searching.browser_results import Payload
from deepcrawl.harvest.searching.reading import same_rows
from deepcrawl.harvest.searching.results import DivergedError, Results, Walk, lost_page
from deepcrawl.navigation.visit import Visit
from deepcrawl.payloads.decoder import Decoded
from deepcrawl.submission.exchange import Sent
from deepcrawl.submission.message import Message

if TYPE_CHECKING:
    from deepcrawl.harvest.searching.backend import Backend

_LONG_LIST = 8  # pages to come, or with no total pages so far, that repay a trial of larger ones


class PayloadResults(Results):
    is_payload = True

    def __init__(
        self,
        backend: Backend,
        walk: Walk,
        visit: Visit,
        url: str,
        message: Message | None,
        payload: Payload,
        decoded: Decoded,
    ) -> None:
        super().__init__(walk, url, decoded.listing, decoded.raw)
        self.status = payload.exchange.status
        self._backend = backend
        self.visit = visit
        self._message = message
        self.payload = payload
        self._rows_before = walk.rows

    @cached_property
    def _next(self) -> Message | None:
        continuation, total = self._backend.continuation, self.listing.total
        if continuation is None or self._message is None or not self.listing.rows:
            return None
        if total and total.exact and self._rows_before + len(self.listing.rows) == total.count:
            return None
        if not continuation.follows(self._message):
            raise DivergedError("the second page's request is not known", needs_browser=True)
        return continuation.after(self._message, self.payload.exchange.text, self.payload.rows)

    @property
    def has_next(self) -> bool:
        return self._next is not None

    @property
    def next_url(self) -> str | None:
        return self._next.sent().url if self._next and self._next.method == "GET" else None

    async def resumed(self, url: str) -> Results:
        headers = self._message.sent().headers if self._message else {}
        return await self._fetch(Message.of(Sent("GET", url, headers)))

    async def following(self) -> Results | None:
        if self._next is None or (continuation := self._backend.continuation) is None:
            return None
        if enlarging := self._is_long() and not self.walk.resized:
            self.walk.resized = True
        else:
            ahead = chain([self._next], continuation.ahead(self._next, self.payload.rows))
            self.walk.fetch_ahead(self.visit, (message.sent() for message in ahead))
        following = await self._fetch(self._next)
        if following.listing.rows:
            return await following._enlarged_from_here() if enlarging else following
        if self.ends_list(following.listing, following.status):
            return None
        raise DivergedError(lost_page(following.listing))

    def _is_long(self) -> bool:
        walk = self.walk
        pages = (walk.total - walk.rows) // walk.longest if walk.total else walk.pages
        return pages >= _LONG_LIST

    async def _fetch(self, message: Message) -> PayloadResults:
        return await self._backend.fetch(self.walk, self.visit, self.url, message)

    async def _enlarged_from_here(self) -> PayloadResults:
        """More rows that start with this page's, if the script's request says how many it wants."""
        sizes = self._backend.larger_sizes
        for size in [size for size in sizes if size >= 2 * self.payload.rows]:
            with suppress(FetchError):
                if larger := await self._of_size(size):
                    return larger
            sizes[:] = [other for other in sizes if other != size]
        return self

    async def _of_size(self, size: int) -> PayloadResults | None:
        continuation, rows = self._backend.continuation, self.payload.rows
        assert continuation and self._message
        resized = continuation.resized(self._message, rows, self._rows_before, size)
        if resized is None:
            return None
        message, skip = resized
        larger = await self._fetch(message)
        if rows < (given := larger.payload.rows) < size:  # the site's limit, so ask for just that
            return await self._of_size(given)
        rest = larger.listing.rows[skip:]
        shared = min(rows, len(rest))
        mine, theirs = (replace(self.listing, rows=r[:shared]) for r in (self.listing.rows, rest))
        if given <= rows or not rest or not same_rows(mine, theirs):
            return None
        larger.listing = replace(larger.listing, rows=rest)
        larger.raw = larger.raw and larger.raw[skip:]
        return larger
