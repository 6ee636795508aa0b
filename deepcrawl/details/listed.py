"""A page of results, as the place from which its records are opened."""

from functools import cached_property

from lxml import etree

from deepcrawl.details.dossiers.addresses import address_of, tokens
from deepcrawl.details.dossiers.caution import markup_writes
from deepcrawl.details.dossiers.openers import Opener, aligned, controls_of, may_open
from deepcrawl.details.dossiers.ownership import Echoes, Rivals
from deepcrawl.details.dossiers.sections import mark_of
from deepcrawl.details.dossiers.sheet import Sheet, read_sheet
from deepcrawl.harvest.searching.reading import Reading
from deepcrawl.items import steady_names
from deepcrawl.results.document import Document, Element
from deepcrawl.results.model import Listing
from deepcrawl.results.record import Record
from deepcrawl.results.text import shown


class Listed:
    def __init__(
        self,
        listing: Listing,
        url: str,
        document: Document | None,
        reading: Reading,
        echoes: Echoes,
    ) -> None:
        """Rows that came as a script's data have no `document`."""
        self.rows = listing.rows
        self.columns = listing.columns
        self.names = steady_names(listing.columns)
        self.url = url
        self.document = document
        self.rivals = Rivals(self.rows, self.names, echoes)
        self._locate = reading.locator()

    @cached_property
    def records(self) -> dict[int, Record]:
        return self.records_in(self.document) if self.document else {}

    def records_in(self, document: Document) -> dict[int, Record]:
        return aligned(self.rows, self.names, self._locate(document))

    def control(self, opener: Opener, position: int) -> tuple[str, Element | None] | None:
        """The row's address, or else its control. None if it has neither, or they could write."""
        row, element = self.rows[position], None
        url = row.get(opener.column, "")
        if url := "" if " " in url else url:  # a cell may hold several
            element = self._links.get(url)
        elif self.document and (record := self.records.get(position)):
            element = controls_of(record, self.document).get(opener.shape)
            url = "" if element is None else address_of(element, self.document)
        found = bool(url) or element is not None
        return (
            (url, element)
            if found and may_open(opener, element, url, row, self.names, self.url)
            else None
        )

    def own_tokens(self, opener: Opener, position: int, url: str) -> set[str]:
        """The parts of a row's address that say which record it is."""
        beside = (p for p in (position + 1, position - 1) if 0 <= p < len(self.rows))
        other = next((found[0] for p in beside if (found := self.control(opener, p))), "")
        numbered = {
            token for token in tokens(url) - tokens(self.url) if any(map(str.isdigit, token))
        }
        return tokens(url) - tokens(other) if other else numbered

    @cached_property
    def site_controls(self) -> set[tuple[str, str]]:
        controls = self.document.root.iter("a", "button", "input") if self.document else ()
        return set(map(mark_of, controls))

    def sheet_of(self, document: Document, position: int, *, hidden_panels: bool = True) -> Sheet:
        """A record's page, without the list if that is still on show."""
        skipped = self._still_shown(document, position)
        sheet = read_sheet(document, skipped, self._search_fields, hidden_panels=hidden_panels)
        sheet.headings = [text for text in sheet.headings if text not in self._headings]
        if skipped:
            usual = self._own_sheet
            sheet.pairs = [pair for pair in sheet.pairs if pair not in usual.pairs]
            sheet.prose = [entry for entry in sheet.prose if entry not in usual.prose]
            known = [grid.rows for grid in usual.grids]
            sheet.grids = [grid for grid in sheet.grids if grid.rows not in known]
        return sheet

    def _still_shown(self, document: Document, position: int) -> set[Element]:
        if self.document is None or not self._may_show_neighbour(document, position):
            return set()
        located = self._locate(document)
        if len(located) < min(2, len(self.rows)) or not self._texts:
            return set()
        same = [record for record in located if record.text() in self._texts]
        if len(same) < min(2, len(self._texts)):
            return set()
        skipped = {element for record in same for element in record.elements}
        own = self.records.get(position)
        for record in same:
            if own and record.text() == own.text() and _has_opened(record, skipped):
                skipped -= set(record.elements)
        return skipped

    def _may_show_neighbour(self, document: Document, position: int) -> bool:
        """A quick look, since most pages do not show the list."""
        text = etree.tostring(document.root, method="text", encoding="unicode")
        cells = (self.rows[position - 1][name] for name in self.names)
        return all(word in text for cell in cells for word in cell.split()[:1])

    @cached_property
    def _links(self) -> dict[str, Element]:
        """Where two have one address, the one that could write speaks for both."""
        links: dict[str, Element] = {}
        for link in self.document.root.iter("a") if self.document else ():
            assert self.document
            if (url := address_of(link, self.document)) not in links or markup_writes(link):
                links[url] = link
        return links

    @cached_property
    def _headings(self) -> set[str]:
        return set(map(shown, self.document.root.iter("h1"))) if self.document else set()

    @cached_property
    def _texts(self) -> set[str]:
        return {record.text() for record in self._locate(self.document)} if self.document else set()

    @cached_property
    def _own_sheet(self) -> Sheet:
        assert self.document
        rows = {element for record in self._locate(self.document) for element in record.elements}
        return read_sheet(self.document, rows, self._search_fields)

    @cached_property
    def _search_fields(self) -> set[str]:
        boxes = self.document.root.iter("input", "select", "textarea") if self.document else ()
        return {name for box in boxes if (name := box.get("name"))}


def _has_opened(record: Record, listed: set[Element]) -> bool:
    """Whether something that is no row stands between this row and the next."""
    after = record.elements[-1].getnext() if record.elements else None
    return after is not None and after not in listed and after.getnext() in listed
