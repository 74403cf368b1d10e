"""Scoring from a photo. It stays in the browser, which sends it with each step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from flask import Blueprint, Response, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from msgspec import to_builtins

from basics.errors import BadInput
from basics.files import parse_json
from basics.text import t
from calibration.zones import parse_zones
from companion.engine.results import Tally
from companion.play import counts, doubted
from companion.play.table import Stale, Table
from vision.sighting import Token
from web.access import require_host, table_called
from web.context import MAX_UPLOAD, site

if TYPE_CHECKING:
    from vision.pictures import Picture

WIDTH = 3200  # pixels: more would only slow a phone down
QUALITY = 92

blueprint = Blueprint("photo", __name__, url_prefix="/games/<game>/photo")
blueprint.before_request(require_host)


@blueprint.get("")
def page(game: str) -> ResponseReturnValue:
    from companion.following.photo import slots, untaught  # loads OpenCV

    table = table_called(game)
    match = table.match
    return render_template(
        "photo.html",
        id=table.id,
        rev=table.rev,
        counting=_counting(table),
        taught=not untaught(site().referee.camera_feed, match),
        slots=slots(match),
        advice=match.game.photo_count.advice if match.game.photo_count else None,
    )


@blueprint.post("/upright")
def upright(game: str) -> ResponseReturnValue:
    """Any phone's photo as a JPEG that every browser shows."""
    from vision.pictures import to_jpeg

    return Response(to_jpeg(_photo(), WIDTH, QUALITY), mimetype="image/jpeg")


@blueprint.post("/zones")
def propose_zones(game: str) -> ResponseReturnValue:
    from companion.following.photo import draft

    return jsonify(to_builtins(draft(site().referee.camera_feed, _to_count(game).match, _photo())))


@blueprint.post("/count")
def count(game: str) -> ResponseReturnValue:
    from companion.following.photo import read, upshots

    table, picture = _to_count(game), _photo()
    layout = parse_zones({"zones": parse_json(request.args.get("zones", "{}"))}).zones
    match, journal = table.match, site().referee.journal
    seen = read(site().referee.camera_feed, match, picture, layout)
    counted, (height, width) = seen.counted, picture.shape[:2]
    with table.lock:
        if table.match is not match:
            raise Stale(t("The game has moved on since then, so nothing was changed."))
        table.act_together(counted.actions)
        if plain := match.game.tallies(match.position):
            counts.enter(journal, table, _within(plain, counted.tallies))
        doubted.keep(journal, table.id, counted.doubted)
        rev = table.rev
    table.refresh()
    numbers: dict[Token, list[int]] = {piece: [] for piece in seen.tokens}
    for number, doubt in enumerate(counted.doubts, 1):
        for piece in doubt.pieces:
            numbers.setdefault(piece, []).append(number)
    html = render_template(
        "parts/photo-count.html",
        id=table.id,
        players=match.players,
        tallies=counts.kept(journal, table, plain),
        doubts=[(doubt.what, upshots(match, counted, doubt)) for doubt in counted.doubts],
    )
    rings = [
        {"at": (p.x / width, p.y / height), "size": p.size / width, "doubts": doubts}
        for p, doubts in numbers.items()
    ]
    return jsonify(html=html, rings=rings, rev=rev)


@blueprint.app_template_global()
def doubted_counts(game: str, player: str) -> dict[str, int]:
    return doubted.kept(site().referee.journal, game, player)


def _within(tallies: Sequence[Tally], seen: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
    """No count is higher than its form can show."""
    return {
        player: {tally.key: min(own[tally.key], tally.most) for tally in tallies}
        for player, own in seen.items()
    }


def _counting(table: Table) -> bool:
    match = table.match
    return bool(match.game.photo_count and match.depth == "score" and not match.over)


def _to_count(game: str) -> Table:
    if not _counting(table := table_called(game)):
        raise BadInput(t("A photo is for the final count: go on to that first, under More."))
    return table


def _photo() -> Picture:
    from vision.pictures import decode_photo

    request.max_content_length = MAX_UPLOAD
    return decode_photo(request.get_data())
