"""deepcrawl against hand-written crawlers, side by side: python benchmarks/speed.py [RACE ...]"""

import argparse
from statistics import fmean

from race import crawlee_peer, deepcrawl, run, scrapy_peer
from race_sites import Plain, Scripted

from deepcrawl.demo.server import serving

OWN_PIPELINE = ("-s", 'ITEM_PIPELINES={"own_pipeline.Pipeline": 300}')
NO_REPLAY = ("-s", "DEEPCRAWL_REPLAY=0")


def report(work, ours, peers, goal):
    times = ", ".join(f"{name} {result.seconds:.1f} s" for name, result in peers.items())
    ratio = min(result.seconds for result in peers.values()) / ours.seconds
    print(
        f"{work}: {ratio:.1f}x (goal {goal}x); deepcrawl {ours.seconds:.1f} s, {times}", flush=True
    )


def plain_peers(url, rows):
    return {"Scrapy": run(scrapy_peer(url), rows), "Crawlee": run(crawlee_peer(url), rows)}


def plain(scale):
    site = Plain(int(200_000 * scale))
    with serving(site) as url:
        peers, work = plain_peers(url, site.rows), f"plain, {len(site.rows):,} rows"
        report(work, run(deepcrawl("-a", f"url={url}"), site.rows), peers, 2)
        with_pipeline = run(deepcrawl("-a", f"url={url}", *OWN_PIPELINE), site.rows)
        report(f"{work}, a user's pipeline", with_pipeline, peers, 1)


def latency(scale):
    site = Plain(int(200_000 * scale), latency=0.1)
    with serving(site) as url:
        peers, command = plain_peers(url, site.rows), deepcrawl("-a", f"url={url}")
        report("100 ms of latency", run(command, site.rows), peers, 1)
        site.largest = 200
        report("100 ms of latency, larger pages on offer", run(command, site.rows), peers, 2)


def scripted(scale):
    site = Scripted(int(20_000 * scale), largest=100)
    with serving(site) as url:
        peers = {"scrapy-playwright": run(scrapy_peer(url, "with_playwright"), site.rows)}
        work, seed = f"scripted, {len(site.rows):,} rows", ("-a", f"url={url}")
        report(work, run(deepcrawl(*seed), site.rows), peers, 20)
        report(f"{work}, replay off", run(deepcrawl(*seed, *NO_REPLAY), site.rows), peers, 2)
        site.largest = None
        report(f"{work}, an API with no page size", run(deepcrawl(*seed), site.rows), peers, 20)


def memory(scale):
    for count in (125_000, 500_000):
        site = Plain(int(count * scale))
        with serving(site) as url:
            result = run(deepcrawl("-a", f"url={url}"), site.rows)
        peak = max(own for own, _ in result.memory)
        print(f"{len(site.rows):,} rows: {peak:.0f} MB (goal 300), {result.seconds:.1f} s")


def browser_memory(scale):
    site = Scripted(int(100_000 * scale))
    with serving(site) as url:
        result = run(deepcrawl("-a", f"url={url}", *NO_REPLAY), site.rows)
    fifth = len(result.memory) // 5
    parts = (result.memory[n * fifth : (n + 1) * fifth] for n in range(5))
    sizes = ", ".join(f"{fmean(total for _, total in part):.0f}" for part in parts)
    print(f"{len(site.rows) // 20:,} browser pages, all processes, by fifths: {sizes} MB")


RACES = {race.__name__: race for race in (plain, latency, scripted, memory, browser_memory)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("races", nargs="*", metavar="RACE", help=", ".join(RACES))
    parser.add_argument("--scale", type=float, default=1.0, help="of the number of rows")
    args = parser.parse_args()
    for name in args.races or RACES:
        RACES[name](args.scale)
