"""The user's limits on requests, records and time, shared fairly between sites."""

from collections import Counter
from collections.abc import Sequence
from time import monotonic

from deepcrawl.job import Job
from deepcrawl.navigation.site import Site
from deepcrawl.wording import counted

_NO_LIMIT = 2**62


class Budget:
    """Each site may use an equal share of what the finished sites have left."""

    def __init__(self, job: Job, sites: Sequence[Site], requests: Counter[str]) -> None:
        self.records: Counter[str] = Counter()
        self._job = job
        self._requests = requests
        self._open = {site.url for site in sites}
        self._started = monotonic()

    def finish(self, site: Site) -> None:
        self._open.discard(site.url)

    def requests_left(self, site: Site) -> int:
        return self._left(site, self._job.max_requests, self._requests)

    def records_left(self, site: Site) -> int:
        return self._left(site, self._job.max_records, self.records)

    def spent(self, site: Site) -> str:
        """Why the site is to be asked no more, if it is."""
        job = self._job
        if job.max_seconds is not None and monotonic() - self._started >= job.max_seconds:
            return f"the budget of {job.max_seconds:g} s was spent"
        if self.requests_left(site) <= 0:
            return f"the budget of {counted(job.max_requests or 0, 'request')} was spent"
        if self.records_left(site) <= 0:
            return f"the budget of {counted(job.max_records or 0, 'record')} was spent"
        return ""

    def _left(self, site: Site, limit: int | None, used: Counter[str]) -> int:
        if limit is None:
            return _NO_LIMIT
        by_finished = sum(count for seed, count in used.items() if seed not in self._open)
        share = -((by_finished - limit) // max(len(self._open), 1))
        return min(share - used[site.url], limit - used.total())
