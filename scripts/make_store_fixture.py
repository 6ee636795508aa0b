"""Saves a small store of today's format for the tests: python -m scripts.make_store_fixture"""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from deepcrawl.store.tables import FORMAT_VERSION
from tests.catalogue import Catalogue
from tests.crawling import ROOT, crawl, logged
from tests.operations.servers import deepcrawl


def main() -> None:
    site, fixture = Catalogue(12), ROOT / f"tests/operations/stores/format-{FORMAT_VERSION}.sql"
    with TemporaryDirectory() as name, logged(site) as (url, _):
        folder = Path(name)
        crawl(folder, url=url)
        site.parts[0]["price"] = "$1.00"
        del site.parts[1]
        crawl(folder, url=url)
        history = deepcrawl(folder, "export", "--history", "--dir", "state")
        history.check_returncode()
        fixture.with_suffix(".history.jsonl").write_text(history.stdout)
        with closing(sqlite3.connect(folder / "state/store.sqlite")) as store:
            fixture.write_text("".join(f"{line}\n" for line in store.iterdump()))


if __name__ == "__main__":
    main()
