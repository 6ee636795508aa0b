"""Finding and starting Chromium."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, BrowserType, Error

from deepcrawl.errors import BrowserMissingError

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    # WebRTC opens sockets that no request interception sees.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_HOW_TO_GET_ONE = (
    "Install one with `python -m playwright install chromium` or your system's package manager "
    "(`apt-get install chromium`), or name one with -s DEEPCRAWL_CHROMIUM=PATH."
)


def find_chromium(setting: str | None = None) -> str | None:
    """The Chromium that the setting names, else one on PATH; None leaves it to Playwright."""
    if not setting:
        return next(filter(None, map(shutil.which, _COMMANDS)), None)
    if found := shutil.which(Path(setting).expanduser()):
        return found
    raise BrowserMissingError(f"There is no Chromium at {setting}. {_HOW_TO_GET_ONE}")


async def launch(chromium: BrowserType, setting: str | None = None, **options: Any) -> Browser:
    """Start Chromium; `options` are Playwright's launch options."""
    options["args"] = [*_FLAGS, *options.get("args", ())]
    options["executable_path"] = find_chromium(setting or options.get("executable_path"))
    try:
        # Ctrl-C is ours to handle: the pages in flight finish first.
        return await chromium.launch(**{"handle_sigint": False, "handle_sigterm": False, **options})
    except Error as error:
        if "Executable doesn't exist" in error.message:
            raise BrowserMissingError(f"No Chromium was found. {_HOW_TO_GET_ONE}") from None
        cause = error.message.splitlines()[0]
        raise BrowserMissingError(f"Chromium did not start ({cause}). {_HOW_TO_GET_ONE}") from None
