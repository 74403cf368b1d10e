"""The TV's one address: a code until it is paired, then the lobby or whatever is being played."""

from flask import Blueprint, jsonify, make_response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct

from companion.play.table import Table
from companion.play.tvs import Tv
from web import live, lobby
from web.access import TV_COOKIE, Viewer, is_host, require_host, tv_token, with_cookie
from web.context import body_as, site
from web.pages import render_game
from web.screen import screen
from web.streams import changes, go_to, last_event, page_stream

RESULT_SHOWN = 5 * 60  # seconds for which a finished game stays, unless the host moves on
LOBBY = "lobby"
"""A scene is this, a game's id, or the code of a TV that is not paired."""

blueprint = Blueprint("tv", __name__)


class _Code(Struct):
    code: str


@blueprint.get("/tv")
def page() -> ResponseReturnValue:
    tvs, token = site().referee.tables.tvs, tv_token()
    if not _may_watch():
        if (code := tvs.code_of(token)) is None:
            token, code = tvs.greet(request.remote_addr or "")
        html = render_template("evening/pairing.html", code=code)
    elif table := _table_shown():
        stream = url_for("tv.stream", scene=table.id)
        html = render_game(table, Viewer(invited=True), True, stream, paired=True)
    else:
        stream = url_for("tv.stream", scene=LOBBY)
        html = render_template("evening/lobby.html", stream=stream, **lobby.shown(tv=True))
    response = make_response(html)
    return with_cookie(response, TV_COOKIE, token, "/") if token else response


@blueprint.get("/tv/scene")
def scene() -> ResponseReturnValue:
    """A TV that is not paired asks this now and then, since a stranger is given no stream."""
    return jsonify(scene=_scene())


@blueprint.get("/tv/live")
def stream() -> ResponseReturnValue:
    """Keeps one scene up to date, and sends the TV back to `/tv` when another is due."""
    asked, leave = request.args.get("scene"), go_to(url_for("tv.page"))
    if not _may_watch() or asked != _scene():
        return last_event(leave)
    table = _table_shown()

    def current() -> object:
        if asked != _scene():
            return leave
        if table is None:
            return {"html": render_template("evening/lobby-live.html", **lobby.shown(tv=True))}
        shown = screen(site().referee, table, Viewer())
        html = render_template("live.html", tv=True, paired=True, **shown)
        return {"rev": shown["rev"], "html": html}

    if table is None:
        return page_stream(current, lobby.changes(), lambda: (_scene(), lobby.version()))
    return page_stream(current, changes(table), lambda: (_scene(), live.version(table)))


@blueprint.get("/api/tvs")
def paired() -> ResponseReturnValue:
    require_host()
    return jsonify(tvs=[_as_json(tv) for tv in site().referee.tables.tvs.paired])


@blueprint.post("/api/tvs")
def pair() -> ResponseReturnValue:
    require_host()
    return jsonify(_as_json(site().referee.tables.tvs.pair(body_as(_Code).code))), 201


@blueprint.post("/api/tvs/<tv>/withdraw")
def withdraw(tv: str) -> ResponseReturnValue:
    """The lobby's invitation changes too, since that TV has shown it."""
    require_host()
    tables = site().referee.tables
    if any(tv == each.id for each in tables.tvs.paired):
        tables.tvs.withdraw(tv)
        tables.lobby.change_invite()
    return jsonify()


def _may_watch() -> bool:
    """The host's own screen needs no pairing, as when a laptop is plugged into the TV."""
    return site().referee.tables.tvs.is_paired(tv_token()) or is_host()


def _scene() -> str | None:
    if not _may_watch():
        return site().referee.tables.tvs.code_of(tv_token())
    return table.id if (table := _table_shown()) else LOBBY


def _table_shown() -> Table | None:
    journal, tables = site().referee.journal, site().referee.tables
    table = tables.lobby.table
    if table is None or not table.match.over:
        return table
    if tables.lobby.result_put_away == (table.id, table.rev):
        return None
    ended = (stored := journal.game(table.id)) and stored.ended
    return table if ended and journal.now() - ended < RESULT_SHOWN else None


def _as_json(tv: Tv) -> dict[str, object]:
    return {"id": tv.id, "number": tv.number, "address": tv.address}
