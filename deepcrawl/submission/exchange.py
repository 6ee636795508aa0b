"""Requests and their answers, as plain data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Sent:
    method: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case
    body: bytes = b""


@dataclass(frozen=True, slots=True)
class Exchange:
    sent: Sent
    url: str  # after redirects
    status: int
    text: str
    is_document: bool = True  # a navigation, not a script's request
    encoding: str = "utf-8"
    content_type: str = "text/html"
