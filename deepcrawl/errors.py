"""Failures that a user can act on. Their text is shown as it is, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

from deepcrawl.navigation.urls import host_of


class DeepcrawlError(Exception):
    """The base of every expected failure."""


class InputError(DeepcrawlError):
    """An argument, setting or file of the user's cannot be used."""


class BrowserMissingError(DeepcrawlError):
    """There is no Chromium to start."""


class StoreError(DeepcrawlError):
    """The store cannot be opened or written."""


class FetchError(DeepcrawlError):
    """A page could not be had."""


class RefusedError(FetchError):
    """The host policy forbids a request."""


class OffsiteError(RefusedError):
    """A request would leave the site."""

    def __init__(self, url: str) -> None:
        if url.startswith(("http://", "https://", "ws://", "wss://")):
            host = host_of(url)
            super().__init__(f"it leads to another site; -a allow={host} admits that host")
        else:
            super().__init__(f"it leads to a {url.partition(':')[0]}: address")


class PinError(RefusedError):
    """A pin of the user's recipe does not fit the form."""


class BlockedError(FetchError):
    """The site turns robots away, or wants a login. It is asked no further."""


class BrowserError(FetchError):
    """The browser crashed or hung."""


class InterruptError(DeepcrawlError):
    """The crawl is ending, so nothing more is fetched."""


class UnfillableError(DeepcrawlError):
    """A page does not have a control, or the control will not take a value."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing."""
    near = get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean '{near[0]}'?" if near else ""
