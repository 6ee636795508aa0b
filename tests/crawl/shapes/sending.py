"""Plain sites that differ in what a search has to send."""

import re
from email import message_from_bytes
from secrets import token_hex
from urllib.parse import parse_qsl

from deepcrawl.demo.sample import Paged
from deepcrawl.demo.server import Response
from tests.catalogue import Required, page, table


class Multipart(Required):
    method = "post"

    def form(self, request):
        return super().form(request, attributes='enctype="multipart/form-data"')

    def on_search(self, request):
        head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
        fields = message_from_bytes(head + request.body).get_payload()
        values = {
            f.get_param("name", header="content-disposition"): f.get_payload() for f in fields
        }
        if not values["kind"]:
            return '<p class="error">Please select a kind.</p>'
        return f"<h1>Results</h1>{table(self.matching(values))}"


class ShiftJis(Required):
    def __init__(self):
        super().__init__()
        for part in self.parts:
            part["kind"] = self.translated(part["kind"])

    def translated(self, text):
        return text.replace("Bolt", "ボルト").replace("Gear", "歯車").replace("Valve", "弁")

    def __call__(self, request):
        response = super().__call__(request)
        body = self.translated(response.body).replace("utf-8", "shift_jis").encode("shift_jis")
        return Response(body, response.status, {"Content-Type": "text/html"})

    def paged(self, request):
        values = dict(parse_qsl(request.target.partition("?")[2], encoding="shift_jis"))
        return Paged(self.matching(values), 1, 100)


class Honeypot(Required):
    extra_fields = '<input name="website" style="position:absolute;left:-9999px" tabindex="-1">'

    def on_search(self, request):
        return "<p>No parts found.</p>" if request.values["website"] else super().on_search(request)


class Postbacks(Required):
    """ASP.NET Web Forms: one form around everything, view state, and links that post it."""

    def __init__(self):
        super().__init__(70)
        self.states = {}

    def on_home(self, request):
        values, body = request.values, ""
        if request.method == "POST":
            if values.get("__VIEWSTATE") not in self.states:
                return Response(page("<h1>Server Error</h1> The state is invalid."), 500)
            search = values if "ctl00$Go" in values else self.states[values["__VIEWSTATE"]]
            number = int(values["__EVENTARGUMENT"].removeprefix("Page$") or 1)
            body = self.grid(Paged(self.matching(search), number, 10)) if search["kind"] else ""
            body = body or '<span class="error">Please select a kind.</span>'
            values = search
        self.states[state := token_hex(30)] = values
        fields = self.form(request).partition(">")[2].partition("<button>")[0]
        return f"""<form method="post" action="./" id="aspnetForm">
            <input type="hidden" name="__EVENTTARGET"><input type="hidden" name="__EVENTARGUMENT">
            <input type="hidden" name="__VIEWSTATE" value="{state}">
            <script>function __doPostBack(target, argument) {{ var f = document.forms[0];
              f.__EVENTTARGET.value = target; f.__EVENTARGUMENT.value = argument; f.submit(); }}</script>
            {fields}<input type="submit" name="ctl00$Go" value="Search">{body}</form>"""

    def grid(self, paged):
        links = (
            f"<span>{n}</span>"
            if n == paged.number
            else f"""<a href="javascript:__doPostBack('grid','Page${n}')">{n}</a>"""
            for n in range(1, paged.last_page + 1)
        )
        return f'{table(paged.rows)}<div class="pager">{" ".join(links)}</div>'


class Expiring(Required):
    """A session ends after six requests, in the middle of a list."""

    def __init__(self):
        super().__init__(240)
        self.left = {}

    def on_home(self, request):
        self.left[session := token_hex(8)] = 6
        return Response(page(self.form(request)), headers={"Set-Cookie": f"s={session}"})

    def on_search(self, request):
        if not self.left.get(request.cookie("s")):
            return "<h1>Your session has expired</h1><p>Please start again.</p>"
        self.left[request.cookie("s")] -= 1
        return super().on_search(request)


class OptionsLikeTokens(Required):
    """Its options' values stand in the page and look random, as a session's token does."""

    def form(self, request):
        return re.sub(r"<option>(\w+)", r'<option value="K-2027-\1">\1', super().form(request))

    def matching(self, values):
        return super().matching(values | {"kind": values["kind"].removeprefix("K-2027-")})
