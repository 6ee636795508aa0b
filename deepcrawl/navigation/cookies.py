"""Moving cookies between Scrapy's jars and the browser."""

from collections.abc import Iterable, Mapping
from http.cookiejar import Cookie
from typing import Any

from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http.cookies import CookieJar

# The standard library keeps the cookies of a host without a dot under this suffix.
_LOCAL = ".local"


class Jars:
    def __init__(self, crawler: Crawler) -> None:
        middleware = crawler.get_downloader_middleware(CookiesMiddleware)
        self._jars: dict[Any, CookieJar] = middleware.jars if middleware else {}

    def read(self, jar: str) -> list[dict[str, Any]]:
        """The jar's cookies, in Playwright's shape."""
        return [
            {
                "name": cookie.name,
                "value": cookie.value or "",
                "domain": _browser_domain(cookie.domain),
                "path": cookie.path or "/",
                "secure": cookie.secure,
            }
            for cookie in self._jars.get(jar, ())
        ]

    def replace(self, jar: str, cookies: Iterable[Mapping[str, Any]]) -> None:
        filled = self._jars[jar] = CookieJar()
        for cookie in cookies:
            filled.set_cookie(_jar_cookie(cookie))

    def discard(self, jar: str) -> None:
        self._jars.pop(jar, None)


def _browser_domain(domain: str) -> str:
    bare = domain.removesuffix(_LOCAL)
    return domain if "." in bare else bare


def _jar_cookie(cookie: Mapping[str, Any]) -> Cookie:
    domain = cookie["domain"] if "." in cookie["domain"] else cookie["domain"] + _LOCAL
    expires = cookie.get("expires", -1)
    return Cookie(
        version=0,
        name=cookie["name"],
        value=cookie["value"],
        port=None,
        port_specified=False,
        domain=domain,
        domain_specified=domain.startswith("."),
        domain_initial_dot=domain.startswith("."),
        path=cookie.get("path", "/"),
        path_specified=True,
        secure=cookie.get("secure", False),
        expires=int(expires) if expires > 0 else None,
        discard=False,
        comment=None,
        comment_url=None,
        rest={},
    )
