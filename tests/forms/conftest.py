"""One Chromium for all the tests of form understanding."""

import asyncio

import pytest
from playwright.async_api import async_playwright

from deepcrawl.browser.chromium import launch
from deepcrawl.browser.snapshot import take_snapshot
from deepcrawl.schema.forms import understand
from deepcrawl.schema.model import Group


class Browser:
    """An offline page, worked from synchronous tests."""

    def __init__(self, loop, page):
        self.run = loop.run_until_complete
        self.page = page

    def snapshot(self, html):
        self.run(self.page.set_content(f"<!doctype html>{html}"))
        return self.run(take_snapshot(self.page))

    def forms(self, html):
        return understand(self.snapshot(html))

    def form(self, html):
        (form,) = self.forms(html)
        return form

    def fields(self, html):
        return {field.key: field for field in self.form(html).fields}


@pytest.fixture(scope="session")
def form_browser():
    loop = asyncio.new_event_loop()
    playwright = loop.run_until_complete(async_playwright().start())
    chromium = loop.run_until_complete(launch(playwright.chromium))
    size = {"width": 1280, "height": 900}
    yield Browser(loop, loop.run_until_complete(chromium.new_page(offline=True, viewport=size)))
    loop.run_until_complete(chromium.close())
    loop.run_until_complete(playwright.stop())
    loop.close()


@pytest.fixture(scope="session")
def outline():
    """A tree in one line: `Price[lo=From, hi=To], make=Make, model`."""

    def line(node):
        if isinstance(node, Group):
            return f"{node.label or ''}[{', '.join(map(line, node.children))}]"
        return f"{node.key}={node.label}" if node.label else node.key

    return lambda form: line(form.tree) if form.tree.label else line(form.tree)[1:-1]


@pytest.fixture(scope="session")
def conditions():
    """Segments as `Title: op? q`, with a question mark on each operator."""

    def line(segment):
        keys = [*(f"{key}?" for key in segment.operators), *segment.operands]
        return f"{segment.attribute or ''}: {' '.join(keys)}"

    return lambda segments: list(map(line, segments))


@pytest.fixture(scope="session")
def select():
    def markup(name, *options):
        return f'<select name="{name}">{"".join(f"<option>{o}" for o in options)}</select>'

    return markup
