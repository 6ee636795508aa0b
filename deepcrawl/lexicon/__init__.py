"""Word lists in many languages. Each TOML file here maps a list's name to its phrases."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LATIN_ACCENT = re.compile("[\u0300-\u036f]")
UNSPACED_SCRIPT = re.compile("[\u0e00-\u0e7f\u1100-\u11ff\u3040-\u9fff\uac00-\ud7af]")


def fold(text: str) -> str:
    """Lower-case words without accents, one space apart: 'maxPréis_2' is 'max preis 2'."""
    if not text.isascii():
        text = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(_WORD.findall(_CAMEL_HUMP.sub(" ", text).casefold()))


class Phrases:
    """Phrases matched as whole words in folded text. A '*' at either end matches any letters."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.phrases = tuple(phrases)
        patterns = [_pattern(p) for p in sorted(self.phrases, key=len, reverse=True) if fold(p)]
        self._regex = re.compile(rf"(?<!\S)(?:{'|'.join(patterns) or '(?!)'})(?!\S)")

    def within(self, text: str) -> bool:
        """Whether the text holds one of the phrases."""
        return self._regex.search(fold(text)) is not None

    def equal(self, text: str) -> bool:
        """Whether the text is one of the phrases, and nothing more."""
        return self._regex.fullmatch(fold(text)) is not None

    def found_in(self, text: str) -> list[str]:
        return self._regex.findall(fold(text))


def _pattern(phrase: str) -> str:
    unspaced = UNSPACED_SCRIPT.search(phrase) is not None
    before = r"\S*" if unspaced or phrase.startswith("*") else ""
    after = r"\S*" if unspaced or phrase.endswith("*") else ""
    return before + re.escape(fold(phrase)) + after


@cache
def table(topic: str) -> dict[str, Any]:
    """The whole of the file `topic`.toml."""
    return tomllib.loads((files(__name__) / f"{topic}.toml").read_text(encoding="utf-8"))


@cache
def phrases(topic: str, name: str) -> Phrases:
    return Phrases(table(topic)[name])
