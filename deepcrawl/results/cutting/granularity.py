"""Whether a part of the records is one value, several, or only the template's wording."""

from collections import Counter
from statistics import fmean, median

from deepcrawl.lexicon import phrases
from deepcrawl.results.cutting.highlights import (
    Terms,
    is_highlight,
    may_be_highlight,
    structural_emphasis,
)
from deepcrawl.results.cutting.kinds import is_single_value, kind_of
from deepcrawl.results.cutting.parts import CELL, FIELD, LABEL, LINE, TEXT, Part
from deepcrawl.results.cutting.phrasing import pattern_of
from deepcrawl.results.cutting.slots import (
    EDGE_MARKS,
    Slot,
    is_styling,
    members,
    own_text,
    value_of,
    variant,
)
from deepcrawl.results.text import HEADINGS

_PROSE = 70  # characters of bare text from which a line is a sentence, not a row of values
_SHORT_LINK = 20  # characters below which a link may be a date or a price with a word


def new_slot(parts: list[Part], terms: Terms, covered: bool) -> Slot:
    first = parts[0]
    texts = [own_text(part) for part in parts]
    headed = first.tag == FIELD or (first.tag == CELL and not first.label.startswith("#"))
    if (
        (first.tag != CELL or (not headed and all(texts)))
        and len(set(texts)) < 4
        and all(_is_wording(parts, t, covered) for t in set(texts))
    ):
        return Slot(whole=True, fixed=sorted(set(texts)))
    slot = Slot(whole=True, emphasis=structural_emphasis(parts, terms))
    if first.tag == TEXT or not _is_composite(parts, texts, terms):
        names = HEADINGS if max(map(len, texts)) < _SHORT_LINK else HEADINGS | {"a"}
        titled = headed or any(p.tag in names for p in first.walk())
        return Slot(whole=True, pattern="" if titled else pattern_of(texts, covered))
    inner = [members(slot, part) for part in parts]
    several = fmean(sum(bool(member.text) for member in found) > 1 for found in inner) > 0.3
    worded = fmean(any(member.tag == TEXT for member in found) for found in inner) > 0.3
    slot.split = True
    slot.whole = headed or first.tag in HEADINGS or (several and worded and not covered)
    return slot


def _is_wording(parts: list[Part], text: str, covered: bool) -> bool:
    """Whether a text that all the records have is the template's: a button, or joining words."""
    first = parts[0]
    if text and not text.strip(EDGE_MARKS) and first.tag != CELL:
        return True
    if first.tag == TEXT:
        constant = len(parts) > 2 and all(own_text(part) == text for part in parts)
        wordy = not any(map(str.isdigit, text))
        return covered and ((constant and wordy) or phrases("results", "joiners").equal(text))
    if any(part.tag in ("a", "button") for part in first.walk()):
        return phrases("results", "actions").equal(text)
    return len(parts) > 2 and len(text) < 30 and phrases("results", "joiners").equal(text)


def _is_composite(parts: list[Part], texts: list[str], terms: Terms) -> bool:
    """Whether the parts hold several values, and not one with some markup in it."""
    first = parts[0]
    said = [text for text in texts[:20] if text]
    if said and fmean(map(is_single_value, said)) > 0.7 and len(words := first.words()) < 5:
        # A day and a time, each in its own element, are also a value each.
        return [kind_of(word.text) for word in words] == ["date", "time"] and first.tag != CELL
    values = [value_of(part) for part in parts]
    if any(p.tag in (FIELD, "meta") for value in values[:20] for p in value.walk()):
        return first.tag not in (CELL, FIELD) or fmean(len(v.words()) > 2 for v in values) > 0.5
    is_line = first.tag in (LINE, "p") or not (first.block or first.tag == FIELD)
    if is_line and _is_prose(values):
        return False
    several = fmean(_count_values(value, terms) > 1 for value in values)
    if first.tag in (CELL, FIELD):
        return several > 0.5 and not _is_uniform(values)
    one_line = sum(part.tag == LINE for part in first.walk()) < 2
    linked = all(any(p.tag == "a" and p.text == v.text for p in v.walk()) for v in values)
    if (first.tag in HEADINGS or linked) and one_line and _is_uniform(values, ignored="a"):
        return False
    if not any(texts):
        return fmean(sum(p.tag in ("a", "img") for p in v.walk()) > 2 for v in values) > 0.5
    return several > (0.3 if first.tag in HEADINGS or first.tag == "a" else 0.1)


def _is_uniform(values: list[Part], ignored: str = "") -> bool:
    """Plain lines, as in an address, or a list of any length: one value under one heading."""
    holders = [
        [
            variant(p)
            for p in value.walk()
            if p.element is not None and p is not value and p.text and p.tag != ignored
        ]
        for value in values
    ]
    names = {name for found in holders for name in found}
    return not names or (len(names) == 1 and len(set(map(len, holders))) > 1)


def _is_prose(values: list[Part]) -> bool:
    """Sentences with links or emphasis here and there."""
    lines = [
        value.children[0] if value.tag == "p" and len(value.children) == 1 else value
        for value in values
    ]
    if any(child.block for line in lines[:5] for child in line.children):
        return False
    sizes = [
        sum(len(c.text) for c in line.children if c.tag == TEXT or is_styling(c)) for line in lines
    ]
    marked = [[c for c in line.children if c.text] for line in lines]
    leads = Counter(variant(found[0]) for found in marked if found and not is_styling(found[0]))
    led = any(name != TEXT and count > 0.7 * len(lines) for name, count in leads.items())
    bold = [found[0].text for found in marked if found and found[0].tag in ("b", "strong")]
    return median(sizes) > _PROSE and not led and len(set(bold)) < 0.8 * len(lines)


def _count_values(part: Part, terms: Terms) -> int:
    """How many separate values it shows, were highlighting taken away."""
    if part.tag in (TEXT, LABEL):
        return int(any(map(str.isalnum, part.raw)))
    count, in_text = 0, False
    for child in part.children:
        if child.tag == TEXT or (may_be_highlight(child) and is_highlight(child, terms, part)):
            if not in_text and any(map(str.isalnum, child.text)):
                count, in_text = count + 1, True
        elif found := _count_values(child, terms):
            count, in_text = count + found, False
    return count
