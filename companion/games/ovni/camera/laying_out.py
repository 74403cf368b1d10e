"""The board at set-up, and the humans that are put on it."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from companion.games.ovni.camera.look import Look, Step
from companion.games.ovni.camera.names import ALIEN_KINDS, CITY_ZONES, HUMAN_KINDS, family, homes
from companion.games.ovni.rules import moves
from companion.games.ovni.rules.actions import LayOut, SetHuman
from companion.games.ovni.rules.humans import unaccounted
from companion.games.ovni.rules.pieces import CITIES, HUMANS, Human

OVERLOOKED = 2  # pieces that the camera may have missed, if the players have gone on


def begun(look: Look) -> bool:
    """Whether somebody has taken their starting aliens."""
    boards = homes(look.position)
    return sum(t.sure and t.zone in boards and t.kind in ALIEN_KINDS for t in look.tokens) > 1


def board(look: Look) -> Iterator[Step]:
    """Every city has its UFOs and a human, or pieces that may be those."""
    found = Counter(link.slot for link in look.at_rest.links)
    unseen = sum(n for (zone, _), n in (look.missing - found).items() if zone in CITY_ZONES)
    if unseen > (OVERLOOKED if begun(look) else 0) or not look.clear(*CITY_ZONES):
        return
    step = look.step(_two_of_each(look) or LayOut())
    ledger = look.settled(look.at_rest)
    # Starting aliens that were taken while the board was being laid are still news.
    pins = {token: slot for token, slot in ledger.pins.items() if token.kind not in ALIEN_KINDS}
    memory = replace(step.memory, planets=look.planets, ledger=replace(ledger, pins=pins))
    yield replace(step, memory=memory)


def _two_of_each(look: Look) -> LayOut | None:
    """The count bears out doubtful readings, and names the last colour, as grey beside white."""
    humans = _humans(look)
    left = Counter([*HUMANS] * 2) - Counter(humans.values())
    guesses = {city: kind for city, kind in _humans(look, False).items() if city not in humans}
    for city, kind in guesses.items():
        if [*guesses.values()].count(kind) <= left[kind]:
            humans[city] = kind
    last = [*(Counter([*HUMANS] * 2) - Counter(humans.values()))]
    if len(last) > 1:
        return None
    action = LayOut(tuple(humans.get(city) or last[0] for city in CITIES))
    return None if moves.check(look.position, action) else action


def new_humans(look: Look) -> Iterator[Step]:
    position = look.position
    if position.phase in ("abilities", "deal", "command") and "unknown" in position.humans.values():
        for city, kind in _humans(look).items():
            if position.humans.get(city) == "unknown" and unaccounted(position, kind) > 0:
                yield look.step(SetHuman(city, kind))


def _humans(look: Look, sure: bool = True) -> dict[int, Human]:
    """Of the cities that show one human and no other."""
    seen = [token for token in look.tokens if token.zone in CITY_ZONES and family(token) == "human"]
    each = Counter(zone for token in seen for zone in (token.zone, token.beside))
    return {
        CITY_ZONES[token.zone]: HUMAN_KINDS[token.kind]
        for token in seen
        if token.zone and token.sure == sure and each[token.zone] == 1 and look.clear(token.zone)
    }
