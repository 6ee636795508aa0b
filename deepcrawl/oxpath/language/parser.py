"""From text to the syntax tree."""

import re
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.checks import NOT_TEXT, check
from deepcrawl.oxpath.language.errors import WrapperError
from deepcrawl.oxpath.language.signatures import FUNCTIONS

MOST_CHARACTERS = 100_000
MOST_NESTING = 32

_PAPERS_AXES = {"desc": "descendant", "foll": "following"}
_BRACKETS = re.compile(r""""[^"]*"|'[^']*'|[(\[]|[)\]]""")
# What to call the tokens that could have come next, in the order in which they are named.
_EXPECTED = {
    "']'": "_END_BRACKET",
    "'}'": "_END_BRACE",
    "')'": "_CLOSE",
    "','": "_COMMA",
    "a step": "NAME",
    "a marker's name": "LABEL",
    "a keyword": "WORD",
    "a string": "STRING",
    "a number": "NUMBER",
    "a variable": "VARIABLE",
    "a function call": "FUNCTION",
    "'*'": "KLEENE",
    "'/'": "SLASH",
    "'['": "BRACKET",
    "a marker": "MARKER",
    "an operator": "PLUS",
    "the end": "$END",
}
_EXPECTED_ALONE = {"'>'": "GREATER", "'='": "EQUALS", "'('": "_OPEN"}


def parse(text: str) -> tree.Expression:
    _refuse_excess(text)
    try:
        expression: Any = _parser().parse(text)
    except UnexpectedInput as error:
        raise _explained(error, text) from None
    check(expression)
    return expression  # type: ignore[no-any-return]


@cache
def _parser() -> Lark:
    grammar = (files(__package__) / "grammar.lark").read_text(encoding="utf-8")
    grammar = grammar.replace("@FUNCTIONS@", "|".join(FUNCTIONS))
    return Lark(grammar, parser="lalr", transformer=_Builder(), maybe_placeholders=False)


def _refuse_excess(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise WrapperError(f"a wrapper may have {MOST_CHARACTERS:,} characters", MOST_CHARACTERS)
    if odd := NOT_TEXT.search(text):
        raise WrapperError(f"the character U+{ord(odd[0]):04X} cannot stand here", odd.start())
    depth = 0
    for found in _BRACKETS.finditer(text):
        depth += (found[0] in "([") - (found[0] in ")]")
        if depth > MOST_NESTING:
            raise WrapperError(f"brackets may nest {MOST_NESTING} deep", found.start())


def _explained(error: UnexpectedInput, text: str) -> WrapperError:
    ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    at = len(text.rstrip()) if ended else error.pos_in_stream or 0
    if text[at : at + 1] in ("'", '"') and text[at] not in text[at + 1 :]:
        return WrapperError(f"this string has no closing {text[at]}", at)
    accepted = error.interactive_parser.as_immutable()  # type: ignore[no-untyped-call]
    accepted.parser_state.parse_conf.callbacks = {}  # trying a token must build nothing
    tokens = accepted.accepts()
    known = _EXPECTED if "PLUS" in tokens or "NAME" in tokens else _EXPECTED_ALONE | _EXPECTED
    *others, final = [name for name, token in known.items() if token in tokens] or ["a step"]
    expected = f"{', '.join(others)} or {final}" if others else final
    word = re.match(r"\w{1,30}|.", text[at:], re.DOTALL)
    found = "the end" if ended or not word else f"'{word[0]}'"
    return WrapperError(f"expected {expected}, but found {found}", at)


def _at(token: Token) -> int:
    return token.start_pos or 0


def _count(token: Token) -> str:
    return f"${{{token[1:]}}}" if token.type == "VARIABLE" else str(token)


def _of(kind: type[Any], parts: tuple[Any, ...], default: Any) -> Any:
    return next((part for part in parts if isinstance(part, kind)), default)


def _continuing(body: tree.Expression) -> tree.Expression:
    """In the paper's `a(/b)*` the slash joins two steps, and does not mean the root."""
    if isinstance(body, tree.Operation):
        return replace(body, operands=tuple(map(_continuing, body.operands)))
    if not isinstance(body, tree.Path) or not body.absolute:
        return body
    here = (tree.SELF,) if body.steps[:1] in ((), (tree.ANY_DEPTH,)) else ()
    return tree.Path((*here, *body.steps), at=body.at)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def _operation(self, *parts: Any) -> tree.Operation:
        return tree.Operation(parts[::2], tuple(map(str, parts[1::2])), at=_at(parts[1]))

    expression = conjunction = equality = comparison = sum = product = union = _operation

    def signed(self, *parts: Any) -> tree.Negation:
        return tree.Negation(parts[-1], len(parts) - 1, at=_at(parts[0]))

    def root(self, slash: Token) -> tree.Path:
        return tree.Path((), True, at=_at(slash))

    def path(self, *parts: Any) -> tree.Path:
        steps: list[tree.Step] = []
        for part in (p for group in parts for p in (group if type(group) is tuple else (group,))):
            if isinstance(part, tree.Step):
                steps.append(part)
            elif not isinstance(part, Token):
                steps.append(tree.Filter(part, at=part.at))
            elif part == "//":
                steps.append(replace(tree.ANY_DEPTH, at=_at(part)))
        absolute = isinstance(parts[0], Token)
        return tree.Path(tuple(steps), absolute, at=_at(parts[0]) if absolute else steps[0].at)

    def more_of_a_value(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    def qualified(self, step: tree.Step, *qualifiers: tree.Qualifier) -> tree.Step:
        return replace(step, qualifiers=qualifiers)

    def filter(self, source: tree.Expression, *qualifiers: tree.Qualifier) -> tree.Filter:
        return tree.Filter(source, qualifiers=qualifiers, at=source.at)

    def axis(self, axis: Token, test: Token) -> tree.Axis:
        name = axis.rstrip(":").strip()
        return replace(self.child(test), axis=_PAPERS_AXES.get(name, name), at=_at(axis))

    def child(self, test: Token) -> tree.Axis:
        kind, opening, inside = test.partition("(")
        text = f"{kind.strip()}({inside[:-1].strip()})" if opening else kind
        return tree.Axis("child", text, at=_at(test))

    def attribute(self, token: Token) -> tree.Axis:
        return tree.Axis("attribute", token[1:].strip(), at=_at(token))

    def dots(self, token: Token) -> tree.Axis:
        return tree.Axis("self" if token == "." else "parent", "node()", at=_at(token))

    def doc(self, word: Token, url: tree.Expression, *rest: Any) -> tree.Doc:
        return tree.Doc(url, _of(tree.Options, rest, tree.Options()), at=_at(word))

    def address(self, brace: Token, address: Token, *rest: Any) -> tree.Doc:
        return self.doc(brace, tree.Literal(address[1:-1], at=_at(address)), *rest)

    def action(self, brace: Token, what: Any, *rest: Any) -> tree.Action:
        what = what.lower() if isinstance(what, Token) else what
        options = _of(tree.Options, rest, tree.Options())
        return tree.Action(what, _of(Token, rest, None) is not None, options, at=_at(brace))

    def star(self, body: tree.Expression, star: Token, bounds: tuple[str, ...] = ()) -> tree.Star:
        return tree.Star(body, *bounds, at=body.at)

    def attached_star(self, body: tree.Expression, *rest: Any) -> tree.Star:
        return self.star(_continuing(body), *rest)

    def bounds(self, brace: Token, *counts: Token) -> tuple[str, ...]:
        return tuple(map(_count, counts))

    def options(self, bracket: Token, *options: dict[str, Any]) -> tree.Options:
        merged = {name: value for option in options for name, value in option.items()}
        return tree.Options(**merged, at=_at(bracket))

    def option(self, word: Token, *value: Token) -> dict[str, Any]:
        if word == "wait" and value:
            return {"wait": _count(value[-1])}
        if word in ("noback", "pick", "blur") and not value:
            return {str(word): True}
        raise WrapperError("expected wait=SECONDS, noback, pick or blur", _at(word))

    def predicate(self, bracket: Token, condition: tree.Expression) -> tree.Predicate:
        return tree.Predicate(condition, bracket == "[?", at=_at(bracket))

    def selector(self, token: Token) -> tree.Selector:
        return tree.Selector(token[0], token[1:], at=_at(token))

    def marker(self, opening: Token, name: Token, *rest: Any) -> tree.Marker:
        value, types = _of(tree.Node, rest, None), _of(tuple, rest, ())
        return tree.Marker(str(name), value, types, at=_at(opening))

    def types(self, *names: Token) -> tuple[str, ...]:
        return tuple(map(str, names))

    def call(self, name: Token, *arguments: tree.Expression) -> tree.Call:
        return tree.Call(str(name), arguments, at=_at(name))

    def value(self, token: Token) -> tree.Expression:
        match token.type:
            case "STRING":
                return tree.Literal(token[1:-1], at=_at(token))
            case "NUMBER":
                return tree.Number(str(token), at=_at(token))
            case "VARIABLE":
                return tree.Variable(token[1:], at=_at(token))
        return tree.Template(token[2:-1], at=_at(token))
