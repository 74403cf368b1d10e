"""Simulated players of the capture game. Nothing is tapped; tidy ones have pads and buzzers too."""

import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import product
from math import cos, dist, pi, sin

from companion.engine.actions import Action, Overrule
from companion.engine.match import Match
from companion.games.reflex_capture.rules.actions import (
    NAMES,
    Capture,
    Card,
    Draw,
    EndRound,
    Forfeit,
    Reread,
    Roll,
)
from companion.games.reflex_capture.rules.position import Position
from companion.play.questions import Question
from companion.simulator.scene import DIE, HEIGHT, TOKEN, WIDTH, Point, Rectangle, Scene, Thing
from companion.simulator.script import OFF_TABLE, STEP, Beat, Errand, Planted, Progress, Script

FOULS = ("false-start", "already-held", "penalty-unpaid") * 2

_CIRCLE, _DICE = (325, 30, 955, 690), (415, 150, 865, 570)
_SLOTS = [(490.0 + 100 * x, 228.0 + 132 * y) for y, x in product((1, 0, 2), (1, 2, 0, 3))]
_ANIMAL, _DIE = 60 / TOKEN, 23 / DIE  # 45 mm and 16 mm, as a 1080p webcam sees an 80 cm table
_STAGES = ("forfeit", "draw", "roll", "capture", "over")


class CaptureScript(Script):
    """Messy players scatter the dice, grab wrong animals, overlook right ones, and fidget."""

    shoulders = ((-60, 0), (WIDTH + 60, 0), (WIDTH + 60, HEIGHT), (-60, HEIGHT))

    def __init__(
        self,
        players: tuple[str, ...] = ("Red", "Blue", "Green"),
        seed: int = 1,
        messy: bool = False,
        fouls: Sequence[str] = ("already-held",),
    ) -> None:
        super().__init__({"game": "reflex-capture", "players": players}, seed, messy, fouls)
        box = files("companion.games.reflex_capture").joinpath("box.toml").read_text("utf-8")
        faces = tomllib.loads(box)["cards"].items()
        self._deck = [Card(animal, *dice) for animal, own in faces for dice in own]
        self._random.shuffle(self._deck)
        self._cards = {card: Thing(_face(card), OFF_TABLE) for card in self._deck}
        self._animals = {a: Thing(a, _pad(a), self._random.randrange(360), _ANIMAL) for a in NAMES}
        self._dice = [Thing(f"{colour} 1", OFF_TABLE, 0, _DIE) for colour in ("white", "black")]
        mats: dict[str, Rectangle] = {"circle": _CIRCLE, "dice": _DICE}
        for seat, player in enumerate(players):
            left, top = (10, 975, 975, 10)[seat], (10, 10, 365, 365)[seat]
            mats[player.lower()] = left, top, left + 295, top + 345
        self.scene = Scene(mats, [*self._cards.values(), *self._animals.values(), *self._dice])

    @property
    def _position(self) -> Position:
        position: Position = self.match.position
        return position

    def box(self) -> list[Thing]:
        cards = [Thing(_face(card), OFF_TABLE) for card in sorted(self._cards)]
        return [*self._dice, *self._animals.values(), *cards]

    def progress(self, match: Match) -> Progress:
        position: Position = match.position
        moves = len(position.held) - sum(position.owed.values())
        return position.round, _STAGES.index(position.phase), moves

    def _upshot(self, match: Match) -> object:
        position: Position = match.position
        if position.phase == "capture" and position.round < self._position.round:
            position = match.apply(EndRound()).position  # its roll is past: only its outcome counts
        return position.round, position.phase, len(position.circle), position.counts, position.owed

    def answer(self, question: Question, match: Match) -> int:
        """Players own up to a draw that they made, even to a referee who has the score wrong."""
        answers, pick = question.rows[0].answers, super().answer(question, match)
        drew = [(Overrule(action),) for action in self.actions if isinstance(action, Draw)]
        owned = (n for n, answer in enumerate(answers) if answer.actions in drew)
        return next(owned, pick) if pick == len(answers) - 1 else pick

    def _truthful(self, action: Action) -> bool:
        circles = {card for match in self.history for card in match.position.circle}
        if isinstance(action, Reread):
            return action.face in circles
        if isinstance(action, Roll):
            return action.unseen or (action.white, action.black) == self._position.dice
        return not isinstance(action, Draw | Forfeit) or action.card in circles

    def play(self) -> Iterator[Beat]:
        yield Beat(1.5)
        while not self.match.over:
            if self._position.phase == "draw":
                yield from self._draw()
            yield from self._roll()
            yield from self._grab()
            yield from self._clear()
        yield Beat(2, progress=self.progress(self.match))

    def _draw(self) -> Iterator[Beat]:
        position = self._position
        if not self._deck:  # a tie-break
            self._deck = sorted(self._cards.keys() - position.circle)
            self._random.shuffle(self._deck)
            for card in self._deck:
                self._cards[card].at = OFF_TABLE
        yield from self._fidget(
            [*self._animals.values(), *map(self._cards.__getitem__, position.circle)]
        )
        card = self._deck.pop()
        yield from self._reach((position.farmer, [self._turned_up(card)]))
        self._did(Draw(position.farmer, card))
        yield from self._pause()

    def _roll(self) -> Iterator[Beat]:
        position, pips = self._position, self._random.randint
        if self._dice[0].at != OFF_TABLE:
            if self._plants("false-start", 0.15):
                player, animal = self._random.choice(self._players), self._random.choice([*NAMES])
                early = [(self._animals[animal], self._in_front(player, 0))]
                yield from self._offend(Planted("false-start", player), early)
            yield from self._reach((position.roller, [(die, OFF_TABLE) for die in self._dice]))
        white, black = pips(1, 6), pips(1, 6)
        if position.circle and not self.messy and self._random.random() < 0.5:
            white = position.circle[-1].white  # which keeps a demo lively
        for _ in range(2 if self.messy else 0):  # a live demo cannot promise that a pose is brief
            self._tumble(pips(1, 6), pips(1, 6))
            yield Beat(STEP)
        self._tumble(white, black)
        self._did(Roll(white, black))
        seconds = self._random.uniform(0.2, 0.7) if self.messy else 0.4
        yield Beat(seconds, progress=self.progress(self.match))

    def _grab(self) -> Iterator[Beat]:
        position, chance = self._position, self._random
        active = [
            c.animal for c in position.circle if position.dice and c.activated_by(*position.dice)
        ]
        wanted = [animal for animal in active if not self._sometimes(0.1)]
        wanted += [chance.choice([*NAMES])] if self._sometimes(0.2) else []
        takers = {animal: chance.choice(position.racers) for animal in wanted}
        errands: list[Errand] = []
        for animal, player in takers.items():
            place = self._in_front(player, [*self._position.held.values()].count(player))
            errands.append((player, [(self._animals[animal], place)]))
            self._did(Capture(player, animal))
            if not self.messy:
                rival = chance.choice([p for p in position.racers if p != player])
                late = 0.1 - chance.uniform(0.004, 0.09)
                yield Beat(
                    0,
                    (
                        (_pad_line(animal, "UP"), 0.16),
                        (self._buzz(player), 0.1),
                        (self._buzz(rival), late),
                    ),
                )
                yield from self._reach(errands.pop())
                yield from self._pause()
        if errands:
            for step, beat in enumerate(self._reach(*errands)):
                if step == 1 and self._sometimes(0.6):
                    self._tumble(chance.randint(1, 6), chance.randint(1, 6))
                yield beat
            yield from self._pause()
        if takers and position.round > 2 and self._plants("already-held", 0.2):
            animal, holder = next(iter(takers.items()))
            rival = next(player for player in position.racers if player != holder)
            snatched = [(self._animals[animal], self._in_front(rival, 5))]
            yield from self._offend(Planted("already-held", rival), snatched, 4)

    def _clear(self) -> Iterator[Beat]:
        held, after = self._position.held, self.match.apply(EndRound())
        won: dict[str, tuple[Card, ...]] = after.position.last.won
        errands = [
            (p, [(self._cards[card], self._pile(p))]) for p, own in won.items() for card in own
        ]
        errands += [(player, [(self._animals[a], _pad(a))]) for a, player in held.items()]
        if errands:
            for beat in self._reach(*errands):
                yield beat
                for card in (card for own in won.values() for card in own):
                    self._cards[card].kind = "back"
            lines = () if self.messy else tuple((_pad_line(a, "DOWN"), 0.01) for a in held)
            yield Beat(self._random.uniform(0.4, 1) if self.messy else 0.3, lines)
        self._did(EndRound())
        while owed := self._position.owed:
            farmer = self._position.farmer
            if self._deck and self._plants("penalty-unpaid", 0.7):
                drawn = [self._turned_up(self._deck[-1])]
                yield from self._offend(Planted("penalty-unpaid", farmer), drawn)
            player = next(iter(owed))
            card = self._random.choice([c for c in self._position.forfeitable(player) if c])
            yield from self._reach((player, [self._turned_up(card)]))
            self._did(Forfeit(player, card))
            yield from self._pause()

    def _turned_up(self, card: Card) -> tuple[Thing, Point]:
        thing, wobble = self._cards[card], self._random.uniform
        thing.kind, thing.at = _face(card), OFF_TABLE
        thing.angle = self._random.randint(-5, 5) + 180 * self._random.randrange(2)
        others = [other.at for other in (*self._cards.values(), *self._dice)]
        x, y = next((s for s in _SLOTS if all(dist(s, at) > 75 for at in others)), None) or max(
            _SLOTS, key=lambda slot: min(dist(slot, card.at) for card in self._cards.values())
        )
        return thing, (x + wobble(-2, 2), y + wobble(-2, 2))

    def _tumble(self, *values: int) -> None:
        left, top, right, bottom = _DICE
        for die, value in zip(self._dice, values, strict=True):
            on_a_card, wobble = self._sometimes(0.1), self._random.uniform
            cards = [] if on_a_card else [card.at for card in self._cards.values()]
            for _ in range(50):
                at = wobble(left + 20, right - 20), wobble(top + 20, bottom - 20)
                free = all(abs(at[0] - x) > 62 or abs(at[1] - y) > 80 for x, y in cards)
                if free and all(
                    dist(at, t.at) > 55 for t in (*self._dice, *self._animals.values())
                ):
                    break
            die.kind, die.at = f"{die.kind.split()[0]} {value}", at
            die.angle = self._random.randrange(90)
            self.scene.things.remove(die)
            self.scene.things.append(die)

    def _in_front(self, player: str, n: int) -> Point:
        left, top, _, _ = self.scene.mats[player.lower()]
        wobble = self._random.uniform
        return left + 60 + 85 * (n % 3) + wobble(-8, 8), top + 50 + 80 * (n // 3) + wobble(-8, 8)

    def _pile(self, player: str) -> Point:
        left, top, _, _ = self.scene.mats[player.lower()]
        return left + 70 + self._random.uniform(-4, 4), top + 265 + self._random.uniform(-4, 4)

    def _buzz(self, player: str) -> str:
        return f"BUZZ {self._players.index(player) + 1}"


def _face(card: Card) -> str:
    return f"{card.animal} card {card.white} {card.black}"


def _pad(animal: str) -> Point:
    turn = [*NAMES].index(animal) * pi / 3
    return WIDTH / 2 + 270 * cos(turn), HEIGHT / 2 + 320 * sin(turn)


def _pad_line(animal: str, way: str) -> str:
    return f"PAD {[*NAMES].index(animal) + 1} {way}"
