"""How strongly a control itself says "next": by its words, signs, images and names."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from deepcrawl.lexicon import fold, phrases, table
from deepcrawl.results.document import Element
from deepcrawl.results.paging.controls import caption, hint_words
from deepcrawl.results.text import words_of

LONGEST_CAPTION = 40
_UNSPACED = re.compile("[\u0e00-\u0e7f\u1100-\u11ff\u3040-\u9fff]")


@dataclass(frozen=True)
class _Wording:
    weight: float = 0.0
    vetoed: bool = False  # it names another step: back, last, the next day


def cue_weight(element: Element, text: str) -> float:
    if len(text) > 3 and not _cue().search(text[:LONGEST_CAPTION].lower()):
        described = element.get("aria-label") or element.get("title")
        marks = f"{element.get('rel')} {element.get('class')} {_wrapper_class(element)}"
        if "next" not in marks and not (described and _wording(described).weight):
            return 0.0
    images = list(element.iter("img")) if not text else []
    said = [text, element.get("aria-label"), element.get("title")]
    said += [image.get(name) for image in images for name in ("alt", "title")]
    wordings = [_wording(words) for words in said if words]
    weight = max((wording.weight for wording in wordings), default=0.0)
    if any(wording.vetoed for wording in wordings) and _wording(text).weight < 3.5:
        return 0.0
    names = [element.get("class"), element.get("id"), element.get("name"), _wrapper_class(element)]
    if len(text) <= 3:
        names += [inner.get("class") for inner in element.iterdescendants()]
        names += [(e.get("src") or "").rpartition("/")[2][-40:] for e in (element, *images)]
    named = words_of(" ".join(filter(None, names)))
    if not hint_words("next_hints").isdisjoint(named):
        weight += 2.0 if len(text) <= 3 else 1.0 if weight else 0.5
    elif not hint_words("back_hints").isdisjoint(named) and weight < 2:
        return 0.0
    elif not text and not hint_words("arrow_hints").isdisjoint(named):
        weight += 0.8
    if "next" in (element.get("rel") or "").lower().split():
        weight += 3.0 if weight >= 2 or len(text) <= 3 else 1.0
    return weight


def is_other_step(element: Element) -> bool:
    """Whether its words name another step: back, to the end, to the next day."""
    said = (caption(element), element.get("aria-label"), element.get("title"))
    return any(_wording(words).vetoed for words in said if words)


def _wrapper_class(element: Element) -> str:
    parent = element.getparent()
    return parent.get("class") or "" if parent is not None and len(parent) == 1 else ""


@cache
def _cue() -> re.Pattern[str]:
    """A quick test that spares most links the closer look."""
    lists = ("next", "older", "more", "bare_more", "shows_more")
    signs = ("icon_names", "arrows", "double_arrows")
    starts = {word.lower()[:4] for name in lists + signs for word in table("paging")[name]}
    return re.compile("|".join(map(re.escape, sorted(starts))))


@lru_cache(maxsize=4096)
def _wording(text: str) -> _Wording:
    if len(text) > LONGEST_CAPTION:  # "Next page (Zebra...)" says where it leads
        return _wording(text.partition("(")[0]) if 0 < text.find("(") < 20 else _Wording()
    if text in hint_words("icon_names"):
        return _Wording(1.5)
    signs = text.replace(" ", "").strip("[]()\ufe0e\ufe0f")
    if signs in hint_words("arrows"):
        return _Wording(1.5)
    if signs in hint_words("double_arrows"):
        return _Wording(1.0)
    words = fold(text)
    if weight := _asks_for_more(words):
        return _Wording(weight)
    for name, weight in (("older", 3.2), ("next", 3.0), ("more", 2.5), ("bare_more", 0.9)):
        if found := phrases("paging", name).found_in(text):
            rest = words.replace(found[0], " ", 1)
            if phrases("paging", "other_steps").within(text) and name != "older":
                return _Wording(vetoed=True)
            others = [word for word in rest.split() if not word.isdigit()]
            if "pages" in others and len(others) < len(rest.split()):
                return _Wording(1.0)  # "next 10 pages" skips some
            if _UNSPACED.search(found[0]):
                return _Wording(weight if len(text) <= 12 else 0.0)
            if all(map(phrases("paging", "fillers").equal, others)):
                return _Wording(weight + 0.5 * (bool(rest.strip()) and name == "next"))
            of_rows = "(" not in text and not phrases("paging", "not_rows").within(text)
            if of_rows and words.startswith(found[0]) and len(others) < 3:
                # The site's own word for its rows: "Next 20 books", "Older changes".
                counted = len(others) < len(rest.split()) or "page" in others
                return _Wording(min(weight, 2.0 if counted else 0.8))
    return _Wording(vetoed=phrases("paging", "back").within(text))


def _asks_for_more(words: str) -> float:
    """The weight of "Load more parts" or "Show 20 more flights", whatever the rows are called."""
    plain = " ".join(word for word in words.split() if not word.isdigit())
    if len(plain.split()) > 4 or phrases("paging", "not_rows").within(plain):
        return 0.0
    if phrases("paging", "more").within(plain) and phrases("paging", "loads").within(plain):
        return 2.5
    if phrases("paging", "shows_more").within(plain):
        return 2.5 if plain != words or phrases("paging", "more").within(plain) else 0.9
    return 0.0
