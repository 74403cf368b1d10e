"""Buildings and nukes. What they cost is never judged: the camera sees no hand."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.engine import costs
from companion.games.farms_race.camera import kinds
from companion.games.farms_race.camera.comparison import Comparison, Step, zones_of
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.moves import apply, check
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import COSTS, Thing
from companion.games.farms_race.rules.position import Position
from vision.sighting import Token

HALF_DONE = 1.5  # seconds for which a nuke's damage may be still on its way to the table


def purchase(position: Position, thing: Thing, zone: str | None = None) -> do.Build:
    """Deranged pays with any cards. Which ones matters only where the app holds them."""
    who = position.task.who
    unseen = mutation_of(position, who).any_cards(thing) and not position.hands_followed
    return do.Build(who, thing, zone, (*COSTS[thing], "wheat") if unseen else None)


def purchases(table: Comparison) -> Iterator[Step]:
    """The legal purchases that could have brought the first new token that has any."""
    for token in (*table.extra, *(t for _, t in table.matching.pairs if table.touched(t))):
        steps = (step for step in _bought_as(table, token) if step.nats < costs.MARGIN)
        if legal := [step for step in steps if not check(table.position, step.action)]:
            yield from legal
            return


def _bought_as(table: Comparison, token: Token) -> Iterator[Step]:
    position, who = table.position, table.position.task.who
    barn, armory = kinds.piece(position, who, "barn"), kinds.piece(position, who, "armory")
    if token not in table.extra:
        for slot, _ in (pair for pair in table.matching.pairs if pair[1] is token):
            if slot.kind == barn != token.kind:
                cost = costs.misread(token, armory) - costs.misread(token, barn)
                upgrade = purchase(position, "armory", slot.zone)
                yield table.step(upgrade, min(cost, costs.DOUBTFUL), [replace(token, kind=armory)])
        return
    lacking = {slot.kind for slot in table.missing}
    moved = token.kind in lacking or kinds.is_herd(token.kind)
    moved = moved if token.sure else any(map(kinds.is_herd, lacking))
    for zone in zones_of(token) if table.touched(token) and not moved else ():
        nuke = zone == kinds.purse(who)
        # It may have been launched or upgraded since, with no picture in between.
        forms = (kinds.NUKE, kinds.SPENT) if nuke else (barn, armory)
        kind = min(forms, key=lambda kind: costs.misread(token, kind))
        cost = costs.misread(token, kind) - costs.phantom(token)
        cost += costs.ON_BORDER * (zone != token.zone)
        if token.kind not in forms:
            cost = costs.DOUBTFUL
        bought = purchase(position, "nuke") if nuke else purchase(position, "barn", zone)
        yield table.step(bought, cost, [replace(token, kind=kind)] if kind == forms[0] else [])


def launches(table: Comparison) -> Iterator[Step]:
    """A nuke shows as a turned token, and as one damage to every unit in a region."""
    position, who = table.position, table.position.task.who
    free = position.task.kind == "free-nuke"
    changed = {slot.zone for slot in table.matching.gone}
    changed |= {s.zone for s, t in table.matching.pairs if table.touched(t) and not t.sure}
    if not (free or (position.seats[who].unspent and kinds.purse(who) in changed)):
        return
    steps = []
    for zone in sorted(changed & position.regions.keys()):
        launch = do.Nuke(who, zone)
        hack = apply(position, launch).task
        unhacked = (do.Pass(hack.who),) if hack.kind == "hack" else ()
        after = table.after(launch, *unhacked).matching
        harms = position.regions[zone].herds or position.regions[zone].humans
        cost = after.cost - table.matching.cost
        step = replace(
            table.step(launch, min(cost, costs.DOUBTFUL) if free else cost), then=unhacked
        )
        finished = all(slot.zone != zone for slot in after.gone)
        due = step.evident or table.ended or table.seen.lasted >= HALF_DONE
        if harms and due and (finished or not check(position, launch)):
            steps.append(step)
    yield from [step for step in steps if not check(position, step.action)] or steps
