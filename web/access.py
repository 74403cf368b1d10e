"""Who is asking: the host, a guest with a seat or an invitation, a spectator, or a paired TV."""

import hmac
import os
import secrets
import time
from hashlib import sha256

from flask import after_this_request, current_app, redirect, request
from msgspec import Struct
from werkzeug import Response

from basics.errors import BadInput
from basics.text import Text, t
from companion.games.registry import GAMES
from companion.play.seats import seat_token
from companion.play.table import Table
from companion.play.tables import same_secret
from companion.storage.journal import Journal
from web.context import site
from web.guesses import Guesses

YEAR = 365 * 24 * 3600
PAGE_HEADER = "X-Referee-Page"
"""Another site cannot make a browser send this, so it vouches for a cookie."""
PHONE_COOKIE, TV_COOKIE = "referee-phone", "referee-tv"

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike


class Refused(BadInput):
    def __init__(self, status: int, text: Text) -> None:
        super().__init__(text)
        self.status = status


class Viewer(Struct, frozen=True):
    host: bool = False
    seat: str | None = None
    invited: bool = False
    """May take a free seat."""

    @property
    def plays(self) -> bool:
        return self.host or self.seat is not None

    @property
    def only_watches(self) -> bool:
        return not (self.plays or self.invited)


def host_key(journal: Journal) -> str:
    """`REFEREE_KEY`, or else one that is made once, so that screens outlast a restart."""
    if key := os.environ.get("REFEREE_KEY", "").strip():
        return key
    if not journal.setting("key"):
        parts = ("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))
        journal.set_setting("key", "-".join(parts))
    return str(journal.setting("key"))


def accept_key() -> Response | None:
    """A page's `?key=` becomes a cookie, and leaves the address bar."""
    given = request.args.get("key")
    if given is None or request.blueprint in (None, "api") or request.method != "GET":
        return None
    if not _is_key(given, given.strip().lower()):
        raise Refused(401, t("That is not the password."))
    return with_cookie(redirect(request.path), "referee-key", site().key, "/")


def with_cookie(response: Response, name: str, value: str, path: str) -> Response:
    response.set_cookie(name, value, YEAR, path=path, httponly=True, samesite="Lax")
    return response


def require_host() -> None:
    if not is_host():
        raise Refused(401, t("Only the host can do this. It needs the password."))


def table_called(game: str) -> Table:
    table = site().referee.tables.get(game)
    if table is None:
        stored = site().referee.journal.game(game)
        if stored and (kind := stored.header["game"]) not in GAMES:
            why = t(
                "“{game}” is not installed. This game is kept, and opens once it is.", game=kind
            )
            raise Refused(404, why)
        raise Refused(404, t("There is no such game."))
    return table


def admit(game: str) -> tuple[Table, Viewer]:
    """Spectators pass too, but only to read."""
    tables, host = site().referee.tables, is_host()
    table = table_called(game) if host else tables.get(game)
    if table:
        seat = tables.seat_of(table, _cookie("referee-seat"))
        if seat is None and (phone := phone_id()):
            seat = tables.seat_of(table, seat_token(phone, table))
        invited = not host and not seat and same_secret(table.invite, _cookie("referee-invite"))
        if host or seat or invited:
            return table, Viewer(host, seat, invited)
        if same_secret(ticket(table), _cookie("referee-ticket")):
            if not _only_reads():
                raise Refused(403, t("Spectators can only watch."))
            return table, Viewer()
    raise not_joined()


def not_joined() -> Refused:
    return Refused(
        401,
        t("Scan the code on the table’s screen to join. If you are the host, type the password."),
    )


def phone_id() -> str:
    """What the lobby knows this browser by, or nothing. The cookie cannot be worked out from it."""
    return _digest(cookie) if (cookie := _cookie(PHONE_COOKIE)) else ""


def ensure_phone_id() -> str:
    """The same, for a browser that has been let in. It is given a cookie if it has none."""
    cookie = request.cookies.get(PHONE_COOKIE) or secrets.token_urlsafe(24)
    after_this_request(lambda response: with_cookie(response, PHONE_COOKIE, cookie, "/"))
    return _digest(cookie)


def tv_token() -> str:
    return _cookie(TV_COOKIE)


def admit_listener(game: str) -> Table:
    """For what a table says aloud, which a paired TV may hear and say too."""
    return paired_tvs_table(game) or admit(game)[0]


def paired_tvs_table(game: str) -> Table | None:
    """If this browser is a paired TV, and that game is on."""
    tables = site().referee.tables
    if tables.tvs.is_paired(tv_token()) and (table := tables.lobby.table) and table.id == game:
        return table
    return None


def require_seat(game: str) -> tuple[Table, Viewer]:
    """For what only the host and the players may do or see, such as the camera's pictures."""
    table, viewer = admit(game)
    if not viewer.plays:
        raise Refused(403, t("Take a seat first."))
    return table, viewer


def ticket(table: Table) -> str:
    """A spectator's secret. The invitation cannot be worked out from it."""
    return hmac.new(table.invite.encode(), b"spectator", "sha256").hexdigest()[:18]


def is_host() -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return _is_key(_cookie("referee-key"))
    return _is_key(given.strip().encode("latin-1").decode(errors="replace"))


def _is_key(*spellings: str) -> bool:
    if not spellings[0]:
        return False
    right = any(same_secret(site().key, given) for given in spellings)
    guesses = current_app.extensions.setdefault("guesses", Guesses(time.monotonic))
    if not guesses.allows(request.remote_addr or "", spellings[0], right):
        raise Refused(429, t("Too many wrong keys were tried. Wait a minute, then try again."))
    return right


def _digest(cookie: str) -> str:
    return sha256(cookie.encode(errors="replace")).hexdigest()[:32]


def _only_reads() -> bool:
    return request.method in ("GET", "HEAD")


def _cookie(name: str) -> str:
    trusted = _only_reads() or PAGE_HEADER in request.headers
    return request.cookies.get(name, "") if trusted else ""
