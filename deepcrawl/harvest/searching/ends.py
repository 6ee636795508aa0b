"""Whether a list that seems to end over HTTP would end in the browser too.

A pager that a script draws, or a list that grows as it is scrolled, leaves no sign in the HTML.
"""

from typing import Any

from deepcrawl.harvest.searching.backend import Backend
from deepcrawl.harvest.searching.browser_results import BrowserResults
from deepcrawl.harvest.searching.http_results import HttpResults
from deepcrawl.harvest.searching.payload_results import PayloadResults
from deepcrawl.harvest.searching.results import DivergedError, Results


class Ends:
    def __init__(self, backend: Backend) -> None:
        self._scripted = False
        self._backend = backend
        self._pager_in_html = False
        self._sure_up_to = 0  # a page with no more rows than this is the last

    def as_json(self) -> Any:
        return [self._scripted, self._pager_in_html, self._sure_up_to]

    def restore(self, data: Any) -> None:
        self._scripted, self._pager_in_html, self._sure_up_to = data

    def observe(self, shown: BrowserResults, scripted: bool) -> None:
        self._scripted |= scripted
        rows = shown.payloads[0].rows if shown.payloads else len(shown.listing.rows)
        self._sure_up_to = max(self._sure_up_to, rows - (shown.has_next or len(shown.payloads) > 1))

    def check(self, page: Results) -> None:
        if isinstance(page, BrowserResults) or not self._scripted:
            return
        if page.has_next:
            self._pager_in_html |= isinstance(page, HttpResults) and page.walk.pages > 0
            return
        rows, total = len(page.listing.rows), page.listing.total
        continued = isinstance(page, PayloadResults) and self._backend.continuation
        counted = total and total.exact and page.walk.rows + rows >= total.count
        if not (self._pager_in_html or continued or counted or rows <= self._sure_up_to):
            raise DivergedError("the list may go on in the browser", needs_browser=True)
