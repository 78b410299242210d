"""The server to which the extension posts. Only this machine can reach it, and no web page."""

import errno
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from upsolve.core.errors import InputError
from upsolve.core.wording import printable, quote
from upsolve.problems.receiving.message import Message, parse

MOST_MB = 16
# The extension posts from its background script, so the browser gives the extension as the origin.
_EXTENSION = re.compile(r"(chrome|moz|safari-web)-extension://[\w.-]+")
# A page that has pointed its own name at this machine still sends that name as the host.
_THIS_MACHINE = re.compile(r"(?i)(localhost|127\.0\.0\.1)(:[0-9]+)?")


class Listener(ThreadingTCPServer):
    """``take`` gets each message, and ``refuse`` the reason for each refusal, one at a time."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64

    def __init__(
        self, port: int, take: Callable[[Message], None], refuse: Callable[[str], None]
    ) -> None:
        self.take, self.refuse, self.lock = take, refuse, threading.Lock()
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
            raise InputError(
                f"cannot listen on port {port}: {cause}; choose another with --port, "
                "and add it to the extension's custom ports"
            ) from None


class _Handler(BaseHTTPRequestHandler):
    server: Listener
    timeout = 10

    def handle(self) -> None:
        with suppress(ConnectionError):  # The extension hangs up after half a second.
            super().handle()

    def do_POST(self) -> None:
        status, cause = self._objection() or self._take()
        if cause:
            with self.server.lock:
                self.server.refuse(cause)
        body = cause.encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _objection(self) -> tuple[HTTPStatus, str] | None:
        origin, host = self.headers["Origin"], self.headers.get("Host", "")
        length = self.headers.get("Content-Length", "")
        if origin is not None and not _EXTENSION.fullmatch(origin):
            return HTTPStatus.FORBIDDEN, f"it comes from the web page {quote(origin)}"
        if not _THIS_MACHINE.fullmatch(host):
            return HTTPStatus.FORBIDDEN, f"it is meant for the host {quote(host)}"
        if self.headers.get_content_type() != "application/json":
            return HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "its Content-Type is not application/json"
        if not re.fullmatch("[0-9]{1,20}", length):
            return HTTPStatus.LENGTH_REQUIRED, "it has no Content-Length"
        if int(length) > MOST_MB << 20:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"it is larger than {MOST_MB} MB"
        return None

    def _take(self) -> tuple[HTTPStatus, str]:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            with self.server.lock:
                self.server.take(parse(body))
        except InputError as error:
            return HTTPStatus.BAD_REQUEST, str(error)
        except OSError as error:
            cause = f"it could not be saved: {error.filename}: {error.strerror}"
            return HTTPStatus.INTERNAL_SERVER_ERROR, printable(cause)
        return HTTPStatus.OK, ""

    def log_message(self, format: str, *args: object) -> None:
        """Refusals are reported in plain words, and nothing else is worth a line."""
