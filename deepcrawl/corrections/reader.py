"""Reading result pages whose records the user has selected. Their columns are still learned."""

from collections.abc import Iterable
from typing import Any

from deepcrawl.corrections.selectors import compiled, select
from deepcrawl.domains.profile import Profile
from deepcrawl.results.document import Document
from deepcrawl.results.finding.locator import Locator
from deepcrawl.results.finding.rows import rows_under
from deepcrawl.results.model import Listing
from deepcrawl.results.reader import ResultReader
from deepcrawl.results.record import Record
from deepcrawl.results.remarks.surroundings import Surroundings
from deepcrawl.results.tables import header_of
from deepcrawl.results.template import Layout


class SelectedReader(ResultReader):
    def __init__(
        self, selector: str, template: dict[str, Any] | None = None, profile: Profile | None = None
    ) -> None:
        super().__init__(template, profile)
        self._selector = selector

    @property
    def template(self) -> dict[str, Any] | None:
        learned = super().template
        return learned and learned | {"selector": self._selector}

    def copy(self) -> SelectedReader:
        copied = SelectedReader(self._selector, self.template, self._profile)
        copied._chooser = self._chooser
        return copied

    def read(self, document: Document, terms: Iterable[str] = ()) -> Listing:
        page = self._page(document, terms)
        document, records = page.document, selected(self._selector, page.document)
        elements = [element for record in records for element in record.elements]
        around = Surroundings(document, elements, self._chooser.usual_lines)
        if not records:
            return self._without_rows(around, document)
        if not self._layouts:
            parents = f"({compiled(self._selector).path})/.."
            # The user's word stands, even for records that look like advertisements.
            self._layouts = [Layout(Locator(parents, elements[0].tag, "element"), adverts=True)]
        if (layout := self._layouts[0]).is_tentative:
            layout.learn(records, page)
        if found := layout.extended(records, page):
            return self._listing(layout, found, around, document)
        return self._without_rows(around, document)


def selected(selector: str, document: Document) -> list[Record]:
    """A table's rows stand under its headings, which are no records themselves."""
    elements = select(selector, document)
    headed: dict[object, Record | None] = {}
    for section in dict.fromkeys(e.getparent() for e in elements if e.tag == "tr"):
        if section is not None and (header := header_of(section)):
            headed |= dict.fromkeys(section)
            headed |= {record.elements[0]: record for record in rows_under(header, section)}
    records = (headed.get(element, Record([element])) for element in elements)
    return [record for record in records if record and record.text()]
