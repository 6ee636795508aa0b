"""The Kleene star: `(step)*` over pages."""

from collections.abc import AsyncIterator, Awaitable, Callable, Hashable


class KleeneStar[T]:
    """Yields `start`, then each page that `step` gives, until it gives none or an earlier one.

    `mark` names a page's content, so a loop is caught even when every address is new. The next
    step is taken only when the consumer asks for it.
    """

    def __init__(
        self, start: T, step: Callable[[T], Awaitable[T | None]], mark: Callable[[T], Hashable]
    ) -> None:
        self.looped = False
        self.seen: set[Hashable] = set()
        self._page: T | None = start
        self._step = step
        self._mark = mark

    async def __aiter__(self) -> AsyncIterator[T]:
        while self._page is not None:
            if (mark := self._mark(self._page)) in self.seen:
                self.looped = True
                return
            self.seen.add(mark)
            yield self._page
            self._page = await self._step(self._page)
