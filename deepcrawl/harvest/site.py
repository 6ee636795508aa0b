"""The harvest of one site: find its forms, choose among them, and empty the chosen ones."""

import logging
from collections import Counter
from dataclasses import replace

from deepcrawl.discovery.sightings import Sighting, path_of
from deepcrawl.errors import FetchError, InputError, OffsiteError, RefusedError, UnfillableError
from deepcrawl.harvest.context import Context
from deepcrawl.harvest.exploring.explorer import Explorer
from deepcrawl.harvest.exploring.survey import Survey
from deepcrawl.harvest.form import FormHarvest
from deepcrawl.harvest.identity.ledger import Ledger
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.navigation.visit import Visit
from deepcrawl.probing.model import Status
from deepcrawl.report.model import LeftAlone
from deepcrawl.schema.model import Kind

logger = logging.getLogger(__name__)

_SITE_WIDE = 3  # pages that show one box
_FRUITLESS_TWINS = 2
_SURVEY_DAYS = 7  # after which a site is walked again, in case it has new forms


class SiteHarvest:
    def __init__(self, context: Context, site: Site, ledger: Ledger) -> None:
        self._context = context
        self._report = context.report
        self._site = site
        self._seed = str(site)
        self._ledger = ledger
        self._harvested: list[tuple[Sighting, FormHarvest]] = []
        self._fruitless: Counter[tuple[str, ...]] = Counter()
        self._misfit: InputError | None = None  # the user's values name no field of a form

    async def run(self) -> None:
        explorer = None
        try:
            if (survey := await self._recall()) is None:
                explorer = await self._explore()
                survey = explorer.survey
        except FetchError as error:
            self._report.fail_site(str(self._site), str(error))
            return
        chosen = self._choose(survey)
        if chosen:
            self._context.run.write_survey(self._seed, survey.as_json())
        else:
            self._report.fail_site(str(self._site), self._why_none(explorer))
        for sighting in chosen:
            if reason := self._why_not_again(sighting):
                self._leave(sighting, reason)
            else:
                await self._harvest(sighting, survey, recalled=explorer is None)
        if self._misfit and not self._harvested and not self._report.plans:
            self._report.fail_site(str(self._site), str(self._misfit))
        self._set_aside_barren()

    async def _recall(self) -> Survey | None:
        """What an earlier run found, if that is recent and the forms have not changed."""
        context = self._context
        if (stored := context.earlier.survey(self._seed)) is None:
            return None
        survey = Survey.from_json(stored)
        if (context.run.today - survey.day).days >= _SURVEY_DAYS:
            return None
        if survey.sightings and all(s.url.startswith("http:") for s in survey.sightings.values()):
            self._fall_back_to_http()
        named = [s for s in survey.sightings.values() if s.id in context.job.forms]
        async with Visit(context.runtime, self._site, self._site.name) as visit:
            return survey if await survey.still_holds(named or survey.searches, visit) else None

    def _fall_back_to_http(self) -> bool:
        """No scheme was given, and https was our guess. Credentials are never sent in the clear."""
        site = self._site
        guessed = site.scheme_guessed and site.url.startswith("https:") and not site.credentials
        if guessed:
            self._site = replace(site, url=site.url.replace("https:", "http:", 1))
        return guessed

    async def _explore(self) -> Explorer:
        context, site = self._context, self._site
        if not context.job.ca:  # else Chromium has first to be told which key to trust
            context.runtime.pool.warm_up()
        logger.info("Looking for search forms on %s", site)
        explorer = Explorer(context.runtime, site, context.job, lambda: context.budget.spent(site))
        try:
            await explorer.explore()
        except FetchError as error:
            no_https = "refused" in str(error) or "no secure connection" in str(error)
            if isinstance(error, RefusedError) or not (no_https and self._fall_back_to_http()):
                raise
            return await self._explore()
        return explorer

    def _choose(self, survey: Survey) -> list[Sighting]:
        """The forms to harvest, the likeliest to reach everything first."""
        named = self._context.job.forms
        chosen = []
        for sighting in survey.sightings.values():
            form = sighting.form
            if named and sighting.id not in named:
                self._leave(sighting, "-a form= or the recipe names another")
            elif not named and form.kind is not Kind.SEARCH:
                self._leave(sighting, form.reason)
            elif form.action.startswith("http") and not self._site.holds(form.action):
                self._leave(sighting, str(OffsiteError(form.action)))
            elif not named and (wider := _unfiltered(sighting, survey.searches)):
                self._leave(sighting, f"it is the form {wider.id} with a filter set")
            else:
                chosen.append(sighting)
        seed = path_of(self._site.url)
        chosen.sort(key=lambda s: (len(s.pages) >= _SITE_WIDE and s.keywords_only, -s.filters))
        if survey.seed_is_search and not named:
            chosen.sort(key=lambda s: s.keywords_only and path_of(s.form.action) != seed)
            for other in chosen[1:]:
                self._leave(other, "the seed points at another form")
            return chosen[:1]
        return chosen

    def _why_none(self, explorer: Explorer | None) -> str:
        assert explorer  # a survey is stored only with forms to harvest
        if explorer.terms and not self._context.job.accept_terms:
            return str(explorer.terms)
        pages = "its one page" if explorer.pages == 1 else f"{explorer.pages} of its pages"
        named = ", ".join(sorted(self._context.job.forms))
        wanted = f"form with the id {named}" if named else "search form that may be sent"
        wanted += ", which the recipe pins," * (named == self._context.job.pins.form)
        obstacles = [self._context.budget.spent(self._site), *explorer.obstacles]
        obstacle = next(filter(None, obstacles), "")
        return f"no {wanted} was found on {pages}" + (
            f" (one link: {obstacle})" if obstacle else ""
        )

    def _why_not_again(self, sighting: Sighting) -> str:
        if self._context.job.forms:
            return ""
        if sighting.keywords_only and self._fruitless[sighting.shape] >= _FRUITLESS_TWINS:
            return "the same box added no record on other pages"
        for earlier, harvest in self._harvested:
            if not harvest.report.records:
                continue
            if not sighting.filters:
                return "it only sorts or arranges a list"
            if sighting.keywords_only and len(sighting.pages) >= _SITE_WIDE:
                return f"it is the whole site's keyword box, and the form {earlier.id} gave records"
            complete = harvest.report.verdict.status is Status.COMPLETE
            if sighting.shares_target(earlier) and (complete or sighting.keywords_only):
                return f"it searches the same data as the form {earlier.id}"
        return self._context.budget.spent(self._site) if self._harvested else ""

    async def _harvest(self, sighting: Sighting, survey: Survey, *, recalled: bool) -> None:
        try:
            harvest = FormHarvest(self._context, self._site, sighting, self._ledger, recalled)
            planner = await harvest.planner(survey.home_text, survey.seed_is_search)
        except InputError as error:
            self._misfit = self._misfit or error
            self._leave(sighting, "it has no field for the given values")
            return
        except (FetchError, UnfillableError) as error:
            self._report.fail_site(without_secrets(sighting.url), str(error))
            return
        if self._context.job.plan:
            self._report.plans.append((harvest.report, str(planner.preview())))
            return
        logger.info("Searching '%s' on %s", harvest.report.title, harvest.report.url)
        complete = [
            earlier
            for earlier, done in self._harvested
            if done.report.records and done.report.verdict.status is Status.COMPLETE
        ]
        self._report.forms.append(harvest.report)
        await harvest.run(planner, bool(complete) and not self._context.job.forms)
        self._fruitless[sighting.shape] += not harvest.report.records
        if harvest.repeats_earlier_form:
            self._report.forms.remove(harvest.report)
            self._leave(sighting, f"it shows the same records as the form {complete[0].id}")
        else:
            self._harvested.append((sighting, harvest))

    def _set_aside_barren(self) -> None:
        """Beside a form that gave records, one that merely gave none is no failure."""
        if any(harvest.report.records for _, harvest in self._harvested):
            for sighting, harvest in self._harvested:
                verdict = harvest.report.verdict
                if (
                    not harvest.report.records
                    and not verdict.faulty
                    and not self._context.job.forms
                ):
                    self._report.forms.remove(harvest.report)
                    self._leave(sighting, f"it was tried and added no record: {verdict.reason}")

    def _leave(self, sighting: Sighting, reason: str) -> None:
        form, url = sighting.form, without_secrets(sighting.url)
        self._report.left_alone.append(LeftAlone(sighting.id, url, form.title, form.kind, reason))


def _unfiltered(sighting: Sighting, searches: list[Sighting]) -> Sighting | None:
    """The same form on the same page, reached by an address that sets fewer filters."""

    def pairs(found: Sighting) -> set[str]:
        return set(found.url.partition("?")[2].split("&")) - {""}

    names = {field.name for field in sighting.form.fields}
    for other in searches:
        same_place = path_of(other.url) == path_of(sighting.url) and pairs(other) < pairs(sighting)
        shared = names & {field.name for field in other.form.fields}
        if same_place and other.shares_target(sighting) and 2 * len(shared) > len(names):
            return other
    return None
