"""A page to read and act on, whether it came over plain HTTP or shows in the browser."""

import re
from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING

from deepcrawl.navigation.actions import Action, Check, Choose, Click, Fill, Load
from deepcrawl.results.document import Document, Element, parse
from deepcrawl.submission.exchange import Exchange, Sent
from deepcrawl.submission.native import request_on_click, set_control

if TYPE_CHECKING:
    from deepcrawl.browser.tab import Tab
    from deepcrawl.navigation.visit import Visit

Path = tuple[Action, ...]

_SCRIPT = re.compile(r"<script(?![^>]*json)|\son[a-z]{4,}\s*=", re.IGNORECASE)


class Page(ABC):
    def __init__(self, visit: Visit, url: str, status: int, html: str, path: Path) -> None:
        self.visit = visit
        self.url = url
        self.status = status
        self.html = html
        self.path = path  # the actions that bring a browser to this page

    @cached_property
    def document(self) -> Document:
        return parse(self.html, self.url)

    @property
    def scripted(self) -> bool:
        return _SCRIPT.search(self.html) is not None

    def select(self, xpath: str) -> list[Element]:
        if " >> " in xpath:  # a path into a shadow root, which the HTML does not show
            return []
        found = self.document.root.xpath(xpath)
        return [n for n in found if isinstance(n, Element)] if isinstance(found, list) else []

    @abstractmethod
    async def act(self, *actions: Action) -> Page:
        """The page that the actions lead to. This one is not to be acted on again."""


class HttpPage(Page):
    def __init__(self, visit: Visit, exchange: Exchange, path: Path) -> None:
        super().__init__(visit, exchange.url, exchange.status, exchange.text, path)
        self.exchange = exchange

    async def act(self, *actions: Action) -> Page:
        page = self
        for done, action in enumerate(actions):
            following = await page.try_act(action)
            if following is None:
                return await self.visit.browse(*page.path, *actions[done:])
            page = following
        return page

    async def try_act(self, action: Action) -> HttpPage | None:
        """Act over HTTP; None if that takes a script."""
        match action:
            case Load(url):
                return await self.visit.get(url)
            case Click(url=str(url)):
                return await self.visit.get(url, referer=self.url)
            case Click(xpath) if (element := self._first(xpath)) is not None:
                if sent := request_on_click(self.document, element, self.exchange.encoding):
                    return await self._send(sent, action)
            case Fill(xpath) | Choose(xpath) | Check(xpath):
                element = self._first(xpath)
                if element is not None and set_control(self.document, element, action):
                    self.path += (action,)
                    return self
        return None

    async def _send(self, sent: Sent, action: Action) -> HttpPage:
        exchange = await self.visit.send(sent)
        return HttpPage(self.visit, exchange, (*self.path, action))

    def _first(self, xpath: str) -> Element | None:
        return next(iter(self.select(xpath)), None)


class BrowserPage(Page):
    def __init__(self, visit: Visit, tab: Tab, html: str, path: Path) -> None:
        super().__init__(visit, tab.frame.url, tab.traffic.status, html, path)
        self.tab = tab

    async def act(self, *actions: Action) -> BrowserPage:
        """With no action, the page as it is now."""
        path, html = self.path, None
        for action in actions:
            if isinstance(action, Load):
                await self.visit.load(action.url)
                path, html = (), None
            else:
                html = await self.tab.perform(action)
            path += (action,)
        return BrowserPage(self.visit, self.tab, html or await self.tab.html(), path)
