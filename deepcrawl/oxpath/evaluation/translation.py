"""A plain part of a bound wrapper, as XPath 1.0 that lxml evaluates."""

import re
from dataclasses import dataclass, replace

from deepcrawl.oxpath.evaluation.functions import lxml_name
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.printer import quoted
from deepcrawl.oxpath.language.signatures import FUNCTIONS, NODES, XPATH, is_positional

_FIELD = "*[self::input or self::select or self::textarea or self::button]"
_HEX_COLOUR = re.compile("#([0-9a-f]{3}|[0-9a-f]{6})", re.IGNORECASE)
_PREDICATED = re.compile(r"[\w-]+\((?:\"[^\"]*\"|'[^']*')?\)|\*")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")


@dataclass(frozen=True, slots=True)
class Translator:
    # lxml's context is always an element. This path leads from it to the real context node.
    origin: str = "."
    folds_spaces: bool = False  # in a marker's value, a no-break space is a space

    def text(self, expression: tree.Expression) -> str:
        match expression:
            case tree.Literal(text):
                return quoted(text)
            case tree.Number(digits):
                return digits
            case tree.Variable(name):  # one of the evaluator's own
                return f"${name}"
            case tree.Negation(operand, signs):
                return f"({'- ' * (2 - signs % 2)}{self.text(operand)})"
            case tree.Operation():
                return self._operation(expression)
            case tree.Call():
                return self._call(expression)
        assert isinstance(expression, tree.Path)
        return self._path(expression)

    def _operation(self, operation: tree.Operation) -> str:
        operands = operation.operands
        if any(map(_is_style, operands)):
            operands = tuple(map(_as_browsers_say, operands))
        text = self.text(operands[0])
        for operator, operand in zip(operation.operators, operands[1:], strict=True):
            if operator == "#=":
                text = f"contains({text}, {self.text(operand)})"
            elif operator == "~=":
                text = self._has_word(text, operand)
            else:
                text = f"{text} {operator} {self.text(operand)}"
        return f"({text})"

    def _has_word(self, words: str, word: tree.Expression) -> str:
        if isinstance(word, tree.Literal) and [word.text] == word.text.split():
            padded = quoted(f" {word.text} ")
            return f"contains(concat(' ', normalize-space({words}), ' '), {padded})"
        return f"{lxml_name('has-word')}(string({words}), string({self.text(word)}))"

    def _call(self, call: tree.Call) -> str:
        name, signature = call.name, FUNCTIONS[call.name]
        arguments = [self.text(argument) for argument in call.arguments]
        if (signature.of_context and not arguments) or name == "dom-property":
            arguments.append(self._path(tree.Path((tree.SELF,))))
        if name in ("position", "last") and self.origin != "":
            return "1"  # outside any predicate, the context is one node
        if name == "normalize-space" and self.folds_spaces:
            return f"{lxml_name(name)}(string({arguments[0]}))"
        if name in XPATH or (name in ("substring-before", "substring-after") and not arguments[2:]):
            return f"{name}({', '.join(arguments)})"
        kinds = (*signature.parameters, NODES)
        typed = (_typed(text, kind) for text, kind in zip(arguments, kinds, strict=False))
        return f"{lxml_name(name)}({', '.join(typed)})"

    def _path(self, path: tree.Path) -> str:
        steps = _shortened(path.steps)
        text = "/" if path.absolute else self.origin or "."
        if text == "/" and not path.absolute and _is_below_html(steps[0]):
            text = "/*"  # published wrappers go on from <html> after an action
        for step in steps:
            qualifiers = "".join(map(self._qualifier, step.qualifiers))
            if isinstance(step, tree.Filter):
                text = f"({self.text(step.source)}){qualifiers}"
                continue
            assert isinstance(step, tree.Axis)
            if step.axis == "style":
                text = f"{lxml_name('style')}(({text}), {quoted(step.test)})"
                text += f"/self::node(){qualifiers}" if qualifiers else ""
            else:
                before = "" if text == "." else text.removesuffix("/") + "/"
                text = f"{before}{step.axis}::{_test(step.test)}{qualifiers}"
        return "(/)" if text == "/" else text

    def _qualifier(self, qualifier: tree.Qualifier) -> str:
        match qualifier:
            case tree.Selector("#", name):
                return f"[@id = {quoted(name)}]"
            case tree.Selector(_, name):
                return f"[@class and {self._has_word('@class', tree.Literal(name))}]"
            case tree.Predicate(condition, False):
                return f"[{replace(self, origin='').text(condition)}]"
        return ""


def _typed(text: str, kind: str) -> str:
    # lxml drops the document node from an argument, so <html> stands in for it.
    if kind == NODES and text.endswith(("node()", "(/)")):
        return f"({text} | {text}[not(..)]/*)"
    return text if kind == NODES else f"{kind}({text})"


def _test(test: str) -> str:
    if test in ("field()", "any-field()"):
        return _FIELD + f"[{lxml_name('field')}(.)]" * (test == "field()")
    if _PREDICATED.fullmatch(test):
        return test
    name = test.lower()  # as a browser matches the names of HTML
    if name.endswith(":*"):
        return f"*[starts-with(name(), {quoted(name[:-1])})]"
    return name if _NAME.fullmatch(name) else f"*[name() = {quoted(name)}]"


def _shortened(steps: tuple[tree.Step, ...]) -> list[tree.Step]:
    """`//a[b]` as `descendant::a[b]`, which libxml2 finds in one pass."""
    kept: list[tree.Step] = []
    for step in steps:
        is_child = isinstance(step, tree.Axis) and step.axis == "child"
        if (
            is_child
            and kept[-1:] == [tree.ANY_DEPTH]
            and not any(map(is_positional, step.qualifiers))
        ):
            kept[-1] = replace(step, axis="descendant")  # type: ignore[call-arg]
        else:
            kept.append(step)
    return kept


def _is_below_html(step: tree.Step) -> bool:
    named = isinstance(step, tree.Axis) and (step.axis, step.test.lower())
    return named in (("child", "head"), ("child", "body"), ("child", "frameset"))


def _is_style(expression: tree.Expression) -> bool:
    last = expression.steps[-1:] if isinstance(expression, tree.Path) else ()
    return any(isinstance(step, tree.Axis) and step.axis == "style" for step in last)


def _as_browsers_say(expression: tree.Expression) -> tree.Expression:
    """The paper compares colours in hex notation."""
    found = isinstance(expression, tree.Literal) and _HEX_COLOUR.fullmatch(expression.text)
    if not found:
        return expression
    digits = found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1])
    return tree.Literal(f"rgb{tuple(bytes.fromhex(digits))}")
