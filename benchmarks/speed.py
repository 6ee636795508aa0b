"""deepcrawl against hand-written crawlers, side by side: python benchmarks/speed.py [RACE ...]"""

from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from race import crawlee_peer, deepcrawl, main, run, scrapy_peer
from race_sites import Cards, Plain, Scripted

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
        fetching = [*scrapy_peer(url, "only_fetching"), "-a", f"pages={len(site.rows) // 50}"]
        print(f"{work}, Scrapy only fetching the pages: {run(fetching, []).seconds:.1f} s")


def cards(scale):
    site = Cards(int(50_000 * scale))
    with serving(site) as url:
        peers = {"Scrapy": run(scrapy_peer(url, "with_cards"), site.rows)}
        ours = run(deepcrawl("-a", f"url={url}"), site.rows)
        report(f"cards on heavy pages, {len(site.rows):,} rows", ours, peers, 2)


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


def many_sites(scale):
    """Each host is paced as a public one is. A second run has nothing left to learn."""
    site, paced = Plain(1_500), ("-s", "DEEPCRAWL_LOOPBACK_DELAY=0.5")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        hosts = (f"127.0.0.{n + 1}" for n in range(int(100 * scale)))
        urls = [stack.enter_context(serving(site, host=host)) for host in hosts]
        (folder / "seeds").write_text("\n".join(urls))
        one = deepcrawl("-a", f"url={urls[0]}", *paced, state=folder / "one")
        together = deepcrawl("-a", f"seeds={folder / 'seeds'}", *paced, state=folder / "all")
        for work in ("with learning", "the harvest alone"):
            alone = run(one, site.rows).seconds
            seconds = run(together, site.rows * len(urls)).seconds
            ratio = alone * len(urls) / seconds
            times = f"together {seconds:.1f} s, one {alone:.1f} s"
            print(f"{len(urls)} sites, {work}: {ratio:.0f}x (goal 20x); {times}", flush=True)


def first_record(_):
    site = Plain(1_000)
    with serving(site) as url, TemporaryDirectory() as state:
        command = deepcrawl("-a", f"url={url}", state=state)
        cold, stored = (run(command, site.rows).first_record for _ in range(2))
    print(f"first record: {cold:.1f} s cold (goal 4), {stored:.1f} s with a recipe (goal 1.5)")


RACES = (plain, cards, latency, scripted, memory, browser_memory, many_sites, first_record)

if __name__ == "__main__":
    main(__doc__, RACES)
