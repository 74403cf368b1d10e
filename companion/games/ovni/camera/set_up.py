"""What an Ovni table still lacks of its opening position."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from basics.text import t, tn
from basics.typed import fold
from companion.engine.opening import (
    Lack,
    Opening,
    Stage,
    ZoneAndKind,
    lacks_of,
    still_lying,
    take_inventory,
)
from companion.games.ovni.camera import names
from companion.games.ovni.camera.areas import ON_A_CARD
from companion.games.ovni.camera.comparison import Comparison
from companion.games.ovni.camera.mismatches import piece_name, place_name
from companion.games.ovni.camera.names import AREA_ZONES, CITY_ZONES, family, homes
from companion.games.ovni.camera.picks import STARTING_ALIENS
from companion.games.ovni.rules.pieces import DUMMY
from companion.games.ovni.rules.position import Position
from vision.sighting import Token

HALF_LAID = 4  # pieces that the cities lack


def stage(position: Position) -> Stage:
    if position.dealt or position.round.number > 1:
        return "playing"
    return "opening" if position.phase == "deal" else "choosing"


def opening(table: Comparison, last: Opening) -> Opening:
    position = table.position
    tokens = [token for token in table.tokens if not token.sure or _counts(token.zone, token.kind)]
    found = take_inventory(_any_colours(table), tokens)
    # Which colour goes where is guessed from the board, so it is no use while that is half laid.
    if table.planets and not (position.phase == "lay-out" and found.missing.total() > HALF_LAID):
        wanted = Counter(slot[:2] for slot in table.expected.elements() if _counts(*slot[:2]))
        found = take_inventory(wanted, tokens)
    dealt = [token for token in found.surplus if token.zone in AREA_ZONES]
    rest = _less_choices(position, [token for token in found.surplus if token not in dealt])
    found = replace(found, surplus=rest)
    lacks = [*lacks_of(found, partial(place_name, position), piece_name), *_areas(position, dealt)]
    lacks += _aliens(table)
    if not (table.planets or found.missing):
        lacks.append(Lack(t("I cannot tell whose UFOs are whose. Put yours on your board.")))
    aliens = (tok for tok in tokens if tok.zone in homes(position) and family(tok) == "alien")
    if old := still_lying(aliens, last.left_over) if stage(position) == "choosing" else ():
        what = tn(
            "Take {n} alien off the boards that is left over.",
            "Take {n} aliens off the boards that are left over.",
            len(old),
        )
        lacks.insert(0, Lack(what))
    tidy = not old and (not rest or found.misread)
    return Opening(tuple(lacks), found.off + len(dealt), found.spare, tidy, left_over=old)


def _any_colours(table: Comparison) -> Counter[ZoneAndKind]:
    """What the cities should hold, whoever plays which planet."""
    wanted = Counter((zone, "human") for zone in CITY_ZONES)
    for held in table.laid.held.values():
        wanted.update({(f"city {city}", "ufo"): n for city, n in held.ufos.items()})
        wanted.update((f"city {city}", "mapping") for city in held.mapped)
    return wanted


def _counts(zone: str | None, kind: str) -> bool:
    """A board also holds its owner's supplies, and an alien card counts by the aliens on it."""
    if zone is None or zone in CITY_ZONES:
        return True
    if zone in AREA_ZONES:
        return kind != names.CARD
    return kind.partition(" ")[0] in ("alien", "human")


def _less_choices(position: Position, surplus: list[Token]) -> list[Token]:
    """Starting aliens that the record has yet to take in are no surplus."""
    for colour, held in position.held.items() if stage(position) == "choosing" else ():
        able = colour not in position.abilities or position.has(colour, "three-aliens")
        room = STARTING_ALIENS + (able and colour != DUMMY) - sum(held.aliens.values())
        own = [tok for tok in surplus if tok.zone == fold(colour) and family(tok) == "alien"]
        if len(own) <= room:
            surplus = [token for token in surplus if token not in own]
    return surplus


def _aliens(table: Comparison) -> Iterator[Lack]:
    position, who = table.position, table.position.mover
    if position.phase == "aliens":
        due = STARTING_ALIENS + position.has(who, "three-aliens")
        n = sum(token.zone == fold(who) and family(token) == "alien" for token in table.tokens)
        if n < due:
            what = t(
                "Starting aliens on the board of {name}: I see {n} of {due}", name=who, n=n, due=due
            )
            yield Lack(what)
    elif position.phase == "dummy-start":
        yield Lack(t("An alien from {name} on the dummy’s board", name=who))


def _areas(position: Position, surplus: list[Token]) -> Iterator[Lack]:
    """One card in an area may have been dealt early. A command that is then laid shows so."""
    zones = Counter(token.zone or "" for token in surplus)
    if zones:
        cards = all(family(tok) == "alien" for tok in surplus) and max(zones.values()) <= ON_A_CARD
        places = tuple(place_name(position, zone) for zone in sorted(zones))
        yield Lack(t("Keep these empty until the first deal: {places}", places=places), cards)
