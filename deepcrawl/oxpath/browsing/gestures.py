"""The actions that only a wrapper takes. A tab calls each with its frame, and waits after it."""

import asyncio
from dataclasses import dataclass

from playwright.async_api import Frame, Locator

from deepcrawl.oxpath.language.checks import HOVERS, KEY_EVENTS

_TWO_FRAMES = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
_SELECT_ALL = """box => {
  box.focus();
  if (box.select) box.select(); else getSelection().selectAllChildren(box);
}"""
_WHEEL_PIXELS = 800


@dataclass(frozen=True, slots=True)
class _OnElement:
    xpath: str

    def element(self, frame: Frame) -> Locator:
        return frame.locator(f"xpath={self.xpath}")


@dataclass(frozen=True, slots=True)
class Typing(_OnElement):
    """Key by key, over what the box holds. The box keeps the focus, and its suggestions."""

    text: str

    async def __call__(self, frame: Frame) -> None:
        await self.element(frame).evaluate(_SELECT_ALL)
        keyboard = frame.page.keyboard
        await (keyboard.type(self.text) if self.text else keyboard.press("Delete"))


@dataclass(frozen=True, slots=True)
class Event(_OnElement):
    name: str

    async def __call__(self, frame: Frame) -> None:
        element = self.element(frame)
        if self.name == "focus":
            await element.focus()
        elif self.name in KEY_EVENTS or not await self._with_mouse(element):
            await element.dispatch_event("contextmenu" if self.name == "rightclick" else self.name)
        await frame.evaluate(_TWO_FRAMES)  # scroll and intersection events come with a frame

    async def _with_mouse(self, element: Locator) -> bool:
        """The real pointer also brings :hover styles and scrolling."""
        if self.name not in (*HOVERS, "dblclick") or not await element.is_visible():
            return False
        await element.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
        await element.page.mouse.move(-1, -1)  # else it may be over the element already
        await (element.dblclick if self.name == "dblclick" else element.hover)(force=True)
        if self.name == "wheel":
            await element.page.mouse.wheel(0, _WHEEL_PIXELS)
        return True


@dataclass(frozen=True, slots=True)
class Submit(_OnElement):
    async def __call__(self, frame: Frame) -> None:
        # A field that is named "requestSubmit" would hide the form's own method.
        await self.element(frame).evaluate(
            "form => HTMLFormElement.prototype.requestSubmit.call(form)"
        )


@dataclass(frozen=True, slots=True)
class EnterFrame(_OnElement):
    async def inner(self, frame: Frame) -> Frame:
        element = await self.element(frame).element_handle()
        await element.evaluate("frame => frame.scrollIntoView()")  # it may load lazily
        inner = await element.content_frame() or frame
        await inner.wait_for_load_state("domcontentloaded")
        return inner


@dataclass(frozen=True, slots=True)
class Pause:
    seconds: float

    async def __call__(self, frame: Frame) -> None:
        await asyncio.sleep(self.seconds)
