"""Builds a query's request from the requests that the browser sent for other queries.

Each field gets rules that say what it puts at which address. A field's rules are used only after
they have predicted a request that they were not learned from.
"""

from dataclasses import dataclass
from typing import Any

from deepcrawl.navigation.urls import looks_random
from deepcrawl.probing.model import Values
from deepcrawl.schema.model import Control, Field, Form
from deepcrawl.submission.exchange import Sent
from deepcrawl.submission.message import ABSENT, Address, Message
from deepcrawl.submission.spellings import Spelling, Value, spellings

_MAX_EXAMPLES = 500
_SHORT_LIST = 25  # options; a script may well single one of them out
_UNKNOWN: Any = object()

State = dict[str, Value]
Claim = tuple[str, frozenset[Address]]  # this field decides these addresses, and no others


@dataclass(frozen=True, slots=True)
class _Rule:
    address: Address
    seen: dict[Value, Any]
    spellings: tuple[Spelling, ...] = ()  # all that fit what was seen
    native: bool = False  # sent under its own name, as the HTML standard has it

    def write(self, value: Value) -> Any:
        if self.native:
            return value or ABSENT
        if value in self.seen:
            return self.seen[value]
        written = [spelling(value) for spelling in self.spellings]
        agreed = written and written[0] is not None and written.count(written[0]) == len(written)
        return written[0] if agreed else _UNKNOWN


@dataclass(frozen=True, slots=True)
class Guess:
    message: Message
    claims: frozenset[Claim]


class Template:
    def __init__(self, form: Form, values: Values, message: Message, *, scripted: bool) -> None:
        self.ignored: set[Address] = set()  # tokens, and values that were shown not to matter
        self._form = form
        self._scripted = scripted
        self._examples: list[tuple[State, Message]] = []
        self._rules: dict[str, list[_Rule]] = {}
        self._proven: set[Claim] = set()
        self._varying: set[Address] = set()
        self.learn(values, message)

    def as_json(self, tokens: set[Address]) -> Any:
        """Its examples, from which the rules follow, with no session's tokens."""
        examples = []
        for state, message in self._examples:
            blanks = {a: ("",) if isinstance(message.get(a), tuple) else "" for a in tokens}
            sent = message.changed(blanks).sent().without_secrets()
            request = [sent.method, sent.url, sent.headers, sent.body.decode("latin-1")]
            examples.append({"values": state, "request": request, "encoding": message.encoding})
        return {
            "examples": examples,
            "scripted": self._scripted,
            "ignored": list(self.ignored),
            "proven": [[key, list(addresses)] for key, addresses in self._proven],
        }

    @classmethod
    def from_json(cls, form: Form, data: Any) -> Template:
        examples = []
        for example in data["examples"]:
            method, url, headers, body = example["request"]
            sent = Sent(method, url, headers, body.encode("latin-1"))
            values = tuple((key, tuple(value)) for key, value in example["values"].items())
            examples.append((values, Message.of(sent, example["encoding"])))
        template = cls(form, *examples[0], scripted=data["scripted"])
        template.ignored = set(map(tuple, data["ignored"]))
        template._proven = {(key, frozenset(map(tuple, held))) for key, held in data["proven"]}
        template._examples = [(dict(values), message) for values, message in examples[:-1]]
        template.learn(*examples[-1])
        return template

    @property
    def ruled(self) -> set[Address]:
        """Where the fields put their values."""
        return {rule.address for rules in self._rules.values() for rule in rules}

    @property
    def is_native(self) -> bool:
        """Whether every field has been sent as HTML has it, with no sign of a script."""
        return all(rule.native for rules in self._rules.values() for rule in rules)

    def has_seen_options(self, values: Values) -> bool:
        """Whether the browser has sent each of these options of a short list."""
        state = self._state(values)
        short = (f.key for f in self._form.fields if 0 < len(f.options) <= _SHORT_LIST)
        return all(any(known[key] == state[key] for known, _ in self._examples) for key in short)

    def serves(self, message: Message) -> bool:
        return self._examples[0][1].same_endpoint(message)

    def predict(self, values: Values) -> Message | None:
        if self._varying - self.ruled - self.ignored:  # something changes for no known reason
            return None
        guess = self.guess(values)
        return guess.message if guess and guess.claims <= self._proven else None

    def guess(self, values: Values) -> Guess | None:
        """The request as the rules have it, proven or not."""
        state = self._state(values)
        best: tuple[int, Guess] | None = None
        for known, message in reversed(self._examples):  # the latest has the freshest tokens
            guess = self._from_example(state, known, message)
            if guess and (best is None or len(guess.claims - self._proven) < best[0]):
                best = len(guess.claims - self._proven), guess
                if not best[0]:
                    break
        return best[1] if best else None

    def doubts(self, guess: Guess, message: Message) -> set[Address] | None:
        """Where a guess differs from the browser's request; None unless that may be noise."""
        differing = guess.message.differences(message) - self.ignored
        noise = all(_is_noise(a, guess.message.get(a), message.get(a)) for a in differing)
        return differing if noise and not differing & self.ruled else None

    def confirm(self, guess: Guess, immaterial: set[Address]) -> None:
        self._proven |= guess.claims
        self.ignored |= immaterial

    def learn(self, values: Values, message: Message) -> None:
        self._examples = [*self._examples[-_MAX_EXAMPLES:], (self._state(values), message)]
        first = self._examples[0][1]
        varying = set().union(*(first.differences(other) for _, other in self._examples))
        self._varying = varying
        addresses = ({*first.parts} | varying) - self.ignored
        self._rules = {field.key: self._spelled(field, addresses) for field in self._form.fields}
        for address in varying - self.ruled - self.ignored:
            self._attribute(address)
        if not self._scripted:
            native = (k for k, rules in self._rules.items() if rules and rules[0].native)
            self._proven |= set(map(self._claim, native))

    def _from_example(self, state: State, known: State, message: Message) -> Guess | None:
        changed = [key for key, value in state.items() if value != known[key]]
        if not all(self._rules[key] for key in changed):
            return None
        changes = {r.address: r.write(state[key]) for key in changed for r in self._rules[key]}
        if any(value is _UNKNOWN for value in changes.values()):
            return None
        return Guess(message.changed(changes), frozenset(map(self._claim, changed)))

    def _claim(self, key: str) -> Claim:
        return key, frozenset(rule.address for rule in self._rules[key])

    def _state(self, values: Values) -> State:
        given = dict(values)
        return {f.key: _as_sent(f, given.get(f.key, f.default)) for f in self._form.fields}

    def _spelled(self, field: Field, addresses: set[Address]) -> list[_Rule]:
        place = "query" if self._examples[0][1].body_kind == "none" else "form"
        own: Address = (place, field.name)
        rules = []
        if field.name and all(m.get(own) == (s[field.key] or ABSENT) for s, m in self._examples):
            rules.append(_Rule(own, {}, native=True))
            if not self._scripted:
                return rules
        filled = [(s[field.key], m) for s, m in self._examples if any(s[field.key])]
        if not filled:
            return rules
        ways = spellings(field, self._form.language)
        written = [way(filled[0][0]) for way in ways]
        # Equal values prove little until the field has been seen to change.
        if rules and len({state[field.key] for state, _ in self._examples}) == 1:
            return rules
        for address in addresses - {rule.address for rule in rules}:
            if filled[0][1].get(address) in written and (seen := self._seen(field.key, address)):
                fitting = [w for w in ways if all(w(v) == m.get(address) for v, m in filled)]
                if fitting:
                    rules.append(_Rule(address, seen, tuple(fitting)))
        return rules

    def _attribute(self, address: Address) -> None:
        """An id from a lookup cannot be spelled, but is the same whenever its field's value is."""
        owners = [
            (key, seen)
            for key in self._rules
            if (seen := self._seen(key, address)) and len(seen) < len(self._examples)
        ]
        if len(owners) == 1:
            self._rules[owners[0][0]].append(_Rule(address, owners[0][1]))

    def _seen(self, key: str, address: Address) -> dict[Value, Any]:
        """What stood at the address for each of the field's values; {} if that varied."""
        seen: dict[Value, Any] = {}
        for state, message in self._examples:
            if seen.setdefault(state[key], message.get(address)) != message.get(address):
                return {}
        return seen


def _is_noise(address: Address, one: Any, other: Any) -> bool:
    """A clock's or a nonce's value, or a framework's own. Any other may choose rows, though a first
    page looks the same without it."""
    if address[0] == "header" or str(address[-1]).startswith("__"):
        return True
    return ABSENT not in (one, other) and (looks_random(str(one)) or looks_random(str(other)))


def _as_sent(field: Field, value: Value) -> Value:
    if field.control is Control.TEXT or (field.control is Control.SELECT and not field.multiple):
        return value or ("",)
    chosen = set(value)
    return tuple(option.value for option in field.options if option.value in chosen)
