"""Keyword-only forms and registers."""

import numpy as np
import pytest

from benchmarks.simulation.facets import Texts
from benchmarks.simulation.schemas import Maker
from benchmarks.simulation.site import Site
from deepcrawl.probing.model import Status

SIZE = 900


def register(mode="prefix", least=1, odd=0.04, **traits):
    make = Maker(SIZE, 3)
    names = make.names("surname", 300, odd)
    names.required, names.mode, names.least = True, mode, least
    return Site(SIZE, [names, make.category("county", 12)], 25, **{"cap": 50} | traits)


@pytest.mark.parametrize("mode", ["prefix", "wildcard"])
def test_a_register_is_swept_by_prefixes(harvest, mode):
    crawl = harvest(register(mode))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)
    assert crawl.site.requests < 300


@pytest.mark.parametrize("style", ["stated", "silent", "refuses"])
def test_without_totals_a_capped_register_is_emptied_but_not_proven(harvest, style):
    crawl = harvest(register(totals="none", cap_style=style))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.PARTIAL)


def test_only_capped_prefixes_are_lengthened(harvest):
    crawl = harvest(register(cap=None))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)
    assert sum(len(query.get("surname", "")) > 1 for query in crawl.queries) <= 8


@pytest.mark.parametrize("mode", ["prefix", "wildcard"])
def test_a_least_length_is_learned_from_the_refusal(harvest, mode):
    crawl = harvest(register(mode, least=2, odd=0))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)
    assert sum(len(query.get("surname", "").strip("*%")) == 1 for query in crawl.queries) <= 3


def test_awkward_names_and_one_that_passes_the_cap_alone(harvest):
    texts = [
        "Lee",
        "Leeming",
        "De Luca",
        "Dean",
        "D'Arcy",
        "O'Neil",
        "Ode",
        "Al-Amin",
        "Ali",
        "Øye",
    ]
    values = np.concatenate([np.zeros(120, int), np.arange(SIZE - 120) // 2 % 10])
    county = Maker(SIZE, 1).category("county", 30)
    county.values = np.arange(SIZE) % 30
    crawl = harvest(Site(SIZE, [Texts("surname", values, True, True, texts), county], 25, 100))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)


def test_a_box_that_matches_anywhere_is_searched_by_fragments(harvest):
    crawl = harvest(register("substring"))
    assert len(crawl.missing) <= SIZE / 50
    assert crawl.verdict.status is Status.PARTIAL


def test_a_box_that_matches_exactly_is_given_up_with_nothing_claimed(harvest):
    crawl = harvest(register("exact"))
    assert crawl.verdict.status is Status.PARTIAL
    assert crawl.site.requests <= 210


def catalogue(mode="words", required=True, **traits):
    titles = Maker(SIZE, 1).titles("keywords", 400, 4)
    titles.mode, titles.least, titles.required = mode, 3, required
    return Site(SIZE, [titles], **traits)


@pytest.mark.parametrize("totals", ["exact", "none", "estimate"])
def test_words_from_the_records_empty_a_catalogue(harvest, totals):
    crawl = harvest(catalogue(totals=totals))
    assert len(crawl.missing) <= SIZE / 100
    assert crawl.verdict.status is Status.PARTIAL
    assert crawl.site.requests < 6 * SIZE / 10
    assert all(len(query["keywords"]) >= 3 for query in crawl.queries[2:])


def test_or_and_not_make_it_cheaper(harvest):
    crawl = harvest(catalogue("any word"))
    assert crawl.missing == []
    assert crawl.site.requests < 1.5 * SIZE / 10


@pytest.mark.parametrize("longest", [100, 300])
def test_a_box_that_cuts_a_long_text_short_gets_shorter_ones(harvest, longest):
    site = catalogue("any word")
    site.facets[0].longest = longest
    crawl = harvest(site)
    assert crawl.missing == []
    assert sum(len(query.get("keywords", "")) > longest for query in crawl.queries) <= 3


def test_truncation_asks_for_every_initial_at_once(harvest):
    site = catalogue("any word")
    site.facets[0].truncates, site.facets[0].least = True, 1
    crawl = harvest(site)
    assert (crawl.missing, crawl.verdict.missing) == ([], 0)
    assert crawl.site.requests < SIZE / 10 + 30


@pytest.mark.parametrize("cap", [None, 500])
def test_a_word_and_its_negation_prove_a_catalogue_whole_unless_capped(harvest, cap):
    site = catalogue(cap=cap, cap_style="silent", totals="none")
    site.facets[0].negates = True
    crawl = harvest(site)
    assert len(crawl.missing) <= (SIZE / 100 if cap else 0)
    assert crawl.verdict.status is (Status.PARTIAL if cap else Status.COMPLETE)
    assert cap or crawl.site.requests < SIZE / 10 + 30


def test_a_capped_box_is_given_fewer_words_at_once(harvest):
    assert len(harvest(catalogue("any word", cap=100)).missing) <= SIZE / 100


def test_words_stop_when_the_total_is_reached(harvest):
    crawl = harvest(catalogue(required=False, cap=500))
    assert (crawl.missing, crawl.verdict.status) == ([], Status.COMPLETE)


def test_the_pages_words_start_the_search(harvest):
    titles = Texts("keywords", np.arange(30) % 2, True, True, ["quokka", "quokka numbat"], "words")
    assert harvest(Site(30, [titles]), page_text="All about the quokka").missing == []


@pytest.mark.parametrize("text", ["", "*", "%"])
@pytest.mark.parametrize("shown", [1, 7, 10, 33])
def test_the_few_rows_of_an_empty_box_or_a_literal_wildcard_are_not_all(harvest, text, shown):
    site = catalogue("any word")
    matching = site.matching
    site.matching = lambda values: (
        np.arange(shown) if "".join(dict(values).get("keywords", ())) == text else matching(values)
    )
    site.facets[0].least = 1
    crawl = harvest(site)
    assert crawl.missing == []
    assert crawl.verdict.status is Status.PARTIAL


def test_a_register_that_shows_other_rows_in_place_of_none_is_not_swept_for_ever(harvest):
    site = register(odd=0)
    matching = site.matching
    site.matching = lambda values: rows if len(rows := matching(values)) else np.arange(60)
    crawl = harvest(site)
    assert crawl.missing == []
    assert crawl.verdict.status is Status.PARTIAL
    assert crawl.site.requests < 3000
