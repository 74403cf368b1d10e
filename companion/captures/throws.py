"""Turns the throws that a camera sees into a race's rolls, or into questions, and learns from
what people say that the dice showed."""

from collections.abc import Callable
from itertools import product
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from basics.text import t
from companion.captures.desk import Desk
from companion.captures.own_dice import OwnDice, Pair, lesson_from, named, paired
from companion.captures.signals import Signal
from companion.engine.match import played
from companion.engine.senses import Race
from companion.following.set_up import has_begun
from companion.play.questions import Answer, Question, Row
from companion.play.table import Table
from companion.storage.journal import Journal
from firmware_bridge.events import Stamp
from vision.sighting import Die, Sighting, Throw

SETTING, FORMAT = "dice", 1
TOPIC = "roll"

READABLE_EARLY = 0.25  # seconds: players can read a die that is still rocking, and frames come late
SCATTERED = 1.5  # seconds after a throw, in which dice are only knocked about by grabbing hands
WORTH_OFFERING = 0.02  # the probability of another reading
MAX_OFFERED = 3


class _Reported(Struct):
    """A throw that was entered or asked about, until the record has had time to be put right."""

    table: Table
    round: int
    pair: Pair
    roll: tuple[int, int]
    asked: bool
    disturbed: bool = False
    """The dice have moved since, so another roll in the record may be of another throw."""


class Throws:
    def __init__(self, desk: Desk, clock: Callable[[], float], journal: Journal | None) -> None:
        """Without a journal, what is learned of the owner's dice is not stored."""
        self._desk, self._clock, self._journal = desk, clock, journal
        self.own = OwnDice()
        self._load()
        self._throw: Throw | None = None
        self._round = 0
        """The last that this throw may be of: a record that is in doubt can be one behind."""
        self._asked: Question | None = None
        """About a throw of which both dice were found."""
        self._reported: _Reported | None = None

    def added_to(self, table: Table, seen: Sighting) -> Sighting:
        """With the latest throw, and in a race with the two dice named white and black."""
        printed = (die for face in seen.faces for die in face.dice)
        if self._throw and any(a.lies_as(b) for a in printed for b in self._throw.dice):
            self._throw = None  # it was a card being laid
        pair = paired(seen.dice, self.own) if table.match.game.race else None
        dice = named(pair, self.own) if pair and len(seen.dice) == 2 else seen.dice
        return replace(seen, throw=self._throw, dice=dice)

    def see(self, table: Table, throw: Throw, followed: bool, behind: bool) -> None:
        """Hold the table's lock. `followed` is whether the camera follows the cards too, and
        `behind` whether that follower is in doubt of the record."""
        race = table.match.game.race
        if race is None:
            return
        heat = race.heat(table.match.position)
        self._load()  # a backup may have been restored
        self._learn(table, heat.round, heat.stage == "ready")
        last = self._throw if self._round >= heat.round else None
        if followed and last and 0 <= throw.rested - last.rested < SCATTERED:
            return
        if self._asked in table.questions:
            return  # the dice are only being knocked about, while the roll is in doubt
        pair = paired(throw.dice, self.own)
        if pair is None:
            if heat.stage == "ready" and not behind:
                table.ask(_what_was_it(throw.dice, race))
            return
        white, black = named(pair, self.own)
        self._throw, self._round = Throw((white, black), throw.rested), heat.round + behind
        if behind or (heat.stage == "idle" and (followed or not has_begun(table))):
            return  # the follower takes it up, once it has read the card
        roll, sure = (white.value, black.value), white.sure and black.sure
        if heat.stage == "ready":
            self._reported = _Reported(table, heat.round, pair, roll, asked=not sure)
        if sure:
            at = throw.rested - READABLE_EARLY
            stamp = Stamp("camera", round(at * 1e6), at, self._clock())
            self._desk.hear(table, Signal("dice", stamp, dice=roll))
        elif heat.stage == "ready":
            self._asked = _was_it(white, black, pair.certain, race)
            table.ask(self._asked)

    def _load(self) -> None:
        if self._journal:
            self.own = msgspec.convert(self._journal.setting(SETTING, FORMAT) or {}, OwnDice)

    def _learn(self, table: Table, round: int, awaits_roll: bool) -> None:
        """From the last reported throw, once its round is over and its roll can change no more."""
        reported = self._reported
        if reported is None:
            return
        if reported.table is table and reported.round == round:
            reported.disturbed |= awaits_roll
            return
        self._reported, told = None, _roll_in(reported.table, reported.round)
        if told is None or not (
            reported.asked if told == reported.roll else not reported.disturbed
        ):
            return
        if lesson := lesson_from(reported.pair, *told):
            self.own = self.own.plus(lesson)
            if self._journal:
                self._journal.set_setting(SETTING, msgspec.to_builtins(self.own))


def _roll_in(table: Table, round: int) -> tuple[int, int] | None:
    """As the record has it now, after any correction."""
    race = table.match.game.race
    assert race is not None
    for entry in reversed([*table.entries]):
        roll = race.rolled(played(entry.action))
        if roll and race.heat(entry.match.position).round == round:
            return roll
    return None


def _was_it(white: Die, black: Die, right_way_round: bool, race: Race[Any]) -> Question:
    """The likeliest other readings are offered too, so that putting it right takes one tap."""
    read = white.value, black.value
    chances = {
        (int(a.kind[-1]), int(b.kind[-1])): a.probability * b.probability
        for a, b in product(white.odds, black.odds)
        if a.kind and b.kind
    }
    if not right_way_round:
        chances[black.value, white.value] = 1
    others = [roll for roll, p in chances.items() if roll != read and p >= WORTH_OFFERING]
    answers = (
        Answer(t("Yes"), (race.roll(*read),)),
        *(
            Answer(t("No: white {white}, black {black}", white=w, black=b), (race.roll(w, b),))
            for w, b in sorted(others, key=lambda roll: -chances[roll])[:MAX_OFFERED]
        ),
        Answer(t("No: we will tap it in")),
    )
    text = t("Was that white {white}, black {black}?", white=white.value, black=black.value)
    return Question(text, (Row(answers),), TOPIC)


def _what_was_it(dice: tuple[Die, ...], race: Race[Any]) -> Question:
    """About a throw of which one die was found, or none. A whole throw takes its place."""
    known = next((die for die in dice if die.sure and die.colour != "other"), None)
    if known is None:
        text = t("I could not read that roll. Tap it in, or roll again.")
        return Question(text, (Row((Answer(t("We will tap it in")),)),), TOPIC)
    if known.colour == "white":
        text = t("I see white {white}. What does the black die show?", white=known.value)
        answers = [Answer(str(n), (race.roll(known.value, n),)) for n in range(1, 7)]
    else:
        text = t("I see black {black}. What does the white die show?", black=known.value)
        answers = [Answer(str(n), (race.roll(n, known.value),)) for n in range(1, 7)]
    return Question(text, (Row((*answers, Answer(t("Something else: we will tap it in")))),), TOPIC)
