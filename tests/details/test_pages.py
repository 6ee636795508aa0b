"""Reading a record's page, and choosing the control that leads there. No server is needed."""

import asyncio
import time
from unittest.mock import Mock

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st
from scrapy.http import Response

from deepcrawl.details.dossiers import sections
from deepcrawl.details.dossiers.attachments import Attachment, attachments
from deepcrawl.details.dossiers.caution import markup_writes
from deepcrawl.details.dossiers.changes import steady_part
from deepcrawl.details.dossiers.dossier import Dossier
from deepcrawl.details.dossiers.openers import WHOLE_ROW, openers
from deepcrawl.details.dossiers.ownership import Echoes, Rivals, Whose, words
from deepcrawl.details.dossiers.sheet import read_sheet
from deepcrawl.details.listed import Listed
from deepcrawl.details.shelf import Shelf, safe_name
from deepcrawl.details.tour import Equipment, Tour
from deepcrawl.discovery.links import Frontier
from deepcrawl.results.document import parse
from deepcrawl.results.model import Answer, Column, Listing
from deepcrawl.results.record import Record

URL = "https://a.example/case/7"
TITLES = ("How to delete a book", "New York stories", "Save the whales", "Plain tales")


def fields(html, **row):
    dossier = Dossier(row)
    dossier.add(read_sheet(parse(html, URL)))
    return dossier.fields


@pytest.mark.parametrize(
    "html",
    [
        "<dl><dt>Status<dd>Open<dt>Filed on<dd>3 May</dl>",
        "<table><tr><th>Status<td>Open<th>Filed on<td>3 May</table>",
        "<table><tr><td>Status<td>Open<tr><td>Filed on<td>3 May</table>",
        "<table><tr><td><table><tr><td>Status:<td>Open</table><td>Filed on: 3 May</table>",
        "<p><b>Status:</b> Open<br><b>Filed on</b>: 3 <i>May</i></p>",
        "<p>Status: Open<br>Filed on: 3 May</p>",
        "<p>Status: Open | Filed on: 3 May</p>",
        "<div><div><p>Status</p><p>Open</p></div><div><p>Filed on</p><p>3 May</p></div></div>",
        '<div><span class="field-label">Status</span><span class="label label-success">Open</span></div><div><div><label>Filed on</label></div><div>3 May</div></div>',
        '<form><label>Status</label><select><option>Shut<option selected>Open</select><label>Filed on</label><input value="3 May" readonly></form>',
        '<nav>Help: here</nav><p hidden>Error: none</p><p>Status: Open</p><div role="tabpanel" hidden>Filed on: 3 May</div><footer>Phone: 1</footer>',
    ],
)
def test_labelled_values_become_columns(html):
    assert fields(html) == {"status": "Open", "filed_on": "3 May"}


@pytest.mark.parametrize(
    "html",
    [
        "<h2>Parties (2)</h2><table><tr><th>Name<th>Role<tr><td>Ada<td>Heir<tr><td>Bo<td>Clerk</table>",
        '<table id="ctl00_gvParties"><tr><th>Name<th>Role<tr><td>Ada<td>Heir<tr><td>Bo<td>Clerk</table>',
        "<table><tr><th colspan=2>Parties<tr><th>Name<th>Role<tr><td>Ada<td>Heir<tr><td>Bo<td>Clerk</table>",
        "<h2>Parties</h2><p>Name: Ada<br>Role: Heir</p><p>Name: Bo<br>Role: Clerk</p>",
    ],
)
def test_what_repeats_becomes_a_list(html):
    expected = [{"name": "Ada", "role": "Heir"}, {"name": "Bo", "role": "Clerk"}]
    assert fields(html) == {"parties": expected}


def test_the_lists_own_cells_are_never_overwritten():
    html = "<p>Title: The whole title</p><p>Status: Open</p><h2>Description</h2><p>Short.</p>"
    expected = {"detail_title": "The whole title", "description": "Short."}
    assert fields(html, title="The wh…", status="Open") == expected


def test_bold_values_in_a_sentence_are_labelled_by_it():
    html = "<p>Created on <b>3 May</b> by <b>Ada</b>, last changed by <b>Bo</b>.</p>"
    assert fields(html) == {"created_on": "3 May", "created_by": "Ada", "last_changed_by": "Bo"}


def offered(control, titles=TITLES):
    cells = (f"<li>{title} {control.format(n=n, title=title)}" for n, title in enumerate(titles))
    document = parse(f"<form><ul>{''.join(cells)}</ul></form>", "https://a.example/search")
    records = dict(enumerate(Record([item]) for item in document.root.iter("li")))
    found = openers([{"title": title} for title in titles], records, document, ["title"])
    return [opener for opener in found if opener.shape != WHOLE_ROW]


@pytest.mark.parametrize(
    "control",
    [
        '<a href="/book/{n}">{title}</a>',
        '<a href="/item?id={n}">View details</a>',
        """<a href="javascript:__doPostBack('ctl00$UpdatePanel1$grid$ctl0{n}$lnkView','')">View</a>""",
        '<button onclick="show({n})"><i class="fa-eye"></i></button>',
    ],
)
def test_a_control_that_only_shows_is_used(control):
    assert len(offered(control)) == 1


@pytest.mark.parametrize(
    "control",
    [
        '<a href="/x/{n}">Delete</a>',
        '<a href="/x/{n}">Book ZP 10{n}</a>',
        '<a href="/book/{n}">ZP 10{n}</a>',
        '<a href="/x/{n}/edit">{title}</a>',
        '<a href="/x?id={n}&action=vote">More</a>',
        '<a href="/x/{n}" data-method="delete">View</a>',
        '<a href="/x/{n}"><i class="fa fa-trash"></i></a>',
        '<a href="/x/{n}">$4{n}.00</a>',
        '<a href="/x/{n}">Frobnicate</a>',
        '<button onclick="upvote({n})">1{n}</button>',
        '<button onclick="go({n})">View and pay</button>',
        """<a href="javascript:__doPostBack('grid','Edit${n}')">{title}</a>""",
    ],
)
def test_a_control_that_could_write_is_not(control):
    assert offered(control) == []
    if "{title}" not in control:
        assert offered(control, TITLES[:2]) == offered(control, TITLES[:1]) == []


def test_tabs_and_documents_that_could_write_are_left_alone():
    html = """<ul class="tabs"><li><a href="?tab=fees">Fees</a><li><a href="/case/7/edit">Data</a>
        <li><a href="?tab=w">Withdraw</a></ul><a href="/d/order.pdf">Order to pay costs</a>
        <a href="/remove?file=a.pdf">a.pdf</a><a href="/x?id=1">Buy PDF</a>"""
    document = parse(html, URL)
    assert list(sections.tabs(document, ())) == ["Fees"]
    found = attachments([document.root], document, {"pdf"})
    assert [attachment.words for attachment in found] == ["Order to pay costs"]


def test_a_page_is_told_from_its_neighbours_and_from_a_stranger():
    rows = [{"case": f"CV-10{n}", "court": "North", "note": "unshown"} for n in range(1, 13)]
    rivals = Rivals(rows, list(rows[0]), Echoes())
    assert rivals.whose(0, words("Case CV-1012, North")) is Whose.OTHER
    assert rivals.whose(0, words("North")) is Whose.UNNAMED
    assert {rivals.whose(n, words(f"Case CV-10{n + 1}")) for n in range(4)} == {Whose.OWN}
    assert rivals.whose(5, words("Case CV-999, North")) is Whose.OTHER


def test_ages_links_and_view_counts_are_no_change():
    before, after = ([{"when": f"{n} days ago", "file_url": str(n), "what": "x"}] for n in (2, 3))
    assert steady_part("events", before) == steady_part("events", after)
    assert steady_part("views", "10") == steady_part("views", "11")
    assert steady_part("status", "Open") != steady_part("status", "Shut")


@seed(8)
@given(st.text(st.sampled_from("./\\:\0 a~\né-"), max_size=300))
def test_a_sites_file_name_is_one_plain_name(given_name):
    name = safe_name(given_name, "pdf")
    assert name.endswith(".pdf")
    assert not set(name) & set("/\\:\0\n")
    assert name[0] not in ".-" and len(name.encode()) < 200


def test_a_numbered_name_that_is_taken_shifts_no_cell():
    html = "<table><tr><th>Column 2<th><th>Role<tr><td>Ada<td>x<td>Heir<tr><td>Bo<td>y<td>Clerk"
    assert fields(html)["table"][0] == {"column_2": "Ada", "column_2_2": "x", "role": "Heir"}


def test_a_document_that_opens_with_many_comments_is_shelved_at_once(tmp_path):
    body = b'<?xml version="1.0"?>' + b"<!-- licence -->\n" * 26 + b"<filing/>"
    shelf, started = Shelf(tmp_path, {"xml"}, Mock()), time.process_time()
    assert shelf.put("origin", Attachment(None, URL, "", "xml"), Response(URL, body=body))
    assert time.process_time() - started < 1


def test_a_long_list_of_documents_takes_no_longer_for_each():
    links = "".join(f'<li><a href="/d/{n}.pdf">Filing {n}</a>' for n in range(1500))
    document = parse(f"<p>Case: CV-101</p><p>Status: Open</p><ul>{links}</ul>", URL)
    listing = Listing(Answer.ROWS, [{"case": "CV-101"}], (Column("case"),))
    shelf = Mock(wanted={"pdf"}, find=lambda origin: {"path": origin})
    listed = Listed(listing, URL, None, Mock(), Echoes())
    tour, started = Tour(Equipment(Mock(), None, shelf), listed, 0, "id", True), time.process_time()
    asyncio.run(tour.read(Mock(document=document, url=URL, status=200)))
    assert len(tour.files) == 1500
    assert time.process_time() - started < 4


def test_a_later_tabs_list_keeps_values_that_an_earlier_tab_showed():
    head = "<h1>Ada v. Bo</h1><p>Status: Open</p><p>Court: North</p>"
    states = {"1 May": "Open", "2 May": "Shut", "3 May": "Open"}
    hearings = "".join(f"<p>Date: {day}<br>Status: {state}</p>" for day, state in states.items())
    dossier = Dossier({})
    for html in (head, *[f"{head}<h2>Hearings</h2>{hearings}"] * 2):
        dossier.add(read_sheet(parse(html, URL)))
    assert dossier.fields == {
        "heading": "Ada v. Bo",
        "status": "Open",
        "court": "North",
        "hearings": [{"date": day, "status": state} for day, state in states.items()],
    }


@pytest.mark.parametrize(
    "mark",
    ['data-turbo-confirm="Sure?"', 'hx-put="/x"', 'data-method="post"', 'onclick="doConfirm()"'],
)
def test_a_link_marked_as_writing_is_neither_opened_nor_explored(mark):
    document = parse(f'<a href="/x" {mark}>Parts</a><a href="/y">Depots</a>', URL)
    assert markup_writes(document.root.find(".//a"))
    frontier = Frontier(lambda url: True)
    frontier.add(document, 0)
    assert frontier.pop(-9, last_resort=True).url == "https://a.example/y"
    assert frontier.pop(-9, last_resort=True) is None


def test_a_button_whose_form_has_no_readable_address_is_left_alone():
    document = parse('<form action="http://[host]/show"><button>View</button></form>', URL)
    assert markup_writes(document.root.find(".//button"))
