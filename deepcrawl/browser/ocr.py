"""Reading labels that are images with no alternative text. Needs the `ocr` extra and Tesseract."""

import asyncio
import io
import shutil
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise

from playwright.async_api import FloatRect, Page

from deepcrawl.schema.cues import vocabulary
from deepcrawl.schema.tokens import BUTTON_TYPES, Box, ControlToken, Snapshot, TextToken

_HEIGHTS, _WIDTHS = range(10, 61), range(20, 401)  # of an image that may be a label, in pixels
_MOST_IMAGES = 20
_ENLARGEMENT = 3  # Tesseract reads poorly at the size of screen text
_SURE = 70  # of 100


@cache
def is_installed() -> bool:
    return bool(find_spec("pytesseract") and shutil.which("tesseract"))


async def read_image_labels(page: Page, snapshot: Snapshot) -> Snapshot:
    """The snapshot, with words for the images that stand right before a field with no label."""
    tokens = list(snapshot.tokens)
    for place, box in _label_images(snapshot)[:_MOST_IMAGES]:
        area = FloatRect(x=box.left, y=box.top, width=box.width, height=box.height)
        picture = await page.screenshot(clip=area, full_page=True)
        if isinstance(token := tokens[place], TextToken):
            tokens[place] = replace(token, text=await asyncio.to_thread(_read, picture))
    return replace(snapshot, tokens=tuple(tokens))


def _label_images(snapshot: Snapshot) -> list[tuple[int, Box]]:
    seen = [(place, token) for place, token in enumerate(snapshot.tokens) if token.box]
    found = []
    for (place, image), (_, field) in pairwise(seen):
        if isinstance(image, TextToken) and isinstance(field, ControlToken) and image.box:
            fits = image.box.height in _HEIGHTS and image.box.width in _WIDTHS
            names = f"{snapshot.elements[image.element].names} {field.name} {field.get('id')}"
            # A CAPTCHA is never read.
            wanted = "challenge" not in vocabulary("roles").within(names)
            if fits and wanted and not image.text and field.type not in BUTTON_TYPES:
                found.append((place, image.box))
    return found


def _read(png: bytes) -> str:
    tesseract, images = import_module("pytesseract"), import_module("PIL.Image")
    image = images.open(io.BytesIO(png)).convert("L")
    image = image.resize((image.width * _ENLARGEMENT, image.height * _ENLARGEMENT))
    read = tesseract.image_to_data(image, config="--psm 7", output_type="dict")
    found = zip(read["text"], read["conf"], strict=True)
    return " ".join(word for word, confidence in found if float(confidence) >= _SURE)
