"""Carries what the camera sees to the table that it serves."""

from collections.abc import Callable

from basics.text import t
from companion.captures.desk import Desk
from companion.captures.signals import Signal
from companion.following.follower import Follower
from companion.questions import Answer, Question, Row
from companion.table import Table
from firmware_bridge.events import Stamp
from vision.sighting import Sighting, Throw

READABLE_EARLY = 0.25  # seconds: players can read a die that is still rocking, and frames come late


class Relay:
    def __init__(self, desk: Desk, clock: Callable[[], float]) -> None:
        self._desk, self._clock = desk, clock
        self._follower: Follower | None = None

    def see(self, table: Table, seen: Sighting | Throw) -> None:
        if isinstance(seen, Throw):
            self._thrown(table, seen)
        elif eyes := table.match.game.eyes:
            if self._follower is None or self._follower.table is not table:
                self._follower = Follower(table, eyes)
            self._follower.see(seen)

    def _thrown(self, table: Table, throw: Throw) -> None:
        race = table.match.game.race
        white, black = ([d for d in throw.dice if d.colour == c] for c in ("white", "black"))
        if race is None or len(white) != 1 or len(black) != 1:
            return
        dice, at = (white[0].value, black[0].value), throw.rested - READABLE_EARLY
        if white[0].sure and black[0].sure:
            stamp = Stamp("camera", round(at * 1e6), at, self._clock())
            self._desk.hear(table, Signal("dice", stamp, dice=dice))
            return
        with table.lock:
            if race.heat(table.match.position).stage == "ready" and not table.questions:
                text = t("Was that white {white}, black {black}?", white=dice[0], black=dice[1])
                answers = Answer(t("Yes"), (race.roll(*dice),)), Answer(t("No: we will tap it in"))
                table.ask(Question(text, (Row(answers),)))
