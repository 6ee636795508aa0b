"""The report as a person reads it: live progress, and the closing table."""

import asyncio
import logging
import re
import sys
from collections.abc import Callable, Iterator

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from deepcrawl.commands.streams import drop_output
from deepcrawl.probing.model import Status
from deepcrawl.report.model import FormReport, Report
from deepcrawl.wording import counted

logger = logging.getLogger(__name__)

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {Status.COMPLETE: "green", Status.PARTIAL: "yellow", Status.FAILED: "red"}
_LIVE_ROWS = 12
_LEFT_ALONE_ROWS = 40
_LOG_INTERVAL = 30.0


def plain(text: object, style: str = "") -> Text:
    """A site's words can be neither markup nor terminal codes."""
    return Text(_CONTROL.sub(" ", str(text)), style)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit here, which leaves Scrapy's reactor running with nothing to end it."""
        self.quiet = True
        drop_output(sys.stderr)


def stderr() -> Console:
    console = _Console(stderr=True, highlight=False)
    if not console.is_terminal:
        console.width = 160
    return console


async def show_progress(report: Report, requests: Callable[[], int], live: bool) -> None:
    """Runs until it is cancelled."""

    def totals() -> str:
        return f"{counted(report.records, 'record')}, {counted(requests(), 'request')}"

    while not live:
        await asyncio.sleep(_LOG_INTERVAL)
        logger.info("So far: %s", totals())
    spinner = Spinner("dots")
    with Live(console=stderr(), transient=True, auto_refresh=False) as display:
        while True:
            busy = [form for form in report.forms if form.judge][:_LIVE_ROWS]
            spinner.update(text=f"{'Searching' if busy else 'Looking for forms'}: {totals()}")
            display.update(Group(spinner, _table(busy)) if busy else spinner, refresh=True)
            await asyncio.sleep(0.2)


def print_closing(report: Report, console: Console) -> None:
    for part in _closing(report):
        console.print(part, soft_wrap=isinstance(part, Text))


def _closing(report: Report) -> Iterator[RenderableType]:
    for form, plan in report.plans:
        yield plain(f"\n{form.id}  {form.title}  {form.url}", "bold")
        yield plain(plan)
    if report.forms:
        yield from (Text(), _table(report.forms), Text())
    for form in report.forms:
        verdict = form.verdict
        said = [verdict.reason, verdict.covered and f"covered: {verdict.covered}", *form.notes]
        said += [f"about {counted(verdict.missing, 'row')} missing"] if verdict.missing else []
        verb = "has" if verdict.status is Status.FAILED else "is"
        yield plain(f"{form.id} {verb} {verdict.status}: {'; '.join(filter(None, said))}.")
    if report.left_alone:
        yield plain("\nLeft alone (-a form=ID searches one anyway):", "bold")
    for left in report.left_alone[:_LEFT_ALONE_ROWS]:
        yield plain(f"{left.id} {left.kind} form '{left.title}' on {left.url}: {left.reason}.")
    if (more := len(report.left_alone) - _LEFT_ALONE_ROWS) > 0:
        yield plain(f"and {more:,} more; -a summary=FILE lists them all.")
    if report.forms or report.left_alone:
        yield Text()
    for alert in report.alerts:
        yield plain(f"Warning: {alert}.", "yellow")
    for site in report.failed_sites:
        yield plain(f"Error: {site.url}: {site.reason.rstrip('.')}.", "red")
    for error in report.errors:
        yield plain(f"Error: {error}", "red")
    if report.interrupted:
        hint = " The same command carries on from here." * report.resumable
        yield plain(f"The crawl was interrupted.{hint}", "red")
    yield from map(plain, report.exports)


def _table(forms: list[FormReport]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("form", no_wrap=True)
    table.add_column("search", overflow="fold")
    for heading in ("queries", "pages", "records"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("completeness", no_wrap=True)
    for form in forms:
        status = form.verdict.status
        table.add_row(
            form.id,
            Text.assemble(
                plain(form.title[:40]), "  ", plain(form.url.partition("://")[2][:60], "dim")
            ),
            *(f"{count:,}" for count in (form.queries, form.pages, form.records)),
            Text("…") if form.judge else Text(status.value, _COLOURS[status]),
        )
    return table
