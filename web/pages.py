"""A game on a phone or a TV: coming in, taking a seat, and going on to the rematch."""

import segno
from flask import Blueprint, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from msgspec import Struct
from werkzeug import Response

from basics.text import t
from companion.engine.players import named
from companion.machine import espeak
from companion.play import disclosures, evening
from companion.play.table import Table
from companion.play.tables import same_secret
from web import voice
from web.access import Refused, Viewer, admit, require_host, table_called, ticket, with_cookie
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
    has_rematch: bool


@blueprint.after_app_request
def _for_our_pages_alone(response: Response) -> Response:
    """Cookies know no ports, so another site on this machine could embed the camera's picture."""
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    return response


@blueprint.app_template_global()
def occasion(game: str) -> Occasion:
    referee = site().referee
    if (table := referee.tables.get(game)) is None:  # deleted, with a screen still on it
        return Occasion(False, False)
    has_rematch = evening.rematch_of(referee, table) is not None
    return Occasion(evening.evening(referee, table).gentle, has_rematch)


@blueprint.app_template_filter()
def qr_code(link: str) -> Markup:
    return Markup(
        segno.make(link).svg_inline(omitsize=True, border=2, dark="#241b4b", light="#fff")
    )


@blueprint.get("/games/<game>", defaults={"tv": False})
@blueprint.get("/games/<game>/tv", defaults={"tv": True})
def game_page(game: str, tv: bool) -> ResponseReturnValue:
    (table, viewer), address = admit(game), phone_address()
    join_link = address + url_for("pages.join", game=game, invite=table.invite)
    return render_template(
        "game.html",
        tv=tv,
        has_key=viewer.host,
        demo=site().demo,
        has_voice=espeak.installed(),
        join_link=None if viewer.only_watches else join_link,
        watch_link=address + url_for("pages.join", game=game, invite=ticket(table)),
        **screen(site().referee, table, Viewer() if tv else viewer),
    )


@blueprint.get("/games/<game>/join/<invite>")
def join(game: str, invite: str) -> ResponseReturnValue:
    if table := site().referee.tables.get(game):
        for cookie, secret in _ways_in(table).items():
            if same_secret(secret, invite):
                return with_cookie(redirect(_page(table)), cookie, secret, _page(table))
    raise Refused(404, t("This invitation is not for any game here. Scan the code again."))


@blueprint.post("/games/<game>/seat")
def take_seat(game: str) -> ResponseReturnValue:
    table, viewer = admit(game)
    player, response = named(body_as(Seat).player, table.match.players), jsonify(reload=True)
    if viewer.seat == player or (viewer.seat and not viewer.host):
        return response
    referee = site().referee
    with table.lock:
        token = referee.tables.take_seat(table, player)
        if viewer.seat:  # the host stands in for a phone that has died, or goes back
            disclosures.disclose(referee.journal, table, "freed", viewer.seat)
            referee.tables.free_seat(table, viewer.seat)
        if disclosures.was_freed(referee.journal, table, player):
            disclosures.announce(referee.journal, table, "seat", player)
        elif table.entries and table.match.refereed:
            table.tell(t("{name} has taken their seat.", name=player))
    return with_cookie(response, "referee-seat", token, _page(table))


@blueprint.post("/games/<game>/free-seat")
def free_seat(game: str) -> ResponseReturnValue:
    require_host()
    table, _ = admit(game)
    referee, player = site().referee, named(body_as(Seat).player, table.match.players)
    with table.lock:
        if player in referee.journal.seats(table.id):
            disclosures.announce(referee.journal, table, "freed", player)
            referee.tables.free_seat(table, player)
    return jsonify()


@blueprint.post("/games/<game>/rematch")
def start_rematch(game: str) -> ResponseReturnValue:
    require_host()
    return jsonify(id=evening.rematch(site().referee, table_called(game)).id)


@blueprint.get("/games/<game>/rematch", defaults={"tv": False})
@blueprint.get("/games/<game>/tv/rematch", defaults={"tv": True})
def follow(game: str, tv: bool) -> ResponseReturnValue:
    """Into the rematch, with just the rights that this screen has here."""
    table, viewer = admit(game)
    if (again := evening.rematch_of(site().referee, table)) is None:
        raise Refused(404, t("There is no such game."))
    way_in = "referee-ticket" if viewer.only_watches else "referee-invite"
    response = redirect(url_for("pages.game_page", game=again.id, tv=tv))
    if viewer.seat:
        with_cookie(response, "referee-seat", request.cookies["referee-seat"], _page(again))
    return with_cookie(response, way_in, _ways_in(again)[way_in], _page(again))


def _ways_in(table: Table) -> dict[str, str]:
    return {"referee-invite": table.invite, "referee-ticket": ticket(table)}


def _page(table: Table) -> str:
    return url_for("pages.game_page", game=table.id, tv=False)
