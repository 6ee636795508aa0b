"""Sites built on front-end libraries from npm."""

import json
import subprocess
import time
from datetime import date, timedelta
from functools import cache
from html import escape
from pathlib import Path
from random import Random
from secrets import token_hex
from urllib.parse import urlencode

from deepcrawl.demo.server import Response
from tests.catalogue import Catalogue, table, table_rows

HERE = Path(__file__).parent
MODULES = HERE / "node_modules"


@cache
def react_bundle():
    flags = [
        "--bundle",
        "--minify",
        "--jsx=automatic",
        '--define:process.env.NODE_ENV="production"',
    ]
    return subprocess.check_output([MODULES / ".bin/esbuild", HERE / "apps/react.jsx", *flags])


class Scripted(Catalogue):
    def on_lib(self, request):
        kind = "text/css" if request.path.endswith(".css") else "text/javascript"
        content = (MODULES / request.path.removeprefix("/lib/")).read_bytes()
        return Response(content, headers={"Content-Type": kind, "Cache-Control": "max-age=600"})


class ReactJobs(Scripted):
    """GraphQL with a token from the page, ids from a lookup, and codes shown as words."""

    TOWNS = ("Berlin", "Lyon", "Porto")

    def __init__(self):
        random = Random(4)
        self.tokens = set()
        self.jobs = [
            {
                "id": 5000 + number,
                "title": f"{random.choice(('Senior', 'Junior', 'Lead'))} {random.choice(('planner', 'analyst'))}",
                "salary": None if number % 37 == 36 else random.randrange(900, 120_000),
                "posted": str(date(2026, 1, 1) + timedelta(random.randrange(300))),
                "state": 3 if number == 280 else random.choice((1, 2)),
                "town": 40 + random.randrange(3),
                "team": random.choice(("design", "sales")),
            }
            for number in range(300)
        ]

    def rows(self):
        def shown(job):
            posted = date.fromisoformat(job["posted"])
            salary = "Negotiable" if job["salary"] is None else f"€{job['salary']:,}"
            state = ("Open", "Filled", "Withdrawn")[job["state"] - 1]
            return {
                f"J-{job['id']}",
                job["title"],
                salary,
                f"{posted:%b} {posted.day}, 2026",
                state,
            }

        return list(map(shown, self.jobs))

    def on_home(self, request):
        self.tokens.add(token := token_hex(12))
        return f'<meta name="token" content="{token}"><div id="app"></div><script src="/app.js"></script>'

    def on_app(self, request):
        return Response(react_bundle(), headers={"Content-Type": "text/javascript"})

    def on_towns(self, request):
        return Response.json([{"id": 40 + n, "label": town} for n, town in enumerate(self.TOWNS)])

    def on_graphql(self, request):
        if request.headers.get("x-token") not in self.tokens:
            return Response.json({"errors": ["forbidden"]}, 403)
        asked = json.loads(request.body)["variables"]
        found = [job for job in self.jobs if asked["where"].items() <= job.items()]
        rows = found[asked["page"] * 10 - 10 :][:10]
        return Response.json({"data": {"jobs": {"total": len(found), "rows": rows}}})


class VueScroll(Scripted):
    """Filters with no button, infinite scroll by cursor, a consent banner, and endless polling."""

    def __init__(self):
        super().__init__(400)
        self.consents = []

    def on_home(self, request):
        return """<style>li { height: 90px } li span { margin-right: 1em }</style>
        <div id="app">
          <div v-if="asking" role="dialog" style="position: fixed; inset: 0; background: #fffd">
            We use cookies. <button @click="consent('all')">Accept all</button>
            <button @click="consent('none')">Reject all</button></div>
          <h1>Parts</h1> <small>{{ clock }}</small>
          <div role="search"><label>Name <input v-model="name" type="search"></label>
            <label>Kind <select v-model="kind"><option value="">Any kind</option>
              <option v-for="k in ['Bolt', 'Gear', 'Valve']">{{ k }}</option></select></label></div>
          <ul><li v-for="p in parts" :key="p.sku"><span class="sku">{{ p.sku }}</span>
            <span class="name">{{ p.name }}</span><span class="kind">{{ p.kind }}</span>
            <span class="price">{{ p.price }}</span></li></ul>
          <p v-if="loaded && !parts.length">No parts found.</p><div ref="end" style="height: 5px"></div>
        </div>
        <script src="/lib/vue/dist/vue.global.prod.js"></script>
        <script>Vue.createApp({
          data: () => ({ name: "", kind: "Gear", parts: [], after: null, loaded: false, clock: 0, asking: true }),
          watch: { kind() { this.load() }, name() { clearTimeout(this.t); this.t = setTimeout(() => this.load(), 250) } },
          methods: {
            consent(choice) { this.asking = false; fetch("/consent?choice=" + choice) },
            async load(after) {
              const query = new URLSearchParams({ name: this.name, kind: this.kind, ...(after && { after }) });
              this.after = null;
              const answer = await (await fetch("/api?" + query)).json();
              this.parts = [...(after ? this.parts : []), ...answer.parts];
              this.after = answer.next_cursor;
              this.loaded = true;
            },
          },
          mounted() {
            this.load();
            new IntersectionObserver(([end]) => end.isIntersecting && this.after && this.load(this.after)).observe(this.$refs.end);
            const poll = async () => { this.clock = await (await fetch("/clock")).json(); setTimeout(poll, 200) };
            poll();
          },
        }).mount("#app")</script>"""

    def on_clock(self, request):
        return Response.json(int(time.time()))

    def on_consent(self, request):
        self.consents.append(request.values["choice"])
        return Response.json(True)

    def on_api(self, request):
        after = bytes.fromhex(request.values.get("after", "")).decode()
        found = [part for part in self.matching(request.values) if part["sku"] > after]
        cursor = found[19]["sku"].encode().hex() if len(found) > 20 else None
        return Response.json({"parts": found[:20], "next_cursor": cursor})


class Htmx(Scripted):
    """HTML fragments, and a load-more button that replaces itself."""

    any_kind = False

    def __init__(self):
        super().__init__(240)

    def on_home(self, request):
        form = self.form(request, "/", 'hx-get="/search" hx-target="#results"')
        return (
            f'<script src="/lib/htmx.org/dist/htmx.min.js"></script>{form}<div id="results"></div>'
        )

    def on_search(self, request):
        paged = self.paged(request)
        query = escape(urlencode({**request.values, "page": paged.number + 1}))
        more = f'<tr><td colspan="4"><button hx-get="/search?{query}" hx-target="closest tr" hx-swap="outerHTML">Load more parts</button></td></tr>'
        more *= paged.number < paged.last_page
        if not request.values["kind"]:
            return Response('<p class="error">Please select a kind.</p>')
        if paged.number > 1:
            return Response(table_rows(paged.rows) + more)
        if not paged.rows:
            return Response("<p>No parts found.</p>")
        return Response(table(paged.rows).replace("</tbody>", f"{more}</tbody>"))


class JqueryFlights(Scripted):
    """jQuery UI's tabs, autocomplete and calendar, Select2, a stepper, and results in a new tab."""

    AIRPORTS = (("OSL", "Oslo"), ("LHR", "London"))

    def __init__(self):
        self.days = [date.today() + timedelta(ahead) for ahead in (1, 2)]
        self.flights = [
            {
                "flight": f"JQ {100 * a + 10 * d + n}",
                "from": origin,
                "day": f"{day:%d/%m/%Y}",
                "fare": f"£{90 + 7 * n + d}",
            }
            for a, (origin, _) in enumerate(self.AIRPORTS, 1)
            for d, day in enumerate(self.days)
            for n in range(3)
        ]

    def rows(self):
        return [set(flight.values()) for flight in self.flights]

    def on_home(self, request):
        places = [
            {"label": f"{city} ({code})", "code": f"id-{code[::-1]}"}
            for code, city in self.AIRPORTS
        ]
        return f"""<link rel="stylesheet" href="/lib/jquery-ui/dist/themes/base/jquery-ui.min.css">
        <link rel="stylesheet" href="/lib/select2/dist/css/select2.min.css">
        <script src="/lib/jquery/dist/jquery.min.js"></script>
        <script src="/lib/jquery-ui/dist/jquery-ui.min.js"></script>
        <script src="/lib/select2/dist/js/select2.min.js"></script>
        <div id="tabs"><ul><li><a href="#news">News</a></li><li><a href="#flights">Departures</a></li></ul>
        <div id="news">Welcome aboard.</div>
        <div id="flights"><form action="/search" method="post" target="_blank">
          <p><label>From <input name="origin_name" id="origin"></label><input type="hidden" name="origin_code"></p>
          <p><label>Departure date <input name="day" id="day" readonly></label><input type="hidden" name="iso" id="iso"></p>
          <p><label for="cabin">Cabin</label> <select name="cabin" id="cabin"><option value="">Any cabin</option><option>Economy</option></select></p>
          <p><label for="adults">Adults</label> <button type="button" onclick="adults.value--">-</button>
            <input name="adults" id="adults" value="1" readonly size="2"> <button type="button" onclick="adults.value++">+</button></p>
          <button>Search flights</button></form></div></div>
        <script>
          $("#tabs").tabs(); $("#cabin").select2();
          $("#origin").autocomplete({{ source: {json.dumps(places)}, delay: 50, select: (_, ui) => $("[name=origin_code]").val(ui.item.code) && true }});
          $("#day").datepicker({{ minDate: 0, dateFormat: "D d M", altField: "#iso", altFormat: "dd/mm/yy", showAnim: "" }});
        </script>"""

    def on_search(self, request):
        code, day = request.values["origin_code"], request.values["iso"]
        if not code or not day:
            return '<p class="error">Please choose an airport and a date.</p>'
        found = [f for f in self.flights if (f"id-{f['from'][::-1]}", f["day"]) == (code, day)]
        heads = "<tr><th>Flight</th><th>From</th><th>Day</th><th>Fare</th></tr>"
        return f"<table>{heads}{table_rows(found)}</table>" if found else "<p>No flights found.</p>"
