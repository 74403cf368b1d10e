"""Which herds went where: each that may still act is given a token that it could have become."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from companion.games.farms_race.camera import kinds
from companion.games.farms_race.camera.look import Look, Step
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.marching import check_flight, defended
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.position import Herd
from vision.sighting import Token


class Spot(NamedTuple):
    place: str
    injured: bool


class _Arrival(NamedTuple):
    places: tuple[str, ...]
    injured: bool | None
    token: Token | None = None


def assigned(
    herds: int, slots: int, may: Callable[[int, int], bool], given: dict[int, int]
) -> dict[int, int]:
    """A herd for as many slots as can be, with as few changes to those `given` as it takes."""
    holders = dict(given)
    for free in (herd for herd in range(herds) if herd not in given.values()):
        paths, tried = [[(-1, free)]], set()
        for path in paths:
            reached = [s for s in range(slots) if s not in tried and may(path[-1][1], s)]
            tried.update(reached)
            if (empty := next((slot for slot in reached if slot not in holders), None)) is not None:
                taken = [*(slot for slot, _ in path[1:]), empty]
                holders.update(zip(taken, (herd for _, herd in path), strict=True))
                break
            paths.extend([*path, (slot, holders[slot])] for slot in reached)
    return holders


def moves(look: Look) -> Iterator[Step]:
    """The next group to move or heal. Attacks come last, since nothing else moves during one."""
    position = look.position
    found = sorted(_journeys(look), key=lambda j: defended(position, look.who, j[1][0]))
    for source, places, arrival in found:
        if position.combat and position.combat.region not in places:
            continue
        places = (position.combat.region,) if position.combat else places
        group = [(s, a) for s, p, a in found if s.place == source.place and p == places]
        group = [(s, a) for s, a in group if a.token not in look.odd] or [(source, arrival)]
        tokens = [a.token for _, a in group if a.token]
        sure = len(places) == 1 and not any(token in look.odd for token in tokens)
        hurt = sum(s.injured for s, _ in group)
        for place in places:
            if place == source.place:
                yield look.step(do.Heal(look.who, place))
                continue
            flight = do.Fly(look.who, source.place, place, len(group) - hurt, hurt)
            march = do.March(look.who, source.place, place, len(group) - hurt, hurt)
            yield look.step(march if check_flight(position, flight) else flight, sure, tokens)
        return


def doubtful_heals(look: Look) -> Iterator[Step]:
    """An injured herd has been touched, and which side it now shows cannot be read."""
    for place in look.position.controlled(look.who):
        for token in look.stand_ins(place, kinds.piece(look.position, look.who, "injured"))[:1]:
            yield look.step(do.Heal(look.who, place), False, [token])


def _journeys(look: Look) -> Iterator[tuple[Spot, tuple[str, ...], _Arrival]]:
    herds, stayed = _able(look)
    if len(stayed) == len(herds):
        return
    arrivals = [_Arrival((herds[n].place,), herds[n].injured) for n in stayed] + _arrivals(look)

    def ways(herd: int, slot: int) -> tuple[str, ...]:
        return tuple(p for p in arrivals[slot].places if _may(look, herds[herd], p, arrivals[slot]))

    holders = assigned(
        len(herds), len(arrivals), lambda *p: bool(ways(*p)), dict(enumerate(stayed))
    )
    for slot, herd in sorted(holders.items()):
        if arrivals[slot][:2] != ((herds[herd].place,), herds[herd].injured):
            yield herds[herd], ways(herd, slot), arrivals[slot]


def _able(look: Look) -> tuple[list[Spot], list[int]]:
    """The herds that have not acted, and the numbers of those that still seem to be there."""
    herds: list[Spot] = []
    stayed: list[int] = []
    for place in look.position.controlled(look.who):
        have = Counter(look.position.regions[place].herds)
        for injured, kind in enumerate(kinds.herd_kinds(look.position, look.who)):
            owed = sum((d.place, d.kind) == (place, kind) for d in look.memory.debts)
            able = have[Herd(bool(injured))] - owed
            stayed += range(len(herds), len(herds) + able - look.patches[place].missing[kind])
            herds += [Spot(place, bool(injured))] * able
    return herds, stayed


def _arrivals(look: Look) -> list[_Arrival]:
    sides = kinds.herd_kinds(look.position, look.who)
    tokens = {
        token: place
        for place in look.position.regions
        for token in (*look.spare(place, *sides), *look.strays(place), *_usurpers(look, place))
    }
    return [
        _Arrival(look.borders.get(t, (place,)), t.kind == sides[1] if t.sure else None, t)
        for t, place in sorted(tokens.items(), key=lambda pair: not pair[0].sure)
    ]


def _usurpers(look: Look, place: str) -> list[Token]:
    """A doubtful new piece where another's undefended building stood may be its conqueror."""
    region = look.position.regions[place]
    if not region.building or region.herds or region.owner == look.who:
        return []
    return look.stand_ins(place, kinds.piece(look.position, region.owner, region.building))


def _may(look: Look, herd: Spot, place: str, arrival: _Arrival) -> bool:
    position, who = look.position, look.who
    if place == herd.place:
        stays = arrival.token is None and arrival.injured == herd.injured
        return stays or (herd.injured and arrival.injured is False)
    if arrival.injured not in (None, herd.injured):  # the combat may have begun already
        return (
            (not herd.injured or mutation_of(position, who).regenerates)
            and place in position.map.neighbours(herd.place)
            and defended(position, who, place)
        )
    flight = do.Fly(who, herd.place, place, int(not herd.injured), int(herd.injured))
    return place in position.map.neighbours(herd.place) or not check_flight(position, flight)
