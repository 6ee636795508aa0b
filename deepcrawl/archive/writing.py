"""Writing a run's pages as WARC. An entry is named `FILE#OFFSET`, from the store's folder."""

import gzip
import json
import re
from collections.abc import Mapping
from http import HTTPStatus
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from deepcrawl.errors import StoreError
from deepcrawl.harvest.searching.browser_results import BrowserResults
from deepcrawl.harvest.searching.http_results import HttpResults
from deepcrawl.harvest.searching.payload_results import PayloadResults
from deepcrawl.harvest.searching.results import Results
from deepcrawl.navigation.page import BrowserPage, Page
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.navigation.visit import Visit
from deepcrawl.submission.exchange import Exchange

PART = "Deepcrawl-Part"  # which tab, or which table's further page, of a record it is

_SECRET = r"sess|sid\b|token|csrf|xsrf|nonce|auth|login|jwt|remember|passw"
_SECRET_NAME = re.compile(_SECRET, re.IGNORECASE)
_SECRET_FIELD = re.compile(
    rf"""<(?:input|meta)\s(?=[^<>]*name=["']?[^"'\s<>]*(?:{_SECRET}))[^<>]*>""", re.IGNORECASE
)
_FIELD_VALUE = re.compile(r"""((?:value|content)=["']?)[^"'\s<>]{12,}""", re.IGNORECASE)
_SHORTEST_SECRET, _SURELY_SECRET = 8, 24
_BLANK = "x" * 24  # still long enough to be taken out of an address
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


class Archive:
    def __init__(self, folder: Path, run: int) -> None:
        """Each process has a file of its own, since a killed one may leave half an entry."""
        names = (f"archive/{run}/{number}.warc.gz" for number in count(1))
        self._name = next(name for name in names if not (folder / name).exists())
        self._path = folder / self._name

    def add_results(self, results: Results) -> str:
        if isinstance(results, PayloadResults):
            return self._add_payload(results.payload.exchange, results.visit)
        assert isinstance(results, HttpResults | BrowserResults)
        return self.add_page(results.page)

    def add_page(self, page: Page, part: Mapping[str, Any] | None = None) -> str:
        """A page of the browser is kept as it stood once its scripts had run."""
        status = None if isinstance(page, BrowserPage) else page.status
        return self._add(page.url, status, "text/html", _blanked(page.html, page.visit), part)

    def _add_payload(self, exchange: Exchange, visit: Visit) -> str:
        text = _blanked(exchange.text, visit)
        kind = "application/json" if text.lstrip()[:1] in ("{", "[") else "text/plain"
        return self._add(exchange.url, exchange.status, kind, text, None)

    def _add(
        self, url: str, status: int | None, kind: str, text: str, part: Mapping[str, Any] | None
    ) -> str:
        body, kind, out = text.encode(errors="replace"), f"{kind}; charset=utf-8", BytesIO()
        head = status and StatusAndHeaders(
            f"{status} {_PHRASES.get(status, 'Unknown')}",
            [("Content-Type", kind), ("Content-Length", str(len(body)))],
            protocol="HTTP/1.1",
        )
        writer = WARCWriter(out, gzip=False)
        record = writer.create_warc_record(
            without_secrets(url),
            "response" if head else "resource",
            payload=BytesIO(body),
            length=len(body),
            warc_content_type="" if head else kind,
            warc_headers_dict={PART: json.dumps(part)} if part else {},
            http_headers=head or None,
        )
        writer.write_record(record)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                offset = file.tell()
                file.write(gzip.compress(out.getvalue(), 1))  # warcio's own level is the slowest
        except OSError as error:
            raise StoreError(f"{self._path} cannot be written: {error.strerror}.") from None
        return f"{self._name}#{offset}"


def _blanked(text: str, visit: Visit) -> str:
    """Pages repeat their session's cookies and tokens, in links and hidden fields."""
    for cookie in visit.cookies:
        named = _SECRET_NAME.search(cookie["name"])
        if len(cookie["value"]) >= (_SHORTEST_SECRET if named else _SURELY_SECRET):
            text = text.replace(cookie["value"], _BLANK)
    return _SECRET_FIELD.sub(lambda tag: _FIELD_VALUE.sub(rf"\g<1>{_BLANK}", tag[0]), text)
