"""One visitor's stay on a site: a cookie jar, and a browser tab once one is needed."""

from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any, cast

from deepcrawl.navigation.actions import Action, Load
from deepcrawl.navigation.cookies import Jars
from deepcrawl.navigation.lookahead import Lookahead
from deepcrawl.navigation.page import BrowserPage, HttpPage
from deepcrawl.navigation.site import Site
from deepcrawl.submission.exchange import Exchange, Sent

if TYPE_CHECKING:
    from deepcrawl.browser.tab import Tab
    from deepcrawl.runtime import Runtime


class Visit(AsyncExitStack):
    def __init__(self, runtime: Runtime, site: Site, jar: str) -> None:
        super().__init__()
        self.site = site
        self.jar = jar
        self.lookahead = Lookahead(self._send)
        self._runtime = runtime
        self._tab: Tab | None = None
        self._lease = AsyncExitStack()
        self.push_async_exit(self._lease)
        self.callback(self.lookahead.cancel)

    @property
    def cookies(self) -> list[dict[str, Any]]:
        return self._jars.read(self.jar)

    async def get(self, url: str, referer: str = "", *, fresh: bool = False) -> HttpPage:
        sent = Sent("GET", url, {"referer": referer} if referer else {})
        return HttpPage(self, await self.send(sent, fresh=fresh), (Load(url),))

    async def send(self, sent: Sent, *, fresh: bool = False) -> Exchange:
        return await self.lookahead.take(sent) or await self._send(sent, fresh=fresh)

    async def browse(self, *path: Action) -> BrowserPage:
        """Replay a path, which starts with a Load, in the browser."""
        return await BrowserPage(self, await self.tab(), "", ()).act(*path)

    async def load(self, url: str) -> None:
        await self._runtime.fetcher.navigate(await self.tab(), url)

    async def adopt_browser_cookies(self, jar: str = "") -> None:
        """Carry on over HTTP in the browser's session."""
        tab = await self.tab()
        async with tab.watched():
            self._jars.replace(jar or self.jar, await tab.page.context.cookies())

    async def leave_browser(self) -> None:
        self._tab = None
        await self._lease.aclose()

    def forget_cookies(self) -> None:
        self._jars.discard(self.jar)

    @property
    def _jars(self) -> Jars:
        return Jars(self._runtime.fetcher.crawler)

    async def _send(self, sent: Sent, *, fresh: bool = False) -> Exchange:
        return await self._runtime.fetcher.send(self.site, sent, self.jar, fresh=fresh)

    async def tab(self, *, extra: bool = False) -> Tab:
        if self._tab is None:
            lease = self._runtime.pool.lease(self.site, extra=extra)
            tab = await self._lease.enter_async_context(lease)
            self._tab = tab
            if cookies := self.cookies:
                async with tab.watched():
                    await tab.page.context.add_cookies(cast("Any", cookies))
        return self._tab
