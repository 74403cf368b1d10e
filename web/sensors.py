"""Which game has the camera and the boards, and giving them to another."""

from typing import Any, Literal

from flask import Blueprint, jsonify
from flask.typing import ResponseReturnValue
from msgspec import Struct

from basics.text import Text, t
from basics.typed import convert
from companion.engine.game import Game
from companion.history.reports import public_state
from companion.play.sensors import uses_boards, uses_camera
from companion.play.table import Table
from companion.referee import Referee
from web.access import table_called
from web.context import guarded_body, site

blueprint = Blueprint("sensors", __name__)
"""Registered on the hardware blueprint, which asks for the host's key."""


class Status(Struct, frozen=True):
    """How one sensor stands towards one game."""

    page: str
    """Where the host sets it up, under the game's address."""
    working: bool
    words: Text
    elsewhere: bool = False
    """It is there, and this game could take it."""
    absent: bool = False
    """There is none, which only the host needs to be told."""


class _Nothing(Struct, forbid_unknown_fields=True):
    pass


@blueprint.get("/api/sensors")
def served() -> ResponseReturnValue:
    return jsonify(games_served())


@blueprint.post("/api/games/<game>/sensors")
def take(game: str) -> ResponseReturnValue:
    table = table_called(game)
    convert(guarded_body()[0], _Nothing)
    site().referee.take_sensors(table)
    return jsonify(public_state(table) | {"sensors": games_served()})


@blueprint.app_template_global()
def games_served() -> dict[str, str | None]:
    sensors = site().referee.tables.sensors
    camera, boards = sensors.camera, sensors.boards
    return {"camera": camera.id if camera else None, "boards": boards.id if boards else None}


@blueprint.app_template_global()
def sensors_with(game: str) -> Text | None:
    """For a list of games: which of the sensors that are plugged in serve this one."""
    referee, serves = site().referee, games_served()
    camera = serves["camera"] == game and referee.camera_feed.camera is not None
    boards = serves["boards"] == game and _board_connected(referee)
    if camera:
        return t("Has the camera and the buzzers") if boards else t("Has the camera")
    return t("Has the buzzers") if boards else None


def sensor_for(referee: Referee, game: Game[Any]) -> Literal["camera", "board"] | None:
    """What could follow a new game's moves, so that nobody has to tap them in."""
    camera = referee.camera_feed.camera
    # The first page opens sooner than a camera does, so one that is still opening counts.
    if camera and not camera.trouble and (game.camera_model or game.race):
        return "camera"
    return "board" if game.race and _board_connected(referee) else None


def hardware(referee: Referee, table: Table) -> list[Status]:
    """For the camera and the board, where this game can use them."""
    match, status = table.match, []
    if uses_camera(match):
        status.append(_camera(referee, table))
    if uses_boards(match) and (board := _board(referee, table)):
        status.append(board)
    return status


def _camera(referee: Referee, table: Table) -> Status:
    camera, serves = referee.camera_feed.camera, referee.tables.sensors.camera
    if camera and serves is not table:
        words = t("The camera serves no game.")
        if serves:
            words = t("The camera serves another game: {game}.", game=_name(serves))
        return Status("camera", False, words, elsewhere=True)
    if camera is None or not camera.working:
        words = (camera and camera.trouble) or t("No camera: play on by taps.")
        return Status("camera", False, words, absent=camera is None)
    lack = referee.camera_feed.lacks(table)
    return Status("camera", lack is None, lack or t("The camera is watching."))


def _board(referee: Referee, table: Table) -> Status | None:
    """Outside a race, a board is worth a word only if this game should take it."""
    match, serves = table.match, referee.tables.sensors.boards
    page, connected = "buzzers" if match.game.race else "camera", _board_connected(referee)
    if connected and serves is not table and (match.game.race or referee.camera_feed.camera):
        words = t("The buzzers serve no game.")
        if serves:
            words = t("The buzzers serve another game: {game}.", game=_name(serves))
        return Status(page, False, words, elsewhere=True)
    if match.heat is None:
        return None
    ports = referee.boards.bridge.status()
    if trouble := next((port.trouble for port in ports if port.trouble), None):
        return Status(page, False, trouble)
    if not connected:
        return Status(
            page, False, t("No buzzers are plugged in: use phones, keys or taps."), absent=True
        )
    return Status(page, True, t("The buzzers are ready."))


def _board_connected(referee: Referee) -> bool:
    return any(port.connected for port in referee.boards.bridge.status())


def _name(table: Table) -> Text:
    match = table.match
    return t("{title}, with {names}", title=match.game.title, names=match.players)
