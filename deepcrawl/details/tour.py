"""The reading of one record: its first page, then its tabs, its pagers and its documents."""

from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from deepcrawl.archive.writing import Archive
from deepcrawl.details.dossiers import sections
from deepcrawl.details.dossiers.addresses import address_of, tokens
from deepcrawl.details.dossiers.attachments import Attachment, attachments, ending_of
from deepcrawl.details.dossiers.dossier import Dossier
from deepcrawl.details.dossiers.grids import Grid
from deepcrawl.details.dossiers.openers import Opener
from deepcrawl.details.dossiers.ownership import Whose, words
from deepcrawl.details.dossiers.sheet import Sheet
from deepcrawl.details.listed import Listed
from deepcrawl.details.shelf import Shelf
from deepcrawl.details.signals import ScriptNeededError, SharedSessionError, WrongPageError
from deepcrawl.errors import BlockedError, BrowserError, FetchError, RefusedError, UnfillableError
from deepcrawl.items import Detail
from deepcrawl.lexicon import phrases
from deepcrawl.navigation.actions import Click
from deepcrawl.navigation.fetcher import Fetcher
from deepcrawl.navigation.page import BrowserPage, HttpPage, Page
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.navigation.visit import Visit
from deepcrawl.results.document import Document, Element
from deepcrawl.results.model import Answer
from deepcrawl.results.remarks.notices import meaning
from deepcrawl.results.text import lines, xpath_of
from deepcrawl.submission.exchange import Sent
from deepcrawl.submission.native import request_on_click

_MOST_PAGES = 1000  # of one table
_LOOKS = 3


@dataclass(frozen=True, slots=True)
class Equipment:
    fetcher: Fetcher
    archive: Archive | None
    shelf: Shelf | None


@dataclass
class Tour:
    equipment: Equipment
    listed: Listed
    position: int
    record: str  # its id
    alone: bool  # no other record is being opened meanwhile
    whose: Whose = Whose.OWN
    url: str = ""  # by which it was opened, unless that took a click or a post
    opener: Opener | None = None
    clicked: bool = False
    losses: list[str] = field(default_factory=list)
    files: list[dict[str, Any]] = field(default_factory=list)
    _source: dict[str, Any] = field(default_factory=dict)
    _origins: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.dossier = Dossier(self.listed.rows[self.position])

    def detail(self) -> Detail:
        files = {"_files": self.files} if self.equipment.shelf else {}
        return Detail(self.dossier.fields | files, self._source, "; ".join(self.losses[:3]))

    async def read(self, page: Page, left_over: int | None = None) -> None:
        """`left_over` is a row whose record may still be on show from before."""
        page, sheet = await self._awaited(page, left_over)
        self._source["details_url"] = without_secrets(self.url or page.url)
        document, rendered = page.document, isinstance(page, BrowserPage)
        offered = sections.tabs(document, self.listed.site_controls)
        current = [name for name, tab in offered.items() if sections.is_current(tab, document)]
        first, page = page, await self._take_in(page, sheet, next(iter(current), ""))
        for name in [name for name in offered if name not in current]:
            start = page if rendered else first
            tab = offered[name] if start is first else sections.tabs(start.document, ()).get(name)
            if tab is None:
                self.losses.append(f"the tab {name} was no longer on the record's page")
            elif rendered or not sections.is_loaded(tab, document):
                try:
                    following, sheet = await self._step(start, tab)
                    page = await self._take_in(following, sheet, name)
                except (
                    WrongPageError,
                    ScriptNeededError,
                    SharedSessionError,
                    BlockedError,
                    BrowserError,
                ):
                    raise
                except (FetchError, UnfillableError) as error:
                    self.losses.append(f"the tab {name}: {error}")

    async def fetch(self, offered: list[Attachment], page: Page | None, visit: Visit) -> None:
        """Each document, with the cookies of the session that offered it."""
        shelf = self.equipment.shelf
        for attachment in offered if shelf else ():
            assert shelf
            origin = self._origin(attachment)
            if origin in self._origins:
                continue
            try:
                if (entry := shelf.find(origin)) is None:
                    sent = self._request_for(attachment, page, visit)
                    if isinstance(page, BrowserPage):
                        await visit.adopt_browser_cookies()
                    meta = {"cookiejar": visit.jar, "dont_cache": True}
                    response = await self.equipment.fetcher.download(visit.site, sent, meta)
                    entry = shelf.put(origin, attachment, response)
            except SharedSessionError:
                raise
            except FetchError as error:
                refused = isinstance(error, RefusedError)
                self.losses.append(
                    f"a document was not fetched: {error}" if refused else str(error)
                )
                entry = None
            self._origins.add(origin)
            if entry and entry not in self.files:
                self.files.append(entry)

    async def _awaited(self, page: Page, left_over: int | None) -> tuple[Page, Sheet]:
        for _ in range(_LOOKS):
            with suppress(WrongPageError):
                if isinstance(page, BrowserPage):
                    return page, self._checked(page, left_over)
            if not isinstance(page, BrowserPage) or not await page.tab.changes(requests_only=True):
                break
            page = await page.act()
        return page, self._checked(page, left_over)

    def _checked(self, page: Page, left_over: int | None) -> Sheet:
        sheet, rivals = self._sheet(page), self.listed.rivals
        text = words(" ".join((*sheet.headings, *(pair.value for pair in sheet.pairs))))
        if left_over is not None or not rivals.fills(self.position, text):
            text = _text(page.document, sheet)
        self.whose = rivals.whose(self.position, text)
        thin = len(sheet.pairs) < 2 and not sheet.grids
        if thin or self.whose is not Whose.OWN:
            _raise_notice(page.document, sheet, thin)
        if self.whose is Whose.OTHER or (left_over is not None and rivals.names(left_over, text)):
            raise WrongPageError("the site answered with another record's page")
        if not (sheet.pairs or sheet.grids or sheet.prose):
            raise WrongPageError("the record's page shows nothing of it")
        if self.whose is Whose.UNNAMED and not self.alone:
            raise SharedSessionError
        return sheet

    def _sheet(self, page: Page) -> Sheet:
        if isinstance(page, BrowserPage):
            if page.tab.permit.turned_back:
                raise page.tab.permit.turned_back
            if page.tab.traffic.faults:
                raise FetchError(page.tab.traffic.faults[-1].cause)
        if page.status >= 400:
            with suppress(WrongPageError):  # only a block says more than the status does
                _raise_notice(page.document, Sheet(), thin=True)
            raise FetchError(f"the record's page answers with status {page.status}")
        return self.listed.sheet_of(page.document, self.position, hidden_panels=not self.clicked)

    async def _take_in(self, page: Page, sheet: Sheet, tab: str) -> Page:
        """Returns the page that is on show afterwards."""
        self.dossier.add(sheet, tab)
        await self._keep(page, sheet, {"tab": tab})
        first = page
        for number, grid in enumerate(sheet.grids):
            start = page if isinstance(page, BrowserPage) else first
            page = await self._page_through(start, grid, number, start is first)
        return page

    async def _page_through(self, page: Page, first: Grid, number: int, is_first: bool) -> Page:
        grid = first if is_first else same_grid(self._sheet(page), first, number)
        seen = {str(first.rows)}
        while grid and (pager := sections.pager_of(grid.element, page.document)) is not None:
            if len(seen) >= _MOST_PAGES:
                self.losses.append(f"a table went on past {_MOST_PAGES:,} pages")
                break
            if self._is_other_record(address_of(pager, page.document)):
                break
            page, sheet = await self._step(page, pager)
            grid = same_grid(sheet, first, number)
            if grid is None:
                raise WrongPageError("a further page of one of its tables did not come")
            if str(grid.rows) in seen:
                break
            seen.add(str(grid.rows))
            self.dossier.extend(first, grid)
            await self._keep(page, sheet, {"grid": number})
        return page

    async def _step(self, page: Page, control: Element) -> tuple[Page, Sheet]:
        following: Page | None
        if isinstance(page, BrowserPage):
            page.tab.traffic.clear()
            page.tab.permit.clear()
            following = await page.act(Click(xpath_of(control)))
        else:
            assert isinstance(page, HttpPage)
            url = address_of(control, page.document)
            self.claim_session(url, page.visit)
            following = await page.try_act(Click(xpath_of(control), url or None))
            if following is None:
                raise ScriptNeededError("a tab or pager of the record's page takes a script")
        sheet = self._sheet(following)
        text = _text(following.document, sheet)
        rivals = self.listed.rivals
        if not rivals.names(self.position, text):
            _raise_notice(following.document, sheet, len(sheet.pairs) < 2 and not sheet.grids)
            if rivals.is_outdone(self.position, words(" ".join(p.value for p in sheet.pairs))):
                raise WrongPageError("the site answered with another record's page")
        return following, sheet

    async def _keep(self, page: Page, sheet: Sheet, part: dict[str, Any]) -> None:
        if archive := self.equipment.archive:
            entry = archive.add_page(page, part | {"clicked": self.clicked})
            self._source.setdefault("details_archive", []).append(entry)
        if shelf := self.equipment.shelf:
            titled = phrases("details", "document_sections").within
            lists = [
                g.element for g in sheet.grids if any(map(titled, (*g.titles, part.get("tab", ""))))
            ]
            listed = {e for grid in lists for e in grid.iterfind(".//td/*") if _is_in_row(e, grid)}
            listed |= {link for grid in lists if grid.tag != "table" for link in grid.iter("a")}
            found = attachments([page.document.root], page.document, shelf.wanted, listed)
            tabs = set(sections.tabs(page.document, ()).values())
            own = [a for a in found if a.element not in tabs and self._is_of_record(a, sheet)]
            await self.fetch(own, page, page.visit)

    def _is_of_record(self, attachment: Attachment, sheet: Sheet) -> bool:
        element = attachment.element
        assert element is not None
        if not sheet.unread.isdisjoint(element.iterancestors()):
            return False
        return not (attachment.url and sections.mark_of(element) in self.listed.site_controls)

    def _request_for(self, attachment: Attachment, page: Page | None, visit: Visit) -> Sent:
        if attachment.url:
            if not ending_of(attachment.url):
                self.claim_session(attachment.url, visit)
            return Sent("GET", attachment.url, {"referer": page.url if page else self.listed.url})
        self.claim_session("", visit)
        assert page and attachment.element is not None
        encoding = page.exchange.encoding if isinstance(page, HttpPage) else "utf-8"
        if sent := request_on_click(page.document, attachment.element, encoding):
            return sent
        raise FetchError(f"only a script can fetch the document {attachment.words}")

    def _origin(self, attachment: Attachment) -> str:
        """An address such as /download?n=2 may give each record another document."""
        url = without_secrets(attachment.url)
        general = ending_of(url) and "?" not in url and (self.url or self.opener is None)
        where = url if general else f"{self.record} {url} {attachment.context}"
        return blake2b(where.encode(errors="replace"), digest_size=16).hexdigest()

    def claim_session(self, url: str, visit: Visit) -> None:
        """A request that does not name the record leans on the session to know it."""
        if not self.alone and visit.cookies and self._tokens().isdisjoint(tokens(url)):
            raise SharedSessionError

    def _is_other_record(self, url: str) -> bool:
        """Whether an address is this record's, with another's number in it."""
        own, here, there = self._tokens(), tokens(self.url), tokens(url)
        return bool(own - there) and here - own <= there and len(there) <= len(here)

    def _tokens(self) -> set[str]:
        if self.opener is None or not self.url:
            return set()
        return self.listed.own_tokens(self.opener, self.position, self.url)


def same_grid(sheet: Sheet, first: Grid, number: int) -> Grid | None:
    alike = [
        grid
        for grid in (*sheet.grids[number : number + 1], *sheet.grids)
        if grid.heads == first.heads
    ]
    return next(iter(alike), None)


def _is_in_row(element: Element, grid: Element) -> bool:
    """Not in the row of the table's pager."""
    cell = element.getparent()
    own = next(element.iterancestors("table")) is grid
    return own and cell is not None and cell.get("colspan") is None


def _text(document: Document, sheet: Sheet) -> str:
    shown = (text for text, _ in lines(document.root, sheet.unread, by_class=False))
    title = document.root.findtext("head/title") or ""
    return words(" ".join((title, *shown, *(pair.value for pair in sheet.pairs))))


def _raise_notice(document: Document, sheet: Sheet, thin: bool) -> None:
    for text, _ in lines(document.root, sheet.unread) if thin else ():
        if (said := meaning(text)) is Answer.BLOCKED:
            raise BlockedError(f"a record's page blocks robots: {text[:120]}")
        if said in (Answer.ERROR, Answer.LOGIN):
            raise WrongPageError(f"the record's page says: {text[:120]}")
