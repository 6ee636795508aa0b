"""The user's own login to a site: a Playwright storage-state file."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, Error

from deepcrawl import USER_AGENT
from deepcrawl.errors import InputError
from deepcrawl.navigation.site import Site


async def watch_login(browser: Browser, site: Site) -> dict[str, Any]:
    """Show the site until the user closes its window. They steer, so no guard applies."""
    # Some sites tie a session to the agent that opened it.
    context = await browser.new_context(user_agent=USER_AGENT, no_viewport=True)
    page = await context.new_page()
    try:
        await page.goto(site.url, wait_until="commit")
        await page.wait_for_event("close", timeout=0)
        return dict(await context.storage_state(indexed_db=True))
    except Error as error:
        raise InputError(f"No login was saved: {error.message.splitlines()[0]}") from None


def write_login(path: Path, state: dict[str, Any], site: Site) -> None:
    own = own_part(state, site)
    if not any(own.values()):
        raise InputError(f"No login was saved: {site.name} left nothing in the browser.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    path.chmod(0o600)
    path.write_text(json.dumps(own), encoding="utf-8")


def read_login(path: str, site: Site) -> dict[str, Any]:
    try:
        state = own_part(json.loads(Path(path).expanduser().read_bytes()), site)
    except OSError as error:
        raise InputError(f"The login file {path} cannot be read: {error.strerror}.") from None
    except ValueError, TypeError, KeyError, AttributeError:
        raise InputError(
            f"The login file {path} is no browser state. `deepcrawl login URL` makes one."
        ) from None
    if not any(state.values()):
        raise InputError(f"The login file {path} holds nothing for {site.name}.")
    return state


def own_part(state: dict[str, Any], site: Site) -> dict[str, Any]:
    """Only what belongs to the site: a browser's state may hold logins to others."""
    hosts = {urlsplit(site.url).hostname or "", *(h.partition(":")[0] for h in site.allowed)}

    def is_own(domain: str) -> bool:
        domain = domain.lstrip(".")
        is_above = any(f".{host}".endswith(f".{domain}") for host in hosts)
        return is_above or site.holds(f"https://{domain}/")

    return {
        "cookies": [cookie for cookie in state["cookies"] if is_own(cookie["domain"])],
        "origins": [origin for origin in state.get("origins", ()) if site.holds(origin["origin"])],
    }
