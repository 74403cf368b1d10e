"""What anyone may know of a game of UFO Farmer. It is built up from public facts alone."""

from msgspec import Struct

from basics.text import Text
from companion.games.ufo_farmer.rules.pieces import ANIMALS, NAMES, PRIZES, Animal
from companion.games.ufo_farmer.rules.position import Position


class Herd(Struct, frozen=True):
    animal: Animal
    name: Text
    count: int


class Seat(Struct, frozen=True):
    base: tuple[Herd, ...]
    empty_ships: int
    full_ships: int
    revealed: tuple[Animal, ...]


class View(Struct, frozen=True):
    round: int
    starter: str
    field: tuple[Herd, ...]
    """Covered animals included: a count of those face up would say what the ships hide."""
    ships_on_table: int
    fleet: int
    seats: dict[str, Seat]


def view(position: Position) -> View:
    seats = {
        player: Seat(
            tuple(Herd(a, NAMES[a], position.bases[player].count(a)) for a in PRIZES),
            0 if player in position.left else position.ships_each - turn.covered,
            0 if turn.revealed else turn.captured,
            turn.revealed,
        )
        for player, turn in position.turns.items()
    }
    field = tuple(Herd(animal, NAMES[animal], position.table[animal]) for animal in ANIMALS)
    on_table = len(position.ships_on_table)
    return View(position.round, position.starter, field, on_table, position.fleet, seats)
