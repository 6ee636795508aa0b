"""Sessions for queries sent over plain HTTP. Each query in flight has one to itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from typing import Any

from deepcrawl.discovery.terms import terms_on
from deepcrawl.navigation.actions import Load
from deepcrawl.navigation.page import HttpPage
from deepcrawl.navigation.visit import Visit
from deepcrawl.submission.exchange import Exchange
from deepcrawl.submission.message import Address, Message
from deepcrawl.submission.tokens import Opening


class Session(Enum):
    PLAIN = auto()  # the search needs nothing before it
    OPENED = auto()  # the form's page is fetched first, for its cookies and tokens
    BORROWED = auto()  # only the browser can open one, so there is one, and one query at a time


@dataclass
class Lane:
    jar: str
    tokens: dict[Address, Any] | None = None  # None until its session is open


class Lanes:
    def __init__(self, name: str, session: Session, opening: Opening, accepts_terms: bool) -> None:
        self.session = session
        self.reusable: bool | None = None  # whether a session's tokens serve a second search
        self.borrowed_jar = f"{name} borrowed"
        self.opening = opening
        self._accepts_terms = accepts_terms
        self._jars = (f"{name} {session.name} {number}" for number in count())
        self._free: list[Lane] = []

    @contextmanager
    def lease(self) -> Iterator[Lane]:
        if self.session is Session.BORROWED:
            yield Lane(self.borrowed_jar, {})
            return
        lane = self._free.pop() if self._free else Lane(next(self._jars))
        yield lane
        self._free.append(lane)  # not after a failure: its session may be why

    def is_worn(self, lane: Lane) -> bool:
        """Whether a search in the lane would lean on a session that an earlier one opened."""
        return (
            self.session is Session.OPENED
            and lane.tokens is not None
            and self.reusable is not False
        )

    async def prepared(self, lane: Lane, visit: Visit, message: Message, *, renew: bool) -> Message:
        if renew:
            visit.forget_cookies()
        if self.session is Session.OPENED and (renew or not self.is_worn(lane)):
            answers = [await self._form_page(visit)]
            answers += [await visit.send(sent, fresh=True) for sent in self.opening.requests[1:]]
            cookies = {cookie["name"]: cookie["value"] for cookie in visit.cookies}
            lane.tokens = self.opening.values(answers, cookies)
        still = {token.address for token in self.opening.tokens}  # one may have been refuted since
        return message.changed({a: value for a, value in (lane.tokens or {}).items() if a in still})

    async def _form_page(self, visit: Visit) -> Exchange:
        url = self.opening.requests[0].url
        page: HttpPage | None = await visit.get(url, fresh=True)
        assert page
        exchange = page.exchange
        if self._accepts_terms and (terms := terms_on(page.document)):
            for action in (*terms.acceptance, Load(url)):
                page = page and await page.try_act(action)
        return page.exchange if page else exchange
