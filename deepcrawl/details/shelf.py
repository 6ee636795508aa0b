"""The folder of documents. Each lies under a hash of its content, whatever the site calls it."""

import mimetypes
import re
from collections.abc import Set
from email.message import Message
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from scrapy.http import Response

from deepcrawl.details.dossiers.attachments import Attachment, ending_of
from deepcrawl.errors import FetchError, StoreError
from deepcrawl.files import replacing
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.store.details import StoredFiles

_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?><\?xml[^>]*>\s*|<!--.*?-->\s*)*"
    rb"<(?:!doctype html|html|head|body|script|meta|title|div|h1|p)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_UNSAFE = re.compile(r"[^\w.() -]+")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)
_LONGEST_STEM = 150  # bytes


class Shelf:
    def __init__(self, folder: Path, wanted: Set[str], stored: StoredFiles) -> None:
        self.wanted = wanted
        self._folder = folder
        self._stored = stored

    def find(self, origin: str) -> dict[str, Any] | None:
        entry = self._stored.find(origin)
        if entry and self.holds(entry := entry | {"path": str(self._folder / entry["path"])}):
            return entry
        return None

    def holds(self, entry: dict[str, Any]) -> bool:
        path = Path(entry["path"])
        return path.is_file() and path.stat().st_size == entry["size"]

    def put(self, origin: str, offered: Attachment, response: Response) -> dict[str, Any] | None:
        """None for a document of another kind than is wanted."""
        body, url = response.body, without_secrets(offered.url or response.url)
        header = Message()
        for name in ("Content-Type", "Content-Disposition"):
            header[name] = (response.headers.get(name) or b"").decode(errors="replace")
        what = f"the document {offered.words or url}"
        if response.status != 200:
            raise FetchError(f"{what} answers with status {response.status}")
        if not body:
            raise FetchError(f"{what} is empty")
        given = header.get_filename() or unquote(urlsplit(response.url).path)
        named = ending_of(f"/{_UNSAFE.sub('_', given)}", self.wanted)
        marked_up = header.get_content_type() == "text/html" and body.lstrip()[:1] == b"<"
        if (_HTML.match(body[:4096]) or marked_up) and (named or offered.ending)[:3] != "htm":
            raise FetchError(f"an HTML page came in place of {what}")
        declared = mimetypes.guess_extension(header.get_content_type()) or ""
        sniffed = "pdf" if body.startswith(b"%PDF") else ""
        ending = sniffed or named or offered.ending or declared[1:]
        if ending not in self.wanted:
            return None
        digest = sha256(body).hexdigest()
        name = safe_name(given if named or header.get_filename() else offered.words, ending)
        relative = f"{digest[:16]}/{name}"
        entry = {"path": relative, "url": url, "size": len(body), "sha256": digest}
        self._write(path := self._folder / relative, body)
        self._stored.add(origin, entry)
        return entry | {"path": str(path)}

    def _write(self, path: Path, body: bytes) -> None:
        try:
            with replacing(path) as file:
                file.write(body)
        except OSError as error:
            raise StoreError(f"{self._folder} cannot be written: {error.strerror}.") from None


def safe_name(given: str, ending: str) -> str:
    """One plain name, with the ending of what the file is."""
    name = _UNSAFE.sub("_", re.split(r"[/\\]", given)[-1])
    stem = name[: -len(ending) - 1] if name.lower().endswith(f".{ending}") else name
    stem = stem.encode()[:_LONGEST_STEM].decode(errors="ignore").strip(". -") or "document"
    return f"{'_' * bool(_DEVICE.fullmatch(stem))}{stem}.{ending}"
