"""The routes that teach the camera a game's pieces."""

from typing import Annotated

from flask import Blueprint, Response, jsonify, request
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import t
from companion.following.teaching import Tapped
from companion.rules.match import Match
from companion.setup.kit.contents import kit_of
from companion.setup.sets import kinds_of
from web.access import Refused, table_called
from web.context import MAX_UPLOAD, body_as, site

MOST_TAPS = 300
USUAL_SCALE = 1.35  # pixels to the mm: an 80 cm table across a 1080p picture's height

blueprint = Blueprint("teaching", __name__)

_Fraction = Annotated[float, Meta(ge=0, le=1)]


class _Shown(Struct):
    kind: str | None = None


class _Learn(Struct):
    more: bool = False


class _Tap(Struct):
    x: _Fraction
    y: _Fraction
    size: Annotated[float, Meta(gt=0, le=0.5)] | None = None


class _Taps(Struct):
    pieces: Annotated[list[Tapped], Meta(max_length=MOST_TAPS)] = []


@blueprint.post("/games/<game>/pieces")
def use_pieces(game: str) -> ResponseReturnValue:
    request.max_content_length = MAX_UPLOAD
    site().referee.eyes.sets.use(table_called(game).match, request.get_data())
    return jsonify(reload=True)


@blueprint.post("/games/<game>/teach/show")
def show_pieces(game: str) -> ResponseReturnValue:
    eyes, match, kind = site().referee.eyes, table_called(game).match, body_as(_Shown).kind
    if kind is not None:
        _require_kind(match, kind)
    eyes.teaching.show(match.game.id, eyes.survey.picture(), kind, eyes.survey.corners)
    return jsonify(reload=True)


@blueprint.post("/games/<game>/teach/snapshot")
def take_photo(game: str) -> ResponseReturnValue:
    eyes = site().referee.eyes
    eyes.teaching.open_photo(table_called(game).match.game.id, eyes.survey.picture(), is_own=True)
    return jsonify(reload=True)


@blueprint.post("/games/<game>/teach/photo")
def upload_photo(game: str) -> ResponseReturnValue:
    from vision.pictures import decode_photo

    request.max_content_length = MAX_UPLOAD
    rules, photo = table_called(game).match.game, decode_photo(request.get_data())
    site().referee.eyes.teaching.open_photo(rules.id, photo, is_own=False)
    return jsonify(reload=True)


@blueprint.get("/camera/teach/photo.jpg")
def open_photo() -> ResponseReturnValue:
    from vision.pictures import to_jpeg

    if (photo := site().referee.eyes.teaching.photo) is None:
        raise Refused(404, t("Take or choose a photo first."))
    return Response(to_jpeg(photo), mimetype="image/jpeg")


@blueprint.get("/camera/teach/last.jpg")
def last_lesson() -> ResponseReturnValue:
    from vision.pictures import to_jpeg
    from vision.pieces.showing import close_ups

    if not (lessons := site().referee.eyes.teaching.lessons):
        raise Refused(404, t("Take or choose a photo first."))
    return Response(to_jpeg(close_ups(lessons[-1])), mimetype="image/jpeg")


@blueprint.post("/camera/teach/box")
def box_a_tap() -> ResponseReturnValue:
    tap = body_as(_Tap)
    return jsonify(box=site().referee.eyes.teaching.box_at(tap.x, tap.y, tap.size))


@blueprint.post("/games/<game>/teach/tapped")
def close_photo(game: str) -> ResponseReturnValue:
    match, pieces = table_called(game).match, body_as(_Taps).pieces
    for piece in pieces:
        _require_kind(match, piece.kind)
    site().referee.eyes.teaching.close_photo(pieces)
    return jsonify(reload=True)


@blueprint.post("/camera/teach/take-back")
def take_back() -> ResponseReturnValue:
    site().referee.eyes.teaching.take_back()
    return jsonify(reload=True)


@blueprint.post("/games/<game>/teach/learn")
def learn_pieces(game: str) -> ResponseReturnValue:
    eyes, match = site().referee.eyes, table_called(game).match
    known = eyes.sets.lessons(match.game) if body_as(_Learn).more else ()
    usual = kit_of(match.game).piece_mm * (eyes.survey.pixels_per_mm or USUAL_SCALE)
    eyes.sets.learn(match, eyes.teaching.to_learn(known, usual))
    eyes.teaching.stop()
    return jsonify(reload=True)


@blueprint.post("/games/<game>/teach/stand-ins")
def learn_stand_ins(game: str) -> ResponseReturnValue:
    from companion.setup.kit.lessons import stand_in_lessons

    eyes, match = site().referee.eyes, table_called(game).match
    if not (kit := kit_of(match.game)).stand_ins:
        raise BadInput(t("This game’s kit has no stand-in pieces."))
    eyes.sets.learn(match, stand_in_lessons(kit, eyes.survey.pixels_per_mm or USUAL_SCALE))
    return jsonify(reload=True)


@blueprint.post("/camera/stop-teaching")
def stop_teaching() -> ResponseReturnValue:
    site().referee.eyes.teaching.stop()
    return jsonify(reload=True)


def _require_kind(match: Match, kind: str) -> None:
    if kind not in (known := tuple(kinds_of(match))):
        raise BadInput(t("“{word}” is not one of: {known}.", word=kind[:60], known=known))
