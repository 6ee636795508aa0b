"""One evaluation of a bound wrapper against live sites."""

from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import monotonic
from uuid import uuid4

from deepcrawl.errors import (
    BrowserError,
    DeepcrawlError,
    FetchError,
    InterruptError,
    RefusedError,
    UnfillableError,
)
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.navigation.visit import Visit
from deepcrawl.oxpath.browsing.deeds import is_disabled, link_of
from deepcrawl.oxpath.browsing.navigator import Browser, Navigator, StatusError, continuations
from deepcrawl.oxpath.browsing.screen import Screen
from deepcrawl.oxpath.browsing.snapshot import questions_of
from deepcrawl.oxpath.browsing.trust import Trust
from deepcrawl.oxpath.browsing.window import Shown, Window
from deepcrawl.oxpath.evaluation import plan as ops
from deepcrawl.oxpath.evaluation.comments import parse_with_comments
from deepcrawl.oxpath.evaluation.context import Context
from deepcrawl.oxpath.evaluation.evaluator import Evaluator
from deepcrawl.oxpath.evaluation.misses import Misses
from deepcrawl.oxpath.evaluation.output import Extraction
from deepcrawl.oxpath.evaluation.planning import planned
from deepcrawl.oxpath.evaluation.preview import Preview
from deepcrawl.oxpath.evaluation.view import ROOT, NeedsBrowserError, View, XNode, is_element
from deepcrawl.oxpath.files import read_page
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.binding import is_file
from deepcrawl.oxpath.language.errors import WrapperError
from deepcrawl.results.document import parse
from deepcrawl.runtime import Runtime

Deliver = Callable[[list[Extraction]], Awaitable[None]]

_FAILURES_IN_A_ROW = 10
_BATCH = 50
_BATCH_SECONDS = 0.2


@dataclass(frozen=True, slots=True)
class Loss:
    """An action whose branch could not be followed."""

    cause: str
    url: str
    faulty: bool  # not a dead link or a rule of the site's


@dataclass
class Journey:
    """What all the evaluations of one wrapper share."""

    runtime: Runtime
    folder: Path  # for screenshots and saved pages
    browser: Browser = Browser.AUTO
    allowed: tuple[str, ...] = ()
    trust: Trust = field(default_factory=Trust)
    misses: Misses = field(default_factory=Misses)
    losses: dict[int, Loss] = field(default_factory=dict)  # one for each step, a faulty one first
    lost: Counter[int] = field(default_factory=Counter)
    pages: int = 0
    pages_in_browser: int = 0

    def lose(self, at: int, loss: Loss) -> None:
        self.lost[at] += 1
        if at not in self.losses or loss.faulty > self.losses[at].faulty:
            self.losses[at] = loss


class WrapperRun(Evaluator):
    ahead = 8

    def __init__(self, journey: Journey, expression: tree.Expression, deliver: Deliver) -> None:
        super().__init__(journey.misses)
        self.is_whole = True
        self._journey = journey
        self._plan = planned(expression)
        self._deliver = deliver
        questions = questions_of(expression)
        self._window = Window(questions)
        self._navigator = Navigator(
            self._window, journey.trust, journey.browser, any(questions.values())
        )
        self._stack = AsyncExitStack()
        self._visits: dict[str, Visit] = {}
        self._reached: set[int] = set()  # by nextclick
        self._kept: list[tuple[View, Path]] = []
        self._failures = 0
        self._whole: list[Extraction] = []
        self._due = 0.0

    async def complete(self) -> None:
        async with self._stack:
            try:
                await self.run(self._plan, Context(View(parse("", "about:blank"))))
            except NeedsBrowserError:
                raise WrapperError("Only a browser knows how a page looks, not a file.") from None
            except DeepcrawlError:
                await self._deliver(self._whole)
                raise
            await self._save_kept()
        await self._deliver([*self._whole, *self.output.waiting])

    def keep(self, view: View, suffix: str) -> str:
        path = self._journey.folder.absolute() / f"{uuid4().hex}{suffix}"
        self._kept.append((view, path))
        return str(path)

    async def act(self, act: ops.Act, context: Context) -> Context | None:
        await self._save_kept()
        # Each delivery is a transaction and a pass through the pipelines, so quick ones are joined.
        self._whole += self.output.take_whole()
        if len(self._whole) >= _BATCH or monotonic() >= self._due:
            whole, self._whole = self._whole, []
            await self._deliver(whole)
            self._due = monotonic() + _BATCH_SECONDS
        if not self._journey.runtime.fetcher.crawler.engine.running:
            raise InterruptError
        try:
            if (saved := self._saved_page(act.step)) is not None:
                return replace(context, view=saved, node=ROOT, prefix=None)
            shown = await self._take(act, context)
        except (FetchError, UnfillableError) as error:
            await self._fail(act, context, error)
            return None
        self._failures = 0
        if shown is None:
            return None
        for node in continuations(act, shown, context):
            prefix = None if node is ROOT else context.prefix
            return replace(context, view=shown.screen, node=node, prefix=prefix)
        if any(not isinstance(operator, ops.Mark) for operator in act.following):
            cause = "its element has no counterpart on the page that it led to; end it with ' /}'"
            await self._fail(act, context, UnfillableError(cause))
        return None

    async def foresee(self, select: ops.Select, context: Context, coming: list[XNode]) -> None:
        if coming and isinstance(context.view, Screen):
            try:
                preview = await Preview.of(select.following, context.view, *coming)
            except NeedsBrowserError, WrapperError:  # said when the node's turn comes
                return
            await self._navigator.prefetch(context.view, preview.actions)

    def _saved_page(self, step: tree.Action | tree.Doc) -> View | None:
        """A file is only read: none of its scripts runs, and nothing that it names is fetched."""
        match step:
            case tree.Doc(tree.Literal(url)) if is_file(url):
                self._journey.pages += 1
                return View(parse_with_comments(read_page(url), url))
        return None

    async def _take(self, act: ops.Act, at: Context) -> Shown | None:
        step, screen = act.step, at.view
        if isinstance(step, tree.Doc):
            assert isinstance(step.url, tree.Literal)
            site = Site.parse(step.url.text, self._journey.allowed)
            return self._counted(
                await self._navigator.load(act, await self._visit(site), site.url, at)
            )
        if not isinstance(screen, Screen):
            raise WrapperError('an action needs a web page; start with doc("https://…")', step.at)
        if at.node is ROOT:
            at = replace(at, node=screen.document.root)
        if not is_element(at.node):
            raise WrapperError("an action takes an element, not a text or an attribute", step.at)
        is_next, is_changing = step.what == "nextclick", step.what == "clkwithchange"
        if is_next and hash(link_of(step, at.node, screen.document)) in self._reached:
            return None
        if is_changing and is_disabled(at.node):
            return None
        shown = self._counted(await self._navigator.act(act, screen, at))
        url = shown.screen.document.url
        if is_next:
            if url.rstrip("#") == screen.document.url or hash(url) in self._reached:
                return None
            self._reached.add(hash(url))
        return None if is_changing and shown.screen.mark == screen.mark else shown

    def _counted(self, shown: Shown) -> Shown:
        self._journey.pages += shown.is_new
        self._journey.pages_in_browser += shown.is_new and shown.screen.rendered
        return shown

    async def _visit(self, site: Site) -> Visit:
        if site.name not in self._visits:
            visit = Visit(self._journey.runtime, site, f"{site.name} {uuid4().hex}")
            self._visits[site.name] = await self._stack.enter_async_context(visit)
            self._stack.callback(visit.forget_cookies)
        return self._visits[site.name]

    async def _fail(self, act: ops.Act, at: Context, error: Exception) -> None:
        step = act.step
        url = step.url.text if isinstance(step, tree.Doc) else at.view.document.url  # type: ignore[union-attr]
        is_dead = isinstance(error, StatusError) and error.status in (404, 410)
        faulty = isinstance(step, tree.Doc) or not (is_dead or isinstance(error, RefusedError))
        self._journey.lose(step.at, Loss(str(error), without_secrets(url), faulty))
        self.is_whole = False
        if isinstance(error, BrowserError):
            await self._window.close()
        self._failures += faulty and isinstance(error, FetchError)
        if self._failures >= _FAILURES_IN_A_ROW:
            raise FetchError(f"{_FAILURES_IN_A_ROW} actions in a row failed: {error}")

    async def _save_kept(self) -> None:
        while self._kept:
            view, path = self._kept.pop()
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".png" and isinstance(view, Screen):
                await self._window.photograph(view, path)
            else:
                path.write_text(view.html, encoding="utf-8")
