"""The recorder, worked in a real browser as a person would. What it saves is then run."""

import asyncio
from datetime import date
from types import SimpleNamespace

import pytest
from playwright.async_api import async_playwright, expect

from deepcrawl.browser.chromium import launch
from deepcrawl.demo.server import serving
from deepcrawl.demo.zephyr import Zephyr
from deepcrawl.navigation.site import Site
from deepcrawl.oxpath import Wrapper
from deepcrawl.oxpath.recording.recorder import Recorder
from tests.oxpath.wrappers import site

OUTLINE = "element => getComputedStyle(element).outlineColor"
BLUE, GREEN, ORANGE = "rgb(37, 99, 235)", "rgb(22, 163, 74)", "rgb(234, 88, 12)"
ODD_TEXT = """a"b'c ${x}"""
MEMBERS = {
    "/": """<form action="/list" method="post"><input name="who"><input name="pw" type="password">
    <label><input type="checkbox" name="all"> All</label><button>Enter</button></form>
    <script>__oxpathReport({type: "save"}); __oxpathReport({type: "act", page: "{"})</script>""",
    "/list": """<table><tr><th>Name<th>Town<tr><td><a href="/1">&lt;img src=x&gt;</a><td>Oslo
    <tr><td><a href="/2">Bo</a><td>Rome<tr><td><a href="/3">Cy</a><td>Bern</table><p>End</p>""",
}


async def point(recorder, button, *targets):
    panel = recorder.panel
    if button:
        await panel.get_by_role("button", name=button).click()
        await expect(panel.get_by_role("button", name=button)).to_have_attribute(
            "aria-pressed", "true"
        )
    for target in targets:
        steps = await panel.locator("li").count()
        await recorder.page.locator(target).first.click()
        await expect(panel.locator("li")).to_have_count(steps + 1)


async def rename(step, name):
    await step.get_by_label("Name").fill(name)
    await step.get_by_label("Name").press("Tab")
    await expect(step.page.locator("#text")).to_contain_text(name)


async def flights(recorder, route, day):
    page, panel = recorder.page, recorder.panel
    await page.get_by_text("One way").click()
    await page.get_by_label("From").select_option(route[0])
    await page.get_by_label("To", exact=True).select_option(route[1])
    await page.get_by_label("Depart").fill(day)
    await page.get_by_role("button", name="Search flights").click()
    await page.wait_for_url("**/flights")
    await expect(panel.locator("li")).to_have_count(5)
    await rename(panel.locator("li").nth(3), "day")
    await point(recorder, "Point at a record", ".card .duration")
    await point(recorder, None, ".card .flight", ".card:nth-child(2) .price")
    await rename(panel.locator("li.value").last, "fare")
    await point(recorder, "Point at the next link", "text=Next")
    assert page.url.endswith("/flights")  # pointing follows no link
    await page.get_by_text("Next").click()
    await page.wait_for_url("**page=2")
    await expect(page.locator(".card").last).to_have_css("outline-color", BLUE)
    return {
        "outlines": [await page.locator(s).last.evaluate(OUTLINE) for s in (".price", "text=Next")],
        "origin": await panel.locator("li").nth(1).locator("option").all_text_contents(),
    }


async def members(recorder):
    page, panel = recorder.page, recorder.panel
    await page.locator("[name=who]").press_sequentially(ODD_TEXT)
    await page.get_by_text("All").click()
    await page.locator("[name=pw]").press_sequentially("hunter2")
    await page.keyboard.press("Enter")
    await page.wait_for_url("**/list")
    await expect(panel.locator("li")).to_have_count(4)
    assert not recorder.saved  # the page asked for that
    await point(recorder, "Point at a record", "text=Rome")
    await point(recorder, None, "text=Rome", "text=Bo", "text=Cy")
    await (
        panel.locator("li.value")
        .last.get_by_label("Path")
        .select_option(index=await panel.locator("li.value").last.locator("option").count() - 1)
    )
    await expect(panel.locator("#text")).to_contain_text("@href")
    await page.get_by_text("End").click()
    await expect(panel.get_by_role("status")).to_contain_text("outside the records")
    return {"preview": await panel.locator("#preview td").all_text_contents()}


async def recorded(folder, sessions):
    outcomes = {}
    async with async_playwright() as playwright, await launch(playwright.chromium) as browser:
        for name, (url, work) in sessions.items():
            recorder = await Recorder.open(browser, Site.parse(url), folder / f"{name}.oxp")
            running = asyncio.create_task(recorder.run())
            seen = await work(recorder)
            await recorder.panel.get_by_role("button", name="Save").click()
            await expect(recorder.panel.get_by_role("status")).to_contain_text("Saved")
            await recorder.page.screenshot(path=folder / f"{name}-page.png")
            await recorder.panel.screenshot(path=folder / f"{name}-panel.png", full_page=True)
            await recorder.page.close()
            await running
            outcomes[name] = SimpleNamespace(wrapper=Wrapper.read(folder / f"{name}.oxp"), **seen)
    return outcomes


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    expect.set_options(timeout=60_000)
    airline, folder = Zephyr(date.today()), tmp_path_factory.mktemp("record")
    schedule, day = airline.schedule, str(airline.schedule.days[0])
    route = max(schedule.routes, key=lambda route: len(schedule.matching(*route, day)))
    with serving(airline) as airline_url, serving(site(MEMBERS)) as members_url:
        works = {
            "flights": (airline_url, lambda recorder: flights(recorder, route, day)),
            "members": (members_url, members),
        }
        yield SimpleNamespace(
            **asyncio.run(recorded(folder, works)), airline=airline, route=route, folder=folder
        )


def test_the_saved_wrapper_gets_every_page_of_another_day(sessions):
    day = str(sessions.airline.schedule.days[2])
    records = sessions.flights.wrapper.run(day=day, settings={"DEEPCRAWL_DIR": sessions.folder})
    expected = sessions.airline.schedule.matching(*sessions.route, day)
    assert len(expected) > 10
    assert [(r["flight"], r["fare"]) for r in records] == [
        (flight.number, f"${flight.cents / 100:,.2f}") for flight in expected
    ]
    assert sessions.airline.writes == []


def test_matches_are_outlined_on_later_pages(sessions):
    assert sessions.flights.outlines == [GREEN, ORANGE]


def test_paths_that_survive_changes_come_first(sessions):
    offered = sessions.flights.origin
    assert offered[0] == '6/6  //select[@name="origin"]'
    assert "5/6  //select#origin" in offered


def test_a_password_and_a_text_that_looks_like_syntax_become_variables(sessions):
    wrapper = sessions.members.wrapper
    assert wrapper.variables == ("who", "password")
    assert "hunter2" not in wrapper.source.text
    assert (
        wrapper.source.text.count("{check /}") == wrapper.source.text.count("{pressenter /}") == 1
    )
    assert "{click" not in wrapper.source.text


def test_the_preview_shows_the_sites_text_as_text(sessions):
    town, name, link = sessions.members.preview[:3]
    assert (town, name, link[-2:]) == ("Oslo", "<img src=x>", "/1")
