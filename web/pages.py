"""A game on a phone or a TV, and taking a seat."""

from urllib.parse import urlsplit

import segno
from flask import Blueprint, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from msgspec import Struct

from basics.text import t
from companion.rules.players import named
from companion.tables import same_secret
from web.access import Refused, Viewer, admit, require_host, with_cookie
from web.context import body_as, site
from web.screen import screen

blueprint = Blueprint("pages", __name__)


class Seat(Struct):
    player: str


@blueprint.get("/games/<game>", defaults={"tv": False})
@blueprint.get("/games/<game>/tv", defaults={"tv": True})
def game_page(game: str, tv: bool) -> ResponseReturnValue:
    table, viewer = admit(game)
    link = _phone_address() + url_for("pages.join", game=game, invite=table.invite)
    code = segno.make(link).svg_inline(omitsize=True, border=2, dark="#241b4b", light="#fff")
    return render_template(
        "game.html",
        tv=tv,
        has_key=viewer.host,
        demo=site().demo,
        join_link=link,
        join_code=Markup(code),
        **screen(site().referee, table, Viewer() if tv else viewer),
    )


@blueprint.get("/games/<game>/join/<invite>")
def join(game: str, invite: str) -> ResponseReturnValue:
    table = site().referee.tables.get(game)
    if table is None or not same_secret(table.invite, invite):
        raise Refused(404, t("This invitation is not for any game here. Scan the code again."))
    page = url_for("pages.game_page", game=game, tv=False)
    return with_cookie(redirect(page), "referee-invite", invite, page)


@blueprint.post("/games/<game>/seat")
def take_seat(game: str) -> ResponseReturnValue:
    table, viewer = admit(game)
    player, response = named(body_as(Seat).player, table.match.players), jsonify(reload=True)
    if viewer.seat is not None:
        return response
    token = site().referee.tables.take_seat(table, player)
    page = url_for("pages.game_page", game=game, tv=False)
    return with_cookie(response, "referee-seat", token, page)


@blueprint.post("/games/<game>/free-seat")
def free_seat(game: str) -> ResponseReturnValue:
    require_host()
    table, _ = admit(game)
    site().referee.tables.free_seat(table, named(body_as(Seat).player, table.match.players))
    return jsonify()


def _phone_address() -> str:
    on_this_machine = urlsplit(request.host_url).hostname in ("localhost", "127.0.0.1", "::1")
    return site().address if on_this_machine and site().address else request.host_url.rstrip("/")
