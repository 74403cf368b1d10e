"""Saving what the camera saw: the host's switch, and the list from which recordings are taken."""

from flask import Blueprint, jsonify, render_template, send_file
from flask.typing import ResponseReturnValue
from msgspec import Struct

from basics.errors import BadInput
from basics.text import Text, t
from companion.history.summary import Summary, summary
from companion.play import disclosures
from companion.play.table import Stale
from companion.recording.recorder import MAX_MEGABYTES, Recorder
from web.access import Refused, require_host, table_called
from web.context import body_as, site
from web.history import summary_of

blueprint = Blueprint("recordings", __name__)
blueprint.before_request(require_host)


class _Switch(Struct):
    on: bool


class _Status(Struct, frozen=True):
    on: bool
    exists: bool
    trouble: Text | None


class _Listed(Struct, frozen=True):
    play: Summary
    megabytes: int
    on: bool
    released: bool


@blueprint.app_template_global()
def recording(game: str) -> _Status:
    recorder = _recorder()
    return _Status(recorder.is_on(game), recorder.file(game).exists(), recorder.troubles.get(game))


@blueprint.get("/recordings")
def listing() -> ResponseReturnValue:
    recorder, listed = _recorder(), []
    for game in recorder.games():
        if stored := site().referee.journal.game(game):
            size, released = -(-recorder.file(game).stat().st_size // 10**6), _is_released(game)
            listed.append(
                _Listed(summary(stored), size, recorder.is_on(game) and not released, released)
            )
    return render_template("recordings/list.html", recordings=listed, limit=MAX_MEGABYTES)


@blueprint.post("/api/games/<game>/recording")
def switch(game: str) -> ResponseReturnValue:
    table = table_called(game)
    if not body_as(_Switch).on:
        _recorder().switch_off(table)
    elif table.match.refereed and (table.match.game.camera_model or table.match.game.race):
        _recorder().switch_on(table)
    else:
        raise BadInput(t("The camera is not following this game."))
    return jsonify()


@blueprint.get("/api/games/<game>/recording")
def download(game: str) -> ResponseReturnValue:
    play, recorder = summary_of(game), _recorder()
    if not recorder.file(play.id).exists():
        raise Refused(404, t("This game has no recording."))
    if not _is_released(game):
        raise Stale(
            t("A recording shows what is hidden, so it waits until the game ends or is given up.")
        )
    if table := site().referee.tables.get(game):
        recorder.switch_off(table)
    disclosures.note_recording(site().referee.journal, game)
    name = f"{play.started:%Y-%m-%d} {play.game.id} {play.id}.recording"
    file = recorder.file(play.id).absolute()
    response = send_file(file, "application/octet-stream", True, name, etag=False)
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.post("/api/games/<game>/recording/give-up")
def give_up(game: str) -> ResponseReturnValue:
    """The game goes among the deleted ones."""
    _recorder().switch_off(table_called(game))
    site().referee.tables.set_deleted(game, True)
    return jsonify()


@blueprint.post("/api/games/<game>/recording/erase")
def erase(game: str) -> ResponseReturnValue:
    _recorder().erase(summary_of(game).id)
    if table := site().referee.tables.get(game):
        table.refresh()
    return jsonify()


def _is_released(game: str) -> bool:
    """True once the game has ended, or has been deleted."""
    table = site().referee.tables.get(game)
    return table is None or table.match.over


def _recorder() -> Recorder:
    return site().referee.camera_feed.recorder
