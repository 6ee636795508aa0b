"""A feed's file is written beside its target, and published when the run has ended well."""

import os
import shutil
from pathlib import Path
from typing import IO, Any

from scrapy import Spider
from scrapy.extensions.feedexport import FileFeedStorage

from deepcrawl.errors import InputError
from deepcrawl.files import check_writable, is_stream, publish


class PublishedFile(FileFeedStorage):
    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        super().__init__(uri, feed_options=feed_options)
        self.target = Path(self.path).resolve()  # a link keeps pointing at its file
        self.partial = self.target.with_name(f"{self.target.name}.{os.getpid()}.partial")
        self.withheld = False
        self._resumed = False
        # A pipe or a device is written directly, and a batch is published as it fills.
        self.direct = is_stream(Path(self.path))

    def check(self) -> None:
        """Raise InputError now, rather than lose the export at the end."""
        if self.target.is_dir():
            raise InputError(f"The export {self.path} is a folder.")
        if self.write_mode == "xb" and self.target.exists():
            raise InputError(f"The export {self.path} exists already; -O replaces it.")
        if not self.direct:
            check_writable(self.target, "export")

    def open(self, spider: Spider) -> IO[bytes]:
        if self.direct:
            return super().open(spider)
        self.target.parent.mkdir(parents=True, exist_ok=True)
        # Named for the job, which is locked, so a killed run leaves nothing that piles up.
        if run := getattr(spider, "run", None):
            self.partial = self.target.with_name(f"{self.target.name}.{run.job}.partial")
            self._resumed = run.resumed
        return self.partial.open("wb")

    def store(self, file: IO[bytes]) -> None:
        file.close()
        if self.direct or self.withheld:
            return
        if self.write_mode == "ab":
            self._append()
        else:
            publish(self.partial, self.target)

    def settle(self) -> None:
        """Once the store knows that the run has ended."""
        self._span.unlink(missing_ok=True)

    @property
    def _span(self) -> Path:
        """Says where in the target this run's records go, in case it is killed as it adds them."""
        return self.partial.with_suffix(".span")

    def _append(self) -> None:
        with self.partial.open("rb") as added, self.target.open("ab") as whole:
            start = whole.tell()
            if self._resumed and self._span.exists() and (span := self._span.read_bytes().split()):
                first, last = map(int, span)
                if first <= start <= last:  # nobody else has added to it since
                    start = whole.truncate(first)
            self._span.write_text(f"{start} {start + self.partial.stat().st_size}", "utf-8")
            shutil.copyfileobj(added, whole)
        self.partial.unlink()
