"""Running wrappers against mock sites, each case on a server of its own."""

import json
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

from deepcrawl.demo.server import Response
from tests.crawling import BIN, logged


@dataclass
class Case:
    """`text` may name any of `hosts`, or SITE: the mock site takes their place."""

    text: str
    pages: dict
    expected: object = None
    values: dict = field(default_factory=dict)
    modes: tuple = ("auto", "always")
    host: str = "SITE"


def site(pages):
    """`pages` maps a path to its HTML, or to a function of the request."""

    def app(request):
        page = pages.get(request.path, Response("<h1>Not found</h1>", 404))
        page = page(request) if callable(page) else page
        return page if isinstance(page, Response) else Response(f"<!doctype html>{page}")

    return app


def run_cases(folder, cases):
    """The outcome of each case by its name and mode, with the requests that its site saw."""
    listed, seen = [], {}
    with ExitStack() as servers:
        for name, case in cases.items():
            url, requests = servers.enter_context(logged(site(case.pages)))
            bare = url.removeprefix("http://").rstrip("/")
            text = case.text.replace(case.host, url.rstrip("/") if "//" in case.host else bare)
            for mode in case.modes:
                listed.append({"text": text, "values": case.values, "browser": mode})
                seen[name, mode] = url, requests
        (folder / "cases.json").write_text(json.dumps(listed))
        driver = Path(__file__).with_name("many_wrappers.py")
        done = subprocess.run(
            [BIN / "deepcrawl", "runspider", driver, "-s", "RETRY_TIMES=0"],
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=280,
            check=False,
        )
    assert "Traceback" not in done.stderr, done.stderr
    outcomes = json.loads((folder / "outcomes.json").read_text())
    return {
        key: SimpleNamespace(
            **json.loads(json.dumps(outcome).replace(url, "/")),
            requests=[r for r in requests if r.path not in ("/robots.txt", "/favicon.ico")],
        )
        for (key, (url, requests)), outcome in zip(seen.items(), outcomes, strict=True)
    }


def runs_of(cases):
    return [(name, mode) for name, case in cases.items() for mode in case.modes]


def values(*texts, name="value"):
    return [{name: text} for text in texts]


def echo(request):
    pairs = "&amp;".join(f"{name}={value}" for name, value in request.values.items())
    return f"<h1>{request.method} {pairs}</h1>"


def paged(last, body, link='<a class="next" rel="next" href="?p={}">Next</a>'):
    def page(request):
        number = request.number("p", 1)
        return body(number) + (link.format(number + 1) if number < last else "")

    return page
