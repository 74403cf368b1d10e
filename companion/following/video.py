"""Follows a whole game in a video, with nobody there to answer."""

from pathlib import Path

from msgspec import Struct

from basics.errors import BadInput
from basics.text import t
from calibration.zones import read_zones
from companion.following.feed import require_kinds
from companion.following.follower import Follower
from companion.journal import Journal
from companion.questions import Question
from companion.rules.fouls import Foul
from companion.rules.records import Header
from companion.table import Table
from companion.tables import Tables
from vision.pieces.storage import load
from vision.sighting import Sighting
from vision.watcher import watch_video


class Called(Struct, frozen=True):
    foul: Foul
    seconds: float
    line: int
    """The record's line that the move would have been."""


class Watched(Struct, frozen=True):
    table: Table
    fouls: list[Called]
    questions: list[tuple[Question, float]]


def follow_video(video: Path, header: Header, pieces_file: Path, zones_file: Path) -> Watched:
    table = Tables(Journal(None)).start(header)
    game = table.match.game
    if game.eyes is None:
        raise BadInput(t("The camera cannot follow the whole of {game} yet.", game=game.id))
    zones, needed = read_zones(zones_file), game.eyes.zones(header.players)
    if len(needed) < len(game.eyes.zones(tuple(map(str, range(len(header.players)))))):
        raise BadInput(t("A player has the name of one of the game’s zones: choose another."))
    if missing := tuple(name for name in needed if name not in zones.zones):
        raise BadInput(t("These zones are missing: {names}.", names=missing)).within(
            str(zones_file)
        )
    pieces = load(pieces_file)
    require_kinds(game, pieces.kinds)

    watched, follower, standing = Watched(table, [], []), Follower(table, game.eyes), None
    for seen in watch_video(video, zones, pieces):
        if not isinstance(seen, Sighting):
            continue
        asked = list(table.questions)
        follower.see(seen)
        watched.questions.extend((q, seen.since) for q in table.questions if q not in asked)
        if table.call and table.call.foul != standing:
            watched.fouls.append(Called(table.call.foul, seen.since, len(table.entries) + 2))
        standing = table.call.foul if table.call else None
    return watched
