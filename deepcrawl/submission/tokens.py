"""Values that a request takes from its session, and where a new session's can be found."""

import html
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote

from pydantic import TypeAdapter

from deepcrawl.results.document import input_type, parse
from deepcrawl.submission.exchange import Exchange, Sent
from deepcrawl.submission.message import Address, Message

_RANDOM = re.compile(r"(?=.*\d|.*[A-Z].*[A-Z])[^\s'\"<>]{8,}")
_TOKEN_NAME = re.compile(r"token|csrf|xsrf|nonce|^__", re.IGNORECASE)
_SCHEME = re.compile(r"(?:Bearer|Token) ")


@dataclass(frozen=True, slots=True)
class TextAfter:
    """A value in any text, known by what stands before it and the character that ends it."""

    before: str
    end: str

    @classmethod
    def of(cls, value: str, text: str) -> TextAfter | None:
        start = text.find(value)
        end = text[start + len(value) : start + len(value) + 1]
        lengths = range(6, 60, 3) if start >= 0 else ()
        tried = (cls(text[max(start - length, 0) : start], end) for length in lengths)
        return next((place for place in tried if place.find(text) == value), None)

    def find(self, text: str) -> str | None:
        start = text.find(self.before)
        if start < 0:
            return None
        rest = text[start + len(self.before) :]
        return rest.partition(self.end)[0] if self.end else rest


@dataclass(frozen=True, slots=True)
class Token:
    address: Address
    source: int | None  # which of the session's opening requests shows it; None: a cookie
    place: str | TextAfter  # a hidden input's or cookie's name, or its place in the text
    prefix: str = ""


@dataclass(frozen=True, slots=True)
class Opening:
    """The requests that open a session, and the tokens to take from their answers."""

    requests: tuple[Sent, ...]
    tokens: tuple[Token, ...]

    @classmethod
    def of(
        cls,
        message: Message,
        page: Exchange,
        calls: Sequence[Exchange],
        cookies: Mapping[str, str],
        of_fields: Container[Address],
    ) -> Opening:
        """`page` is the form's page as the browser received it, `calls` what its scripts asked.
        A field's value is no token, though the page has it too, as an option or a first day."""
        sources = [page, *(call for call in calls if call.sent.method == "GET")]
        tokens = [t for t in _tokens(message, sources, cookies) if t.address not in of_fields]
        used = sorted({0, *(token.source for token in tokens if token.source is not None)})
        renumbered = (
            Token(t.address, None if t.source is None else used.index(t.source), t.place, t.prefix)
            for t in tokens
        )
        return cls(tuple(Message.of(sources[i].sent).sent() for i in used), tuple(renumbered))

    def refuted_by(self, message: Message, answers: Sequence[Exchange]) -> set[Address]:
        """The tokens for which another session sent something else than its pages have there.
        The id of the first choice may stand in a page's text just as a token does."""

        def holds(token: Token, place: TextAfter) -> bool:
            texts = (html.unescape(answer.text) for answer in answers)
            values = (token.prefix + (place.find(text) or "") for text in texts)
            return any(message.get(token.address) in (value, (value,)) for value in values)

        in_text = ((t, t.place) for t in self.tokens if isinstance(t.place, TextAfter))
        return {token.address for token, place in in_text if not holds(token, place)}

    def without(self, addresses: Container[Address]) -> Opening:
        return replace(self, tokens=tuple(t for t in self.tokens if t.address not in addresses))

    def as_json(self) -> Any:
        clean = replace(self, requests=tuple(sent.without_secrets() for sent in self.requests))
        return TypeAdapter(Opening).dump_python(clean, mode="json")

    @classmethod
    def from_json(cls, data: Any) -> Opening:
        return TypeAdapter(cls).validate_python(data)

    def values(self, answers: Sequence[Exchange], cookies: Mapping[str, str]) -> dict[Address, Any]:
        inputs = _hidden_inputs(answers[0])
        found: dict[Address, Any] = {}
        for token in self.tokens:
            if isinstance(token.place, TextAfter):
                value = token.place.find(html.unescape(answers[token.source or 0].text))
            elif token.source is None:
                value = unquote(cookies.get(token.place, ""))
            else:
                value = inputs.get(token.place)
            if value:
                value = token.prefix + value
                found[token.address] = (value,) if _is_pair(token.address) else value
        return found


def _tokens(
    message: Message, sources: Sequence[Exchange], cookies: Mapping[str, str]
) -> Iterator[Token]:
    inputs = _hidden_inputs(sources[0])
    jar = {unquote(value): name for name, value in cookies.items()}
    texts = [html.unescape(source.text) for source in sources]
    for address, held in message.parts.items():
        value = held[0] if _is_pair(address) and len(held) == 1 else held
        if not isinstance(value, str) or not value or address[1:] in _PLAIN_HEADERS:
            continue
        prefix = scheme[0] if (scheme := _SCHEME.match(value)) else ""
        value, name = value.removeprefix(prefix), str(address[-1])
        if not _RANDOM.fullmatch(value) and not _TOKEN_NAME.search(name):
            continue
        if inputs.get(name) == value:
            yield Token(address, 0, name)
        elif value in jar:
            yield Token(address, None, jar[value], prefix)
        else:
            places = ((i, TextAfter.of(value, text)) for i, text in enumerate(texts))
            if found := next(((i, place) for i, place in places if place), None):
                yield Token(address, *found, prefix)


_PLAIN_HEADERS = {("referer",), ("origin",), ("content-type",), ("accept",)}


def _is_pair(address: Address) -> bool:
    return address[0] in ("query", "form") and len(address) == 2


def _hidden_inputs(page: Exchange) -> dict[str, str]:
    inputs = reversed(list(parse(page.text, page.url).root.iter("input")))
    return {i.get("name", ""): i.get("value", "") for i in inputs if input_type(i) == "hidden"}
