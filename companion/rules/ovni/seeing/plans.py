"""Finds an order of deeds that brings about a turn's net change, with as few fouls as can be."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, combinations, islice, permutations, product

from msgspec import Struct

from companion.rules.fouls import Foul
from companion.rules.ovni import acting
from companion.rules.ovni.acting import Deed
from companion.rules.ovni.actions import Abduct, Capture, Destroy, Fly, Launch
from companion.rules.ovni.box import Box
from companion.rules.ovni.pieces import CITIES
from companion.rules.ovni.position import Position
from companion.rules.ovni.seeing.net import Net, Trace

MAX_ORDERS = 600  # tried for one turn; past that, nothing is called

_Traced = tuple[Deed, Trace]
_UNSEEN = Trace(None, True)


class Plan(Struct, frozen=True):
    deeds: tuple[tuple[Deed, Trace, Foul | None], ...]
    after: Position
    exhaustive: bool = True

    @property
    def fouls(self) -> list[Foul]:
        return [foul for *_, foul in self.deeds if foul]


def plan(position: Position, net: Net, shots: bool = True) -> Plan:
    best, orders = None, _orders(position, net, shots)
    for order in islice(orders, MAX_ORDERS):
        tried = _tried(position, order)
        if not tried.fouls:
            return tried
        if best is None or len(tried.fouls) < len(best.fouls):
            best = tried
    assert best is not None, "even no deeds have an order"
    return Plan(best.deeds, best.after, next(orders, None) is None)


def _tried(position: Position, order: Sequence[_Traced]) -> Plan:
    deeds = []
    for deed, trace in order:
        foul = acting.check(position, deed)
        deeds.append((deed, trace, foul))
        if foul is None or foul.may_stand:
            position = acting.apply(position, deed)
    return Plan(tuple(deeds), position)


def _orders(position: Position, net: Net, shots: bool) -> Iterator[list[_Traced]]:
    abductions: list[_Traced] = [each for each in net.deeds if isinstance(each[0], Abduct)]
    kinds = (Capture, Destroy) if shots else (Capture,)
    attacks: list[_Traced] = [each for each in net.deeds if isinstance(each[0], kinds)]
    for (flights, launches), attacking in product(_journeys(position, net), _turns(attacks)):
        groups = [group for group in (flights, launches, attacking, abductions) if group]
        yield from ([*chain(*order)] for order in permutations(groups))


def _turns(attacks: list[_Traced]) -> list[list[_Traced]]:
    """One order for each sequence of targets, since only that bears on the rules."""
    orders: dict[tuple[str, ...], list[_Traced]] = {}
    for order in permutations(attacks) if len(attacks) <= 6 else [tuple(attacks)]:
        orders.setdefault(tuple(getattr(deed, "target", "") for deed, _ in order), list(order))
    return [*orders.values()]


def _journeys(position: Position, net: Net) -> Iterator[tuple[list[_Traced], list[_Traced]]]:
    """Flights and launches. A UFO may be launched, abduct or fire there, and then fly on."""
    who, reached = net.player, Counter(city for city, _ in net.reached)
    stops = Counter({deed.city: 2 for deed, _ in net.deeds if not isinstance(deed, Capture)})
    sites = [*reached.elements(), *(stops - reached).elements()]
    for cities in dict.fromkeys(combinations(sites, len(net.reached) - len(net.left))):
        ends, starts, launches = list(net.reached), list(net.left), list[_Traced]()
        for city in cities:
            if end := next((end for end in ends if end[0] == city), None):
                ends.remove(end)
            else:
                starts.append(city)
            launches.append((Launch(who, city), end[1] if end else _UNSEEN))
        paths = _paired(position.box, starts, [city for city, _ in ends])
        flights = zip(paths, ends, strict=True)
        yield [(Fly(who, path), trace) for path, (_, trace) in flights], launches


def _paired(box: Box, starts: list[int], ends: list[int]) -> tuple[tuple[int, ...], ...]:
    """A path to each end, with the fewest moves in all, and by known links where that is open."""
    ways = {start: box.paths_from(start) for start in starts}

    def cost(path: tuple[int, ...]) -> float:
        if path[-1] not in ways[path[0]]:
            return len(CITIES)
        return len(path) - (path[-1] in box.neighbours(path[0])) / 100

    @cache
    def best(free: tuple[int, ...]) -> tuple[float, tuple[tuple[int, ...], ...]]:
        options = []
        for index, start in enumerate(free):
            end = ends[len(ends) - len(free)]
            path = ways[start].get(end, (start, end))
            rest, paths = best(free[:index] + free[index + 1 :])
            options.append((cost(path) + rest, (path, *paths)))
        return min(options, default=(0, ()))

    return best(tuple(sorted(starts)))[1]
