"""deepcrawl demo: serve the sample sites until Ctrl-C."""

import argparse
import signal
from contextlib import suppress
from threading import Event

from deepcrawl.demo.samples import serving_samples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--domain", help="only the sites of this subject, such as airline")
    parser.add_argument("--port", type=int, default=0, help="of the first site; default: any free")


def run(args: argparse.Namespace) -> int:
    stop = Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    with serving_samples(args.domain, args.port) as sites:
        print("Sample sites, with made-up data. Ctrl-C stops them.\n")
        for site, sample in sites.items():
            print(f"{site.url}  {sample.name}: {len(sample.rows()):,} rows behind {sample.shows}")
        first = next(iter(sites))
        print(f"\nTry: deepcrawl crawl forms -a url={first.url} -O out.jsonl", flush=True)
        with suppress(KeyboardInterrupt):
            while not stop.wait(0.5):  # on Windows, Ctrl-C is noticed only between waits
                pass
    return 0
