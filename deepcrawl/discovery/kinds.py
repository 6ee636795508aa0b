"""Which forms are searches. A model weighs the evidence; vetoes and doubt overrule it."""

from __future__ import annotations

import math
from collections.abc import Mapping

from deepcrawl.discovery.kinds_evidence import evidence
from deepcrawl.discovery.kinds_vetoes import veto
from deepcrawl.models import Weights
from deepcrawl.schema.integration import Schema
from deepcrawl.schema.model import Kind
from deepcrawl.schema.tokens import ControlToken

# How sure the model must be, by whether the method is GET and whether the button says "search".
_SURE = {(True, True): 0.2, (True, False): 0.5, (False, True): 0.5, (False, False): 0.65}
_SIGNS_OF_A_SEARCH = {
    "button: search": "its button searches",
    "input: search": "it has a search box",
    "action: search": "it is sent to a search page",
    "form: search": "its markup calls it a search",
    "labels: search": "its labels speak of searching",
    "names: search": "its fields are named for searching",
    "a journey": "it asks for the dates of a journey",
    "role: operator": "it asks how to match a value",
    "a range": "it asks for a range of values",
    "an option for all": "its lists choose among all rows",
    "role: sort": "it sorts a list",
    "role: page_size": "it pages a list",
    "asks: keyword": "it asks for keywords",
    "asks: make": "it asks which make to show",
    "asks: radius": "it asks how far to look",
    "hidden: search": "its markup calls it a search",
    "around: search": "its markup calls it a search",
    "heading: search": "its heading speaks of searching",
    "text: search": "its text speaks of searching",
    "page: search": "its page is a search page",
}
# "Search" is also the button of a form that finds your account, to send you a new password.
_SIGNS_OF_MORE = {"input: textarea"} | {
    f"{zone}: {cue}"
    for zone in ("action", "form", "heading", "context", "text", "page")
    for cue in ("recovery", "mailing_list", "order")
}
_SHAPES_OF_A_QUERY = {"a journey", "a range", "a filter and a sort", "role: operator"}
_PERSONAL = {f"asks: {what}" for what in ("person", "name_part", "street", "email", "phone")} | {
    "labels: account",
    "button: send",
}
_READS_LIKE = {
    Kind.LOGIN: "it reads like a login",
    Kind.REGISTRATION: "it reads like a registration",
    Kind.RECOVERY: "it reads like a password recovery",
    Kind.CONTACT: "it reads like a message to the site",
    Kind.MAILING_LIST: "it reads like a subscription",
    Kind.ORDER: "it reads like an order",
    Kind.OTHER: "nothing shows that it searches",
}


def kind_of(
    schema: Schema, button: ControlToken | None, weights: Mapping[Kind, Weights]
) -> tuple[Kind, str]:
    """The form's kind, and why, as a clause."""
    found = evidence(schema, button)
    chances = _chances(found, weights)
    other = max(_READS_LIKE, key=chances.__getitem__)
    if vetoed := veto(schema, button, found):
        unlike_any = chances[Kind.SEARCH] > chances[other]
        return vetoed.kind or (Kind.OTHER if unlike_any else other), vetoed.reason
    sign = next((reason for name, reason in _SIGNS_OF_A_SEARCH.items() if name in found), None)
    if found >= {"button: search", "caption: search"} and found.isdisjoint(_SIGNS_OF_MORE):
        return Kind.SEARCH, _SIGNS_OF_A_SEARCH["button: search"]
    is_get = "method: GET" in found
    shapes = _SHAPES_OF_A_QUERY if is_get else {"a journey"}
    if found & shapes and found.isdisjoint(_SIGNS_OF_MORE | _PERSONAL):
        return Kind.SEARCH, sign or "it filters a list"
    if (sign or is_get) and chances[Kind.SEARCH] >= _SURE[is_get, "button: search" in found]:
        return Kind.SEARCH, sign or "it only asks for a page, by GET"
    if chances[Kind.SEARCH] > chances[other]:
        return Kind.OTHER, "it may be a search, but it may also change something"
    return other, _READS_LIKE[other]


def _chances(found: set[str], weights: Mapping[Kind, Weights]) -> dict[Kind, float]:
    scores = {kind: math.fsum(each.get(f, 0) for f in found) for kind, each in weights.items()}
    top = max(scores.values())
    odds = {kind: math.exp(score - top) for kind, score in scores.items()}
    return {kind: each / sum(odds.values()) for kind, each in odds.items()}
