"""How many rows a window should be sized for."""

import math


class Aim:
    """Where the site does not betray its cap, the aim grows until windows start to overflow."""

    def __init__(self) -> None:
        self._largest_whole = 0
        self._smallest_refused = math.inf
        self._rows = 25.0
        self._misses = 0

    def rows(self, capacity: int | None) -> float:
        if capacity:
            return _short_of(capacity)
        return max(
            min(self._rows, _short_of(self._smallest_refused)), _short_of(self._largest_whole)
        )

    def fitted(self, size: int) -> None:
        self._largest_whole = max(self._largest_whole, size)
        aim = self.rows(None)
        if size >= 0.7 * aim:
            self._rows = aim * (1 + 1 / (1 + self._misses) ** 2)

    def refused(self, size: int) -> None:
        self._smallest_refused = min(self._smallest_refused, size)

    def missed(self) -> None:
        self._rows = 0.7 * self.rows(None)
        self._misses = min(self._misses + 1, 6)


def _short_of(capacity: float) -> float:
    """Short of it by the scatter of a random count."""
    return max(capacity * (1 - 1.4 / math.sqrt(capacity or 1)), capacity / 2)
