"""Simulated players of the capture game: the camera reads their dice, and a board their hands."""

import random
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from math import cos, pi, sin
from typing import Any

from companion.rules import records
from companion.rules.reflex_capture.actions import NAMES
from companion.rules.reflex_capture.position import Position
from companion.simulator.scene import HEIGHT, WIDTH, Point, Scene, Thing
from companion.simulator.script import Beat, Script

_PLAYERS = ("Red", "Blue", "Green")
_IN_FRONT: tuple[Point, ...] = ((90, 560), (90, 110), (1080, 560))
_FOUL_FROM = 3  # the round


class CaptureScript(Script):
    def __init__(self, seed: int = 1) -> None:
        self.header = {"game": "reflex-capture", "players": _PLAYERS}
        self._random, self._actions = random.Random(seed), 0
        self._match = records.parse_header(self.header).start()
        """The players know the rules, as real ones do."""
        box = files("companion.rules.reflex_capture").joinpath("box.toml").read_text("utf-8")
        self._cards = [
            {"animal": animal, "white": white, "black": black}
            for animal, faces in tomllib.loads(box)["cards"].items()
            for white, black in faces
        ]
        self._random.shuffle(self._cards)
        self._animals = {animal: Thing(animal, _pad(n)) for n, animal in enumerate(NAMES)}
        self.scene = Scene({"dice": (470, 230, 810, 490)}, [*self._animals.values()])

    @property
    def _position(self) -> Position:
        position: Position = self._match.position
        return position

    def play(self) -> Iterator[Beat]:
        yield Beat(1.5)
        fouled = False
        while not self._match.over:
            position = self._position
            card = self._cards[position.round % len(self._cards)]
            if position.phase == "draw":
                draw = {"do": "draw", "player": position.farmer, "card": card}
                yield Beat(0.2, tap=draw, actions=self._did(draw))
            yield from self._roll(card)
            yield from self._grab()
            if self._position.held and position.round >= _FOUL_FROM and not fouled:
                fouled = True
                yield from self._snatch()
            yield from self._clear()

    def _roll(self, card: dict[str, Any]) -> Iterator[Beat]:
        white, black = self._random.randint(1, 6), self._random.randint(1, 6)
        white = card["white"] if self._random.random() < 0.5 else white
        side = 1 if self._position.round % 2 else -1
        for flying in (70, 25, 0):
            self.scene.things[len(NAMES) :] = [
                Thing(
                    f"{colour} {self._random.randint(1, 6) if flying else value}",
                    (640 + sign * self._random.uniform(45, 120), 360 + flying + sign * 35),
                    self._random.randrange(90),
                )
                for colour, value, sign in (("white", white, side), ("black", black, -side))
            ]
            if flying:
                yield Beat(0.1)
        yield Beat(0.45, actions=self._did({"do": "roll", "white": white, "black": black}))

    def _grab(self) -> Iterator[Beat]:
        dice, circle = self._position.dice, self._position.circle
        for animal in dict.fromkeys(c.animal for c in circle if dice and c.activated_by(*dice)):
            first, second = self._random.sample(self._position.racers, 2)
            margin = self._random.uniform(0.004, 0.09)
            self._take(first, animal)
            lines = (
                (_pad_line(animal, "UP"), 0.16),
                (_buzz(first), 0.1),
                (_buzz(second), 0.1 - margin),
            )
            capture = {"do": "capture", "player": first, "animal": animal}
            yield Beat(0.3, lines, actions=self._did(capture))
        yield Beat(0.4)

    def _snatch(self) -> Iterator[Beat]:
        """The animal is back on its pad early, and another player takes it."""
        animal, holder = next(iter(self._position.held.items()))
        rival = next(player for player in _PLAYERS if player != holder)
        self._animals[animal].at = _pad([*NAMES].index(animal))
        yield Beat(0.5, ((_pad_line(animal, "DOWN"), 0),))
        self._take(rival, animal)
        yield Beat(4, ((_pad_line(animal, "UP"), 0.1), (_buzz(rival), 0)), foul=True)

    def _clear(self) -> Iterator[Beat]:
        lines = [(_pad_line(animal, "DOWN"), 0.01) for animal in self._position.held]
        lines.append((f"HOLD {_PLAYERS.index(self._position.next_farmer) + 1}", 0))
        for n, animal in enumerate(self._animals.values()):
            animal.at = _pad(n)
        yield Beat(0.35, tuple(lines), actions=self._did({"do": "end-round"}))

    def _take(self, player: str, animal: str) -> None:
        x, y = _IN_FRONT[_PLAYERS.index(player)]
        self._animals[animal].at = x + 52 * [*self._position.held.values()].count(player), y

    def _did(self, line: dict[str, Any]) -> int:
        self._match = self._match.apply(records.parse_action(line, self._match))
        self._actions += 1
        return self._actions


def _pad(n: int) -> Point:
    return WIDTH / 2 + 340 * cos(n * pi / 3), HEIGHT / 2 + 290 * sin(n * pi / 3)


def _pad_line(animal: str, way: str) -> str:
    return f"PAD {[*NAMES].index(animal) + 1} {way}"


def _buzz(player: str) -> str:
    return f"BUZZ {_PLAYERS.index(player) + 1}"
