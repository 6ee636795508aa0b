"""The link or button by which each row of a list opens its own page."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from deepcrawl.details.dossiers import caution
from deepcrawl.details.dossiers.addresses import address_of
from deepcrawl.details.dossiers.attachments import ending_of
from deepcrawl.lexicon import fold, phrases
from deepcrawl.results.cutting.kinds import kind_of
from deepcrawl.results.document import Document, Element
from deepcrawl.results.model import Row
from deepcrawl.results.paging.controls import is_control, is_disabled
from deepcrawl.results.record import Record
from deepcrawl.results.text import shown

WHOLE_ROW = "row"
_DIGITS = re.compile(r"\d+")
_ARGUMENTS = re.compile(r"(?<!PostBack)\(.*", re.DOTALL)
_NEARBY = 20  # records after the last match in which the next row is looked for


@dataclass(frozen=True, slots=True)
class Opener:
    shape: str  # the same for this control in every row
    column: str = ""  # that holds its address
    titled: bool = False  # its words show that it only leads to a thing


def aligned(rows: Sequence[Row], names: Sequence[str], records: list[Record]) -> dict[int, Record]:
    """The record on the page that shows each row, by the row's position."""
    texts = ["".join(record.text().split()) for record in records]
    found: dict[int, Record] = {}
    start = 0
    for position, row in enumerate(rows):
        cells = ["".join(row[name].split()) for name in names if row[name]]
        end = start + _NEARBY if found else len(texts)
        if start < len(texts) and all(cell in texts[start] for cell in cells):
            end = start + 1
        held = [sum(cell in text for cell in cells) for text in texts[start:end]]
        if held and max(held) * 4 > len(cells) * 3:
            start += held.index(max(held)) + 1
            found[position] = records[start - 1]
    return found


def controls_of(record: Record, document: Document) -> dict[str, Element]:
    """The record's links and buttons, by shape."""
    controls = {WHOLE_ROW: record.elements[0]} if record.elements else {}
    seen: Counter[str] = Counter()
    for element in (inner for outer in record.elements for inner in outer.iter("*")):
        whole = element is record.elements[0] and element.tag != "a"
        if not whole and is_control(element) and not is_disabled(element):
            shape = _shape(element, document)
            seen[shape] += 1
            controls[f"{shape} {seen[shape]}"] = element
    return controls


def openers(
    rows: Sequence[Row], records: dict[int, Record], document: Document, names: Sequence[str]
) -> list[Opener]:
    """Those that cannot write, the likeliest first. The row itself comes last."""
    groups: dict[str, dict[int, Element]] = defaultdict(dict)
    for position, record in records.items():
        for shape, element in controls_of(record, document).items():
            groups[shape][position] = element
    scored = []
    for shape, group in groups.items():
        urls = {position: address_of(element, document) for position, element in group.items()}
        column = next(
            (n for n in rows[0] if all(rows[p][n] == u != "" for p, u in urls.items())), ""
        )
        score = _score(shape, list(group.values()), list(urls.values()), rows[min(group)])
        if score is None or len(group) * 2 < len(records):
            continue
        opener = Opener(shape, column, titled=score >= 2)
        usable = (
            may_open(opener, e, urls[p], rows[p], names, document.url) for p, e in group.items()
        )
        if sum(usable) * 2 > len(group):
            scored.append((score, opener))
    return [opener for _, opener in sorted(scored, key=lambda pair: -pair[0])]


def may_open(
    opener: Opener, element: Element | None, url: str, row: Row, names: Sequence[str], listed: str
) -> bool:
    """Asked of each row, since one row's link may differ. `listed` is the list's address."""
    if element is not None:
        whole = opener.shape == WHOLE_ROW
        own = (
            element.makeelement(element.tag, {str(n): str(v) for n, v in element.items()})
            if whole
            else element
        )
        if caution.markup_writes(own) or caution.is_command(caution.words_on(own)):
            return False
    if not url or not caution.address_writes(url, frozenset(), titled=opener.titled):
        return True
    data = {word for name in names for word in fold(row[name]).split()}
    return not caution.address_writes(url, data | caution.path_words(listed), titled=opener.titled)


def clickable_part(row: Element) -> Element:
    """Where a click is for the row, and for none of its controls."""
    for element in row.iter("*"):
        if not len(element) and shown(element):
            around = (e for e in (element, *element.iterancestors()) if e is not row)
            if not any(is_control(e) for e in around if row in e.iterancestors()):
                return element
    return row


def _shape(element: Element, document: Document) -> str:
    if url := address_of(element, document):
        parts = urlsplit(url)
        folders = f"{parts.path}{parts.fragment}".strip("/").split("/")
        names = sorted(pair.partition("=")[0] for pair in parts.query.split("&"))
        top = folders[0] if folders[1:] or parts.query else ""
        target = f"{parts.netloc} {len(folders)} {top} {names}"
    else:
        script = element.get("onclick") or element.get("href") or element.get("name") or ""
        target = _ARGUMENTS.sub("", script)
    words = caution.words_on(element)
    # Rows differ in what they offer, so a command must never take another control's place.
    command = words if caution.is_command(words) else ""
    return _DIGITS.sub("", f"{element.tag} {target} {command}")


def _score(shape: str, elements: list[Element], urls: list[str], row: Row) -> float | None:
    """None for controls that do something else, or might."""
    if any(urls) and (len(set(urls)) * 2 <= len(urls) or all(map(ending_of, urls))):
        return None
    if shape == WHOLE_ROW:
        return 0.5 if all(urls) else 0
    said = [caution.words_on(element) for element in elements]
    titles = [element.get("title") or "" for element in elements]
    if _are_commands(said) or _are_commands(titles):
        return None
    usual = Counter(_DIGITS.sub("", words) for words in said).most_common(1)[0][0]
    looks = " ".join(
        f"{e.get('class', '')} {e.get('src', '')} {e.get('name', '')}" for e in elements[0].iter()
    )
    wordless = not any(map(str.isalnum, "".join(said)))
    constant = len(set(said)) == 1 and (
        len(said) > 1 or said[0].isalpha() or said[0] not in row.values()
    )
    priced = any(kind_of(cell) == "price" for cell in row.values())
    if wordless:
        return 3 if caution.is_viewing(f"{looks} {titles[0]}") else 1 if all(urls) else None
    if len(set(said)) == 1 and caution.is_viewing(usual):
        return None if caution.names_a_write(usual) else 4
    if phrases("details", "selecting").equal(usual):
        return None if priced else 1.5
    if constant or any(kind_of(words) == "price" for words in said):
        return None
    if not all(urls) and len(set(said)) * 2 <= len(said):
        return None
    wordy = sum(len(re.findall(r"[^\W\d]{3,}", words)) for words in said) / len(said)
    return 1.6 + len(set(said)) / len(said) * 0.3 + min(wordy, 3) * 0.1 + (wordy >= 1) * 0.1


def _are_commands(said: list[str]) -> bool:
    """Whether most begin with the same word, and that tells to do something: "Book ZP 100"."""
    first, count = Counter(fold(words).partition(" ")[0] for words in said).most_common(1)[0]
    named = caution.is_command(first) and not phrases("details", "adjectives").equal(first)
    return (named and count * 2 > len(said)) or all(map(caution.starts_with_write, said))
