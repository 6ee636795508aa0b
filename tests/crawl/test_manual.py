"""The manual's examples work, and its reference leaves nothing out."""

import argparse
import csv
import re
import shlex
import subprocess
from datetime import date
from importlib import import_module

import pytest

from deepcrawl.cli import COMMANDS
from deepcrawl.corrections.pins import load_pins
from deepcrawl.demo.ironwood import Ironwood
from deepcrawl.demo.samples import SAMPLES
from deepcrawl.demo.server import Response, serving
from deepcrawl.domains.profile import load_profile
from deepcrawl.job import ARGUMENTS
from deepcrawl.probing.wishes.files import load_wishes
from tests.crawling import BIN, ROOT, read_lines

PAGES = {path.name: path for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}
CARS = """<form><label>Make <select name=mk><option>All<option>Ford<option>Fiat</select></label>
    <p>Price from <input name=lo> to <input name=hi></p><button>Search</button></form>"""


def blocks(page, language=r"\w*"):
    fenced = re.findall(r"```(\w*)\n(.*?)```", PAGES[page].read_text(), re.S)
    return [text for said, text in fenced if re.fullmatch(language, said)]


def run_line(line, folder):
    program, *words = shlex.split(line)
    done = subprocess.run([BIN / program, *words], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_the_tutorial(tmp_path):
    site = Ironwood(date.today())
    (tmp_path / "fords.toml").write_text(blocks("tutorial.md", "toml")[0])
    with serving(site) as url:
        for line in "".join(blocks("tutorial.md", "sh")).splitlines():
            own = f"http://127.0.0.1:{8100 + SAMPLES.index(Ironwood)}/"
            run_line(line.replace(own, url), tmp_path)
    with (tmp_path / "cars.csv").open(encoding="utf-8-sig") as table:
        assert len(list(csv.DictReader(table))) == len(site.rows())
    cheap = [c for c in site.cars if c.make == "Ford" and c.price and c.price <= 15000]
    assert len(read_lines(tmp_path / "fords.jsonl")) == len(cheap) > 0
    assert (tmp_path / "fords.xlsx").read_bytes().startswith(b"PK")
    assert "Ford" in (tmp_path / "report.html").read_text()
    assert (tmp_path / "changes.jsonl").read_text() == ""


def shop(request):
    if request.path == "/":
        return Response('<form action="/find"><input id="q" name="q"></form>')
    if request.path == "/find":
        item = f'<h2>Desk {request.values["q"]}</h2><a class="more" href="/item">More</a>'
        return Response(f'<ul><li class="item">{item}</li></ul>')
    return Response('<table><tr><td class="sku">L-204</td></tr></table>')


def test_the_wrapper_from_the_command_line_and_from_python(tmp_path, monkeypatch, capsys):
    wrapper, commands, *_ = blocks("oxpath.md", "")
    monkeypatch.chdir(tmp_path)
    with serving(shop) as url:
        (tmp_path / "shop.oxp").write_text(wrapper.replace("https://shop.example/", url))
        for line in commands.splitlines():
            run_line(line, tmp_path)
        exec(blocks("oxpath.md", "python")[0], {"html": "<li><b>Bolt</b>"})
    (record,) = read_lines(tmp_path / "lamps.jsonl")
    assert (record["name"], record["sku"]) == ("Desk lamp", "L-204")
    assert capsys.readouterr().out == "Desk lamp\n"


def test_inspecting_from_python(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "saved").mkdir()
    for name in ("saved/cars.html", "search.html"):
        (tmp_path / name).write_text(CARS)
    exec(blocks("forms.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("search ")
    *steps, last = blocks("profiles.md", "python")[0].splitlines()
    call, _, shown = last.partition("  # ")
    exec("\n".join([*steps, f"assert {call} == {shown}"]), {})


@pytest.mark.parametrize(
    ("page", "ending", "load", "holds"),
    [
        ("probing.md", "toml", lambda path: load_wishes(path, date.today()), "Volvo"),
        ("probing.md", "csv", lambda path: load_wishes(path, date.today()), "LAX"),
        ("corrections.md", "toml", load_pins, "issued"),
        ("profiles.md", "toml", load_profile, "Syrah"),
    ],
)
def test_a_file_that_the_manual_shows_is_read(tmp_path, page, ending, load, holds):
    (path := tmp_path / f"mine.{ending}").write_text(blocks(page, ending)[0])
    assert holds in repr(load(str(path)))


def test_every_command_line_takes_its_options():
    lines = [line for page in PAGES for block in blocks(page) for line in block.splitlines()]
    typed = (re.match(r"(?:\$ )?(?:deepcrawl|scrapy) (\w[^>]*)", line) for line in lines)
    commands = [shlex.split(match[1], comments=True) for match in typed if match]
    assert len(commands) > 30
    for name, *words in commands:
        if name != "crawl":
            parser = argparse.ArgumentParser()
            import_module(f"deepcrawl.commands.{name}").add_arguments(parser)
            parser.parse_args(words)
        elif words[0] == "forms":
            assert set(re.findall(r"-a (\w+)=", " ".join(words))) <= set(ARGUMENTS)


def test_the_reference_has_every_command_argument_and_setting():
    folders = ("deepcrawl", "spiders", "middlewares", "pipelines")
    source = "".join(path.read_text() for name in folders for path in (ROOT / name).rglob("*.py"))
    names = {*COMMANDS, *ARGUMENTS, *re.findall(r"DEEPCRAWL_[A-Z_]+", source)}
    assert names - set(re.findall(r"`(\w+)", PAGES["reference.md"].read_text())) == set()


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", PAGES[page].read_text()):
        target = PAGES[page].parent / name if name else PAGES[page]
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
        assert anchor in (re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings)
