"""The set-up pages: the camera and its zones, and buzzers and pads."""

import time
from typing import Annotated, Any, Literal

from flask import Blueprint, Response, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import t
from calibration.zones import parse_zones
from companion.captures.feed import Awaited
from companion.table import Table
from web.access import Refused, require_host, table_called
from web.context import body, body_as, site
from web.streams import page_stream

MAX_UPLOAD = 64 * 2**20
REDRAW = 0.15  # seconds between looks at the board
STREAMS = ("http://", "https://", "rtsp://", "tcp://", "udp://")

blueprint = Blueprint("hardware", __name__)
blueprint.before_request(require_host)


class _Source(Struct):
    source: str | None = None


class _Pause(Struct):
    paused: bool


class _Shown(Struct):
    kind: str | None = None


class _Listen(Struct):
    kind: Literal["buzzer", "pad"] | None = None


class _Measure(Struct):
    pad: Annotated[int, Meta(ge=1, le=6)]
    loaded: bool


@blueprint.get("/games/<game>/camera")
def camera_page(game: str) -> ResponseReturnValue:
    table, eyes = table_called(game), site().referee.eyes
    rules = table.match.game
    taught = eyes.pieces_file(rules).exists()
    zones = eyes.zones(table)
    return render_template(
        "camera.html", id=game, game=rules, eyes=eyes, zones=zones, taught=taught
    )


@blueprint.post("/camera/source")
def choose_camera() -> ResponseReturnValue:
    source = body_as(_Source).source
    if source is not None and not (source.isdecimal() or source.startswith(STREAMS)):
        raise BadInput(t("Give a webcam’s number, such as 0, or a stream’s address."))
    site().referee.eyes.choose(source)
    return jsonify(reload=True)


@blueprint.post("/camera/pause")
def pause_camera() -> ResponseReturnValue:
    site().referee.eyes.paused = body_as(_Pause).paused
    return jsonify(reload=True)


@blueprint.get("/camera/preview.jpg")
def preview() -> ResponseReturnValue:
    camera = site().referee.eyes.camera
    if not (jpeg := camera and camera.preview()):
        raise Refused(404, t("No camera is running."))
    return Response(jpeg, mimetype="image/jpeg")


@blueprint.post("/games/<game>/zones")
def draw_zones(game: str) -> ResponseReturnValue:
    site().referee.eyes.draw(table_called(game), parse_zones(body()))
    return jsonify()


@blueprint.post("/games/<game>/pieces")
def use_pieces(game: str) -> ResponseReturnValue:
    request.max_content_length = MAX_UPLOAD
    site().referee.eyes.use_pieces(table_called(game).match.game, request.get_data())
    return jsonify(reload=True)


@blueprint.post("/games/<game>/teach/show")
def show_pieces(game: str) -> ResponseReturnValue:
    site().referee.eyes.show(table_called(game).match.game, body_as(_Shown).kind)
    return jsonify(reload=True)


@blueprint.post("/games/<game>/teach/learn")
def learn_pieces(game: str) -> ResponseReturnValue:
    site().referee.eyes.learn(table_called(game).match.game)
    return jsonify(reload=True)


@blueprint.post("/camera/stop-teaching")
def stop_teaching() -> ResponseReturnValue:
    site().referee.eyes.teaching.stop()
    return jsonify(reload=True)


@blueprint.get("/games/<game>/buzzers")
def buzzers_page(game: str) -> ResponseReturnValue:
    return render_template("buzzers.html", **_board(table_called(game)))


@blueprint.get("/games/<game>/buzzers/live")
def buzzers_live(game: str) -> ResponseReturnValue:
    table = table_called(game)
    _board(table)
    return page_stream(
        lambda: {"html": render_template("parts/board.html", **_board(table))},
        lambda: time.sleep(REDRAW),
    )


@blueprint.post("/games/<game>/listen")
def listen(game: str) -> ResponseReturnValue:
    kind, board = body_as(_Listen).kind, _board(table_called(game))
    places = len(board["players"] if kind == "buzzer" else board["animals"])
    site().referee.boards.listen(Awaited(kind, 0, places) if kind else None)
    return jsonify()


@blueprint.post("/pads/measure")
def measure_pad() -> ResponseReturnValue:
    asked = body_as(_Measure)
    site().referee.boards.measure(asked.pad, asked.loaded)
    return jsonify()


def _board(table: Table) -> dict[str, Any]:
    boards, match, race = site().referee.boards, table.match, table.match.game.race
    if race is None:
        raise Refused(404, t("This game uses no buzzers."))
    return {
        "id": table.id,
        "players": match.players,
        "animals": {animal: race.label(animal) for animal in race.heat(match.position).animals},
        "ports": boards.bridge.status(),
        "wiring": boards.wiring,
        "awaited": boards.awaited,
        "measuring": boards.measuring,
        "levels": next(reversed(boards.bridge.levels()), None),
        "stirred": boards.stirred,
    }
