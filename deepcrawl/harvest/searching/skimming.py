"""Reads the pages in the middle of a list without the site's furniture, which is most of a page."""

from collections.abc import Sequence
from itertools import count

from deepcrawl.harvest.searching.reading import Reading
from deepcrawl.navigation.page import Page
from deepcrawl.results.document import parse
from deepcrawl.results.furniture import shared_parts, without
from deepcrawl.results.model import Listing, Step

Read = tuple[Listing, Step | None]

_FIRST_LESSON = 8  # pages read whole; it comes again each time that their number has doubled
_WORTHWHILE = 0.2  # of a page's length


class Skimmer:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._copy = reading  # a page without its furniture must teach the form's reader nothing
        self._furniture: list[str] = []
        self._whole_pages = count(1)

    def read(self, page: Page, terms: Sequence[str], came_by: Step) -> Read | None:
        """None if the page has to be read whole."""
        if not self._furniture or page.status != 200:
            return None
        listing, step = self._without(self._furniture, page, terms, came_by)
        if listing.columns != self._reading.reader.columns:
            self._furniture = []  # until the next lesson; else each page could be read twice
            return None
        return (listing, step) if step and step.url else None

    def study(self, page: Page, before: Page, terms: Sequence[str], whole: Read) -> None:
        """Furniture is what the page before has too, and this one reads the same without."""
        pages = next(self._whole_pages)
        if pages < _FIRST_LESSON or pages.bit_count() > 1:
            return
        parts, self._furniture = shared_parts(page.html, before.html), []
        least = _WORTHWHILE * len(page.html)
        if sum(map(len, parts)) < least:
            return

        def can_spare(furniture: list[str]) -> bool:
            self._copy = self._reading.copy()
            return self._without(furniture, page, terms, None) == whole

        if not can_spare(parts):
            parts = [part for part in parts if len(part) > least / 4 and can_spare([part])]
            if sum(map(len, parts)) < least or not can_spare(parts):
                return
        self._furniture = parts

    def _without(
        self, furniture: list[str], page: Page, terms: Sequence[str], came_by: Step | None
    ) -> Read:
        document = parse(without(page.html, furniture), page.url)
        return self._copy.read_document(document, terms), self._copy.next_step(document, came_by)
