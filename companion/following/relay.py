"""Carries what the camera sees to the table that it serves."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from basics.text import t
from companion.captures.desk import Desk
from companion.captures.signals import Signal
from companion.engine.senses import CameraModel
from companion.following.follower import Follower
from companion.following.readings import LookAgain, no_camera
from companion.following.set_up import LIVE, Start, has_begun
from companion.following.state import Helpers
from companion.following.turns import TurnEnds
from companion.play.questions import Answer, Question, Row
from companion.play.table import Table
from companion.storage.journal import NotSaved
from firmware_bridge.events import Stamp
from vision.sighting import Sighting, Throw, Token

READABLE_EARLY = 0.25  # seconds: players can read a die that is still rocking, and frames come late
SCATTERED = 1.5  # seconds after a throw, in which dice are only knocked about by grabbing hands


class Relay:
    def __init__(self, desk: Desk, clock: Callable[[], float], start: Start = LIVE) -> None:
        self.confirmed: Callable[[list[Token]], None] = lambda tokens: None
        """Hears what doubtful pieces really were, under the table's lock: it must not block."""
        self.look_again: LookAgain = no_camera
        self.acting: Callable[[Table], AbstractContextManager[object]] = lambda table: table.lock
        """Holds the table's lock around whatever the camera does to it."""
        self.search_seconds = float("inf")
        """Only a live table sets a limit, so that footage gives the same record on any machine."""
        self.turns = TurnEnds(clock)
        self._desk, self._clock, self._start = desk, clock, start
        self._follower: Follower | None = None
        self._throw: Throw | None = None
        self._round = 0
        """The last that this throw may be of: a record that is in doubt can be one behind."""
        self._asked: Question | None = None

    def following(self, table: Table) -> Follower | None:
        follower = self._follower
        return follower if follower and follower.table is table else None

    def see(self, table: Table, seen: Sighting | Throw) -> None:
        with suppress(NotSaved):  # the table has been told, and the next sighting tries again
            if isinstance(seen, Throw):
                self._thrown(table, seen)
            elif model := table.match.game.camera_model:
                self._follower = self.following(table) or self._new_follower(table, model)
                printed = (die for face in seen.faces for die in face.dice)
                if self._throw and any(a.lies_as(b) for a in printed for b in self._throw.dice):
                    self._throw = None  # it was a card being laid
                seen = replace(seen, throw=self._throw)
                with self.acting(table):
                    # Until then a buzzer ends no turn. A video's taps include its set-up choices.
                    attended = self._start.filmed or has_begun(table)
                    seen = self.turns.marked(table, seen) if attended else seen
                self._follower.see(seen)

    def _new_follower(self, table: Table, model: CameraModel[Any, Any]) -> Follower:
        helpers = Helpers(
            partial(self._desk.before, table),
            lambda: self._desk.finish(table).undisputed,
            lambda tokens: self.confirmed(tokens),
            lambda places: self.look_again(places),
            partial(self.acting, table),
            lambda: self.search_seconds,
        )
        return Follower(table, model, helpers, replace(self._start, left_over=self._left_over()))

    def _left_over(self) -> tuple[Token, ...]:
        """The pieces of the game that was followed last, as they lay when it was last seen."""
        last = self._follower
        return last.seen.tokens if last and last.begun and last.seen else ()

    def _thrown(self, table: Table, throw: Throw) -> None:
        race = table.match.game.race
        white, black = ([d for d in throw.dice if d.colour == c] for c in ("white", "black"))
        if race is None or len(white) != 1 or len(black) != 1:
            return
        with self.acting(table):
            follower, heat = self.following(table), race.heat(table.match.position)
            stage, last = heat.stage, self._throw if self._round >= heat.round else None
            if follower and last and 0 <= throw.rested - last.rested < SCATTERED:
                return
            if self._asked in table.questions:
                return  # the dice are only being knocked about, while the roll is in doubt
            behind = follower is not None and follower.in_doubt
            self._throw, self._round = Throw((*white, *black), throw.rested), heat.round + behind
            dice, at = (white[0].value, black[0].value), throw.rested - READABLE_EARLY
            if behind or (stage == "idle" and (follower or not has_begun(table))):
                return  # the follower takes it up, once it has read the card
            if white[0].sure and black[0].sure:
                stamp = Stamp("camera", round(at * 1e6), at, self._clock())
                self._desk.hear(table, Signal("dice", stamp, dice=dice))
            elif stage == "ready" and not table.questions:
                text = t("Was that white {white}, black {black}?", white=dice[0], black=dice[1])
                answers = Answer(t("Yes"), (race.roll(*dice),)), Answer(t("No: we will tap it in"))
                self._asked = Question(text, (Row(answers),))
                table.ask(self._asked)
