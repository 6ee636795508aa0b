"""Groups as ranges of the fields in semantic order, kept nested so that they form a tree."""

from collections.abc import Iterator
from dataclasses import dataclass

from deepcrawl.schema.controls.texts import Text


@dataclass(slots=True, eq=False)
class Span:
    start: int
    end: int  # one past its last field
    label: Text | None = None
    condition: bool = False  # its fields make one query condition

    def __len__(self) -> int:
        return self.end - self.start


class Nesting:
    """Spans of which any two are apart, or one inside the other."""

    def __init__(self, size: int) -> None:
        self._spans: dict[tuple[int, int], Span] = {}
        self._farthest_end = list(range(size + 1))  # of the spans that start at a place
        self._earliest_start = list(range(size + 1))  # of those that end there

    def __iter__(self) -> Iterator[Span]:
        """In preorder."""
        return iter(sorted(self._spans.values(), key=lambda span: (span.start, -span.end)))

    def get(self, start: int, end: int) -> Span | None:
        return self._spans.get((start, end))

    def crosses(self, span: Span) -> bool:
        return any(
            self._farthest_end[place] > span.end or self._earliest_start[place] < span.start
            for place in range(span.start + 1, span.end)
        )

    def add(self, span: Span) -> bool:
        """Earlier spans win: one that crosses them is refused, an equal one only fills gaps."""
        if len(span) < 2 or self.crosses(span):
            return False
        known = self._spans.setdefault((span.start, span.end), span)
        known.label = known.label or span.label
        known.condition |= span.condition
        self._farthest_end[span.start] = max(self._farthest_end[span.start], span.end)
        self._earliest_start[span.end] = min(self._earliest_start[span.end], span.start)
        return True
