"""Which links of a site are worth following to find its search forms, and in what order."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from urllib.parse import parse_qsl, unquote_plus, urldefrag, urlsplit

from deepcrawl.lexicon import Phrases, phrases
from deepcrawl.navigation.urls import without_secrets, without_tracking
from deepcrawl.results.document import Document, Element, input_type
from deepcrawl.results.paging.controls import caption, is_marked_as_writing

MAX_DEPTH = 4
LIKELY = 2.0  # the score of a link that says it leads to a search

_PAGE_SUFFIX = re.compile(
    r"(?:^|/)[^./]*$|\.(?:[sxp]?html?|php\d?|aspx?|jsp|jsf|cfm|cgi|pl|do|action)$"
)
_FILE_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{1,3}$")
_NAMES_PAGE = re.compile(r"(?:@|%40)?(?:page|p|view|action|do|mod\w*|template|title|route)=[^\d&]+")
_ROUTE = ("/", "!")  # fragments that name a page of a single-page application
_AFTER_AN_ID = re.compile(r"/\d+/[a-z_-]*[a-rt-z]/?$")  # a plural names a list
_ROWS = 4
_OTHER_STATE = 6.0  # a tab that sets a form's hidden field, as "Closed" in a tracker
_MAX_WAITING = 5000
_PER_FAMILY = 2


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    depth: int
    score: float
    last_resort: bool = False  # it might start a purchase, or only name the section that sells


class Frontier:
    def __init__(self, inside: Callable[[str], bool], subject: Iterable[str] = ()) -> None:
        self.outside: list[str] = []  # likely links and frames that lead off the site
        self._inside = inside
        self._subject = Phrases(subject)
        self._waiting: dict[str, Link] = {}
        self._seen: set[str] = set()
        self._families: Counter[str] = Counter()
        self._folders: Counter[str] = Counter()
        self._views: Counter[str] = Counter()

    def visited(self, url: str) -> bool:
        """Note a page; whether it had been noted before."""
        known = (key := _canonical(url)) in self._seen
        self._seen.add(key)
        self._waiting.pop(key, None)
        self._views[_page_of(url)] += not known
        return known

    def add(self, document: Document, depth: int) -> None:
        for link in self._links(document, depth + 1) if depth < MAX_DEPTH else ():
            key = _canonical(link.url)
            if not self._inside(link.url):
                if link.score >= LIKELY:
                    self.outside.append(link.url)
            elif key in self._waiting:
                self._waiting[key] = max(self._waiting[key], link, key=self._priority)
            elif key not in self._seen and (len(self._waiting) < _MAX_WAITING or link.score > 0):
                self._waiting[key] = link

    def pop(self, at_least: float, *, last_resort: bool) -> Link | None:
        open_links = [
            (key, link)
            for key, link in self._waiting.items()
            if self._score_now(link) >= at_least
            and (last_resort or not link.last_resort)
            and self._families[_family(link.url)] < _PER_FAMILY * (1 + (link.score >= LIKELY))
        ]
        if not open_links:
            return None
        key, link = max(open_links, key=lambda entry: self._priority(entry[1]))
        del self._waiting[key]
        self._families[_family(link.url)] += 1
        self._folders[_folder(link.url)] += 1
        return link

    def _priority(self, link: Link) -> float:
        spread = 0.2 * self._folders[_folder(link.url)]
        return self._score_now(link) - 0.5 * link.depth - spread - 10 * link.last_resort

    def _score_now(self, link: Link) -> float:
        """Each view of one page (its history, a sort, a print version) promises less."""
        return link.score - 1.5 * self._views[_page_of(link.url)]

    def _links(self, document: Document, depth: int) -> Iterator[Link]:
        elements = list(document.root.iter("a", "area", "frame", "iframe"))
        texts = list(map(_words, elements))
        captions = Counter(
            text for text, _ in {(t, e.get("href")) for t, e in zip(texts, elements, strict=True)}
        )
        hidden = {i.get("name") for i in document.root.iter("input") if input_type(i) == "hidden"}
        for element, text in zip(elements, texts, strict=True):
            framed = element.tag.endswith("frame")
            url = document.absolute(element.get("src" if framed else "href") or "")
            try:
                parts = urlsplit(url)
            except ValueError:
                continue
            path = parts.path.lower()
            if not url or (_FILE_SUFFIX.search(path) and not _PAGE_SUFFIX.search(path)):
                continue
            if not parts.fragment.startswith(_ROUTE):
                url = urldefrag(url).url
            address = unquote_plus(f"{parts.path} {parts.query} {parts.fragment}")
            said = f"{text} {address}"
            # What every row offers, or what follows an id, is done to one record.
            of_record = (text and captions[text] >= _ROWS) or _AFTER_AN_ID.search(path)
            if of_record and not _is_search(said):
                continue
            # "Search purchase orders" names what is searched, not what is done.
            searches = _is_search(" ".join(text.split()[:1])) and not parts.query
            if _acts(element, text.split()[0] if searches else said):
                continue
            if phrases("links", "downloads").within(address):
                continue
            # Many parameters mean one state of a list: a sort, a filter, a page.
            score = self._score(text, address) + 2 * framed - 0.9 * parts.query.count("=")
            score += 0.8 * _is_in_menu(element)
            states = (value for name, value in parse_qsl(parts.query) if name in hidden)
            if any(map(phrases("links", "other_states").equal, states)):
                score = _OTHER_STATE
            trading = phrases("links", "trading").within(said)
            if trading and (parts.query or re.search(r"\d", path)) and not _is_search(said):
                continue
            yield Link(url, depth, score, trading and not _is_search(said))

    def _score(self, text: str, address: str) -> float:
        said = f"{text} {address}"
        short = len(text) < 50  # a headline that happens to say "find" is no menu entry
        return (
            3.0 * (short and _is_search(text))
            + 3.0 * _is_search(address)
            + 1.0 * phrases("links", "advanced").within(said)
            + 1.2 * (short and phrases("links", "collections").within(said))
            + 1.0 * (short and self._subject.within(said))
            - 3.0 * phrases("links", "dull").within(said)
        )


def _is_search(text: str) -> bool:
    return phrases("links", "search").within(text)


def _words(element: Element) -> str:
    names = (element.get(name) for name in ("aria-label", "title", "alt"))
    images = (image.get("alt") for image in element.iter("img"))
    return caption(element) or " ".join(filter(None, (*names, *images)))


def _is_in_menu(element: Element) -> bool:
    return any(
        around.tag in ("nav", "menu")
        or phrases("links", "menus").within(
            " ".join(around.get(n, "") for n in ("id", "class", "role"))
        )
        for around in islice(element.iterancestors(), 4)
    )


def _acts(element: Element, said: str) -> bool:
    return (
        phrases("links", "writing").within(said)
        or is_marked_as_writing(element)
        or ("nofollow" in (element.get("rel") or "") and not _is_search(said))
    )


def _canonical(url: str) -> str:
    return without_tracking(without_secrets(url))


def _family(url: str) -> str:
    """Links of one family lead to pages of one template."""
    parts = urlsplit(url)
    names = sorted({name for name, _ in parse_qsl(parts.query, keep_blank_values=True)})
    path = re.sub(r"[^/]*\d[^/]*", "#", parts.path + parts.fragment)
    return f"{parts.netloc}{path}?{parts.query if _NAMES_PAGE.fullmatch(parts.query) else names}"


def _page_of(url: str) -> str:
    """Some sites have one script for all their pages, and choose among them by a word."""
    parts = urlsplit(url)
    named = [pair for pair in parts.query.split("&") if _NAMES_PAGE.fullmatch(pair)]
    return f"{parts.netloc}{parts.path}?{named}#{parts.fragment}"


def _folder(url: str) -> str:
    return url.partition("?")[0].rstrip("/").rpartition("/")[0]
