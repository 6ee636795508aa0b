"""Older sites write <INPUT TYPE="HIDDEN">, which means the same as in lower case."""

import pytest

from deepcrawl.details.dossiers.caution import markup_writes
from deepcrawl.details.dossiers.sheet import read_sheet
from deepcrawl.discovery.terms import terms_on
from deepcrawl.results.document import parse
from deepcrawl.results.model import Answer
from deepcrawl.results.reader import ResultReader


@pytest.fixture(params=[str.lower, str.upper])
def page(request):
    kinds = ("hidden", "submit", "checkbox", "password", "text")
    written = {kind: f'type="{request.param(kind)}"' for kind in kinds}
    return lambda html: parse(html.format(**written), "https://a.example/")


def test_a_hidden_command_makes_a_button_write(page):
    document = page('<form><input {hidden} name="action" value="delete"><button>View</button>')
    assert markup_writes(document.root.find(".//button"))


def test_a_records_page_gives_ticks_and_no_hidden_values(page):
    document = page(
        '<dl><dt>Status<dd>Open<input {hidden} value="7f3a"><dt>Paid<dd><input {checkbox} checked>'
    )
    assert [pair.value for pair in read_sheet(document).pairs] == ["Open", "yes"]


def test_terms_are_found_with_their_box(page):
    html = '<form>Terms of use <input {checkbox}> <input {submit} value="I accept"></form>'
    assert len(terms_on(page(html)).acceptance) == 2


def test_a_login_form_is_told(page):
    document = page("<form>Name <input {text}> PIN <input {password}></form>")
    assert ResultReader().read(document).answer is Answer.LOGIN
