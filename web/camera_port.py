"""The second port, on HTTPS: a phone's camera page, its clock and its frames, and nothing else."""

import errno
import logging
import socket
import ssl
import threading
from ipaddress import ip_address
from typing import Annotated

import msgspec
from flask import Flask, abort, jsonify, render_template, request, send_from_directory
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct
from werkzeug.exceptions import HTTPException

from basics import clock
from basics.errors import BadInput
from basics.languages import translations
from basics.text import Text, reader, t
from companion.captures.phones import UNMEASURED_SLACK, Trip, offset
from companion.referee import Referee
from companion.setup.phone_cameras import ROLES, NotWanted, PhoneCameras, Sender
from companion.setup.settings import Role
from web import language
from web.access import Refused
from web.addresses import origin
from web.headers import with_safe_headers
from web.rate import RateLimit
from web.serving import listen, serve

MAX_FRAME = 2 * 2**20
FRAMES_A_SECOND, FRAME_BURST = 30, 60
MAX_CONNECTIONS = 64
PORTS_TRIED = 10  # after the usual one
LATEST = 10.0  # seconds on a frame's way, beyond which it is the phone's clock that is wrong

FILES = (
    "icon.svg",
    *(f"css/{name}.css" for name in ("tokens", "base", "controls", "filming")),
    *(f"js/{name}.js" for name in ("filming", "frames", "clock")),
)

_log = logging.getLogger(__name__)


class _Frame(Struct):
    """What a phone says of each frame, in the header `X-Frame`."""

    at: float
    """When it was taken, in seconds on the phone's clock."""
    trips: Annotated[list[Trip], Meta(max_length=8)]
    run: str
    angle: int = 0
    """Of its screen, in degrees."""

    def taken(self, run: str, arrived: float) -> float:
        """On the referee's clock. Trips from before a restart were made to another one."""
        if self.trips and self.run == run:
            taken = self.at + offset(self.trips)
            if taken > arrived - LATEST:
                return min(taken, arrived)
        return arrived - UNMEASURED_SLACK


class CameraPort:
    """It is opened only once a phone is wanted."""

    def __init__(self, referee: Referee, host: str, web_port: int, run: str) -> None:
        self.phones = PhoneCameras(referee)
        self._referee, self._host, self._run = referee, host, run
        self._usual = 443 if web_port == 80 else web_port + 1
        self._port: int | None = None
        self._lock = threading.Lock()

    def resume(self) -> None:
        """After a restart, a phone that was filming finds the port open."""
        if any(self.phones.camera(role) for role in ROLES):
            self._open()

    def link(self, role: Role, host: str) -> str:
        return f"{origin(host, self._open(), 'https')}/{self.phones.offer(role)}"

    def _open(self) -> int:
        from companion.machine.certificate import Certificates  # loads a large library

        with self._lock:
            if self._port is None:
                listener, links = self._listener(), self.phones.links
                port, certificates = listener.getsockname()[1], Certificates(links.folder)
                links.use_port(port)

                def tls(connection: socket.socket) -> ssl.SSLContext:
                    own = ip_address(connection.getsockname()[0])
                    address = str(getattr(own, "ipv4_mapped", None) or own)
                    try:
                        with self._lock:
                            return certificates.context(address, self._referee.journal.now())
                    except BadInput as error:
                        _log.error("The camera's port has no certificate: %s", error.text)
                        raise OSError(errno.EIO) from None

                app = camera_app(self.phones, self._run)
                serve(app, listener, MAX_CONNECTIONS, 32 * MAX_FRAME, tls)
                self._port = port
            return self._port

    def _listener(self) -> socket.socket:
        for port in filter(
            None, [self.phones.links.port, *range(self._usual, 2**16)[:PORTS_TRIED]]
        ):
            try:
                return listen(self._host, port)
            except BadInput:
                continue
        return listen(self._host, 0)


def camera_app(phones: PhoneCameras, run: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_FRAME
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.install_gettext_callables(*language.CALLABLES, newstyle=True)  # type: ignore[attr-defined]
    requests, frames = RateLimit(clock.now), RateLimit(clock.now, FRAME_BURST, FRAMES_A_SECOND)

    @app.before_request
    def needs_a_link() -> None:
        reader.set(translations(language.chosen()))
        requests.count(request.remote_addr)
        if phones.links.role_of((request.view_args or {}).get("secret", "")) is None:
            abort(404)

    @app.get("/<secret>")
    def page(secret: str) -> ResponseReturnValue:
        for_dice = phones.links.role_of(secret) == "dice"
        return render_template(
            "phone/filming.html", here=f"/{secret}", for_dice=for_dice, language=language.chosen()
        )

    @app.get("/<secret>/<path:name>")
    def file(secret: str, name: str) -> ResponseReturnValue:
        return send_from_directory("static", name) if name in FILES else abort(404)

    @app.get("/<secret>/time")
    def time(secret: str) -> ResponseReturnValue:
        return jsonify(now=clock.now(), run=run)

    @app.get("/<secret>/frames")
    def may_film(secret: str) -> ResponseReturnValue:
        phones.admit(_sender(secret))
        return jsonify()

    @app.post("/<secret>/frames")
    def frame(secret: str) -> ResponseReturnValue:
        arrived, sender = clock.now(), _sender(secret)
        phones.admit(sender)
        frames.count(secret)
        try:
            told = msgspec.json.decode(request.headers.get("X-Frame", ""), type=_Frame)
        except msgspec.DecodeError:
            raise BadInput(t("The request could not be read.")) from None
        taken = told.taken(run, arrived)
        kept = phones.receive(sender, request.get_data(), taken, told.angle // 90 % 4)
        return jsonify(needs_picture=not kept)

    app.after_request(with_safe_headers)
    app.register_error_handler(BadInput, _bad_input)
    app.register_error_handler(HTTPException, _http_error)
    return app


def _sender(secret: str) -> Sender:
    browser = request.headers.get("X-Phone", "")
    if not 8 <= len(browser) <= 64:
        raise BadInput(t("The request could not be read."))
    return Sender(secret, browser, request.remote_addr or "")


def _bad_input(error: BadInput) -> ResponseReturnValue:
    if isinstance(error, Refused):
        return _refusal(error.text, error.status)
    return _refusal(error.text, 409 if isinstance(error, NotWanted) else 400)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    texts = {
        404: t("This link has been withdrawn. Scan the code on the camera page."),
        413: t("That is too large: the most is {n} KB.", n=MAX_FRAME // 2**10),
    }
    status = error.code or 500
    return _refusal(texts.get(status, t("The request could not be read.")), status)


def _refusal(text: Text, status: int) -> ResponseReturnValue:
    if "text/html" in request.accept_mimetypes.values():  # a page, and not its script, asks
        return render_template("phone/refused.html", text=text, language=language.chosen()), status
    return jsonify(error=str(text)), status
