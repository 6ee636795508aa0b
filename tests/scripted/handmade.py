"""Scripted sites with no library, each hard in one way."""

import base64
import hashlib
import json
import socketserver
import threading
import time
from itertools import product

from deepcrawl.demo.sample import Paged
from deepcrawl.demo.server import Response
from tests.catalogue import Catalogue
from tests.crawl.shapes.sending import Postbacks

DRAW = """
const out = document.getElementById("out"), form = document.forms[0];
const values = () => Object.fromEntries(new FormData(form));
const cells = (part) => `<td>${part.sku}</td><td>${part.name}</td><td>${part.kind}</td><td>${part.price}</td>`;
const table = (parts) => `<table><thead><tr><th>SKU</th><th>Name</th><th>Kind</th><th>Price</th></tr></thead>
  <tbody>${parts.map((part) => `<tr>${cells(part)}</tr>`).join("")}</tbody></table>`;
function draw({ parts, total }, page) {
  out.innerHTML = !total ? "<p>No parts found.</p>" : `<p>${total} results</p>${table(parts)}
    <nav class="pager"><button id="next" ${page * 10 >= total ? "disabled" : ""}>Next</button></nav>`;
  document.getElementById("next")?.addEventListener("click", () => load(page + 1));
}
const api = (page, more) => "/api?" + new URLSearchParams({ ...values(), page, ...more });
form.onsubmit = (event) => { event.preventDefault(); load(1); };
"""


class JsonPages(Catalogue):
    """A next button over a JSON API."""

    script = "async function load(page) { draw(await (await fetch(api(page))).json(), page); }"

    def __init__(self, count=90):
        super().__init__(count)

    def on_home(self, request):
        return f'{self.form(request)}<div id="out"></div><script>{DRAW}{self.script}</script>'

    def on_api(self, request):
        return Response.json(self.answer(self.paged(request)))

    def answer(self, paged):
        return {"total": len(paged.matches), "parts": paged.rows}


class SizedPages(JsonPages):
    """Its script says how many rows it wants, and the server gives at most 70."""

    script = """async function load(page) {
      draw(await (await fetch(api(page, { pageSize: 10 }))).json(), page); }"""

    def __init__(self):
        super().__init__(400)

    def paged(self, request):
        size = min(request.number("pageSize", 10), 70)
        return Paged(self.matching(request.values), request.number("page", 1), size)


class SizedOffsets(SizedPages):
    """It refuses to give more than 100."""

    script = """async function load(page) {
      draw(await (await fetch(api(1, { skip: page * 10 - 10, limit: 10 }))).json(), page); }"""

    def on_api(self, request):
        found, skip, limit = (
            self.matching(request.values),
            *map(int, map(request.values.get, ("skip", "limit"))),
        )
        if limit > 100:
            return Response.json({"detail": "limit is too large"}, 422)
        return Response.json({"total": len(found), "parts": found[skip : skip + limit]})


class MisleadingSize(SizedPages):
    """A larger size gives more rows, but pages still start every ten."""

    def on_api(self, request):
        found, start = self.matching(request.values), request.number("page", 1) * 10 - 10
        size = min(request.number("pageSize", 10), 20)
        return Response.json({"total": len(found), "parts": found[start : start + size]})


class Signed(JsonPages):
    script = """async function load(page) {
      const signature = btoa([...`${page}:${values().kind}:${values().name}`].reverse().join(""));
      draw(await (await fetch(api(page, { signature }))).json(), page); }"""

    def on_api(self, request):
        signed = ":".join(request.values[name] for name in ("page", "kind", "name"))[::-1]
        if base64.b64decode(request.values["signature"]).decode() != signed:
            return Response.json({"error": "bad signature"}, 403)
        return super().on_api(request)


class TurnsOnReplay(JsonPages):
    """From its sixth page on, it answers only a browser."""

    def on_api(self, request):
        if request.number("page", 1) > 5 and "sec-fetch-mode" not in request.headers:
            return Response.json({"error": "no"}, 400)
        return super().on_api(request)


class IdsLikeTokens(JsonPages):
    """With each kind's name goes an id from the page's own script, and only the id counts."""

    any_kind = False
    script = """const IDS = { Bolt: "id-7001-Bolt", Gear: "id-7002-Gear", Valve: "id-7003-Valve" };
      async function load(page) {
        if (values().kind) draw(await (await fetch(api(page, { id: IDS[values().kind] }))).json(), page);
        else out.innerHTML = '<p class="error">Please select a kind.</p>'; }"""

    def matching(self, values):
        return super().matching(values | {"kind": values["id"].rpartition("-")[2]})


class WantsAPick(JsonPages):
    """Its box keeps what is typed, but only a pressed suggestion counts."""

    script = """const box = document.getElementById("maker"), list = document.getElementById("makers");
      let kind = "";
      box.oninput = () => { kind = ""; list.innerHTML = ["Bolt", "Gear", "Valve"]
        .filter((name) => box.value && name.toLowerCase().includes(box.value.toLowerCase()))
        .map((name) => `<li role="option">${name}</li>`).join(""); };
      list.onclick = (event) => { box.value = kind = event.target.textContent; list.innerHTML = ""; };
      async function load(page) {
        if (kind) draw(await (await fetch(api(page, { kind }))).json(), page);
        else out.innerHTML = '<p role="alert">Please choose a city from the list.</p>'; }"""

    def __init__(self):
        super().__init__(24)

    def form(self, request):
        return """<form><label>City <input id="maker" role="combobox" aria-autocomplete="list"></label>
            <ul id="makers" role="listbox"></ul><button>Search</button></form>"""


class Slow(JsonPages):
    """It says "0 results" until a job that it polls for is done."""

    script = """async function load(page) {
      out.innerHTML = "<p>0 results</p>";
      for (const job = await (await fetch("/job")).json(); !await (await fetch("/job?started=" + job)).json();) {
        await new Promise((done) => setTimeout(done, 300));
      }
      draw(await (await fetch(api(page))).json(), page); }"""

    def __init__(self):
        super().__init__(15)

    def on_job(self, request):
        started = request.values.get("started")
        return Response.json(time.time() - float(started) > 2.5 if started else time.time())


class Streamed(JsonPages):
    """The rows of one answer come a few at a time."""

    any_kind = False

    script = """async function load() {
      if (!values().kind) return out.innerHTML = "<p class=error>Please select a kind.</p>";
      let parts = [];
      for (let page = 1, total = 1; parts.length < total; page++) {
        const answer = await (await fetch(api(page))).json();
        total = answer.total;
        parts = [...parts, ...answer.parts];
        out.innerHTML = total ? table(parts) : "<p>No parts found.</p>";
        await new Promise((done) => setTimeout(done, 150));
      } }"""


class WholeList(JsonPages):
    """One payload, paged in the browser."""

    script = """let all; async function load(page) {
      if (page === 1) all = await (await fetch(api(1))).json();
      draw({ total: all.total, parts: all.parts.slice(page * 10 - 10, page * 10) }, page); }"""

    def answer(self, paged):
        return {"total": len(paged.matches), "parts": paged.matches}


class RecycledRows(WholeList):
    """An inner scroller that keeps only the rows in view."""

    script = """async function load() {
      const { parts } = await (await fetch(api(1))).json();
      out.innerHTML = parts.length ? `<div id="box" style="height: 300px; overflow: auto"><div id="rows"
        style="position: relative; height: ${parts.length * 30}px"></div></div>` : "<p>No parts found.</p>";
      (box.onscroll = () => {
        const first = Math.floor(box.scrollTop / 30);
        rows.innerHTML = parts.slice(first, first + 12).map((part, n) => `<div class="row" style="position: absolute;
          top: ${(first + n) * 30}px">${Object.entries(part).map(([k, v]) => `<span class="${k}">${v}</span>`).join(" ")}</div>`).join("");
      })(); }"""


class RecycledPages(JsonPages):
    """A pager under a scroller that draws only six of a page's ten rows."""

    script = """async function load(page) {
      const { parts, total } = await (await fetch(api(page))).json();
      draw({ parts: [], total }, page);
      if (!total) return;
      out.querySelector("table").outerHTML = `<div id="box" style="height: 120px; overflow: auto"><div id="rows"
        style="position: relative; height: ${parts.length * 30}px"></div></div>`;
      (box.onscroll = () => {
        const first = Math.floor(box.scrollTop / 30);
        rows.innerHTML = parts.slice(first, first + 6).map((part, n) => `<div class="row row-${(first + n) % 2 ? "odd" : "even"}" style="position: absolute;
          top: ${(first + n) * 30}px">${Object.entries(part).map(([k, v]) => `<span class="${k}">${v}</span>`).join(" ")}</div>`).join("");
      })(); }"""

    def __init__(self):
        super().__init__(30)


class OverWebSocket(JsonPages):
    def __init__(self):
        super().__init__(45)
        site = self

        class Socket(socketserver.StreamRequestHandler):
            def handle(self):
                lines = iter(self.rfile.readline, b"\r\n")
                key = [
                    line.split()[1]
                    for line in lines
                    if line.lower().startswith(b"sec-websocket-key")
                ]
                if not key:  # robots.txt
                    self.wfile.write(b"HTTP/1.1 404 No\r\nContent-Length: 0\r\n\r\n")
                    return
                digest = hashlib.sha1(key[0] + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest()
                self.wfile.write(
                    b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                )
                self.wfile.write(b"Sec-WebSocket-Accept: %s\r\n\r\n" % base64.b64encode(digest))
                while (head := self.rfile.read(6))[:1] == b"\x81":
                    masked = self.rfile.read(head[1] & 127)
                    asked = json.loads(bytes(b ^ head[2 + i % 4] for i, b in enumerate(masked)))
                    found = site.matching(asked)
                    answer = {"total": len(found), "parts": found[asked["page"] * 10 - 10 :][:10]}
                    data = json.dumps(answer).encode().ljust(126)
                    self.wfile.write(b"\x81\x7e" + len(data).to_bytes(2) + data)

        self.server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socket)
        self.server.daemon_threads = True
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self.host = f"127.0.0.1:{self.server.server_address[1]}"
        self.script = f"""const socket = new WebSocket("ws://{self.host}/");
          const open = new Promise((done) => socket.onopen = done);
          async function load(page) {{ await open; socket.onmessage = (m) => draw(JSON.parse(m.data), page);
            socket.send(JSON.stringify({{ ...values(), page }})); }}"""


class InWorker(JsonPages):
    """A worker takes its time over the search."""

    script = """const worker = new Worker("/worker.js");
      function load(page) { out.innerHTML = ""; worker.onmessage = (m) => draw(m.data, page); worker.postMessage(api(page)); }"""

    def __init__(self):
        super().__init__(15)

    def on_worker(self, request):
        code = "onmessage = (m) => setTimeout(async () => postMessage(await (await fetch(m.data)).json()), 200)"
        return Response(code, headers={"Content-Type": "text/javascript"})


class InFrame(Catalogue):
    """The results show in a frame, and a collapsed panel holds a slider and a tick that hide rows."""

    extra_fields = """<details><summary>More filters</summary>
        <label>Maximum price <input type="range" name="most" min="0" max="1000" value="300"></label>
        <label><input type="checkbox" name="bent" checked> Bent parts only</label></details>"""

    def on_home(self, request):
        return self.form(request, attributes='target="out"') + '<iframe name="out"></iframe>'

    def matching(self, values):
        found = [
            p for p in super().matching(values) if float(p["price"][1:]) <= int(values["most"])
        ]
        return [part for part in found if "bent" not in values or "bent" in part["name"]]


class ScriptedPager(Catalogue):
    """Plain result pages whose pager is not in their HTML."""

    any_kind = False
    states_total = False

    def __init__(self):
        super().__init__(60)
        for part in self.parts[8:]:  # the first kind fits on one page, and shows no pager
            part["kind"] = part["kind"].replace("Bolt", "Valve")

    def pager(self, request, paged):
        link = json.dumps(super().pager(request, paged))
        return f'<div id="pager"></div><script>pager.innerHTML = {link.replace("<", "<" + chr(34) + "+" + chr(34))}</script>'


class PartialPostbacks(Postbacks):
    def on_home(self, request):
        answer = super().on_home(request)
        if isinstance(answer, Response):
            return answer
        if "__ASYNCPOST" in request.values:
            state = answer.partition('name="__VIEWSTATE" value="')[2].partition('"')[0]
            panel = answer.partition('value="Search">')[2].removesuffix("</form>")
            return Response(
                f"updatePanel|{panel}|hiddenField|{state}", headers={"Content-Type": "text/plain"}
            )
        answer = answer.replace('value="Search">', 'value="Search"><div id="panel">').replace(
            "</form>", "</div></form>"
        )
        return f"""{answer}<script>
          const form = document.forms[0];
          async function post(button) {{
            const body = new URLSearchParams(new FormData(form, button)); body.set("__ASYNCPOST", "true");
            const parts = (await (await fetch("./", {{ method: "POST", body, headers: {{ "X-MicrosoftAjax": "Delta=true" }} }})).text()).split("|");
            panel.innerHTML = parts[1]; form.__VIEWSTATE.value = parts[3]; form.__EVENTARGUMENT.value = "";
          }}
          form.submit = () => post(); form.onsubmit = (event) => {{ event.preventDefault(); post(event.submitter); }};
        </script>"""


class Annex(JsonPages):
    """For the shelves in the middle of a long list, its script adds a value without which nothing is found."""

    shelves, in_annex, when_wrong = 28, range(10, 20), 0

    def __init__(self):
        super().__init__(3 * self.shelves)
        self.script = f"""async function load(page) {{
          const more = {list(self.in_annex)}.includes(form.shelf.selectedIndex - 1) ? {{ annex: 1 }} : {{}};
          draw(await (await fetch(api(page, more))).json(), page); }}"""

    def form(self, request):
        options = "".join(f"<option>Shelf {a}{b}" for a, b in self.names())
        return f"""<form><label>Shelf <select name="shelf" required>
            <option value="">Please select</option>{options}</select></label>
            <button>Search</button></form>"""

    def names(self):
        return list(product("ABCD", "EFGHIJK"))[: self.shelves]

    def matching(self, values):
        shelf = self.names().index(tuple(values["shelf"][-2:]))
        right = (shelf in self.in_annex) == ("annex" in values)
        return self.parts[3 * shelf :][: 3 if right else self.when_wrong]


class OneInTheAnnex(Annex):
    """Without the value that its script adds for one shelf, that shelf only seems shorter."""

    shelves, in_annex, when_wrong = 7, (4,), 2


class FramedAnswer(Catalogue):
    """The answer opens in a new tab, and is only a frame around the results."""

    def form(self, request):
        return super().form(request, "/wrap", 'target="_blank"')

    def on_wrap(self, request):
        return f'<h1>Parts</h1><iframe src="/search?{request.target.partition("?")[2]}"></iframe>'
