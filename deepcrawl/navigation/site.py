"""A site: where its crawl starts, and which hosts belong to it."""

import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit, urlunsplit

from w3lib.url import safe_url_string

from deepcrawl.errors import InputError
from deepcrawl.navigation.urls import host_of, is_loopback, without_secrets

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$)|[^/@]*@)", re.IGNORECASE)
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.?|[0-9a-f:]+", re.ASCII)


@dataclass(frozen=True, slots=True)
class Site:
    url: str  # the seed
    name: str  # in ids and reports
    allowed: tuple[str, ...] = ()  # other hosts that the user named
    credentials: tuple[str, str] | None = field(default=None, repr=False)
    scheme_guessed: bool = False

    @classmethod
    def parse(cls, text: str, allowed: tuple[str, ...] = ()) -> Site:
        """The site of an address as a person types it."""
        text = text.strip().strip("\"'<>")
        guessed = not _SCHEME.match(text)
        shown = re.sub(r"[^/@]*@", "", text, count=1)
        try:
            parts = urlsplit(safe_url_string(f"https://{text.lstrip('/')}" if guessed else text))
            if parts.scheme not in ("http", "https"):
                raise InputError(f"'{shown}' is not an http or https address.")
            if not _HOST.fullmatch(parts.hostname or "") or parts.port == 0:
                raise ValueError("it names no valid host")
        except ValueError as error:
            raise InputError(f"'{shown}' is not a valid address: {error}.") from None
        scheme = "http" if guessed and _is_local(parts.hostname or "") else parts.scheme
        netloc = parts.netloc.rpartition("@")[2].lower()
        url = urlunsplit((scheme, netloc, parts.path or "/", parts.query, parts.fragment))
        login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
        return cls(url, host_of(url).removeprefix("www."), allowed, login, guessed)

    def holds(self, url: str) -> bool:
        """Whether the address is on the seed's host, a subdomain of it, or an allowed host."""
        try:
            host = host_of(url)
        except ValueError:
            return False
        own = host_of(self.url).removeprefix("www.")
        return url.lower().startswith(("http://", "https://", "ws://", "wss://")) and any(
            host == known or host.endswith(f".{known}") for known in (own, *self.allowed)
        )

    def __str__(self) -> str:
        return without_secrets(self.url)


def _is_local(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return is_loopback(host)
