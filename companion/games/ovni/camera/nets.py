"""What the action phase has changed on the table. A deed shows twice: as a loss and as a gain."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from basics.typed import fold
from companion.games.ovni.camera import odds
from companion.games.ovni.camera.look import Look
from companion.games.ovni.camera.names import ALIEN_KINDS, CITY_ZONES, HUMAN_KINDS
from companion.games.ovni.camera.odds import Account, Link
from companion.games.ovni.camera.stock import Slot, zone_of
from companion.games.ovni.rules.actions import Abduct, Capture, Destroy
from companion.games.ovni.rules.humans import unaccounted
from companion.games.ovni.rules.pieces import DUMMY, HUMANS
from vision.sighting import Token

# Costs of a move, as `odds` has them.
_ON_TURN, _OUT_OF_TURN = 1.0, 4.0
_PUT_AWAY = -0.5  # a piece that has left the zones at the end of a turn is worth a question


class Net(Struct, frozen=True):
    """The net change of the player on turn."""

    left: tuple[int, ...]
    reached: tuple[int, ...]
    """Cities, once for each UFO. Any beyond those that left a city were launched."""
    deeds: tuple[Abduct | Capture | Destroy, ...]


def accounts(look: Look) -> list[Account]:
    """Every likely way in which the pieces may have moved, whoever moved them."""
    choices = [[*look.stand_ins(token), *_arrivals(look, token)] for token in look.stock.come]
    choices += [[*_put_away(look, slot)] for slot in look.stock.gone.elements() if look.told]
    likely = ([link for link in links if link.cost < odds.BEYOND_EXCUSE] for links in choices)
    return odds.accounts(likely, look.missing, odds.BEYOND_EXCUSE)


def author(look: Look, link: Link) -> str | None:
    """Who has made a move. A shot does not show who fired it, and is put down to the mover."""
    (zone, kind), mover = link.slot, look.position.mover
    if kind.startswith("ufo"):
        owner = _flier(look, kind)
        return owner if zone in CITY_ZONES else None if owner == mover else mover
    return mover if zone in CITY_ZONES else _resident(look, zone)


def net_of(look: Look, account: Account) -> Net:
    who = look.position.mover
    links = [link for link in account.moves if author(look, link) == who]
    flights = [link for link in links if link.slot[1] == look.ufo(who)]
    left = Counter(CITY_ZONES[link.source[0]] for link in flights if link.source[0] in CITY_ZONES)
    reached = Counter(CITY_ZONES[link.slot[0]] for link in flights)
    swaps = {
        link.slot[0]: CITY_ZONES[link.source[0]]
        for link in links
        if link.slot[0] in CITY_ZONES and link not in flights
    }
    deeds: list[Abduct | Capture | Destroy] = []
    for _, (origin, known), (zone, kind), _ in sorted(links, key=lambda link: link[1:3]):
        if kind in ALIEN_KINDS:
            deeds.append(Capture(who, _resident(look, origin), ALIEN_KINDS[kind]))
        elif kind in HUMAN_KINDS and zone not in CITY_ZONES:
            city, named = CITY_ZONES[origin], HUMAN_KINDS[kind] if known != kind else None
            deeds.append(
                Abduct(who, swaps.get(origin, city), named, city * (origin in swaps) or None)
            )
        elif zone not in CITY_ZONES:
            deeds.append(Destroy(who, _resident(look, zone), CITY_ZONES[origin]))
    starts, ends = (tuple(sorted(c.elements())) for c in (left - reached, reached - left))
    return Net(starts, ends, tuple(deeds))


def _arrivals(look: Look, token: Token) -> Iterator[Link]:
    """A piece that was never seen in its old place has moved only if it is read as itself."""
    zone = zone_of(token)
    for source in look.missing:
        for kind in _journeys(look, source, zone):
            link = look.link(token, source, (zone, kind))
            prior = _ON_TURN if author(look, link) == look.position.mover else _OUT_OF_TURN
            if look.stock.gone[source] or odds.misreading(token, kind) < 1:
                yield link._replace(cost=link.cost + prior)


def _put_away(look: Look, source: Slot) -> Iterator[Link]:
    (_, kind), mover = source, look.position.mover
    owner = _flier(look, kind) if kind.startswith("ufo") else None
    home = fold(owner or mover)
    for kind in _journeys(look, source, home) if owner != mover else ():
        yield Link(_PUT_AWAY, source, (home, kind), None)


def _journeys(look: Look, source: Slot, zone: str) -> list[str]:
    """The kinds as which a missing piece may come to another zone."""
    (origin, kind), position = source, look.position
    board, city = zone in map(fold, position.players), zone in CITY_ZONES
    if origin == zone:
        return []
    if kind.startswith("ufo"):
        owner = _flier(look, kind)
        return [kind] * (zone == fold(owner) or (city and owner != DUMMY))
    if kind in ALIEN_KINDS:
        return [kind] * board
    if origin not in CITY_ZONES or not kind.startswith("human"):
        return []
    if kind == "human" and board:
        return [f"human {each}" for each in HUMANS if unaccounted(position, each) > 0]
    swapped = city and any(place == zone and k.startswith("human") for place, k in look.missing)
    return [kind] * (board or swapped)


def _flier(look: Look, kind: str) -> str:
    return next(colour for colour in look.planets if look.ufo(colour) == kind)


def _resident(look: Look, zone: str) -> str:
    return next(colour for colour in look.planets if fold(colour) == zone)
