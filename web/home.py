"""The first page: a new game, or one to go on with."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from companion.games.registry import GAMES
from companion.history.summary import summaries
from web.access import require_host
from web.context import site
from web.sensors import sensor_for

RECENT = 4  # games of each list on the first page

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def home() -> ResponseReturnValue:
    require_host()
    referee = site().referee
    journal, roster = referee.journal, referee.tables.roster
    referee.tables.lobby.put_result_away()
    latest = [stored for kind in GAMES for stored in journal.games(limit=1, kind=kind)]
    last = max(latest, key=lambda stored: stored.sequence or 0, default=None)
    listed = [player for player in roster.listed() if not player.hidden]
    last_players = map(roster.player, last.header["players"] if last else ())
    return render_template(
        "home.html",
        games=GAMES,
        last=last and last.header,
        roster=listed,
        chosen=[*dict.fromkeys(player.name for player in last_players if not player.hidden)],
        sensors={id: sensor_for(referee, game) for id, game in GAMES.items()},
        last_options={game.header["game"]: game.header.get("options") or {} for game in latest},
        unfinished=[*summaries(journal.games("unfinished", RECENT + 1))],
        finished=[*summaries(journal.games("finished", RECENT))],
        damage=referee.damage,
    )
