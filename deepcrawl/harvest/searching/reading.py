"""Reading a form's answers: the reader's view of a page, joined with what HTTP says about it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from deepcrawl.corrections.obeying import Obeying
from deepcrawl.corrections.overrides import Overrides
from deepcrawl.corrections.pins import Pins
from deepcrawl.corrections.reader import SelectedReader, selected
from deepcrawl.details.dossiers.sheet import read_sheet
from deepcrawl.details.dossiers.shortcuts import Shortcuts
from deepcrawl.domains.profile import Profile
from deepcrawl.errors import FetchError
from deepcrawl.items import joined, steady_names
from deepcrawl.navigation.page import Page
from deepcrawl.navigation.policy import OUTAGES
from deepcrawl.navigation.urls import RecordLinks, without_secrets
from deepcrawl.results.document import Document
from deepcrawl.results.model import Answer, Listing, Step
from deepcrawl.results.reader import ResultReader
from deepcrawl.results.record import Record
from deepcrawl.results.template import Layout

_BY_STATUS = {400: Answer.REJECTED, 401: Answer.LOGIN, 422: Answer.REJECTED}


class Reading:
    def __init__(
        self,
        profile: Profile | None,
        template: dict[str, Any] | None = None,
        firm: bool = False,
        pins: Pins | None = None,
        overrides: Overrides | None = None,
    ) -> None:
        """`template` is an earlier run's. Unless it is `firm`, a redesign discards it."""
        self.obeying = Obeying(pins or Pins(), overrides or Overrides())
        self._profile = profile
        self._spare: ResultReader | None = None
        self._links = RecordLinks()
        self._shortcuts = Shortcuts()
        if template and template.get("selector") != self.obeying.pins.records:
            template = None
        self.reader = self._reader(template)
        self._inherited = [c["name"] for c in template["columns"]] if template and not firm else []

    def copy(self) -> Reading:
        """One that knows the same, and whose pages leave no trace in the form's template."""
        copied = Reading(self._profile, pins=self.obeying.pins, overrides=self.obeying.overrides)
        copied.obeying.own_columns |= self.obeying.own_columns
        copied.reader, copied._shortcuts = self._scratch(), self._shortcuts.copy()
        return copied

    def read(self, page: Page, terms: Sequence[str]) -> Listing:
        check_status(page.status, page.url)
        if page.status >= 400:
            return failure(page.status, self._scratch().read(page.document, terms))
        return self.read_document(page.document, terms)

    def read_document(self, document: Document, terms: Sequence[str]) -> Listing:
        self._spare = None
        if own := self._as_own_page(document, terms):
            return own
        if self._inherited and (rows := self._scratch().read(document, terms).rows):
            filled = {name for row in rows for name, text in row.items() if text}
            if filled - set(self._inherited) and set(self._inherited) - filled:
                self.reader = self._reader(None)
            self._inherited = []
        listing = self.obeying.amended(self.reader.read(document, terms), document)
        self._shortcuts.note_list(document.url, listing)
        return listing

    def without_secrets(self, listing: Listing) -> Listing:
        """The listing as it may be stored. The one given keeps the links that work."""
        if not (
            names := [column.name for column in listing.columns if column.link or column.image]
        ):
            return listing
        columns = [self._links.cleaned([row[name] for row in listing.rows]) for name in names]
        cleaned = zip(listing.rows, zip(*columns, strict=True), strict=True)
        return replace(
            listing, rows=[row | dict(zip(names, urls, strict=True)) for row, urls in cleaned]
        )

    def locator(self) -> Callable[[Document], list[Record]]:
        """Finds the records on a page, as far as they are known by now."""
        if selector := self.obeying.pins.records:
            return partial(selected, selector)
        layouts = (self.reader.template or {}).get("layouts", ())
        locators = [Layout.from_data(layout).locator for layout in layouts]
        return lambda document: next(filter(None, (k.records(document.root) for k in locators)), [])

    def next_step(self, document: Document, last: Step | None = None) -> Step | None:
        return self.obeying.next_step(document, last)

    def try_out(self, document: Document) -> Listing:
        return self.obeying.overridden(self._scratch().read(document), document)

    def read_fragment(self, document: Document) -> Listing:
        """As `try_out`, but with one copy of the reader until the form's own reads a page."""
        self._spare = self._spare or self._scratch()
        return self.obeying.overridden(self._spare.read(document), document)

    def _as_own_page(self, document: Document, terms: Sequence[str]) -> Listing | None:
        if not self._shortcuts.may_be_record(document.url):
            return None
        # Its tables of parties or filings are no results, so the form's reader must not learn them.
        said = replace(self._scratch().read(document, terms), columns=self.reader.columns)
        return self._shortcuts.record(document.url, read_sheet(document), said, terms)

    def _reader(self, template: dict[str, Any] | None) -> ResultReader:
        if selector := self.obeying.pins.records:
            return SelectedReader(selector, template, self._profile)
        return ResultReader(template, self._profile)

    def _scratch(self) -> ResultReader:
        return self.reader.copy()


def check_status(status: int, url: str) -> None:
    if status in OUTAGES:
        raise FetchError(f"{without_secrets(url)} keeps answering with status {status}")


def failure(status: int, said: Listing) -> Listing:
    """The answer of a page with an error status. Whatever list it has is no result."""
    if said.answer in (Answer.ROWS, Answer.UNREADABLE) or (
        said.answer is Answer.NONE and status != 404
    ):
        return Listing(_BY_STATUS.get(status, Answer.ERROR), message=f"status {status}")
    return replace(said, rows=[])


def steady_cells(listing: Listing) -> list[tuple[str, ...]]:
    """Each row as it would look again a moment later, in another session."""
    names = steady_names(listing.columns)
    links = [c.name for c in listing.columns if c.link and not c.volatile]
    return [
        tuple(filter(None, (*(row[n] for n in names), *(without_secrets(row[n]) for n in links))))
        for row in listing.rows
    ]


def mark(listing: Listing) -> Hashable:
    """Equal for two pages with the same rows. Links are left out: they may never repeat."""
    return hash("".join(joined(listing.rows, steady_names(listing.columns))).replace("\x1f", ""))


def same_rows(one: Listing, other: Listing) -> bool:
    return one.answer is other.answer and (
        mark(one) == mark(other) or sorted(steady_cells(one)) == sorted(steady_cells(other))
    )
