"""What the components of one crawler share: its sites, the host policy and the browser."""

from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler

from deepcrawl.browser.pool import BrowserPool
from deepcrawl.navigation.fetcher import SITE, Fetcher
from deepcrawl.navigation.policy import DEFAULT_DELAY, DEFAULT_PATIENCE, HostPolicy
from deepcrawl.navigation.site import Site

_runtimes: WeakKeyDictionary[Crawler, Runtime] = WeakKeyDictionary()


class Runtime:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self.fetcher = Fetcher(crawler)
        self.policy = HostPolicy(
            settings["USER_AGENT"],
            self.fetcher.robots if settings.getbool("ROBOTSTXT_OBEY") else None,
            settings.getfloat("DEEPCRAWL_DELAY", DEFAULT_DELAY),
            settings.getfloat("DEEPCRAWL_LOOPBACK_DELAY"),
            patience=settings.getfloat("DEEPCRAWL_PATIENCE", DEFAULT_PATIENCE),
        )
        self.pool = BrowserPool(
            self.policy,
            settings.getint("DEEPCRAWL_BROWSER_TABS", 4),
            settings.get("DEEPCRAWL_CHROMIUM"),
            settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS"),
        )
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def of(cls, crawler: Crawler) -> Runtime:
        if crawler not in _runtimes:
            _runtimes[crawler] = cls(crawler)
        return _runtimes[crawler]

    def site_of(self, request: Request) -> Site:
        """The site that a request belongs to. One from a user's own spider starts its own."""
        seed = request.meta.setdefault(SITE, request.url)
        return self.fetcher.sites.get(seed) or Site.parse(seed)

    async def _close(self) -> None:
        await self.pool.close()
        _runtimes.pop(self.fetcher.crawler, None)
