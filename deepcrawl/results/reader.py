"""Reads the result pages of one form, learning their template from the first."""

import logging
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import asdict, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from deepcrawl.errors import InputError
from deepcrawl.lexicon import fold
from deepcrawl.results.cutting.naming import Namer
from deepcrawl.results.document import Document, Element
from deepcrawl.results.finding.choosing import Chooser, Reading
from deepcrawl.results.finding.intruders import is_advert, is_remark
from deepcrawl.results.finding.locator import locate
from deepcrawl.results.finding.nesting import closed, unclosed_dresses
from deepcrawl.results.finding.regions import Region
from deepcrawl.results.model import Answer, Column, Listing, Total
from deepcrawl.results.paging.next_step import next_step
from deepcrawl.results.record import Record
from deepcrawl.results.remarks.counts import total_of
from deepcrawl.results.remarks.surroundings import Surroundings
from deepcrawl.results.template import Found, Layout, Page
from deepcrawl.results.text import shown

if TYPE_CHECKING:
    from deepcrawl.domains.profile import Profile

_log = logging.getLogger(__name__)
_MOST_LAYOUTS = 6


class _Match(NamedTuple):
    layout: Layout | None
    found: Found
    novel: bool  # the records hold something that has no column yet
    around: Surroundings


class ResultReader:
    def __init__(
        self, template: dict[str, Any] | None = None, profile: Profile | None = None
    ) -> None:
        self._profile = profile
        self._chooser = Chooser()
        try:
            self._columns = [Column(**column) for column in (template or {}).get("columns", ())]
            self._layouts = [Layout.from_data(data) for data in (template or {}).get("layouts", ())]
            self._unclosed: set[str] = set((template or {}).get("unclosed", ()))
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(f"The stored record template is damaged: {error!r}.") from None
        # The most that pages whose records were looked for afresh held: outside them, and in one.
        self._most_outside: int | None = None
        self._longest_record = 0
        self._miscounts: set[int] = set()
        self._is_copy = False

    @property
    def template(self) -> dict[str, Any] | None:
        if not self._layouts:
            return None
        return {
            "columns": [asdict(column) for column in self._columns],
            "layouts": [layout.to_data() for layout in self._layouts],
            "unclosed": sorted(self._unclosed),
        }

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(self._columns)

    def copy(self) -> ResultReader:
        """A reader that knows all that this one does, and whose pages leave no trace in it."""
        copied = ResultReader(self.template, self._profile)
        copied._chooser = deepcopy(self._chooser)
        copied._is_copy = True
        return copied

    def observe_blank(self, document: Document) -> None:
        """Note what the form's page shows before any search."""
        self._chooser.observe_blank(document)

    def read(self, document: Document, terms: Iterable[str] = ()) -> Listing:
        """`terms` are the values that the query typed."""
        page = self._page(document, terms)
        firm = next((layout for layout in self._layouts[:1] if not layout.is_tentative), None)
        known = len(self._columns)
        match = self._match(page, self._layouts)
        doubtful = match.layout is None or self._is_doubtful(match.layout, match)
        if doubtful:
            match = self._reconsidered(match, page)
        layout, found, around = match.layout, match.found, match.around
        if layout is None or (around.introduces_suggestions and around.denial):
            return self._without_rows(around, page.document)
        records = [record for record, _ in found]
        if match.novel and not (found := layout.extended(records, page)):
            return self._without_rows(around, page.document)
        if firm and len(self._columns) > known and not self._is_copy:
            _warn_of_move(firm.core, self._columns[known:], found, document)
        if doubtful:
            if layout.is_tentative and len(found) > layout.learned_from:
                layout.learn(records, page)
            self._note_checked(found, around)
        return self._listing(layout, found, around, page.document)

    def _page(self, document: Document, terms: Iterable[str]) -> Page:
        if not self._layouts or self._layouts[0].is_tentative:
            self._unclosed |= unclosed_dresses(document.root)
        if self._unclosed:
            document = closed(document, self._unclosed)
        words = frozenset(word for term in terms for word in fold(term).split())
        return Page(document, words, Namer(self._columns, document.root, self._profile))

    def _match(self, page: Page, layouts: list[Layout]) -> _Match:
        usual = self._chooser.usual_lines
        for layout in layouts:
            found, novel = layout.match(layout.locator.records(page.document.root), page)
            if found:
                around = Surroundings(page.document, _elements(found), usual)
                return _Match(layout, found, novel, around)
        return _Match(None, [], False, Surroundings(page.document, (), usual))

    def _reconsidered(self, match: _Match, page: Page) -> _Match:
        """The page as it reads when its records are looked for afresh."""
        firm = match.layout is not None and not match.layout.is_tentative
        elements = frozenset(_elements(match.found))
        count = len(match.found)
        counted = any(count in (c.total, c.shown) for c in match.around.counts)
        present = Reading(elements, count, counted, firm, bool(self._layouts))
        region = self._chooser.choose(page.document, page.terms, present)
        if region is None:
            return match
        page.namer.earlier = [row for _, row in match.found]
        learned = self._learn(region, page, replaced=match.layout)
        again = self._match(page, [learned] if learned else [])
        return again if again.found else match

    def _is_doubtful(self, layout: Layout, match: _Match) -> bool:
        """Whether the template may have missed records, or be reading the wrong list."""
        found, around = match.found, match.around
        if self._most_outside is None or around.size > self._most_outside:
            return True
        if any(c.shown and c.shown - len(found) not in self._miscounts for c in around.counts):
            return True
        if layout.is_tentative:
            longer = _longest(found) > 1.7 * self._longest_record
            return match.novel or longer or len(found) > layout.learned_from
        return self._chooser.was_on_blank(found[0][0], len(found))

    def _note_checked(self, found: Found, around: Surroundings) -> None:
        self._longest_record = max(self._longest_record, _longest(found))
        leeway = min(len(record.text()) for record, _ in found[:20]) // 2
        self._most_outside = max(self._most_outside or 0, around.size + leeway)
        self._miscounts |= {0, *(c.shown - len(found) for c in around.counts if c.shown)}
        self._chooser.observe_furniture(around)

    def _learn(self, region: Region, page: Page, replaced: Layout | None) -> Layout | None:
        locator = locate(region)
        sample = _sample(region, locator.records(page.document.root))
        if not sample:
            return None
        others = [k for k in self._layouts if not (k is replaced and k.is_tentative)]
        layout = Layout(locator)
        for known in others:
            same_cut = (known.locator.tag, known.locator.extent) == (locator.tag, locator.extent)
            if same_cut and len(known.match(sample, page)[0]) > 0.7 * len(sample):
                # The same records in another place keep their slots, and so their columns.
                layout = replace(Layout.from_data(known.to_data()), locator=locator)
                break
        else:
            firsts = [record.elements[0] for record in sample if record.elements]
            layout.adverts = sum(is_advert(first, {}) for first in firsts) * 2 > len(sample)
        layout.learn(sample, page)
        self._layouts = [layout, *others][:_MOST_LAYOUTS]
        return layout

    def _listing(
        self, layout: Layout, found: Found, around: Surroundings, document: Document
    ) -> Listing:
        if not layout.adverts and not any(c.shown == len(found) for c in around.counts):
            kept = [
                (r, row) for r, row in found if not (r.elements and is_advert(r.elements[0], row))
            ]
            found = kept if len(kept) * 2 >= len(found) else found
        blank = dict.fromkeys((column.name for column in self._columns), "")
        rows = [blank | row for _, row in found]
        total = total_of(around.counts, len(rows))
        if total and total.count == len(rows) and not any(c.shown for c in around.counts):
            total = None if next_step(document) else total  # it counts this page only
        return Listing(Answer.ROWS, rows, tuple(self._columns), total, around.capped)

    def _without_rows(self, around: Surroundings, document: Document) -> Listing:
        total = total_of(around.counts, 0)
        nothing = total if total == Total(0) else None
        listing = Listing(Answer.UNREADABLE, [], tuple(self._columns), total)
        if around.notices:
            notice = around.notices[0]
            capped = notice.answer is Answer.TOO_MANY
            total = total if capped else nothing
            return replace(
                listing, answer=notice.answer, total=total, capped=capped, message=notice.text
            )
        if around.shows_challenge:
            return replace(listing, answer=Answer.BLOCKED, total=None)
        if nothing or (not total and (around.shows_empty_table or self._list_is_empty(document))):
            return replace(listing, answer=Answer.NONE)
        if around.asks_for_password:
            return replace(listing, answer=Answer.LOGIN, total=None)
        return listing

    def _list_is_empty(self, document: Document) -> bool:
        """Whether the records' usual container is there, with nothing in it."""
        found = [c for layout in self._layouts for c in layout.locator.containers(document.root)]
        return bool(found) and not any(map(shown, found))


def _warn_of_move(core: list[str], added: list[Column], found: Found, document: Document) -> None:
    """Columns that empty as others appear may be the same values under a new name."""
    if emptied := [name for name in core if not any(name in row for _, row in found)]:
        _log.warning(
            "The records at %s have changed: %s is empty, and %s is new.",
            document.url.partition("?")[0],
            ", ".join(emptied),
            ", ".join(column.name for column in added),
        )


def _sample(region: Region, records: list[Record]) -> list[Record]:
    """Those of the located records that the region vouches for."""
    if region.extent == "row":
        lone = len(records) == 1 and sum(bool(shown(c)) for c in records[0].elements[0]) == 1
        return [] if lone and is_remark(records[0].text()) else records
    members = {node.element for record in region.records for node in record}
    vouched = (r for r in records if region.extent == "between" or r.elements[0] in members)
    return [r for r in islice(vouched, 200) if (text := r.text()) and not is_remark(text)]


def _elements(found: Found) -> list[Element]:
    return [element for record, _ in found for element in record.elements]


def _longest(found: Found) -> int:
    return max(len(record.text()) for record, _ in found[:3])
