"""Rows that a site shows whatever is asked. They must not be counted towards a total."""

from collections.abc import Sequence

from deepcrawl.probing.asking.walk import Walk

MOST_PINNED = 6


class Pinned:
    def __init__(self) -> None:
        self._first: Sequence[int] = ()
        self._places: set[tuple[int, int]] = set()
        self._varied = False
        self._on_every_page: set[int] = set()
        self.ids: frozenset[int] = frozenset()
        self.counted = False  # they are rows of the database, and totals include them

    def saw_first_page(self, ids: Sequence[int]) -> None:
        """A pinned row keeps its place, from the top or the bottom, in every answer."""
        if self._first and not self._places:
            return
        places = {(n, row) for at, row in enumerate(ids) for n in (at, at - len(ids))}
        if self._first:
            self._places &= places
            self._varied |= not (set(ids) <= set(self._first) or set(ids) >= set(self._first))
        else:
            self._first, self._places = ids, places
        self._update()

    def saw_walk(self, walk: Walk) -> None:
        if (pages := len(walk.lengths)) >= 3:
            constant = {row for row, times in walk.repeats.items() if times >= pages - 1}
            if 0 < len(self._on_every_page | constant) <= MOST_PINNED:
                self._on_every_page |= constant
                self._update()
        if self.ids and walk.stated and not walk.declined and walk.lengths:
            short_end = walk.lengths[-1] < max(len(self._first) - len(self.ids), *walk.lengths)
            own = self.own(walk) + self.repeated(walk)  # each repeat took the place of a row
            self.counted |= short_end and own % 5 != 0 and own < walk.stated <= len(walk.ids)

    def _update(self) -> None:
        placed = {row for _, row in self._places} if self._varied else set()
        ids = frozenset(self._on_every_page | (placed if len(placed) <= MOST_PINNED else set()))
        # A row that was wrongly taken for pinned is counted, but says nothing of the others.
        self.counted &= ids >= self.ids
        self.ids = ids

    @property
    def undecided(self) -> bool:
        """Whether some rows have kept their places so far, and may yet turn out to be pinned."""
        return bool(self._places) and not self.ids

    def own(self, walk: Walk) -> int:
        """How many distinct rows answer the query itself."""
        return len(walk.ids) - sum(row in walk.ids for row in self.ids)

    def repeated(self, walk: Walk) -> int:
        """How often its pages showed one of those rows again."""
        return sum(times for row, times in walk.repeats.items() if row not in self.ids)
