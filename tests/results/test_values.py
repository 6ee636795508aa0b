import json
from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from deepcrawl.results.values.typer import Typer

LANGUAGES = st.sampled_from(
    ["en-US", "en-GB", "en-IN", "de", "de-CH", "fr", "es-ES", "it", "nb", "pl", "pt-BR", "ru"]
)
quick = settings(max_examples=150, derandomize=True, deadline=None)


def typed(texts, language="", name="x"):
    rows = [{name: " ".join(text.split())} for text in texts]
    typer = Typer(language)
    typer.observe(rows)
    return [typer.apply(row).get(name) for row in rows]


def money(amount, currency):
    return {"amount": amount, "currency": currency}


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("$1,129.00", "", money("1129.00", "USD")),
        ("$1,129", "", money("1129", "USD")),
        ("$5", "en-CA", money("5", "CAD")),
        ("from £9.50", "", money("9.50", "GBP")),
        ("($12.00)", "", money("-12.00", "USD")),
        ("1.299,00 €", "", money("1299.00", "EUR")),
        ("kr 1 299,-", "nb", money("1299", "NOK")),
        ("12 kr", "", money("12", None)),
        ("−4", "", -4),
        ("1.299", "de", 1299),
        ("1.299", "en", 1.299),
        ("0.299", "", 0.299),
        ("12.5 kg", "", {"value": 12.5, "unit": "kg"}),
        ("3 bedrooms", "", {"value": 3, "unit": "bedrooms"}),
        ("7:05 am", "", "07:05"),
        ("12:00 AM", "", "00:00"),
        ("2h 5m", "", "PT2H5M"),
        ("1 day, 3 hours", "", "P1DT3H"),
        ("03/04/2027", "en-US", "2027-03-04"),
        ("03/04/2027", "en-GB", "2027-04-03"),
        ("04/04/2027", "", "2027-04-04"),
        ("Tue 14 Oct 2014 at 09:18", "", "2014-10-14T09:18"),
        ("2020-01-02T10:00:00Z", "", "2020-01-02T10:00:00+00:00"),
        ("mar. 5 janv. 2027", "fr", "2027-01-05"),
        ("2027年1月5日", "ja", "2027-01-05"),
    ],
)
def test_values(text, language, value):
    assert typed([text], language) == [value]


@pytest.mark.parametrize(
    "text",
    ["1.299", "1,299", "1.299 €", "03/04/2027", "03/04/27", "31/02/2027", "007", "1.2.3", "25:61",
     "4111111111111111", "+4712345678", "555 0100", "12 Main Street", "3 million", "5 May", "²"],
)  # fmt: skip
def test_what_is_left_as_text(text):
    assert typed([text], "not-a language") == [None]


@pytest.mark.parametrize(
    ("texts", "language", "values"),
    [
        (["1.299", "12,5"], "", [1299, 12.5]),
        (["1.299", "12.5"], "de", [1.299, 12.5]),
        (["1.299", "12.5", "12,5"], "de", [None, 12.5, 12.5]),
        (["03/04/2027", "13/04/2027"], "en-US", ["2027-04-03", "2027-04-13"]),
        (["03/04/2027"], "en", [None]),
        (["12345", "02134"], "", [None, None]),
        (["1984", "Emma", "Dune"], "", [None, None, None]),
        (["130", "—", "n/a"], "", [130, None, None]),
        (["45m", "1h 10m"], "", ["PT45M", "PT1H10M"]),
    ],
)
def test_the_column_decides(texts, language, values):
    assert typed(texts, language) == values


@pytest.mark.parametrize(
    ("name", "text"), [("zip", "90210"), ("case_no", "12"), ("duration", "2:35")]
)
def test_the_name_can_rule_a_type_out(name, text):
    assert typed([text], name=name) == [None]


def test_other_columns_can_discredit_the_language():
    row = {"price": "1.299", "weight": "2,5"}
    typer = Typer("en")
    typer.observe([row])
    assert typer.apply(row) == {"weight": 2.5}


def test_evidence_gathers_over_pages():
    typer = Typer()
    first = {"day": "03/04/2027"}
    typer.observe([first])
    assert typer.apply(first) == {}
    typer.observe([{"day": "03/24/2027"}])
    assert typer.apply(first) == {"day": "2027-03-04"}


@quick
@given(st.decimals(0, 10**9, places=2), LANGUAGES)
def test_numbers_and_prices_read_back(amount, language):
    locale = language.replace("-", "_")
    assert typed([format_decimal(amount, locale=locale)], language) == [float(amount)]
    (price,) = typed([format_currency(amount, "EUR", locale=locale)], language)
    assert (Decimal(price["amount"]), price["currency"]) == (amount, "EUR")


@quick
@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), LANGUAGES, st.sampled_from(["medium", "long"]))
def test_dates_read_back(day, language, form):
    text = format_date(day, form, locale=language.replace("-", "_"))
    assert typed([text], language) == [day.isoformat()]


@quick
@given(st.lists(st.text("0123456789.,:-/ $€hmapT²٣", max_size=14), max_size=4), LANGUAGES)
def test_any_text_gives_json(texts, language):
    values = typed(texts, language)
    assert json.loads(json.dumps(values, allow_nan=False)) == values
