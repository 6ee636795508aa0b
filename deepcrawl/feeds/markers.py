"""OXPath's XML: a `results` root, and an element for each marker."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any
from xml.sax.saxutils import escape

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter

from deepcrawl.oxpath.language.checks import NOT_TEXT

_NOT_IN_NAME = re.compile(r"[^\w.-]|^(?=[\d.-]|$)")
_OURS = ("_id", "_typed", "_source")


class MarkerXmlExporter(BaseItemExporter):
    def __init__(self, file: IO[bytes], *, cdata: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self._file = file
        self._cdata = cdata
        self._encoding = self.encoding or "utf-8"

    def start_exporting(self) -> None:
        self._write([f'<?xml version="1.0" encoding="{self._encoding}"?>\n<results>\n'])

    def export_item(self, item: Any) -> None:
        fields = ItemAdapter(item).asdict() if not isinstance(item, dict) else item
        source = fields.get("_source") or {}
        wanted = self.fields_to_export
        cells = {n: v for n, v in fields.items() if (n in wanted if wanted else n not in _OURS)}
        extraction = getattr(source, "extraction", None)
        if extraction and extraction.cells() == cells:  # no pipeline has changed it
            content = extraction if extraction.value is None else extraction.value
            self._write(self._element(extraction.name, content, 1))
        else:
            self._write(self._element(source.get("marker", "record"), cells, 1))

    def finish_exporting(self) -> None:
        self._write(["</results>\n"])

    def _element(self, name: str, content: Any, depth: int) -> Iterator[str]:
        if isinstance(content, list):
            for each in content:
                yield from self._element(name, each, depth)
            return
        indent, (tag, declared) = "  " * depth, _tag(name)
        children = (
            content.items() if isinstance(content, Mapping) else getattr(content, "children", None)
        )
        if children is None:
            yield f"{indent}<{tag}{declared}>{self._text(content)}</{tag}>\n"
        elif not children:
            yield f"{indent}<{tag}{declared}/>\n"
        else:
            yield f"{indent}<{tag}{declared}>\n"
            for child in children:
                yield from self._element(child[0], child[1], depth + 1)
            yield f"{indent}</{tag}>\n"

    def _text(self, value: Any) -> str:
        text = NOT_TEXT.sub("", "" if value is None else str(value))
        if self._cdata:
            return f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>"
        return escape(text, {"\r": "&#13;"})

    def _write(self, pieces: Iterable[str]) -> None:
        self._file.write("".join(pieces).encode(self._encoding, "xmlcharrefreplace"))


def _tag(name: str) -> tuple[str, str]:
    """A marker's prefix is declared, since XML readers refuse one that is not."""
    prefix, _, local = (_NOT_IN_NAME.sub("_", part) for part in str(name).rpartition(":"))
    if ":" not in str(name) or prefix.lower().startswith("xml"):
        return local, ""
    return f"{prefix}:{local}", f' xmlns:{prefix}="urn:oxpath:{prefix}"'
