"""Reading and cleaning addresses."""

import re
from collections import Counter
from collections.abc import Container
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import unquote_plus, urlsplit, urlunsplit

_SESSION_NAME = r"[a-z_]*sess(?:ion)?[_-]?(?:id|key|token)?|cfid|cftoken|oscsid|zenid"
_SECRET_NAME = r"[\w-]*(?:token|csrf|xsrf|nonce|api_?key|passw(?:or)?d|secret)[\w-]*"
_TRACKING_NAME = r"utm_\w+|[gf]b?clid|msclkid|mc_[ce]id|_ga"
# A short value is data ("session=2024" of a parliament); a long one is a credential.
_PRIVATE_PAIR = re.compile(rf"(?:{_SESSION_NAME}|sid|{_SECRET_NAME})=.{{12,}}", re.IGNORECASE)
_PASSWORD_NAME = re.compile(r"passw|secret\b|api_?key|token\b", re.IGNORECASE)
_RANDOM = re.compile(
    r"\d{7}|[A-Za-z]{20}|\d[A-Za-z]{1,19}\d|[A-Za-z]\d{1,6}[A-Za-z]|[a-z][A-Z]{2,19}[a-z]"
)
_CURSOR_PAIR = re.compile(r"[^=]*(?:page|next|continuation)[^=]*=.*", re.IGNORECASE)
_TRACKING_PAIR = re.compile(rf"(?:{_TRACKING_NAME})=.*", re.IGNORECASE)
_PATH_SESSION = re.compile(r";jsessionid=[^/?#]*|/\([A-Z]\([\w-]{16,}\)\)", re.IGNORECASE)
_NEEDS_CLEANING = re.compile(r"[@;(]|=[^&]{12}")


@lru_cache(maxsize=1024)
def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


@lru_cache(maxsize=256)
def host_of(url: str) -> str:
    """The key of scopes, jars and slots: the host, and on loopback its port too."""
    parts = urlsplit(url)
    host = (parts.hostname or "").rstrip(".")
    if not is_loopback(host):
        return host
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


@lru_cache(maxsize=256)
def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def looks_random(value: str) -> bool:
    """Whether a value is more like a token than like words and small numbers."""
    return _RANDOM.search(value) is not None


def without_secrets(url: str, keep: Container[str] = ()) -> str:
    """The address as it may be logged or exported: no credentials, sessions or tokens."""
    if not _NEEDS_CLEANING.search(url):
        return url
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    pairs = parts.query.split("&")
    kept = [pair for pair in pairs if pair.partition("=")[0] in keep or not _is_secret(pair)]
    path = _PATH_SESSION.sub("", parts.path)
    if kept == pairs and path == parts.path and "@" not in parts.netloc:
        return url
    netloc = parts.netloc.rpartition("@")[2]
    return urlunsplit((parts.scheme, netloc, path, "&".join(kept), parts.fragment))


class RecordLinks:
    """Cleans the links of a list's rows. What differs from row to row is no visitor's secret."""

    def __init__(self) -> None:
        self._own: set[str] = set()

    def cleaned(self, cells: list[str]) -> list[str]:
        """A cell may hold several links, with spaces between."""
        if not any(map(_NEEDS_CLEANING.search, cells)):
            return cells
        queries = (url.partition("?")[2] for cell in cells for url in cell.split()[:1])
        secrets = {pair for query in queries for pair in query.split("&") if _is_secret(pair)}
        names = Counter(pair.partition("=")[0] for pair in secrets)
        self._own |= {name for name, values in names.items() if values > 1}
        return [" ".join(without_secrets(url, self._own) for url in c.split(" ")) for c in cells]


def _is_secret(pair: str) -> bool:
    if not _PRIVATE_PAIR.fullmatch(pair) or _CURSOR_PAIR.fullmatch(pair):
        return False
    name, _, value = pair.partition("=")
    return looks_random(unquote_plus(value)) or _PASSWORD_NAME.search(name) is not None


def without_tracking(url: str) -> str:
    base, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if pair and not _TRACKING_PAIR.fullmatch(pair)]
    return f"{base}?{'&'.join(kept)}" if kept else base
