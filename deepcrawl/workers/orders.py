"""An order: one site to crawl, as it travels through the queue."""

from collections.abc import Mapping
from typing import TypedDict
from urllib.parse import quote
from uuid import uuid4

from deepcrawl.errors import InputError
from deepcrawl.items import now
from deepcrawl.job import Job
from deepcrawl.navigation.site import Site

_NEED_A_FEED = ("summary", "plan", "only", "require")


class Order(TypedDict):
    arguments: dict[str, str]
    slot: str  # tells a second delivery of this order from a later order for the same site


class Receipt(TypedDict):
    state: str  # finished or failed
    records: int
    problems: list[str]


def orders_for(arguments: Mapping[str, str]) -> list[Order]:
    """One for each seed."""
    if name := next((name for name in _NEED_A_FEED if name in arguments), None):
        raise InputError(f"-a {name}= is not for workers, which write only to the store.")
    if not (sites := Job.parse(arguments).sites):
        raise InputError("Name the sites with -a url=URL or -a seeds=FILE.")
    shared = {name: value for name, value in arguments.items() if name != "seeds"}
    slot = f"queued {now()} {uuid4().hex[:8]}"
    return [Order(arguments=shared | {"url": _as_typed(site)}, slot=slot) for site in sites]


def _as_typed(site: Site) -> str:
    scheme, _, rest = site.url.partition("://")
    if site.credentials:
        rest = f"{':'.join(quote(part, safe='') for part in site.credentials)}@{rest}"
    return rest if site.scheme_guessed else f"{scheme}://{rest}"
