"""What a tab sends and receives."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from playwright.async_api import BrowserContext, Error, Request, Response

from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.submission.exchange import Exchange, Sent

_CODE = frozenset({"document", "script", "stylesheet"})
_DATA = frozenset({"document", "xhr", "fetch"})
_MAX_KEPT = 200
_BODY_TIMEOUT = 2.0  # a body that is still streaming holds no finished answer


@dataclass(frozen=True, slots=True)
class Fault:
    url: str
    cause: str
    status: int | None = None


class Traffic:
    def __init__(self, context: BrowserContext, site: Site) -> None:
        self.status = 200  # of the last document
        self.faults: list[Fault] = []  # since `clear`
        self.documents = 0  # requested since `clear`
        self.cut_short = False  # one of them broke off, so the rows on show may be only some
        self._excused: set[str] = set()
        self._site = site
        self._responses: list[Response] = []
        self._loading: set[Request] = set()
        self._loaded = asyncio.Event()
        self._loaded.set()
        context.on("request", self._started)
        context.on("response", self._answered)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", self._failed)

    def clear(self) -> None:
        self._responses.clear()
        self.faults.clear()
        self.documents = 0
        self.cut_short = False

    def excuse_faults(self) -> None:
        """What fails before any search, such as a check for a login, is no fault of a search."""
        self._excused |= {fault.url for fault in self.faults if fault.status in (401, 403)}
        self.faults.clear()

    @property
    def loading(self) -> bool:
        """Whether a document, script or style is on its way. The page itself cannot tell."""
        return bool(self._loading)

    async def loaded(self, patience: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._loaded.wait(), patience)
        if self._loading:
            if any(self._is_own_data(request) for request in self._loading):
                self.faults.append(Fault("", f"no answer came in {patience:.0f} s"))
            self._loading.clear()
            self._loaded.set()

    async def exchanges(self) -> list[Exchange]:
        """The site's documents and data since `clear`, each with the request that began it."""
        return [e for e in await asyncio.gather(*map(_exchange, self._responses)) if e]

    def _is_own_data(self, request: Request) -> bool:
        return request.resource_type in _DATA and self._site.holds(request.url)

    def _started(self, request: Request) -> None:
        if request.resource_type in _CODE:
            self.documents += request.resource_type == "document"
            self._loading.add(request)
            self._loaded.clear()

    def _answered(self, response: Response) -> None:
        request, status = response.request, response.status
        if not self._is_own_data(request) or 300 <= status < 400:
            return
        self._responses = [*self._responses[-_MAX_KEPT:], response]
        if request.resource_type == "document" and _is_top(request):
            self.status = status
        elif status >= 500 or status in (401, 403, 408, 429):
            self._fault(response.url, f"status {status}", status)

    def _ended(self, request: Request) -> None:
        self._loading.discard(request)
        if not self._loading:
            self._loaded.set()

    def _failed(self, request: Request) -> None:
        self._ended(request)
        cause = request.failure or ""
        if self._is_own_data(request) and "ABORTED" not in cause and "BLOCKED" not in cause:
            self._fault(request.url, cause)
            self.cut_short |= request.resource_type == "document"

    def _fault(self, url: str, cause: str, status: int | None = None) -> None:
        if url not in self._excused:
            self.faults.append(Fault(url, f"{cause} from {without_secrets(url)}", status))


def _is_top(request: Request) -> bool:
    try:
        return request.frame.parent_frame is None
    except Error:  # a pop-up's first request has no frame yet
        return True


async def _exchange(response: Response) -> Exchange | None:
    first = response.request
    while first.redirected_from:
        first = first.redirected_from
    try:
        text = (await asyncio.wait_for(response.body(), _BODY_TIMEOUT)).decode(errors="replace")
    except Error, TimeoutError:  # the browser drops bodies when it leaves their page
        text = ""
    sent = Sent(first.method, first.url, first.headers, first.post_data_buffer or b"")
    return Exchange(sent, response.url, response.status, text, first.resource_type == "document")
