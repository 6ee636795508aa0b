"""Two windows: the site, and a panel that the site's scripts cannot read."""

import asyncio
from contextlib import suppress
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, Error, Page

from deepcrawl import USER_AGENT
from deepcrawl.errors import DeepcrawlError, FetchError
from deepcrawl.navigation.site import Site
from deepcrawl.oxpath.browsing.snapshot import read_snapshot, snapshot_script
from deepcrawl.oxpath.evaluation.view import View
from deepcrawl.oxpath.recording.changes import CHANGES
from deepcrawl.oxpath.recording.draft import Draft
from deepcrawl.oxpath.wrapper import Wrapper
from deepcrawl.results.document import Element

Message = dict[str, Any]

_PANEL_WIDTH = 600
_PREVIEW_ROWS = 5
_MOST_OUTLINES = 1000  # of one kind
_HINTS = {
    "": "Fill in the form and search, as you usually would. Then point at a record.",
    "browse": "Browse to see what matches on other pages. That is not recorded.",
    "record": "Click anywhere in one record on the page.",
    "value": "Click each value that you want, in any record.",
    "next": "Click the link or button that leads to the next page.",
}


class Recorder:
    def __init__(self, site: Site, target: Path, page: Page, panel: Page) -> None:
        self.page = page
        self.panel = panel
        self.draft = Draft(str(site))
        self.saved = ""  # the text that was last written
        self._target = target
        self._mode = ""  # what the next click points at
        self._said = ""
        self._view: View | None = None
        self._typing = False  # the latest part is a box that the user may still be typing in
        self._messages: asyncio.Queue[Message | None] = asyncio.Queue()

    @classmethod
    async def open(cls, browser: Browser, site: Site, target: Path, **options: Any) -> Recorder:
        """`options` are Playwright's for the site's context."""
        context = await browser.new_context(user_agent=USER_AGENT, no_viewport=True, **options)
        page, panel = await context.new_page(), await browser.new_page(no_viewport=True)
        await _side_by_side(page, panel)
        recorder = cls(site, target, page, panel)
        await recorder._connect()
        try:
            await recorder.page.goto(site.url, wait_until="domcontentloaded")
        except Error as error:
            cause = error.message.splitlines()[0].partition(": ")[2].partition(" at ")[0]
            raise FetchError(f"{site} cannot be reached: {cause}") from None
        return recorder

    async def run(self) -> None:
        """Until either window is closed. Messages are taken one at a time, in their order."""
        while (message := await self._messages.get()) is not None:
            try:
                self._take(message)
            except DeepcrawlError as error:
                self._said = str(error)
            if self._messages.empty():
                await self._show()

    def save(self) -> None:
        text = str(self.draft)
        Wrapper(text)
        try:
            self._target.parent.mkdir(parents=True, exist_ok=True)
            self._target.write_text(text, encoding="utf-8")
        except OSError as error:
            raise DeepcrawlError(f"{self._target} cannot be written: {error.strerror}.") from None
        self.saved, self._said = text, f"Saved to {self._target}. Close the window to end."

    async def _connect(self) -> None:
        folder = files(__package__)
        watcher = (folder / "watcher.js").read_text(encoding="utf-8")

        def from_site(source: dict[str, Any], message: Message) -> None:
            # The site's scripts can call this too, so it takes none of the panel's commands.
            if source["frame"] is self.page.main_frame and isinstance(message, dict):
                self._messages.put_nowait({"type": "page", "message": message})

        await self.page.expose_binding("__oxpathReport", from_site)
        await self.page.add_init_script(f"({watcher})({snapshot_script()})")
        await self.panel.expose_function("command", lambda sent: self._messages.put_nowait(sent))
        await self.panel.set_content((folder / "panel.html").read_text(encoding="utf-8"))
        for window in (self.page, self.panel):
            window.on("close", lambda _: self._messages.put_nowait(None))

    def _take(self, message: Message) -> None:
        draft = self.draft
        if message["type"] == "page":
            with suppress(KeyError, ValueError, TypeError, IndexError):  # not the watcher's
                self._observe(message["message"])
            return
        self._said = ""
        match message:
            case {"type": "mode", "kind": kind}:
                self._mode = "" if kind == self._mode else kind
            case {"type": "save"}:
                self.save()
            case {"type": "grows", "value": grows}:
                draft.grows = grows
            case {"type": "choose", "part": number, "value": chosen} if number < len(draft.parts):
                draft.parts[number].chosen = chosen
            case {"type": "rename", "part": number, "value": name} if number < len(draft.parts):
                draft.rename(draft.parts[number], name)
            case {"type": "remove", "part": number} if number < len(draft.parts):
                del draft.parts[number]
                self._typing = False

    def _observe(self, message: Message) -> None:
        is_recording = not self.draft.of_kind("record", "next")
        text = None if message.get("text") is None else str(message["text"])
        if message["type"] == "retype":
            if is_recording and self._typing:
                self.draft.retype(text)
            return
        taken = read_snapshot(message["page"])
        view = self._view = View(taken.document, taken.looks)
        if taken.acted is None:
            return
        self._said = ""
        if message["type"] == "point" and self._mode:
            self.draft.point(self._mode, taken.acted, view)
            self._mode = "" if self._mode == "next" else "value"
        elif is_recording and message["event"] in ("", "click", "check", "uncheck", "pressenter"):
            self.draft.act(taken.acted, view, message["event"], text)
            self._typing = not message["event"]

    async def _show(self) -> None:
        draft, view = self.draft, self._view
        matches, rows = (draft.matches(view), draft.preview(view)) if view else ({}, [])
        places = {
            kind: list(map(_place, found[:_MOST_OUTLINES])) for kind, found in matches.items()
        }
        is_browsing = bool(draft.of_kind("record", "next"))
        parts = draft.of_kind("action", "next", "record", "value")
        panel = {
            "mode": self._mode,
            "said": self._said or _HINTS[self._mode or "browse" * is_browsing],
            "text": str(draft),
            "parts": [asdict(part) | {"number": draft.parts.index(part)} for part in parts],
            "grows": draft.grows,
            "changes": len(CHANGES),
            "rows": rows[:_PREVIEW_ROWS],
            "count": len(rows),
        }
        page = {"pointing": bool(self._mode), "typing": self._typing, "places": places}
        with suppress(Error):  # the page is on its way to another, which will report
            await self.page.evaluate("state => __oxpathShow(state)", page)
        with suppress(Error):  # it has been closed
            await self.panel.evaluate("state => show(state)", panel)


async def _side_by_side(page: Page, panel: Page) -> None:
    """On a small screen the panel overlaps the site, which at a phone's width is another page."""
    width, height = await page.evaluate("[screen.availWidth, screen.availHeight]")
    for window, left, wide in (
        (page, 0, min(max(width - _PANEL_WIDTH, 1024), 1280)),
        (panel, min(width - _PANEL_WIDTH, 1280), _PANEL_WIDTH),
    ):
        session = await window.context.new_cdp_session(window)
        number = (await session.send("Browser.getWindowForTarget"))["windowId"]
        bounds = {"left": left, "top": 0, "width": wide, "height": height}
        await session.send("Browser.setWindowBounds", {"windowId": number, "bounds": bounds})


def _place(element: Element) -> list[int]:
    line = [element, *element.iterancestors()][-2::-1]
    return [1 + sum(1 for _ in node.itersiblings("*", preceding=True)) for node in line]
