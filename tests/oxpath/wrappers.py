"""Running wrappers against mock sites. They take turns on one server, and so share a tab."""

import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

from deepcrawl.demo.server import Response, serving
from tests.crawling import BIN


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
    """The outcome of each case by its name and mode."""
    runs, showing = runs_of(cases), []

    def app(request):
        if request.path == "/next-case":
            showing.append(site(cases[runs[len(showing)][0]].pages))
            return Response()
        return showing[-1](request)

    with serving(app) as url:
        listed = []
        for name, mode in runs:
            case, address = cases[name], url.rstrip("/")
            host = address if "//" in case.host else address.removeprefix("http://")
            text = case.text.replace(case.host, host)
            listed.append({"text": text, "values": case.values, "browser": mode})
        (folder / "cases.json").write_text(json.dumps(listed))
        driver = Path(__file__).with_name("many_wrappers.py")
        done = subprocess.run(
            [BIN / "deepcrawl", "runspider", driver, "-s", "RETRY_TIMES=0", "-a", f"url={url}"],
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=580,
            check=False,
        )
    assert "Traceback" not in done.stderr, done.stderr
    outcomes = json.loads((folder / "outcomes.json").read_text().replace(url, "/"))
    return {run: SimpleNamespace(**outcome) for run, outcome in zip(runs, outcomes, strict=True)}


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
