"""A request taken apart, so that each of its values has an address and can be replaced."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal
from urllib.parse import parse_qsl, quote, quote_plus, unquote, urlsplit

from deepcrawl.submission.exchange import Sent
from deepcrawl.submission.multipart import BOUNDARY, read_multipart, write_multipart
from deepcrawl.submission.pointers import Pointer, grown_from, leaves

# ("path", 2), ("header", "x-token"), ("json", "filter", "city"), ("query", "q") or ("form", "q").
# A pair's address holds a tuple of its values; where the value is JSON the address goes on in it.
Address = Pointer
BodyKind = Literal["none", "form", "multipart", "json", "raw"]

ABSENT: Any = object()
_SET_BY_THE_CLIENT = ("cookie", "user-agent", "content-length", "host", "accept-encoding", "sec-")


@dataclass(frozen=True, slots=True)
class Message:
    method: str
    origin: str
    body_kind: BodyKind
    parts: Mapping[Address, Any]
    encoding: str = "utf-8"

    @classmethod
    def of(cls, sent: Sent, encoding: str = "utf-8") -> Message:
        url = urlsplit(sent.url)
        parts: dict[Address, Any] = {
            ("path", i): unquote(segment, errors="surrogateescape")
            for i, segment in enumerate(url.path.split("/"))
        }
        parts |= _paired("query", _decoded(url.query, encoding))
        for name, value in sent.headers.items():
            if not name.startswith(_SET_BY_THE_CLIENT):
                parts["header", name] = value
        body = sent.body.decode(encoding, "surrogateescape")
        content_type = sent.headers.get("content-type", "")
        kind: BodyKind = "none"
        if "multipart/form-data" in content_type:
            kind = "multipart"
            parts |= _paired("form", read_multipart(body, content_type))
            parts["header", "content-type"] = f"multipart/form-data; boundary={BOUNDARY}"
        elif (data := _structured(body)) is not None:
            kind = "json"
            parts |= dict(leaves(data, ("json",)))
        elif "x-www-form-urlencoded" in content_type:
            kind = "form"
            parts |= _paired("form", _decoded(body, encoding))
        elif body:
            kind = "raw"
            parts["raw",] = body
        return cls(sent.method, f"{url.scheme}://{url.netloc}", kind, parts, encoding)

    def get(self, address: Address) -> Any:
        return self.parts.get(address, ABSENT)

    def changed(self, changes: Mapping[Address, Any]) -> Message:
        parts = {**self.parts, **changes}
        return replace(self, parts={a: v for a, v in parts.items() if v is not ABSENT})

    def differences(self, other: Message) -> set[Address]:
        addresses = {*self.parts, *other.parts} - {("header", "referer")}
        return {address for address in addresses if self.get(address) != other.get(address)}

    def same_endpoint(self, other: Message) -> bool:
        """Whether both ask the same thing of the server, values aside."""
        own, others = self._path(), other._path()
        operation = ("json", "operationName")
        return (self.method, self.origin, self.body_kind, self.get(operation), len(own)) == (
            other.method,
            other.origin,
            other.body_kind,
            other.get(operation),
            len(others),
        ) and own[:2] == others[:2]

    def sent(self) -> Sent:
        path = "/".join(
            quote(segment, safe="!$&'()*+,;=:@", errors="surrogateescape")
            for segment in self._path()
        )
        query = self._urlencoded("query")
        headers = {str(a[1]): str(v) for a, v in self.parts.items() if a[0] == "header"}
        if self.method == "POST":
            headers.setdefault("origin", self.origin)
        url = f"{self.origin}{path}?{query}" if query else self.origin + path
        return Sent(self.method, url, headers, self._body())

    def _body(self) -> bytes:
        match self.body_kind:
            case "form":
                return self._urlencoded("form").encode()
            case "multipart":
                return self._bytes(write_multipart(self._pairs("form")))
            case "json":
                inside = ((a[1:], v) for a, v in self.parts.items() if a[0] == "json")
                return _compact(grown_from(inside)).encode()
            case _:
                return self._bytes(self.parts.get(("raw",), ""))

    def _path(self) -> list[str]:
        return [str(value) for address, value in self.parts.items() if address[0] == "path"]

    def _pairs(self, place: str) -> list[tuple[str, str]]:
        by_name: dict[str, list[tuple[Pointer, Any]]] = {}
        for address, value in self.parts.items():
            if address[0] == place:
                by_name.setdefault(str(address[1]), []).append((address[2:], value))
        return [
            (name, value)
            for name, held in by_name.items()
            for value in ([_compact(grown_from(held))] if held[0][0] else held[0][1])
        ]

    def _urlencoded(self, place: str) -> str:
        return "&".join(
            "=".join(quote_plus(self._bytes(text), safe="*") for text in pair)
            for pair in self._pairs(place)
        )

    def _bytes(self, text: str) -> bytes:
        try:
            return text.encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError:  # a browser sends such a letter as a character reference
            return text.encode(self.encoding, "xmlcharrefreplace")


def _decoded(text: str, encoding: str) -> list[tuple[str, str]]:
    return parse_qsl(text, keep_blank_values=True, encoding=encoding, errors="surrogateescape")


def _paired(place: str, pairs: Iterable[tuple[str, str]]) -> dict[Address, Any]:
    grouped: dict[str, tuple[str, ...]] = {}
    for name, value in pairs:
        grouped[name] = (*grouped.get(name, ()), value)
    parts: dict[Address, Any] = {}
    for name, values in grouped.items():
        data = _structured(values[0]) if len(values) == 1 else None
        nested = isinstance(data, dict) and data
        parts |= dict(leaves(data, (place, name))) if nested else {(place, name): values}
    return parts


def _structured(text: str) -> Any:
    try:
        return json.loads(text) if text.startswith(("{", "[")) else None
    except ValueError, RecursionError:
        return None


def _compact(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))
