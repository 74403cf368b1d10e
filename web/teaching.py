"""The routes that teach the camera a game's pieces. OpenCV is loaded only once someone teaches."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

from flask import Blueprint, Response, jsonify, request
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import t
from basics.typed import convert
from companion.play.table import Table
from companion.setup.kit.contents import kit_of
from companion.setup.sets import colours_of, kinds_of
from companion.setup.teaching.draft import NO_PIECE, Draft, Moment, Purpose
from companion.setup.teaching.review import Review, review
from vision.sighting import Sighting
from web.access import Refused, table_called
from web.context import MAX_UPLOAD, body_as, site

if TYPE_CHECKING:
    from collections.abc import Sequence

    from vision.pictures import Picture
    from vision.pieces.lessons import Lesson

UNMEASURED = 56  # pixels across the smallest piece, where no camera says how large it is seen

blueprint = Blueprint("teaching", __name__, url_prefix="/games/<game>")

_Fraction = Annotated[float, Meta(ge=0, le=1)]


class _Asked(Struct, rename={"purpose": "for"}):
    """The page's query, which its requests repeat."""

    purpose: Purpose = "play"
    colours: Annotated[str, Meta(pattern="^[0-9]{0,10}$")] = ""
    """A digit for each player colour that is to be taught."""
    picture: int = -1


class _Tap(Struct):
    x: _Fraction
    y: _Fraction


class _Name(Struct):
    pieces: Annotated[list[int], Meta(max_length=1000)]
    kind: str


class _Size(Struct):
    piece: int
    times: Annotated[float, Meta(ge=0.5, le=2)]


class _Learn(Struct):
    afresh: bool = False


@blueprint.post("/pieces")
def use_pieces(game: str) -> ResponseReturnValue:
    request.max_content_length = MAX_UPLOAD
    site().referee.camera_feed.sets.use(table_called(game).match, request.get_data())
    return jsonify(reload=True)


@blueprint.post("/teach/before")
def look_before(game: str) -> ResponseReturnValue:
    """The page asks for this by itself. What was there already is then known not to be new."""
    feed, name = site().referee.camera_feed, table_called(game).match.game.id
    if name not in feed.teaching.before:
        with suppress(BadInput):  # pieces are found without it, too
            feed.teaching.before[name] = feed.calibrator.picture()
    return jsonify()


@blueprint.post("/teach/snapshot")
def take_picture(game: str) -> ResponseReturnValue:
    return _add_picture(table_called(game), site().referee.camera_feed.calibrator.picture(), True)


@blueprint.post("/teach/photo")
def upload_photo(game: str) -> ResponseReturnValue:
    from vision.pictures import decode_photo

    request.max_content_length = MAX_UPLOAD
    return _add_picture(table_called(game), decode_photo(request.get_data()), False)


@blueprint.get("/teach/pictures/<int:number>.jpg")
def picture(game: str, number: int) -> ResponseReturnValue:
    draft = _draft(table := table_called(game))
    if number not in _in_view(table, draft):
        raise Refused(404, t("Take or choose a photo first."))
    return Response(draft.jpegs[number], mimetype="image/jpeg")


@blueprint.get("/teach/thumbnails.jpg")
def thumbnails(game: str) -> ResponseReturnValue:
    from companion.setup.teaching import editing
    from vision.pictures import to_jpeg

    return Response(to_jpeg(editing.thumbnails(_draft(table_called(game)))), mimetype="image/jpeg")


@blueprint.post("/teach/pictures/<int:number>/tap")
def tap_piece(game: str, number: int) -> ResponseReturnValue:
    from companion.setup.teaching.editing import with_tap

    table, tap, pieces = table_called(game), body_as(_Tap), []

    def edit(draft: Draft) -> Draft:
        if number not in _in_view(table, draft):
            raise BadInput(t("Take or choose a photo first."))
        draft, piece = with_tap(draft, table.match, number, tap.x, tap.y)
        pieces.append(piece)
        return draft

    site().referee.camera_feed.teaching.change(table.match.game.id, edit)
    return jsonify(pieces=pieces)


@blueprint.post("/teach/pictures/<int:number>/drop")
def drop_picture(game: str, number: int) -> ResponseReturnValue:
    from companion.setup.teaching.editing import without_picture

    match = table_called(game).match
    site().referee.camera_feed.teaching.change(
        match.game.id, lambda d: without_picture(d, match, number)
    )
    return jsonify(reload=True)


@blueprint.post("/teach/name")
def name_pieces(game: str) -> ResponseReturnValue:
    from companion.setup.teaching.editing import with_kind

    match, named = table_called(game).match, body_as(_Name)
    teaching = site().referee.camera_feed.teaching
    teaching.change(match.game.id, lambda d: with_kind(d, match, named.pieces, named.kind))
    return jsonify()


@blueprint.post("/teach/size")
def size_piece(game: str) -> ResponseReturnValue:
    from companion.setup.teaching.editing import with_size

    match, size = table_called(game).match, body_as(_Size)
    teaching = site().referee.camera_feed.teaching
    teaching.change(match.game.id, lambda d: with_size(d, match, size.piece, size.times))
    return jsonify(pieces=[size.piece])


@blueprint.post("/teach/learn")
def learn_pieces(game: str) -> ResponseReturnValue:
    from companion.setup.teaching.lessons import lessons_of

    feed, table = site().referee.camera_feed, table_called(game)
    draft, match = _draft(table), table.match
    if not draft.kinds:
        raise BadInput(t("No piece is boxed, so there is nothing to learn."))
    known = () if body_as(_Learn).afresh else feed.sets.lessons(match.game)
    scale = feed.calibrator.pixels_per_mm
    smallest = scale * kit_of(match.game).piece_mm if scale else UNMEASURED
    return _learn(table, lessons_of(draft, match, known, smallest))


@blueprint.post("/teach/stand-ins")
def learn_stand_ins(game: str) -> ResponseReturnValue:
    from companion.setup.kit.lessons import stand_in_lessons

    table, scale = table_called(game), site().referee.camera_feed.calibrator.pixels_per_mm
    return _learn(table, stand_in_lessons(kit_of(table.match.game), scale))


@blueprint.post("/teach/progress")
def progress(game: str) -> ResponseReturnValue:
    """`views` changes once a picture may no longer be shown."""
    table = table_called(game)
    return jsonify(done=site().referee.camera_feed.sets.progress, views=str(_moment(table)))


@blueprint.post("/teach/stop")
def stop_teaching(game: str) -> ResponseReturnValue:
    site().referee.camera_feed.teaching.drop(table_called(game).match.game.id)
    return jsonify(reload=True)


def page_facts(table: Table) -> dict[str, Any]:
    feed, match, asked = site().referee.camera_feed, table.match, _asked()
    try:
        draft, unreadable = _draft(table), None
    except BadInput as error:
        draft, unreadable = Draft(), error.text
    learning, in_view = feed.sets.progress is not None, _in_view(table, draft)
    return {
        "asked": asked,
        "lesson": draft,
        "unreadable": unreadable,
        "review": _review(table, draft),
        "shot": asked.picture if asked.picture in in_view else max(in_view, default=None),
        "in_view": in_view,
        "views": str(_moment(table)),
        "kinds": kinds_of(match),
        "colours": colours_of(match),
        "known": feed.sets.known(match.game),
        "learning": learning,
        "warnings": [] if draft.shots or learning else feed.sets.warnings(match),
        "kit": kit_of(match.game),
        "no_piece": NO_PIECE,
    }


def _add_picture(table: Table, picture: Picture, is_own: bool) -> ResponseReturnValue:
    from companion.setup.teaching.editing import with_picture

    teaching, match, moment = site().referee.camera_feed.teaching, table.match, _moment(table)
    before = teaching.before.get(match.game.id) if is_own else None

    def edit(draft: Draft) -> Draft:
        rows = _review(table, draft).spread.rows
        return with_picture(draft, match, picture, rows, is_own, moment, before)

    teaching.change(match.game.id, edit)
    return jsonify(reload=True)


def _learn(table: Table, lessons: Sequence[Lesson]) -> ResponseReturnValue:
    """The page goes on by itself, unless there is more to teach or something to say."""
    feed = site().referee.camera_feed
    feed.sets.learn(table.match, lessons)
    feed.teaching.drop(table.match.game.id)
    table.refresh()
    return jsonify(reload=bool(_review(table, Draft()).missing or feed.sets.faults(table.match)))


def _asked() -> _Asked:
    return convert(request.args.to_dict(), _Asked)


def _draft(table: Table) -> Draft:
    return site().referee.camera_feed.teaching.draft(table.match.game.id)


def _review(table: Table, draft: Draft) -> Review:
    known, asked = site().referee.camera_feed.sets.known(table.match.game), _asked()
    return review(draft, table.match, known, asked.purpose, {*map(int, asked.colours)})


def _in_view(table: Table, draft: Draft) -> list[int]:
    """Once play has gone on, a whole picture could show where a secret lies, so it is withheld."""
    moment = set(_moment(table))
    return [number for number, shot in enumerate(draft.shots) if moment <= set(shot.moment)]


def _moment(table: Table) -> Moment:
    """Where this game stands, and the one that the camera serves, if they have secrets to keep."""
    tables = table, site().referee.tables.sensors.camera
    return tuple(
        (each.id, each.rev)
        for each in tables
        if each and each.entries and not each.match.over
        if (model := each.match.game.camera_model) and model.veil(Sighting(0, 0))
    )
