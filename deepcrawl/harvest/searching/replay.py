"""Sends a form's queries over plain HTTP, once that has matched what the browser shows."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from deepcrawl.errors import FetchError
from deepcrawl.harvest.searching.audits import Audits
from deepcrawl.harvest.searching.backend import Backend
from deepcrawl.harvest.searching.browser_results import BrowserResults
from deepcrawl.harvest.searching.http_results import HttpResults
from deepcrawl.harvest.searching.lanes import Lanes, Session
from deepcrawl.harvest.searching.operator import Blank
from deepcrawl.harvest.searching.reading import same_rows
from deepcrawl.harvest.searching.results import Results, Walk
from deepcrawl.navigation.actions import Load
from deepcrawl.navigation.page import HttpPage
from deepcrawl.navigation.visit import Visit
from deepcrawl.probing.model import Query
from deepcrawl.recipe import Recipe
from deepcrawl.results.model import Answer
from deepcrawl.submission.exchange import Exchange
from deepcrawl.submission.message import ABSENT, Message
from deepcrawl.submission.template import Template
from deepcrawl.submission.tokens import Opening

_TRIALS = 2  # productive queries on which to try for a first match
_FAILED_PROOFS = 6
_STRIKES = 3
_PARTIAL_POSTBACK = ("form", "__ASYNCPOST")


class Replay:
    def __init__(self, recipe: Recipe, backend: Backend, visit: Callable[[str], Visit]) -> None:
        self.lanes: Lanes | None = None
        self.documents = False  # the answers are whole pages, not payloads
        self.rendered = False  # the answers need their scripts, but their addresses can be made
        self.refuted = False  # a request that was taken for right gave other rows than the browser
        self._recipe = recipe
        self._backend = backend
        self._visit = visit
        self._template: Template | None = None
        self._from_blank = False  # the template knows only the list that shows before any search
        self._trials = _TRIALS
        self._proofs = _FAILED_PROOFS
        self._strikes = 0
        self._audits: Audits | None = None  # only for rules that this run learned from a script

    @property
    def abandoned(self) -> bool:
        unlearned = self._template is None and not self._trials
        return unlearned or self.refuted or self._strikes >= _STRIKES

    def audit_is_due(self, first: Results) -> bool:
        return self._audits is not None and self._audits.is_due(first, native=self._is_native)

    @property
    def _is_native(self) -> bool:
        return self.documents and self._template is not None and self._template.is_native

    def as_json(self) -> Any:
        """None unless whole pages come over HTTP, in sessions that need no browser."""
        lanes, template = self.lanes, self._template
        if self.abandoned or not (lanes and template and self.documents):
            return None
        if lanes.session is Session.BORROWED:
            return None
        return {
            "session": lanes.session.name,
            "opening": lanes.opening.as_json(),
            "template": template.as_json({token.address for token in lanes.opening.tokens}),
            "from_blank": self._from_blank,
        }

    def restore(self, data: Any) -> None:
        recipe, opening = self._recipe, Opening.from_json(data["opening"])
        self.lanes = Lanes(recipe.id, Session[data["session"]], opening, recipe.accepts_terms)
        self.documents, self._from_blank = True, data["from_blank"]
        self._template = Template.from_json(recipe.form, data["template"])

    def strike(self, wrong: bool) -> None:
        """Note whether the browser found rows where a replayed request had found none."""
        self._strikes = self._strikes + 1 if wrong else 0

    def predict(self, query: Query) -> Message | None:
        decoder, template = self._backend.decoder, self._template
        if self.abandoned or not template or not (self.documents or (decoder and decoder.proven)):
            return None
        # No wider query's total vouches for the rows behind a required option.
        wary = self._audits and not self._is_native and (query.category or query.occasion)
        if wary and not template.has_seen_options(query.values):
            return None
        return template.predict(query.values)

    @asynccontextmanager
    async def search(
        self, walk: Walk, message: Message, lanes: Lanes | None = None
    ) -> AsyncIterator[Results]:
        """The query's first page, in a session that lasts while the context does."""
        lanes = lanes or self.lanes
        assert lanes
        with lanes.lease() as lane:
            async with self._visit(lane.jar) as visit:
                worn = lanes.is_worn(lane)
                sent = await lanes.prepared(lane, visit, message, renew=False)
                results = await self._first_page(walk, visit, sent)
                answer = results.listing.answer
                if worn and answer is Answer.ROWS:
                    lanes.reusable = True
                elif worn and (answer is not Answer.NONE or not lanes.reusable):
                    sent = await lanes.prepared(lane, visit, message, renew=True)
                    results = await self._first_page(walk, visit, sent)
                    if results.listing.answer is not answer:
                        lanes.reusable = lanes.reusable or False
                    elif answer is Answer.NONE:
                        lanes.reusable = True
                yield results

    async def study(self, shown: BrowserResults, blank: Blank) -> None:
        """Learn from a query that the browser has just sent."""
        if self.abandoned or (found := await self._request_behind(shown, blank)) is None:
            return
        exchange, message, is_document = found
        values = shown.walk.query.values
        if self.lanes and self.lanes.session is Session.BORROWED:
            await shown.page.visit.adopt_browser_cookies(self.lanes.borrowed_jar)
        searched = not any(exchange.sent == loaded.sent for loaded in blank.exchanges[:1])
        if self._template is None or (self._from_blank and searched):
            if shown.listing.rows:
                self._trials -= self._template is None
                self.documents, self._from_blank = is_document, not searched
                await self._establish(shown, blank, message)
        elif is_document == self.documents and self._template.serves(message):
            await self._audit(shown, message)
            self._drop_false_tokens(self._template, message, blank)
            await self._prove(self._template, shown, message)
            self._template.learn(values, message)

    async def take_over(self, shown: BrowserResults, blank: Blank) -> Results:
        """The same page, with its next step over HTTP if that needs no script."""
        if not (self.lanes and self.documents and shown.step) or self.abandoned:
            return shown
        page = shown.page
        sent = (await shown.exchanges())[-1].sent
        exchange = Exchange(sent, page.url, page.status, page.html, encoding=blank.encoding)
        results = HttpResults(shown.walk, HttpPage(page.visit, exchange, page.path), shown.listing)
        if not results.can_step:
            return shown
        await page.visit.adopt_browser_cookies()
        await page.visit.leave_browser()
        return results

    async def _first_page(self, walk: Walk, visit: Visit, message: Message) -> Results:
        if not self.documents:
            return await self._backend.fetch(walk, visit, self._recipe.url, message)
        exchange = await visit.send(message.sent())
        return HttpResults(walk, HttpPage(visit, exchange, (Load(exchange.url),)))

    async def _request_behind(
        self, shown: BrowserResults, blank: Blank
    ) -> tuple[Exchange, Message, bool] | None:
        if shown.payloads and sum(p.rows for p in shown.payloads) >= len(shown.listing.rows):
            exchange = shown.payloads[0].exchange
            whole = shown.payloads[0].rows <= len(shown.listing.rows)
            return (exchange, Message.of(exchange.sent), False) if whole else None
        if shown.page.tab.complaint:
            return None
        for exchange in reversed(await shown.exchanges()):
            if exchange.is_document:
                return exchange, Message.of(exchange.sent, blank.encoding), True
            if _PARTIAL_POSTBACK in (message := Message.of(exchange.sent)).parts:
                return exchange, _full_postback(message), True
        return None

    async def _establish(self, shown: BrowserResults, blank: Blank, message: Message) -> None:
        visit, recipe = shown.page.visit, self._recipe
        await visit.adopt_browser_cookies()
        cookies = {cookie["name"]: cookie["value"] for cookie in visit.cookies}
        pages = [exchange for exchange in blank.exchanges if exchange.is_document]
        calls = [exchange for exchange in blank.exchanges if not exchange.is_document]
        page = next((p for p in reversed(pages) if p.sent.url == recipe.url), None)
        template = Template(recipe.form, shown.walk.query.values, message, scripted=blank.scripted)
        opening = Opening.of(message, page or pages[0], calls, cookies, template.ruled)
        self._template = self.lanes = None
        for session in Session:
            lanes = Lanes(recipe.id, session, opening, recipe.accepts_terms)
            if session is Session.PLAIN and opening.tokens:
                continue
            if session is Session.BORROWED:
                await visit.adopt_browser_cookies(lanes.borrowed_jar)
            if await self._matches(shown, message, lanes):
                self.lanes = lanes
                break
        self.rendered = not self.lanes and self.documents and message.method == "GET"
        if self.lanes or (self.rendered and not opening.tokens):
            self._audits = Audits() if blank.scripted and self.lanes else None
            self._template = template
            self._template.ignored |= {token.address for token in opening.tokens}

    async def _audit(self, shown: BrowserResults, message: Message) -> None:
        predicted = self.predict(shown.walk.query)
        if predicted and self.lanes and shown.listing.rows and predicted.differences(message):
            # If the browser's own request fails too, the rows have changed and not the rules.
            right = await self._matches(shown, predicted, self.lanes)
            self.refuted |= not right and await self._matches(shown, message, self.lanes)

    def _drop_false_tokens(self, template: Template, message: Message, blank: Blank) -> None:
        lanes = self.lanes
        if lanes and (false := lanes.opening.refuted_by(message, blank.exchanges)):
            template.ignored -= false
            lanes.opening = lanes.opening.without(false)

    async def _prove(self, template: Template, shown: BrowserResults, message: Message) -> None:
        guess = template.guess(shown.walk.query.values)
        doubts = template.doubts(guess, message) if guess else None
        if guess is None or doubts is None:
            return
        if not doubts:
            template.confirm(guess, set())
        elif shown.listing.rows and self._proofs and self.lanes:
            if await self._matches(shown, guess.message, self.lanes):
                template.confirm(guess, doubts)
            else:
                self._proofs -= 1

    async def _matches(self, shown: BrowserResults, message: Message, lanes: Lanes | None) -> bool:
        expected = shown.listing
        if not self.documents:
            expected = replace(expected, rows=expected.rows[: shown.payloads[0].rows])
        trial = Walk(shown.walk.query, shown.walk.terms, shown.walk.reading.copy(), 0, trial=True)
        try:
            async with self.search(trial, message, lanes) as fetched:
                counts = {listing.total for listing in (fetched.listing, expected)} - {None}
                return same_rows(fetched.listing, expected) and len(counts) < 2
        except FetchError:
            return False


def _full_postback(partial: Message) -> Message:
    """ASP.NET answers the same postback with a whole page when nothing marks it as partial."""
    marks = [_PARTIAL_POSTBACK, ("header", "x-microsoftajax"), ("header", "x-requested-with")]
    return partial.changed(dict.fromkeys(marks, ABSENT))
