"""What deepcrawl sees on a page. Nothing is submitted."""

from __future__ import annotations

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from playwright.async_api import Error, Page

from deepcrawl.browser.snapshot import take_snapshot
from deepcrawl.errors import BrowserMissingError, DeepcrawlError
from deepcrawl.inspection.rendering import Renderer, read_saved
from deepcrawl.models import Models
from deepcrawl.results.model import Row, Step
from deepcrawl.schema.forms import understand
from deepcrawl.schema.model import Form

_SECONDS_A_PAGE = 60
_URL = re.compile(r"https?://", re.IGNORECASE)
_BARE_HOST = re.compile(r"(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?([/?].*)?")
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")


@dataclass(slots=True)
class Inspection:
    page: str  # as given
    forms: list[Form] = field(default_factory=list)
    records: list[Row] = field(default_factory=list)
    next: Step | None = None
    error: str | None = None  # why the page could not be read
    screenshot: bytes | None = None  # a JPEG of the page, if one was asked for


class Inspector:
    """Inspects many pages with one browser. Use it with `async with`."""

    def __init__(self, *, models: Models | None = None, chromium: str | None = None) -> None:
        self._models = models
        self._renderer = Renderer(chromium)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._renderer.aclose()

    async def inspect(self, page: str | Path) -> Inspection:
        """A URL or a saved file. A page that fails has `error` set."""
        found = Inspection(str(page))
        try:
            async with asyncio.timeout(_SECONDS_A_PAGE), self._open(page) as (tab, html, url):
                snapshot = replace(await take_snapshot(tab), url=url)
        except BrowserMissingError:
            raise
        except DeepcrawlError as error:
            found.error = str(error)
        except Error as error:
            found.error = f"The browser could not read the page: {error.message.splitlines()[0]}"
        except TimeoutError:
            found.error = f"The page was not read within {_SECONDS_A_PAGE} s."
        else:
            found.forms = understand(snapshot, self._models)
            found.records, found.next = _read_results(html, url)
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


def _read_results(html: str, url: str) -> tuple[list[Row], Step | None]:
    from deepcrawl.results.document import parse
    from deepcrawl.results.paging import next_step
    from deepcrawl.results.reader import ResultReader

    document = parse(html, url)
    return ResultReader().read(document).rows, next_step(document)
