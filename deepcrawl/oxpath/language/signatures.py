"""The functions of the language, and the type of an expression."""

from dataclasses import dataclass

from deepcrawl.oxpath.language import tree

NODES, STRING, NUMBER, BOOLEAN, ANY = "nodes", "string", "number", "boolean", "any"


@dataclass(frozen=True, slots=True)
class Signature:
    result: str
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    of_context: bool = False  # with no argument, it takes the context node

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.required + self.optional


def _of_context(result: str, *parameters: str) -> Signature:
    return Signature(result, (), parameters, of_context=True)


_TWO_STRINGS = (STRING, STRING)
_CUT = Signature(STRING, _TWO_STRINGS, (NUMBER,))

XPATH = {
    **dict.fromkeys(("last", "position"), Signature(NUMBER)),
    **dict.fromkeys(("count", "sum"), Signature(NUMBER, (NODES,))),
    **dict.fromkeys(("local-name", "namespace-uri", "name"), _of_context(STRING, NODES)),
    **dict.fromkeys(("string", "normalize-space"), _of_context(STRING, ANY)),
    **dict.fromkeys(("number", "string-length"), _of_context(NUMBER, ANY)),
    **dict.fromkeys(("starts-with", "contains"), Signature(BOOLEAN, _TWO_STRINGS)),
    **dict.fromkeys(("boolean", "not", "lang"), Signature(BOOLEAN, (ANY,))),
    **dict.fromkeys(("true", "false"), Signature(BOOLEAN)),
    **dict.fromkeys(("floor", "ceiling", "round"), Signature(NUMBER, (NUMBER,))),
    "id": Signature(NODES, (ANY,)),
    "concat": Signature(STRING, _TWO_STRINGS, (STRING,) * 998),
    "substring": Signature(STRING, (STRING, NUMBER), (NUMBER,)),
    "translate": Signature(STRING, (STRING,) * 3),
}
EXTENSIONS = {
    **dict.fromkeys(("current-url", "page-content", "now"), Signature(STRING)),
    **dict.fromkeys(("screenshot", "save-page"), Signature(STRING)),
    **dict.fromkeys(("innerhtml", "outerhtml", "to-xml"), _of_context(STRING, NODES)),
    **dict.fromkeys(("is-visible", "is-invisible"), _of_context(BOOLEAN, NODES)),
    **dict.fromkeys(("substring-before", "substring-before-reverse"), _CUT),
    **dict.fromkeys(("substring-after", "substring-after-reverse"), _CUT),
    **dict.fromkeys(("opex:plus", "opex:minus"), Signature(NUMBER, (NUMBER, NUMBER))),
    **dict.fromkeys(("qualify-url", "public-url", "urify"), _of_context(STRING, STRING)),
    "shown-text": _of_context(STRING, NODES),
    "select-text": _of_context(STRING, NODES, NODES),
    "dom-property": Signature(STRING, (STRING,)),
    "string-join": Signature(STRING, (NODES, STRING), (STRING,)),
    "replace": Signature(STRING, (STRING,) * 3),
    "matches": Signature(BOOLEAN, _TWO_STRINGS),
    "substring-reverse": Signature(STRING, (STRING, NUMBER), (NUMBER,)),
    "jaro-wrinkler": Signature(NUMBER, _TWO_STRINGS),
}
FUNCTIONS = XPATH | EXTENSIONS


def type_of(expression: tree.Expression) -> str:
    match expression:
        case tree.Path():
            return NODES
        case tree.Number() | tree.Negation():
            return NUMBER
        case tree.Call(name):
            return FUNCTIONS[name].result
        case tree.Operation(_, ("|", *_)):
            return NODES
        case tree.Operation(_, ("+" | "-" | "*" | "div" | "mod", *_)):
            return NUMBER
        case tree.Operation():
            return BOOLEAN
    return STRING


def ranks_used(expression: tree.Expression) -> set[str]:
    """Which of position() and last() the expression asks of its own context."""
    match expression:
        case tree.Call("position" | "last" as name):
            return {name}
        case tree.Path((tree.Filter(source), *_)) | tree.Negation(source):
            return ranks_used(source)
        case tree.Call(_, operands) | tree.Operation(operands):
            return set().union(*map(ranks_used, operands))
    return set()


def is_positional(qualifier: tree.Qualifier) -> bool:
    return isinstance(qualifier, tree.Predicate) and (
        type_of(qualifier.condition) == NUMBER or bool(ranks_used(qualifier.condition))
    )
