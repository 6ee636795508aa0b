"""Failures that a user can act on. Their text is shown as it is, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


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


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing."""
    near = get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean '{near[0]}'?" if near else ""
