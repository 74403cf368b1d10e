"""The evening's pages: joining it, the lobby between games, and the host's list of screens."""

import time
from collections.abc import Callable
from datetime import datetime
from typing import Any

from flask import Blueprint, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct
from werkzeug import Response

from basics.text import t
from companion.engine.players import named
from companion.games.registry import GAMES
from companion.play import seats
from companion.play.lobby import Phone
from companion.play.tables import same_secret
from web.access import Refused, ensure_phone_id, not_joined, phone_id, require_host, table_called
from web.addresses import phone_address
from web.context import body_as, site
from web.streams import HEARTBEAT, go_to, last_event, page_stream

LEADERS = 4  # of each game
REDRAW = 60  # seconds, for what changes unannounced: another table's result, or the network

_MOVES = ("taps.tap", "taps.answer", "api.act", "api.answer", "api.undo")

blueprint = Blueprint("lobby", __name__)


class _Name(Struct):
    player: str | None = None


@blueprint.after_app_request
def _note_move(response: Response) -> Response:
    if request.endpoint in _MOVES and response.status_code == 200:
        tables = site().referee.tables
        if table := tables.get((request.view_args or {})["game"]):
            tables.lobby.note_move(table)
    return response


@blueprint.app_template_global()
def has_joined() -> bool:
    return phone_id() in site().referee.tables.lobby.phones


@blueprint.get("/join/<invite>")
def join(invite: str) -> ResponseReturnValue:
    lobby = site().referee.tables.lobby
    if not same_secret(lobby.invite, invite):
        raise Refused(404, t("This invitation has run out. Scan the code again."))
    lobby.join(ensure_phone_id())
    return redirect(url_for("lobby.page"))


@blueprint.get("/lobby")
def page() -> ResponseReturnValue:
    _require_joined()
    if game := _game_to_enter():
        return redirect(game)
    return render_template("evening/lobby.html", stream=url_for("lobby.stream"), **shown(tv=False))


@blueprint.get("/lobby/live")
def stream() -> ResponseReturnValue:
    leave = go_to(url_for("lobby.page"))

    def current() -> object:
        if not has_joined() or _game_to_enter():
            return leave
        return {"html": render_template("evening/lobby-live.html", **shown(tv=False))}

    return page_stream(current, changes(), version) if has_joined() else last_event(leave)


@blueprint.post("/lobby/player")
def say_who() -> ResponseReturnValue:
    """With no player, the phone is nobody's again."""
    tables = site().referee.tables
    if _require_joined().only_watches:
        raise Refused(403, t("Spectators can only watch."))
    if (name := body_as(_Name).player) is None:
        tables.lobby.unlink(phone_id())
    else:
        listed = tuple(player.name for player in tables.roster.listed() if not player.hidden)
        tables.lobby.claim(phone_id(), named(name, listed))
    return jsonify()


@blueprint.get("/screens")
def screens() -> ResponseReturnValue:
    require_host()
    tables = site().referee.tables
    return render_template(
        "evening/screens.html",
        tvs=[(tv, datetime.fromtimestamp(tv.paired)) for tv in tables.tvs.paired],
        phones=tables.lobby.phones,
        playing=tables.lobby.playing,
        join_link=_join_link(),
    )


@blueprint.post("/api/phones/<phone>/remove")
def remove_phone(phone: str) -> ResponseReturnValue:
    require_host()
    seats.send_away(site().referee.tables, phone)
    return jsonify()


@blueprint.post("/api/evening/end")
def end() -> ResponseReturnValue:
    require_host()
    site().referee.tables.lobby.end()
    return jsonify()


@blueprint.post("/api/games/<game>/show")
def put_on(game: str) -> ResponseReturnValue:
    require_host()
    site().referee.tables.lobby.put_on(table_called(game))
    return jsonify()


def shown(tv: bool) -> dict[str, Any]:
    """All that a lobby's screen is sent."""
    lobby, roster = site().referee.tables.lobby, site().referee.tables.roster
    own = None if tv else lobby.phones.get(phone_id())
    listed = [player for player in roster.listed() if not player.hidden]
    joined = (roster.player(phone.player) for phone in lobby.phones.values() if phone.player)
    standings = {id: roster.standings(LEADERS, kind=id) for id in GAMES}
    return {
        "tv": tv,
        "phone": own,
        "here": [*dict.fromkeys(joined)],
        "free": [player for player in listed if not lobby.phone_of(player.name)],
        "standings": {id: leaders for id, leaders in standings.items() if leaders},
        "join_link": _join_link() if tv else None,
    }


def version() -> object:
    """It differs whenever a lobby's screen may have to be drawn again."""
    tables = site().referee.tables
    return tables.lobby.version, tables.roster.version, tables.lobby.playing, time.time() // REDRAW


def changes() -> Callable[[], None]:
    """A `wait` for a stream, which misses no change made while the last state was being sent."""
    lobby = site().referee.tables.lobby
    seen = lobby.version

    def next_change() -> None:
        nonlocal seen
        lobby.wait(seen, HEARTBEAT)
        seen = lobby.version

    return next_change


def _require_joined() -> Phone:
    if (phone := site().referee.tables.lobby.phones.get(phone_id())) is None:
        raise not_joined()
    return phone


def _game_to_enter() -> str | None:
    table = site().referee.tables.lobby.playing
    return url_for("pages.enter", game=table.id, tv=False) if table else None


def _join_link() -> str:
    return phone_address() + url_for("lobby.join", invite=site().referee.tables.lobby.invite)
