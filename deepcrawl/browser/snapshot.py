"""One call into the browser that returns everything needed to understand a page's forms."""

import json
import re
from functools import cache
from importlib.resources import files

from playwright.async_api import Frame, Page

from deepcrawl.browser import ocr
from deepcrawl.errors import DeepcrawlError
from deepcrawl.schema.tokens import Snapshot

LIMITS = {"controls": 10_000, "options": 200_000}
# Half of a surrogate pair, which JSON.stringify escapes and no encoder accepts.
_LONE_SURROGATE = re.compile(r"(?<!\\)((?:\\\\)*)\\ud[89a-f][0-9a-f]{2}")


class PageTooLargeError(DeepcrawlError):
    """The page has more controls or options than are read."""


async def take_snapshot(page: Page | Frame) -> Snapshot:
    """The tokens of a loaded page, or of one of its frames. The page is left as it was."""
    snapshot = parse_snapshot(await page.evaluate(snapshot_script(), LIMITS))
    if isinstance(page, Page) and ocr.is_installed():
        return await ocr.read_image_labels(page, snapshot)
    return snapshot


def parse_snapshot(answer: str) -> Snapshot:
    if "\\ud" in answer:
        answer = _LONE_SURROGATE.sub("\\1\ufffd", answer)
    data = json.loads(answer)
    if excess := data.get("excess"):
        raise PageTooLargeError(
            f"The page has {data['count']:,} form {excess}; at most {LIMITS[excess]:,} are read."
        )
    return Snapshot.from_json(data)


@cache
def snapshot_script() -> str:
    return (files("deepcrawl.browser") / "snapshot.js").read_text(encoding="utf-8")
