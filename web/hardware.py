"""The set-up page for buzzers and pads."""

import time
from typing import Annotated, Any, Literal

from flask import Blueprint, jsonify, render_template
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from basics.text import t
from companion.captures.feed import Awaited
from companion.play.table import Table
from web import sensors
from web.access import Refused, require_host, table_called
from web.context import body_as, site
from web.streams import page_stream

REDRAW = 0.15  # seconds between looks at the board

blueprint = Blueprint("hardware", __name__)
blueprint.before_request(require_host)
blueprint.register_blueprint(sensors.blueprint)


class _Listen(Struct):
    kind: Literal["buzzer", "pad"] | None = None


class _Measure(Struct):
    pad: Annotated[int, Meta(ge=1, le=6)]
    loaded: bool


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
