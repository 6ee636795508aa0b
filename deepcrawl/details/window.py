"""A further browser tab, in which records are opened while the list's own tab keeps its place."""

from contextlib import suppress
from typing import Any

from playwright.async_api import Error, Frame

from deepcrawl.browser.tab import Tab
from deepcrawl.details.dossiers.openers import WHOLE_ROW, Opener, clickable_part, controls_of
from deepcrawl.details.listed import Listed
from deepcrawl.details.signals import RowNotShownError, ScriptNeededError
from deepcrawl.errors import UnfillableError
from deepcrawl.navigation.actions import Click, Load
from deepcrawl.navigation.page import BrowserPage, Path
from deepcrawl.navigation.visit import Visit
from deepcrawl.results.document import Element
from deepcrawl.results.text import xpath_of

_MOST_STEPS_BACK = 25
_LOOKS = 3
_POINTS = """path => getComputedStyle(document.evaluate(path, document).iterateNext()).cursor"""


class Window:
    def __init__(self, visit: Visit, cookies: list[Any]) -> None:
        self._visit = visit
        self._cookies = cookies
        self._tab: Tab | None = None
        self._opened: int | None = None  # the row whose record may still be on show
        self._page: BrowserPage | None = None
        self._list_url = ""

    async def load(self, url: str) -> BrowserPage:
        await self._leased()
        return await self._visit.browse(Load(url))

    async def click(
        self, listed: Listed, path: Path, opener: Opener, position: int
    ) -> tuple[BrowserPage, int | None]:
        """`path` brings a browser to the list. Also gives the row that was opened before."""
        control = await self._back_to(listed, opener, position) if self._page else None
        if control is None:
            control = await self._replay(listed, path, opener, position)
        assert self._page
        page, before, self._opened = self._page, self._opened, position
        xpath = xpath_of(clickable_part(control) if opener.shape == WHOLE_ROW else control)
        if opener.shape == WHOLE_ROW and control.get("onclick") is None:
            async with page.tab.watched():
                if await page.tab.frame.evaluate(_POINTS, xpath) != "pointer":
                    raise ScriptNeededError("the rows are not for clicking")
        self._list_url = page.url
        page.tab.traffic.clear()
        page.tab.permit.clear()
        return await page.act(Click(xpath)), None if before == position else before

    async def close(self) -> None:
        self._page = self._opened = self._tab = None
        await self._visit.leave_browser()

    async def _leased(self) -> Tab:
        if self._tab is None:
            self._tab = await self._visit.tab(extra=True)
            async with self._tab.watched():
                await self._tab.page.context.add_cookies(self._cookies)
        return self._tab

    async def _back_to(self, listed: Listed, opener: Opener, position: int) -> Element | None:
        assert self._page
        tab = self._page.tab
        async with tab.watched():
            for popup in tab.page.context.pages[1:]:
                await popup.close()
            tab.frame = tab.page.main_frame
            await tab.page.keyboard.press("Escape")
        for _ in range(_MOST_STEPS_BACK):
            if tab.page.url == self._list_url or not tab.site.holds(tab.page.url):
                break
            await tab.perform(_go_back)
        self._page = await self._page.act()
        return self._control(listed, opener, position)

    async def _replay(self, listed: Listed, path: Path, opener: Opener, position: int) -> Element:
        tab = await self._leased()
        self._page = self._opened = None
        with suppress(UnfillableError):
            self._page = await self._visit.browse(*path)
            for _ in range(_LOOKS):
                if (control := self._control(listed, opener, position)) is not None:
                    return control
                if not await tab.changes(requests_only=True):
                    break
                self._page = await self._page.act()
        self._page = None
        raise RowNotShownError("its row could not be brought up again in the browser")

    def _control(self, listed: Listed, opener: Opener, position: int) -> Element | None:
        assert self._page
        document = self._page.document
        record = listed.records_in(document).get(position)
        return controls_of(record, document).get(opener.shape) if record else None


async def _go_back(frame: Frame) -> None:
    with suppress(Error):  # the answer to a post is not kept
        await frame.page.go_back(wait_until="commit")
