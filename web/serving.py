"""Serves a Flask app on a listening socket, with or without TLS, through cheroot."""

import errno
import logging
import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Any

from cheroot import wsgi
from cheroot.errors import MaxSizeExceeded
from cheroot.server import HTTPConnection
from flask import Flask

from basics.errors import BadInput
from basics.text import t

IDLE = 60  # seconds for which a connection may be silent
VANISHED = 15  # seconds without an acknowledgement, after which a phone counts as gone
MAX_HEADERS = 256 * 2**10
CHUNK = 64 * 2**10

_log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, TypeError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            problem = t("Port {port} is in use: choose another with --port.", port=port)
        else:
            why = str(getattr(error, "strerror", None) or error).split(" (while")[0].lower()
            problem = t("Cannot listen on {host}:{port}: {why}.", host=host, port=port, why=why)
        raise BadInput(problem) from None
    # A phone that leaves the Wi-Fi says no goodbye, and Linux would retry for a quarter hour.
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):
        with suppress(OSError):
            listener.setsockopt(socket.IPPROTO_TCP, option, VANISHED * 1000)
    return listener


def serve(
    app: Flask,
    listener: socket.socket,
    max_connections: int,
    max_body: int,
    tls: Callable[[socket.socket], ssl.SSLContext] | None = None,
) -> None:
    """Answers from now until the process ends."""
    server = _Server(app, listener, max_connections, tls)
    server.max_request_body_size, server.max_request_header_size = max_body, MAX_HEADERS
    threading.Thread(target=server.start, name="web", daemon=True).start()


class _Server(wsgi.Server):
    """Gives each connection a thread of its own, in place of cheroot's pool.

    In the pool, a few slow phones would hold up every tap, and one slow TLS handshake every new
    connection. On Windows, it also leaves a kept connection unread for up to 50 ms, which would
    skew the phones' clocks.
    """

    keep_alive_conn_limit = None  # type: ignore[assignment]

    def __init__(
        self,
        app: Flask,
        listener: socket.socket,
        max_connections: int,
        tls: Callable[[socket.socket], ssl.SSLContext] | None,
    ) -> None:
        address = listener.getsockname()[:2]
        super().__init__(address, app, 1, "referee", -1, socket.SOMAXCONN, IDLE)
        self.gateway = _Gateway
        self._listener, self._tls = listener, tls
        self._places = threading.BoundedSemaphore(max_connections)

    def bind(self, family: int, type: int, proto: int = 0) -> socket.socket:
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = self._listener
        return self._listener

    def process_conn(self, conn: HTTPConnection) -> None:
        self._places.acquire()
        threading.Thread(target=self._converse, args=(conn,), name="web", daemon=True).start()

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        if level >= logging.ERROR:  # below that, it is phones that come and go
            _log.error(msg, exc_info=traceback)

    def _converse(self, conn: Any) -> None:
        try:
            with suppress(OSError):  # it has gone, fallen silent, or turned the certificate down
                if self._tls:
                    conn = self._secured(conn, self._tls(conn.socket))
                while conn.rfile.peek(1) and conn.communicate():
                    pass
            with suppress(OSError):
                conn.close()
        finally:
            self._places.release()

    def _secured(self, plain: Any, context: ssl.SSLContext) -> Any:
        conn: Any = HTTPConnection(self, context.wrap_socket(plain.socket, server_side=True))
        conn.remote_addr, conn.remote_port = plain.remote_addr, plain.remote_port
        conn.ssl_env = {"wsgi.url_scheme": "https"}
        return conn


class _Gateway(wsgi.Gateway_10):
    """Lets every body's length be known beforehand, and holds no unwanted body in memory."""

    def respond(self) -> None:
        # With this key, even as False, Flask would take a body that was cut short as whole.
        del self.env["wsgi.input_terminated"]
        if not self.req.chunked_read:
            super().respond()
            return
        chunks, self.req.close_connection = self.req.rfile, True
        with SpooledTemporaryFile(CHUNK) as body:
            try:
                while chunk := chunks.read(len(chunks.buffer) or 1):  # any other size is quadratic
                    body.write(chunk)
            except (ValueError, OSError, MaxSizeExceeded):
                self.req.simple_response("400 Bad Request")
                self.req.sent_headers = True
                return
            self.env |= {"wsgi.input": body, "CONTENT_LENGTH": str(body.tell())}
            del self.env["HTTP_TRANSFER_ENCODING"]
            body.seek(0)
            super().respond()

    def start_response(self, status: Any, headers: Any, exc_info: Any = None) -> Any:
        """A client that is still sending would not hear a refusal, so the rest is thrown away."""
        while getattr(self.req.rfile, "remaining", 0) > 0 and self.req.rfile.read(CHUNK):
            pass
        return super().start_response(status, headers, exc_info)
