"""The report as one HTML page, with no script and nothing to fetch."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from deepcrawl.inspection.terminal import describe, printable
from deepcrawl.items import now
from deepcrawl.report.model import problems_in
from deepcrawl.report.picture import picture_of
from deepcrawl.report.stored import RunAccount
from deepcrawl.store.reading import StoredRun
from deepcrawl.wording import counted

_CURVE_POINTS = 300
_LONGEST_CELL = 200


def report_page(accounts: Sequence[RunAccount], runs: Sequence[StoredRun]) -> str:
    environment = Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
    )
    environment.filters |= {"number": "{:,}".format, "counted": counted, "cell": _cell}
    template = (files("deepcrawl.report") / "page.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        accounts=accounts,
        runs=runs,
        now=now(),
        curve=_curve,
        describe=describe,
        picture_of=picture_of,
        problems_in=problems_in,
    )


def _curve(growth: Sequence[int], width: int, height: int) -> str:
    """The points of a polyline."""
    pages, records = len(growth) - 1, growth[-1] or 1
    shown = [*range(0, pages, pages // _CURVE_POINTS + 1), pages]
    return " ".join(
        f"{page / pages * width:.1f},{height - growth[page] / records * height:.1f}"
        for page in shown
    )


def _cell(value: Any) -> str:
    if isinstance(value, list):  # a detail page's table
        return counted(len(value), "row")
    return printable(str(value), _LONGEST_CELL)
