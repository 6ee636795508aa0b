"""Whether a link or button could write. A record's own words, such as its title, do not count."""

import re
from collections.abc import Set
from functools import cache, lru_cache
from urllib.parse import unquote_plus, urlsplit

from deepcrawl.lexicon import Phrases, fold, phrases, table
from deepcrawl.results.document import Element, input_type
from deepcrawl.results.paging.controls import caption, is_marked_as_writing

_COMMAND_NAME = re.compile(r"action|do|cmd|command|op|act|mode|task|template|view|page|event")
_CALLED = re.compile(r"([\w$.]+)\s*\(")
_QUOTED = re.compile(r"""['"]([^'"\s]{1,200})['"]""")
_MOST_COMMAND_WORDS, _LONGEST_COMMAND = 3, 30
_DIGITS = re.compile(r"(?<![%\d])(?<!%[a-fA-F\d])\d+")  # but not those of an escape such as %20


@cache
def _acting() -> Phrases:
    words = {*table("links")["writing"], *table("links")["trading"], *table("details")["acting"]}
    return Phrases(sorted(words - set(table("details")["things"])))


def words_on(element: Element) -> str:
    """What a person would call the control: its caption, or what describes its icon."""
    if said := caption(element):
        return said
    described = (e.get(name) for e in element.iter() for name in ("aria-label", "title", "alt"))
    return next(filter(None, described), "")


def is_viewing(words: str) -> bool:
    return phrases("details", "viewing").within(words)


def is_command(words: str) -> bool:
    """Whether the words are a command that writes, and nothing more."""
    return len(words) < _LONGEST_COMMAND and _is_command(_DIGITS.sub("0", words))


@lru_cache(maxsize=1024)
def _is_command(words: str) -> bool:
    return _acting().equal(words) or phrases("details", "things").equal(words)


def names_a_write(words: str) -> bool:
    return _acting().within(words)


def starts_with_write(words: str) -> bool:
    first = fold(words).split()[:_MOST_COMMAND_WORDS]
    return any(_acting().equal(" ".join(first[: n + 1])) for n in range(len(first)))


def markup_writes(element: Element) -> bool:
    """By what the control is called in the page's code, and what it calls."""
    get = element.get
    if element.keys() == ["href"] and not len(element) and "(" not in get("href", ""):
        return False
    if is_marked_as_writing(element):
        return True
    href = get("href") or ""
    script = f"{get('onclick') or ''} {href if href.lower().startswith('javascript:') else ''}"
    names = [_own_part(get("name") or ""), *(c.rpartition(".")[2] for c in _CALLED.findall(script))]
    names += [_own_part(text) for text in _QUOTED.findall(script) if "/" not in text]
    if any(_name_writes(name) for name in names):
        return True
    looks = [(get("id") or "").rpartition("_")[2], get("data-action") or ""]
    for part in element.iter():
        looks += [part.get("class") or "", (part.get("src") or "").rpartition("/")[2]]
    return any(map(names_a_write, looks)) or _posts_input(element)


def address_writes(url: str, data: Set[str], *, titled: bool) -> bool:
    """`data` are the words of the record and of its list's address. A `titled` link has words
    which show that it only leads to a thing."""
    return _address_writes(_DIGITS.sub("0", url), frozenset(data), titled)


@lru_cache(maxsize=1024)
def _address_writes(url: str, data: frozenset[str], titled: bool) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:  # there is no telling where it leads
        return True
    segments = [_words(s) for s in f"{parts.path}/{parts.fragment}".split("/") if s]
    for place, segment in enumerate(segments):
        if not segment or (len(segment) > 1 and data >= set(segment)):
            continue
        if f"/{' '.join(segment)}" in data or len(segment) > _MOST_COMMAND_WORDS:
            continue
        after_number = place > 0 and not segments[place - 1]
        if _segment_writes(segment, titled, after_number):
            return True
    pairs = (pair.partition("=") for pair in parts.query.split("&") if pair)
    return any(_parameter_writes(name, value) for name, _, value in pairs)


def path_words(url: str) -> set[str]:
    """The folders of a list's address, as `address_writes` takes them: a site may live in /pay/."""
    return {f"/{' '.join(_words(segment))}" for segment in urlsplit(url).path.split("/")[:-1]}


def _words(segment: str) -> tuple[str, ...]:
    if segment.isdecimal():
        return ()
    stem = unquote_plus(segment).partition(".")[0]
    return tuple(re.findall(r"[^\W\d_]+", fold(stem)))


@lru_cache(maxsize=1024)
def _segment_writes(segment: tuple[str, ...], titled: bool, after_number: bool) -> bool:
    text = " ".join(segment)
    doubtful = not titled and phrases("details", "doubtful_paths").equal(text)
    return doubtful or names_a_write(text) or (after_number and is_command(text))


def _parameter_writes(name: str, value: str) -> bool:
    name = fold(unquote_plus(name))
    if _COMMAND_NAME.fullmatch(name):
        return _name_writes(unquote_plus(value))
    return name != "reset" and _acting().equal(name)


def _own_part(name: str) -> str:
    """A server's control is named after all the panels around it: ctl00$UpdatePanel$lnkView."""
    return next((part for part in reversed(name.split("$")) if not part.isdecimal()), "")


@lru_cache(maxsize=1024)
def _name_writes(name: str) -> bool:
    things = phrases("details", "things").within(name) and not is_viewing(name)
    return things or names_a_write(name)


def _posts_input(element: Element) -> bool:
    """A button sends its whole form: to an address that may write, with what is in its boxes."""
    form = next(element.iterancestors("form"), None)
    if form is None or element.tag not in ("button", "input") or input_type(element) == "button":
        return False
    action = element.get("formaction") or form.get("action") or ""
    for box in form.iter("input", "textarea"):
        if box.tag == "textarea" and box.get("readonly") is None:
            return True
        named = _COMMAND_NAME.fullmatch(fold(box.get("name") or "")) or box.get("name") == "_method"
        if named and input_type(box) == "hidden" and names_a_write(box.get("value") or ""):
            return True
    return address_writes(action, frozenset(), titled=False)
