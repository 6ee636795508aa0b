"""A part of the search space, and the bookkeeping that says when it has been emptied."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace

from deepcrawl.probing.asking.pinned import Pinned
from deepcrawl.probing.asking.prober import Marks, Settings
from deepcrawl.probing.asking.walk import Walk
from deepcrawl.probing.fields.axes import Axis


@dataclass(frozen=True, slots=True)
class Gap:
    """A reason why rows may be missing."""

    reason: str
    missing: int | None = None
    faulty: bool = False


def missing_in(gaps: Iterable[Gap]) -> int:
    return sum(gap.missing or 0 for gap in gaps)


class Tally:
    """Counts the distinct rows of a query that had to be split, against its total."""

    def __init__(self, walk: Walk, total: int | None, pinned: Pinned, *, firm: bool) -> None:
        self.walk, self.total, self._pinned = walk, total, pinned
        self._firm = firm  # else the total may itself be a cap, and meeting it ends nothing early
        self._ids = set(walk.ids) if total is not None else set()
        self._listed_twice: dict[int, int] = {}
        self._unconfirmed = set(walk.ids)

    @classmethod
    def of(cls, walk: Walk, pinned: Pinned) -> Tally:
        """For a query that overflowed. A total no greater than what it showed is the cap."""
        total = walk.stated if (walk.stated or 0) > pinned.own(walk) else None
        return cls(walk, total, pinned, firm=bool(total and total % 50 and total > len(walk.ids)))

    def add(self, part: Walk) -> None:
        if self.total is not None:
            self._ids.update(part.ids)
        if len(part.lengths) == 1:
            self._listed_twice |= part.repeats
        if part is not self.walk:
            self._unconfirmed.difference_update(part.ids)

    @property
    def count(self) -> int:
        twice = sum(n for row, n in self._listed_twice.items() if row not in self._pinned.ids)
        return len(self._ids) - len(self._pinned.ids & self._ids) + twice

    @property
    def met(self) -> bool:
        # More rows than the total show that it is not the total.
        return self.count == self.total

    @property
    def met_with_pinned(self) -> bool:
        """Whether it is met if the pinned rows are among those that the total counts."""
        short = self.short
        return self._pinned.counted and short is not None and 0 < short <= len(self._pinned.ids)

    @property
    def settled(self) -> bool:
        return self._firm and self.met and not self._pinned.undecided

    @property
    def short(self) -> int | None:
        return None if self.total is None or self.count > self.total else self.total - self.count

    @property
    def strays(self) -> bool:
        """Whether the query showed rows that none of its parts did."""
        return bool(self._unconfirmed - self._pinned.ids)


class Hunt:
    """A search for stragglers, given up after so many pages in a row with nothing new."""

    def __init__(self, patience: int, once_rewarded: int) -> None:
        self._patience, self._once_rewarded = patience, max(patience, once_rewarded)
        self._dry = 0

    def note(self, walk: Walk) -> None:
        if any(walk.fresh):
            self._dry, self._patience = 0, self._once_rewarded
        else:
            self._dry += len(walk.lengths) or 1

    @property
    def spent(self) -> bool:
        return self._dry >= self._patience


@dataclass(frozen=True, slots=True)
class Region:
    settings: Settings
    axes: tuple[Axis, ...]  # those that can still narrow it
    marks: Marks
    tallies: tuple[Tally, ...] = ()  # of the regions that hold it
    hunts: tuple[Hunt, ...] = ()

    def narrowed(self, settings: Settings, using_up: Axis | None = None) -> Region:
        axes = tuple(axis for axis in self.axes if axis is not using_up)
        return replace(self, settings=self.settings | settings, axes=axes)

    @property
    def abandoned(self) -> bool:
        return any(hunt.spent for hunt in self.hunts)

    @property
    def moot(self) -> bool:
        """Whether nothing more should be asked for it."""
        return self.abandoned or any(tally.settled for tally in self.tallies)


Drain = Callable[[Region], Awaitable[list[Gap]]]
