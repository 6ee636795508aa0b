"""Emphasis that marks the query's words, as against emphasis that marks a value."""

from collections import Counter, defaultdict

from deepcrawl.lexicon import fold
from deepcrawl.results.cutting.parts import FIELD, TEXT, Part
from deepcrawl.results.cutting.slots import is_styling

Terms = frozenset[str]


def is_highlight(part: Part, terms: Terms, line: Part) -> bool:
    if is_styling(part):
        if part.tag in ("mark", "wbr", "sub", "sup", "span") or part.classes:
            return True
    elif not any(child.tag == TEXT and child.words() for child in line.children):
        return False
    words = fold(part.text).split()
    return bool(terms) and all(any(_same_stem(word, term) for term in terms) for word in words)


def _same_stem(word: str, term: str) -> bool:
    return word[:4] == term[:4] or (len(term) > 1 and word.startswith(term)) or word in term


def structural_emphasis(parts: list[Part], terms: Terms) -> list[str]:
    """Emphasis that most records have equally often, and that does not merely repeat the query."""
    counts: Counter[tuple[str, int]] = Counter()
    for part in parts:
        styled = (
            c.tag for c in part.children if is_styling(c) and not is_highlight(c, terms, part)
        )
        counts.update(Counter(styled).items())
    return sorted({tag for (tag, _), count in counts.items() if count >= 0.6 * len(parts)})


def echoed_words(records: list[Part]) -> Terms:
    """Words set off within sentences of many records: the query's, though we were not told."""
    holders: dict[str, set[int]] = defaultdict(set)
    wandering: set[str] = set()
    first_seen: dict[str, tuple[int, bool]] = {}
    for number, record in enumerate(records):
        for part in record.walk():
            said = [child for child in part.children if child.text] if part.tag != FIELD else []
            if len(said) < 2 or not any(child.tag == TEXT and child.words() for child in said):
                continue
            for index, child in enumerate(said):
                if may_be_highlight(child):
                    seat = (index, child is said[-1])
                    for word in filter(str.isalpha, fold(child.text).split()):
                        holders[word].add(number)
                        if first_seen.setdefault(word, seat) != seat or is_styling(child):
                            wandering.add(word)
    return frozenset(w for w in wandering if len(holders[w]) >= max(3, 0.4 * len(records)))


def may_be_highlight(part: Part) -> bool:
    inline = is_styling(part) or (
        part.tag in ("span", "b", "strong", "em") and len(part.children) == 1
    )
    return inline and not part.block and not part.text.endswith(":")
