"""What the camera calls Ovni's pieces and zones, and whose colour is whose."""

from collections import Counter
from collections.abc import Iterable
from itertools import permutations

from basics.text import Text, t
from basics.typed import fold
from companion.engine.matcher import Slot
from companion.games.ovni.rules.pieces import (
    ALIENS,
    AREAS,
    CITIES,
    COMMANDS,
    DUMMY,
    HUMANS,
    PLANETS,
    Alien,
    Human,
    areas_in_play,
)
from companion.games.ovni.rules.position import Position
from vision.sighting import Token

ENERGY = "energy"
MARKER = "captured"
CARD = "trio"
CARDS = ENERGY, CARD

ALIEN_KINDS: dict[str, Alien] = {f"alien {kind}": kind for kind in ALIENS}
HUMAN_KINDS: dict[str, Human] = {f"human {kind}": kind for kind in HUMANS}
CITY_ZONES = {f"city {city}": city for city in CITIES}


def _kinds() -> dict[str, Text]:
    kinds = {k: t("alien: {kind}", kind=ALIENS[alien]) for k, alien in ALIEN_KINDS.items()}
    kinds |= {k: t("human: {kind}", kind=HUMANS[human]) for k, human in HUMAN_KINDS.items()}
    kinds |= {ENERGY: t("energy card, coloured side up"), MARKER: t("capture token")}
    kinds[CARD] = t("alien card, face up")
    for planet, name in PLANETS.items():
        kinds[f"ufo {planet}"] = t("UFO of {planet}", planet=name)
        kinds[f"mapping {planet}"] = t("mapping token of {planet}", planet=name)
        kinds[f"back {planet}"] = t("command of {planet}, face down", planet=name)
        for n in COMMANDS:
            kinds[f"command {planet} {n}"] = t("command {n} of {planet}", n=n, planet=name)
    return kinds


KINDS = _kinds()
COLOURS = tuple(
    (t("{planet}", planet=name), tuple(kind for kind in KINDS if planet in kind.split()))
    for planet, name in PLANETS.items()
)


def zones(players: tuple[str, ...]) -> dict[str, Text]:
    named = {zone: t("City {n}", n=city) for zone, city in CITY_ZONES.items()}
    for letter in areas_in_play(len(players)):
        named[area_zone(letter)] = t("Area {area}: its card and four tokens", area=letter)
    for player in players:
        named[fold(player)] = t("The board of {name}, with their aliens and humans", name=player)
        named[platform_zone(player)] = t("The platform of {name}", name=player)
        named[bonus_zone(player)] = t("The box for energy bonus 2 of {name}", name=player)
    if len(players) == 2:
        named[DUMMY] = t("The dummy’s board, with its aliens")
    return named


def area_zone(letter: str) -> str:
    return f"area {letter.lower()}"


AREA_ZONES = frozenset(map(area_zone, AREAS))


def platform_zone(player: str) -> str:
    return f"{fold(player)}/platform"


def bonus_zone(player: str) -> str:
    return f"{fold(player)}/bonus 2"


def zone_of(token: Token) -> str:
    return token.zone or token.beside or ""


def family(piece: Token | Slot) -> str:
    """The first word of the kind, such as `alien` or `ufo`."""
    return piece.kind.partition(" ")[0]


def planet_of(token: Token) -> str | None:
    return next((word for word in token.kind.split()[1:2] if word in PLANETS), None)


def homes(position: Position) -> dict[str, str]:
    """The zones on each colour's board, each with the name of the whole."""
    return {
        zone: fold(colour)
        for colour in position.held
        for zone in (fold(colour), platform_zone(colour), bonus_zone(colour))
    }


def planets(position: Position, tokens: Iterable[Token]) -> dict[str, str]:
    """Each colour's planet, by the pieces on its board and where the record has its UFOs.

    Empty unless one way of sharing them out fits better than any other.
    """
    home, fits = homes(position), Counter[tuple[str, str | None]]()
    for token in tokens:
        if token.sure and token.zone in home:
            fits[home[token.zone], planet_of(token)] += 1
        elif token.sure and token.zone in CITY_ZONES and family(token) == "ufo":
            there = (c for c, held in position.held.items() if CITY_ZONES[token.zone] in held.ufos)
            fits.update((fold(colour), planet_of(token)) for colour in there)
    seats = [*map(fold, position.held)]
    ways = permutations(PLANETS, len(seats))
    scored = sorted((sum(fits[pair] for pair in zip(seats, w, strict=True)), w) for w in ways)
    (second, _), (best, way) = scored[-2:]
    return dict(zip(position.held, way, strict=True)) if best > second + 1 else {}
