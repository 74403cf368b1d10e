"""Sets a real referee at a simulated table, and plays a script in front of it."""

import threading
from collections.abc import Callable
from pathlib import Path

from basics import clock
from basics.errors import BadInput
from basics.text import Text, t
from calibration.zones import parse_zones
from companion.demo.owner import filmed_lessons
from companion.engine.actions import FinalCount
from companion.history import reports
from companion.play import evening
from companion.play.table import UNGUARDED, Fouled
from companion.referee import Referee
from companion.setup.layout import slots_of
from companion.simulator.casts import CASTS
from companion.simulator.devices import SimulatedBoard, SimulatedCamera
from companion.simulator.film import Film
from companion.simulator.scene import HEIGHT, WIDTH
from companion.simulator.script import Beat
from companion.storage import records
from vision.pieces import storage
from vision.pieces.piece_set import teach

PATIENCE = 10.0  # seconds that the players wait for the referee
UNFOLLOWED = 4  # moves in a row, after which they give up. A later move often explains a doubt
ASTRAY = 2  # the same, where the record holds something that never happened
READING = 4.0  # seconds for which a notice is left up, or a wait goes unexplained
FIRST_LOOK = 60.0  # seconds at most for the camera to take in the table before anything moves

WAITING = t("The simulated players are waiting for the referee…")
OFF_SCRIPT = t("The game has left the script, so the simulated players start again.")


class Demo:
    def __init__(self, game: str, folder: Path) -> None:
        self._cast = CASTS[game]
        self._script = self._cast.script()
        self._film = Film()
        self._camera = SimulatedCamera(self._script.scene, self._film)
        self._board = SimulatedBoard()
        self._stopped = threading.Event()
        self._encore: threading.Thread | None = None
        self.referee = Referee(folder, [self._board.url])
        self.table = self.referee.new_game(records.parse_header(self._script.header))
        self._told = self._unfollowed = self._undos = 0

    def start(self) -> None:
        match, outlines = self.table.match, self._film.zones(self._script.scene)
        drawn = parse_zones({"zones": outlines}).stretched(1 / WIDTH, 1 / HEIGHT).zones
        slots = {slot.stored: drawn[slot.name] for slot in slots_of(match.game, match.players)}
        self.referee.camera_feed.draw(self.table, parse_zones({"zones": slots}))
        self.referee.start(self._camera.url)

    def stop(self) -> None:
        """The players leave the table."""
        self._stopped.set()
        self.table.refresh()

    def close(self) -> None:
        self.stop()
        if self._encore:
            self._encore.join()
        self.referee.close()
        self._camera.close()
        self._board.close()

    def play(self, say: Callable[[Text], None], pace: float = 1.0) -> None:
        """Until one game has been played to its end. The players then stay for a rematch."""
        self._teach(say)
        self._play_through(say, pace)
        self._encore = threading.Thread(target=self._stay, args=(say, pace), daemon=True)
        self._encore.start()

    def _stay(self, say: Callable[[Text], None], pace: float) -> None:
        while not self._stopped.wait(0.5):
            if self._interrupted or evening.rematch_of(self.referee, self.table):
                self._start_again(say, pace)
                self._play_through(say, pace)

    def _play_through(self, say: Callable[[Text], None], pace: float) -> None:
        while not self._stopped.is_set():
            self._wait_for_the_camera()
            if all(self._act(beat, say, pace) for beat in self._script.play()):
                for line in reports.match_in_words(self.table.match):
                    say(line)
                return
            if not self._stopped.is_set():
                self._start_again(say, pace)

    def _teach(self, say: Callable[[Text], None]) -> None:
        say(notice := t("Teaching the camera the pieces, which takes a moment…"))
        self.table.tell(notice)
        file = self.referee.camera_feed.pieces_file(self.table.match.game)
        storage.save(teach(filmed_lessons(self._script, self._film)), file)

    def _wait_for_the_camera(self) -> None:
        deadline = clock.now() + FIRST_LOOK
        while not self.referee.camera_feed.relay.following(self.table) and clock.now() < deadline:
            if self._stopped.wait(0.1):
                return
        self.table.tell(None)

    def _start_again(self, say: Callable[[Text], None], pace: float) -> None:
        """As a rematch, since every screen follows one by itself."""
        self.table.tell(OFF_SCRIPT)
        say(OFF_SCRIPT)
        self._stopped.wait(READING * pace)
        self._script = self._cast.script()
        with self.table.lock:
            if self.table.deleted:
                self.table = self.referee.new_game(self.table.header)
            else:
                if not self.table.match.over:
                    self.table.act(FinalCount())
                self.table = evening.rematch(self.referee, self.table)
        self.referee.take_sensors(self.table)
        self._camera.show(self._script.scene)
        self._told = self._unfollowed = self._undos = 0
        self.table.tell(OFF_SCRIPT)

    def _act(self, beat: Beat, say: Callable[[Text], None], pace: float) -> bool:
        """False if the players cannot go on."""
        table, started = self.table, clock.now()
        if self._stopped.is_set() or self._interrupted:
            return False
        self._board.send(beat.lines)
        if beat.seconds:
            self._camera.show(self._script.scene)
        try:
            if beat.tap:
                self.referee.act(table, records.parse_action(beat.tap, table.match), UNGUARDED)
            followed = self._wait_for_the_referee(beat)
        except (Fouled, BadInput):
            return False
        with table.lock:
            said = [table.match.tell(entry.action) for entry in table.entries[self._told :]]
            self._told = len(table.entries)
            if beat.foul and table.call:
                said.append(t("FOUL! {what}", what=table.call.foul.message))
        for line in said:
            say(line)
        self._stopped.wait(started + beat.seconds * pace - clock.now())
        if beat.progress or beat.foul:
            self._unfollowed = 0 if followed else self._unfollowed + 1
        astray = self._unfollowed >= ASTRAY and not self._script.has_been(table.match)
        return not astray and self._unfollowed < UNFOLLOWED

    @property
    def _interrupted(self) -> bool:
        """Whether a visitor has undone a move, or ended the game."""
        table = self.table
        ended = not (table.match.refereed or self._script.match.over)
        return table.undos != self._undos or table.deleted or ended

    def _wait_for_the_referee(self, beat: Beat) -> bool:
        """Whether it has caught up. A long wait is explained, so that no screen seems frozen."""
        table = self.table

        def done() -> bool:
            return self._stopped.is_set() or self._interrupted or self._followed(beat)

        with table.lock:
            if table.lock.wait_for(done, READING):
                return True
            follower = self.referee.camera_feed.relay.following(table)
            if follower and follower.lacks:  # a piece is misread, as a host would see
                follower.begin()
            if table.notice is None:
                table.tell(WAITING)
            followed = table.lock.wait_for(done, PATIENCE - READING)
            if table.notice == WAITING:
                table.tell(None)
            return followed

    def _followed(self, beat: Beat) -> bool:
        """The players wait for a slow referee, and answer its questions."""
        table, script = self.table, self._script
        if beat.progress and table.questions:
            table.answer([script.answer(table.questions[0], table.match)])
            self._undos = table.undos
        behind = beat.progress is not None and script.progress(table.match) < beat.progress
        return not behind and (table.call is not None or not beat.foul)
