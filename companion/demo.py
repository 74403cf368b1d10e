"""Sets a real referee at a simulated table, and plays a script in front of it."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from basics.text import Text, t
from calibration.zones import parse_zones
from companion import reports
from companion.referee import Referee
from companion.rules import records
from companion.simulator.casts import CASTS
from companion.simulator.devices import SimulatedBoard, SimulatedCamera
from companion.simulator.film import Film
from companion.simulator.scene import HEIGHT, WIDTH
from companion.simulator.script import Beat, Script
from companion.table import UNGUARDED, Fouled
from vision.pieces import storage
from vision.pieces.lessons import Label, Lesson
from vision.pieces.piece_set import teach
from vision.sighting import DICE_ZONE

PATIENCE = 10.0  # seconds that the players wait for the referee
UNFOLLOWED = 4  # moves in a row, after which they give up. A later move often explains a doubt
FIRST_LOOK = 60.0  # seconds at most for the camera to take in the table before anything moves


def filmed_lessons(script: Script, film: Film) -> list[Lesson]:
    lessons = []
    for scene in script.lessons():
        film.aim(scene)
        picture = np.ascontiguousarray(np.asarray(film.frame(0))[..., ::-1])
        labels = tuple(Label(thing.name, film.box(thing.box)) for thing in scene.things)
        lessons.append(Lesson(picture, labels))
    return lessons


class Demo:
    def __init__(self, game: str, folder: Path) -> None:
        self._script = CASTS[game].script()
        self._film = Film()
        self._camera = SimulatedCamera(self._script.scene, self._film)
        self._board = SimulatedBoard()
        self._stopped = threading.Event()
        self.referee = Referee(folder, [self._board.url])
        self.table = self.referee.new_game(records.parse_header(self._script.header))
        self._told = self._unfollowed = 0

    def start(self) -> None:
        eyes = self.referee.eyes
        match, outlines = self.table.match, self._film.zones(self._script.scene)
        drawn = parse_zones({"zones": outlines}).stretched(1 / WIDTH, 1 / HEIGHT).zones
        names = [DICE_ZONE] if match.game.race else []
        names += match.game.eyes.zones(match.players) if match.game.eyes else ()
        slots = dict(zip(eyes.zones(self.table), map(drawn.get, names), strict=True))
        eyes.draw(self.table, parse_zones({"zones": slots}))
        self.referee.start(self._camera.url)

    def stop(self) -> None:
        """The players leave the table."""
        self._stopped.set()

    def close(self) -> None:
        self.stop()
        self.referee.close()
        self._camera.close()
        self._board.close()

    def play(self, say: Callable[[Text], None], pace: float = 1.0) -> None:
        self._teach(say)
        for beat in self._script.play():
            if self._stopped.is_set():
                return
            if not self._act(beat, say, pace) and not self._stopped.is_set():
                say(t("The game has left the script, so the simulated players stop here."))
                return
        for line in reports.match_in_words(self.table.match):
            say(line)

    def _teach(self, say: Callable[[Text], None]) -> None:
        say(notice := t("Teaching the camera the pieces, which takes a moment…"))
        self.table.tell(notice)
        file = self.referee.eyes.pieces_file(self.table.match.game)
        storage.save(teach(filmed_lessons(self._script, self._film)), file)
        deadline = time.monotonic() + FIRST_LOOK
        while not self.referee.eyes.relay.following(self.table) and time.monotonic() < deadline:
            if self._stopped.wait(0.1):
                return
        self.table.tell(None)

    def _act(self, beat: Beat, say: Callable[[Text], None], pace: float) -> bool:
        table, started = self.table, time.monotonic()
        self._board.send(beat.lines)
        if beat.seconds:
            self._camera.show(self._script.scene)
        if beat.tap:
            try:
                self.referee.act(table, records.parse_action(beat.tap, table.match), UNGUARDED)
            except Fouled:
                return False
        with table.lock:
            followed = table.lock.wait_for(lambda: self._followed(beat), PATIENCE)
            said = [table.match.tell(entry.action) for entry in table.entries[self._told :]]
            self._told = len(table.entries)
            if beat.foul and table.call:
                said.append(t("FOUL! {what}", what=table.call.foul.message))
        for line in said:
            say(line)
        self._stopped.wait(started + beat.seconds * pace - time.monotonic())
        if beat.progress or beat.foul:
            self._unfollowed = 0 if followed else self._unfollowed + 1
        return self._unfollowed < UNFOLLOWED

    def _followed(self, beat: Beat) -> bool:
        """The players wait for a slow referee, and answer its questions."""
        table, script = self.table, self._script
        if beat.progress and table.questions:
            table.answer([script.answer(table.questions[0], table.match)])
        behind = beat.progress is not None and script.progress(table.match) < beat.progress
        return not behind and (table.call is not None or not beat.foul)
