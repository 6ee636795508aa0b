"""The commands of docs/tutorial.md, in their order."""

import csv
import re
import shlex
import subprocess
from datetime import date

from deepcrawl.demo.ironwood import Ironwood
from deepcrawl.demo.samples import SAMPLES
from deepcrawl.demo.server import serving
from tests.crawling import BIN, ROOT, read_lines


def test_the_tutorial(tmp_path):
    text, site = (ROOT / "docs/tutorial.md").read_text(), Ironwood(date.today())
    (tmp_path / "fords.toml").write_text(re.search(r"```toml\n(.*?)```", text, re.S)[1])
    with serving(site) as url:
        text = text.replace(f"http://127.0.0.1:{8100 + SAMPLES.index(Ironwood)}/", url)
        for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.S)).splitlines():
            program, *words = shlex.split(line)
            done = subprocess.run([BIN / program, *words], cwd=tmp_path, capture_output=True)
            assert done.returncode == 0, done.stderr
    with (tmp_path / "cars.csv").open(encoding="utf-8-sig") as table:
        assert len(list(csv.DictReader(table))) == len(site.rows())
    cheap = [c for c in site.cars if c.make == "Ford" and c.price and c.price <= 15000]
    assert len(read_lines(tmp_path / "fords.jsonl")) == len(cheap) > 0
    assert (tmp_path / "fords.xlsx").read_bytes().startswith(b"PK")
    assert "Ford" in (tmp_path / "report.html").read_text()
    assert (tmp_path / "changes.jsonl").read_text() == ""
