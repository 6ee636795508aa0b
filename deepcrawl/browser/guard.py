"""Holds every request of the browser to the host policy, and keeps pages from writing."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Page, WebSocketRoute

from deepcrawl.browser.assets import Assets
from deepcrawl.errors import DeepcrawlError, RefusedError
from deepcrawl.lexicon import phrases
from deepcrawl.navigation.policy import HostPolicy
from deepcrawl.navigation.site import Site
from deepcrawl.submission.exchange import Sent

_ASSETS = frozenset({"Script", "Stylesheet"})
_DECORATION = frozenset({"Image", "Font"})
_DATA = frozenset({"Document", "XHR", "Fetch", "EventSource", "Preflight"})
_REPEATABLE = frozenset({"Document", "XHR", "Fetch"})
_LOST = ("ConnectionClosed", "ConnectionReset", "ConnectionRefused", "TimedOut", "Failed")
_MOST_REPEATS = 15  # Chromium gives up after 20 redirects
_MUTATION = re.compile(rb'"query"\s*:\s*"(?:\s|\\n)*mutation\b')


@dataclass
class Permit:
    """What one tab may do, and what it was refused."""

    site: Site
    decorated: bool = False  # images and fonts are loaded
    acting: bool = False  # we are working a control, so the page may post a form
    instructed: bool = False  # a wrapper names what is done, so it may write
    search_path: str | None = None  # of the form that is being worked, which only reads
    refusals: list[DeepcrawlError] = field(default_factory=list)
    turned_back: DeepcrawlError | None = None  # the refusal of the tab's own navigation
    stand_in: Callable[[Sent], str | None] | None = None  # answers a script in the site's place

    def clear(self) -> None:
        self.refusals.clear()
        self.turned_back = None


class Guard:
    """One for a browser. At that level CDP sees redirect hops, frames, pop-ups and workers."""

    def __init__(self, session: CDPSession, policy: HostPolicy) -> None:
        self._session = session
        self._policy = policy
        self._by_context: dict[str, Permit] = {}
        self._by_frame: dict[str, Permit] = {}
        self._inner_frames: set[str] = set()
        self._assets = Assets()
        self._repeats: dict[str, int] = {}

    @classmethod
    async def watching(cls, browser: Browser, policy: HostPolicy) -> Guard:
        guard = cls(await browser.new_browser_cdp_session(), policy)
        guard._session.on("Fetch.requestPaused", guard._decide)
        await guard._session.send("Fetch.enable")
        return guard

    async def grant(self, context: BrowserContext, permit: Permit) -> Page:
        """Put a context under the permit, and open its page."""

        async def connect(socket: WebSocketRoute) -> None:  # the Fetch domain does not see these
            try:
                await self._policy.admit(permit.site, re.sub("^ws", "http", socket.url))
            except DeepcrawlError as refusal:
                permit.refusals.append(refusal)
                await socket.close()
            else:
                socket.connect_to_server()

        await context.route_web_socket(re.compile(""), connect)
        page = await context.new_page()
        session = await context.new_cdp_session(page)
        target = (await session.send("Target.getTargetInfo"))["targetInfo"]
        self._by_context[target["browserContextId"]] = self._by_frame[target["targetId"]] = permit
        session.on("Page.frameAttached", lambda e: self._attach(e["frameId"], permit))
        session.on("Page.frameDetached", lambda e: self._detach(e["frameId"]))
        await session.send("Page.enable")
        context.once("close", lambda _: self._forget(permit))
        return page

    def _attach(self, frame: str, permit: Permit) -> None:
        self._by_frame[frame] = permit
        self._inner_frames.add(frame)

    def _detach(self, frame: str) -> None:
        self._by_frame.pop(frame, None)
        self._inner_frames.discard(frame)

    def _forget(self, permit: Permit) -> None:
        self._by_context = {k: p for k, p in self._by_context.items() if p is not permit}
        self._by_frame = {k: p for k, p in self._by_frame.items() if p is not permit}

    async def _decide(self, event: dict[str, Any]) -> None:
        reply = {"requestId": event["requestId"]}
        with suppress(Error):  # the page has gone, and its request with it
            permit = await self._permit_of(event.get("frameId", ""))
            if "responseStatusCode" in event or "responseErrorReason" in event:
                if event["resourceType"] in _ASSETS:
                    await self._keep(event, permit)
                else:
                    await self._pass_or_repeat(event, permit)
            elif permit and (answer := _stand_in(permit, event)):
                await self._session.send("Fetch.fulfillRequest", {**reply, **answer})
            elif permit and await self._allows(permit, event):
                await self._let_through(event, permit)
            else:
                # An aborted navigation leaves the page as it was; a blocked one fails at once.
                reason = "Aborted" if not permit or permit.acting else "BlockedByClient"
                await self._session.send("Fetch.failRequest", {**reply, "errorReason": reason})

    async def _let_through(self, event: dict[str, Any], permit: Permit) -> None:
        reply, kind = {"requestId": event["requestId"]}, event["resourceType"]
        kept = self._assets.answer(permit.site.name, event["request"]["url"])
        if kind in _ASSETS and kept:
            await self._session.send("Fetch.fulfillRequest", {**reply, **kept})
        else:
            watched = {"interceptResponse": kind in _REPEATABLE or kind in _ASSETS}
            await self._session.send("Fetch.continueRequest", {**reply, **watched})

    async def _keep(self, event: dict[str, Any], permit: Permit | None) -> None:
        reply, headers = {"requestId": event["requestId"]}, _response_headers(event)
        if permit and Assets.may_keep(event.get("responseStatusCode", 0), headers):
            with suppress(Error):  # a body that broke off
                got = await self._session.send("Fetch.getResponseBody", reply)
                if got["base64Encoded"]:
                    url = event["request"]["url"]
                    self._assets.keep(permit.site.name, url, headers, got["body"])
        await self._session.send("Fetch.continueRequest", reply)

    async def _pass_or_repeat(self, event: dict[str, Any], permit: Permit | None) -> None:
        """A 307 to its own address has the browser send a failed request again, at the host's
        pace, while the page that waits for it notices nothing."""
        reply, sent = {"requestId": event["requestId"]}, _sent(event["request"])
        headers = _response_headers(event)
        tried = self._repeats.pop(request := event.get("networkId", ""), 0)
        most: int | None = 0
        if "responseStatusCode" in event:
            status, wait = event["responseStatusCode"], headers.get("retry-after", "")
            most = self._policy.answered(sent.url, status, wait)
        elif event["responseErrorReason"] in _LOST:
            most = self._policy.failed(sent.url)
        may_write = permit is None or (permit.instructed and sent.method != "GET")
        if not may_write and tried < (_MOST_REPEATS if most is None else most):
            self._repeats[request] = tried + 1
            again = _answer(sent, 307, {"location": sent.url}, "")
            await self._session.send("Fetch.fulfillRequest", {**reply, **again})
        else:
            await self._session.send("Fetch.continueRequest", reply)

    async def _permit_of(self, frame: str) -> Permit | None:
        if frame in self._by_frame:
            return self._by_frame[frame]
        try:
            found = await self._session.send("Target.getTargetInfo", {"targetId": frame})
        except Error:
            return self._by_frame.get(frame)
        return self._by_context.get(found["targetInfo"].get("browserContextId", ""))

    async def _allows(self, permit: Permit, event: dict[str, Any]) -> bool:
        kind, sent = event["resourceType"], _sent(event["request"])
        asset = kind in _ASSETS or (kind in _DECORATION and permit.decorated)
        # Chromium reports a worker's script as "Other".
        if not (asset or kind in _DATA or kind == "Other"):
            return False
        try:
            _refuse_writes(permit, kind, sent)
            await self._policy.admit(permit.site, sent.url, asset=asset)
            if kind in _DATA:
                await self._policy.turn(permit.site, sent.url)
        except DeepcrawlError as refusal:
            if kind in _DATA:
                permit.refusals.append(refusal)
            if kind == "Document" and event["frameId"] not in self._inner_frames:
                permit.turned_back = refusal
            return False
        return True


def _sent(request: dict[str, Any]) -> Sent:
    headers = {name.lower(): value for name, value in request["headers"].items()}
    body = b"".join(b64decode(e.get("bytes", "")) for e in request.get("postDataEntries", ()))
    return Sent(request["method"], request["url"], headers, body)


def _response_headers(event: dict[str, Any]) -> dict[str, str]:
    return {header["name"].lower(): header["value"] for header in event.get("responseHeaders", ())}


def _stand_in(permit: Permit, event: dict[str, Any]) -> dict[str, Any] | None:
    if permit.stand_in is None or event["resourceType"] not in ("XHR", "Fetch"):
        return None
    sent = _sent(event["request"])
    if (text := permit.stand_in(sent)) is None:
        return None
    return _answer(sent, 200, {"content-type": "application/json; charset=utf-8"}, text)


def _answer(sent: Sent, status: int, headers: dict[str, str], text: str) -> dict[str, Any]:
    headers = headers | {
        "access-control-allow-origin": sent.headers.get("origin", "*"),
        "access-control-allow-credentials": "true",
    }
    return {
        "responseCode": status,
        "responseHeaders": [{"name": name, "value": value} for name, value in headers.items()],
        "body": b64encode(text.encode()).decode(),
    }


def _refuse_writes(permit: Permit, kind: str, sent: Sent) -> None:
    if kind in _ASSETS or kind in _DECORATION or (permit.instructed and permit.acting):
        return
    path, reads = urlsplit(sent.url).path, sent.method in ("GET", "HEAD", "OPTIONS")
    unasked = not permit.acting and kind == "Document"
    named = phrases("links", "writing_paths").within(path)
    named &= path != permit.search_path and not phrases("links", "reading_paths").within(path)
    if (
        (named and not phrases("links", "search").within(path) and not (reads and unasked))
        or (not reads and (sent.method != "POST" or unasked))
        or _MUTATION.search(sent.body)
    ):
        raise RefusedError(f"a {sent.method} to {path} could change something")
