"""Opens the records of one result page: over plain HTTP where that works, else in the browser."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import count

from deepcrawl.details.dossiers.addresses import is_route
from deepcrawl.details.dossiers.attachments import Attachment, attachments, link_to_file
from deepcrawl.details.dossiers.openers import WHOLE_ROW, Opener
from deepcrawl.details.listed import Listed
from deepcrawl.details.signals import (
    ListNeededInBrowserError,
    RowNotShownError,
    ScriptNeededError,
    SharedSessionError,
    UnopenedError,
    WrongPageError,
)
from deepcrawl.details.tour import Equipment, Tour
from deepcrawl.details.window import Window
from deepcrawl.errors import BrowserError, FetchError, UnfillableError
from deepcrawl.navigation.page import BrowserPage, HttpPage, Page
from deepcrawl.navigation.visit import Visit
from deepcrawl.results.document import Element
from deepcrawl.submission.native import request_on_click

_jars = (f"details {number}" for number in count())


@dataclass
class Opening(AsyncExitStack):
    equipment: Equipment
    listed: Listed
    page: Page | None  # None for rows that came as a script's data
    visit: Visit
    new_visit: Callable[[str], Visit]
    scripted: bool = False  # the last page that came over HTTP has scripts
    used_browser: bool = False
    _idle: list[Window] = field(default_factory=list)

    def __post_init__(self) -> None:
        super().__init__()

    def documents(self, position: int) -> list[Attachment]:
        """Those that the row itself offers."""
        shelf, listed = self.equipment.shelf, self.listed
        if shelf is None:
            return []
        if listed.document and (record := listed.records.get(position)):
            return list(attachments(record.elements, listed.document, shelf.wanted))
        row = listed.rows[position]
        links = (
            url for column in listed.columns if column.link for url in row[column.name].split()
        )
        return [found for url in links if (found := link_to_file(url, shelf.wanted))]

    async def tour(
        self, opener: Opener | None, position: int, record: str, *, rendered: bool, alone: bool
    ) -> Tour:
        tour = Tour(self.equipment, self.listed, position, record, alone)
        await tour.fetch(self.documents(position), self.page, self.visit)
        if opener is None:
            return tour
        if (control := self.listed.control(opener, position)) is None:
            if self.page is None and not opener.column:
                raise ListNeededInBrowserError
            raise UnopenedError("its row has no link or button that only shows it")
        tour.url, element = control
        tour.opener = opener
        if rendered:
            await self._in_browser(tour, opener)
        else:
            await tour.read(await self._over_http(tour, opener, element))
        return tour

    async def _over_http(self, tour: Tour, opener: Opener, element: Element | None) -> HttpPage:
        self.scripted = True
        if is_route(tour.url):
            raise ScriptNeededError("only the page's script knows the record's address")
        if tour.url:
            page = await self.visit.get(tour.url, self.listed.url)
            if page.url != tour.url:
                tour.claim_session(page.url, self.visit)
        else:
            assert self.page and element is not None
            encoding = self.page.exchange.encoding if isinstance(self.page, HttpPage) else "utf-8"
            whole = opener.shape == WHOLE_ROW and element.get("onclick") is None
            sent = None if whole else request_on_click(self.page.document, element, encoding)
            if sent is None:
                raise ScriptNeededError("the record's button takes a script")
            if not tour.alone:
                raise SharedSessionError
            page = HttpPage(self.visit, await self.visit.send(sent, fresh=True), ())
        self.scripted = page.scripted
        return page

    async def _in_browser(self, tour: Tour, opener: Opener) -> None:
        if not tour.alone and not tour.url:
            raise SharedSessionError
        self.used_browser = True
        window = self._idle.pop() if self._idle else await self._new_window()
        try:
            if tour.url:
                await tour.read(await window.load(tour.url))
            else:
                await self._click(tour, opener, window)
        except UnfillableError as error:
            raise FetchError(str(error)) from None
        except BrowserError, WrongPageError:
            await window.close()  # the next try starts from nothing
            raise
        finally:
            self._idle.append(window)

    async def _click(self, tour: Tour, opener: Opener, window: Window) -> None:
        assert self.page
        tour.clicked = True
        try:
            page, left_over = await window.click(self.listed, self.page.path, opener, tour.position)
        except RowNotShownError:
            if isinstance(self.page, BrowserPage):
                raise
            raise ListNeededInBrowserError from None
        await tour.read(page, left_over)

    async def _new_window(self) -> Window:
        """In the list's session, with a jar of its own."""
        visit = await self.enter_async_context(self.new_visit(next(_jars)))
        visit.callback(visit.forget_cookies)
        return Window(visit, self.visit.cookies)
