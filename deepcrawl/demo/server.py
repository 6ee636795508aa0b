"""A small web server on loopback, for the sample sites."""

import json
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from ssl import SSLContext
from typing import Any
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    target: str  # the path and query, as sent
    headers: Mapping[str, str]  # names in lower case
    body: bytes

    @property
    def path(self) -> str:
        return urlsplit(self.target).path

    @property
    def values(self) -> dict[str, str]:
        """The pairs of the query and of a posted form."""
        posted = "urlencoded" in self.headers.get("content-type", "")
        pairs = f"{urlsplit(self.target).query}&{self.body.decode('latin-1') if posted else ''}"
        return dict(parse_qsl(pairs, keep_blank_values=True))

    def number(self, name: str, default: int) -> int:
        text = self.values.get(name, "")
        return int(text) if text.isdecimal() else default

    def cookie(self, name: str) -> str:
        found = SimpleCookie(self.headers.get("cookie", "")).get(name)
        return found.value if found else ""


@dataclass(frozen=True, slots=True)
class Response:
    body: str | bytes = ""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def json(cls, data: Any, status: int = 200) -> Response:
        return cls(json.dumps(data), status, {"Content-Type": "application/json"})

    @classmethod
    def redirect(cls, url: str, **headers: str) -> Response:
        return cls("", 303, {"Location": url, **headers})


App = Callable[[Request], Response]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # the head and the body leave together
    app: App

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.app(Request(self.command, self.path, headers, body))
        content = response.body if isinstance(response.body, bytes) else response.body.encode()
        self.send_response(response.status)
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": str(len(content))}
        for name, value in {**usual, **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = do_OPTIONS = answer

    def handle(self) -> None:
        with suppress(OSError):  # a client that hangs up is no news
            super().handle()

    def finish(self) -> None:
        with suppress(OSError):
            super().finish()

    def log_message(self, *_: Any, **__: Any) -> None:
        return


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    allow_reuse_address = sys.platform != "win32"  # there it would take a port that is in use

    def server_bind(self) -> None:
        """Without HTTPServer's look-up of its own name, which can take macOS half a minute."""
        TCPServer.server_bind(self)
        self.server_port = self.server_address[1]


@contextmanager
def serving(
    app: App, port: int = 0, host: str = "127.0.0.1", tls: SSLContext | None = None
) -> Iterator[str]:
    """Serve the app from threads of this process; yields its home page's address."""
    handler = type("Handler", (_Handler,), {"app": staticmethod(app)})
    with _Server((host, port), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http{'s' if tls else ''}://{host}:{server.server_port}/"
        finally:
            server.shutdown()
