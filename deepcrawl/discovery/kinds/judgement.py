"""Which forms are searches. A model weighs the evidence; vetoes and doubt overrule it."""

import math
from collections.abc import Mapping

from deepcrawl.discovery.kinds.evidence import evidence
from deepcrawl.discovery.kinds.shapes import only_reads
from deepcrawl.discovery.kinds.vetoes import veto
from deepcrawl.models import Weights
from deepcrawl.schema.model import Kind
from deepcrawl.schema.tokens import ControlToken
from deepcrawl.schema.trees.integration import Schema

# How sure the model must be, by whether the method is GET and whether the button says "search".
_SURE = {(True, True): 0.2, (True, False): 0.5, (False, True): 0.5, (False, False): 0.65}
_SIGNS_OF_A_SEARCH = {
    "button: search": "its button searches",
    "input: search": "it has a search box",
    "action: search": "it is sent to a search page",
    "form: search": "its markup calls it a search",
    "labels: search": "its labels speak of searching",
    "names: search": "its fields are named for searching",
    "a comparison in a name": "its fields are named for searching",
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
# A button may say anything, in any language. It is pressed only if something else says "search".
_CALLED_A_SEARCH = {"a route", "names word: q", "role: operator", "a box to search in"} | {
    f"{zone}: search" for zone in ("action", "form", "input", "heading", "hidden", "names")
}
_LEARNED = 0.25  # the weight from which a caption's words are known to mean a search
# In the settings of a site's search, the word is in every label and address too.
_ONLY_MENTIONS = {"asks: keyword"} | {
    f"{zone}: search" for zone in ("action", "labels", "names", "text")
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
    interface = schema.interface
    if interface.fields and all(c.element in interface.of_records for _, c in interface.fields):
        return other, "it belongs to the rows of a list"
    learned = sum(weights[Kind.SEARCH].get(f, 0) for f in found if f.startswith("caption word"))
    if "an unknown caption" in found and learned < _LEARNED and found.isdisjoint(_CALLED_A_SEARCH):
        return other, "nothing shows that its button searches"
    is_get, sign = "method: GET" in found, _sign(found)
    if reason := only_reads(found):
        return Kind.SEARCH, sign or reason
    if (sign or is_get) and chances[Kind.SEARCH] >= _SURE[is_get, "button: search" in found]:
        return Kind.SEARCH, sign or "it only asks for a page, by GET"
    if chances[Kind.SEARCH] > chances[other]:
        return Kind.OTHER, "it may be a search, but it may also change something"
    return other, _READS_LIKE[other]


def _sign(found: set[str]) -> str | None:
    signs = [name for name in _SIGNS_OF_A_SEARCH if name in found]
    saved = "method: POST" in found and "button: go" in found and "sent to a search" not in found
    if saved and "a box to search in" not in found and _ONLY_MENTIONS.issuperset(signs):
        return None
    return _SIGNS_OF_A_SEARCH[signs[0]] if signs else None


def _chances(found: set[str], weights: Mapping[Kind, Weights]) -> dict[Kind, float]:
    scores = {kind: math.fsum(each.get(f, 0) for f in found) for kind, each in weights.items()}
    top = max(scores.values())
    odds = {kind: math.exp(score - top) for kind, score in scores.items()}
    return {kind: each / sum(odds.values()) for kind, each in odds.items()}
