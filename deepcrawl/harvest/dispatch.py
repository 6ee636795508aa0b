"""Runs each query as one scheduled request, whose callback yields the query's records."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from typing import Any
from uuid import uuid4

from scrapy import Request
from scrapy.crawler import Crawler

from deepcrawl.items import RecordPage

TICKET = "deepcrawl_ticket"

Work = AsyncGenerator[RecordPage]


class Dispatcher:
    def __init__(self, crawler: Crawler, callback: Callable[..., Any]) -> None:
        self._crawler = crawler
        self._callback = callback
        self._waiting: dict[str, tuple[Work, asyncio.Future[None]]] = {}

    async def run(self, url: str, work: Work) -> None:
        """Schedule the work, and return or raise as it does."""
        ticket = uuid4().hex
        done = asyncio.get_running_loop().create_future()
        self._waiting[ticket] = work, done
        meta = {TICKET: ticket, "dont_cache": True, "dont_merge_cookies": True}
        self._crawler.engine.crawl(Request(url, self._callback, meta=meta, dont_filter=True))
        await done

    async def redeem(self, ticket: str) -> AsyncIterator[RecordPage]:
        if ticket not in self._waiting:  # left in JOBDIR by an earlier run
            return
        work, done = self._waiting.pop(ticket)
        try:
            async with aclosing(work):
                async for page in work:
                    yield page
        except Exception as error:  # noqa: BLE001 - raised again where `run` is awaited
            if not done.done():
                done.set_exception(error)
        finally:
            if not done.done():
                done.set_result(None)
