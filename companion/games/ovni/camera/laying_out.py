"""The board at set-up, and the humans that are put on it."""

from collections import Counter
from collections.abc import Iterator

from companion.engine import costs
from companion.games.ovni.camera.comparison import Comparison, Memory, Step
from companion.games.ovni.camera.names import ALIEN_KINDS, CITY_ZONES, HUMAN_KINDS
from companion.games.ovni.rules import moves
from companion.games.ovni.rules.actions import LayOut, SetHuman
from companion.games.ovni.rules.humans import unaccounted
from companion.games.ovni.rules.pieces import CITIES, HUMANS, Human

OVERLOOKED = 2  # pieces that the camera may have missed, if the players have gone on


def begun(table: Comparison) -> bool:
    """True once somebody has taken their starting aliens."""
    return sum(t.sure and t.zone in table.homes and t.kind in ALIEN_KINDS for t in table.tokens) > 1


def board(table: Comparison) -> Iterator[Step]:
    """Every city has its UFOs and a human, or tokens that may be those."""
    unseen = sum(slot.zone in CITY_ZONES for slot in table.matching.empty)
    if unseen <= (OVERLOOKED if begun(table) else 0) and table.clear(*CITY_ZONES):
        yield Step(_two_of_each(table) or LayOut(), Memory(table.planets), cost=costs.EVIDENT)


def new_human(table: Comparison) -> list[Step]:
    """One human whom the record does not know, and who is surely read."""
    position = table.position
    if position.phase in ("abilities", "deal", "command") and "unknown" in position.humans.values():
        for city, kind in _humans(table, sure=True).items():
            if position.humans.get(city) == "unknown" and unaccounted(position, kind) > 0:
                return [table.step(SetHuman(city, kind), costs.EVIDENT)]
    return []


def _two_of_each(table: Comparison) -> LayOut | None:
    """Two humans of each colour start in the cities. That settles doubtful and missing ones."""
    humans, guesses = _humans(table, sure=True), _humans(table, sure=False)
    left = Counter([*HUMANS] * 2) - Counter(humans.values())
    guessed = Counter(guesses.values())
    humans |= {city: kind for city, kind in guesses.items() if guessed[kind] <= left[kind]}
    last = [*(Counter([*HUMANS] * 2) - Counter(humans.values()))]
    if len(last) > 1:
        return None
    action = LayOut(tuple(humans.get(city) or last[0] for city in CITIES))
    return None if moves.check(table.position, action) else action


def _humans(table: Comparison, sure: bool) -> dict[int, Human]:
    """Of the cities that show one human and no other."""
    seen = [t for t in table.tokens if t.zone in CITY_ZONES and t.kind in HUMAN_KINDS]
    each = Counter(zone for token in seen for zone in (token.zone, token.beside))
    return {
        CITY_ZONES[token.zone]: HUMAN_KINDS[token.kind]
        for token in seen
        if token.zone and token.sure == sure and each[token.zone] == 1 and table.clear(token.zone)
    }
