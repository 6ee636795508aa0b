"""Draws the README's picture from a real crawl of a sample site: python scripts/make_picture.py"""

import asyncio
import csv
import json
import subprocess
import sys
from base64 import b64encode
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from jinja2 import Template
from playwright.async_api import async_playwright

from deepcrawl.browser.chromium import launch
from deepcrawl.demo.server import serving
from deepcrawl.demo.zephyr import Zephyr

TARGET = Path(__file__).parent.parent / "docs" / "picture.png"
COLUMNS = ("flight", "departs", "stops", "price", "_query_from", "_query_depart", "_typed_price")
PAGE = """<!doctype html><style>
body { margin: 0; padding: 14px; font: 13px sans-serif; color: #1c2430; background: white;
  display: flex; gap: 14px; align-items: center; width: max-content; }
img { width: 330px; border: 1px solid #ccd; } b { font-size: 30px; }
table { border-collapse: collapse; margin: 8px 0; } th { background: #eef2f7; }
td, th { border: 1px solid #ccd; padding: 4px 8px; text-align: left; white-space: nowrap; }
p { max-width: 620px; margin: 0; } code { font-weight: bold; }
</style><img src="data:image/png;base64,{{ form }}"><b>→</b>
<div><code>scrapy crawl forms -a url=… -O flights.csv</code>
<table><tr>{% for name in columns %}<th>{{ name }}{% endfor %}
{% for row in rows %}<tr>{% for name in columns %}<td>{{ row[name] }}{% endfor %}{% endfor %}
</table><p><strong>{{ verdict.records }} records, {{ verdict.status }}:</strong>
{{ verdict.reason }}; covered: {{ verdict.covered }}.</p></div>"""


def crawl(url: str) -> tuple[list[dict[str, str]], dict[str, object]]:
    with TemporaryDirectory() as name:
        folder, program = Path(name), Path(sys.executable).with_name("deepcrawl")
        words = ["-a", f"url={url}", "-a", "summary=run.json", "-O", "flights.csv"]
        subprocess.run([program, "crawl", "forms", *words], cwd=folder, check=True)
        rows = csv.DictReader((folder / "flights.csv").read_text("utf-8").splitlines())
        return list(rows), json.loads((folder / "run.json").read_bytes())["forms"][0]


async def draw(url: str, rows: list[dict[str, str]], verdict: dict[str, object]) -> None:
    async with async_playwright() as playwright, await launch(playwright.chromium) as browser:
        page = await browser.new_page(viewport={"width": 480, "height": 480}, device_scale_factor=2)
        await page.goto(url)
        form = b64encode(await page.screenshot()).decode()
        some = rows[:: len(rows) // 8][:8]
        template = Template(PAGE, autoescape=True)
        await page.set_viewport_size({"width": 1200, "height": 500})
        await page.set_content(
            template.render(form=form, columns=COLUMNS, rows=some, verdict=verdict)
        )
        await page.locator("body").screenshot(path=TARGET)


if __name__ == "__main__":
    with serving(Zephyr(date.today())) as address:
        asyncio.run(draw(address, *crawl(address)))
