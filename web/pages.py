"""A game on a phone or a TV: coming in, taking a seat, and going on to the next game."""

import segno
from flask import Blueprint, jsonify, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from msgspec import Struct
from werkzeug import Response

from basics.text import t
from companion.engine.players import named
from companion.machine import espeak
from companion.play import evening, seats
from companion.play.table import Table
from companion.play.tables import same_secret
from web import voice
from web.access import (
    Refused,
    Viewer,
    admit,
    ensure_phone_id,
    is_host,
    phone_id,
    require_host,
    table_called,
    ticket,
    with_cookie,
)
from web.addresses import phone_address
from web.context import body_as, site
from web.screen import screen

blueprint = Blueprint("pages", __name__)
blueprint.register_blueprint(voice.blueprint)


class Seat(Struct):
    player: str


class Occasion(Struct, frozen=True):
    """What a game's screens show beside its state."""

    gentle: bool
    rematch: str | None
    """Its id."""


@blueprint.after_app_request
def _for_our_pages_alone(response: Response) -> Response:
    """Cookies know no ports, so another site on this machine could embed the camera's picture."""
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    return response


@blueprint.app_template_global()
def occasion(game: str) -> Occasion:
    referee = site().referee
    if (table := referee.tables.get(game)) is None:  # deleted, with a screen still on it
        return Occasion(False, None)
    again = evening.rematch_of(referee, table)
    return Occasion(evening.evening(referee, table).gentle, again.id if again else None)


@blueprint.app_template_global()
def next_game(game: str, viewer: Viewer) -> Table | None:
    """The game that this browser should go on to, if it has joined the evening or is the host's."""
    tables = site().referee.tables
    joined = phone_id() in tables.lobby.phones
    return tables.lobby.next_game(game, viewer.seat, joined) if joined or is_host() else None


@blueprint.app_template_filter()
def qr_code(link: str) -> Markup:
    return Markup(
        segno.make(link).svg_inline(omitsize=True, border=2, dark="#241b4b", light="#fff")
    )


@blueprint.get("/games/<game>", defaults={"tv": False})
@blueprint.get("/games/<game>/tv", defaults={"tv": True})
def game_page(game: str, tv: bool) -> ResponseReturnValue:
    table, viewer = admit(game)
    return render_game(table, viewer, tv, url_for("live.live", game=game, tv=tv))


def render_game(table: Table, viewer: Viewer, tv: bool, stream: str, paired: bool = False) -> str:
    """`paired` is for the page at `/tv`, which goes from game to game by itself."""
    address = phone_address()
    join_link = address + url_for("pages.join", game=table.id, invite=table.invite)
    return render_template(
        "game.html",
        tv=tv,
        paired=paired,
        stream=stream,
        has_key=viewer.host,
        demo=site().demo,
        has_voice=espeak.installed(),
        join_link=None if viewer.only_watches else join_link,
        watch_link=address + url_for("pages.join", game=table.id, invite=ticket(table)),
        **screen(site().referee, table, Viewer() if tv else viewer),
    )


@blueprint.get("/games/<game>/join/<invite>")
def join(game: str, invite: str) -> ResponseReturnValue:
    if table := site().referee.tables.get(game):
        for cookie, secret in _ways_in(table).items():
            if same_secret(secret, invite):
                _join_the_evening(table, only_watches=cookie == "referee-ticket")
                return with_cookie(redirect(_page(table)), cookie, secret, _page(table))
    raise Refused(404, t("This invitation is not for any game here. Scan the code again."))


def _join_the_evening(table: Table, only_watches: bool) -> None:
    """The link of a game from an earlier evening opens that game, and no other."""
    lobby = site().referee.tables.lobby
    if table.id in lobby.games:
        lobby.join(ensure_phone_id(), only_watches)


@blueprint.post("/games/<game>/seat")
def take_seat(game: str) -> ResponseReturnValue:
    table, viewer = admit(game)
    player, response = named(body_as(Seat).player, table.match.players), jsonify(reload=True)
    if viewer.seat == player or (viewer.seat and not viewer.host):
        return response
    phone = ensure_phone_id()
    seats.take(site().referee.tables, table, phone, player, viewer.host, leaving=viewer.seat)
    return with_cookie(response, "referee-seat", seats.seat_token(phone, table), _page(table))


@blueprint.post("/games/<game>/free-seat")
def free_seat(game: str) -> ResponseReturnValue:
    require_host()
    table, _ = admit(game)
    seats.free(site().referee.tables, table, named(body_as(Seat).player, table.match.players))
    return jsonify()


@blueprint.post("/games/<game>/rematch")
def start_rematch(game: str) -> ResponseReturnValue:
    require_host()
    return jsonify(id=evening.rematch(site().referee, table_called(game)).id)


@blueprint.get("/games/<game>/rematch", defaults={"tv": False})
@blueprint.get("/games/<game>/tv/rematch", defaults={"tv": True})
def follow(game: str, tv: bool) -> ResponseReturnValue:
    """Into the rematch, with just the rights that this screen has here."""
    referee, (table, viewer) = site().referee, admit(game)
    if (again := evening.rematch_of(referee, table)) is None:
        raise Refused(404, t("There is no such game."))
    response = _into(again, tv, viewer.only_watches)
    if viewer.seat and (token := referee.journal.seats(table.id).get(viewer.seat)):
        with_cookie(response, "referee-seat", token, _page(again))
    return response


@blueprint.get("/games/<game>/enter", defaults={"tv": False})
@blueprint.get("/games/<game>/tv/enter", defaults={"tv": True})
def enter(game: str, tv: bool) -> ResponseReturnValue:
    """Into the game that is on: a phone that has joined the evening goes to its player's seat."""
    tables, phone = site().referee.tables, phone_id()
    joined = tables.lobby.phones.get(phone)
    if joined and (table := tables.lobby.table) and table.id == game:
        if not table.match.over:
            seats.resume(tables, table, phone)
        return _into(table, tv, joined.only_watches)
    return redirect(url_for("pages.game_page", game=admit(game)[0].id, tv=tv))


def _into(table: Table, tv: bool, only_watches: bool) -> Response:
    way_in = "referee-ticket" if only_watches else "referee-invite"
    response = redirect(url_for("pages.game_page", game=table.id, tv=tv))
    return with_cookie(response, way_in, _ways_in(table)[way_in], _page(table))


def _ways_in(table: Table) -> dict[str, str]:
    return {"referee-invite": table.invite, "referee-ticket": ticket(table)}


def _page(table: Table) -> str:
    return url_for("pages.game_page", game=table.id, tv=False)
