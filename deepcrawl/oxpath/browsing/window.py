"""The one browser tab of an evaluation, and which of its pages that tab shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast
from urllib.parse import urldefrag

from playwright.async_api import Error, Route
from w3lib.encoding import resolve_encoding

from deepcrawl.browser.tab import Tab
from deepcrawl.errors import BrowserError, FetchError, UnfillableError
from deepcrawl.navigation.actions import Fill
from deepcrawl.navigation.visit import Visit
from deepcrawl.oxpath.browsing.deeds import Deed
from deepcrawl.oxpath.browsing.gestures import EnterFrame, Pause, Typing
from deepcrawl.oxpath.browsing.screen import Screen
from deepcrawl.oxpath.browsing.snapshot import note_target, take_snapshot
from deepcrawl.results.document import Element
from deepcrawl.submission.exchange import Exchange

_SNAPSHOT_TRIES = 3
_UNICODE = re.compile("utf.?(16|32)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Shown:
    screen: Screen
    acted: Element | None = None  # the element that was acted on, if it is still there
    is_new: bool = False  # another document has been loaded


class Window:
    def __init__(self, questions: dict[str, Any]) -> None:
        self._questions = questions
        self._visit: Visit | None = None  # that holds the tab
        self._showing: Screen | None = None
        self._has_newer_cookies = False

    async def render(self, screen: Screen, wait: float) -> Screen:
        tab = await self._bring_back(screen, wait)
        return (await self._look(tab, screen, ())).screen

    async def perform(
        self, screen: Screen, deeds: Sequence[Deed], wait: float, back: bool
    ) -> Shown:
        """Without `back`, the deeds are done in whatever has become of the screen."""
        if not back and self._showing and self._visit is screen.visit:
            screen = self._showing
        tab = await self._bring_back(screen, wait)
        self._showing = None
        tab.traffic.clear()
        tab.permit.clear()
        for deed in deeds:
            await self._do(tab, deed)
        if wait:
            await tab.perform(Pause(wait))
        if tab.permit.turned_back:
            raise tab.permit.turned_back
        return await self._look(tab, screen, deeds)

    async def await_change(self, shown: Shown) -> Shown | None:
        """The page once more, if something that was still running has changed it."""
        tab = await shown.screen.visit.tab()
        if not await tab.changes(requests_only=False):
            return None
        later = await self._look(tab, shown.screen, ())
        return replace(later, is_new=later.is_new or shown.is_new)

    async def faults(self) -> list[str]:
        """The page's own requests that failed since the last deed."""
        faults = (await self._visit.tab()).traffic.faults if self._visit else []
        return [fault.cause for fault in faults if fault.status not in (401, 403)]

    async def photograph(self, screen: Screen, path: Path) -> None:
        tab = await self._bring_back(screen, 0)
        async with tab.watched():
            await tab.frame.page.screenshot(path=path, full_page=True)

    async def hand_over_cookies(self) -> None:
        """To be called before a request over HTTP."""
        if self._visit and self._has_newer_cookies:
            self._has_newer_cookies = False
            await self._visit.adopt_browser_cookies()

    async def close(self) -> None:
        visit, self._visit, self._showing = self._visit, None, None
        self._has_newer_cookies = False
        if visit:
            await visit.leave_browser()

    async def _tab_of(self, visit: Visit) -> Tab:
        if self._visit is not visit:
            await self.hand_over_cookies()
            await self.close()
        tab, self._visit = await visit.tab(), visit
        tab.permit.instructed = True
        if not self._has_newer_cookies:
            async with tab.watched():
                await tab.page.context.clear_cookies()
                await tab.page.context.add_cookies(cast("Any", visit.cookies))
            self._has_newer_cookies = True
        return tab

    async def _bring_back(self, screen: Screen, wait: float) -> Tab:
        tab = await self._tab_of(screen.visit)
        if self._showing is not screen:
            self._showing = None
            await self._show(tab, screen.source)
            for deed in screen.deeds:
                await self._do(tab, deed)
            if wait:
                await tab.perform(Pause(wait))
            self._showing = screen
        return tab

    async def _show(self, tab: Tab, source: Exchange) -> None:
        """Give the browser the answer that we have, so that no form is sent a second time."""
        encoding = "utf-8" if _UNICODE.match(source.encoding) else source.encoding
        charset = "windows-1252" if encoding == "cp1252" else encoding.replace("_", "-")
        body = source.text.encode(encoding, "xmlcharrefreplace")

        async def answer(route: Route) -> None:
            await route.fulfill(body=body, content_type=f"text/html; charset={charset}")

        await tab.reset()
        async with tab.watched():
            await tab.page.route(lambda _: True, answer, times=1)
            await tab.page.goto(source.url, wait_until="domcontentloaded")
        await tab.arrive(decline=False)
        tab.traffic.clear()
        async with tab.watched():
            await note_target(tab.frame, "/none")

    async def _do(self, tab: Tab, deed: Deed) -> None:
        async with tab.watched():
            shows = await note_target(tab.frame, deed.xpath)
            if shows is not None and isinstance(deed, EnterFrame):
                tab.frame = await deed.inner(tab.frame)
        if shows is None:
            raise UnfillableError("its element is no longer on the page")
        if isinstance(deed, EnterFrame):
            await tab.perform(Pause(0))
        elif isinstance(deed, Typing) and not shows:  # keys would go elsewhere
            await tab.perform(Fill(deed.xpath, deed.text))
        else:
            await tab.perform(deed)

    async def _look(self, tab: Tab, before: Screen, deeds: Sequence[Deed]) -> Shown:
        for _ in range(_SNAPSHOT_TRIES):
            try:
                taken = await take_snapshot(tab.frame, self._questions)
                break
            except Error:  # the page is on its way to another
                await tab.perform(Pause(0))
        else:
            raise BrowserError("the browser failed: the page does not hold still")
        source, done = before.source, (*before.deeds, *deeds)
        if is_new := not taken.known and tab.frame.parent_frame is None:
            source, done = await self._source(tab, taken.document.url, taken.encoding), ()
        screen = self._showing = replace(
            before, document=taken.document, looks=taken.looks, source=source, deeds=done
        )
        screen.scripted |= is_new
        return Shown(screen, taken.acted, is_new)

    async def _source(self, tab: Tab, url: str, encoding: str) -> Exchange:
        async with tab.watched():
            documents = [e for e in await tab.traffic.exchanges() if e.is_document]
            await note_target(tab.frame, "/none")
        own = [e for e in documents if urldefrag(e.url).url == urldefrag(url).url] or documents[:1]
        if not own:
            causes = await self.faults()
            raise FetchError(causes[-1] if causes else "the browser could not load the page")
        return replace(own[-1], url=url, encoding=resolve_encoding(encoding) or "utf-8")
