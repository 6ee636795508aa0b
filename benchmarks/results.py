"""Time to learn a record template and to apply it, and how both grow with the page.

Run from the project's root: .venv/bin/python benchmarks/results.py
Exits 1 when a figure misses its goal.
"""

import random
import sys
from collections.abc import Callable
from itertools import pairwise
from statistics import median
from time import process_time

from deepcrawl.results.document import Document, parse
from deepcrawl.results.paging.next_step import next_step
from deepcrawl.results.reader import ResultReader
from deepcrawl.results.values.typer import Typer

LEARN_MS, APPLY_MS, GROWTH = 50.0, 1.5, 2.0
URL = "https://flights.example/search?from=OSL"
CITIES = ["Oslo", "New York", "Lisbon", "Nairobi", "Osaka", "Lima", "Perth", "Kraków"]
LAYOUTS = {
    "table": (
        "<table><thead><tr><th>Flight<th>To<th>Date<th>Departs<th>Seats<th>Price</thead>{}</table>",
        '<tr><td><a href="/flight/{id}">NX {id}</a></td><td>{city}</td><td>{date}</td>'
        '<td>{time}</td><td>{seats}</td><td class="money">{price}</td></tr>\n',
    ),
    "cards": (
        '<div class="results">{}</div>',
        '<div class="card"><h3><a href="/flight/{id}">NX {id}</a></h3><p class="to">{city}</p>'
        '<p><time>{date}</time> <span class="departs">{time}</span></p><p>Seats: {seats}</p>'
        '<b class="price">{price}</b></div>\n',
    ),
}


def page(layout: str, rows: int, number: int = 0) -> str:
    """Page `number` of a list. No two pages hold the same rows, so no cache of values helps."""
    frame, record = LAYOUTS[layout]
    chance = random.Random(number)
    first = number * rows
    records = "".join(
        record.format(
            id=first + at + 100,
            city=chance.choice(CITIES),
            date=f"2027-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            time=f"{chance.randint(0, 23):02}:{chance.randint(0, 59):02}",
            seats=chance.randint(1, 180),
            price=f"${chance.uniform(40, 2400):,.2f}",
        )
        for at in range(rows)
    )
    menu = "".join(f'<li><a href="/{city}">{city}</a></li>' for city in CITIES)
    return (
        f'<!doctype html><html lang="en"><title>Flights</title><nav><ul>{menu}</ul></nav>'
        f'<form><input name="from"><button>Search</button></form>'
        f"<p>{first + 1}-{first + rows} of 9,000,000</p>{frame.format(records)}"
        f'<p><a href="?from=OSL&page={number + 2}">Next</a></p><footer>Example Air</footer>'
    )


def milliseconds(work: Callable[[], object]) -> float:
    started = process_time()
    work()
    return (process_time() - started) * 1000


def read(reader: ResultReader, document: Document, rows: int) -> None:
    if len(reader.read(document).rows) != rows:
        sys.exit("The page was misread.")


def learn_and_apply(layout: str, rows: int, repeats: int) -> tuple[float, float]:
    documents = [parse(page(layout, rows, number), URL) for number in range(repeats)]
    learning = [milliseconds(lambda d=d: read(ResultReader(), d, rows)) for d in documents[:21]]
    reader = ResultReader()
    read(reader, documents[-1], rows)
    applying = [milliseconds(lambda d=d: read(reader, d, rows)) for d in documents]
    return median(learning), median(applying)


def whole_page(layout: str) -> dict[str, float]:
    """All that a crawl does with a page of 50 rows, step by step."""
    reader, typer = ResultReader(), Typer("en")
    laps = []
    for number in range(300):
        html = page(layout, 50, number)
        marks = [process_time()]
        document = parse(html, URL)
        marks.append(process_time())
        rows = reader.read(document).rows
        marks.append(process_time())
        next_step(document)
        marks.append(process_time())
        typer.observe(rows)
        for row in rows:
            typer.apply(row)
        marks.append(process_time())
        laps.append([(b - a) * 1000 for a, b in pairwise(marks)])
    steps = ("parse", "read", "next step", "type")
    return dict(zip(steps, map(median, zip(*laps, strict=True)), strict=True))


def main() -> int:
    held = True
    print("layout   rows   learn ms   apply ms   apply µs a row")
    for layout in LAYOUTS:
        times = {
            rows: learn_and_apply(layout, rows, repeats)
            for rows, repeats in ((50, 200), (1000, 7), (10_000, 3))
        }
        for rows, (learn, apply) in times.items():
            print(f"{layout:6} {rows:6} {learn:10.1f} {apply:10.2f} {apply * 1000 / rows:12.1f}")
        linear = all(
            a / 10_000 <= GROWTH * b / 1000 for a, b in zip(times[10_000], times[1000], strict=True)
        )
        held &= times[50][0] <= LEARN_MS and times[50][1] <= APPLY_MS and linear
    for layout in LAYOUTS:
        steps = whole_page(layout)
        shown = ", ".join(f"{step} {ms:.2f}" for step, ms in steps.items())
        print(f"{layout}, 50 rows: {shown}; in all {sum(steps.values()):.2f} ms")
    print("every goal is met" if held else "a goal is missed")
    return not held


if __name__ == "__main__":
    sys.exit(main())
