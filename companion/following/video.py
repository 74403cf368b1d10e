"""Follows a whole game in a video, with nobody there to answer."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput, about
from basics.files import read_text
from basics.text import Text, t
from calibration.zones import Zones, read_zones
from companion.captures.desk import Desk
from companion.following.follower import Follower
from companion.following.relay import Relay
from companion.following.set_up import Start, has_begun
from companion.following.turns import Tap, TapsOnFile, parse_taps
from companion.journal import Journal
from companion.questions import Question
from companion.rules.fouls import Foul
from companion.rules.match import Match
from companion.rules.records import Header
from companion.setup.sets import require_taught
from companion.table import Fouled, Stale, Table
from companion.tables import Tables
from vision.footage import video_frames
from vision.pieces.storage import load
from vision.sighting import CARD_ZONE, DICE_ZONE, Sighting, Throw
from vision.watcher import watch_frames

CURTAIN = 12.0  # seconds for which the last picture is taken to stay, so that a last round ends


class Called(Struct, frozen=True):
    foul: Foul
    seconds: float
    line: int
    """The record's line that the move would have been."""


class Watched(Struct, frozen=True):
    table: Table
    fouls: list[Called]
    questions: list[tuple[Question, float]]
    notices: list[tuple[Text, float]]


def follow_video(
    video: Path,
    header: Header,
    pieces_file: Path,
    zones_file: Path,
    taps_file: Path | None = None,
    begin: float | None = None,
) -> Watched:
    match = header.start()
    drawn = read_zones(zones_file)
    with about(str(zones_file)):
        zones = zones_of(match, drawn)
    pieces = load(pieces_file)
    require_taught(match, pieces.kinds)
    taps = []
    if taps_file:
        text = read_text(taps_file)
        with about(str(taps_file)):
            taps = parse_taps(text, match)
    return follow(header, watch_frames(video_frames(video), zones, pieces), taps, begin)


def follow(
    header: Header,
    sightings: Iterable[Sighting | Throw],
    taps: Sequence[Tap] = (),
    begin: float | None = None,
) -> Watched:
    """Where the players go on without a word from the referee, the table is taken to be right."""
    watched = Watched(Tables(Journal(None)).start(header), [], [], [])
    table, now, last = watched.table, 0.0, None
    desk = Desk(lambda: now)
    relay = Relay(desk, lambda: now, Start(filmed=True, at=begin))
    relay.turns = TapsOnFile(lambda: now, taps)
    for seen in sightings:
        now = max(now, seen.seconds if isinstance(seen, Sighting) else seen.rested)
        asked, notice = list(table.questions), table.notice
        relay.see(table, seen)
        desk.rule(table, float("inf"))
        watched.questions.extend((q, now) for q in table.questions if q not in asked)
        if table.notice and table.notice != notice:
            watched.notices.append((table.notice, now))
        if follower := relay.following(table):
            _note_call(watched, follower)
            _keep_up(follower)
        last = seen if isinstance(seen, Sighting) else last
    if last and not table.call:
        relay.see(table, replace(last, seconds=last.seconds + CURTAIN))
    if not has_begun(table):
        raise BadInput(_never_began(relay.following(table), begin))
    return watched


def _never_began(follower: Follower | None, begin: float | None) -> Text:
    if begin is not None:
        return t("The video ends before second {n}, when the game was to begin.", n=f"{begin:g}")
    if follower is None:
        return t("The game never began: the video shows no table.")
    return t(
        "The game never began. Still missing: {lacks}. To begin regardless, give --begin SECONDS.",
        lacks="; ".join(str(lack).rstrip(".") for lack in follower.never_seen),
    )


def _note_call(watched: Watched, follower: Follower) -> None:
    """A foul is listed once, though it outlasts a move or is called again before the next."""
    if evidence := follower.whistle.evidence:
        new = Called(evidence.charge.call.foul, evidence.began, len(watched.table.entries) + 2)
        same = (old for old in watched.fouls if old.foul == new.foul)
        if all(old.seconds != new.seconds and old.line != new.line for old in same):
            watched.fouls.append(new)


def _keep_up(follower: Follower) -> None:
    questions = follower.table.questions
    if questions and questions[0].rows[0].answers[0].undo:
        follower.table.answer([0])
    elif follower.left_behind:
        with suppress(Fouled, Stale):
            if follower.table.questions:
                follower.table.answer([0] * len(follower.table.questions[0].rows))  # the likeliest
            elif not follower.in_doubt:
                follower.accept_table()


def zones_of(match: Match, drawn: Zones) -> Zones:
    """Those that the game uses."""
    zones, eyes = drawn.zones, match.game.eyes
    needed = eyes.zones(match.players) if eyes else {}
    seats = tuple(map(str, range(len(match.players))))
    if eyes and (len(needed) < len(eyes.zones(seats)) or (match.game.race and DICE_ZONE in needed)):
        raise BadInput(t("A player has the name of one of the game’s zones: choose another."))
    if missing := tuple(name for name in needed if name not in zones):
        raise BadInput(t("These zones are missing: {names}.", names=missing))
    used = {name: zones[name] for name in needed}
    if match.game.race:
        used = {DICE_ZONE: zones.get(DICE_ZONE) or zones[CARD_ZONE], **used}
    return Zones(used)
