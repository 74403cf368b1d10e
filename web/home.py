"""The first page: a new game, or one to go on with."""

from datetime import datetime

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from companion.rules.games import GAMES
from web.access import require_host
from web.context import site

RECENT = 12  # finished games on the first page

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def home() -> ResponseReturnValue:
    require_host()
    stored = [game for game in site().referee.journal.games() if game.header["game"] in GAMES]
    return render_template(
        "home.html",
        games=GAMES,
        last=stored[0].header if stored else None,
        last_options={game.header["game"]: game.header["options"] for game in reversed(stored)},
        unfinished=[game for game in stored if game.result is None],
        finished=[game for game in stored if game.result][:RECENT],
        local_time=datetime.fromtimestamp,
    )
