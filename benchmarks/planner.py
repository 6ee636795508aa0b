"""Counts the planner's requests on simulated databases. Run: python -m benchmarks.planner"""

import argparse
import math
import resource
import time
from collections import Counter
from dataclasses import replace
from statistics import median
from typing import Any

import numpy as np

from benchmarks.simulation.schemas import Maker, capped_site, random_site
from benchmarks.simulation.site import Crawl, Site
from deepcrawl.probing.model import Status

SITES_OF_SIZE = {1_000: 40, 10_000: 40, 100_000: 20, 1_000_000: 3}
SYNTAXES: dict[str, dict[str, Any]] = {
    "single words": {},
    "or, not": {"mode": "any word"},
    "or, not, a*": {"mode": "any word", "truncates": True},
    "not, alone": {"negates": True},
}
_STEPS_OF_A_RANGE = 100


def cartesian_product(site: Site) -> int:
    """One query for each combination of values, if a range is cut into only a hundred steps."""
    return math.prod(min(len(np.unique(f.values)), _STEPS_OF_A_RANGE) for f in site.facets)


def cost(most_rows: int) -> None:
    print("| rows | sites | requests / bound | worst | requests / product | rows got | seconds |")
    print("| ---: | ---: | ---: | ---: | ---: | ---: | ---: |")
    every: list[tuple[float, float]] = []
    for size, sites in SITES_OF_SIZE.items():
        if size > most_rows:
            break
        ratios, missing, started = [], 0, time.process_time()
        for seed in range(sites):
            crawl = Crawl(site := capped_site(size, seed))
            crawl.run()
            missing += len(crawl.missing)
            bound = math.ceil(size / site.page_size)
            ratios.append((site.requests / bound, site.requests / cartesian_product(site)))
        every += ratios
        to_bound, to_product = zip(*ratios, strict=True)
        print(
            f"| {size:,} | {sites} | {median(to_bound):.2f} | {max(to_bound):.2f} "
            f"| {median(to_product):.4f} | {1 - missing / size / sites:.4%} "
            f"| {(time.process_time() - started) / sites:.1f} |",
            flush=True,
        )
    to_bound, to_product = zip(*every, strict=True)
    print(
        f"\nMedians: {median(to_bound):.2f} of the bound, {median(to_product):.4f} of the product."
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"Peak memory, the simulated site's included: {peak} MB.")


def keywords(size: int = 2000, sites: int = 5) -> None:
    print("\n| the box takes | requests / bound | rows got |\n| --- | ---: | ---: |")
    for syntax, traits in SYNTAXES.items():
        ratios, missing = [], 0
        for seed in range(sites):
            titles = replace(Maker(size, seed).titles("keywords", size, 4), **traits)
            crawl = Crawl(site := Site(size, [titles], seed=seed))
            crawl.run()
            missing += len(crawl.missing)
            ratios.append(site.requests * site.page_size / size)
        print(f"| {syntax} | {median(ratios):.2f} | {1 - missing / size / sites:.2%} |", flush=True)


def honesty(databases: int) -> None:
    counts: Counter[str] = Counter()
    for seed in range(databases):
        crawl = Crawl(site := random_site(seed))
        complete = crawl.run().status is Status.COMPLETE
        counts["with a reachable row missed"] += any(map(site.reachable, crawl.missing))
        counts["called complete with a row missing"] += complete and bool(crawl.missing)
        counts["with true totals"] += site.totals == "exact"
        counts["of those, called complete"] += site.totals == "exact" and complete
    print(f"\nOf {databases:,} random databases:")
    print("\n".join(f"{count:6,} {what}" for what, count in counts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="the largest database")
    parser.add_argument("--databases", type=int, default=3000, help="how many random ones")
    args = parser.parse_args()
    cost(args.rows)
    keywords()
    honesty(args.databases)


if __name__ == "__main__":
    main()
