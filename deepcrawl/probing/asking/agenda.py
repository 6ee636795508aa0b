"""Runs the planner's strategies, which are coroutines, with no event loop and no clock.

A strategy waits on a `Pending`, and is resumed when someone settles it. The order of resumption
depends only on the order of those calls, which is what makes the planner deterministic.
"""

from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Generator, Iterable
from itertools import islice
from typing import Any

WIDTH = 8


class Pending[T]:
    """A value that is not known yet."""

    __slots__ = ("settled", "value", "waiting")
    value: T

    def __init__(self) -> None:
        self.settled = False
        self.waiting: list[_Strategy] = []

    def __await__(self) -> Generator[Pending[T], None, T]:
        if not self.settled:
            yield self
        return self.value


_Strategy = tuple[Coroutine[Any, None, Any], Pending[Any]]


class Agenda:
    def __init__(self) -> None:
        self._ready: deque[_Strategy] = deque()
        self._shared: dict[object, Pending[Any]] = {}

    def start[T](self, strategy: Coroutine[Any, None, T]) -> Pending[T]:
        result: Pending[T] = Pending()
        self._ready.append((strategy, result))
        return result

    def once[T](self, name: object, strategy: Callable[[], Coroutine[Any, None, T]]) -> Pending[T]:
        """Starts the strategy for the first caller; later ones share its result."""
        if name not in self._shared:
            self._shared[name] = self.start(strategy())
        return self._shared[name]

    def settle[T](self, pending: Pending[T], value: T) -> None:
        pending.settled, pending.value = True, value
        self._ready.extend(pending.waiting)
        pending.waiting.clear()

    def run(self) -> None:
        """Advances every strategy until each has ended or waits."""
        while self._ready:
            strategy, result = ready = self._ready.popleft()
            try:
                strategy.send(None).waiting.append(ready)
            except StopIteration as end:
                self.settle(result, end.value)

    async def each[Item](
        self,
        items: Iterable[Item],
        work: Callable[[Item], Coroutine[Any, None, None]],
        width: int = WIDTH,
    ) -> None:
        """Works on `width` items at a time. An item is drawn only when its turn has come."""
        remaining = iter(items)

        async def worker() -> None:
            for item in remaining:
                await work(item)

        for running in [self.start(worker()) for _ in range(width)]:
            await running

    async def until_dry[Item](
        self, items: Iterable[Item], patience: int | None, work: Callable[[Item], Awaitable[bool]]
    ) -> bool:
        """Works through the items, until `patience` of them in a row have been fruitless."""
        numbered = enumerate(items, 1)
        drawn = last_hit = 0

        async def attempt(entry: tuple[int, Item]) -> None:
            nonlocal drawn, last_hit
            drawn = entry[0]
            if await work(entry[1]):
                last_hit = max(last_hit, entry[0])

        while True:
            before = drawn
            batch = islice(numbered, None if patience is None else last_hit + patience - drawn)
            await self.each(batch, attempt)
            if drawn == before:
                return last_hit > 0
