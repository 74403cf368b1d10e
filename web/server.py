"""Starts answering on the network, and tells the host where."""

from __future__ import annotations

import gc
import signal
import sys
import time
from contextlib import suppress
from urllib.parse import quote

import click
import segno

from basics.text import t
from companion.backups.backup import MAX_BACKUP
from companion.machine import desktop
from companion.referee import Referee
from web.access import host_key
from web.addresses import EVERYWHERE, LISTENS_ON, origin, own_host
from web.app import create_app
from web.camera_port import CameraPort
from web.serving import listen, serve

MAX_CONNECTIONS = 1000


class Server:
    """The port is taken first, so that a second referee fails before it touches any device."""

    def __init__(self, host: str, port: int) -> None:
        self._host, self._socket = host, listen(host, port)
        self.port: int = self._socket.getsockname()[1]

    def __enter__(self) -> Server:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        return kind is KeyboardInterrupt

    def open(self, referee: Referee, page: str = "/", demo: bool = False) -> None:
        """Start answering. The host's link leads to this page."""
        self._key, self._page = host_key(referee.journal), page
        self._reached_at = own_host(referee.journal, self._host)
        app = create_app(referee, self._key, demo=demo)
        app.config[LISTENS_ON] = self._host
        self._camera_port = CameraPort(referee, self._host, self.port, app.extensions["site"].run)
        app.extensions["camera_port"] = self._camera_port
        self._camera_port.resume()
        gc.freeze()  # or a full collection stalls every screen while it walks the libraries
        serve(app, self._socket, MAX_CONNECTIONS, MAX_BACKUP + 2**20)
        if referee.damage:
            click.echo(referee.damage, err=True)

    def print_link(self) -> None:
        print_host_link(origin(self._reached_at, self.port) + self._page, self._key)

    def print_address(self) -> None:
        """For a log, which others may read and which is passed on with a bug report."""
        click.echo(t("Table Referee is at {link}", link=origin(self._reached_at, self.port)))
        click.echo(t("For the host’s link and password, run: python3 start.py link"))

    def print_camera_link(self) -> None:
        link = self._camera_port.link("table", self._reached_at)
        _print_code(link)
        click.echo(t("Scan this code with the phone that will be the camera: {link}", link=link))

    def open_in_browser(self) -> None:
        """Through the loopback, which no firewall or change of network gets in the way of."""
        own = "127.0.0.1" if self._host in EVERYWHERE else self._host
        desktop.show(_with_key(origin(own, self.port) + self._page, self._key))

    def wait(self) -> None:
        click.echo(t("Press Ctrl+C to stop."))
        while True:
            time.sleep(3600)


def print_host_link(page: str, key: str) -> None:
    link = _with_key(page, key)
    _print_code(link)
    click.echo(t("Table Referee is at {link}", link=link))
    click.echo(t("Scan the code with the host’s phone. The password is {key}", key=key))


def _with_key(page: str, key: str) -> str:
    return f"{page}?key={quote(key, safe='')}"


def _print_code(link: str) -> None:
    has_blocks = "utf" in (sys.stdout.encoding or "").lower()
    with suppress(segno.DataOverflowError):
        segno.make(link).terminal(sys.stdout, border=2, compact=has_blocks)
