"""Simulated players of UFO Farmer. Nothing is tapped: the camera has to follow it all."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import dist

from companion.engine.actions import Action
from companion.engine.match import Match
from companion.engine.players import clockwise
from companion.games.ufo_farmer.rules.actions import Capture, Cover, Keep, Reveal, SetBase
from companion.games.ufo_farmer.rules.pieces import (
    ANIMALS,
    SHIPS,
    SHIPS_EACH,
    Animal,
    prizes,
    starting_animals,
)
from companion.play.questions import Question
from companion.simulator.scene import HEIGHT, SHIP, WIDTH, Point, Rectangle, Scene, Thing
from companion.simulator.script import OFF_TABLE, Beat, Errand, Planted, Progress, Script

FOULS = ("set-up", "turn", "grab", "spare", "greedy", "too-many", "too-few", "wolf", "missing")

_FIELD = (320, 30, 960, 690)
_PITCH = 76  # pixels between animals on the field
_NOTICED = 6.0  # seconds for which a miscount is left on the table


class UfoScript(Script):
    """Messy players move at once, pile their prizes, fidget, and take moves back."""

    shoulders = ((-60, 0), (WIDTH + 60, 0), (WIDTH + 60, HEIGHT), (-60, HEIGHT))

    def __init__(
        self,
        players: tuple[str, ...] = ("Red", "Blue"),
        seed: int = 1,
        messy: bool = False,
        fouls: Sequence[str] = ("turn",),
    ) -> None:
        header = {"game": "ufo-farmer", "players": players, "options": {"scoring": "advanced"}}
        super().__init__(header, seed, messy, fouls)
        self._each = SHIPS_EACH[len(players)]
        mats: dict[str, Rectangle] = {"field": _FIELD}
        for seat, player in enumerate(players):
            left, top = (10, 980, 980, 10)[seat], (10, 10, 370, 370)[seat]
            mats[player.lower()] = left, top, left + 290, top + 130
            mats[f"{player.lower()}/base"] = left, top + 138, left + 290, top + 342
        self.scene = Scene(mats)
        self.bases: dict[str, list[Thing]] = {player: [] for player in players}
        kinds = [*starting_animals(len(players)).elements()]
        self._animals = self._scattered(kinds)
        self._ships = {
            p: [Thing("ship", self._place(p, n, 0)) for n in range(self._each)] for p in players
        }
        self.scene.things = [*self._animals, *(s for ships in self._ships.values() for s in ships)]
        self._pilers = {player for player in players if self._sometimes(0.5)}

    def lesson(self) -> Scene:
        return Scene(self.scene.mats, self._scattered([*ANIMALS, "ship"] * 4))

    def box(self) -> list[Thing]:
        kinds = [*starting_animals(4).elements(), *["ship"] * SHIPS]
        return [Thing(kind, OFF_TABLE) for kind in kinds]

    def progress(self, match: Match) -> Progress:
        turns = match.position.turns.values()
        moves = sum(t.covered + t.captured + bool(t.revealed) + (t.kept is not None) for t in turns)
        return match.position.round, moves

    def answer(self, question: Question, match: Match) -> int:
        """Players can count what is in a base, whatever else the record has wrong."""
        for pick, answer in enumerate(question.rows[0].answers):
            for action in answer.actions:
                if isinstance(action, SetBase):
                    base = self.match.position.bases[action.player]
                    if base.count(action.animal) == action.count:
                        return pick
        return super().answer(question, match)

    def play(self) -> Iterator[Beat]:
        yield Beat(1.5)
        if self._plants("set-up", 1):  # an animal goes back in the box, once the table was right
            boxed = [(self._animals[0], OFF_TABLE)]
            yield from self._offend(Planted("set-up", self._players[0]), boxed, _NOTICED)
        while not self.match.over:
            order = clockwise(self._players, self.match.position.starter)
            under: dict[Thing, Thing] = {}
            yield from self._cover(order, under)
            numbers = {ship: number for number, ship in enumerate(under, 1)}
            hauls = {player: self._haul(under) for player in order}
            yield from self._capture(order, hauls, numbers)
            yield from self._reveal({p: [animal for _, animal in hauls[p]] for p in order})

    def _cover(self, order: Sequence[str], under: dict[Thing, Thing]) -> Iterator[Beat]:
        free = self._random.sample(self._animals, len(self._animals))
        moves: list[tuple[Errand, Action]] = []
        rush = self._rush()
        for index, (n, player) in enumerate(product(range(self._each), order)):
            ship, rival = self._ships[player][n], order[(index + 1) % len(order)]
            if not moves:
                yield from self._fidget(free)
                if index >= len(order) and player != order[-1] and self._plants("turn"):
                    early = [(self._ships[rival][n], free[-1].at)]
                    yield from self._offend(Planted("turn", rival), early, 4)
                elif index and self._plants("missing", 0.05):
                    pocketed = [(free[-1], OFF_TABLE)]
                    yield from self._offend(Planted("missing", rival), pocketed, _NOTICED)
                elif self._sometimes(0.01):
                    yield from self._second_thoughts(player, [(ship, free[0].at)])
            under[ship] = animal = free.pop()
            moves.append(
                ((player, [(ship, animal.at)]), Cover(player, index + 1, _species(animal)))
            )
            if len(moves) >= rush or len(under) == self._each * len(order):
                yield from self._together(moves)
                moves, rush = [], self._rush()
        if free and self._plants("spare"):
            self.scene.things.append(spare := Thing("ship", OFF_TABLE))
            yield from self._offend(Planted("too-many-ships", order[0]), [(spare, free[0].at)])

    def _capture(
        self,
        order: Sequence[str],
        hauls: dict[str, list[tuple[Thing, Thing]]],
        numbers: dict[Thing, int],
    ) -> Iterator[Beat]:
        moves: list[tuple[Errand, Action]] = []
        rush, turns = self._rush(), [*product(range(self._each), order)]
        for index, (n, player) in enumerate(turns):
            ship, animal = hauls[player][n]
            later, last = order[(index + 1) % len(order)], hauls[order[-1]][-1][::-1]
            if not moves and index == len(turns) - 1 and self._plants("greedy"):
                place = self._place(order[0], 0, 1)
                yield from self._offend(Planted("phase", order[0]), [(t, place) for t in last])
            elif not moves and player != order[-1] and self._plants("grab", 0.1):
                place = self._place(later, n, 0)
                yield from self._offend(Planted("turn", later), [(t, place) for t in last])
            elif not moves and self._sometimes(0.01):
                yield from self._second_thoughts(
                    player, [(t, self._place(player, n, 0)) for t in last]
                )
            self._ships[player][n], place = ship, self._place(player, n, 0)
            errand = player, [(animal, place), (ship, place)]
            moves.append((errand, Capture(player, numbers[ship])))
            if len(moves) >= rush or index == len(turns) - 1:
                yield from self._together(moves)
                moves, rush = [], self._rush()

    def _reveal(self, hauls: dict[str, list[Thing]]) -> Iterator[Beat]:
        lifts = {
            p: (p, [(animal, self._place(p, n, 1)) for n, animal in enumerate(haul[:3])])
            for p, haul in hauls.items()
        }
        at_once = self._sometimes(0.2)
        if at_once:
            yield from self._reach(*lifts.values())
            yield Beat(self._random.choice((0.1, 1.0, 1.0)))
        errands: list[Errand] = []
        for player, haul in hauls.items():
            self._did(Reveal(player, tuple(map(_species, haul[:3]))))
            if not at_once:
                yield from self._reach(lifts[player])
                yield from self._pause()
            kinds = self._random.choice(prizes(tuple(map(_species, haul[:3]))))
            won = [animal for animal in haul[:3] if animal.kind in kinds][: len(kinds)]
            taken = [at for _, moves in errands for _, at in moves]
            places = dict(zip(haul, self._free_places(len(haul), taken), strict=True))
            if not at_once:
                yield from self._wrong_prize(player, haul[:3], won, places)
            for prize in won:
                places[prize] = self._shelf(player, prize)
                self._animals.remove(prize)
                self.bases[player].append(prize)
            errands.append((player, [*places.items()]))
            if not at_once:
                yield from self._reach(errands.pop())
            self._did(Keep(player, kinds))
            if not at_once:
                self.planted = None
                yield from self._pause()
        if at_once:
            yield from self._reach(*errands)
            yield from self._pause()

    def _wrong_prize(
        self, player: str, shown: list[Thing], won: list[Thing], places: dict[Thing, Point]
    ) -> Iterator[Beat]:
        """The animals are left wrong: the right move, which follows, puts them right."""
        wolves = [animal for animal in shown if animal.kind == "wolf"]
        others = [animal for animal in shown if animal not in won and animal not in wolves]
        if wolves and self._plants("wolf", 0.7):
            rule, kept = "wolf", wolves[:1]
        elif others and self._plants("too-many"):
            rule, kept = "too-many", [*won, others[0]]
        elif won and self._plants("too-few"):
            rule, kept = "too-few", []
        else:
            return
        wrong = dict(places)
        for animal in kept:
            wrong[animal] = self._shelf(player, animal)
            self.bases[player].append(animal)
        del self.bases[player][len(self.bases[player]) - len(kept) :]
        self.planted = Planted(rule, player)
        yield from self._reach((player, [*wrong.items()]))
        yield Beat(_NOTICED, foul=self.planted)

    def _second_thoughts(self, player: str, moves: list[tuple[Thing, Point]]) -> Iterator[Beat]:
        back = [(thing, thing.at) for thing, _ in moves]
        for errand in (moves, back):
            yield from self._reach((player, errand))
            yield Beat(self._random.uniform(0.6, 2.5))

    def _rush(self) -> int:
        """How many moves are made before the hands next leave the table."""
        if self._sometimes(0.02):
            return self._each * len(self._players)
        return self._random.randint(2, len(self._players)) if self._sometimes(0.15) else 1

    def _together(self, moves: list[tuple[Errand, Action]]) -> Iterator[Beat]:
        if len(moves) > 1 and self._sometimes(0.2):
            self.scene.arms.append(self._sleeve())
        for start in range(0, len(moves), len(self._players)):
            errands, actions = zip(*moves[start : start + len(self._players)], strict=True)
            yield from self._reach(*errands)
            self._did(*actions)
        self.scene.arms.clear()
        yield from self._pause()

    def _haul(self, under: dict[Thing, Thing]) -> list[tuple[Thing, Thing]]:
        """These players mostly remember well, which keeps the game short."""
        three = max(
            [tuple(self._random.sample([*under], 3))]
            if self._sometimes(0.2)
            else combinations(under, 3),
            key=lambda ships: len(prizes(tuple(_species(under[ship]) for ship in ships))[0]),
        )
        haul = [(ship, under.pop(ship)) for ship in three]
        return haul + [under.popitem() for _ in range(self._each - 3)]

    def _place(self, player: str, column: int, row: int) -> Point:
        left, top, _, _ = self.scene.mats[player.lower()]
        return left + 40 + 70 * column, top + 36 + 62 * row

    def _shelf(self, player: str, prize: Thing) -> Point:
        """Where a prize goes: beside the others, or on one of two piles."""
        left, top, _, _ = self.scene.mats[f"{player.lower()}/base"]
        if player in self._pilers:
            pile, wobble = ANIMALS.index(_species(prize)) % 2, self._random.uniform
            return left + 90 + 110 * pile + wobble(-3, 3), top + 100 + wobble(-3, 3)
        row, column = divmod(len(self.bases[player]), 6)
        return left + 26 + 48 * column, top + 28 + 49 * (row % 4)

    def _scattered(self, kinds: Sequence[str]) -> list[Thing]:
        places = self._random.sample(self._grid(), len(kinds))
        turn = self._random.randrange
        return [Thing(kind, at, turn(360)) for kind, at in zip(kinds, places, strict=True)]

    def _free_places(self, count: int, taken: list[Point]) -> list[Point]:
        taken = [*taken, *(thing.at for thing in self.scene.things)]
        grid = self._random.sample(self._grid(), 64)
        if self._sometimes(0.15):
            edge = self._random.choice(_FIELD[::2]) + self._random.uniform(-6, 6)
            grid.insert(0, (edge, self._random.uniform(60, 660)))
        places: list[Point] = []
        for at in grid:
            places += [at] if all(dist(at, other) > SHIP for other in (*taken, *places)) else []
        return places[:count]

    def _grid(self) -> list[Point]:
        wobble, (left, top, _, _) = self._random.uniform, _FIELD
        return [
            (left + 54 + x * _PITCH + wobble(-7, 7), top + 64 + y * _PITCH + wobble(-7, 7))
            for x, y in product(range(8), repeat=2)
        ]


def _species(token: Thing) -> Animal:
    return next(animal for animal in ANIMALS if animal == token.kind)
