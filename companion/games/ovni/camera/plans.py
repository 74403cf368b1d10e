"""Finds an order of deeds that brings about a turn's net change, with as few fouls as can be."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, permutations, product

from msgspec import Struct

from basics.typed import fold
from companion.engine.fouls import Foul
from companion.engine.matcher import assign
from companion.games.ovni.camera.accounts import Link
from companion.games.ovni.camera.names import ALIEN_KINDS, CITY_ZONES, HUMAN_KINDS, family
from companion.games.ovni.rules import acting
from companion.games.ovni.rules.acting import Deed
from companion.games.ovni.rules.actions import Abduct, Capture, Destroy, Fly, Launch
from companion.games.ovni.rules.box import Box
from companion.games.ovni.rules.pieces import CITIES
from companion.games.ovni.rules.position import Position

MAX_ORDERS = 600  # tried for one turn; past that, nothing is called


class Plan(Struct, frozen=True):
    deeds: tuple[Deed, ...]
    fouls: dict[int, Foul]
    """By the number of the deed."""
    after: Position
    exhaustive: bool = True


class Net(Struct, frozen=True):
    """The net change of the player on turn."""

    left: tuple[int, ...]
    reached: tuple[int, ...]
    """Cities, once for each UFO. Any beyond those that left a city were launched."""
    deeds: tuple[Abduct | Capture | Destroy, ...]


def net_of(position: Position, links: list[Link]) -> Net:
    """`links` are the mover's."""
    who, residents = position.mover, {fold(colour): colour for colour in position.held}
    arrivals = [link for link in links if link.slot.zone in CITY_ZONES]
    flights = [link for link in arrivals if family(link.slot) == "ufo"]
    left = Counter(CITY_ZONES[k.source.zone] for k in flights if k.source.zone in CITY_ZONES)
    reached = Counter(CITY_ZONES[link.slot.zone] for link in flights)
    swaps = {k.slot.zone: CITY_ZONES[k.source.zone] for k in arrivals if k not in flights}
    deeds: list[Abduct | Capture | Destroy] = []
    for source, slot in sorted(link[:2] for link in links if link not in arrivals):
        if slot.kind in ALIEN_KINDS:
            deeds.append(Capture(who, residents[source.zone], ALIEN_KINDS[slot.kind]))
        elif slot.kind in HUMAN_KINDS:
            city, swapped = CITY_ZONES[source.zone], swaps.get(source.zone)
            named = HUMAN_KINDS[slot.kind] if source.kind != slot.kind else None
            deeds.append(Abduct(who, swapped or city, named, city if swapped else None))
        else:
            deeds.append(Destroy(who, residents[slot.zone], CITY_ZONES[source.zone]))
    starts, ends = (tuple(sorted(c.elements())) for c in (left - reached, reached - left))
    return Net(starts, ends, tuple(deeds))


def plan(position: Position, net: Net) -> Plan:
    best, orders = None, _orders(position, net)
    for order in islice(orders, MAX_ORDERS):
        tried = _tried(position, order)
        if not tried.fouls:
            return tried
        if best is None or len(tried.fouls) < len(best.fouls):
            best = tried
    assert best is not None, "even no deeds have an order"
    return Plan(best.deeds, best.fouls, best.after, next(orders, None) is None)


def _tried(position: Position, order: Sequence[Deed]) -> Plan:
    fouls = {}
    for number, deed in enumerate(order):
        if foul := acting.check(position, deed):
            fouls[number] = foul
        if foul is None or foul.may_stand:
            position = acting.apply(position, deed)
    return Plan(tuple(order), fouls, position)


def _orders(position: Position, net: Net) -> Iterator[list[Deed]]:
    abductions: list[Deed] = [deed for deed in net.deeds if isinstance(deed, Abduct)]
    attacks = _alternating(position, [deed for deed in net.deeds if not isinstance(deed, Abduct)])
    for flights, launches in _journeys(position, net):
        groups = [group for group in (flights, launches, attacks, abductions) if group]
        yield from ([*chain(*order)] for order in permutations(groups))


def _alternating(position: Position, attacks: list[Capture | Destroy]) -> list[Deed]:
    """Nobody may be attacked twice in a row, so the commonest other target always comes next."""
    order, last = list[Deed](), position.round.turn.attacked
    while attacks:
        left = Counter(attack.target for attack in attacks if attack.target != last)
        order.append(chosen := max(attacks, key=lambda attack: left[attack.target]))
        attacks.remove(chosen)
        last = chosen.target
    return order


def _journeys(position: Position, net: Net) -> Iterator[tuple[list[Deed], list[Deed]]]:
    """Flights and launches. A UFO may be launched, abduct or fire there, and then fly on."""
    who, reached = position.mover, Counter(net.reached)
    stops = Counter({deed.city: 2 for deed in net.deeds if not isinstance(deed, Capture)})
    sites = [*reached.elements(), *(stops - reached).elements()]
    for cities in dict.fromkeys(combinations(sites, len(net.reached) - len(net.left))):
        launched = Counter(cities)
        starts, ends = [*net.left, *(launched - reached).elements()], reached - launched
        paths = _paired(position.box, starts, [*ends.elements()])
        yield [Fly(who, path) for path in paths], [Launch(who, city) for city in cities]


def _paired(box: Box, starts: list[int], ends: list[int]) -> list[tuple[int, ...]]:
    """A path to each end, with the fewest moves in all, and by known links where that is open."""
    ways = {start: box.paths_from(start) for start in starts}

    def moves(start: int, end: int) -> float:
        if end not in ways[start]:
            return len(CITIES)
        return len(ways[start][end]) - (end in box.neighbours(start)) / 100

    pairs = product(enumerate(starts), enumerate(ends))
    unpaired = 2 * len(CITIES)  # moves: dearer than any path, so that every UFO is paired
    chosen = assign({(a, b): moves(a[1], b[1]) - unpaired for a, b in pairs})
    by_end = sorted(chosen.items(), key=lambda pair: pair[1])
    return [ways[start].get(end, (start, end)) for (_, start), (_, end) in by_end]
