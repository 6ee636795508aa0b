"""Whether a page is of its row. Sites that keep state can answer with another record's."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from deepcrawl.results.model import Row

_WORD = re.compile(r"[^\W_]+")
_CUT_SHORT = re.compile(r"\s*\S*(?:\.\.\.|…)$")
_NEIGHBOURS = 100
_TELLING_LENGTH = 6  # with the spaces around it: a shorter text may stand on any page
_PAGES_TO_TRUST = 3


class Whose(Enum):
    OWN = auto()
    UNNAMED = auto()  # nothing on it tells
    OTHER = auto()


def words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "


class Echoes:
    """The columns of a form's list that its records' pages show again."""

    def __init__(self) -> None:
        self._pages: Counter[str] = Counter()
        self._shown: Counter[str] = Counter()

    def note(self, cells: dict[str, str], shown: set[str]) -> None:
        self._pages.update(iter(cells))
        self._shown.update(shown)

    def expected(self, name: str) -> bool:
        return self._shown[name] >= max(_PAGES_TO_TRUST, 0.9 * self._pages[name])


class Rivals:
    """The rows of one result page."""

    def __init__(self, rows: Sequence[Row], names: Sequence[str], echoes: Echoes) -> None:
        self._cells = [{n: w for n in names if (w := _cell(row[n])) != "  "} for row in rows]
        self._counts = Counter(cell for cells in self._cells for cell in cells.items())
        self._echoes = echoes

    def is_distinct(self, position: int) -> bool:
        """Whether another row's page would be told from this one's."""
        return bool(self._telling(position))

    def names(self, position: int, text: str) -> bool:
        telling = self._telling(position)
        return bool(telling) and all(cell in text for cell in telling.values())

    def fills(self, position: int, text: str) -> bool:
        """Whether the text has every cell of the row."""
        return all(cell in text for cell in self._cells[position].values())

    def whose(self, position: int, text: str) -> Whose:
        """`text` is as `words` gives it."""
        cells = self._cells[position]
        shown = {name for name, cell in cells.items() if cell in text}
        if len(shown) < len(cells):
            telling = self._telling(position)
            due = {name: cell for name, cell in telling.items() if self._echoes.expected(name)}
            if self.is_outdone(position, text) or len(shown & due.keys()) * 2 < len(due):
                return Whose.OTHER
            if shown.isdisjoint(telling):
                return Whose.UNNAMED
        self._echoes.note(cells, shown)
        return Whose.OWN

    def is_outdone(self, position: int, text: str) -> bool:
        """Whether the text is more another row's than this one's."""
        own = self._weight(position, text)
        near = range(max(position - _NEIGHBOURS, 0), min(position + _NEIGHBOURS, len(self._cells)))
        return any(
            any(cell in text for cell in self._telling(other).values())
            and self._weight(other, text) > own
            for other in near
            if other != position
        )

    def _telling(self, position: int) -> dict[str, str]:
        cells = self._cells[position].items()
        return {n: c for n, c in cells if len(c) >= _TELLING_LENGTH and self._counts[n, c] == 1}

    def _weight(self, position: int, text: str) -> float:
        shown = (cell for cell in self._cells[position].items() if cell[1] in text)
        return sum(min(len(cell[1]), 24) / self._counts[cell] for cell in shown)


def _cell(text: str) -> str:
    return words(_CUT_SHORT.sub("", text) if text.endswith(("...", "…")) else text)
