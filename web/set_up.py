"""What the camera is waiting to see, and the host's word to begin."""

from flask import Blueprint, jsonify
from flask.typing import ResponseReturnValue
from msgspec import Struct
from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.forms import Prompt
from companion.following.set_up import begin
from companion.play.table import Table
from companion.referee import Referee
from web.access import require_host, table_called
from web.context import site

blueprint = Blueprint("set_up", __name__)


class _Awaited(Struct, frozen=True):
    setting_up: bool
    lacks: tuple[Text, ...]
    unseen: tuple[Text, ...]


@blueprint.app_template_global()
def awaited(game: str) -> _Awaited | None:
    table = site().referee.tables.get(game)
    return _awaited(site().referee, table) if table else None


def prompt(referee: Referee, table: Table) -> Prompt:
    """Nobody is asked for a first move that the camera would not record."""
    match, waiting = table.match, _awaited(referee, table)
    model = match.game.camera_model
    if model and waiting and waiting.lacks and model.stage(match.position) == "opening":
        return replace(match.prompt, players=match.players, text=t("Everyone: set the table up."))
    return match.prompt


def _awaited(referee: Referee, table: Table) -> _Awaited | None:
    """Nothing while the camera is not looking, since its last picture is then out of date."""
    feed = referee.camera_feed
    if feed.paused:
        return None
    if (camera := feed.camera) and (not camera.working or feed.lacks(table)):
        return None
    with table.lock:
        follower = feed.relay.following(table)
        if follower is None or not table.match.refereed:
            return None
        return _Awaited(not follower.begun, follower.lacks, follower.unseen)


@blueprint.post("/begin")
def begin_game(game: str) -> ResponseReturnValue:
    require_host()
    table = table_called(game)
    with table.lock:
        follower = site().referee.camera_feed.relay.following(table)
        if follower:
            follower.begin()
        else:
            begin(table)
    return jsonify()
