"""The next page by its number alone, whatever the words or the language of its control."""

import re

from deepcrawl.results.document import Document, Element
from deepcrawl.results.model import Step
from deepcrawl.results.paging.controls import canonical_address, hint_words, target
from deepcrawl.results.paging.numbered import PAGE_NUMBER
from deepcrawl.results.paging.sizes import option_url
from deepcrawl.results.text import shown, words_of, xpath_of

_NUMBERED = re.compile(r"[?&;]([^=&;]+)=(\d{1,9})(?=[&;#]|$)")


def successors(document: Document) -> list[Element]:
    """Links to this very address with its page number one higher."""
    here, number = _without_page(document.url)
    wanted = (1 if number is None else number) + 1
    mark = f"={wanted}"
    links = (link for link in document.root.iter("a") if mark in link.get("href", ""))
    return [link for link in links if _without_page(target(link, document) or "") == (here, wanted)]


def _without_page(url: str) -> tuple[str, int | None]:
    for match in _NUMBERED.finditer(url):
        if _names_a_page(match[1]):
            rest = url[: match.start() + 1] + url[match.end() :]
            return canonical_address(rest), int(match[2])
    return canonical_address(url), None


def _names_a_page(name: str) -> bool:
    words = words_of(name)
    return bool(words) and "".join(sorted(words)) in hint_words("page_numbers")


def next_in_menu(document: Document) -> Step | None:
    """The option after the chosen one, in a drop-down that lists the pages."""
    for menu in document.root.iter("select"):
        options = list(menu.iter("option"))
        named = _names_a_page(menu.get("name", ""))
        if len(options) < 2 or not (named or _without_page(options[-1].get("value", ""))[1]):
            continue
        numbers = (PAGE_NUMBER.match(shown(option)) for option in options)
        if not all(match and int(match[1]) == at for at, match in enumerate(numbers, 1)):
            continue
        chosen = next((at for at, o in enumerate(options) if o.get("selected") is not None), 0)
        for option in options[chosen + 1 : chosen + 2]:
            url = option_url(option, menu, document)
            if url and canonical_address(url) != canonical_address(document.url):
                return Step(xpath_of(option), shown(option), None, url)
    return None
