"""Requests and their answers, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from deepcrawl.navigation.urls import without_secrets


@dataclass(frozen=True, slots=True)
class Sent:
    method: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case
    body: bytes = b""

    def without_secrets(self) -> Sent:
        headers = {
            name: without_secrets(value) if name == "referer" else value
            for name, value in self.headers.items()
            if name != "authorization"
        }
        return Sent(self.method, without_secrets(self.url), headers, self.body)


@dataclass(frozen=True, slots=True)
class Exchange:
    sent: Sent
    url: str  # after redirects
    status: int
    text: str
    is_document: bool = True  # a navigation, not a script's request
    encoding: str = "utf-8"
    content_type: str = "text/html"
