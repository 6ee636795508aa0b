"""The user's own login to a site: a Playwright storage-state file."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from deepcrawl.errors import InputError
from deepcrawl.navigation.site import Site


def read_login(path: str, site: Site) -> dict[str, Any]:
    try:
        state = own_part(json.loads(Path(path).expanduser().read_bytes()), site)
    except OSError as error:
        raise InputError(f"The login file {path} cannot be read: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError, AttributeError):
        raise InputError(
            f"The login file {path} is no browser state. `deepcrawl login URL` makes one."
        ) from None
    if not state["cookies"] and not state["origins"]:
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
