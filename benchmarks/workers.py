"""Three workers crawl 30 sites into PostgreSQL, and one is killed: python -m benchmarks.workers"""

import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.operations.fleet import crawl_and_kill
from tests.operations.servers import postgresql_server, redis_server

SITES = 30


def main() -> None:
    with TemporaryDirectory() as name, redis_server() as queue, postgresql_server() as new_database:
        start = time.monotonic()
        got = crawl_and_kill(Path(name), queue, new_database(), workers=3, sites=SITES, rows=100)
        seconds = time.monotonic() - start
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    missing, extra = got.expected - got.stored, got.stored - got.expected
    print(f"{SITES} sites, {got.expected.total():,} rows; {len(got.resumed)} resumed.")
    print(f"{got.stored.total():,} stored: {missing.total()} missing, {extra.total()} too many.")
    print(f"{seconds:.0f} s; {used.ru_utime + used.ru_stime:.0f} s of CPU in child processes.")
    if missing or extra or got.status:
        sys.exit(got.logs)


if __name__ == "__main__":
    main()
