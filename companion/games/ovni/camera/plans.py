"""Finds an order of deeds that brings about a turn's net change, with as few fouls as can be."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, combinations, islice, permutations, product

from msgspec import Struct

from companion.engine.actions import Action
from companion.engine.fouls import Foul
from companion.games.ovni.camera.nets import Net
from companion.games.ovni.rules import acting
from companion.games.ovni.rules.acting import Deed
from companion.games.ovni.rules.actions import Abduct, Capture, Fly, Launch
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

    @property
    def standing(self) -> Iterator[tuple[Deed, Foul | None]]:
        """The deeds that are legal or may be let stand, each with its foul."""
        for number, deed in enumerate(self.deeds):
            if (foul := self.fouls.get(number)) is None or foul.may_stand:
                yield deed, foul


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


def may_begin(position: Position, chosen: Plan, action: Action) -> bool:
    """Whether the plan has this deed, and stays legal with it put first."""
    order = sorted(chosen.deeds, key=lambda deed: deed != action)
    return action in order and (order[0] == chosen.deeds[0] or not _tried(position, order).fouls)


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
    attacks: list[Deed] = [deed for deed in net.deeds if not isinstance(deed, Abduct)]
    for (flights, launches), attacking in product(_journeys(position, net), _turns(attacks)):
        groups = [group for group in (flights, launches, attacking, abductions) if group]
        yield from ([*chain(*order)] for order in permutations(groups))


def _turns(attacks: list[Deed]) -> list[list[Deed]]:
    """One order for each sequence of targets, since only that bears on the rules."""
    orders: dict[tuple[str, ...], list[Deed]] = {}
    for order in permutations(attacks) if len(attacks) <= 6 else [tuple(attacks)]:
        orders.setdefault(tuple(getattr(deed, "target", "") for deed in order), list(order))
    return [*orders.values()]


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
