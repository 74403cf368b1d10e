"""What a simulated game is made of: beats, each a short stretch of time at the table."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, TypeAlias

from msgspec import Struct

from companion.engine.actions import Action
from companion.engine.match import Match
from companion.play.questions import Question, first_foul
from companion.simulator.scene import HEIGHT, WIDTH, Arm, Point, Scene, Thing
from companion.storage import records

STEP = 0.1  # seconds between two poses of a hand
PAUSE = 0.5  # seconds between two moves of tidy players
OFF_TABLE = (-400.0, -400.0)

Progress: TypeAlias = tuple[int, ...]
Errand: TypeAlias = tuple[str, Sequence[tuple[Thing, Point]]]
"""A player, and the things that one hand of theirs takes to new places, lowest first."""


class Planted(Struct, frozen=True):
    rule: str
    player: str


class Beat(Struct, frozen=True):
    """The scene has just been changed. Then come the lines and the tap, and then time passes."""

    seconds: float
    lines: tuple[tuple[str, float], ...] = ()
    """What the board says, less its stamp, and how many seconds ago each thing happened."""
    tap: dict[str, Any] | None = None
    """A record's line for what no camera can see."""
    progress: Progress | None = None
    """How far the game has come, now that the hands have left."""
    foul: Planted | None = None
    """The hands have left this foul on the table."""


class Script(ABC):
    """Players who get through a whole game. They know the rules, as real ones do."""

    scene: Scene
    shoulders: Sequence[Point]

    def __init__(
        self, header: dict[str, Any], seed: int, messy: bool, fouls: Sequence[str]
    ) -> None:
        self.header, self.messy = header, messy
        self.history = [records.parse_header(header).start()]
        """The true game after each action so far."""
        self.actions: list[Action] = []
        self.planted: Planted | None = None
        """The foul that is on the table, from its first touch until it has been put right."""
        self._players = self.match.players
        self._random, self._fouls = random.Random(seed), list(fouls)

    @property
    def match(self) -> Match:
        return self.history[-1]

    @property
    def moves_shown(self) -> int:
        """How many of the moves so far left a trace on the table."""
        return len(self.history) - 1

    @abstractmethod
    def box(self) -> list[Thing]:
        """The pieces that come out of the box, needed or not."""

    @abstractmethod
    def play(self) -> Iterator[Beat]: ...

    @abstractmethod
    def progress(self, match: Match) -> Progress:
        """Rises with each move that shows on the table."""

    def answer(self, question: Question, match: Match) -> int:
        """What the players pick, when a referee that has come as far as `match` asks them."""
        truths = [*map(self._upshot, self.history)]
        answers = question.rows[0].answers
        for pick, answer in enumerate(answers):
            if answer.undo and self.progress(match) > self.progress(self.match):
                return pick
            legal = answer.actions and first_foul(match, answer.actions) is None
            legal = legal and all(map(self._truthful, answer.actions))
            if legal and self._upshot(reduce(Match.apply, answer.actions, match)) in truths:
                return pick
        return len(answers) - 1

    def overlooked(self, match: Match) -> Action | None:
        """The move that a record which has fallen behind is still waiting for."""
        now = self.progress(match)
        made = (
            a for at, a in zip(self.history, self.actions, strict=False) if self.progress(at) == now
        )
        behind = now < self.progress(self.match)
        return next((action for action in made if behind and not match.check(action)), None)

    def has_been(self, match: Match) -> bool:
        """Whether the true game is, or once was, as that record has it."""
        return self._upshot(match) in map(self._upshot, reversed(self.history))

    def _upshot(self, match: Match) -> object:
        """What matters to the players about a state of the game."""
        return match.game.view(match.position, None)

    def _truthful(self, action: Action) -> bool:
        """Whether the players would agree to an answer's words, whatever its upshot."""
        return True

    def _did(self, *actions: Action) -> None:
        for action in actions:
            foul = self.match.check(action)
            assert foul is None, foul
            self.history.append(self.match.apply(action))
            self.actions.append(action)

    def _sometimes(self, odds: float) -> bool:
        return self.messy and self._random.random() < odds

    def _plants(self, foul: str, odds: float = 0.25) -> bool:
        """Whether now is the time for one of the fouls that are still to come."""
        if foul not in self._fouls or (self.messy and self._random.random() >= odds):
            return False
        self._fouls.remove(foul)
        return True

    def _pause(self) -> Iterator[Beat]:
        seconds = self._random.uniform(0.6, 1.1) if self.messy else PAUSE
        yield Beat(seconds, progress=self.progress(self.match))

    def _offend(
        self, planted: Planted, moves: Sequence[tuple[Thing, Point]], seconds: float = 3.0
    ) -> Iterator[Beat]:
        """A foul that is left for the referee to call, and is then taken back."""
        back = [(thing, thing.at) for thing, _ in moves]
        self.planted = planted
        yield from self._reach((planted.player, moves))
        yield Beat(seconds, foul=planted)
        yield from self._reach((planted.player, back))
        yield Beat(1)
        self.planted = None

    def _reach(self, *errands: Errand) -> Iterator[Beat]:
        """Hands go out together, take their things, put them down, and go back."""
        routes, paths = [], []
        for player, moves in errands:
            seat = self._players.index(player)
            home = self.shoulders[seat]
            own = [[home if at == OFF_TABLE else at for at in (t.at, to)] for t, to in moves]
            routes.append((seat, (home, *own[0], home)))
            paths += [(t, a, b, to) for (t, to), (a, b) in zip(moves, own, strict=True)]
        poses = ((0.5, 1.0), (0.35, 0.7, 1.0), (0.5,)) if self.messy else ((1.0,), (1.0,), ())
        for leg, shares in enumerate(poses):
            for share in shares:
                for thing, start, end, place in paths if leg == 1 else ():
                    thing.at = place if share == 1 else between(start, end, share)
                    self.scene.things.remove(thing)
                    self.scene.things.append(thing)
                moving = [Arm(at[0], between(at[leg], at[leg + 1], share), n) for n, at in routes]
                self.scene.arms += moving
                yield Beat(STEP)
                del self.scene.arms[-len(moving) :]

    def _fidget(self, things: Sequence[Thing]) -> Iterator[Beat]:
        """What people do between moves. None of it is a foul."""
        player, thing = self._random.choice(self._players), self._random.choice(things)
        (x, y), wobble = thing.at, self._random.uniform
        if self._sometimes(0.05):
            yield from self._reach((player, [(thing, (x + wobble(-7, 7), y + wobble(-7, 7)))]))
            yield Beat(0.6)
        elif self._sometimes(0.02):
            yield from self._reach((player, [(thing, OFF_TABLE)]))
            yield Beat(wobble(0.5, 2))
            yield from self._reach((player, [(thing, (x + wobble(-4, 4), y + wobble(-4, 4)))]))
            yield Beat(0.6)
        elif self._sometimes(0.01):
            self.scene.arms.append(self._sleeve())
            yield Beat(wobble(2, 7))
            self.scene.arms.clear()
            yield Beat(0.6)
        elif not self.scene.lamp and self._sometimes(0.015):
            self.scene.lamp = True
            yield Beat(1)
        elif not self.scene.bumped and self._sometimes(0.015):
            self.scene.bumped = True
            yield Beat(1)

    def _sleeve(self) -> Arm:
        seat = self._random.randrange(len(self._players))
        return Arm(self.shoulders[seat], (WIDTH / 2, HEIGHT / 2), seat, HEIGHT // 2)


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
