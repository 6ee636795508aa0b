"""Walks a site from its seed, likely links first, and gathers its forms."""

import asyncio
import re
from collections.abc import Callable
from urllib.parse import urlsplit

from scrapy.http import TextResponse

from deepcrawl.browser.snapshot import PageTooLargeError
from deepcrawl.discovery.fingerprints import fingerprint
from deepcrawl.discovery.links import LIKELY, Frontier, Link
from deepcrawl.discovery.sightings import Sighting, form_id, is_shell, path_of, signatures
from deepcrawl.discovery.terms import Terms, terms_on
from deepcrawl.errors import BrowserError, FetchError, OffsiteError
from deepcrawl.harvest.exploring.survey import Survey
from deepcrawl.job import Job
from deepcrawl.lexicon import phrases
from deepcrawl.navigation.actions import Load
from deepcrawl.navigation.page import Page
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.navigation.visit import Visit
from deepcrawl.results.document import Document, parse
from deepcrawl.results.model import Answer
from deepcrawl.results.reader import ResultReader
from deepcrawl.results.text import shown
from deepcrawl.runtime import Runtime
from deepcrawl.schema.model import Form

# How many pages are read in all, by what has been found so far.
_PAGES_WITH_NO_SEARCH, _PAGES_WITH_A_BOX, _PAGES_WITH_A_FORM, _LIKELY_PAGES = 80, 24, 16, 36
_AT_ONCE = 4
_TRIES = 4
_TEXT_KEPT = 20_000
_LANGUAGE_FOLDER = re.compile(r"^/[a-z]{2}(?:[-_][a-z]{2})?(?=/|$)", re.IGNORECASE)


class Explorer:
    def __init__(self, runtime: Runtime, site: Site, job: Job, spent: Callable[[], str]) -> None:
        self.survey = Survey()
        self.pages = 0
        self.terms: Terms | None = None
        self.obstacles: list[str] = []  # what kept us from pages that might hold a search
        self._runtime = runtime
        self._site = site
        self._job = job
        self._spent = spent
        self._frontier = Frontier(site.holds, job.profile.words if job.profile else ())
        self._signatures: dict[tuple[str, ...], list[Sighting]] = {}
        self._visit = Visit(runtime, site, site.name)

    async def explore(self) -> None:
        async with self._visit:
            await self._read(Link(self._site.url, 0, LIKELY))
            self.survey.seed_is_search = self._seed_is_search()
            while (
                not self.survey.seed_is_search
                and not self._spent()
                and (links := self._next_links())
            ):
                pages = await asyncio.gather(*map(self._try_fetch, links))
                for link, page in zip(links, pages, strict=True):
                    if page:
                        await self._try_read(link, page)
        self.obstacles += [str(OffsiteError(url)) for url in self._frontier.outside[:1]]

    def _next_links(self) -> list[Link]:
        searches = [s for s in self.survey.searches if self._site.holds(s.form.action)]
        rich = any(not sighting.keywords_only for sighting in searches)
        limit = _PAGES_WITH_A_FORM if rich else _PAGES_WITH_A_BOX
        limit = limit if searches else _PAGES_WITH_NO_SEARCH
        if self.pages >= max(limit, _LIKELY_PAGES):
            return []
        floor = LIKELY if self.pages >= limit else -1.0 if searches else float("-inf")
        first = self._frontier.pop(floor, last_resort=not rich)
        if first is None or first.score >= LIKELY or first.last_resort:
            return [first] if first else []
        others = (self._frontier.pop(floor, last_resort=False) for _ in range(_AT_ONCE - 1))
        return [first, *filter(None, others)]

    async def _try_fetch(self, link: Link) -> Page | None:
        try:
            return await self._fetch(link)
        except FetchError as error:
            if link.score >= LIKELY:
                self.obstacles.append(f"{without_secrets(link.url)} was not read: {error}")
            return None

    async def _try_read(self, link: Link, page: Page) -> None:
        try:
            await self._read(link, page)
        except (FetchError, PageTooLargeError) as error:
            self.obstacles.append(f"{without_secrets(link.url)} was not read: {error}")

    async def _fetch(self, link: Link) -> Page:
        self.pages += 1
        self._frontier.visited(link.url)
        page = await self._visit.get(link.url)
        for _ in range(_TRIES if link.score >= LIKELY else 0):
            if page.status >= 400 or not _is_error(page.document):
                break
            page = await self._visit.get(link.url, fresh=True)
        if page.status >= 400:
            blocked = ResultReader().read(page.document).answer is Answer.BLOCKED
            why = ", and turns robots away" if blocked else ""
            raise FetchError(f"it answers with status {page.status}{why}")
        if "html" not in page.exchange.content_type:
            raise FetchError("it is not a web page")
        return page

    async def _read(self, link: Link, page: Page | None = None) -> None:
        page = page or await self._fetch(link)
        fragment = urlsplit(link.url).fragment
        url = f"{page.url.partition('#')[0]}#{fragment}" if fragment else page.url
        if url != link.url and self._frontier.visited(url):
            return
        document, found = page.document, signatures(page.document, link.score >= LIKELY)
        drawn = page.scripted and (link.score >= LIKELY or is_shell(document))
        if drawn or not found <= self._signatures.keys():
            # The link's own address: a redirect may be what opens the session.
            document, met = await self._render(link.url)
            for sighting in met:
                own_clock = sighting.today not in (None, self.survey.day)
                if sighting.url == link.url and not own_clock:
                    sighting.fingerprint = fingerprint(page.document, sighting.form)
            for signature in found:
                self._signatures.setdefault(signature, [s for s in met if _has(s.form, signature)])
        for signature in found:
            for sighting in self._signatures[signature]:
                sighting.pages.add(path_of(url))
        self.survey.home_text = self.survey.home_text or shown(document.root)[:_TEXT_KEPT]
        self._frontier.add(document, link.depth)
        if not any(path_of(url) in s.pages and not s.keywords_only for s in self.survey.searches):
            await self._meet_terms(link, document)

    async def _render(self, url: str) -> tuple[Document, list[Sighting]]:
        try:
            response = await self._runtime.fetcher.render(self._site, url)
        except BrowserError:
            response = await self._runtime.fetcher.render(self._site, url)
        assert isinstance(response, TextResponse)
        document = parse(response.text, response.url)
        text, met = shown(document.root)[:_TEXT_KEPT], []
        for form in response.meta["forms"]:
            if form.fields:
                name = form_id(self._site.name, form, response.url)
                sighting = Sighting(name, url, form, text, response.meta["page_date"])
                met.append(self.survey.sightings.setdefault(name, sighting))
                met[-1].pages.add(path_of(response.url))
        return document, met

    async def _meet_terms(self, link: Link, document: Document) -> None:
        if self.terms or (terms := terms_on(document)) is None:
            return
        self.terms = terms
        if self._job.accept_terms:
            behind = await self._visit.browse(Load(link.url), *terms.acceptance)
            await self._visit.adopt_browser_cookies()
            await self._visit.leave_browser()
            await self._read(Link(behind.url, link.depth, LIKELY))

    def _seed_is_search(self) -> bool:
        """Whether the user pointed at a search page or its results, and not at a home page."""
        seed = urlsplit(self._site.url)
        path = _LANGUAGE_FOLDER.sub("", path_of(self._site.url)).strip("/#!")
        page = path.rpartition("/")[2].partition(".")[0]
        if not seed.query and (not path or phrases("links", "homes").equal(page)):
            return False
        named = phrases("links", "search").within(f"{path} {seed.query}")
        own = [s for s in self.survey.searches if path_of(s.form.action) == path_of(self._site.url)]
        return any(s.filters >= 3 for s in self.survey.searches) or bool(
            own or (named and self.survey.searches)
        )


def _is_error(document: Document) -> bool:
    """Some servers send their error page with status 200."""
    return is_shell(document) and ResultReader().read(document).answer is Answer.ERROR


def _has(form: Form, signature: tuple[str, ...]) -> bool:
    return {field.name or field.id for field in form.fields} == set(signature[1:])
