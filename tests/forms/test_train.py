"""deepcrawl train, and the models' file."""

import json
from argparse import ArgumentParser
from dataclasses import replace

import pytest

from deepcrawl.commands import train
from deepcrawl.errors import InputError
from deepcrawl.models import GENERAL, Models, default_models, load_models
from deepcrawl.schema.forms import understand
from deepcrawl.schema.model import Kind, Role
from deepcrawl.segments.hmm import Counts, Hmm
from deepcrawl.segments.layers import Symbol, Tag
from deepcrawl.training.choices import Choice, fit
from deepcrawl.training.corpus import Node
from deepcrawl.training.tree_distance import tree_f_score

# A language that no word list knows.
SEARCH = "<form action=/zork><p>Blip: <input name=blip><button>Zork</button></form>"
OTHER = "<form action=/frob><p>Blop: <input name=blop><button>Frob</button></form>"
TREE = {
    "tree": {"children": [{"name": "blip", "label": "Blip"}]},
    "segments": [{"attribute": "Blip", "operands": ["blip"]}],
}


def run_train(*argv):
    parser = ArgumentParser()
    train.add_arguments(parser)
    return train.run(parser.parse_args(map(str, argv)))


def write_lines(file, lines):
    file.write_text("".join(f"{json.dumps(line)}\n" for line in lines))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pages").mkdir()
    pages = [f"{n}.html" for n in range(8)]
    for page in pages:
        (tmp_path / "pages" / page).write_text(SEARCH + OTHER)
    kinds = list(enumerate(["search", "contact"]))
    lines = [{"page": page, "form": n, "kind": kind} for page in pages for n, kind in kinds]
    write_lines(tmp_path / "kinds.jsonl", lines)
    write_lines(tmp_path / "trees.jsonl", [{"page": p, "form": 0, **TREE} for p in pages[:4]])
    return tmp_path


def test_a_users_pages_teach_new_words(folder, form_browser, capsys, monkeypatch):
    snapshot = form_browser.snapshot(SEARCH + OTHER)
    assert run_train(folder, "-o", folder / "mine.json", "--folds", 2, "--baum-welch", 1) == 0
    report = capsys.readouterr().out
    assert "4 trees and 16 kinds, of 8 sites" in report
    assert ["leaf", "labels", "1.000", "1.000"] in map(str.split, report.splitlines())
    monkeypatch.setenv("DEEPCRAWL_MODELS", str(folder / "mine.json"))
    assert [form.kind for form in understand(snapshot)] == [Kind.SEARCH, Kind.CONTACT]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"page": "0.html", "form": 0, "kind": "serch"}, "kinds.jsonl, line 1: kind"),
        ({"page": "9.html", "form": 0, "kind": "search"}, "9.html is not in"),
        ({"page": "0.html", "form": 5, "kind": "search"}, "has no form number 5"),
    ],
)
def test_a_wrong_label_is_named_and_nothing_is_written(folder, line, message):
    write_lines(folder / "kinds.jsonl", [line])
    with pytest.raises(InputError, match=message):
        run_train(folder, "-o", folder / "mine.json")
    assert not (folder / "mine.json").exists()


def test_a_folder_with_no_labels(tmp_path):
    with pytest.raises(InputError, match="no labelled form"):
        run_train(tmp_path, "-o", tmp_path / "mine.json")


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', '{"format": 9}'])
def test_a_file_that_holds_no_models(tmp_path, text):
    (tmp_path / "m.json").write_text(text)
    with pytest.raises(InputError, match="not a file written by deepcrawl train"):
        load_models(str(tmp_path / "m.json"))


def test_models_survive_their_file():
    written = default_models().to_json()
    assert Models.from_json(written).to_json() == written


def test_the_hmm_settles_a_list_that_the_tree_is_unsure_of(form_browser, select, conditions):
    """A domain whose lists before a box are operators, as a library catalogue's are."""
    models = load_models()
    tagged = [([Symbol.HALF_MATCHING_CHOICE, Symbol.TEXTBOX], [Tag.OPERATOR, Tag.OPERAND])] * 9
    t_hmm = Hmm.maximum_likelihood(Counts.uniform(len(Tag), len(Symbol), 0.1).with_tagged(tagged))
    catalogues = replace(models.segments[GENERAL], t_hmm=t_hmm)
    models = replace(models, segments=models.segments | {"catalogues": catalogues})
    page = form_browser.snapshot(f"<form>{select('x', 'Title', 'Shelf', 'Donor')}<input name=q>")
    assert conditions(understand(page, models)[0].segments) == [": x", ": q"]
    (form,) = understand(page, models, domain="catalogues")
    assert (conditions(form.segments), form.fields[0].role) == ([": x? q"], Role.OPERATOR)


def test_fitting_follows_the_data_and_keeps_the_prior_where_there_is_none():
    choices = [Choice([{"seen": 1.0}, {}], [n > 0, n == 0]) for n in range(4)] * 50
    weights = fit(choices, {"seen": -1.0, "unseen": 2.0}, pull=0.01)
    assert weights == {"seen": pytest.approx(1.1, abs=0.02), "unseen": 2.0}  # odds of 3 to 1


def test_tree_f_score_counts_edits():
    a, b, c = (Node(name=name, label=name) for name in "abc")
    wanted = Node(children=[Node(label="G", children=[a, b]), c])
    relabelled = Node(children=[Node(label="H", children=[a, b]), c])
    assert tree_f_score(wanted, relabelled, labelled=False) == 1
    assert tree_f_score(wanted, relabelled, labelled=True) == pytest.approx(4 / 5)
    assert tree_f_score(wanted, Node(children=[a, b, c]), labelled=True) == pytest.approx(2 / 3)
