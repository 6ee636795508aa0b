import asyncio

from hypothesis import given, settings
from hypothesis import strategies as st

from deepcrawl.navigation.kleene import KleeneStar
from deepcrawl.navigation.lookahead import urls_after


def walk(links, limit=None):
    """The pages seen, the steps taken and the star."""
    steps = []

    async def step(page):
        steps.append(page)
        return links.get(page)

    async def pages():
        seen = []
        async for page in star:
            seen.append(page)
            if len(seen) == limit:
                break
        return seen

    star = KleeneStar(0, step, lambda page: page)
    return asyncio.run(pages()), steps, star


@settings(derandomize=True, database=None, deadline=None)
@given(st.dictionaries(st.integers(0, 8), st.integers(0, 8)))
def test_any_chain_ends_with_each_page_once(links):
    seen, _, star = walk(links)
    assert len(seen) == len(set(seen))
    assert seen[1:] == [links[page] for page in seen[:-1]]
    assert star.looped == (seen[-1] in links)


def test_a_consumer_that_stops_costs_no_further_step():
    assert walk({0: 1, 1: 2, 2: 3}, limit=2)[:2] == ([0, 1], [0])


def test_only_a_page_number_or_offset_is_guessed_ahead():
    assert next(urls_after("/s?start=20&n=20", "/s?start=40&n=20")) == "/s?start=60&n=20"
    assert list(urls_after("/s?after=20", "/s?after=41")) == []
