"""The routes that teach the camera a game's pieces."""

from typing import Annotated, Any

from flask import Blueprint, Response, jsonify, request
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import t
from companion.following.teaching import Photo, Tapped
from companion.rules.match import Match
from companion.setup.kit.contents import kit_of
from companion.setup.sets import colours_of, kinds_of, untaught
from companion.table import Table
from vision.sighting import Sighting
from web.access import Refused, table_called
from web.context import MAX_UPLOAD, body_as, site

MOST_TAPS = 300
UNMEASURED = 56  # pixels across the smallest piece, where no camera says how large it is seen

blueprint = Blueprint("teaching", __name__)

_Fraction = Annotated[float, Meta(ge=0, le=1)]


class _Shown(Struct):
    kind: str | None = None


class _Learn(Struct):
    afresh: bool = False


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
    eyes, table = site().referee.eyes, table_called(game)
    moment = _moment(table)
    eyes.teaching.open_photo(table.match.game.id, Photo(eyes.survey.picture(), True, moment))
    return jsonify(reload=True)


@blueprint.post("/games/<game>/teach/photo")
def upload_photo(game: str) -> ResponseReturnValue:
    from vision.pictures import decode_photo

    request.max_content_length = MAX_UPLOAD
    table = table_called(game)
    photo = Photo(decode_photo(request.get_data()), False, _moment(table))
    site().referee.eyes.teaching.open_photo(table.match.game.id, photo)
    return jsonify(reload=True)


@blueprint.post("/games/<game>/teach/still-open")
def still_open(game: str) -> ResponseReturnValue:
    return jsonify(reload=photo_for(table_called(game)) is None)


@blueprint.get("/games/<game>/teach/photo.jpg")
def open_photo(game: str) -> ResponseReturnValue:
    from vision.pictures import to_jpeg

    if (photo := photo_for(table_called(game))) is None:
        raise Refused(404, t("Take or choose a photo first."))
    return Response(to_jpeg(photo.picture), mimetype="image/jpeg")


@blueprint.get("/camera/teach/last.jpg")
def last_lesson() -> ResponseReturnValue:
    from vision.pictures import to_jpeg
    from vision.pieces.showing import close_ups

    if not (last := site().referee.eyes.teaching.last):
        raise Refused(404, t("Take or choose a photo first."))
    return Response(to_jpeg(close_ups(last)), mimetype="image/jpeg")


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
    if eyes.teaching.game != match.game.id or not eyes.teaching.kinds:
        raise BadInput(t("No piece is boxed, so there is nothing to learn."))
    known = () if body_as(_Learn).afresh else eyes.sets.lessons(match.game)
    scale = eyes.survey.pixels_per_mm
    smallest = scale * kit_of(match.game).piece_mm if scale else UNMEASURED
    eyes.sets.learn(match, eyes.teaching.to_learn(known, smallest))
    eyes.teaching.stop()
    return jsonify(reload=True)


@blueprint.post("/games/<game>/teach/stand-ins")
def learn_stand_ins(game: str) -> ResponseReturnValue:
    from companion.setup.kit.lessons import stand_in_lessons

    eyes, match = site().referee.eyes, table_called(game).match
    eyes.sets.learn(match, stand_in_lessons(kit_of(match.game), eyes.survey.pixels_per_mm))
    return jsonify(reload=True)


@blueprint.post("/camera/stop-teaching")
def stop_teaching() -> ResponseReturnValue:
    site().referee.eyes.teaching.stop()
    return jsonify(reload=True)


def page_facts(table: Table) -> dict[str, Any]:
    eyes, match, photo = site().referee.eyes, table.match, photo_for(table)
    shown = eyes.teaching.kinds if eyes.teaching.game == match.game.id else []
    known, kinds, colours = eyes.sets.known(match.game), kinds_of(match), colours_of(match)
    shared = [kind for kind in kinds if not any(kind in own for _, own in colours)]
    return {
        "kinds": kinds,
        "groups": [(None, shared), *colours],
        "known": known,
        "shown": shown,
        "missing": untaught(match, {*known, *shown}),
        "photo": photo,
        "warnings": [] if eyes.teaching.game else eyes.sets.warnings(match),
        "kit": kit_of(match.game),
    }


def photo_for(table: Table) -> Photo | None:
    """A photo is dropped once play has gone on, since it could show what is now a secret."""
    teaching = site().referee.eyes.teaching
    if teaching.game != table.match.game.id or teaching.photo is None:
        return None
    if teaching.photo.moment != _moment(table):
        teaching.close_photo(())
    return teaching.photo


def _moment(table: Table) -> tuple[tuple[str, int], ...]:
    """Where this game stands, and the newest of its kind, if they have secrets to keep."""
    game = table.match.game
    if not (game.eyes and game.eyes.veil(Sighting(0, 0))):
        return ()
    filmed = site().referee.tables.sensors.camera
    return tuple((each.id, each.rev) for each in (table, filmed) if each)


def _require_kind(match: Match, kind: str) -> None:
    if kind not in (known := tuple(kinds_of(match))):
        raise BadInput(t("“{word}” is not one of: {known}.", word=kind[:60], known=known))
