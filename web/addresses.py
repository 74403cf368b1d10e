"""Which of this machine's addresses goes into the links and codes that phones are given."""

from urllib.parse import urlsplit

from flask import Blueprint, current_app, jsonify, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from basics.errors import BadInput
from basics.text import t
from companion.machine import network
from companion.storage.journal import Journal
from web.access import require_host
from web.context import body_as, site

EVERYWHERE = ("", "0.0.0.0", "::")
LOOPBACK = ("localhost", "127.0.0.1", "::1")
LISTENS_ON = "LISTENS_ON"
"""The key of `--host` in the app's config."""
SETTING = "address"

blueprint = Blueprint("addresses", __name__)
blueprint.before_request(require_host)


class _Choice(Struct):
    address: str


def own_host(journal: Journal, listens_on: str) -> str:
    """Worked out anew each time, since a laptop changes networks and a Pi's Wi-Fi comes late."""
    if listens_on not in EVERYWHERE:
        return listens_on
    return _chosen(journal) or next((str(own.ip) for own in network.addresses()), "127.0.0.1")


def origin(host: str, port: int, scheme: str = "http") -> str:
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"


@blueprint.app_template_global()
def phone_address() -> str:
    """Where a phone reaches this referee, for the page that is being asked for.

    The address that the page came by has just been shown to work, unless it came from this
    machine itself. Guests get numbers for a `.local` name, which older phones cannot look up.
    """
    asked, journal = urlsplit(request.host_url), site().referee.journal
    name, port = asked.hostname or "", asked.port or 80
    listens_on = current_app.config.get(LISTENS_ON)
    if listens_on in EVERYWHERE and (chosen := _chosen(journal)):
        return origin(chosen, port)
    if listens_on is not None and (name in (*LOOPBACK, *EVERYWHERE, request.remote_addr)):
        return origin(own_host(journal, listens_on), port)
    if name.endswith(".local") and (own := network.facing(request.remote_addr or "0.0.0.0")):
        return origin(own, port)
    return request.host_url.rstrip("/")


@blueprint.app_template_global()
def address_choices() -> list[tuple[network.Connection, bool]]:
    """What the host may switch between, each with whether it is in use. Empty if there is one."""
    found = network.connections() if current_app.config.get(LISTENS_ON) in EVERYWHERE else []
    used = urlsplit(phone_address()).hostname
    return [(own, str(own.address.ip) == used) for own in found] if len(found) > 1 else []


@blueprint.post("/address")
def switch() -> ResponseReturnValue:
    address = body_as(_Choice).address.strip()
    if not _is_own(address):
        raise BadInput(t("This machine no longer has the address {address}.", address=address))
    site().referee.journal.set_setting(SETTING, {"format": 1, "address": address})
    return jsonify()


def _chosen(journal: Journal) -> str | None:
    """The host's choice holds whenever this machine is on that network."""
    address: str | None = (journal.setting(SETTING) or {}).get("address")
    return address if address and _is_own(address) else None


def _is_own(address: str) -> bool:
    return any(str(own.address.ip) == address for own in network.connections())
