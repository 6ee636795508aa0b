"""Works a form in the browser, as a person would."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from w3lib.encoding import resolve_encoding

from deepcrawl.browser.snapshot import take_snapshot
from deepcrawl.discovery.terms import terms_on
from deepcrawl.errors import BlockedError
from deepcrawl.harvest.searching.browser_results import BrowserResults
from deepcrawl.harvest.searching.reading import Reading, check_status
from deepcrawl.harvest.searching.results import DivergedError, Walk
from deepcrawl.navigation.actions import Click, Load
from deepcrawl.navigation.page import BrowserPage
from deepcrawl.navigation.visit import Visit
from deepcrawl.probing.model import Lookup, Values
from deepcrawl.recipe import Recipe
from deepcrawl.results.model import Answer, Listing
from deepcrawl.schema.forms import understand
from deepcrawl.schema.model import Control, Option
from deepcrawl.submission.exchange import Exchange, Sent
from deepcrawl.submission.filling import filling, sending

_PICK_TRIALS = 2
_REFUSED = (Answer.REJECTED, Answer.UNREADABLE)

Options = dict[str, tuple[Option, ...]]


@dataclass(frozen=True, slots=True)
class Blank:
    """The form's page as it first loaded."""

    exchanges: list[Exchange]
    scripted: bool
    encoding: str


class Operator:
    def __init__(self, recipe: Recipe, reading: Reading, picked: set[str]) -> None:
        self.obstacle = ""  # a refused request that may be why no record shows
        self._recipe = recipe
        self._reading = reading
        self._picked = picked
        self._touched: set[str] = set()
        self._seen_blank = False
        self._pick_trials = _PICK_TRIALS

    async def search(
        self, visit: Visit, walk: Walk, stand_in: Callable[[Sent], str | None] | None = None
    ) -> tuple[BrowserResults, Blank]:
        """A box may keep what is typed, and yet count only a suggestion that was pressed."""
        tab = await visit.tab()
        tab.permit.stand_in = stand_in
        results, blank = await self._search(visit, walk, self._picked)
        if self._pick_trials and blank.scripted and results.listing.answer in _REFUSED:
            typed = {key for key, texts in walk.query.values if len("".join(texts)) > 2}
            boxes = {f.key for f in self._recipe.form.fields if f.control is Control.TEXT}
            # A refusal that came as a new page is the server's, and not a widget's.
            if (untried := typed & boxes - self._picked) and not tab.traffic.documents:
                self._pick_trials -= 1
                results, blank = await self._search(visit, walk, self._picked | untried)
                if results.listing.answer not in _REFUSED:
                    self._picked |= untried
        return results, blank

    async def _search(
        self, visit: Visit, walk: Walk, picked: set[str]
    ) -> tuple[BrowserResults, Blank]:
        tab = await visit.tab()
        tab.permit.search_path = urlsplit(self._recipe.form.action).path
        page = await self._open(visit)
        async with tab.watched():
            blank = Blank(await tab.traffic.exchanges(), page.scripted, await self._encoding(page))
        tab.traffic.excuse_faults()
        tab.permit.turned_back = None  # a pop-up of the page's own
        values = (*self._recipe.always, *walk.query.values)
        page = await page.act(*filling(self._recipe.form, self._reset(values), picked))
        send = sending(self._recipe.form, values)
        if send:
            page = await page.act(send)
        results = await BrowserResults.awaited(walk, page)
        if (instead := await self._instead_of(results, len(blank.exchanges))) is not None:
            results.listing = instead
        return results, blank

    async def look_up(self, visit: Visit, lookup: Lookup) -> Options:
        form = self._recipe.form
        chosen = tuple(pair for pair in lookup.values if pair[0] != lookup.suggest)
        tab = await visit.tab()
        if tab.left_by is not self:  # else it still shows the form, as the last lookup left it
            await self._open(visit)
        for action in filling(form, self._reset(chosen), self._picked):
            await tab.perform(action)
        tab.left_by = self
        if lookup.suggest:
            box = next(field for field in form.fields if field.key == lookup.suggest)
            offers = _options(await tab.offered(box.xpath, dict(lookup.values)[box.key][0]))
            if offers:  # the refusals so far may have been of values that it does not know
                self._pick_trials = _PICK_TRIALS
            return {box.key: offers}
        async with tab.watched():
            forms = understand(await take_snapshot(tab.frame))
        keys = {field.key for field in form.fields}
        now = max(forms, key=lambda f: len(keys & {field.key for field in f.fields}), default=form)
        options = {f.key: f.options for f in now.fields if f.control is not Control.TEXT}
        for field in now.fields:
            if field.widget and field.control is Control.SELECT and not field.disabled:
                options[field.key] = _options(await tab.offered(field.xpath))
        return options

    async def _open(self, visit: Visit) -> BrowserPage:
        load, form = Load(self._recipe.url), self._recipe.form
        page = await self._past_terms(await visit.browse(load))
        missing = not page.select(form.xpath) and " >> " not in form.xpath
        if missing and not await page.tab.changes(requests_only=False):
            # The form may be only for visitors who came in by the front door.
            page = await self._past_terms(await page.act(Load(visit.site.url), load))
        check_status(page.status, page.url)
        if not self._seen_blank:
            self._seen_blank = True
            self._reading.reader.observe_blank(page.document)
        return page

    async def _past_terms(self, page: BrowserPage) -> BrowserPage:
        terms = terms_on(page.document)
        if terms is None or not isinstance(button := terms.acceptance[-1], Click):
            return page
        async with page.tab.watched():
            if not await page.tab.frame.locator(f"xpath={button.xpath}").first.is_visible():
                return page
        if not self._recipe.accepts_terms:
            raise BlockedError(str(terms))
        return await page.act(*terms.acceptance, Load(self._recipe.url))

    def _reset(self, values: Values) -> Values:
        """A site may remember the last search, so what that set is put back first."""
        given = dict(values)
        stale = [f for f in self._recipe.form.fields if f.key in self._touched - given.keys()]
        self._touched |= given.keys()
        return (*((field.key, field.default) for field in stale), *values)

    async def _encoding(self, page: BrowserPage) -> str:
        form = next(iter(page.select(self._recipe.form.xpath)), None)
        accepted = (form.get("accept-charset") or "") if form is not None else ""
        own = accepted.replace(",", " ").split()
        name = own[0] if own else await page.tab.frame.evaluate("document.characterSet")
        return resolve_encoding(name) or "utf-8"

    async def _instead_of(self, results: BrowserResults, before: int) -> Listing | None:
        """What is on show is not the answer if the search was never sent, or failed."""
        tab = results.page.tab
        answered = any(e.status < 400 for e in (await results.exchanges())[before:])
        if tab.permit.turned_back and not (answered and results.listing.rows):
            raise tab.permit.turned_back
        if tab.complaint and not (answered and results.listing.rows):
            said = results.listing
            told = said.answer in (Answer.NONE, Answer.TOO_MANY)
            return said if told else Listing(Answer.REJECTED, message=tab.complaint)
        if tab.traffic.faults and not (answered and results.listing.rows):
            fault = tab.traffic.faults[-1]
            if fault.status is None or fault.status not in (401, 403, 500):
                raise DivergedError(fault.cause, needs_browser=True)
            if results.listing.answer not in (Answer.BLOCKED, Answer.LOGIN):
                answer = Answer.LOGIN if fault.status == 401 else Answer.ERROR
                return Listing(answer, message=fault.cause)
        if results.listing.answer is not Answer.ROWS and tab.permit.refusals:
            self.obstacle = f"a request of the page was refused: {tab.permit.refusals[-1]}"
        return None


def _options(texts: list[str]) -> tuple[Option, ...]:
    return tuple(Option(text, text) for text in dict.fromkeys(texts))
