"""The user's values, from their file to the queries, and the plan that is shown beforehand."""

from datetime import timedelta

import numpy as np
import pytest

from benchmarks.simulation.facets import Category, Dates, Flag, Numbers, Texts
from benchmarks.simulation.schemas import Maker
from benchmarks.simulation.site import TODAY, Site
from deepcrawl.domains.profile import load_profile
from deepcrawl.errors import InputError
from deepcrawl.probing.describe import shown
from deepcrawl.probing.model import Status
from deepcrawl.probing.planner import Planner
from deepcrawl.probing.scope import Scope
from deepcrawl.probing.wishes.files import load_wishes

SIZE = 407
MAKES = ("Fiat", "Škoda", "Volvo")


@pytest.fixture
def wishes(tmp_path):
    def load(content, name="values.toml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_wishes(tmp_path / name, TODAY)

    return load


def dealer(**traits):
    rows = np.arange(SIZE)
    make = Category("make", rows % 3, count=3, names=MAKES)
    model = Category("model", rows % 6, count=6, parent=make)
    listed = Dates("listed", TODAY.toordinal() - rows)
    return Site(
        SIZE, [make, model, Numbers("price", rows * 10), listed, Flag("used", rows % 2)], **traits
    )


def test_lists_and_ranges_bound_the_harvest_and_are_still_split(harvest, wishes):
    given = wishes('make = ["fiat", "Skoda"]\nprice = {from = 1000, to = 3000}')
    crawl = harvest(dealer(cap=20), wishes=given)
    assert crawl.seen == {row for row in range(100, 301) if row % 3 < 2}
    assert (crawl.verdict.status, crawl.verdict.covered) == (
        Status.COMPLETE,
        "Price from = 1000; Price to = 3000; the values in values.toml",
    )


def test_dates_are_relative_to_today(harvest, wishes):
    crawl = harvest(
        dealer(), wishes=wishes('Listed = {from = "today-30", to = "yesterday"}\nused = true')
    )
    assert crawl.seen == set(range(1, 31, 2))


def test_a_dependent_option_is_looked_up(harvest, wishes):
    crawl = harvest(dealer(), wishes=wishes('make = "Volvo"\nmodel = "Model F5"'))
    assert crawl.seen == set(range(5, SIZE, 6))


def test_a_value_that_the_form_does_not_offer_is_named(harvest, wishes):
    verdict = harvest(
        dealer(), wishes=wishes('make = "Volvo"\nmodel = ["Model F5", "Zed"]')
    ).verdict
    assert (verdict.status, verdict.reason) == (Status.PARTIAL, "the form does not offer Zed")


def test_a_row_of_a_table_is_one_query(harvest, wishes):
    crawl = harvest(dealer(), wishes=wishes("Make,Max price\nFiat,90\nVolvo,\n", "v.csv"))
    assert crawl.seen == {0, 3, 6, 9, *range(2, SIZE, 3)}


def dockets(numbers):
    texts = [f"CF-2024-{number:05}" for number in numbers]
    return Site(len(texts), [Texts("case", np.arange(len(texts)), True, True, texts, "exact")])


def test_an_open_pattern_ends_after_its_run_of_misses(harvest, wishes):
    crawl = harvest(
        dockets([3, 4, 20, 39, 70]), wishes=wishes('misses = 20\ncase = "CF-2024-{00001..}"')
    )
    assert crawl.missing == [4]
    assert [query["case"] for query in crawl.queries][-1] == "CF-2024-00059"
    assert "20 misses" in crawl.verdict.covered


def test_a_closed_pattern_is_tried_to_its_end(harvest, wishes):
    crawl = harvest(dockets([1, 290]), wishes=wishes('case = "CF-2024-{00001..00300}"'))
    assert (crawl.missing, len(crawl.queries)) == ([], 300)


def airline():
    places = [
        Category(n, np.arange(SIZE) % 3, True, True, 3, names=("OSL", "JFK", "LHR"))
        for n in ("from", "to")
    ]
    places[1].values = (places[1].values + 1) % 3
    return Site(
        SIZE, [*places, Dates("departure", TODAY.toordinal() + np.arange(SIZE) % 20, single=True)]
    )


def test_values_go_by_concept_and_the_rest_is_still_enumerated(harvest, wishes):
    given = wishes('origin = "OSL"\ndeparture_date = ["today+10", 2026-03-14]')
    crawl = harvest(airline(), "airline", wishes=given)
    assert crawl.seen == {row for row in range(0, SIZE, 3) if row % 20 in (10, 12)}
    assert {query["departure"] for query in crawl.queries} == {
        str(TODAY + timedelta(n)) for n in (10, 12)
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            'mak = "Fiat"',
            r"no field is called 'mak'\. Did you mean 'make'\? The fields are: Make, Model, Price, Listed, Used\.",
        ),
        ('make = "Fait"', "no option 'Fait'. Did you mean 'fiat'"),
        ('used = "perhaps"', "takes yes or no"),
        ('listed = {from = "01/02/2026"}', "may be 2026-01-02 or 2026-02-01"),
        ('price = {from = "cheap"}', "not a number"),
        ("price = {from = 9, to = 1}", "ends before it starts"),
        ("price = {above = 9}", "takes from, to and step"),
        ("make = []", "is empty"),
        ('make = "A-{a..z}"', "should look like"),
        ("make = Fiat", "line 1"),
        ("", "names no field"),
    ],
)
def test_a_mistake_is_named(wishes, content, message):
    with pytest.raises(InputError, match=message):
        Planner(dealer().form, None, Scope(TODAY, wishes=wishes(content)))


@pytest.mark.parametrize(
    "content",
    [
        'Name,Town\n"Ødegård, Jo",Tromsø\nLee,\n',
        "\ufeffName;Town\r\nØdegård, Jo;Tromsø\r\n;\r\nLee;\r\n",
        "sep=|\nName|Town\nØdegård, Jo|Tromsø\nLee\n",
        "My list;;\n\nName ; Town;\n Ødegård, Jo ; Tromsø;\nLee;;\n",
        "Name\tTown\r\nØdegård, Jo\tTromsø\r\nLee\t\r\n".encode("utf-16"),
        "Name;Town\nØdegård, Jo;Tromsø\nLee;\n".encode("cp1252"),
    ],
)
def test_a_table_is_read_however_it_was_saved(wishes, content):
    table = wishes(content, "v.csv")
    assert (table.header, table.rows) == (
        ("Name", "Town"),
        (("Ødegård, Jo", "Tromsø"), ("Lee", "")),
    )


def test_one_column_may_hold_commas(wishes):
    assert wishes("Name\nLee, Jo\nKim, Su\n", "v.csv").rows == (("Lee, Jo",), ("Kim, Su",))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Name,Town\nLee,Jo,Oslo\nA,B\n", "line 2 has more cells"),
        ("Name,name\nA,B\n", "two columns"),
        ("Name,Town\n", "a row for each query"),
        (b"PK\x03\x04\x00\x00\xff\x81\x00", "not text"),
    ],
)
def test_a_bad_table_is_refused(wishes, content, message):
    with pytest.raises(InputError, match=message):
        wishes(content, "v.csv")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nothing\.csv cannot be read"):
        load_wishes(tmp_path / "nothing.csv", TODAY)


def test_the_plan_counts_the_intended_queries():
    plan = Planner(airline().form, load_profile("airline"), Scope(TODAY)).preview()
    assert plan.least_queries == 3 * 2 * 7
    assert plan.queries[0] == {"From": "OSL", "To": "JFK", "Departure": "2026-03-02"}
    assert "at least 42 queries" in str(plan)


def test_the_plan_of_a_wide_form_is_one_query():
    status = Maker(SIZE, 1).category("status", 3)
    status.preset = 1
    text = str(Planner(Site(SIZE, [status]).form, None, Scope(TODAY)).preview())
    assert "Clears: Status" in text
    assert "at least 1 query" in text


def test_a_query_is_described_by_labels_and_displayed_values():
    values = (("make", ("1",)), ("model", ("",)), ("price_low", ("5",)), ("used", ("on",)))
    assert shown(dealer().form, values) == {"Make": "Škoda", "Price from": "5", "Used": "yes"}


@pytest.mark.parametrize(
    "written", ["1.5005E+03", "\uff11\uff15\uff10\uff10\uff0e\uff15", "$1500.5"]
)
def test_a_number_is_read_however_a_spreadsheet_wrote_it(harvest, wishes, written):
    crawl = harvest(dealer(), wishes=wishes(f"Price from\n{written}\n", "values.csv"))
    assert crawl.queries[0] == {"price_low": "1500.5"}


@pytest.mark.parametrize("written", ["#DIV/0!", "10k", "5-10", ".5"])
def test_a_cell_that_only_contains_a_number_is_refused(harvest, wishes, written):
    with pytest.raises(InputError, match="is not a number"):
        harvest(dealer(), wishes=wishes(f"Price from\n{written}\n", "values.csv"))


def test_a_value_that_the_site_refuses_leaves_the_form_partial(harvest, wishes):
    names = Texts("name", np.arange(4), True, True, ["Abel", "Berg", "Borg", "Xu"], least=2)
    verdict = harvest(Site(4, [names]), wishes=wishes("name\nBerg\nX\n", "v.csv")).verdict
    assert (verdict.status, verdict.missing) == (Status.PARTIAL, None)
    assert "refused" in verdict.reason
