"""What markers extract, and handing it on as soon as it is whole."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

# A marker's name, and its value or record.
Child = tuple[str, "str | Extraction"]


@dataclass(eq=False, slots=True)
class Extraction:
    """A record, or a value outside any record."""

    name: str
    children: list[Child] = field(default_factory=list)  # in the order of evaluation
    value: str | None = None
    url: str = ""  # of the page that showed it
    language: str = ""
    holds: int = field(default=0, repr=False)  # evaluations under way that may add children

    def cells(self) -> dict[str, Any]:
        """The markers as keys. One that matched several times gives a list."""
        if self.value is not None:
            return {self.name: self.value}
        cells: dict[str, Any] = {}
        for name, child in self.children:
            value = child if isinstance(child, str) else child.cells()
            if name not in cells:
                cells[name] = value
            elif type(cells[name]) is list:
                cells[name].append(value)
            else:
                cells[name] = [cells[name], value]
        return cells


class Output:
    def __init__(self) -> None:
        self.waiting: deque[Extraction] = deque()

    def take_whole(self) -> list[Extraction]:
        whole = []
        while self.waiting and not self.waiting[0].holds:
            whole.append(self.waiting.popleft())
        return whole


@contextmanager
def holding(*records: Extraction | None) -> Iterator[None]:
    held = [record for record in records if record]
    for record in held:
        record.holds += 1
    try:
        yield
    finally:
        for record in held:
            record.holds -= 1
