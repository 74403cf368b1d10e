"""The camera's set-up wizard: its pages, and the routes that choose and calibrate a camera."""

from io import BytesIO
from typing import Annotated, Literal

from flask import Blueprint, Response, jsonify, render_template, request, send_file
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct, to_builtins

from basics.text import t
from basics.typed import convert
from calibration.plane import USUAL_WIDTH
from calibration.zones import parse_zones
from companion.play.sensors import uses_camera
from companion.play.table import Table
from companion.setup.calibrator import LENS_VIEWS
from companion.setup.settings import Role
from vision import libraries
from web import choosing, teaching
from web.access import Refused, require_host, table_called
from web.context import body, body_as, site
from web.language import in_words

STEPS = {
    "choose": t("Camera"),
    "zones": t("Places"),
    "pieces": t("Pieces"),
    "ready": t("Check"),
}
EXTRAS = ("table", "lens", "dice")

blueprint = Blueprint("camera", __name__)
blueprint.before_request(require_host)
blueprint.register_blueprint(choosing.blueprint)
blueprint.register_blueprint(teaching.blueprint)

_Fraction = Annotated[float, Meta(ge=-1, le=2)]


class _Source(Struct):
    source: str | None = None
    role: Role = "table"


class _Pause(Struct):
    paused: bool


class _Mirror(Struct):
    mirrored: bool


class _Corners(Struct, forbid_unknown_fields=True):
    corners: list[tuple[_Fraction, _Fraction]]
    centimetres: Annotated[float, Meta(ge=10, le=400)] = USUAL_WIDTH / 10


class _Paper(Struct):
    paper: Literal["a4", "letter"] = "a4"


@blueprint.get("/games/<game>/camera")
def camera_page(game: str) -> ResponseReturnValue:
    table = table_called(game)
    return _page(
        table, next((step for step, done in _progress(table).items() if not done), "ready")
    )


def step_page(game: str) -> ResponseReturnValue:
    return _page(table_called(game), request.path.rpartition("/")[2])


for _step in (*STEPS, *EXTRAS):
    blueprint.add_url_rule(f"/games/<game>/camera/{_step}", f"{_step}_page", step_page)


@blueprint.get("/games/<game>/kit.pdf")
def print_kit(game: str) -> ResponseReturnValue:
    from companion.setup.kit.sheets import kit_pdf  # loads OpenCV

    rules, paper = table_called(game).match.game, convert(request.args.to_dict(), _Paper).paper
    return send_file(BytesIO(kit_pdf(rules, paper)), download_name=f"{rules.id}-kit-{paper}.pdf")


@blueprint.post("/camera/pause")
def pause_camera() -> ResponseReturnValue:
    site().referee.camera_feed.paused = body_as(_Pause).paused
    return jsonify(reload=True)


@blueprint.get("/camera/preview.jpg")
def preview() -> ResponseReturnValue:
    """The table's camera, or `?role=dice`, or `?source=` for one that might be chosen."""
    cameras = site().referee.camera_feed.cameras
    if source := request.args.get("source"):
        jpeg = cameras.glance(source)
    else:
        camera = cameras.running.get(convert(request.args.to_dict(), _Source).role)
        jpeg = camera.preview() if camera else None
    if not jpeg:
        raise Refused(404, t("No camera is running."))
    return Response(jpeg, mimetype="image/jpeg")


@blueprint.post("/camera/tags")
def find_tags() -> ResponseReturnValue:
    site().referee.camera_feed.calibrator.find_tags()
    return jsonify(reload=True)


@blueprint.post("/camera/mirror")
def mirror_picture() -> ResponseReturnValue:
    feed, mirrored = site().referee.camera_feed, body_as(_Mirror).mirrored
    feed.cameras.working()
    feed.calibrator.mirror(mirrored)
    return jsonify(reload=True)


@blueprint.post("/camera/corners")
def mark_corners() -> ResponseReturnValue:
    marked = body_as(_Corners)
    site().referee.camera_feed.calibrator.mark(tuple(marked.corners), marked.centimetres * 10)
    return jsonify()


@blueprint.post("/games/<game>/zones")
def draw_zones(game: str) -> ResponseReturnValue:
    site().referee.camera_feed.draw(table_called(game), parse_zones(body()))
    return jsonify()


@blueprint.post("/games/<game>/camera/check")
def check_picture(game: str) -> ResponseReturnValue:
    calibrator, match = site().referee.camera_feed.calibrator, table_called(game).match
    problems, advice = calibrator.problems(match), calibrator.advice(match)
    return jsonify(
        problems=[{"kind": p.kind, "text": in_words(p.text), "spots": p.spots} for p in problems],
        advice=advice and in_words(advice),
    )


@blueprint.post("/camera/lens/look")
def look_for_board() -> ResponseReturnValue:
    in_sight, views = site().referee.camera_feed.calibrator.look_for_board()
    advice = t("Good. Now move it, and tilt it.") if in_sight else t("I do not see the board.")
    return jsonify(views=views, advice=in_words(advice), reload=views == LENS_VIEWS)


@blueprint.post("/camera/lens/forget")
def forget_lens() -> ResponseReturnValue:
    site().referee.camera_feed.calibrator.use_lens(None)
    return jsonify(reload=True)


def _progress(table: Table) -> dict[str, bool]:
    """This game's steps, and which are done."""
    feed, game = site().referee.camera_feed, table.match.game
    zones = [polygon for _, polygon in feed.zones(table).values()]
    done = {"choose": "table" in feed.cameras.running}
    if zones:
        done["zones"] = all(zones)
    if game.camera_model:
        done["pieces"] = not feed.sets.missing(table.match) and not feed.teaching.begun(game.id)
    return done | {"ready": False}


def _following(table: Table, step: str, progress: dict[str, bool]) -> str:
    """The next step that is still to do. With none, the game, if the camera is ready for it."""
    feed, order, game = site().referee.camera_feed, [*progress], f"/games/{table.id}"
    if step not in order:
        return f"{game}/camera/{'zones' if step == 'table' else 'ready'}"
    to_do = [later for later in order[order.index(step) + 1 : -1] if not progress[later]]
    if not to_do and feed.table is table and not feed.paused:
        return game
    return f"{game}/camera/{[*to_do, 'ready'][0]}"


def _page(table: Table, step: str) -> str:
    feed, game, progress = site().referee.camera_feed, table.match.game, _progress(table)
    if step not in progress and (step not in EXTRAS or (step == "dice" and not game.race)):
        step = "ready"
    return render_template(
        f"camera/{step}.html",
        id=table.id,
        table=table,
        game=game,
        feed=feed,
        lacking=libraries.lacking(),
        camera=feed.cameras.running.get("table"),
        page=f"/games/{table.id}/camera",
        step=step,
        steps={name: (STEPS[name], done) for name, done in progress.items()},
        following=_following(table, step, progress),
        elsewhere=uses_camera(table.match) and feed.table is not table,
        draft=to_builtins(feed.calibrator.draft(table.match)) if step == "zones" else None,
        devices=feed.cameras.listed() if step in ("choose", "dice") else [],
        lens_views=LENS_VIEWS,
        **(teaching.page_facts(table) if step == "pieces" else {}),
    )
