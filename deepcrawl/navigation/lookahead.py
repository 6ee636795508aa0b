"""Fetching the pages of a list before their links have been seen.

A guess is used only when the real next request turns out to be the same, so a wrong one costs a
request and nothing else.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, Iterator
from itertools import count

from deepcrawl.errors import FetchError
from deepcrawl.lexicon import phrases
from deepcrawl.submission.exchange import Exchange, Sent

_NUMBER = re.compile(r"(?<=[=/])(\d{1,9})(?=[&/#.]|$)")
_NAME_BEFORE = re.compile(r"([^/?&=]*)[=/]$")


class Lookahead:
    def __init__(self, send: Callable[[Sent], Awaitable[Exchange]]) -> None:
        self._send = send
        self._started: dict[tuple[str, bytes], asyncio.Future[Exchange]] = {}

    def start(self, requests: Iterable[Sent]) -> None:
        for sent in requests:
            if (sent.url, sent.body) not in self._started:
                self._started[sent.url, sent.body] = asyncio.ensure_future(self._send(sent))

    async def take(self, sent: Sent) -> Exchange | None:
        started = self._started.pop((sent.url, sent.body), None)
        try:
            exchange = await started if started else None
        except FetchError:
            return None
        # A site may refuse a page that is asked for out of turn.
        return exchange if exchange and exchange.status == 200 else None

    def cancel(self) -> None:
        for started in self._started.values():
            if not started.cancel() and not started.cancelled():
                started.exception()  # nobody wants it, or its failure
        self._started.clear()


def urls_after(earlier: str, later: str) -> Iterator[str]:
    """The addresses that continue two consecutive pages', if a page number or offset does."""
    before, after = _NUMBER.split(earlier), _NUMBER.split(later)
    if len(before) != len(after):
        return
    changed = [i for i, pair in enumerate(zip(before, after, strict=True)) if pair[0] != pair[1]]
    if len(changed) != 1 or changed[0] % 2 == 0:
        return
    (at,) = changed
    name = _NAME_BEFORE.search(after[at - 1])
    step = int(after[at]) - int(before[at])
    if step > 0 and name and phrases("links", "positions").within(name[1]):
        for number in count(int(after[at]) + step, step):
            yield "".join([*after[:at], str(number), *after[at + 1 :]])
