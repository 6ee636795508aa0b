"""Whether a page has a list of results, and which, given what the form's other pages showed."""

from math import inf, log1p
from typing import NamedTuple

from deepcrawl.results.cutting.highlights import Terms
from deepcrawl.results.document import Document, Element
from deepcrawl.results.finding.outline import outline
from deepcrawl.results.finding.ranking import Ranked, ranked
from deepcrawl.results.finding.regions import Region
from deepcrawl.results.record import Record
from deepcrawl.results.remarks.counts import count_in
from deepcrawl.results.remarks.surroundings import Surroundings
from deepcrawl.results.text import lines

# The scores that a region needs.
_ON_ANY_PAGE = 2.6
_WHEN_NEW = -3.0  # it came with the search: the form's own page did not have it
_AGAINST_A_NOTICE = 4.5
_TO_REPLACE = 1.0  # more than the region that the template reads
_FOR_MORE_RECORDS = 1.8  # less than the best region, for one that includes it
_STALE = 6.0  # taken from a list that the blank form showed just so
_MOST_LINES = 20_000
_SHORTLIST = 15
_PASSAGE = 120  # characters


class Reading(NamedTuple):
    """What the template made of the page."""

    elements: frozenset[Element]
    records: int
    counted: bool  # the page states that it shows so many
    firm: bool  # the layout that read them was learned from several records
    experienced: bool  # some page of the form has given records


class Chooser:
    def __init__(self) -> None:
        self.usual_lines: set[str] = set()  # of the form's page, unless they count its list
        self._furniture: set[str] = set()  # lines that pages showed outside their records
        # Lists of the form's page, by first record and length. It may be the result or a showcase.
        self._blank_lists: set[tuple[str, int]] = set()
        self._showcases: set[tuple[str, int]] = set()  # those that nothing presents as results
        self._blank_lines: set[str] = set()

    def observe_blank(self, document: Document) -> None:
        candidates = ranked(document, outline(document.root))[:_SHORTLIST]
        best = next(iter(candidates), None)
        if best and best.score < (0.0 if best.region.header else _ON_ANY_PAGE):
            best = None
        around = Surroundings(document, _members(best.region) if best else ())
        said = {text for text, _ in around.lines}
        self._furniture |= said
        self.usual_lines |= {text for text in said if not (best and count_in(text))}
        self._blank_lines |= {text for text, _ in lines(document.root)}
        self._blank_lists |= {_fingerprint(c.region) for c in candidates}
        if best and not best.is_supported:
            self._showcases.add(_fingerprint(best.region))

    def observe_furniture(self, around: Surroundings) -> None:
        if len(self._furniture) < _MOST_LINES:
            self._furniture.update(text for text, _ in around.lines if len(text) < 200)

    def was_on_blank(self, first: Record, count: int) -> bool:
        return bool(self._blank_lists) and (first.text(), count) in self._blank_lists

    def choose(self, document: Document, terms: Terms, present: Reading) -> Region | None:
        """The region to learn; None if there is none, or none better than the present reading."""
        nodes = outline(document.root)
        candidates = ranked(document, nodes, terms, self._furniture)[:_SHORTLIST]
        if not candidates:
            return None
        stale = {c for c in candidates if _fingerprint(c.region) in self._showcases}
        if self._may_be_furniture(candidates[0]):
            fresh = ranked(document, nodes, terms, self._furniture | self._blank_lines)
            if _is_new_list(fresh[0]):
                stale = {c for c in fresh if _fingerprint(c.region) in self._blank_lists}
                candidates = [*fresh[:_SHORTLIST], *stale]
        scores = {c: c.score - _STALE * (c in stale) for c in candidates}
        best = _widest(_likeliest(scores), scores)
        if present.records:
            if any(c.region.records[0][0].element in present.elements for c in stale):
                present = present._replace(firm=False)
            return best.region if _improves(best, scores, present) else None
        around = Surroundings(document, _members(best.region), self.usual_lines)
        unchanged = best in stale or self._may_be_furniture(best)
        if unchanged and (around.notices or present.experienced or _is_prose(best)):
            return None
        return best.region if best.score > self._needed(best, around, present) else None

    def _may_be_furniture(self, best: Ranked) -> bool:
        """Whether the search left it as it was, and it has no headings to vouch for it."""
        return not best.region.header and _fingerprint(best.region) in self._blank_lists

    def _needed(self, best: Ranked, around: Surroundings, present: Reading) -> float:
        if best.features["familiar"] > 0.8 or best.features["sentence"] or best.features["query"]:
            return inf
        if best.features["counted"]:
            return _WHEN_NEW
        if around.denial:
            if present.experienced or around.introduces_suggestions:
                return inf
            # Without the form's page to compare, it may be a notice that a style sheet hides.
            return _AGAINST_A_NOTICE + 2.0 * bool(self.usual_lines)
        if around.notices and not best.region.header:
            return _ON_ANY_PAGE + bool(self.usual_lines)
        lone = best.features["alone"] and not best.region.sheet
        lone = lone and (present.experienced or around.shows_empty_table)
        if self._furniture and best.looks_like_records and not lone:
            return 0.0 if present.experienced and not best.region.sheet else _WHEN_NEW
        return 0.0 if best.region.header else _ON_ANY_PAGE


def _is_prose(best: Ranked) -> bool:
    """Long passages with few links, as in a page's help."""
    long = best.features["size"] > log1p(_PASSAGE)
    return long and not best.is_supported and not best.looks_like_records


def _is_new_list(best: Ranked) -> bool:
    return best.looks_like_records and best.features["fresh"] > 0.7 and best.score > 0


def _likeliest(scores: dict[Ranked, float]) -> Ranked:
    """Where even the best is doubtful, one close behind that looks like records is better."""
    best = max(scores, key=scores.__getitem__)
    if scores[best] > _ON_ANY_PAGE or best.region.header:
        return best
    close = (c for c, score in scores.items() if score > scores[best] - _TO_REPLACE)
    return next((c for c in close if _is_new_list(c)), best)


def _improves(best: Ranked, scores: dict[Ranked, float], present: Reading) -> bool:
    starts = {record[0].element for record in best.region.records}
    if len(starts) == present.records and starts <= present.elements:
        return False
    if not starts.isdisjoint(present.elements):
        return not starts <= present.elements and len(starts) > present.records
    own = [s for c, s in scores.items() if c.region.records[0][0].element in present.elements]
    first = best.region.records[0][0].element
    if not present.elements.isdisjoint(first.iterancestors()):  # a finer cut of the same text
        if len(starts) <= present.records or (present.firm and present.records < 3):
            return False
    elif (
        not present.firm
        and len(starts) <= present.records
        and any(first in e.iterancestors() for e in present.elements)
    ) or (present.firm and not _may_displace(best, present)):
        return False
    bar = max([*own, _ON_ANY_PAGE] if present.firm else own, default=_WHEN_NEW)
    return scores[best] > bar + (_TO_REPLACE if present.firm else 0.0)


def _may_displace(best: Ranked, present: Reading) -> bool:
    """Records that fit a proven layout give way only to another list of results."""
    return bool(best.features["counted"]) or (best.looks_like_records and not present.counted)


def _widest(best: Ranked, scores: dict[Ranked, float]) -> Ranked:
    """A few records that differ make a list less regular, but they are its records."""
    if best.features["counted"]:
        return best
    starts = {record[0] for record in best.region.records}
    wider = [
        other
        for other, score in scores.items()
        if score > scores[best] - _FOR_MORE_RECORDS
        and other.region.extent == best.region.extent
        and (
            len(other.region.records) <= 1.5 * len(starts) + 1 or other.features["likeness"] > 0.85
        )
        and starts < {record[0] for record in other.region.records}
    ]
    return max(wider, key=scores.__getitem__, default=best)


def _members(region: Region) -> list[Element]:
    return [node.element for record in region.records for node in record]


def _fingerprint(region: Region) -> tuple[str, int]:
    first = Record([node.element for node in region.records[0]], loose=region.extent != "element")
    return first.text(), len(region.records)
