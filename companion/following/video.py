"""Follows a whole game in a video or a series of photos, with nobody there to answer."""

from collections import Counter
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
from companion.engine.actions import Action
from companion.engine.fouls import Foul
from companion.engine.match import Match
from companion.following.follower import Follower
from companion.following.readings import LookAgain, no_camera
from companion.following.relay import Relay
from companion.following.set_up import Start, has_begun
from companion.following.turns import Tap, TapsOnFile, parse_taps
from companion.play.questions import Question
from companion.play.table import Fouled, Stale, Table
from companion.play.tables import Tables
from companion.setup.sets import require_taught
from companion.storage.journal import Journal
from companion.storage.records import Header
from vision.pictures import Picture
from vision.pieces.storage import load
from vision.sighting import DICE_ZONE, Sighting, Throw
from vision.watcher import Watcher, watch_frames

PLAYED_ON = 0.5  # seconds for which a table must have lain still, to have gone on from a foul
CURTAIN = 12.0  # seconds for which the last picture is taken to stay, so that a last round ends


class Called(Struct, frozen=True):
    foul: Foul
    seconds: float
    line: int
    """The record's line that the move would have been."""
    action: Action


class Watched(Struct, frozen=True):
    table: Table
    fouls: list[Called]
    questions: list[tuple[Question, float]]
    notices: list[tuple[Text, float]]


class Viewing:
    """A game that is refereed from footage, on the footage's clock. It is stored nowhere."""

    def __init__(self, header: Header, start: Start, played: Sequence[Action] = ()) -> None:
        self.table, self.now = Tables(Journal(None)).start(header, played), 0.0
        self._watched, self._start = Watched(self.table, [], [], []), start
        self._desk = Desk(lambda: self.now)
        self.relay = Relay(self._desk, lambda: self.now, start)
        self._last: Sighting | None = None

    @property
    def follower(self) -> Follower | None:
        return self.relay.following(self.table)

    def see(self, seen: Sighting | Throw) -> None:
        table = self.table
        self.now = max(self.now, seen.seconds if isinstance(seen, Sighting) else seen.rested)
        asked, notice = list(table.questions), table.notice
        self.relay.see(table, seen)
        self._desk.rule(table, float("inf"))
        self._watched.questions.extend((q, self.now) for q in table.questions if q not in asked)
        if table.notice and table.notice != notice:
            self.remark(table.notice)
        if self.follower:
            _note_call(self._watched, self.follower)
        self._last = seen if isinstance(seen, Sighting) else self._last

    def remark(self, text: Text) -> None:
        self._watched.notices.append((text, self.now))

    def linger(self) -> None:
        if self._last and not self.table.call:
            self.relay.see(self.table, replace(self._last, seconds=self._last.seconds + CURTAIN))

    def outcome(self) -> Watched:
        if not has_begun(self.table):
            raise BadInput(_never_began(self.follower, self._start.at))
        return self._watched


def follow_frames(
    frames: Iterable[tuple[Picture, float]],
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
    watcher = Watcher(zones, pieces, match.game.readers)
    return follow(header, watch_frames(frames, watcher), taps, begin, watcher.look_again)


def follow(
    header: Header,
    sightings: Iterable[Sighting | Throw],
    taps: Sequence[Tap] = (),
    begin: float | None = None,
    look_again: LookAgain = no_camera,
) -> Watched:
    """Where the players go on without a word from the referee, the table is taken to be right."""
    viewing = Viewing(header, Start(filmed=True, at=begin))
    viewing.relay.turns = TapsOnFile(lambda: viewing.now, taps)
    viewing.relay.look_again = look_again
    for seen in sightings:
        viewing.see(seen)
        if viewing.follower:
            _keep_up(viewing.follower)
    viewing.linger()
    return viewing.outcome()


def _never_began(follower: Follower | None, begin: float | None) -> Text:
    if begin is not None:
        second = format(begin, "g")
        return t("The video ends before second {n}, when the game was to begin.", n=second)
    if follower is None:
        return t("The game never began: the video shows no table.")
    return t(
        "The game never began. Still missing: {lacks}. To begin regardless, give --begin SECONDS.",
        lacks="; ".join(str(lack).rstrip(".") for lack in follower.never_seen),
    )


def _note_call(watched: Watched, follower: Follower) -> None:
    """A foul is listed once, though it outlasts a move or is called again before the next."""
    if evidence := follower.whistle.evidence:
        call, line = evidence.charge.call, len(watched.table.entries) + 2
        new = Called(call.foul, evidence.first.since, line, call.action)
        if not any(
            old.seconds == new.seconds or (old.line, old.action) == (new.line, new.action)
            for old in watched.fouls
            if old.foul == new.foul
        ):
            watched.fouls.append(new)


def _keep_up(follower: Follower) -> None:
    questions = follower.table.questions
    first = questions[0].rows[0].answers[0] if questions else None
    if first and (first.undo or first.replaces is not None):
        follower.table.answer([0])
    elif _gone_on_from_a_foul(follower):
        follower.let_stand()
    elif follower.left_behind:
        with suppress(Fouled, Stale):
            if follower.table.questions:
                follower.table.answer([0] * len(follower.table.questions[0].rows))  # the likeliest
            elif not follower.in_doubt:
                follower.accept_table()


def _gone_on_from_a_foul(follower: Follower) -> bool:
    """True if the table has moved further from where it was before the foul, and not back."""
    evidence, seen = follower.whistle.evidence, follower.seen
    if evidence is None or seen is None or seen.hidden or seen.lasted < PLAYED_ON:
        return False
    before = evidence.before or evidence.first
    return _apart(before, seen) > _apart(before, evidence.first) and _has_come(evidence.first, seen)


def _apart(one: Sighting, other: Sighting) -> int:
    """By how many pieces the two tables differ."""
    return (_count(one) - _count(other)).total() + (_count(other) - _count(one)).total()


def _has_come(earlier: Sighting, later: Sighting) -> bool:
    """A piece that has only been lifted is no move."""
    return bool(_count(later) - _count(earlier))


def _count(seen: Sighting) -> Counter[tuple[str, str]]:
    return Counter((token.zone, token.kind) for token in seen.tokens if token.zone and token.sure)


def zones_of(match: Match, drawn: Zones) -> Zones:
    """Those that the game uses."""
    zones, model = drawn.zones, match.game.camera_model
    needed = model.zones(match.players) if model else {}
    seats = tuple(map(str, range(len(match.players))))
    if model and (
        len(needed) < len(model.zones(seats)) or (match.game.race and DICE_ZONE in needed)
    ):
        raise BadInput(t("A player has the name of one of the game’s zones: choose another."))
    if missing := tuple(name for name in needed if name not in zones):
        raise BadInput(t("These zones are missing: {names}.", names=missing))
    used = {name: zones[name] for name in needed}
    if match.game.race:
        if not (tray := zones.get(DICE_ZONE) or zones.get(match.game.readers.cards or "")):
            raise BadInput(t("These zones are missing: {names}.", names=DICE_ZONE))
        used = {DICE_ZONE: tray, **used}
    return Zones(used)
