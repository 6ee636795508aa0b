"""Finding and starting Chromium."""

import shutil
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, BrowserType, Error

from deepcrawl.errors import BrowserMissingError

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")  # lighter, but with no window
# Chromium keeps only the last such list, so this one repeats what we need of Playwright's.
_FEATURES_OFF = (
    # The address bar's own pages cost most of a second of CPU for each new context.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI"),
    *("WebUIReloadButton", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
    # These make requests of their own.
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "OptimizationHints", "MediaRouter"),
    *("NetworkTimeServiceQuerying", "PreconnectToSearch", "AimEnabled", "LensOverlay"),
    *("AutofillServerCommunication", "Translate"),
    # These get in the way of automation.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("ThirdPartyStoragePartitioning", "AvoidCorsURLLoaderRestartOnRedirect"),
)
_FLAGS = (
    f"--disable-features={','.join(_FEATURES_OFF)}",
    "--disable-gpu",
    "--disable-quic",
    # WebRTC opens sockets that no request interception sees.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_HOW_TO_GET_ONE = (
    "Install one with `python -m playwright install chromium` or your system's package manager "
    "(`apt-get install chromium`), or name one with -s DEEPCRAWL_CHROMIUM=PATH."
)


def find_chromium(setting: str | None = None, *, headless: bool = True) -> str | None:
    """The Chromium that the setting names, else one on PATH; None leaves it to Playwright."""
    if not setting:
        commands = (*_SHELLS, *_COMMANDS) if headless else _COMMANDS
        return next(filter(None, map(shutil.which, commands)), None)
    if found := shutil.which(Path(setting).expanduser()):
        return found
    raise BrowserMissingError(f"There is no Chromium at {setting}. {_HOW_TO_GET_ONE}")


async def launch(chromium: BrowserType, setting: str | None = None, **options: Any) -> Browser:
    """Start Chromium; `options` are Playwright's launch options."""
    options["args"] = [*_FLAGS, *options.get("args", ())]
    options["executable_path"] = find_chromium(
        setting or options.get("executable_path"), headless=options.get("headless", True)
    )
    try:
        # Ctrl-C is ours to handle: the pages in flight finish first.
        return await chromium.launch(**{"handle_sigint": False, "handle_sigterm": False, **options})
    except Error as error:
        if "Executable doesn't exist" in error.message:
            raise BrowserMissingError(f"No Chromium was found. {_HOW_TO_GET_ONE}") from None
        if "XServer" in error.message or "X server" in error.message:
            raise BrowserMissingError("This needs a window, and there is no display.") from None
        cause = error.message.splitlines()[0]
        raise BrowserMissingError(f"Chromium did not start ({cause}). {_HOW_TO_GET_ONE}") from None
