"""Chooses, for each action, between a plain request and the browser."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from urllib.parse import urldefrag

from deepcrawl.errors import BrowserError, FetchError, UnfillableError
from deepcrawl.navigation.page import HttpPage
from deepcrawl.navigation.visit import Visit
from deepcrawl.oxpath.browsing.deeds import deeds_for, link_of
from deepcrawl.oxpath.browsing.native import only_sets_a_control, sent_natively
from deepcrawl.oxpath.browsing.screen import Screen
from deepcrawl.oxpath.browsing.trust import Trust
from deepcrawl.oxpath.browsing.window import Shown, Window
from deepcrawl.oxpath.evaluation.context import Context
from deepcrawl.oxpath.evaluation.linking import acts
from deepcrawl.oxpath.evaluation.plan import Act
from deepcrawl.oxpath.evaluation.preview import Preview
from deepcrawl.oxpath.evaluation.view import ROOT, NeedsBrowserError, XNode
from deepcrawl.oxpath.language import tree
from deepcrawl.results.document import Element
from deepcrawl.submission.exchange import Sent

_MOST_LOOKS = 10
_READABLE = (400, 422)  # a form that comes back with its complaints


class Browser(StrEnum):
    AUTO = "auto"
    ALWAYS = "always"
    NEVER = "never"


class StatusError(FetchError):
    def __init__(self, status: int) -> None:
        super().__init__(f"the site answers with status {status}")
        self.status = status


class Navigator:
    def __init__(self, window: Window, trust: Trust, browser: Browser, visual: bool) -> None:
        """`visual`: the wrapper asks how elements look."""
        self._window = window
        self._trust = trust
        self._browser = browser
        self._visual = visual

    async def load(self, act: Act, visit: Visit, url: str, at: Context) -> Shown:
        await self._window.hand_over_cookies()
        return await self._arrive(act, await visit.get(url), at)

    async def act(self, act: Act, screen: Screen, at: Context) -> Shown:
        step, element = act.step, at.node
        assert isinstance(step, tree.Action)
        url = link_of(step, element, screen.document)
        if url and self._follows_link(step, screen):
            await self._window.hand_over_cookies()
            return await self._arrive(act, await screen.visit.get(url, screen.document.url), at)
        deeds = deeds_for(step, element)
        if not deeds:
            return Shown(screen, element)
        if not screen.rendered and not self._minds_scripts(screen):
            if all(only_sets_a_control(deed, element) for deed in deeds):
                return Shown(replace(screen, deeds=(*screen.deeds, *deeds)), element)
            await self._window.hand_over_cookies()
            if step.what == "enterframe" and (
                url := screen.document.absolute(element.get("src", "#"))
            ):
                return await self._arrive(act, await screen.visit.get(url), at)
            if answer := await sent_natively(screen, deeds):
                return await self._arrive(act, answer, at)
        self._require_browser()
        shown = await self._window.perform(screen, deeds, _wait(act), not step.options.noback)
        if url:
            sent = shown.screen.source.sent
            followed = shown.is_new and (sent.method, sent.url) == ("GET", urldefrag(url).url)
            self._trust.links[step.at] = followed and self._trust.links.get(step.at, True)
        if shown.is_new:
            _check_status(shown.screen.source.status)
        return await self._answered(act, shown, at)

    async def prefetch(self, screen: Screen, actions: Iterable[tuple[Act, Element]]) -> None:
        """Start the requests of coming clicks. In a session, only those that end their branch."""
        await self._window.hand_over_cookies()
        for act, element in actions:
            step = act.step
            if not isinstance(step, tree.Action) or step.options.wait or step.what == "nextclick":
                continue
            if self._follows_link(step, screen) and not (
                acts(act.following) and screen.visit.cookies
            ):
                with suppress(UnfillableError):  # said when its turn comes
                    if url := link_of(step, element, screen.document):
                        screen.visit.lookahead.start(
                            [Sent("GET", url, {"referer": screen.document.url})]
                        )

    def _minds_scripts(self, screen: Screen) -> bool:
        return self._browser is Browser.ALWAYS or (
            screen.scripted and self._browser is Browser.AUTO
        )

    def _follows_link(self, step: tree.Action, screen: Screen) -> bool:
        if step.what in ("movetohref", "movetoframe") or not self._minds_scripts(screen):
            return True
        return self._browser is Browser.AUTO and self._trust.links.get(step.at, False)

    def _require_browser(self) -> None:
        if self._browser is Browser.NEVER:
            raise BrowserError("it takes a browser, which -a browser=never rules out")

    async def _arrive(self, act: Act, page: HttpPage, at: Context) -> Shown:
        _check_status(page.status)
        fetched = Shown(Screen.of(page), None, True)
        screen, preview = fetched.screen, None
        renders = self._browser is Browser.ALWAYS
        if not renders and (self._visual or self._minds_scripts(screen)):
            preview = await self._preview(act, fetched, at)
            renders = preview is None or (
                self._minds_scripts(screen) and self._trust.needs_rendering(act, screen, preview)
            )
        if not renders:
            if wait := _wait(act):
                await asyncio.sleep(wait)
            return fetched
        self._require_browser()
        rendered = Shown(await self._window.render(screen, _wait(act)), None, True)
        rendered = await self._answered(act, rendered, at)
        if preview and (in_browser := await self._preview(act, rendered, at)):
            self._trust.compare(act, screen, preview, in_browser)
        return rendered

    async def _answered(self, act: Act, shown: Shown, at: Context) -> Shown:
        """While the page has nothing for the wrapper, wait for what is still running."""
        for _ in range(_MOST_LOOKS if act.following else 0):
            preview = await self._preview(act, shown, at)
            if not preview or not preview.is_empty:
                break
            if faults := await self._window.faults():
                raise FetchError(faults[-1])
            if (later := await self._window.await_change(shown)) is None:
                break
            shown = later
        return shown

    async def _preview(self, act: Act, shown: Shown, at: Context) -> Preview | None:
        """None if only a browser can tell."""
        try:
            return await Preview.of(act.following, shown.screen, *continuations(act, shown, at))
        except NeedsBrowserError:
            return None


def continuations(act: Act, shown: Shown, at: Context) -> list[XNode]:
    """The node at which evaluation goes on, if there is one."""
    if isinstance(act.step, tree.Doc) or act.step.absolute or act.step.what == "enterframe":
        return [ROOT]
    found = at.counterpart(shown.screen) if shown.acted is None else shown.acted
    return [] if found is None else [found]


def _wait(act: Act) -> float:
    return float(act.step.options.wait or 0)


def _check_status(status: int) -> None:
    if status >= 400 and status not in _READABLE:
        raise StatusError(status)
