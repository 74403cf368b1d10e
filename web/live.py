"""The stream that keeps a game's page up to date."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from companion.play.table import Table
from web.access import Refused, Viewer, admit
from web.context import site
from web.screen import screen
from web.sensors import hardware
from web.streams import changes, page_stream

blueprint = Blueprint("live", __name__)


@blueprint.get("/games/<game>/live", defaults={"tv": False})
@blueprint.get("/games/<game>/tv/live", defaults={"tv": True})
def live(game: str, tv: bool) -> ResponseReturnValue:
    table, _ = admit(game)

    def current() -> object:
        shown = screen(site().referee, table, Viewer() if tv else _still(table))
        return {"rev": shown["rev"], "html": render_template("live.html", tv=tv, **shown)}

    return page_stream(current, changes(table), lambda: version(table))


def version(table: Table) -> object:
    """It differs whenever a screen of this game may have to be drawn again."""
    referee = site().referee
    return table.tick, hardware(referee, table), referee.tables.lobby.version


def _still(table: Table) -> Viewer:
    """Asked afresh for each event, since the host may have freed the seat."""
    try:
        return admit(table.id)[1]
    except Refused:
        return Viewer()
