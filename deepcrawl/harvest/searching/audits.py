"""Which replayed queries the browser asks again, in case a script sends them otherwise."""

from collections import Counter
from collections.abc import Hashable

from deepcrawl.harvest.searching.results import Results

_FIRST_OF_THE_REST, _FIRST_IF_NATIVE = 16, 128


class Audits:
    """A wrong request mostly brings no rows, or those of another query. The 1st, 2nd, 4th, 8th…
    such answer is audited, and of the others the 16th, 32nd, 64th…"""

    def __init__(self) -> None:
        self._first_pages: set[Hashable] = set()
        self._answers: Counter[bool] = Counter()

    def is_due(self, first: Results, *, native: bool) -> bool:
        """A `native` form has so far been sent just as its HTML says, and is trusted longer."""
        suspect = not first.listing.rows or first.mark in self._first_pages
        self._first_pages.add(first.mark)
        self._answers[suspect] += 1
        count = self._answers[suspect]
        least = _FIRST_IF_NATIVE if native else 1 if suspect else _FIRST_OF_THE_REST
        return count.bit_count() == 1 and count >= least
