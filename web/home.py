"""The first page: a new game, or one to go on with."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from companion.games.registry import GAMES
from companion.history.summary import summaries
from web.access import require_host
from web.context import site

RECENT = 4  # games of each list on the first page

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def home() -> ResponseReturnValue:
    require_host()
    journal = site().referee.journal
    latest = [stored for kind in GAMES for stored in journal.games(limit=1, kind=kind)]
    last = max(latest, key=lambda stored: stored.sequence or 0, default=None)
    return render_template(
        "home.html",
        games=GAMES,
        last=last and last.header,
        last_options={game.header["game"]: game.header.get("options") or {} for game in latest},
        unfinished=[*summaries(journal.games("unfinished", RECENT + 1))],
        finished=[*summaries(journal.games("finished", RECENT))],
        damage=site().referee.damage,
    )
