"""Workers crawl many sites, and one of them is killed in the middle of a site."""

import threading
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass

import psutil
import psycopg

from tests.catalogue import Catalogue
from tests.crawling import logged
from tests.operations.servers import started, until

_ROWS_OF_EVERY_RUN = """
    SELECT runs.arguments ->> 'sites', records.cells::json ->> 'sku'
    FROM records JOIN runs ON runs.id = records.run"""


class Stalling(Catalogue):
    """Holds back its later pages until it is released."""

    def __init__(self, count):
        super().__init__(count)
        self.released = threading.Event()

    def results(self, request, paged):
        if paged.number > paged.last_page * 2 // 3 > 10:
            self.stalled = True
            self.released.wait(240)
        return super().results(request, paged)

    stalled = False


@dataclass
class Outcome:
    expected: Counter  # of (site, sku)
    stored: Counter
    resumed: list  # the sites whose run was carried on
    stalled_site: str
    requests: list  # of that site
    status: int  # of enqueue --wait
    logs: str


def crawl_and_kill(folder, queue, database, *, workers, sites, rows):
    env = {"DEEPCRAWL_QUEUE": queue, "DEEPCRAWL_DATABASE": database}
    apps = [Stalling(600), *(Catalogue(rows + number) for number in range(1, sites))]
    with ExitStack() as stack:
        served = [stack.enter_context(logged(app)) for app in apps]
        (folder / "seeds.txt").write_text("\n".join(url for url, _ in served))
        words = ("worker", "--sites", 1, "--takeover", 5)
        fleet = [
            stack.enter_context(started(folder, f"worker{number}.log", *words, env=env))
            for number in range(workers)
        ]
        words = ("enqueue", "-a", "seeds=seeds.txt", "--wait")
        waiting = stack.enter_context(started(folder, "enqueue.log", *words, env=env))
        stack.callback(apps[0].released.set)
        store = stack.enter_context(psycopg.connect(database, autocommit=True))
        stalled_site, requests = served[0]
        until(lambda: apps[0].stalled)
        of_site = (
            "SELECT count(*) FROM pages JOIN runs ON id = run WHERE arguments ->> 'sites' = %s"
        )
        until(lambda: store.execute(of_site, [stalled_site]).fetchone()[0] >= 20)
        port = int(stalled_site.strip("/").rpartition(":")[2])
        victim = until(lambda: next((w for w in fleet if _talks_to(w, port)), None))
        victim.kill()
        victim.wait()
        apps[0].released.set()
        status = waiting.wait(60 * sites)
        stored = Counter(store.execute(_ROWS_OF_EVERY_RUN))
        carried_on = "SELECT arguments ->> 'sites' FROM runs WHERE (summary ->> 'resumed')::bool"
        resumed = [site for (site,) in store.execute(carried_on)]
    expected = Counter(
        (url, part["sku"]) for app, (url, _) in zip(apps, served, strict=True) for part in app.parts
    )
    logs = "".join(log.read_text() for log in sorted(folder.glob("*.log")))
    return Outcome(expected, stored, resumed, stalled_site, requests, status, logs)


def _talks_to(worker, port):
    try:
        children = psutil.Process(worker.pid).children()
        return any(c.raddr and c.raddr.port == port for p in children for c in p.net_connections())
    except psutil.NoSuchProcess:
        return False
