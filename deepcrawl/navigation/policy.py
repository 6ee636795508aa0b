"""The one host policy, for Scrapy's downloader and the browser alike."""

import asyncio
import socket
from collections import Counter
from collections.abc import Awaitable, Callable
from ipaddress import IPv6Address, ip_address
from urllib.parse import urlsplit

from deepcrawl.errors import OffsiteError, RefusedError
from deepcrawl.navigation.pace import Pace, retry_after
from deepcrawl.navigation.robots import Robots
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import host_of, is_loopback, origin_of

DEFAULT_DELAY = 0.5
DEFAULT_PATIENCE = 120.0
OUTAGES = frozenset({408, 429, 502, 503, 504, 522, 524})
_FIRST_CONTACT_RETRIES = 4
_SERVER_ERROR_RETRIES = 2  # a 500 is more often the request's fault than the moment's
_BACK_OFF = 1.0  # for a 429 or 503 that names no time

FetchRobots = Callable[[Site, str], Awaitable[tuple[int, str]]]
Resolve = Callable[[str], Awaitable[list[str]]]


async def resolve(host: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError, UnicodeError:
        return []  # the fetch itself will say so, or a proxy will resolve it
    return [str(entry[4][0]) for entry in found]


def is_public(address: str) -> bool:
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        parsed = parsed.ipv4_mapped
    return parsed.is_global


class HostPolicy:
    def __init__(
        self,
        agent: str,
        fetch_robots: FetchRobots | None,
        delay: float = DEFAULT_DELAY,
        loopback_delay: float = 0.0,
        resolve: Resolve = resolve,
        patience: float = DEFAULT_PATIENCE,
    ) -> None:
        """With no `fetch_robots`, robots.txt is not read."""
        self.agent = agent
        self.closing = asyncio.Event()  # ends every wait
        self.requests: Counter[str] = Counter()  # by seed; scripts and styles are not counted
        self._fetch_robots = fetch_robots
        self._delay = delay
        self._loopback_delay = loopback_delay
        self._resolve = resolve
        self._patience = patience
        self._private: dict[str, bool] = {}
        self._robots: dict[str, asyncio.Future[Robots]] = {}
        self._paces: dict[str, Pace] = {}

    async def admit(self, site: Site, url: str, *, asset: bool = False) -> None:
        """Raise RefusedError unless the request may be sent. An asset is a script or a style."""
        inside = site.holds(url)
        if not inside and not (asset and url.startswith(("http://", "https://"))):
            raise OffsiteError(url)
        await self.check_address(site, url)
        if inside and self._fetch_robots:
            (await self._robots_of(site, url)).check(url)

    async def check_address(self, site: Site, url: str, reached: str | None = None) -> None:
        """Keep a site from leading inward. `reached` is the address that did answer."""
        if not url.startswith(("http://", "https://")):
            raise OffsiteError(url)
        if host_of(url) in site.allowed or (site.holds(url) and await self._is_private(site.url)):
            return  # the user pointed there
        if await self._is_private(url) or (reached and not is_public(reached)):
            raise RefusedError(
                f"{host_of(url)} is a private address; -a allow={host_of(url)} admits it"
            )

    async def turn(self, site: Site, url: str) -> None:
        await self._pace(url).turn(self.closing)
        self.requests[site.url] += 1

    def answered(self, url: str, status: int, retry_after_header: str) -> int | None:
        """Returns how often the request may be retried, as `failed` does."""
        pace = self._pace(url)
        if status not in OUTAGES:
            pace.succeeded()
            return _SERVER_ERROR_RETRIES if status == 500 else 0
        if (seconds := retry_after(retry_after_header)) is not None:
            pace.hold(seconds)
        elif status in (429, 503):
            pace.hold(_BACK_OFF)
        return self.failed(url)

    def failed(self, url: str) -> int | None:
        """Back off. Returns how often a request may be retried; None while the host may return."""
        pace = self._pace(url)
        if pace.failed() > self._patience:
            return 0
        return None if pace.has_answered else _FIRST_CONTACT_RETRIES

    def _pace(self, url: str) -> Pace:
        host = host_of(url)
        if host not in self._paces:
            local = is_loopback(urlsplit(url).hostname or "")
            self._paces[host] = Pace(self._loopback_delay if local else self._delay)
        return self._paces[host]

    async def _is_private(self, url: str) -> bool:
        host = urlsplit(url).hostname or ""
        if host not in self._private:
            self._private[host] = is_loopback(host) or not all(
                map(is_public, await self._resolve(host))
            )
        return self._private[host]

    async def _robots_of(self, site: Site, url: str) -> Robots:
        origin = origin_of(url)
        if origin not in self._robots:
            self._robots[origin] = asyncio.ensure_future(self._read_robots(site, origin))
        robots = self._robots[origin]
        return robots.result() if robots.done() else await asyncio.shield(robots)

    async def _read_robots(self, site: Site, origin: str) -> Robots:
        assert self._fetch_robots
        robots = Robots(self.agent, *await self._fetch_robots(site, f"{origin}/robots.txt"))
        pace = self._pace(origin)
        pace.interval = max(pace.interval, robots.delay)
        return robots
