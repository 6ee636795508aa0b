"""Reading a form's answers: the reader's view of a page, joined with what HTTP says about it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from deepcrawl.domains.profile import Profile
from deepcrawl.errors import FetchError
from deepcrawl.items import steady_names
from deepcrawl.navigation.page import Page
from deepcrawl.navigation.policy import OUTAGES
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.results.document import Document
from deepcrawl.results.model import Answer, Listing, Step
from deepcrawl.results.paging import next_step
from deepcrawl.results.reader import ResultReader

_BY_STATUS = {400: Answer.REJECTED, 401: Answer.LOGIN, 422: Answer.REJECTED}


class Reading:
    def __init__(
        self, profile: Profile | None, template: dict[str, Any] | None = None, firm: bool = False
    ) -> None:
        """`template` is an earlier run's. Unless it is `firm`, a redesign discards it."""
        self.reader = ResultReader(template, profile)
        self._profile = profile
        self._inherited = [c["name"] for c in template["columns"]] if template and not firm else []

    def copy(self) -> Reading:
        """One that knows the same, and whose pages leave no trace in the form's template."""
        copied = Reading(self._profile)
        copied.reader = self._scratch()
        return copied

    def read(self, page: Page, terms: Sequence[str]) -> Listing:
        check_status(page.status, page.url)
        if page.status >= 400:
            return failure(page.status, self._scratch().read(page.document, terms))
        if self._inherited and (rows := self._scratch().read(page.document, terms).rows):
            filled = {name for row in rows for name, text in row.items() if text}
            if filled - set(self._inherited) and set(self._inherited) - filled:
                self.reader = ResultReader(profile=self._profile)
            self._inherited = []
        return self.reader.read(page.document, terms)

    def next_step(self, document: Document) -> Step | None:
        return next_step(document)

    def try_out(self, document: Document) -> Listing:
        return self._scratch().read(document)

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
    names = steady_names(listing.columns)
    return hash("".join(row[name] for row in listing.rows for name in names))


def same_rows(one: Listing, other: Listing) -> bool:
    return one.answer is other.answer and (
        mark(one) == mark(other) or sorted(steady_cells(one)) == sorted(steady_cells(other))
    )
