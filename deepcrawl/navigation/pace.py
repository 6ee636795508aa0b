"""How often one host is asked."""

import asyncio
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic

from deepcrawl.errors import RefusedError

MAX_WAIT = 900.0
_LEAST_BACK_OFF, _MOST_BACK_OFF = 0.05, 10.0


class Pace:
    def __init__(self, interval: float) -> None:
        self.interval = interval
        self.has_answered = False
        self._failing_since: float | None = None
        self._last = float("-inf")
        self._held_until = float("-inf")
        self._queue = asyncio.Lock()

    async def turn(self, closing: asyncio.Event) -> None:
        """Return when the next request may leave."""
        async with self._queue:
            while (wait := max(self._last + self.interval, self._held_until) - monotonic()) > 0:
                if wait > MAX_WAIT:
                    raise RefusedError(f"the site asks us to wait {wait / 60:.0f} minutes")
                try:
                    await asyncio.wait_for(closing.wait(), wait)
                except TimeoutError:
                    continue
                raise RefusedError("the crawl is ending")
            self._last = monotonic()

    def failed(self) -> float:
        """Back off for longer the longer the host has been failing; returns that time."""
        self._failing_since = self._failing_since or monotonic()
        outage = monotonic() - self._failing_since
        self.hold(min(max(outage, _LEAST_BACK_OFF), _MOST_BACK_OFF))
        return outage

    def succeeded(self) -> None:
        self._failing_since, self.has_answered = None, True

    def hold(self, seconds: float) -> None:
        self._held_until = max(self._held_until, monotonic() + seconds)


def retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for."""
    if header.strip().isdecimal():
        return float(header)
    try:
        when = parsedate_to_datetime(header)
    except ValueError:
        return None
    return (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
