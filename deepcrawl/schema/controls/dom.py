"""Ancestry among a snapshot's elements."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import reduce

from deepcrawl.schema.tokens import Element


class Dom:
    def __init__(self, elements: Sequence[Element]) -> None:
        self.elements = elements
        self._parents = [element.parent for element in elements]

    def lineage(self, element: int) -> Iterator[int]:
        """The element, then its ancestors from the nearest."""
        while element >= 0:
            yield element
            element = self._parents[element]

    def common(self, one: int, other: int) -> int:
        """The lowest common ancestor. A parent's number is always lower than its child's."""
        while one != other:
            if one > other:
                one = self._parents[one]
            else:
                other = self._parents[other]
        return one

    def around(self, elements: Iterable[int]) -> int:
        return reduce(self.common, elements)

    def contains(self, ancestor: int, element: int) -> bool:
        while element > ancestor:
            element = self._parents[element]
        return element == ancestor

    def closest(self, element: int, tags: Container[str]) -> int:
        return next((e for e in self.lineage(element) if self.elements[e].tag in tags), -1)
