"""The harvest of one form: the planner's steps, run until it has no more."""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

from deepcrawl.discovery.sightings import Sighting
from deepcrawl.errors import FetchError, UnfillableError
from deepcrawl.harvest.context import Context
from deepcrawl.harvest.ledger import Ledger
from deepcrawl.harvest.preparation import (
    picked_boxes,
    profile_for,
    recipe_for,
    seed_filters,
    with_fields,
)
from deepcrawl.harvest.queries import Queries
from deepcrawl.harvest.reading import Reading
from deepcrawl.harvest.searcher import Searcher
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.probing.model import Lookup, Query, Status, Verdict
from deepcrawl.probing.planner import Planner
from deepcrawl.report.model import FormReport
from deepcrawl.schema.model import Control

logger = logging.getLogger(__name__)


class FormHarvest:
    def __init__(self, context: Context, site: Site, sighting: Sighting, ledger: Ledger) -> None:
        self.report = FormReport(
            sighting.id, site.name, without_secrets(sighting.url), sighting.form.title
        )
        self.repeats_earlier_form = False
        self._context = context
        self._site = site
        self._sighting = sighting
        self._ledger = ledger
        self._profile = profile_for(sighting, context.job.profile)
        self._recipe = recipe_for(sighting, context.job.accept_terms)
        self._reading = Reading(self._profile)
        self._searcher = self._new_searcher()

    async def planner(self, home_text: str, from_seed: bool) -> Planner:
        await self._read_widgets()
        form, scope = self._recipe.form, self._context.job.scope
        # A day's difference is only the run passing midnight.
        if (today := self._sighting.today) and abs((today - scope.today).days) > 1:
            scope = replace(scope, today=today)
        if from_seed:
            scope = replace(scope, fixed=seed_filters(form, self._site.url))
        return Planner(form, self._profile, scope, f"{self._sighting.page_text} {home_text}")

    async def run(self, planner: Planner, earlier_complete: bool) -> None:
        """With `earlier_complete`, the form is dropped if it shows only what is known."""
        context, report = self._context, self.report
        context.run.start_form(report.id, report.site, report.url, self._recipe.form.language)
        queries = Queries(context, self._site, self._recipe, report, planner, self._ledger)
        queries.on_trial = earlier_complete
        report.judge = lambda stopped: self._verdict(planner, queries, stopped)
        running: set[asyncio.Task[None]] = set()
        try:
            while True:
                if not queries.halted():
                    steps = planner.propose(max(self._searcher.width - len(running), 0))
                    running |= {asyncio.create_task(self._take(s, planner, queries)) for s in steps}
                if not running:
                    break
                done, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    task.result()
        finally:
            for task in running:
                task.cancel()
        self.repeats_earlier_form = queries.repeats_earlier_form
        report.conclude(queries.halted())
        context.run.update_form(report.id, summary=report.as_json())
        if queries.key:
            learned = {
                "recipe": self._recipe.as_json(),
                "picked": sorted(picked_boxes(self._recipe.form, self._profile)),
                "key": queries.key_as_json(),
                "template": self._reading.reader.template,
            }
            context.run.update_form(report.id, recipe=learned)

    def _new_searcher(self) -> Searcher:
        picked = picked_boxes(self._recipe.form, self._profile)
        return Searcher(self._context.runtime, self._site, self._recipe, self._reading, picked)

    async def _read_widgets(self) -> None:
        """A scripted list shows its options only once it is opened."""
        form = self._recipe.form
        if any(f.widget and f.control is Control.SELECT for f in form.fields):
            offers = await self._searcher.look_up(Lookup(()))
            form = with_fields(
                form, lambda f: replace(f, options=offers.get(f.key, f.options)) if f.widget else f
            )
            self._recipe = replace(self._recipe, form=form)
            self._searcher = self._new_searcher()

    async def _take(self, step: Query | Lookup, planner: Planner, queries: Queries) -> None:
        if isinstance(step, Query):
            work = queries.run(step, self._searcher, self._reading, self._sighting.keywords_only)
            await self._context.dispatcher.run(self.report.url, work)
            return
        offers = None
        with suppress(FetchError, UnfillableError):
            offers = await self._searcher.look_up(step)
        logger.debug("Looked up %s: %s", step, offers)
        planner.looked_up(step, offers)

    def _verdict(self, planner: Planner, queries: Queries, stopped: str) -> Verdict:
        decoder, report = self._searcher.backend.decoder, self.report
        report.pages_in_browser = self._searcher.pages_in_browser
        report.notes = list(decoder.notes) if decoder else []
        verdict = planner.verdict(stopped)
        if stopped and verdict.status is not Status.COMPLETE and stopped not in verdict.reason:
            verdict = replace(verdict, reason=stopped)
        if verdict.faulty and queries.last_loss not in verdict.reason:
            verdict = replace(verdict, reason=f"{verdict.reason} ({queries.last_loss})")
        if queries.refusal and not queries.rows_seen:
            return Verdict(Status.FAILED, queries.refusal, faulty=True)
        if queries.refusal and verdict.status is not Status.COMPLETE:
            return replace(verdict, faulty=True)
        if not queries.rows_seen and (obstacle := self._searcher.operator.obstacle):
            return Verdict(Status.FAILED, f"it gave no record, and {obstacle}")
        return verdict
