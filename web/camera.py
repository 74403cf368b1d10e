"""The camera's set-up pages."""

from flask import Blueprint, Response, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from basics.errors import BadInput
from basics.text import t
from calibration.zones import parse_zones
from web.access import Refused, require_host, table_called
from web.context import MAX_UPLOAD, body, body_as, site

STREAMS = ("http://", "https://", "rtsp://", "tcp://", "udp://")

blueprint = Blueprint("camera", __name__)
blueprint.before_request(require_host)


class _Source(Struct):
    source: str | None = None


class _Pause(Struct):
    paused: bool


class _Shown(Struct):
    kind: str | None = None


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
