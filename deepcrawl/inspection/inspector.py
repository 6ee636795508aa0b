"""What deepcrawl sees on a page. Nothing is submitted."""

import asyncio
import re
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from playwright.async_api import Error, FloatRect, Frame, Page

from deepcrawl.browser.snapshot import take_snapshot
from deepcrawl.errors import BrowserMissingError, DeepcrawlError
from deepcrawl.inspection.rendering import Renderer, read_saved
from deepcrawl.models import Models
from deepcrawl.results.document import parse
from deepcrawl.results.model import Row, Step
from deepcrawl.results.paging.next_step import next_step
from deepcrawl.results.reader import ResultReader
from deepcrawl.schema.forms import understand
from deepcrawl.schema.model import Form

_SECONDS_A_PAGE = 60
_FILES_AT_ONCE = 3
_MOST_FRAMES = 20
_WIDEST_SCREENSHOT, _TALLEST_SCREENSHOT = 2400, 16_000
_URL = re.compile(r"[a-z][a-z\d+.-]+://", re.IGNORECASE)
_BARE_HOST = re.compile(r"(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?([/?].*)?")
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")


@dataclass(slots=True)
class Inspection:
    page: str  # as given
    forms: list[Form] = field(default_factory=list)
    frames: dict[str, list[Form]] = field(default_factory=dict)  # by each frame's address
    records: list[Row] = field(default_factory=list)
    next: Step | None = None
    error: str | None = None  # why the page could not be read
    screenshot: bytes | None = None  # a JPEG of the page, if one was asked for


class Inspector:
    """Inspects many pages with one browser. Use it with `async with`."""

    def __init__(
        self,
        *,
        models: Models | None = None,
        domain: str | None = None,
        chromium: str | None = None,
    ) -> None:
        self._understand = partial(understand, models=models, domain=domain)
        self._renderer = Renderer(chromium)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._renderer.aclose()

    async def inspect(self, page: str | Path, *, screenshot: bool = False) -> Inspection:
        """A URL or a saved file. A page that fails has `error` set."""
        try:
            async with asyncio.timeout(_SECONDS_A_PAGE):
                return await self._inspect(page, screenshot)
        except BrowserMissingError:
            raise
        except DeepcrawlError as error:
            cause = str(error)
        except Error as error:
            cause = f"The browser could not read {page}: {error.message.splitlines()[0]}"
        except TimeoutError:
            cause = f"{page} was not read within {_SECONDS_A_PAGE} s."
        return Inspection(str(page), error=cause)

    async def inspect_all(
        self, pages: Sequence[str | Path], *, screenshot: bool = False
    ) -> AsyncGenerator[Inspection]:
        """In order. The browser renders the next files while one is read; URLs take turns."""
        has_urls = any(isinstance(page, str) and _is_url(page) for page in pages)
        starting = (asyncio.create_task(self.inspect(p, screenshot=screenshot)) for p in pages)
        running = deque(islice(starting, 1 if has_urls else _FILES_AT_ONCE))
        try:
            while running:
                yield await running.popleft()
                running.extend(islice(starting, 1))
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _inspect(self, page: str | Path, screenshot: bool) -> Inspection:
        found = Inspection(str(page))
        async with self._open(page) as (tab, html, url):
            snapshot = replace(await take_snapshot(tab), url=url)
            found.forms = self._understand(snapshot)
            for frame in _same_site_frames(tab)[:_MOST_FRAMES]:
                with suppress(Error):  # a frame may go away while it is read
                    if forms := self._understand(await take_snapshot(frame)):
                        found.frames.setdefault(frame.url, []).extend(forms)
            if screenshot:
                found.screenshot = await _screenshot(tab, found.forms)
        document = parse(html, url)
        found.records, found.next = ResultReader().read(document).rows, next_step(document)
        return found

    @asynccontextmanager
    async def _open(self, page: str | Path) -> AsyncIterator[tuple[Page, str, str]]:
        if isinstance(page, str) and _is_url(page):
            async with self._renderer.url(page) as tab:
                yield tab, await tab.content(), tab.url
        else:
            saved = read_saved(page)
            async with self._renderer.saved(saved) as tab:
                yield tab, saved.html, saved.url


def inspect(page: str | Path) -> Inspection:
    """Inspect one page, from code that runs no event loop."""

    async def once() -> Inspection:
        async with Inspector() as inspector:
            return await inspector.inspect(page)

    return asyncio.run(once())


def _is_url(page: str) -> bool:
    if _URL.match(page):
        return True
    host = page.partition("/")[0].lower()
    return bool(_BARE_HOST.fullmatch(page)) and not (
        host.endswith(_PAGE_SUFFIXES) or Path(host).exists()
    )


def _same_site_frames(tab: Page) -> list[Frame]:
    own = (urlsplit(tab.url).hostname or "").removeprefix("www.")

    def belongs(url: str) -> bool:
        if not url.startswith("http"):
            return url.startswith(("about:srcdoc", "file:"))
        return bool(own) and f".{urlsplit(url).hostname}".endswith(f".{own}")

    return [frame for frame in tab.frames if frame.parent_frame and belongs(frame.url)]


async def _screenshot(tab: Page, forms: list[Form]) -> bytes:
    """From the top of the page to a little below its last field."""
    bottoms = [field.box[3] + 200 for form in forms for field in form.fields if field.box]
    height = min(max([900, *bottoms]), _TALLEST_SCREENSHOT)
    area = FloatRect(x=0, y=0, width=_WIDEST_SCREENSHOT, height=height)
    return await tab.screenshot(type="jpeg", quality=80, full_page=True, clip=area)
