"""Load-more controls as scripted sites draw them: no href, no class, only their words."""

import pytest

from deepcrawl.results.document import parse
from deepcrawl.results.paging import next_step

CARDS = "<div>" + "<div><b>Part</b> <i>$4</i></div>" * 5 + "</div>"


@pytest.mark.parametrize(
    "page",
    [
        f"{CARDS}<button>Load more</button>",
        f"{CARDS}<button type='button'>Show 20 more flights</button>",
        f"{CARDS}<div role='button'>Show more results</div>",
        "<table><tr><td>a<tr><td>b<tr><td><button hx-get='/s?page=2'>Load more parts</button></table>",
    ],
)
def test_a_bare_load_more_button_is_the_next_step(page):
    assert next_step(parse(page, "http://shop.example/")) is not None
