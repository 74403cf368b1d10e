"""Referees a recording again: the tracker sees its frames, and its taps are made in their time."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from basics.errors import BadInput, about
from basics.text import Text, t
from companion.engine.actions import Action
from companion.engine.box_changes import EditBox
from companion.engine.places import Place
from companion.following import set_up
from companion.following.turns import ending
from companion.following.video import Viewing, Watched
from companion.play.table import Stale
from companion.recording.file import (
    Changed,
    Entry,
    RecordingStart,
    Said,
    Seen,
    Taught,
    Word,
    entries,
)
from companion.storage import records
from vision.patching import Decoder
from vision.pieces import storage
from vision.pieces.piece_set import PieceSet
from vision.progress import Progress
from vision.recorded import Frame
from vision.sighting import DICE_ZONE
from vision.watcher import Watcher

PATIENCE = 5.0  # seconds for which a tap waits for the camera to bring the game to where it fits
LAST_LOOKS = 0.25, 0.5, 0.75  # seconds after the last frame


class _Tap(Struct, frozen=True):
    action: Action
    nth: int
    """Which of the record's equal actions it was. On replay, the camera may make it first."""
    seconds: float


def follow_recording(
    path: Path,
    pieces_file: Path | None,
    begin: float | None,
    progress: Progress,
    warn: Callable[[Text], None],
) -> Watched:
    """Another set of pieces may be tried in place of the recording's own."""
    pieces, size = storage.load(pieces_file) if pieces_file else None, path.stat().st_size
    with path.open("rb") as file, about(str(path)):
        rest = entries(file)
        if not isinstance(start := next(rest, None), RecordingStart):
            raise BadInput(t("This recording is damaged from its start."))
        playback = _Playback(start, pieces, begin)
        for entry in rest:
            playback.play(entry)
            progress(file.tell() / size)
        if file.tell() < size:
            warn(
                t(
                    "{file} is damaged or cut short: its first {n} seconds could be read.",
                    file=str(path),
                    n=round(playback.viewing.now),
                )
            )
    return playback.finish()


class _Playback:
    """Nothing is answered or accepted on anyone's behalf: people do what they did at the table."""

    def __init__(self, start: RecordingStart, pieces: PieceSet | None, begin: float | None) -> None:
        header = records.parse_header(start.header)
        self._opening = header.start()
        self._recorded = [records.parse_line(line, self._opening) for line in start.actions]
        """The record as it stood at the real table."""
        self.viewing = Viewing(header, set_up.Start(at=begin), self._recorded)
        self._pieces, self._keeps_pieces = pieces, pieces is not None
        self._cameras: dict[str, tuple[Decoder, Watcher]] = {}
        self._taps: deque[_Tap] = deque()
        self.viewing.relay.look_again = self._look_again

    def play(self, entry: Entry) -> None:
        match entry:
            case Taught() if not self._keeps_pieces:
                self._pieces = storage.unpack(entry.pieces)
            case Seen():
                self._look(entry)
            case Changed():
                self._change(entry)
            case Said():
                self._hear(entry.word)
        self._make_taps(self.viewing.now - PATIENCE)

    def finish(self) -> Watched:
        """Frames stop with the move that ends the game, which may take a moment longer to see."""
        end = self.viewing.now
        for later in LAST_LOOKS:
            for camera in [*self._cameras]:
                self.play(Seen(camera, Frame(0, end + later)))
        self._make_taps(float("inf"))
        return self.viewing.outcome()

    def _look(self, seen: Seen) -> None:
        frame, viewing = seen.frame, self.viewing
        if view := frame.view:
            only_dice = view.zones.zones.keys() == {DICE_ZONE}
            pieces = None if only_dice else self._pieces
            watcher = Watcher(view.zones, pieces, self._opening.game.readers)
            self._cameras[seen.camera] = Decoder(view), watcher
        viewing.now = max(viewing.now, frame.seconds)
        if seen.camera in self._cameras:
            decoder, watcher = self._cameras[seen.camera]
            for sighting in watcher.see(decoder.picture(frame.patches), frame.seconds):
                viewing.see(sighting)

    def _look_again(self, places: Sequence[Place]) -> None:
        for _, watcher in self._cameras.values():
            watcher.look_again(places)

    def _change(self, change: Changed) -> None:
        table, undone = self.viewing.table, self._recorded[change.kept :]
        del self._recorded[change.kept :]
        if change.by == "tap" and undone:
            self._taps = deque(tap for tap in self._taps if self._stands(tap))
            while table.entries and self._is_surplus(table.entries[-1].action, undone):
                table.undo()
        for line in change.actions:
            self._recorded.append(action := records.parse_line(line, self._opening))
            if change.by == "tap":
                self._taps.append(_Tap(action, self._recorded.count(action), self.viewing.now))

    def _stands(self, tap: _Tap) -> bool:
        return self._recorded.count(tap.action) >= tap.nth

    def _is_surplus(self, action: Action, undone: list[Action]) -> bool:
        made = self.viewing.table.actions().count(action)
        return action in undone and made > self._recorded.count(action)

    def _make_taps(self, overdue: float) -> None:
        """Makes the taps in order. One from before `overdue` that is still illegal is dropped."""
        table = self.viewing.table
        while self._taps:
            tap = self._taps[0]
            if table.actions().count(tap.action) >= tap.nth:
                pass
            elif isinstance(tap.action, EditBox):
                table.edit_box(tap.action)
            elif (foul := table.match.check(tap.action)) is None:
                table.act_together([tap.action])
            elif tap.seconds > overdue:
                return
            else:
                left_out = t("A tap did not fit, and is left out. {why}", why=foul.message)
                self.viewing.remark(left_out)
            self._taps.popleft()

    def _hear(self, word: Word) -> None:
        table, follower = self.viewing.table, self.viewing.follower
        match word:
            case "begin" if follower:
                follower.begin()
            case "begin":
                set_up.begin(table)
            case "end-turn" if end := ending(table.match):
                self.viewing.relay.turns.holds(table, end)
            case "decline" if table.questions:
                table.withdraw(table.questions[0])
            case "dismiss":
                table.call_foul(None)
            case "excuse" if follower:
                with suppress(Stale):  # a hand is in the way this time
                    follower.accept_record()
