"""Which herds went where: each that may have moved is assigned a token that it could now be."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from companion.engine import costs
from companion.engine.matcher import Slot, assign
from companion.games.farms_race.camera import kinds
from companion.games.farms_race.camera.comparison import Comparison, Step, zones_of
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.marching import check_flight, defended
from companion.games.farms_race.rules.moves import check
from companion.games.farms_race.rules.position import Position
from vision.sighting import Token

ACTS = costs.one_in(3)  # the prior of a herd moving or healing


def marches(table: Comparison) -> Iterator[Step]:
    """The next group to move. Attacks come last, since nothing else moves during one."""
    position, groups = table.position, defaultdict(list)
    for herd, token, ways in _journeys(table):
        groups[herd.zone, *ways].append((replace(token, kind=herd.kind), ways))
    for source, *targets in sorted(groups, key=lambda g: defended(position, table.who, g[1]))[:1]:
        group = groups[source, *targets]
        herds = [token for token, _ in group]
        for there in targets:
            cost = sum(ways[there] for _, ways in group)
            yield table.step(_march(position, source, there, herds), cost, herds)


def heals(table: Comparison) -> Iterator[Step]:
    """An injured herd now shows its healthy side, or has been touched and cannot be read."""
    healthy, injured = kinds.herd_kinds(table.position, table.who)
    for slot, token in table.matching.pairs:
        if slot.kind == injured and (token.sure or table.touched(token)):
            cost = costs.misread(token, healthy) - costs.misread(token, injured)
            heal = do.Heal(table.who, slot.zone)
            if cost < ACTS and not check(table.position, heal):
                yield table.step(heal, cost + ACTS - costs.MOVED, [replace(token, kind=healthy)])
                return


def _journeys(table: Comparison) -> Iterator[tuple[Slot, Token, dict[str, float]]]:
    """Each herd that has moved, its token, and the cost for each region that it may now be in."""
    position, matching = table.position, table.matching
    sides = kinds.herd_kinds(position, table.who)
    herds = [slot for slot in matching.empty if slot.kind in sides]
    tokens = {token: costs.phantom(token) for token in table.extra}  # with their costs as no herd
    for slot, token in matching.pairs:
        disputed = (slot, token) in matching.disputed
        if slot.kind in sides and (disputed or table.touched(token)):
            herds.append(slot)
            tokens[token] = costs.phantom(token)
        elif disputed or (table.touched(token) and not token.sure):
            tokens[token] = costs.misread(token, slot.kind)
    rested = Counter(
        (zone, sides[herd.injured])
        for zone in position.controlled(table.who)
        for herd in position.regions[zone].herds
        if not herd.acted
    )
    ways = {}
    for n, herd in enumerate(herds):
        may_act = rested[herd[:2]] > 0
        rested[herd[:2]] -= 1
        for token, otherwise in tokens.items():
            found = _ways(position, herd, token, may_act)
            ways[n, token] = {zone: cost - herd.missed - otherwise for zone, cost in found.items()}
    for n, token in assign({pair: min(way.values()) for pair, way in ways.items() if way}).items():
        if herds[n].zone not in ways[n, token]:
            yield herds[n], token, ways[n, token]


def _ways(position: Position, herd: Slot, token: Token, may_act: bool) -> dict[str, float]:
    """The cost of the token being this herd, for each region that the rules let it be in."""
    reading = costs.misread(token, herd.kind)
    if herd.zone in zones_of(token):
        healed = costs.misread(token, kinds.piece(position, position.turn.player, "herd")) + ACTS
        return {herd.zone: min(reading, healed) if may_act else reading}
    unseen = costs.MOVED * (not herd.missed)  # a new herd that moves on before it is seen
    return {
        zone: reading + ACTS + unseen + costs.ON_BORDER * (zone != token.zone)
        for zone in (zones_of(token) if may_act else ())
        if zone in position.regions
        and not check(position, _march(position, herd.zone, zone, [replace(token, kind=herd.kind)]))
    }


def _march(position: Position, source: str, there: str, herds: list[Token]) -> do.March:
    injured = sum(token.kind.endswith(" injured") for token in herds)
    move = position.turn.player, source, there, len(herds) - injured, injured
    return do.March(*move) if check_flight(position, do.Fly(*move)) else do.Fly(*move)
