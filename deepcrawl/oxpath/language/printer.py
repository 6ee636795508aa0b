"""From the syntax tree to text."""

from deepcrawl.oxpath.language import tree

_LEVELS = {operator: 2 * n for n, level in enumerate(tree.PRECEDENCE) for operator in level}
_SIGNED, _PATH, _PRIMARY = _LEVELS["|"] - 1, _LEVELS["|"] + 1, _LEVELS["|"] + 2


def quoted(text: str) -> str:
    """An XPath expression for the text, whatever quotes it holds."""
    if '"' not in text:
        return f'"{text}"'
    if "'" not in text:
        return f"'{text}'"
    return "concat(" + ", '\"', ".join(f'"{piece}"' for piece in text.split('"')) + ")"


def printed(expression: tree.Expression, within: int = 0) -> str:
    """On one line, with the parentheses that it needs among operators of the level `within`."""
    match expression:
        case tree.Literal(text):
            return quoted(text)
        case tree.Number(digits):
            return digits
        case tree.Variable(name):
            return f"${name}"
        case tree.Template(name):
            return f"${{{name}}}"
        case tree.Call(name, arguments):
            return f"{name}({', '.join(map(printed, arguments))})"
        case tree.Negation(operand, signs):
            level, text = _SIGNED, "-" * signs + printed(operand, _SIGNED + 1)
        case tree.Operation(operands, operators):
            level = _LEVELS[operators[0]]
            first, *others = (printed(operand, level + 1) for operand in operands)
            text = first + "".join(f" {o} {t}" for o, t in zip(operators, others, strict=True))
        case tree.Path(steps):
            # A name after a lone slash would be read as its step, and a star as a product.
            is_odd = not steps or (isinstance(steps[0], tree.Star) and not expression.absolute)
            level, text = 0 if is_odd else _PATH, "".join(_pieces(expression))
    return f"({text})" if level < within else text


def laid_out(expression: tree.Expression, indent: str = "") -> str:
    """With a line for each action, star and extracted value."""
    if not isinstance(expression, tree.Path) or not expression.steps:
        return printed(expression)
    text, inner, is_open = "", f"{indent}  ", True
    for step, piece in zip(expression.steps, _pieces(expression), strict=True):
        if piece and (not is_open or (isinstance(step, tree.Star) and text)):
            text += f"\n{inner}"
        text += piece.removesuffix("".join(map(_qualifier, step.qualifiers)))
        for qualifier in step.qualifiers:
            if isinstance(qualifier, tree.Predicate) and tree.holds(qualifier, tree.Marker):
                opening = "[? " if qualifier.optional else "["
                text += f"\n{inner}  {opening}{laid_out(qualifier.condition, inner + '  ')}]"
            else:
                text += _qualifier(qualifier)
        if piece:
            is_open = not isinstance(step, tree.Doc | tree.Action | tree.Star)
    return text


def printed_step(step: tree.Step) -> str:
    return _head(step) + "".join(map(_qualifier, step.qualifiers))


def _pieces(path: tree.Path) -> list[str]:
    """Each step with the slashes before it. A `//` goes with the step that follows it."""
    pieces, slashes = [], "/" * path.absolute
    for place, step in enumerate(path.steps, 1):
        if step == tree.ANY_DEPTH and slashes == "/" and place < len(path.steps):
            pieces.append("")
            slashes = "//"
            continue
        text = printed_step(step)
        if not slashes and isinstance(step, tree.Star) and text.endswith(")*") and path.steps[1:]:
            text += "{0}"  # else the star would multiply
        pieces.append(slashes + text)
        slashes = "/"
    return pieces or ["/"]


def _head(step: tree.Step) -> str:
    match step:
        case tree.Axis("self" | "parent" as axis, "node()"):
            return "." if axis == "self" else ".."
        case tree.Axis("child", test):
            return test
        case tree.Axis("attribute", test) if not test.endswith(")") and not _has_selector(step):
            return f"@{test}"
        case tree.Axis(axis, test):
            return f"{axis}::{test}"
        case tree.Doc(url, options):
            return f"doc({', '.join(filter(None, (printed(url), _options(options))))})"
        case tree.Action(what, absolute, options):
            words = (what if isinstance(what, str) else printed(what), _options(options))
            return f"{{{' '.join(filter(None, (*words, '/' * absolute)))}}}"
        case tree.Star(body, least, most):
            bounds = f"{{{least},{most}}}" if most else f"{{{least}}}" * (least != "0")
            return f"({printed(body)})*{bounds}"
    assert isinstance(step, tree.Filter)
    return printed(step.source, _PRIMARY)


def _has_selector(step: tree.Step) -> bool:
    return any(isinstance(qualifier, tree.Selector) for qualifier in step.qualifiers)


def _options(options: tree.Options) -> str:
    words = [f"wait={options.wait}"] * bool(options.wait)
    words += [flag for flag in ("noback", "pick", "blur") if getattr(options, flag)]
    return f"[{', '.join(words)}]" if words else ""


def _qualifier(qualifier: tree.Qualifier) -> str:
    match qualifier:
        case tree.Predicate(condition, optional):
            return f"[{'? ' * optional}{printed(condition)}]"
        case tree.Selector(sign, name):
            return sign + name
        case tree.Marker(name, value, types):
            typed = f"({', '.join(types)})" if types else ""
            return f":<{name}{typed}{'' if value is None else '=' + printed(value, _PRIMARY)}>"
