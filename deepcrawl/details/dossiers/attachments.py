"""The links and buttons that give documents."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from deepcrawl.details.dossiers import caution
from deepcrawl.details.dossiers.addresses import address_of
from deepcrawl.lexicon import fold, phrases
from deepcrawl.results.document import Document, Element
from deepcrawl.results.paging.controls import is_control, is_disabled
from deepcrawl.results.text import shown

_ENDING = re.compile(r"\.([a-z][a-z0-9]{1,4}|7z)(?:$|[&;\s)])", re.IGNORECASE)
_OF_FILES = frozenset(
    {"pdf", "doc", "docx", "rtf", "odt", "xls", "xlsx", "ods", "csv", "ppt", "pptx", "txt", "xml"}
    | {"zip", "7z", "gz", "tif", "tiff", "jpg", "jpeg", "png", "gif", "mp3", "mp4", "epub"}
)


@dataclass(frozen=True, slots=True)
class Attachment:
    element: Element | None
    url: str  # "" for a postback
    words: str
    ending: str  # "" if only the answer will tell

    @property
    def context(self) -> str:
        """What tells it from the record's other documents."""
        row = None if self.element is None else next(self.element.iterancestors("tr", "li"), None)
        return f"{self.words} {'' if row is None else shown(row)}"


def ending_of(url: str, more: Set[str] = frozenset()) -> str:
    """The kind of file that an address names, in its path or in a parameter."""
    parts = urlsplit(url)
    return _named(f"{unquote(parts.path)} {unquote(parts.query)}", more)


def attachments(
    tops: Iterable[Element],
    document: Document,
    wanted: Set[str],
    listed: Set[Element] = frozenset(),
) -> Iterator[Attachment]:
    """Those that may be of a wanted kind. `listed` are controls in a list of documents."""
    for top in tops:
        for element in top.iter("a", "button", "input"):
            if not is_control(element) or is_disabled(element):
                continue
            url, words = address_of(element, document), caution.words_on(element)
            ending = ending_of(url, wanted) or _said_ending(element, words, wanted)
            offered = element in listed or element.get("download") is not None
            if ending in wanted or (
                not ending and (offered or phrases("details", "downloading").within(words))
            ):
                named = bool(url and ending_of(url, wanted))
                if not _could_write(element, url, words, named, document):
                    yield Attachment(element, url, words, ending)


def link_to_file(url: str, wanted: Set[str]) -> Attachment | None:
    """For a row that has only its cells."""
    ending = ending_of(url, wanted)
    usable = ending in wanted and not _address_writes(url, "")
    return Attachment(None, url, "", ending) if usable else None


def _named(text: str, more: Set[str]) -> str:
    endings = (found.lower() for found in reversed(_ENDING.findall(text)))
    return next((ending for ending in endings if ending in _OF_FILES or ending in more), "")


def _said_ending(element: Element, words: str, wanted: Set[str]) -> str:
    if ending := _named(f"{words} {element.get('download', '')}", wanted):
        return ending
    icons = (f"{e.get('class', '')} {e.get('alt', '')} {e.get('type', '')}" for e in element.iter())
    images = (e.get("src", "").rpartition("/")[2].partition(".")[0] for e in element.iter())
    said = fold(" ".join((words, element.get("title", ""), *icons, *images))).split()
    return next((word for word in said if word in wanted and word != "doc"), "")


def _could_write(element: Element, url: str, words: str, named: bool, document: Document) -> bool:
    """The caption of a link to a named file is that file's title, whatever it says."""
    if caution.markup_writes(element) or (url and _address_writes(url, document.url)):
        return True
    if named:
        return caution.names_a_write(words) and caution.is_command(words)
    return caution.starts_with_write(words) or (not url and caution.is_command(words))


def _address_writes(url: str, page: str) -> bool:
    parts = urlsplit(url)
    if ending_of(parts.path):  # the file's own name is data
        url = parts._replace(path=parts.path.rpartition("/")[0]).geturl()
    return caution.address_writes(url, caution.path_words(page), titled=True)
