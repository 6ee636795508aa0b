"""Fields mapped to the concepts of a profile, and the profile that fits a form."""

import pytest

from deepcrawl.domains.profile import bundled_profiles, load_profile
from deepcrawl.errors import InputError
from deepcrawl.schema.meaning import best_profile, concepts_of


def boxes(*labels):
    return "".join(f"<p><label>{label} <input name=f{n}></label>" for n, label in enumerate(labels))


def concepts(form_browser, domain, markup):
    form = form_browser.form(f"<form>{markup}</form>")
    found = concepts_of(form, load_profile(domain))
    return [found.get(field.key) for field in form.fields]


@pytest.mark.parametrize(
    "labels",
    [
        ("From", "To", "Depart", "Return", "Adults"),
        ("Departure airport", "Arrival airport", "Departure date", "Return date", "Adults"),
        ("Leaving from", "Going to", "Departing on", "Returning on", "Number of adults"),
        ("Von", "Nach", "Hinflug", "Rückflug", "Erwachsene"),
        ("Ville de départ", "Destination", "Date de départ", "Date de retour", "Adultes"),
        ("Origen", "Destino", "Fecha de ida", "Fecha de vuelta", "Adultos"),
    ],
)
def test_a_flight_search(form_browser, labels):
    assert concepts(form_browser, "airline", boxes(*labels)) == [
        "origin",
        "destination",
        "departure_date",
        "return_date",
        "adults",
    ]


def test_from_under_price_is_no_airport(form_browser):
    markup = f"<fieldset><legend>Price</legend>{boxes('From', 'To')}</fieldset>Make <input name=m>"
    assert concepts(form_browser, "airline", markup) == [None, None, None]
    assert concepts(form_browser, "auto", markup) == ["price", "price", "make"]


def test_options_tell_what_an_unlabelled_list_is(form_browser, select):
    assert concepts(form_browser, "auto", select("x", "", "Audi", "Ford", "Kia")) == ["make"]
    assert concepts(form_browser, "airline", select("x", "Return", "One way")) == ["trip_type"]


def test_the_parts_of_a_date_share_its_concept(form_browser, select):
    parts = select("m", "Jan", "Feb", "Mar") + select("d", *range(1, 32))
    assert concepts(form_browser, "airline", f"Return {parts}") == ["return_date"] * 2


def test_names_speak_where_there_are_no_labels(form_browser):
    markup = "<input name=originCode><input name=destCode><input name=depDate>"
    assert concepts(form_browser, "airline", markup) == ["origin", "destination", "departure_date"]


@pytest.mark.parametrize(
    ("labels", "page", "wanted"),
    [
        (("From", "To", "Depart", "Return"), "Cheap flights", "airline"),
        (("Make", "Model", "Price"), "Used cars", "auto"),
        (("Title", "Author", "ISBN"), "Library catalogue", "books"),
        (("What", "Where"), "Jobs and careers: vacancies near you", "jobs"),
        (("Location", "Bedrooms", "Price"), "Homes for sale", "real_estate"),
        (("Licence number", "City"), "Board of nursing. Jobs. Careers.", None),
        (("Date from", "Date to", "Class"), "Airport authority minutes. Flight noise.", None),
        (("Title", "Status"), "Issues", None),
    ],
)
def test_best_profile(form_browser, labels, page, wanted):
    form = form_browser.form(f"<form>{boxes(*labels)}</form>")
    found = best_profile(form, page, bundled_profiles())
    assert (found and found.name) == wanted


def test_bundled_profiles_refer_only_to_their_own_concepts():
    profiles = bundled_profiles()
    assert [p.name for p in profiles] == ["airline", "auto", "books", "jobs", "real_estate"]
    for profile in profiles:
        for concept in profile.concepts.values():
            assert {concept.differs_from, concept.after} <= {None, *profile.concepts}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[concepts.a]\nwords = ['a']\nafter = 'b'", "names no concept"),
        ("[concepts.a]\nword = ['a']", "wrong at concepts.a"),
        ("words = [", "cannot be read"),
    ],
)
def test_a_wrong_profile_says_where(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_profile(str(tmp_path / "mine.toml"))
