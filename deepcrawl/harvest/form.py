"""The harvest of one form: the planner's steps, run until it has no more."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, replace
from datetime import timedelta
from functools import partial
from hashlib import blake2b
from typing import Any

from deepcrawl.corrections.fields import pinned_fields
from deepcrawl.discovery.sightings import Sighting
from deepcrawl.errors import FetchError, InputError, UnfillableError
from deepcrawl.harvest.context import Context
from deepcrawl.harvest.identity.ledger import Ledger
from deepcrawl.harvest.notebook import Notebook
from deepcrawl.harvest.preparation import profile_for, recipe_for, seed_filters, with_fields
from deepcrawl.harvest.queries import Queries
from deepcrawl.harvest.searching.operator import Options
from deepcrawl.harvest.trial import Trial
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.probing.model import Lookup, Query, Status, Verdict
from deepcrawl.probing.planner import Planner
from deepcrawl.probing.scope import Scope
from deepcrawl.probing.wishes.lists import wishes_from
from deepcrawl.probing.wishes.wanted_rows import Binding, without
from deepcrawl.report.model import FormReport
from deepcrawl.schema.model import Control, Option
from deepcrawl.store.remains import Remains

logger = logging.getLogger(__name__)


class FormHarvest:
    def __init__(
        self, context: Context, site: Site, sighting: Sighting, ledger: Ledger, recalled: bool
    ) -> None:
        self.report = FormReport(
            sighting.id, site.name, without_secrets(sighting.url), sighting.form.title
        )
        self.report.records = ledger.stored.pop(sighting.id, 0)
        self.repeats_earlier_form = False
        self._context = context
        self._site = site
        self._sighting = sighting
        self._ledger = ledger
        self._remains = Remains(context.run, sighting.id)
        self._profile = profile_for(sighting, context.job.profile)
        recipe = recipe_for(sighting, context.job.accept_terms)
        pinned = pinned_fields(recipe.form, context.job.pins.fields, self._profile)
        recipe = replace(recipe, form=with_fields(recipe.form, lambda f: pinned.get(f.key, f)))
        self._notebook = Notebook(context, site, recipe, self._profile, recalled)
        self._wanted: dict[str, Any] | None = None
        self._notes: list[str] = []
        self._new_planner: Callable[[], Planner]

    async def planner(self, home_text: str, from_seed: bool) -> Planner:
        await self._read_widgets()
        form, scope = self._notebook.recipe.form, self._scope()
        if from_seed:
            scope = replace(scope, fixed=seed_filters(form, self._site.url))
        binding, wishes, others = Binding(form, self._profile, scope), scope.wishes, []
        if wishes and (others := binding.other_columns(wishes)):
            asked = without(wishes, others)
            scope = replace(scope, wishes=replace(asked, rows=tuple(filter(any, asked.rows))))
            self._notes.append(
                f"no field is called {' or '.join(others)}, so that was not searched by"
            )
        self._new_planner = partial(
            Planner, form, self._profile, scope, f"{self._sighting.page_text} {home_text}"
        )
        planner = self._new_planner()
        self._wanted = binding.wanted(wishes, others) if wishes else None
        return planner

    async def run(self, planner: Planner, earlier_complete: bool) -> None:
        """With `earlier_complete`, the form is dropped if it shows only what is known."""
        context, report, notebook = self._context, self.report, self._notebook
        context.run.start_form(report.id, report.site, report.url, notebook.recipe.form.language)
        if self._wanted:
            context.run.update_form(report.id, wanted=self._wanted)
        trial = Trial(earlier_complete, self._sighting.keywords_only)
        queries = await self._follow(planner, trial)
        if notebook.was_misled:
            logger.warning("Plain HTTP gave other rows than the browser, which starts over alone.")
            notebook.distrust_replay()
            notebook.write()
            queries = await self._follow(self._new_planner(), trial)
        self.repeats_earlier_form = trial.repeats(report.records)
        report.conclude(queries.halted())
        verdict = report.verdict
        cut_short = verdict.faulty or verdict.status is Status.FAILED or "budget" in verdict.reason
        ran_to_end = not cut_short and not queries.halted()
        context.run.update_form(report.id, summary=report.as_json(), ran_to_end=ran_to_end)
        notebook.write()

    async def _follow(self, planner: Planner, trial: Trial) -> Queries:
        context, report, notebook = self._context, self.report, self._notebook
        remains = None if notebook.distrusts_replay else self._remains
        queries = Queries(
            context, self._site, notebook, report, planner, self._ledger, remains, trial
        )
        report.judge = lambda stopped: self._amended(
            self._verdict(planner, queries, trial, stopped)
        )
        running: set[asyncio.Task[None]] = set()
        try:
            while True:
                if not (notebook.was_misled or queries.halted()):
                    steps = planner.propose(max(notebook.searcher.width - len(running), 0))
                    running |= {asyncio.create_task(self._take(s, planner, queries)) for s in steps}
                if not running:
                    return queries
                done, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    task.result()
        finally:
            for task in running:
                task.cancel()

    def _scope(self) -> Scope:
        context, scope = self._context, self._context.job.scope
        # A day's difference is only the run passing midnight.
        if (today := self._sighting.today) and abs((today - scope.today).days) > 1:
            scope = replace(scope, today=today)
        if own := context.job.overrides.values_for(self._notebook.recipe.form):
            try:
                scope = replace(scope, wishes=wishes_from(own, scope.today, "values_for"))
            except ValueError as error:
                raise InputError(f"What values_for returned is wrong: {error}.") from None
        if context.job.since_last and (last := context.earlier.last_full_day(self.report.id)):
            overlap = timedelta(context.settings.getint("DEEPCRAWL_OVERLAP_DAYS", 3))
            scope = replace(scope, since=last - overlap)
        return scope

    async def _read_widgets(self) -> None:
        """A scripted list shows its options only once it is opened."""
        recipe = self._notebook.recipe
        if any(f.widget and f.control is Control.SELECT for f in recipe.form.fields):
            offers = await self._look_up(Lookup(()))
            form = with_fields(
                recipe.form,
                lambda f: replace(f, options=offers.get(f.key, f.options)) if f.widget else f,
            )
            recipe = replace(recipe, form=form)
            self._notebook = Notebook(self._context, self._site, recipe, self._profile, False)

    async def _take(self, step: Query | Lookup, planner: Planner, queries: Queries) -> None:
        if isinstance(step, Query):
            await self._context.dispatcher.run(self.report.url, queries.run(step))
            return
        offers = None
        with suppress(FetchError, UnfillableError):
            offers = await self._look_up(step)
        logger.debug("Looked up %s: %s", step, offers)
        planner.looked_up(step, offers)

    async def _look_up(self, lookup: Lookup) -> Options:
        asked = blake2b(repr(lookup).encode(errors="replace"), digest_size=10).hexdigest()
        if (stored := self._remains.lookups.get(asked)) is not None:
            return {key: tuple(Option(*o) for o in options) for key, options in stored.items()}
        offers = await self._notebook.searcher.look_up(lookup)
        plain = {key: list(map(astuple, options)) for key, options in offers.items()}
        self._context.run.write_lookup(self.report.id, asked, plain)
        return offers

    def _amended(self, verdict: Verdict) -> Verdict:
        details = self._notebook.details
        self.report.notes += [*self._notes, *(details.notes if details else ())]
        if broken := self._notebook.broken_pin():
            return Verdict(Status.FAILED, broken, faulty=True)
        return details.amended(verdict) if details else verdict

    def _verdict(self, planner: Planner, queries: Queries, trial: Trial, stopped: str) -> Verdict:
        searcher, report = self._notebook.searcher, self.report
        decoder = searcher.backend.decoder
        report.pages_in_browser = searcher.pages_in_browser
        report.notes = list(decoder.notes) if decoder else []
        verdict = planner.verdict(stopped)
        if stopped and verdict.status is not Status.COMPLETE and stopped not in verdict.reason:
            verdict = replace(verdict, reason=stopped)
        if verdict.faulty and queries.last_loss not in verdict.reason:
            verdict = replace(verdict, reason=f"{verdict.reason} ({queries.last_loss})")
        if queries.refusal and not trial.rows_seen:
            return Verdict(Status.FAILED, queries.refusal, faulty=True)
        if queries.refusal and verdict.status is not Status.COMPLETE:
            return replace(verdict, faulty=True)
        if not trial.rows_seen and (obstacle := searcher.operator.obstacle):
            return Verdict(Status.FAILED, f"it gave no record, and {obstacle}")
        return verdict
