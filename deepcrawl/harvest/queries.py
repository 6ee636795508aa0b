"""Runs a form's queries: each page is committed, told to the planner, and only then emitted."""

from __future__ import annotations

import logging
from contextlib import aclosing
from dataclasses import asdict, replace
from typing import Any

from deepcrawl.errors import BlockedError, FetchError, InterruptError, RefusedError, UnfillableError
from deepcrawl.harvest.context import Context
from deepcrawl.harvest.dispatch import Work
from deepcrawl.harvest.keys import Key, choose_key, shows_date
from deepcrawl.harvest.ledger import Asking, Entered, Ledger
from deepcrawl.harvest.reading import Reading
from deepcrawl.harvest.results import Results, Walk
from deepcrawl.harvest.searcher import Searcher
from deepcrawl.items import RecordPage
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.probing.describe import shown
from deepcrawl.probing.model import Ending, PageSeen, Query
from deepcrawl.probing.planner import Planner
from deepcrawl.recipe import Recipe
from deepcrawl.report.model import FormReport
from deepcrawl.results.model import Listing
from deepcrawl.schema.model import Control, DataType
from deepcrawl.store.run import PageEntry, now

logger = logging.getLogger(__name__)

_LOST_IN_A_ROW = 5
_KEYWORD_TRIAL_ROWS = 50


class Queries:
    def __init__(
        self,
        context: Context,
        site: Site,
        recipe: Recipe,
        report: FormReport,
        planner: Planner,
        ledger: Ledger,
    ) -> None:
        self.key: Key | None = None
        self.rows_seen = 0
        self.refusal = ""  # why the site may not, or will not, be asked any more
        self.last_loss = ""  # why the latest page was lost
        self.on_trial = False  # an earlier form gave all its rows, and this may show the same
        self._context = context
        self._site = site
        self._recipe = recipe
        self._report = report
        self._planner = planner
        self._ledger = ledger
        self._first_number = 0
        self._lost = 0
        self._dropped = False
        self._typed = {
            field.key
            for field in recipe.form.fields
            if field.control is Control.TEXT and field.data_type is DataType.TEXT
        }

    def halted(self) -> str:
        if self._dropped:
            return "it shows the records of an earlier form"
        return self.refusal or self._context.budget.spent(self._site)

    @property
    def repeats_earlier_form(self) -> bool:
        return self._dropped or (self.on_trial and self.rows_seen > 0 and not self._report.records)

    def key_as_json(self) -> dict[str, Any]:
        assert self.key
        return asdict(self.key)

    async def run(self, query: Query, searcher: Searcher, reading: Reading, keywords: bool) -> Work:
        context, recipe = self._context, self._recipe
        label = shown(recipe.form, query.values)
        terms = [
            text for key, texts in query.values if key in self._typed for text in texts if text
        ]
        number = context.run.start_query(recipe.id, query.values, label)
        self._first_number = self._first_number or number
        self._report.queries += 1
        asking = Asking(number, query, self._first_number, bool(terms))
        walk = Walk(query, terms, reading, searcher.ahead)
        ending, detail = Ending.LAST_PAGE, ""
        try:
            async with aclosing(searcher.pages(walk)) as pages:
                async for page in pages:
                    wanted, records = self._commit(asking, walk, page, label)
                    self._judge_trial(page.listing, label, keywords)
                    if records.records:
                        yield records
                    if not context.runtime.fetcher.crawler.engine.running:
                        raise InterruptError
                    if wanted is None or (page.has_next and (not wanted or self.halted())):
                        ending = Ending.STOPPED
                        break
                    walk.ahead = min(walk.ahead, context.budget.requests_left(self._site))
            ending, self._lost = Ending.LOOPED if walk.looped else ending, 0
        except InterruptError:
            ending = Ending.STOPPED
            raise
        except UnfillableError as error:
            ending, detail = Ending.FAILED if walk.pages else Ending.UNFILLABLE, str(error)
        except FetchError as error:
            ending, detail = Ending.FAILED, str(error)
            self._lost += 1
            self.last_loss = detail
            if isinstance(error, BlockedError | RefusedError) or self._lost >= _LOST_IN_A_ROW:
                self.refusal = detail
        logger.debug(
            "%s: %s pages, %s rows, %s %s", query.values, walk.pages, walk.rows, ending, detail
        )
        context.run.end_query(number, ending.value, detail)
        self._planner.finished(query, ending, detail)

    def _commit(
        self, asking: Asking, walk: Walk, page: Results, label: dict[str, str]
    ) -> tuple[bool | None, RecordPage]:
        """Whether the planner wants more; None if the budget cut this page short."""
        budget = self._context.budget
        listing = _without_secrets(page.listing)
        room = max(budget.records_left(self._site), 0)
        if cut := len(listing.rows) > room:
            listing = replace(listing, rows=listing.rows[:room])
        if listing.rows and self.key is None:
            self.key = self._choose_key(page.listing, asking.query)
        step = without_secrets(page.next_url or "") if page.has_next else None
        entry = PageEntry(
            asking.number, walk.pages, without_secrets(page.url), now(), listing, step
        )
        entered = self._ledger.enter(asking, self.key or Key(), entry, page.raw)
        self.rows_seen += len(listing.rows)
        self._report.pages += 1
        self._report.records += len(entered.records)
        budget.records[self._site.url] += len(entered.records)
        seen = PageSeen(walk.pages, listing, entered.ids, entered.new_to_form, page.has_next or cut)
        logger.debug("%s: %s %s %s", entry.url, listing.answer, listing.total, listing.message)
        wanted = self._planner.saw_page(asking.query, seen)
        return None if cut else wanted, self._records(entered, entry, label)

    def _choose_key(self, listing: Listing, query: Query) -> Key:
        """The key of an earlier run is kept while it fits, so that ids hold."""
        given, names = self._context.job.key, {column.name for column in listing.columns}
        stored = self._context.run.earlier_recipe(self._recipe.id).get("key")
        if stored and not given and not stored["given"] and names >= set(stored["columns"]):
            return Key(**stored | {name: tuple(stored[name]) for name in ("columns", "dropped")})
        key = choose_key(listing, given, {field.name for field in self._recipe.form.fields} - {""})
        return replace(key, shows_date=shows_date(listing.rows, query.occasion))

    def _judge_trial(self, listing: Listing, label: dict[str, str], keywords: bool) -> None:
        """A form whose rows so far are all known goes on only if it may still hold more."""
        if self.on_trial and listing.rows and not self._report.records:
            total, known = listing.total, len(self._ledger)
            no_larger = total is not None and total.exact and total.count <= known and not label
            enough = _KEYWORD_TRIAL_ROWS if keywords else 2 * known
            self._dropped |= no_larger or self.rows_seen >= enough

    def _records(self, entered: Entered, page: PageEntry, label: dict[str, str]) -> RecordPage:
        source = {
            "url": page.url,
            "form": self._recipe.id,
            "query": label,
            "page": page.position,
            "at": page.at,
        }
        rows, records = [], []
        for _, name, _, row, raw in entered.records:
            record = {**row, "_id": name, "_typed": {}, "_source": source}
            if raw is not None:
                record["_raw"] = raw
            rows.append(row)
            records.append(record)
        return RecordPage(self._recipe.id, self._recipe.form.language, rows, records)


def _without_secrets(listing: Listing) -> Listing:
    for column in listing.columns:
        if column.link or column.image:
            for row in listing.rows:
                row[column.name] = without_secrets(row[column.name])
    return listing
