"""The wizard's first step: which camera is used, and the code that makes a phone one."""

from typing import Literal
from urllib.parse import urlsplit

from flask import Blueprint, current_app, jsonify, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from basics.errors import BadInput
from basics.text import t
from basics.typed import convert
from companion.setup.settings import Role
from vision.devices import is_local
from vision.phone import is_phone
from vision.streams import stream_address
from web.access import require_host
from web.addresses import phone_address
from web.camera_port import CameraPort
from web.context import body_as, site
from web.language import in_words

blueprint = Blueprint("choosing", __name__)
blueprint.before_request(require_host)

State = Literal["none", "other", "invited", "away", "filming"]
"""No camera, one that is no phone, a phone that is yet to come, one that has been, or is here."""


class _Role(Struct):
    role: Role = "table"


class _Source(_Role):
    source: str | None = None


class PhoneOffer(Struct, frozen=True):
    state: State
    link: str | None = None
    """Only while a phone is waited for."""
    problem: str | None = None


@blueprint.get("/api/camera")
def status() -> ResponseReturnValue:
    """The camera over the table, or `?role=dice`."""
    role = convert(request.args.to_dict(), _Role).role
    camera = site().referee.camera_feed.cameras.running.get(role)
    return jsonify(
        working=bool(camera and camera.working),
        camera=camera and camera.identity,
        size=camera and camera.size,
        trouble=camera and in_words(camera.trouble),
        phone=_state(role),
    )


@blueprint.post("/camera/source")
def choose_camera() -> ResponseReturnValue:
    chosen = body_as(_Source)
    source = chosen.source and chosen.source.strip()
    if source is not None and not (is_local(source) or is_phone(source)):
        source = stream_address(source)
        if source is None:
            raise BadInput(t("Give a webcam’s number, such as 0, or a stream’s address."))
    site().referee.camera_feed.cameras.choose(chosen.role, source)
    if not (source and is_phone(source)):
        _withdraw(chosen.role)
    return jsonify(reload=True)


@blueprint.post("/camera/phone/withdraw")
def withdraw_link() -> ResponseReturnValue:
    _withdraw(body_as(_Role).role)
    return jsonify(reload=True)


@blueprint.app_template_global()
def phone_offer(role: Role) -> PhoneOffer:
    state, port = _state(role), _port()
    if port is None or state in ("other", "filming"):
        return PhoneOffer(state)
    try:
        return PhoneOffer(state, port.link(role, urlsplit(phone_address()).hostname or ""))
    except BadInput as error:  # such as a full disk: the other cameras can still be chosen
        return PhoneOffer(state, problem=str(error.text))


def _state(role: Role) -> State:
    camera, port = site().referee.camera_feed.cameras.running.get(role), _port()
    if camera is None:
        return "none"
    if not (port and port.phones.camera(role)):
        return "other"
    if not port.phones.links.of(role).taken:
        return "invited"
    return "filming" if camera.working else "away"


def _withdraw(role: Role) -> None:
    if port := _port():
        port.phones.withdraw(role)


def _port() -> CameraPort | None:
    """An app that no `Server` runs has none."""
    port: CameraPort | None = current_app.extensions.get("camera_port")
    return port
