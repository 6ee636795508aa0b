"""Why a record's page could not be read in the way that was tried."""

from deepcrawl.errors import FetchError, RefusedError


class WrongPageError(FetchError):
    """The answer is another record's page, or no record's."""


class UnopenedError(RefusedError):
    """A row offers no way to its page that may be used."""


class ScriptNeededError(FetchError):
    """Plain HTTP cannot work the control."""


class SharedSessionError(FetchError):
    """The site keeps the open record in its session, so records have to be opened in turn."""


class ListNeededInBrowserError(Exception):
    """The rows' controls exist only in the browser, and this page did not come from there."""


class RowNotShownError(FetchError):
    """The steps that led to a list did not lead there again."""
