"""Listens on the network, with a server sized for many open event streams."""

from __future__ import annotations

import errno
import gc
import logging
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from urllib.parse import quote

import click
import segno
from waitress.server import create_server

from basics.errors import BadInput
from basics.text import t
from companion.referee import Referee
from companion.storage.backup import MAX_BACKUP
from web.access import host_key
from web.app import create_app
from web.streams import MAX_STREAMS

SPARE_THREADS = 16  # for taps, when every stream is taken
VANISHED = 15  # seconds without an acknowledgement, after which a phone counts as gone


class Server:
    """The port is taken first, so that a second referee fails before it touches any device."""

    def __init__(self, host: str, port: int) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except (OSError, TypeError, UnicodeError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                problem = t("Port {port} is in use: choose another with --port.", port=port)
            else:
                why = str(getattr(error, "strerror", None) or error).split(" (while")[0].lower()
                problem = t("Cannot listen on {host}:{port}: {why}.", host=host, port=port, why=why)
            raise BadInput(problem) from None
        _drop_the_vanished(self._socket)
        name = _own_address() if host in ("", "0.0.0.0", "::") else host
        self.address = (
            f"http://{f'[{name}]' if ':' in name else name}:{self._socket.getsockname()[1]}"
        )

    def __enter__(self) -> Server:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        return kind is KeyboardInterrupt

    def open(self, referee: Referee, page: str = "/", demo: bool = False) -> str:
        """Start answering, and print the host's link, which is also returned."""
        key = host_key(referee.journal)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(
            create_app(referee, key, self.address, demo),
            sockets=[self._socket],
            threads=MAX_STREAMS + SPARE_THREADS,
            connection_limit=1000,
            asyncore_use_poll=True,
            log_socket_errors=False,  # phones come and go
            channel_request_lookahead=1,  # so that a client that has gone is noticed
            max_request_body_size=MAX_BACKUP + 2**20,
        )
        gc.freeze()  # or a full collection stalls every screen while it walks the libraries
        threading.Thread(target=server.run, name="web", daemon=True).start()
        link = f"{self.address}{page}?key={quote(key, safe='')}"
        with suppress(segno.DataOverflowError):
            segno.make(link).terminal(sys.stdout, border=2, compact=_prints_blocks())
        click.echo(t("Table Referee is at {link}", link=link))
        click.echo(t("Scan the code with the host’s phone. The host’s key is {key}", key=key))
        if referee.damage:
            click.echo(referee.damage, err=True)
        return link

    def wait(self) -> None:
        click.echo(t("Press Ctrl+C to stop."))
        while True:
            time.sleep(3600)


def _drop_the_vanished(listener: socket.socket) -> None:
    """A phone that leaves the Wi-Fi says no goodbye, and Linux would retry for a quarter hour."""
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):
        with suppress(OSError):
            listener.setsockopt(socket.IPPROTO_TCP, option, VANISHED * 1000)


def _prints_blocks() -> bool:
    return "utf" in (sys.stdout.encoding or "").lower()


def _own_address() -> str:
    """The address on the local network. Asking for a route sends nothing, and works offline."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe, suppress(OSError):
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    with suppress(OSError):  # no default route, as on a Pi that is its own hotspot
        return socket.gethostbyname(socket.gethostname())
    return "127.0.0.1"
