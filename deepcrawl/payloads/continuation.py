"""How a page's script makes the request for further rows from the one before and its answer."""

import html
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote, unquote, urljoin

from deepcrawl.lexicon import phrases
from deepcrawl.payloads.decoder import as_json
from deepcrawl.submission.exchange import Sent
from deepcrawl.submission.message import ABSENT, Address, Message
from deepcrawl.submission.pointers import Pointer, at, leaves
from deepcrawl.submission.tokens import TextAfter


@dataclass(frozen=True, slots=True)
class _Counter:
    """A page number, or with `by_rows` an offset."""

    step: int
    by_rows: bool
    second: int | None  # its value for the second page, if a first was seen to leave it out


@dataclass(frozen=True, slots=True)
class _Cursor:
    place: Pointer | TextAfter

    def find(self, payload: str, data: Any) -> Any:
        if isinstance(self.place, TextAfter):
            return unquote(self.place.find(html.unescape(payload)) or "")
        return at(data, self.place)


@dataclass(frozen=True, slots=True)
class Continuation:
    example: Message
    rules: dict[Address, _Counter | _Cursor]
    added: dict[Address, Any]  # what later requests have and the first has not
    link: Pointer | None = None  # the answer gives the whole next address
    more: Pointer | None = None  # the answer says whether there are more rows

    @classmethod
    def between(
        cls,
        first: Message,
        payload: str,
        rows: int,
        second: Message,
        earlier: Continuation | None = None,
    ) -> Continuation | None:
        """The two may be any neighbours in a list. `earlier` is what the pair before suggested."""
        data = as_json(payload)
        found = list(leaves(data)) if data is not None else []
        more = next((p for p, value in found if value is True and _says_more(p)), None)
        for pointer, value in found:
            linked = _linked(first, value) if "?" in str(value) else None
            if linked and linked.sent().url == second.sent().url:
                return cls(second, {}, {}, pointer, more)
        rules: dict[Address, _Counter | _Cursor] = {}
        added = {}
        for address in first.differences(second):
            before, after = _single(first.get(address)), _single(second.get(address))
            positional = address[0] == "path" or phrases("links", "positions").within(
                str(address[-1])
            )
            counter = _counter(before, after, rows)
            known = earlier.rules.get(address) if earlier else None
            if counter and counter.second is None and isinstance(known, _Counter):
                counter = replace(counter, second=known.second)
            cursor = None if positional and counter else _cursor(after, payload, data, found)
            if rule := cursor or counter:
                rules[address] = rule
            elif first.get(address) is ABSENT:
                added[address] = second.get(address)
        return cls(second, rules, added, None, more) if rules else None

    @property
    def counts(self) -> bool:
        """Whether later requests can be made without the answers in between."""
        return not self.link and all(isinstance(rule, _Counter) for rule in self.rules.values())

    def follows(self, message: Message) -> bool:
        """A first request may leave out its page number, and the second could be 1 or 2."""
        counters = ((a, rule) for a, rule in self.rules.items() if isinstance(rule, _Counter))
        return all(r.second is not None or _is_number(message.get(a)) for a, r in counters)

    def after(self, message: Message, payload: str, rows: int) -> Message | None:
        """None at the end of the list. Only for a message that it `follows`."""
        data = as_json(payload) if self.more or not self.counts else None
        if self.more and at(data, self.more) is False:
            return None
        if self.link:
            return _linked(message, at(data, self.link))
        changes = {a: value for a, value in self.added.items() if message.get(a) is ABSENT}
        for address, rule in self.rules.items():
            if isinstance(rule, _Cursor):
                if (value := rule.find(payload, data)) in (None, ""):
                    return None
            elif _is_number(held := message.get(address)):
                value = int(_single(held)) + (rows if rule.by_rows else rule.step)
            else:
                assert rule.second is not None
                value = rows + rule.second - rule.step if rule.by_rows else rule.second
            changes[address] = _like(self.example.get(address), value)
        return message.changed(changes)

    def resized(
        self, message: Message, rows: int, before: int, size: int
    ) -> tuple[Message, int] | None:
        """The request for the page of `size` rows that holds this one's first row, and that row's
        place in it. `message` asks for `rows` rows, after `before` others."""
        changes = {
            address: _like(value, size)
            for address, value in message.parts.items()
            if str(_single(value)) == str(rows) and address not in self.rules and _is_size(address)
        }
        numbers = [a for a, r in self.rules.items() if isinstance(r, _Counter) and not r.by_rows]
        if not changes or (numbers and before % rows):
            return None
        for address in numbers:
            first = int(_single(message.get(address))) - before // rows
            changes[address] = _like(message.get(address), first + before // size)
        return message.changed(changes), before % size if numbers else 0

    def ahead(self, message: Message, rows: int) -> Iterator[Message]:
        """The requests after this one, if every page is as long."""
        blind = replace(self, more=None)
        while self.counts and (following := blind.after(message, "", rows)):
            yield (message := following)


def _single(value: Any) -> Any:
    return value[0] if isinstance(value, tuple) and len(value) == 1 else value


def _is_number(value: Any) -> bool:
    return str(_single(value)).isdecimal()


def _like(example: Any, value: Any) -> Any:
    return (str(value),) if isinstance(example, tuple) else type(example)(value)


def _is_size(address: Address) -> bool:
    return address[0] != "header" and phrases("links", "page_sizes").within(str(address[-1]))


def _says_more(pointer: Pointer) -> bool:
    return any(word in str(pointer[-1]).lower() for word in ("more", "next"))


def _linked(message: Message, link: Any) -> Message | None:
    if not isinstance(link, str) or not link:
        return None
    sent = message.sent()
    return Message.of(Sent(sent.method, urljoin(sent.url, link), sent.headers, sent.body))


def _counter(before: Any, after: Any, rows: int) -> _Counter | None:
    if not _is_number(after):
        return None
    second = int(after)
    if _is_number(before):
        step, seen = second - int(before), None
    else:
        seen = second
        step = rows if second - rows in (0, 1) and rows > 2 else 1 if second in (1, 2) else 0
    return _Counter(step, step > 1, seen) if step in (1, rows) else None


def _cursor(
    value: Any, payload: str, data: Any, found: list[tuple[Pointer, Any]]
) -> _Cursor | None:
    if not isinstance(value, str | int) or value == "":
        return None
    if data is None:
        text = html.unescape(payload)
        spelled = (str(value), quote(str(value), safe=""))
        place = next(filter(None, (TextAfter.of(s, text) for s in spelled)), None)
        return _Cursor(place) if place else None
    holders = [pointer for pointer, held in found if str(held) == str(value)]
    if not holders:
        return None
    pointer = min(reversed(holders), key=lambda p: sum(isinstance(step, int) for step in p))
    # The last item's id is a cursor however many items there are.
    return _Cursor(
        tuple(
            -1 if isinstance(step, int) and step == len(at(data, pointer[:depth])) - 1 else step
            for depth, step in enumerate(pointer)
        )
    )
