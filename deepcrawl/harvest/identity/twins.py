"""Equal rows with no key, in the pages of one query."""

from array import array
from collections import Counter


class Twins:
    """Equal rows on one page are two. On two pages they are taken for one row that a shifting
    order showed twice, unless the list is known to hold twins."""

    def __init__(self) -> None:
        self._singles = array("q")  # the hash of each row so far, until there are twins
        self._counts: Counter[int] | None = None
        self._page: list[int] = []

    def earlier(self, texts: list[str]) -> list[int]:
        """For each row of a page, how many of its twins came before it."""
        self._page = list(map(hash, texts))
        if self._counts is None:
            if len(set(texts)) == len(texts):
                return [0] * len(texts)
            self._counts, self._singles = Counter(set(self._singles)), array("q")
        above: Counter[int] = Counter()
        earlier = []
        for row in self._page:
            earlier.append(self._counts[row] + above[row])
            above[row] += 1
        return earlier

    def count(self) -> None:
        """Take in the page that was last asked about."""
        if self._counts is None:
            self._singles.extend(self._page)
        else:
            self._counts.update(self._page)
