"""A page as the tree that a browser would build from it."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urljoin

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

Element = etree._Element

_RAW_TEXT = "script|style|xmp|iframe|noembed|noframes|textarea"
_OPAQUE = rf"<!--.*?(?:-->|\Z)|<({_RAW_TEXT})(?=[\s/>]).*?(?:</\1\s*>|\Z)"
_HAS_NOSCRIPT = re.compile("<noscript", re.I)
_NOSCRIPT = re.compile(rf"{_OPAQUE}|(<noscript(?=[\s/>]).*?(?:</noscript\s*>|\Z))", re.I | re.S)
_NOSCRIPT_TAG = re.compile(r"</?noscript[^<>]*>", re.I)
_SHORT_SCRIPT = re.compile(r"<script[^>]*>\s*\S.{0,300}</script\s*>", re.I | re.S)
_NO_TWIN = re.compile(r"<(?:div|table|form|iframe|style|meta|link)\b|javascript", re.I)
_ANY_TAG = re.compile(r"<[^<>]*>")
_TAG = re.compile(rf"{_OPAQUE}|<(/?)([a-zA-Z][^\s/>]*)((?:[^>\"]|\"[^\"]*\")*+)>", re.S)
_NEWER_VOID = re.compile("<(?:wbr|source|track|embed|keygen|bgsound)[ >]")
_VOID = frozenset(
    {"area", "base", "basefont", "bgsound", "br", "col", "embed", "frame", "hr", "img", "input"}
    | {"keygen", "link", "meta", "param", "source", "track", "wbr"}
)
_FRAME = frozenset({"html", "head", "body"})
_MASK = "masked-"
_PLAIN_PATH = re.compile(r"(?:/[^\s\\/.?#;][^\s\\/?#;]*)+/?(?:\?[^\s#]+)?")
_PLAIN_NAME = re.compile(r"\w[\w.~%-]*(?:/\w[\w.~%-]*)*/?(?:\?[^\s#]+)?")
_URL_NOISE = re.compile(r"[\t\r\n]")
_LANGUAGE = etree.XPath(
    "/html/@lang | /html/@*[name()='xml:lang'] | /html/head/meta["
    "translate(@http-equiv, 'CL', 'cl')='content-language' or @property='og:locale']/@content"
)


@dataclass(frozen=True)
class Document:
    url: str
    base_url: str
    language: str  # as the page declares it, such as "de-CH"; "" when it does not
    root: Element

    def absolute(self, reference: str) -> str:
        """The web address that a reference leads to; "" for a script, a mail address or junk."""
        origin, folder = self._prefixes
        # urljoin costs more than all the rest of a row.
        if origin and _PLAIN_PATH.fullmatch(reference):
            return origin + reference
        if origin and _PLAIN_NAME.fullmatch(reference):
            return folder + reference
        url = _join(self.base_url, reference)
        allowed = ("http:", "https:") if origin else ("http:", "https:", "file:")
        return url if url[:6].lower().startswith(allowed) else ""

    @cached_property
    def _prefixes(self) -> tuple[str, str]:
        if not self.base_url.startswith(("http://", "https://")):
            return "", ""
        return _join(self.base_url, "/")[:-1], _join(self.base_url, "x")[:-1]


def parse(html: str, url: str) -> Document:
    root = _tree(html.removeprefix("\ufeff"))
    bases = (base.get("href") for base in root.iter("base"))
    base = next((href for href in bases if href is not None), "")
    languages = (str(found).split(",")[0].strip() for found in _LANGUAGE(root))  # type: ignore[union-attr]
    language = next(filter(None, languages), "").replace("_", "-")
    return Document(url, (base and _join(url, base)) or url, language, root)


def _join(base: str, reference: str) -> str:
    try:
        return urljoin(base, _URL_NOISE.sub("", reference.strip()))
    except ValueError:
        return ""


def _tree(html: str) -> Element:
    """Lexbor builds the HTML5 tree; lxml reads it back, for XPath."""
    if _HAS_NOSCRIPT.search(html):
        html = _as_with_scripts(html)
    balanced = LexborHTMLParser(html.encode("utf-8", "replace")).html or "<html></html>"
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(balanced.encode(), parser)
    # Every tag is balanced, so a complaint means that lxml closed one early by its HTML 4 rules.
    if len(parser.error_log) or _NEWER_VOID.search(balanced):
        root = etree.fromstring(_TAG.sub(_masked, balanced).encode(), parser)
        for element in root.iter("*"):
            if element.tag.startswith(_MASK):
                _unmask(element)
    for template in list(root.iter("template")):
        template.text = None
        del template[:]
    return root


def _as_with_scripts(html: str) -> str:
    """Without what <noscript> holds, unless that spells out what the script before it writes."""
    writes = "document.write" in html
    script_end = -1

    def replacement(match: re.Match[str]) -> str:
        nonlocal script_end
        if not match[2]:
            if writes and _SHORT_SCRIPT.fullmatch(match[0]):
                script_end = match.end()
            return match[0]
        gap = match.start() - script_end
        follows = script_end >= 0 and gap < 200 and not html[script_end : match.start()].strip()
        content = _NOSCRIPT_TAG.sub("", match[0]) if follows else ""
        is_twin = _ANY_TAG.sub("", content).strip() and not _NO_TWIN.search(content)
        return f"{content if is_twin else ''}<noscript></noscript>"

    return _NOSCRIPT.sub(replacement, html)


def _masked(tag: re.Match[str]) -> str:
    """The tag under a name for which lxml has no rules."""
    slash, name, attributes = tag.group(2, 3, 4)
    if name is None or name in _FRAME:
        return tag[0]
    end = f"</{_MASK}{name}>" if name in _VOID and not slash else ""
    return f"<{slash}{_MASK}{name}{attributes}>{end}"


def _unmask(element: Element) -> None:
    try:
        element.tag = element.tag.removeprefix(_MASK)
    except ValueError:  # a name that only a typing error makes, such as <a"b>
        element.tag = "unknown"
