"""Controls worked by the in-page script alone."""

import asyncio

from playwright.async_api import async_playwright

from deepcrawl.browser.chromium import launch
from deepcrawl.browser.script import CALL, init_script

DAYS = "".join(f"<span onclick=\"day.value = '3/{n}/2027'\">{n}</span> " for n in range(1, 32))
MODAL_CALENDAR = f"""<form><input id="day" onfocus="lock(true)"><button id="go">Find</button></form>
<div id="modal" hidden><h2>March 2027</h2>{DAYS}<button onclick="lock(false)">Done</button></div>
<script>function lock(on) {{ modal.hidden = !on; day.disabled = go.disabled = on; }}</script>"""


def test_a_calendar_that_locks_the_form_is_confirmed():
    async def fill():
        async with async_playwright() as playwright:
            page = await (await launch(playwright.chromium)).new_page(offline=True)
            await page.set_content(MODAL_CALENDAR)
            await page.evaluate(init_script())
            arguments = ["//input", "03/13/2027", False, "2027-03-13"]
            call = {
                "command": "fill",
                "args": arguments,
                "horizon": 100,
                "limit": 1000,
                "useless": [],
            }
            await page.evaluate(CALL, call)
            return await page.evaluate("[day.value, go.disabled]")

    assert asyncio.run(fill()) == ["3/13/2027", False]
