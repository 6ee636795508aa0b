"""From extractions to stored records and items."""

from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from itertools import groupby
from typing import Any

import orjson

from deepcrawl.items import NewRecord, RecordPage, now
from deepcrawl.navigation.urls import without_secrets
from deepcrawl.oxpath.evaluation.output import Extraction
from deepcrawl.results.model import Answer, Listing
from deepcrawl.store.run import PageEntry, Run


class Provenance(dict[str, Any]):
    """A record's `_source`. It also knows the order of the markers, which keys cannot keep."""

    __slots__ = ("extraction",)
    extraction: Extraction

    def copy(self) -> Provenance:
        copied = Provenance(self)
        copied.extraction = self.extraction
        return copied

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class RowRecords:
    """The records of one row of values."""

    def __init__(self, run: Run, form: str, query: dict[str, str]) -> None:
        self.number = run.start_query(form, list(query.items()), query)
        self._run = run
        self._form = form
        self._query = query
        self._salt = orjson.dumps(query, option=orjson.OPT_SORT_KEYS)
        self._url = ""
        self._page = 0
        self._twins: Counter[int] = Counter()  # by address and content: a page may be come back to

    def pages(self, extractions: list[Extraction]) -> Iterator[RecordPage]:
        for url, together in groupby(extractions, lambda extraction: extraction.url):
            if url != self._url:
                self._url, self._page = url, self._page + 1
            yield self._stored(list(together))

    def _stored(self, extractions: list[Extraction]) -> RecordPage:
        url, at = without_secrets(self._url), now()
        source = {
            "url": url,
            "form": self._form,
            "query": self._query,
            "page": self._page,
            "at": at,
        }
        new: list[NewRecord] = []
        rows, records = [], []
        for extraction in extractions:
            cells = extraction.cells()
            content = blake2b(orjson.dumps(cells), digest_size=10).hexdigest()
            self._twins[twins := hash((url, content))] += 1
            key = f"{url} {extraction.name} {content} {self._twins[twins]}".encode()
            name = blake2b(self._salt + key, digest_size=10).hexdigest()
            provenance = Provenance(source, marker=extraction.name)
            provenance.extraction = extraction
            new.append(NewRecord(next(self._run.record_numbers), name, content, cells, None))
            rows.append({name: text for name, text in cells.items() if type(text) is str})
            records.append({**cells, "_id": name, "_typed": {}, "_source": provenance})
        entry = PageEntry(self.number, self._page, url, at, Listing(Answer.ROWS), None)
        self._run.write_page(entry, new, [number for number, *_ in new])
        return RecordPage(self._form, extractions[0].language, rows, records)
