"""What holds for every expression: seeded grammars write them."""

from random import Random

import pytest
from lxml import etree

from deepcrawl.oxpath import Wrapper, WrapperError
from deepcrawl.oxpath.evaluation.comments import parse_with_comments
from deepcrawl.oxpath.evaluation.offline import extracted_from
from deepcrawl.oxpath.evaluation.view import View
from deepcrawl.oxpath.language.printer import laid_out, printed

# The first choice of each rule is the shortest. <name> stands for another rule.
XPATH = {
    "any": ["<nodes>", "<number>", "<string>", "<boolean>"],
    "nodes": [
        "<path>",
        "<path>",
        "<path>",
        "<nodes> | <nodes>",
        "(<nodes>)[<any>]",
        "(<nodes>)/<steps>",
    ],
    "path": ["<steps>", "//<steps>", "/html/body/<steps>", ".//<steps>"],
    "steps": ["<step>", "<step>", "<step>/<steps>", "<step>//<steps>"],
    "step": [
        "<test>",
        "<axis>::<test>",
        "<test>[<any>]",
        "<axis>::<test>[<any>]",
        "..",
        ".",
        "@id",
        "@*",
        "*[<digit>]",
    ],
    "axis": [
        *("child", "descendant", "descendant-or-self", "parent", "ancestor", "ancestor-or-self"),
        *("following", "following-sibling", "preceding", "preceding-sibling", "self"),
    ],
    "test": ["*", "div", "b", "i", "node()", "text()", "comment()"],
    "digit": ["1", "2", "3", "0.5"],
    "number": [
        *("<digit>", "count(<nodes>)", "sum(<nodes>)", "string-length(<string>)", "-<number>"),
        *("<number> <arithmetic> <number>", "(<number>)", "round(<number>)", "number(<any>)"),
        "count(<test>[position() <comparison> last()])",
    ],
    "arithmetic": ["+", "-", "*", "div", "mod"],
    "string": [
        *(
            "'1'",
            '"x y"',
            "string(<any>)",
            "name(<nodes>)",
            "normalize-space()",
            "string()",
            "name()",
        ),
        *(
            "concat(<any>, <any>)",
            "substring(<string>, <number>)",
            "substring-after(<any>, <string>)",
        ),
    ],
    "boolean": [
        "true()",
        "not(<any>)",
        "<any> <comparison> <any>",
        "<any> and <any>",
        "<any> or <any>",
        "contains(<any>, <any>)",
    ],
    "comparison": ["=", "!=", "<", ">="],
}
OXPATH = XPATH | {
    "step": [
        *XPATH["step"],
        *(
            "<test><qualifier>",
            "<test><qualifier><qualifier>",
            "{<action>}",
            "{<action> /}<qualifier>",
        ),
        *(
            "./(<nodes>)*<bounds>",
            "b(/<steps>)*<bounds>",
            "doc('a.test', [wait=2])",
            "style::color",
            "field()",
        ),
    ],
    "qualifier": [
        ".big",
        "#top",
        ":<r>",
        ":<v=(<any>)>",
        ":<ex:r(ex:T, U)>",
        "[? <any>]",
        "[<any>]",
    ],
    "action": ["click", "'a\"b'", "2", "$x", "${y}", "mouseover [wait=1, noback]"],
    "bounds": ["", "{2}", "{0,3}", "{1,${n}}"],
    "comparison": [*XPATH["comparison"], "~=", "#="],
    "string": [*XPATH["string"], "$x", "${y.z}", "'${x}!'"],
}
PAGE = """<html><body><div id="1">1<b>2</b> x y <i id="2">3<b>1</b></i><!--c--></div>
<div><div id="3"><i></i>2<b>x</b></div>4</div><b>1</b></body></html>"""
TOKENS = [
    *"/[](){}*.,|@$#'\"<>=:?- \n1é\0",
    "//",
    "::",
    ":<",
    "[?",
    "${",
    "a",
    "div",
    "doc(",
    "click",
]


def written(grammar, rule, random, depth=6):
    choice = random.choice(grammar[rule]) if depth > 0 else grammar[rule][0]
    for name in grammar:
        while f"<{name}>" in choice:
            choice = choice.replace(f"<{name}>", written(grammar, name, random, depth - 1), 1)
    return choice


def valid_wrappers(seed, count):
    random = Random(seed)
    for text in (written(OXPATH, "any", random) for _ in range(count)):
        try:
            yield Wrapper(text)
        except WrapperError as error:
            assert "cannot hold markers" in str(error), text


@pytest.mark.parametrize("seed", range(2))
def test_printing_then_parsing_gives_the_same_tree(seed):
    for wrapper in valid_wrappers(seed, 200):
        for text in (printed(wrapper.tree), laid_out(wrapper.tree)):
            assert Wrapper(text).tree == wrapper.tree, (wrapper.source.text, text)


@pytest.mark.parametrize("seed", range(2))
def test_plain_xpath_agrees_with_lxml(seed):
    random, view = Random(seed), View(parse_with_comments(PAGE, ""))
    start = view.document.root.find(".//i")
    for text in (written(XPATH, "any", random) for _ in range(300)):
        ours = extracted_from(Wrapper(f"//i[@id = 2]:<v=string({text})>").tree, view)
        expected = start.xpath(f"string({text})")
        assert [record.value for record in ours] == [expected], text


@pytest.mark.parametrize("seed", range(2))
def test_a_marker_meets_the_nodes_that_lxml_selects(seed):
    """From texts, attributes and comments too, which lxml cannot start from."""
    random, view = Random(seed), View(parse_with_comments(PAGE, ""))
    for _ in range(200):
        first, second = (written(XPATH, "steps", random, 4) for _ in range(2))
        every = f"(//{first})"
        count = int(view.document.root.xpath(f"count({every})"))
        expected = [
            etree.XPath(f"string(count({every}[{place + 1}]/{second}))")(view.document.root)
            for place in range(count)
        ]
        ours = extracted_from(Wrapper(f"{every}:<v=count({second})>").tree, view)
        assert [record.value for record in ours] == expected, (first, second)


@pytest.mark.parametrize("seed", range(2))
def test_any_text_runs_or_gives_a_clean_error(seed):
    random, refused = Random(seed), 0
    for _ in range(400):
        text = written(OXPATH, "any", random, 5)
        for _ in range(random.randrange(3)):
            at = random.randrange(len(text) + 1)
            text = text[:at] + random.choice(["", *TOKENS]) + text[at + random.randrange(3) :]
        try:
            wrapper = Wrapper(text)
        except WrapperError as error:
            assert ", column " in str(error) and str(error).endswith("^"), text
            refused += 1
            continue
        try:
            wrapper.extract(PAGE, **dict.fromkeys(wrapper.variables, "2"))
        except WrapperError as error:
            assert str(error), text
    assert 50 < refused < 350
