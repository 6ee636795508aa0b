"""One browser tab with its own cookies: acting on it, and waiting for what follows."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from datetime import date
from typing import Any

from playwright.async_api import Browser, Dialog, Error, Frame, Page

from deepcrawl.browser.guard import Guard, Permit
from deepcrawl.browser.script import CALL, init_script
from deepcrawl.browser.traffic import Traffic
from deepcrawl.errors import BrowserError, UnfillableError
from deepcrawl.navigation.actions import Check, Choose, Click, Enter, Fill, Scroll
from deepcrawl.navigation.policy import HostPolicy
from deepcrawl.navigation.site import Site

_ANSWER_LIMIT = 45_000  # ms for an action's answer
_LOAD_LIMIT = 4_000  # ms for what a page does by itself once loaded
_PATIENCE = 15_000  # ms for a page that shows no answer while something still runs
_HORIZON = 1_200  # ms: a longer timer hides a toast or gives up on a request
_OPENING = 3.0  # s for another tab or frame to be heard of
_HUNG = 120.0
_MAX_HOPS = 10
_TODAY = "(now => [now.getFullYear(), now.getMonth(), now.getDate()])(new Date())"
_TEXT_LENGTH = "document.body?.innerText.length ?? 0"
_FRAMES_BY_SIZE = """[...document.querySelectorAll("iframe, frame")]
  .sort((a, b) => b.offsetWidth * b.offsetHeight - a.offsetWidth * a.offsetHeight)
  .map((frame) => frame.src)"""
_LEFT = ("context was destroyed", "was detached", "navigat", "__deepcrawl is not a function")

Gesture = Callable[[Frame], Awaitable[None]]  # an action that the caller does itself
Work = Click | Fill | Choose | Check | Enter | Scroll | Gesture


class Tab:
    def __init__(self, page: Page, permit: Permit, traffic: Traffic) -> None:
        self.page = page
        self.permit = permit
        self.traffic = traffic
        self.frame: Frame = page.main_frame  # where the last answer showed
        self.complaint = ""  # why the browser would not send the form
        self.broken = False
        self.left_by: object = None  # whoever may use the page on show again without a load
        self._useless: list[str] = []  # jobs that ran on and on and brought nothing
        self._navigated: list[Frame] = []
        self._has_navigated = asyncio.Event()
        page.on("framenavigated", self._note_navigation)
        page.on("popup", lambda popup: self._note_navigation(popup.main_frame))
        page.context.on("dialog", self._dismiss)

    @classmethod
    async def open(
        cls, browser: Browser, guard: Guard, policy: HostPolicy, permit: Permit, **options: Any
    ) -> Tab:
        """`options` are Playwright's for a context."""
        context = await browser.new_context(
            user_agent=policy.agent,
            service_workers="block",
            accept_downloads=False,
            reduced_motion="reduce",
            viewport={"width": 1280, "height": 900},
            **options,
        )
        page = await guard.grant(context, permit)
        await context.add_init_script(init_script())  # after the guard's stand-in for WebSocket
        return cls(page, permit, Traffic(context, permit.site))

    @property
    def site(self) -> Site:
        return self.permit.site

    async def reset(self) -> None:
        """Before a load: forget the last page, and close what it opened."""
        self.frame = self.page.main_frame
        self.left_by = None
        self.traffic.clear()
        self.permit.clear()
        self.complaint = ""
        async with self.watched():
            for popup in self.page.context.pages[1:]:
                await popup.close()
            if "#" in self.page.url:  # else going to another fragment would load nothing
                await self.page.goto("about:blank")

    async def arrive(self, *, decline: bool = True) -> None:
        """After a load: wait for the page's own start-up, and refuse its consent banner."""
        async with self.watched():
            await self.page.unroute_all(behavior="ignoreErrors")
            await self._run(None, limit=_LOAD_LIMIT)
            self.permit.acting = True
            if decline and (await self._call("declineConsent")).get("declined", True):
                await self._run(None, limit=_LOAD_LIMIT)

    async def perform(self, action: Work) -> str | None:
        """May give the page's HTML, which spares a trip to the browser."""
        self.traffic.documents = 0
        self.complaint = ""
        self._navigated.clear()
        self._has_navigated.clear()
        async with self.watched():
            self.permit.acting = True
            answer = await self._perform(action)
            await self._follow_answer()
        self.complaint = "" if self.traffic.documents else answer.get("complaint") or self.complaint
        if "unfillable" in answer:
            raise UnfillableError(answer["unfillable"])
        return None if self.traffic.documents else answer.get("html")

    async def offered(self, xpath: str, typed: str = "") -> list[str]:
        """A combobox's options, or a box's suggestions for what is typed."""
        async with self.watched():
            answer = await self._run("offered", xpath, typed, horizon=_HORIZON)
        return list(answer.get("texts", ()))

    async def changes(self, *, requests_only: bool) -> bool:
        """Wait while the last action could still change the page's text; whether it did."""
        async with self.watched():
            self.permit.acting = True
            answer = await self._run("awaitChange", _PATIENCE, self._useless, requests_only)
        return bool(answer.get("changed", True))

    async def enter_frame(self) -> bool:
        """Go on in the wordiest of the site's frames that the last action loaded in this one."""
        async with self.watched():
            if self.frame.page is not self.page:
                return await self._load_frame_of_popup()
            loaded = [frame for frame in self.frame.child_frames if frame in self._navigated]
            own = [frame for frame in loaded if self.site.holds(frame.url)]
            for frame in own:
                await frame.wait_for_load_state("domcontentloaded")
            sizes = {frame: await frame.evaluate(_TEXT_LENGTH) for frame in own}
            if sizes:
                self.frame = max(sizes, key=sizes.__getitem__)
                await self._run(None, limit=_LOAD_LIMIT)
        return bool(sizes)

    async def _load_frame_of_popup(self) -> bool:
        """The guard cannot tell whose a pop-up's frames are, and so lets none of them load."""
        for url in filter(self.site.holds, await self.frame.evaluate(_FRAMES_BY_SIZE)):
            await self.frame.goto(url, referer=self.frame.url, wait_until="domcontentloaded")
            await self._run(None, limit=_LOAD_LIMIT)
            return True
        return False

    async def html(self) -> str:
        async with self.watched():
            return await self.frame.content()

    async def today(self) -> date | None:
        """The day by the page's own clock, which its calendars go by."""
        with suppress(Error, ValueError, TypeError):
            year, month, day = await self.frame.evaluate(_TODAY)
            return date(year, month + 1, day)
        return None

    async def close(self) -> None:
        await self.page.context.close()

    @asynccontextmanager
    async def watched(self) -> AsyncIterator[None]:
        """Turn a crash or a hang into a BrowserError, after which the tab is not used again."""
        try:
            async with asyncio.timeout(_HUNG):
                yield
        except (Error, TimeoutError) as error:
            self.broken = True
            cause = error.message.splitlines()[0] if isinstance(error, Error) else "it hung"
            raise BrowserError(f"the browser failed: {cause}") from error
        finally:
            self.permit.acting = False

    def _note_navigation(self, frame: Frame) -> None:
        self._navigated.append(frame)
        self._has_navigated.set()

    async def _dismiss(self, dialog: Dialog) -> None:
        self.complaint = dialog.message
        with suppress(Error):
            await (dialog.accept() if dialog.type == "beforeunload" else dialog.dismiss())

    async def _perform(self, action: Work) -> dict[str, Any]:
        match action:
            case Click(xpath):
                return await self._run("click", xpath, horizon=_HORIZON)
            case Fill(xpath, text, pick, day):
                return await self._run("fill", xpath, text, pick, day, horizon=_HORIZON)
            case Choose(xpath, values):
                return await self._run("choose", xpath, list(values), horizon=_HORIZON)
            case Check(xpath, on):
                return await self._run("check", xpath, on, horizon=_HORIZON)
            case Scroll(near, inner):
                return await self._run("scrollList", near, inner, horizon=_HORIZON)
            case Enter(xpath):
                answer = await self._call("focus", xpath, horizon=_HORIZON)
                if "unfillable" not in answer:
                    await self.frame.page.keyboard.press("Enter")
                    await self._run(None)
                return answer
            case _:
                await self._call(None, horizon=_HORIZON)
                await action(self.frame)
                return await self._run(None)

    async def _follow_answer(self) -> None:
        """An answer may show in a new tab or in a frame."""
        if not self.traffic.documents or self.frame in self._navigated:
            return
        for frame in reversed(self._navigated):
            if frame.parent_frame is None and frame.page is not self.page:
                await frame.wait_for_load_state("domcontentloaded")
            if not frame.is_detached() and self.site.holds(frame.url):
                self.frame = frame
                await self._run(None, limit=_LOAD_LIMIT)
                return

    async def _run(
        self, command: str | None, *args: Any, horizon: int = 0, limit: int = _ANSWER_LIMIT
    ) -> dict[str, Any]:
        """Run a command, then wait through every request and navigation that it causes."""
        first = answer = await self._call(command, *args, horizon=horizon, limit=limit)
        for _ in range(_MAX_HOPS):
            if answer.get("elsewhere") and self.permit.acting:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._has_navigated.wait(), _OPENING)
            if not answer.get("leaving") and not self.traffic.loading:
                break
            first.pop("html", None)  # it is out of date
            if not self.traffic.loading:
                await asyncio.sleep(0.01)  # the request's event is still on its way
            await self.traffic.loaded(_ANSWER_LIMIT / 1000)
            await self.frame.wait_for_load_state("domcontentloaded")
            answer = await self._call(None, limit=_LOAD_LIMIT if self.traffic.documents else limit)
        if command:
            self._useless += first.get("unfinished", ())
        return first

    async def _call(
        self, command: str | None, *args: Any, horizon: int = 0, limit: int = 0
    ) -> dict[str, Any]:
        call = {"command": command, "args": args, "horizon": horizon, "limit": limit}
        try:
            answer: dict[str, Any] = json.loads(
                await self.frame.evaluate(CALL, {**call, "useless": self._useless})
            )
        except Error as error:
            if not any(sign in error.message for sign in _LEFT):
                raise
            return {"leaving": True}
        return answer
