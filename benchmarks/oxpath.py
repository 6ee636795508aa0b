"""A wrapper against a hand-written Scrapy spider, and its memory over many pages.

python benchmarks/oxpath.py [speed] [details] [memory]
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import orjson

from deepcrawl.demo.server import App, Request, Response, serving

BIN = Path(sys.executable).parent
COLUMNS = ("number", "make", "model", "year", "price", "town")
CELLS = "".join(f"[td[{n}]:<{name}=string(.)>]" for n, name in enumerate(COLUMNS, 1))
WRAPPER = 'doc("${url}")/(//a[@rel="next"]/{nextclick /})*//tbody/tr:<car>' + CELLS
DETAILS = "[td/a/{click /}//dd:<colour=string(.)>]"
# One selector a row, the quicker of the two usual styles, and no log line for each item.
SPIDER = f"""
import scrapy

class Cars(scrapy.Spider):
    name = "cars"
    custom_settings = {{"LOG_LEVEL": "WARNING", "TELNETCONSOLE_ENABLED": False}}

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        for row in response.xpath("//tbody/tr"):
            car = dict(zip({COLUMNS}, row.xpath("td//text()").getall()))
            if self.details:
                link = row.xpath("td/a/@href").get()
                yield response.follow(link, self.detail, cb_kwargs={{"car": car}})
            else:
                yield car
        yield from response.follow_all(xpath="//a[@rel='next']")

    def detail(self, response, car):
        yield car | {{"colour": response.xpath("//dd/text()").get()}}
"""


class Usage(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    records: list[str]


def catalogue(pages: int, size: int) -> App:
    def app(request: Request) -> Response:
        if request.path == "/car":
            return Response(f"<dl><dt>Colour<dd>Shade {request.number('n', 0)}</dl>")
        page = request.number("page", 0)
        rows = "".join(
            f'<tr><td><a href="/car?n={n}">C-{n}</a></td><td>Make {n % 40}</td><td>Model {n % 900}'
            f"</td><td>{1990 + n % 35}</td><td>${n * 37 % 90000:,}</td><td>Town {n % 70}</td></tr>"
            for n in range(page * size, (page + 1) * size)
        )
        link = f'<a rel="next" href="/?page={page + 1}">Next</a>' * (page + 1 < pages)
        return Response(f"<!doctype html><table><tbody>{rows}</tbody></table>{link}")

    return lambda request: Response("", 404) if request.path == "/robots.txt" else app(request)


def measured(command: list[str | Path], folder: Path) -> Usage:
    began = time.perf_counter()
    process = subprocess.Popen([*command, "-O", "out.jsonl"], cwd=folder, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, process.returncode = time.perf_counter() - began, status
    if status:
        raise SystemExit(f"{command} failed")
    with (folder / "out.jsonl").open("rb") as lines:
        rows = map(orjson.loads, lines)
        cells = sorted("|".join(v for k, v in row.items() if k[0] != "_") for row in rows)
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, cells)


def by_wrapper(url: str, details: bool) -> Usage:
    expression = WRAPPER + DETAILS * details
    with TemporaryDirectory() as folder:
        arguments = ["-a", f"expr={expression}", "-a", f"url={url}"]
        return measured([BIN / "deepcrawl", "crawl", "oxpath", *arguments], Path(folder))


def by_hand(url: str, details: bool) -> Usage:
    with TemporaryDirectory() as folder:
        Path(folder, "cars.py").write_text(SPIDER)
        arguments = ["-a", f"url={url}", "-a", f"details={'yes' * details}"]
        return measured([BIN / "scrapy", "runspider", "cars.py", *arguments], Path(folder))


def race(pages: int, size: int, runs: int, *, details: bool) -> None:
    with serving(catalogue(pages, size)) as url:
        pairs = [(by_hand(url, details), by_wrapper(url, details)) for _ in range(runs)]
    assert all(one.records == other.records for one, other in pairs), "the records differ"
    print(f"{pages * size:,} rows in pages of {size}{', each with a page of its own' * details}:")
    for name, usages in zip(("hand-written", "wrapper"), zip(*pairs, strict=True), strict=True):
        seconds, cpu = median(u.seconds for u in usages), median(u.cpu for u in usages)
        print(f"  {name:<13}{seconds:6.1f} s{cpu:6.1f} s of CPU")


def memory() -> None:
    for pages in (1_000, 10_000):
        with serving(catalogue(pages, 10)) as url:
            usage = by_wrapper(url, details=False)
        assert len(usage.records) == pages * 10
        print(f"{pages:>6,} pages of 10 rows: {usage.megabytes:.1f} MB at the peak")


def main() -> None:
    parts: dict[str, Callable[[], None]] = {
        "memory": memory,  # first: a child's peak is at least this process's size at the fork
        "speed": lambda: race(1000, 50, args.runs, details=False),
        "details": lambda: race(60, 50, args.runs, details=True),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; default: all")
    parser.add_argument("--runs", type=int, default=3, help="of which the median counts")
    args = parser.parse_args()
    for name, part in parts.items():
        if name in (args.parts or parts):
            part()


if __name__ == "__main__":
    main()
