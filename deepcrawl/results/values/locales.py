"""What a page's declared language says about its numbers, dates and money."""

import re
from functools import cache
from typing import TYPE_CHECKING

from deepcrawl.lexicon import fold, table

if TYPE_CHECKING:
    from babel import Locale


@cache
def _locale(language: str) -> Locale | None:
    if not language:
        return None
    from babel import Locale, UnknownLocaleError

    for name in (language, language.partition("-")[0]):
        try:
            return Locale.parse(name, sep="-")
        except ValueError, UnknownLocaleError:
            continue
    return None


def _is_vague(locale: Locale, topic: str) -> bool:
    """Whether the language's countries differ, and the page names none."""
    return locale.territory is None and locale.language in table("values")["vague"][topic]


@cache
def decimal_mark(language: str) -> str:
    """ "." or ","; "" when the language does not say."""
    locale = _locale(language)
    if locale is None or _is_vague(locale, "numbers"):
        return ""
    return str(locale.number_symbols["latn"]["decimal"])


@cache
def date_order(language: str) -> str:
    """ "dm" or "md"; "" when the language does not say."""
    locale = _locale(language)
    if locale is None or _is_vague(locale, "dates"):
        return ""
    order = "".join(
        dict.fromkeys(re.findall("[ydm]", locale.date_formats["short"].pattern.lower()))
    )
    return {"dmy": "dm", "mdy": "md"}.get(order, "")


@cache
def currency(sign: str, language: str) -> str | None:
    """The ISO code of a currency sign. Of those that share one, the page's country's."""
    codes: list[str] = table("values")["currencies"].get(sign.lower().rstrip("."), [sign])
    if len(codes) == 1:
        return codes[0]
    if locale := _locale(language):
        from babel.core import get_global
        from babel.numbers import get_territory_currencies

        likely = get_global("likely_subtags").get(locale.language, "")
        territory = locale.territory or likely.rpartition("_")[2]
        for code in get_territory_currencies(territory):
            if code in codes:
                return code
    return codes[0] or None


@cache
def calendar_words(language: str) -> dict[str, int]:
    """Folded names of months, with their numbers, and of weekdays, with 0."""
    words: dict[str, int] = {}
    for locale in filter(None, (_locale("en"), _locale(language))):
        for names, is_month in ((locale.days, False), (locale.months, True)):
            for context in ("format", "stand-alone"):
                for width in ("abbreviated", "wide"):
                    for number, name in names[context][width].items():
                        parts = [w for w in fold(name).split() if w.isalpha() and w != "de"]
                        if len(parts) == 1 or not is_month:
                            words |= dict.fromkeys(parts, number * is_month)
    months = {word: number for word, number in words.items() if number}
    short = {word[:3]: number for word, number in months.items()}
    clear = {s: n for s, n in short.items() if all(m == n for w, m in months.items() if w[:3] == s)}
    return {"sept": 9} | clear | words
