"""deepcrawl inspect and its Python API."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from lxml import html

from deepcrawl.inspection import inspect

HOSTILE = "<img src=x onerror=alert(1)>[bold]\x1b[2J"
SEARCH = """<form action=/results><p>Price <input name=lo placeholder=From> <input name=hi
  placeholder=To><p>Title <select name=op><option>contains<option>equals</select><input id=t>
  <button>Search</button></form>"""
LIST = "".join(f"<tr><td>Book {n}<td>Author {n}<td>{1990 + n}" for n in range(8))


def deepcrawl(*args, cwd):
    command = [Path(sys.executable).with_name("deepcrawl"), "inspect", *args]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


@pytest.fixture
def site():
    """A server that notes what it is asked for."""
    pages = {
        "/": "<iframe src=/inner width=700></iframe><div id=d></div>"
        "<script>d.innerHTML = '<form><input type=password name=pw></form>'</script>",
        "/inner": SEARCH,
    }
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_json_has_a_line_for_each_page_even_one_that_fails(tmp_path, site):
    url, asked = site
    (tmp_path / "style.css").write_text(".gone { display: none }")
    (tmp_path / "a.html").write_bytes(
        f"""<meta http-equiv=refresh content="0; url={url}/moved"><img src="{url}/pixel">
        <link rel=stylesheet href=style.css><script>document.write("<form></form>")</script>
        {SEARCH}<form class=gone>Prénom <input name=x></form>
        <table><tr><th>Title<th>Author<th>Year{LIST}</table>
        <a rel=next href="?page=2">Next</a>""".encode("cp1252")
    )
    done = deepcrawl("--json", "missing.html", "a.html", cwd=tmp_path)
    missing, page = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, done.stderr, asked) == (1, "", [])
    assert missing["page"] == "missing.html"
    assert "No such file" in missing["error"]
    search, hidden = page["forms"]
    assert (search["index"], search["kind"]) == (0, "search")
    price, title = search["tree"]["children"]
    assert [(each["name"], each["label"]) for each in price["children"]] == [
        ("lo", "From"),
        ("hi", "To"),
    ]
    assert (price["label"], title["label"]) == ("Price", "Title")
    assert search["segments"] == [
        {"attribute": "Price", "operators": [], "operands": ["lo", "hi"]},
        {"attribute": "Title", "operators": ["op"], "operands": ["#t"]},
    ]
    assert (hidden["tree"]["children"], hidden["unseen"][0]["label"]) == ([], "Prénom")
    assert page["next"] == {"href": "?page=2", "text": "Next"}
    assert page["records"][0] == {"title": "Book 0", "author": "Author 0", "year": "1990"}


def test_the_terminal_and_the_drawing_keep_a_pages_words_as_text(tmp_path):
    label = HOSTILE.replace("<", "&lt;")
    (tmp_path / "a.html").write_text(f"{SEARCH}<form><label>{label} <input name=x></label></form>")
    done = deepcrawl("a.html", "--html", "out.html", cwd=tmp_path)
    assert done.returncode == 0
    assert "├── Price\n│   ├── From  lo  box, money, low end" in done.stdout
    assert "onerror=alert(1)>[bold]" in done.stdout
    assert "\x1b" not in done.stdout
    drawing = html.fromstring((tmp_path / "out.html").read_text())
    assert [image.get("src")[:16] for image in drawing.iter("img")] == ["data:image/jpeg;"]
    drawn = [each.get("class") for each in drawing.xpath("//div[@class='shot']/div")]
    assert [drawn.count(kind) for kind in ("field", "group", "label")] == [5, 2, 3]


def test_the_drawing_never_replaces_another_page(tmp_path):
    (tmp_path / "a.html").write_text(SEARCH)
    done = deepcrawl("--html", "a.html", "b.html", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "a.html").read_text()) == (1, SEARCH)
    assert "--html takes the file to write" in done.stderr


def test_a_url_runs_scripts_shows_frames_and_submits_nothing(site):
    url, asked = site
    found = inspect(url)
    assert [field.key for field in found.forms[0].fields] == ["pw"]
    assert [form.kind for form in found.frames[f"{url}/inner"]] == ["search"]
    assert not [path for path in asked if path.startswith("/results")]
