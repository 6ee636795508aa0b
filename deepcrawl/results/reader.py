"""Reads the result pages of one form, learning their template from the first."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from deepcrawl.lexicon import fold
from deepcrawl.results.counts import stated, total_of
from deepcrawl.results.document import Document, Element
from deepcrawl.results.locator import Locator, Record, locate
from deepcrawl.results.model import Answer, Column, Listing, Row, Total
from deepcrawl.results.notices import Notice, notices, tells_of_cap
from deepcrawl.results.outline import outline
from deepcrawl.results.ranking import Ranked, ranked, text_of
from deepcrawl.results.tables import header_of
from deepcrawl.results.template import Extractor, Layout
from deepcrawl.results.text import lines

if TYPE_CHECKING:
    from deepcrawl.domains.profile import Profile

Found = list[tuple[Record, Row]]


class ResultReader:
    def __init__(
        self, template: dict[str, Any] | None = None, profile: Profile | None = None
    ) -> None:
        self._profile = profile
        self._columns = [Column(**column) for column in (template or {}).get("columns", ())]
        self._layouts = [Layout.from_data(data) for data in (template or {}).get("layouts", ())]
        self._blank_lines: set[str] = set()
        self._blank_records: set[str] = set()

    @property
    def template(self) -> dict[str, Any] | None:
        if not self._layouts:
            return None
        return {
            "columns": [asdict(column) for column in self._columns],
            "layouts": [layout.to_data() for layout in self._layouts],
        }

    def observe_blank(self, document: Document) -> None:
        """Note what the form's page shows before any search."""
        self._blank_lines.update(text for text, _ in lines(document.root))
        for candidate in ranked(outline(document.root)):
            self._blank_records.update(map(text_of, candidate.region.records))

    def read(self, document: Document, terms: Iterable[str] = ()) -> Listing:
        words = frozenset(word for term in terms for word in fold(term).split())
        for layout in self._layouts:
            if found := self._extractor(layout, document, words).rows(
                layout.locator.records(document.root)
            ):
                return self._listing(found, document)
        page = list(lines(document.root))
        said = notices(line for line in page if line[0] not in self._blank_lines)
        candidates = ranked(outline(document.root), self._blank_records)
        if candidates and self._is_convincing(candidates[0], said, page):
            if found := self._learn(candidates[0], document, words):
                return self._listing(found, document)
        return self._without_rows(document, page, said)

    def _extractor(self, layout: Layout, document: Document, words: frozenset[str]) -> Extractor:
        return Extractor(layout, self._columns, document, words, self._profile)

    def _is_convincing(
        self, best: Ranked, said: list[Notice], page: list[tuple[str, Element]]
    ) -> bool:
        inside = {node.element for record in best.region.records for node in record}
        outside = [n for n in said if inside.isdisjoint([n.block, *n.block.iterancestors()])]
        count = len(best.region.records)
        needed = 0.0
        if outside or (said and count < 3):
            needed = 5.0 if said[0].answer is not Answer.REJECTED else 2.0
        if best.region.header and (outside or not said):
            needed = min(needed, 0.0)
        if any(c.total == count or c.shown == count for c in stated(t for t, _ in page)):
            needed -= 4.0
        return best.score > needed

    def _learn(self, best: Ranked, document: Document, words: frozenset[str]) -> Found:
        locator = locate(best.region)
        records = locator.records(document.root)
        members = {node.element for record in best.region.records for node in record}
        sample = [
            r
            for r in records
            if r.headings or not members.isdisjoint(r.pieces) or locator.extent == "between"
        ]
        if not sample:
            return []
        layout = Layout(locator)
        for known in self._layouts:  # the same records, moved: keep their columns
            if _same_cut(known.locator, locator) and self._extractor(known, document, words).rows(
                sample
            ):
                layout = replace(known, locator=locator)
        extractor = self._extractor(layout, document, words)
        extractor.learn(sample)
        found = extractor.rows(records)
        if found:
            self._layouts = [layout, *self._layouts[:7]]
        return found

    def _listing(self, found: Found, document: Document) -> Listing:
        blank = dict.fromkeys((column.name for column in self._columns), "")
        rows = [blank | row for _, row in found]
        skipped = {
            piece for record, _ in found for piece in record.pieces if not isinstance(piece, str)
        }
        around = [text for text, _ in lines(document.root, skipped)]
        total = total_of(stated(around), len(rows))
        capped = any(tells_of_cap(text) for text in around if text not in self._blank_lines)
        return Listing(Answer.ROWS, rows, tuple(self._columns), total, capped)

    def _without_rows(
        self, document: Document, page: list[tuple[str, Element]], said: list[Notice]
    ) -> Listing:
        columns = tuple(self._columns)
        total = total_of(stated(text for text, _ in page if text not in self._blank_lines), 0)
        if said:
            answer = said[0].answer
            capped = answer is Answer.TOO_MANY
            return Listing(
                answer,
                [],
                columns,
                total if capped or total == Total(0) else None,
                capped,
                said[0].text,
            )
        if total == Total(0) or self._shows_empty_list(document):
            return Listing(Answer.NONE, [], columns, total if total == Total(0) else None)
        if (
            len(page) < 30
            and any(e.get("type") == "password" for e in document.root.iter("input"))
            and not self._blank_lines.issuperset(t for t, _ in page)
        ):
            return Listing(Answer.LOGIN, [], columns)
        return Listing(Answer.UNREADABLE, [], columns, total)

    def _shows_empty_list(self, document: Document) -> bool:
        for table in document.root.iter("table"):
            header = header_of(table[0]) if len(table) else None
            if header and all(row in header.rows or len(row) < 2 for row in table.iter("tr")):
                return True
        return False


def _same_cut(a: Locator, b: Locator) -> bool:
    return (a.tag, a.extent) == (b.tag, b.extent)
