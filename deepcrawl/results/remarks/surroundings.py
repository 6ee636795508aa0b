"""What a result page says outside its records."""

from collections.abc import Container, Iterable
from functools import cached_property
from itertools import islice

from deepcrawl.results.document import Document, Element, input_type
from deepcrawl.results.model import Answer
from deepcrawl.results.remarks.counts import Count, count_in
from deepcrawl.results.remarks.notices import Notice, introduces_suggestions, notices, tells_of_cap
from deepcrawl.results.tables import cells_of, header_of
from deepcrawl.results.text import hint_set, hints, lines, shown

_NEAR = 30  # lines


class Surroundings:
    def __init__(
        self, document: Document, records: Iterable[Element] = (), usual: Container[str] = ()
    ) -> None:
        """`usual` lines are those that the form's page shows before any search."""
        self._root, self._usual = document.root, usual
        self.lines: list[tuple[str, Element]] = []
        self._start: int | None = None
        self._end = 0
        for line in lines(document.root, set(records)):
            if line[0]:
                self.lines.append(line)
            else:
                self._end = len(self.lines)
                if self._start is None:
                    self._start = self._end

    @property
    def size(self) -> int:
        return sum(len(text) for text, _ in self.lines)

    @cached_property
    def counts(self) -> list[Count]:
        found = []
        for index, (text, block) in enumerate(self.lines):
            count = count_in(text) or _count_after_pager(text, block)
            if count is None or (
                count.strength < 3 and not self._may_count_the_list(count, text, block)
            ):
                continue
            near = self._start is None or self._start - _NEAR <= index < self._end + _NEAR / 3
            if near or count.strength == 3:
                found.append(count)
            elif count.strength == 2:
                found.append(Count(count.total, exact=False, strength=1))
        return found

    def _may_count_the_list(self, count: Count, text: str, block: Element) -> bool:
        if text in self._usual or _is_marginal(block):
            return False
        # In a control it is a choice: a page size, a facet, a basket.
        controls = (*islice(block.iter("a", "label", "button"), 40), *block.iterancestors("a"))
        choices = (count_in(shown(control)) for control in controls)
        return not any(choice and choice.total == count.total for choice in choices)

    @property
    def capped(self) -> bool:
        return any(tells_of_cap(text) for text, _ in self.lines if text not in self._usual)

    @cached_property
    def notices(self) -> list[Notice]:
        found = notices(line for line in self.lines if line[0] not in self._usual)
        return [n for n in found if n.answer is not Answer.NONE or not _is_marginal(n.block)]

    @property
    def denial(self) -> Notice | None:
        """The page's word, above the records, that the search found nothing or was not run."""
        above = {text for text, _ in self.lines[: self._start]}
        final = (Answer.NONE, Answer.TOO_MANY)
        return next((n for n in self.notices if n.answer in final and n.text in above), None)

    @property
    def introduces_suggestions(self) -> bool:
        before = [text for text, block in self.lines[: self._start or 0] if block.tag != "th"]
        return any(map(introduces_suggestions, before[-3:]))

    @property
    def asks_for_password(self) -> bool:
        """A login form that is all there is, unlike the one in every page's corner."""
        if len(self.lines) > 40 or all(text in self._usual for text, _ in self.lines):
            return False
        boxes = [box for box in self._root.iter("input") if input_type(box) == "password"]
        typed = sum(
            input_type(box) in ("text", "search", "email") for box in self._root.iter("input")
        )
        return (
            any(not _is_marginal(box) for box in boxes)
            and typed < 3
            and next(self._root.iter("select"), None) is None
        )

    @property
    def shows_challenge(self) -> bool:
        """A CAPTCHA widget on a page with little else."""
        marks = (
            f"{e.get('class')} {e.get('src')}" for e in self._root.iter("div", "iframe", "img")
        )
        return len(self.lines) < 15 and any(
            "captcha" in m.lower() or "turnstile" in m for m in marks
        )

    @property
    def shows_empty_table(self) -> bool:
        for table in self._root.iter("table"):
            header = header_of(table[0]) if len(table) else None
            rows = (row for part in table for row in part.iterchildren("tr"))
            if header and all(row in header.rows or len(cells_of(row)) < 2 for row in rows):
                return True
        return False


def _count_after_pager(text: str, block: Element) -> Count | None:
    """In "1 2 … 18 430 planes" only the markup tells the page numbers from the count."""
    if not text.startswith("1 2"):
        return None
    loose = (" ".join((child.tail or "").split()) for child in block)
    return next(filter(None, map(count_in, loose)), None)


def _is_marginal(element: Element) -> bool:
    """Whether it stands in a footer, a facet or a basket."""
    for node in (element, *islice(element.iterancestors(), 4)):
        named = not hint_set("margin_hints").isdisjoint(hints(node))
        if node.tag in ("footer", "aside") or (named and node.tag not in ("body", "html")):
            # A wrapper of the whole page may be named after what it leaves room for.
            return next(node.iter("h1", "main"), None) is None
    return False
