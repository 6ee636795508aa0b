"""The examples of docs/scrapy.md, in a project of the user's own."""

import re
import subprocess

from tests.catalogue import Catalogue
from tests.crawling import BIN, ROOT, assert_each_row_once, logged, read_lines

ADDON, EXPORTERS, _, SPIDER = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/scrapy.md").read_text(), re.S
)


def test_the_addon_and_the_schema_middleware(tmp_path):
    def scrapy(*words):
        done = subprocess.run(
            [BIN / "scrapy", *words], cwd=tmp_path, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        assert "Deprecat" not in done.stderr
        return done.stdout

    scrapy("startproject", "mine", ".")
    with (tmp_path / "mine/settings.py").open("a") as settings:
        settings.write(f"{ADDON}{EXPORTERS}DOWNLOAD_DELAY = 0\n")
    (tmp_path / "mine/spiders/labels.py").write_text(SPIDER)
    site = Catalogue()
    with logged(site) as (url, _):
        scrapy("crawl", "forms", "-a", f"url={url}", "-O", "parts.jsonl", "-O", "parts.xlsx")
        scrapy("crawl", "labels", "-a", f"url={url}", "-O", "labels.jsonl")
    assert_each_row_once(read_lines(tmp_path / "parts.jsonl"), site.rows())
    assert (tmp_path / "parts.xlsx").read_bytes().startswith(b"PK")
    (form,) = read_lines(tmp_path / "labels.jsonl")
    assert (form["kind"], form["labels"]) == ("search", ["Name", "Kind"])
