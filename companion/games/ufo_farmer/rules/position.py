"""Where a game of UFO Farmer stands, and how each action moves it on."""

from __future__ import annotations

from collections import Counter
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.actions import Action
from companion.engine.leaving import Leave, first_playing, next_playing
from companion.engine.players import clockwise
from companion.games.ufo_farmer.rules.actions import (
    Capture,
    Cover,
    Keep,
    RestartRound,
    Reveal,
    Scoring,
    SetBase,
    Settle,
)
from companion.games.ufo_farmer.rules.pieces import SHIPS, SHIPS_EACH, Animal, starting_animals

Phase: TypeAlias = Literal["cover", "capture", "reveal", "keep", "over"]

GUIDE_STEPS = 4  # in a round: cover, capture, reveal, and the end test


class Ship(Struct, frozen=True):
    number: int
    animal: Animal | None
    """Secret. `None` when nobody saw it."""
    holder: str | None = None


class Turn(Struct, frozen=True):
    """What one player has done this round."""

    covered: int = 0
    captured: int = 0
    revealed: tuple[Animal, ...] = ()
    kept: tuple[Animal, ...] | None = None


class Position(Struct, frozen=True):
    players: tuple[str, ...]
    scoring: Scoring
    bases: dict[str, tuple[Animal, ...]]
    starter: str
    turns: dict[str, Turn]
    ships: tuple[Ship, ...] = ()
    round: int = 1
    called_off: bool = False
    """A correction has shown that too few animals were left for this round to begin."""
    left: tuple[str, ...] = ()
    """The players who have left. Their bases count, and their turns stay empty."""
    guide_step: int | None = None
    """How far the guide has come, once moves are no longer followed."""

    @property
    def playing(self) -> tuple[str, ...]:
        return tuple(player for player in self.players if player not in self.left)

    @property
    def order(self) -> tuple[str, ...]:
        """Those who are playing, from the starter."""
        return tuple(p for p in clockwise(self.players, self.starter) if p not in self.left)

    @property
    def between_rounds(self) -> bool:
        return all(turn == Turn() for turn in self.turns.values())

    @property
    def ships_each(self) -> int:
        return SHIPS_EACH[len(self.players)]

    @property
    def fleet(self) -> int:
        return self.ships_each * len(self.playing)

    @property
    def table(self) -> Counter[Animal]:
        """The animals in no base, covered or not."""
        kept = Counter(animal for base in self.bases.values() for animal in base)
        return starting_animals(len(self.players)) - kept

    @property
    def table_at_start(self) -> Counter[Animal]:
        """The animals that this round's ships could cover."""
        return self.table + Counter(a for turn in self.turns.values() for a in turn.kept or ())

    @property
    def free_ships(self) -> list[int]:
        return sorted(set(range(1, SHIPS + 1)) - {ship.number for ship in self.ships})

    @property
    def ships_on_table(self) -> list[int]:
        return [ship.number for ship in self.ships if ship.holder is None]

    @property
    def phase(self) -> Phase:
        return self.awaited[0]

    @property
    def awaited(self) -> tuple[Phase, str]:
        """The phase, and whose move it is: the first from the starter who is furthest behind."""
        order, turns = self.order, self.turns
        if self.called_off or (self.between_rounds and self.table.total() < self.fleet):
            return "over", self.starter
        if turns[who := min(order, key=lambda p: turns[p].covered)].covered < self.ships_each:
            return "cover", who
        if turns[who := min(order, key=lambda p: turns[p].captured)].captured < self.ships_each:
            return "capture", who
        who = next(p for p in order if turns[p].kept is None)
        return ("keep" if turns[who].revealed else "reveal"), who

    def uncovered(self, animal: Animal) -> int:
        """How many may still lie face up."""
        return self.table[animal] - sum(ship.animal == animal for ship in self.ships)

    def known_under(self, player: str | None) -> Counter[Animal]:
        return Counter(ship.animal for ship in self.ships if ship.holder == player and ship.animal)


def set_up(players: tuple[str, ...], scoring: Scoring) -> Position:
    bases: dict[str, tuple[Animal, ...]] = dict.fromkeys(players, ())
    return Position(players, scoring, bases, players[0], dict.fromkeys(players, Turn()))


def apply(position: Position, action: Action) -> Position:
    match action:
        case Cover(player):
            ships = (*position.ships, Ship(action.ship, action.animal))
            covered = position.turns[player].covered + 1
            return _turned(replace(position, ships=ships), player, covered=covered)
        case Capture(player):
            ships = tuple(_taken(ship, action) for ship in position.ships)
            captured = position.turns[player].captured + 1
            return _turned(replace(position, ships=ships), player, captured=captured)
        case Reveal(player):
            position = unwatched(position) if action.unwatched else position
            return _turned(position, player, revealed=tuple(sorted(action.animals)))
        case Keep(player):
            position = _based(position, player, (*position.bases[player], *action.animals))
            kept = (*(position.turns[player].kept or ()), *sorted(action.animals))
            revealed = tuple(sorted(action.revealed or position.turns[player].revealed))
            position = _turned(position, player, kept=kept, revealed=revealed)
            if any(position.turns[p].kept is None for p in position.playing):
                return position
            return _next_round(position)
        case Settle(prizes):
            for player, prize in prizes.items():
                position = _based(position, player, (*position.bases[player], *prize))
            return _next_round(position)
        case SetBase(player):
            others = tuple(a for a in position.bases[player] if a != action.animal)
            position = _based(position, player, others + (action.animal,) * action.count)
            unrevealed = not any(turn.revealed for turn in position.turns.values())
            too_few = position.table.total() < position.fleet
            return replace(position, called_off=bool(position.ships) and unrevealed and too_few)
        case RestartRound(player):
            return _restarted(position, player)
        case Leave(player):
            position = replace(position, left=(*position.left, player))
            if (position.guide_step or 0) % GUIDE_STEPS:
                return position  # the guide passes the starting marker on when this round ends
            return replace(position, starter=first_playing(position, position.starter))
    raise TypeError(action)


def unwatched(position: Position) -> Position:
    """Every ship covered and captured, and nothing known of what lies under them."""
    each = position.ships_each
    turns = {p: replace(position.turns[p], covered=each, captured=each) for p in position.playing}
    return replace(position, ships=(), turns=position.turns | turns)


def _taken(ship: Ship, capture: Capture) -> Ship:
    if ship.number != capture.ship:
        return ship
    return Ship(ship.number, None if capture.unsure else ship.animal, capture.player)


def _turned(position: Position, player: str, **changes: Any) -> Position:
    turn = replace(position.turns[player], **changes)
    return replace(position, turns={**position.turns, player: turn})


def _based(position: Position, player: str, animals: tuple[Animal, ...]) -> Position:
    return replace(position, bases={**position.bases, player: tuple(sorted(animals))})


def _next_round(position: Position) -> Position:
    position = replace(position, round=position.round + 1)
    return _restarted(position, next_playing(position, position.starter))


def _restarted(position: Position, starter: str) -> Position:
    turns = dict.fromkeys(position.players, Turn())
    return replace(position, starter=starter, turns=turns, ships=(), called_off=False)
