"""Running the crawler as a user does, against sites on loopback."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from deepcrawl.demo.server import serving

BIN = Path(sys.executable).parent
ROOT = Path(__file__).parents[1]


@dataclass
class Crawl:
    status: int
    log: str
    records: list
    summary: dict

    def of(self, url):
        """The part of the crawl that concerns the site at this address."""
        parts = {
            name: [entry for entry in self.summary.get(name, ()) if entry["url"].startswith(url)]
            for name in ("forms", "left_alone", "failed_sites")
        }
        ids = {form["id"] for form in parts["forms"]}
        records = [record for record in self.records if record["_source"]["form"] in ids]
        return Crawl(self.status, self.log, records, parts)

    @property
    def form(self):
        assert len(self.summary["forms"]) == 1, (self.summary, self.log)
        return self.summary["forms"][0]

    def column(self, name):
        return sorted(record[name] for record in self.records)


def command(folder, *flags, spider="forms", **arguments):
    words = [word for name, value in arguments.items() for word in ("-a", f"{name}={value}")]
    state = ["-s", f"DEEPCRAWL_DIR={folder / 'state'}"]
    return [BIN / "deepcrawl", "crawl", spider, *words, *state, *map(str, flags)]


def crawl(folder, *flags, env=None, **arguments):
    """Crawl into `folder`, which is also the working directory."""
    export, summary = folder / "out.jsonl", folder / "summary.json"
    summary.unlink(missing_ok=True)
    if not {"-O", "-o"} & set(flags):
        flags = (*flags, "-O", export)
    done = subprocess.run(
        command(folder, *flags, **{"summary": summary, **arguments}),
        cwd=folder,
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        timeout=280,
        check=False,
    )
    said = json.loads(summary.read_text()) if summary.exists() else {}
    return Crawl(done.returncode, done.stdout + done.stderr, read_lines(export), said)


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


@contextmanager
def logged(app, **options):
    """Serve an app; yields its address and the list of the requests that reach it."""
    requests = []

    def logging(request):
        requests.append(request)
        return app(request)

    with serving(logging, **options) as url:
        yield url, requests


@dataclass
class Visited:
    site: object
    url: str
    requests: list
    crawl: Crawl


def crawl_together(folder, sites, *flags, **arguments):
    """One crawl of many sites, which costs one start-up. `sites` maps names to apps."""
    with ExitStack() as servers:
        served = {name: servers.enter_context(logged(app)) for name, app in sites.items()}
        seeds = [url + getattr(sites[name], "seed", "") for name, (url, _) in served.items()]
        (folder / "seeds.txt").write_text("\n".join(seeds))
        result = crawl(folder, *flags, seeds="seeds.txt", **arguments)
    assert "Traceback" not in result.log, result.log
    return {
        name: Visited(sites[name], url, seen, result.of(url))
        for name, (url, seen) in served.items()
    }


def cells(record):
    return {value for name, value in record.items() if not name.startswith("_")}


def assert_each_row_once(records, rows):
    """`rows` holds, for each true row, a set of cells that only it has."""
    held = [cells(record) for record in records]
    counts = [sum(row <= record for record in held) for row in rows]
    assert [row for row, count in zip(rows, counts, strict=True) if count != 1][:5] == []
    assert len(records) == len(rows) == len({record["_id"] for record in records})
