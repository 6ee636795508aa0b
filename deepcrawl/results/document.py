"""A page as the tree that a browser would build from it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import cast
from urllib.parse import urljoin

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

Element = etree._Element

_RAW_TEXT = "script|style|xmp|iframe|noembed|noframes|textarea"
_OPAQUE = rf"!--.*?(?:-->|\Z)|({_RAW_TEXT})(?=[\s/>])(?:[^<]++|<(?!/\1\s*>))*+(?:</\1\s*>|\Z)"
_WHOLE_NOSCRIPT = r"noscript(?=[\s/>]).*?(?:</noscript\s*>|\Z)"
_HAS_NOSCRIPT = re.compile("<noscript", re.I)
_NOSCRIPT = re.compile(rf"<(?=[!sxint])(?:{_OPAQUE}|({_WHOLE_NOSCRIPT}))", re.I | re.S)
_NOSCRIPT_TAG = re.compile(r"</?noscript[^<>]*>", re.I)
_SHORT_SCRIPT = re.compile(r"<script[^>]*>\s*\S.{0,300}</script\s*>", re.I | re.S)
_NO_TWIN = re.compile(r"<(?:div|table|form|iframe|style|meta|link)\b|javascript", re.I)
_ANY_TAG = re.compile(r"<[^<>]*>")
# lxml reads by HTML 4's rules: these end their parent early, or never end themselves.
_MISREAD = """
    wbr, source, track, embed, keygen, bgsound,
    :is(address, center, dl, fieldset, form, menu, p, pre, table, title):is(
        :is(a, address, b, big, dir, dl, dt, font, form, h1, h2, h3, h4, h5, h6, i, legend, listing,
            menu, ol, p, pre, s, small, strike, tt, u, ul) > *),
    :not(ul, ol) > li, :not(dl) > :is(dd, dt), :is(address, dir, listing, menu, p, pre) > ul,
    a > a, option > :is(option, optgroup)"""
_NEWER_VOID = re.compile("<(?:wbr|source|track|embed|keygen|bgsound)[ >]")
_WRAPPER = "deepcrawl-wrapper"
_MOST_COMPLAINTS = 100  # after which libxml2 logs no more
_PLAIN_PATH = re.compile(r"(?:/[^\s\\/.?#;][^\s\\/?#;]*)+/?(?:\?[^\s#]+)?")
_PLAIN_URL = re.compile(rf"https?://[a-z0-9.-]+(?::\d+)?(?:/|{_PLAIN_PATH.pattern})")
_PLAIN_NAME = re.compile(r"\w[\w.~%-]*(?:/\w[\w.~%-]*)*/?(?:\?[^\s#]+)?")
_DEFAULT_TYPES = {"input": "text", "button": "submit"}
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
        if _PLAIN_URL.fullmatch(reference):
            return reference
        url = _join(self.base_url, reference)
        allowed = ("http:", "https:") if origin else ("http:", "https:", "file:")
        return url if url[:6].lower().startswith(allowed) else ""

    @cached_property
    def _prefixes(self) -> tuple[str, str]:
        return _origin_and_folder(self.base_url.partition("?")[0])


@lru_cache(maxsize=256)
def _origin_and_folder(url: str) -> tuple[str, str]:
    if not url.startswith(("http://", "https://")):
        return "", ""
    return _join(url, "/")[:-1], _join(url, "x")[:-1]


@lru_cache(maxsize=512)
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path)


def select(path: str, element: Element) -> list[Element]:
    """For an XPath that selects elements."""
    return cast("list[Element]", _compiled(path)(element))


def input_type(element: Element) -> str:
    """An input's or a button's type, as a browser reads it; "" for any other element."""
    default = _DEFAULT_TYPES.get(element.tag, "")
    return default and (element.get("type") or default).lower()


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
    tree = LexborHTMLParser(html.encode("utf-8", "replace"))
    balanced = tree.html or "<html></html>"
    root = None if _NEWER_VOID.search(balanced) else _read_if_faithful(balanced)
    if root is None:
        for node in tree.css(_MISREAD):
            wrapper = tree.create_node(_WRAPPER)
            node.insert_before(wrapper, move=True)
            wrapper.insert_child(node, move=True)
        root = etree.fromstring((tree.html or "").encode(), _parser())
        etree.strip_tags(root, _WRAPPER)
    for template in list(root.iter("template")):
        template.text = None
        del template[:]
    return root


def _parser() -> etree.HTMLParser:
    return etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)


def _read_if_faithful(balanced: str) -> Element | None:
    """Every tag is balanced, so any complaint but of an id means that lxml closed one early."""
    root = etree.fromstring(balanced.encode(), parser := _parser())
    complaints = [entry.type_name for entry in parser.error_log]
    closed_early = set(complaints) - {"DTD_ID_REDEFINED"} or len(complaints) >= _MOST_COMPLAINTS
    return None if closed_early else root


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
