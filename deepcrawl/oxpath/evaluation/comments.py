"""Parsing a page with its comments, which XPath can select and which part its text nodes."""

import re

from lxml import etree

from deepcrawl.oxpath.language.checks import NOT_TEXT
from deepcrawl.results.document import Document, Element, parse

_COMMENT = re.compile(
    r"<(script|style|textarea|title|xmp|iframe|noscript)\b.*?(?:</\1|\Z)"
    r"|<!--(.*?)(?:-->|\Z)|<[a-z](?:[^<>\"]|\"[^\"]*\")*+>",
    re.DOTALL | re.IGNORECASE,
)
_STAND_IN = "data-oxpath-comment"


def comment(text: str) -> Element:
    return etree.Comment(NOT_TEXT.sub("", text).replace("--", "- ").rstrip("-"))


def parse_with_comments(html: str, url: str) -> Document:
    """A comment travels through the parser as a <template>, which may stand anywhere."""
    if "<!--" not in html:
        return parse(html, url)
    texts: list[str] = []
    begun = False

    def stand_in(found: re.Match[str]) -> str:
        nonlocal begun
        if found[2] is None or not begun:  # before <head>, an element would open it
            begun |= found[2] is None and not found[0].lower().startswith("<html")
            return found[0]
        texts.append(found[2])
        return f'<template {_STAND_IN}="{len(texts) - 1}"></template>'

    document = parse(_COMMENT.sub(stand_in, html.replace(_STAND_IN, "data-comment")), url)
    for template in list(document.root.iter("template")):
        if (number := template.get(_STAND_IN)) and (parent := template.getparent()) is not None:
            restored = comment(texts[int(number)])
            restored.tail = template.tail
            parent.replace(template, restored)
    return document
