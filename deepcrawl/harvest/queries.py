"""Runs a form's queries: each page is committed, told to the planner, and only then emitted."""

import logging
from contextlib import aclosing, suppress
from dataclasses import replace

from deepcrawl.details.signals import ListNeededInBrowserError
from deepcrawl.errors import BlockedError, FetchError, InterruptError, RefusedError, UnfillableError
from deepcrawl.harvest.context import Context
from deepcrawl.harvest.dispatch import Work
from deepcrawl.harvest.identity.keys import Key
from deepcrawl.harvest.identity.ledger import Asking, Entered, Ledger
from deepcrawl.harvest.notebook import Notebook
from deepcrawl.harvest.searching.reading import mark
from deepcrawl.harvest.searching.results import Results, Walk
from deepcrawl.harvest.trial import Trial
from deepcrawl.items import RecordBatch, now, steady_names
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.probing.describe import shown
from deepcrawl.probing.model import Ending, PageSeen, Query
from deepcrawl.probing.planner import Planner
from deepcrawl.report.model import FormReport
from deepcrawl.results.model import Listing
from deepcrawl.schema.model import Control, DataType
from deepcrawl.store.remains import Remains, StoredQuery
from deepcrawl.store.run import PageEntry

logger = logging.getLogger(__name__)

_LOST_IN_A_ROW = 5
_MAX_PAGES = 100_000  # of one query: some lists, such as calendars, never end


class Queries:
    def __init__(
        self,
        context: Context,
        site: Site,
        notebook: Notebook,
        report: FormReport,
        planner: Planner,
        ledger: Ledger,
        remains: Remains | None,
        trial: Trial,
    ) -> None:
        self.refusal = ""  # why the site may not, or will not, be asked any more
        self.last_loss = ""  # why the latest page was lost
        self._context = context
        self._site = site
        self._notebook = notebook
        self._form = notebook.recipe.form
        self._report = report
        self._planner = planner
        self._ledger = ledger
        self._remains = remains
        self._trial = trial
        self._first_turn = 0
        self._lost = 0
        self._max_pages = context.settings.getint("DEEPCRAWL_MAX_PAGES", _MAX_PAGES)
        self._endless = ""
        self._typed = {
            field.key
            for field in self._form.fields
            if field.control is Control.TEXT and field.data_type is DataType.TEXT
        }

    def halted(self) -> str:
        if self._trial.dropped:
            return "it shows the records of an earlier form"
        hopeless = self._notebook.reading.obeying.hopeless
        return self.refusal or self._endless or hopeless or self._context.budget.spent(self._site)

    async def run(self, query: Query) -> Work:
        run, label = self._context.run, shown(self._form, query.values)
        terms = [t for key, texts in query.values if key in self._typed for t in texts if t]
        stored = self._remains and self._remains.take(query)
        marks = query.occasion, query.category
        number = (
            stored.number
            if stored
            else run.start_query(self._report.id, query.values, label, query.again, marks)
        )
        turn = next(self._ledger.turns)
        self._first_turn = self._first_turn or turn
        self._report.queries += 1
        asking = Asking(number, turn, query, label, self._first_turn, bool(terms))
        walk = Walk(query, terms, self._notebook.reading, self._notebook.searcher.ahead)
        ending, detail = self._recall(stored, asking, walk) if stored else None, ""
        try:
            while ending is None:
                with suppress(ListNeededInBrowserError):
                    async with aclosing(self._walk(asking, walk)) as pages:
                        async for page in pages:
                            yield page
                    ending, self._lost = walk.ending, 0
        except UnfillableError as error:
            ending, detail = Ending.FAILED if walk.delivered else Ending.UNFILLABLE, str(error)
        except FetchError as error:
            ending, detail = Ending.FAILED, str(error)
            self._lost += 1
            self.last_loss = detail
            if isinstance(error, BlockedError | RefusedError) or self._lost >= _LOST_IN_A_ROW:
                self.refusal = detail
        logger.debug("%s: %s pages, %s rows, %s %s", label, walk.pages, walk.rows, ending, detail)
        run.end_query(number, ending.value, detail)
        self._planner.finished(query, ending, detail)

    async def _walk(self, asking: Asking, walk: Walk) -> Work:
        context = self._context
        async with aclosing(self._notebook.searcher.pages(walk)) as pages:
            async for page in pages:
                listing = self._notebook.reading.without_secrets(page.listing)
                self._notebook.note(listing, asking.query)
                if self._notebook.details:
                    wanted, batch = await self._open_and_commit(asking, walk, page, listing)
                else:
                    wanted, batch = self._commit(asking, walk, page, listing, len(listing.rows))
                if batch.records and (emitted := context.outlet.page(batch)).records:
                    yield emitted
                if not context.runtime.fetcher.crawler.engine.running:
                    raise InterruptError
                if page.has_next and len(walk.delivered) >= self._max_pages:
                    self._endless = f"a list went on past {self._max_pages:,} pages"
                if wanted is None or (page.has_next and (not wanted or self.halted())):
                    walk.ending = Ending.STOPPED
                    return
                walk.allowance = context.budget.requests_left(self._site)

    def _recall(self, stored: StoredQuery, asking: Asking, walk: Walk) -> Ending | None:
        """Tell the planner the pages that an interrupted run had. None if more are wanted."""
        assert self._remains
        key = self._notebook.key or Key()
        for page in self._remains.pages(stored, self._notebook.columns):
            walk.saw(page.listing)
            own = page.next and self._site.holds(page.next)
            walk.deliver(mark(page.listing), page.next if own else None, page.payload)
            entered = self._ledger.recall(asking, key, page.listing, page.ids)
            wanted = self._tell(asking, walk, page.listing, entered, page.next is not None)
            if page.next is None:
                return Ending.LAST_PAGE
            if not wanted:
                return Ending.STOPPED
        ended = stored.pages and stored.ending in (Ending.LAST_PAGE, Ending.LOOPED)
        return stored.ending if ended else None

    async def _open_and_commit(
        self, asking: Asking, walk: Walk, page: Results, listing: Listing
    ) -> tuple[bool | None, RecordBatch]:
        """Details come first, so no record is ever stored or emitted without them."""
        notebook, details = self._notebook, self._notebook.details
        assert details
        async with details.turn:
            room = max(self._context.budget.records_left(self._site), 0)
            within = replace(listing, rows=listing.rows[:room])
            new = self._ledger.foresee(asking, notebook.key or Key(), within)
            try:
                found = await details.of(page, notebook.reading, new)
            except ListNeededInBrowserError:
                notebook.searcher.keep_to_browser()
                walk.delivered.discard(page.mark)
                walk.bookmark = None
                raise
            opened = min(new.keys() - found.keys(), default=len(listing.rows))
            if details.commit({new[at]: detail for at, detail in found.items() if at < opened}):
                notebook.write()
            wanted, batch = self._commit(asking, walk, page, listing, opened)
        return wanted, replace(batch, details={new[at].id: detail for at, detail in found.items()})

    def _commit(
        self, asking: Asking, walk: Walk, page: Results, listing: Listing, most: int
    ) -> tuple[bool | None, RecordBatch]:
        """Whether the planner wants more; None if the budget cut this page short."""
        budget, archive = self._context.budget, self._context.archive
        room = min(max(budget.records_left(self._site), 0), most)
        if cut := len(listing.rows) > room:
            listing = replace(listing, rows=listing.rows[:room])
        step = without_secrets(page.next_url or "") if page.has_next or cut else None
        url, position, at = without_secrets(page.url), len(walk.delivered), now()
        kept = archive.add_results(page) if archive else None
        entry = PageEntry(asking.number, position, url, at, listing, step, page.is_payload, kept)
        entered = self._ledger.enter(asking, self._notebook.key or Key(), entry, page.raw)
        self._report.records += len(entered.records)
        budget.records[self._site.url] += len(entered.records)
        logger.debug("%s: %s %s %s", url, listing.answer, listing.total, listing.message)
        wanted = self._tell(asking, walk, listing, entered, step is not None)
        source = {"url": url, "form": self._report.id, "query": asking.label, "page": position}
        steady = steady_names(listing.columns)
        source |= {"at": at, "archive": kept} if kept else {"at": at}
        batch = RecordBatch(entered.records, source, self._form.language, steady)
        return None if cut else wanted, batch

    def _tell(
        self, asking: Asking, walk: Walk, listing: Listing, entered: Entered, has_next: bool
    ) -> bool:
        report = self._report
        report.pages += 1
        unfilled = (column.name for column in listing.columns if column.name not in report.columns)
        report.columns += [name for name in unfilled if any(row[name] for row in listing.rows)]
        self._trial.saw(listing, report.records, len(self._ledger), bool(asking.label))
        seen = PageSeen(
            len(walk.delivered), listing, entered.numbers, entered.new_to_form, has_next
        )
        return self._planner.saw_page(asking.query, seen)
