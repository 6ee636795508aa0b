"""Scripts and styles, kept so that a site is asked for each once. Interception turns off the
browser's own cache, and its tabs share none."""

import re
from collections.abc import Mapping
from typing import Any

_MOST_BYTES = 48 * 2**20
_NOT_SHARED = re.compile(r"no-store|no-cache|private")
_SAYS_CACHEABLE = ("etag", "last-modified", "expires", "cache-control")
_OF_THE_TRANSFER = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")


class Assets:
    def __init__(self) -> None:
        self._answers: dict[tuple[str, str], dict[str, Any]] = {}
        self._size = 0

    @staticmethod
    def may_keep(status: int, headers: Mapping[str, str]) -> bool:
        forbidden = _NOT_SHARED.search(headers.get("cache-control", ""))
        personal = forbidden or "cookie" in headers.get("vary", "").lower()
        return status == 200 and not personal and any(name in headers for name in _SAYS_CACHEABLE)

    def keep(self, site: str, url: str, headers: Mapping[str, str], base64_body: str) -> None:
        self._size += len(base64_body)
        while self._size > _MOST_BYTES and self._answers:
            self._size -= len(self._answers.pop(next(iter(self._answers)))["body"])
        kept = [{"name": n, "value": v} for n, v in headers.items() if n not in _OF_THE_TRANSFER]
        answer = {"responseCode": 200, "responseHeaders": kept, "body": base64_body}
        self._size -= len(self._answers.get((site, url), {}).get("body", ""))
        self._answers[site, url] = answer

    def answer(self, site: str, url: str) -> dict[str, Any] | None:
        """As Fetch.fulfillRequest takes it."""
        return self._answers.get((site, url))
