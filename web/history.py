"""The pages about earlier games: the list, the players, one game's replay, and safe keeping."""

from typing import Any

from flask import Blueprint, jsonify, render_template, request
from flask.typing import ResponseReturnValue

from basics.text import t
from companion.history.summary import Summary, summaries, summary
from companion.history.timeline import moves
from companion.play.table import Table
from companion.storage.journal import Shelf
from web.access import Refused, Viewer, require_host, table_called
from web.chart import chart
from web.context import site
from web.screen import match_shown

GAMES_A_PAGE = 20
LEADERS = 8
PLAYERS_A_PAGE = 100

blueprint = Blueprint("history", __name__, url_prefix="/history")
blueprint.before_request(require_host)


@blueprint.get("")
def games() -> ResponseReturnValue:
    journal, roster = site().referee.journal, site().referee.tables.roster
    gone = journal.game(request.args.get("deleted", ""))
    return render_template(
        "history/games.html",
        just_deleted=summary(gone) if gone and gone.deleted else None,
        standings=[] if "before" in request.args else roster.standings(LEADERS + 1),
        leaders=LEADERS,
        **_page("kept"),
    )


@blueprint.get("/deleted")
def deleted() -> ResponseReturnValue:
    return render_template("history/deleted.html", **_page("deleted"))


@blueprint.get("/players")
def players() -> ResponseReturnValue:
    skip, kind = _number("skip", 0, 10**9), request.args.get("game", "")
    standings = site().referee.tables.roster.standings(PLAYERS_A_PAGE + 1, skip, kind)
    more = skip + PLAYERS_A_PAGE if standings[PLAYERS_A_PAGE:] else None
    return render_template(
        "history/players.html", standings=standings[:PLAYERS_A_PAGE], more=more, kind=kind
    )


@blueprint.get("/backup")
def backup_page() -> ResponseReturnValue:
    return render_template("history/backup.html", folder=site().referee.folder)


@blueprint.get("/<game>")
def replay(game: str) -> ResponseReturnValue:
    table = table_called(game)
    with table.lock:
        told, start = moves(table), table.after(0)
        play, shown = summary_of(game), _step(table)
    scores = chart([start.result.scores, *(move.scores for move in told)])
    return render_template("history/replay.html", play=play, moves=told, chart=scores, **shown)


@blueprint.get("/<game>/step")
def step(game: str) -> ResponseReturnValue:
    return jsonify(html=render_template("history/step.html", **_step(table_called(game))))


def summary_of(game: str) -> Summary:
    if (stored := site().referee.journal.game(game)) is None:
        raise Refused(404, t("There is no such game."))
    return summary(stored)


def _step(table: Table) -> dict[str, Any]:
    """The table as a TV showed it after the move that is asked for."""
    with table.lock:
        move = _number("move", len(table.entries), len(table.entries))
        match = table.after(move)
        return match_shown(match, Viewer()) | {
            "id": table.id,
            "tv": True,
            "move": move,
            "last": len(table.entries),
            "told": match.tell(table.entries[move - 1].action) if move else None,
            "reactions": table.reactions() if match.over else {},
        }


def _page(shelf: Shelf) -> dict[str, Any]:
    stored = site().referee.journal.games(shelf, GAMES_A_PAGE + 1, request.args.get("before", ""))
    older = stored[GAMES_A_PAGE - 1].id if stored[GAMES_A_PAGE:] else None
    return {"plays": [*summaries(stored[:GAMES_A_PAGE])], "older": older}


def _number(name: str, usual: int, most: int) -> int:
    return min(max(request.args.get(name, usual, int), 0), most)
