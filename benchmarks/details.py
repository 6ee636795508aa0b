"""What details and the archive cost: python benchmarks/details.py [--scale 0.2]"""

from collections import Counter
from resource import RUSAGE_CHILDREN, getrusage

from race import deepcrawl, main, run, scrapy_peer
from race_sites import COLUMNS, Plain

from deepcrawl.demo.server import Response, serving

_HEAD = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Licences</title>'


class Indexed(Plain):
    """The list has three of a licence's six columns. Its page has all, and a table."""

    def __init__(self, count):
        super().__init__(count)
        self.opened = Counter()

    def __call__(self, request):
        if not request.path.startswith("/licence/"):
            return super().__call__(request)
        self.opened[request.path] += 1
        row = self.rows[int(request.path.rpartition("-")[2])]
        facts = "".join(
            f"<dt>{n.title()}</dt><dd>{v}</dd>" for n, v in zip(COLUMNS, row, strict=True)
        )
        visits = "".join(
            f"<tr><td>202{n}-05-01</td><td>{row[3]}</td><td>Passed</td></tr>" for n in range(3)
        )
        heads = "<thead><tr><th>Date</th><th>Place</th><th>Result</th></tr></thead>"
        table = f"<h2>Inspections</h2><table>{heads}<tbody>{visits}</tbody></table>"
        return Response(f"{_HEAD}<h1>{row[1]}</h1><dl>{facts}</dl>{table}")

    def search(self, request):
        total, rows, more = self.paged(request, 50)
        if not rows:
            return Response(f"{_HEAD}<p>No licences found.</p>")
        body = "".join(
            f'<tr><td><a href="/licence/{number}">{number}</a></td>'
            f"<td>{name}</td><td>{trade}</td></tr>"
            for number, name, trade, *_ in rows
        )
        asked = {name: request.values.get(name, "") for name in ("name", "trade")}
        query = "name={name}&trade={trade}".format(**asked)
        pager = f'<a href="/search?{query}&page={request.number("page", 1) + 1}">Next</a>' * more
        heads = "<thead><tr><th>Licence</th><th>Name</th><th>Trade</th></tr></thead>"
        table = f"<table>{heads}<tbody>{body}</tbody></table>"
        return Response(f'{_HEAD}<p id="total">{total} results</p>{table}<nav>{pager}</nav>')


def timed(command, site):
    """Seconds on the clock, and of the processor."""
    before = sum(getrusage(RUSAGE_CHILDREN)[:2])
    seconds = run(command, site.rows).seconds
    return seconds, sum(getrusage(RUSAGE_CHILDREN)[:2]) - before


def shown(times):
    return "{:.1f} s ({:.1f} s of CPU)".format(*times)


def archive_cost(work, command, site, plain):
    kept = timed([*command, "-a", "archive=true"], site)
    print(
        f"{work}: the archive adds {kept[0] / plain[0] - 1:.0%} (goal 25%), {shown(kept)}",
        flush=True,
    )


def details(scale):
    site = Indexed(int(30_000 * scale))
    with serving(site) as url:
        command = deepcrawl("-a", f"url={url}", "-a", "details=true")
        ours, each = timed(command, site), site.opened.total() / len(site.rows)
        peer = timed(scrapy_peer(url, "with_details"), site)
        work = f"details of {len(site.rows):,} rows"
        print(
            f"{work}: {peer[0] / ours[0]:.2f}x (goal 1x), {each:.3f} requests a page; "
            f"deepcrawl {shown(ours)}, Scrapy {shown(peer)}",
            flush=True,
        )
        archive_cost(work, command, site, ours)


def lists(scale):
    site = Plain(int(200_000 * scale))
    with serving(site) as url:
        command = deepcrawl("-a", f"url={url}")
        plain = timed(command, site)
        archive_cost(f"a list of {len(site.rows):,} rows, {shown(plain)}", command, site, plain)


RACES = (details, lists)

if __name__ == "__main__":
    main(__doc__, RACES)
