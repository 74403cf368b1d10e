"""Where no move explains a zone, the record takes it as it lies, on somebody's word."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from companion.engine import costs
from companion.engine.actions import Action, Overrule
from companion.engine.matcher import Slot
from companion.games.farms_race.camera import fights, kinds
from companion.games.farms_race.camera.comparison import Comparison, Step
from companion.games.farms_race.camera.memory import Chore, Memory
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.moves import apply, check
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import NEUTRAL, Building
from companion.games.farms_race.rules.position import Position
from vision.sighting import Token

MOST_CORRECTIONS = 100  # at once: more than a map has regions


def at_the_turns_end(table: Comparison) -> Step | None:
    """One zone at a time. Nobody is asked about herds that are only the other way up."""
    for zone, action in _as_seen(table, believe_all=False):
        if _only_turned_over(table, zone):
            return table.step(action)
        chores = (chore for chore in _not_to_be_called(table) if chore.zone != zone)
        return Step(action, replace(table.memory, chores=tuple(chores)), cost=costs.DOUBTFUL)
    return None


def accepted(table: Comparison) -> Iterator[Action]:
    """Whatever is still open is closed first, since the map is corrected between moves."""
    believe_all = not (table.missing or table.extra)
    for _ in range(MOST_CORRECTIONS):
        position, task = table.position, table.position.task
        if not (table.clear and position.turn.round) or position.winners is not None:
            return
        options = [step.action for step in fights.steps(table, over=True)]
        options += [do.Pass(task.who)] if task.kind in ("hack", "retaliate", "steal") else []
        options += [action for _, action in _as_seen(table, believe_all)]
        foul = check(position, options[0]) if options else None
        if not options or (foul and not foul.may_stand):
            return
        yield Overrule(options[0]) if foul else options[0]
        table = Comparison(
            apply(position, options[0]), replace(table.memory, throws=()), table.seen
        )


def excused(table: Comparison, zone: str | None = None) -> Memory:
    """The record is right about this zone, or else about all."""
    memory, matching = table.memory, table.matching
    unseen = [Chore(slot.zone, slot.kind) for slot in matching.gone if zone in (None, slot.zone)]
    ignored = [token for token in matching.come if zone in (None, token.zone)]
    chores = _not_to_be_called(table) if zone else memory.chores
    return replace(memory, chores=(*chores, *unseen), ignored=(*memory.ignored, *ignored))


def zone_of(action: Action) -> str | None:
    if isinstance(action, do.SeenTokens):
        return kinds.purse(action.player)
    return action.region if isinstance(action, do.SeenRegion) else None


def _not_to_be_called(table: Comparison) -> tuple[Chore, ...]:
    """Once a zone has been in question, so are the moves that gave this turn's chores."""
    return tuple(replace(chore, player="") for chore in table.memory.chores)


def _only_turned_over(table: Comparison, zone: str) -> bool:
    if any(slot.zone == zone for slot in table.missing) or table.extra_in(zone, *kinds.KINDS):
        return False
    disputed = (pair for pair in table.matching.disputed if pair[0].zone == zone)
    return all(
        kinds.is_herd(slot.kind) and kinds.is_herd(token.kind) and _same_species(slot, token)
        for slot, token in disputed
    )


def _same_species(slot: Slot, token: Token) -> bool:
    return slot.kind.split()[0] == token.kind.split()[0]


def _as_seen(table: Comparison, believe_all: bool) -> Iterator[tuple[str, Action]]:
    """Pieces are added before any are taken off, so that nobody is eliminated on the way."""
    position, recorded = table.position, table.memory.recorded
    found = Counter((s.zone, s.kind) for s in table.matching.empty if s not in table.missing)
    found &= recorded
    found.update((token.zone or "", token.kind) for token in table.extra if token.sure)
    for slot, token in table.matching.pairs:
        swapped = kinds.is_herd(token.kind) and bool(table.missing)
        believed = token.sure and (believe_all or swapped or _same_species(slot, token))
        believed &= not costs.fits(token.kind, slot.kind)
        if slot.missed or recorded[slot[:2]]:
            found[slot.zone, token.kind if believed else slot.kind] += 1
    for zone in dict.fromkeys(zone for zone, _ in (*(found - recorded), *(recorded - found))):
        here = Counter({kind: n for (there, kind), n in found.items() if there == zone})
        if table.ended and any(slot.zone == zone for slot in table.missing):
            # The record is mistaken here: no owed piece is coming, and no building has fallen.
            undone = [c for c in table.memory.chores if c.zone == zone and table.undone(c)]
            here -= Counter(chore.kind for chore in undone if chore.rule and not chore.removal)
            here += Counter(chore.kind for chore in undone if chore.removal and not chore.rule)
        action: Action
        if zone in position.regions:
            action = _region(position, zone, here)
        else:
            player = kinds.zone_name(zone)
            action = do.SeenTokens(player, here[kinds.PRIZE], here[kinds.NUKE], here[kinds.SPENT])
        if not check(position, action) and kinds.recorded(apply(position, action)) != recorded:
            yield zone, action


def _region(position: Position, zone: str, found: Counter[str]) -> do.SeenRegion:
    def held(owner: str) -> tuple[int, ...]:
        return tuple(found[kinds.piece(position, owner, form)] for form in kinds.FORMS)

    region = position.regions[zone]
    owner = max((NEUTRAL, *position.players), key=lambda p: (sum(held(p)[:2]), sum(held(p))))
    healthy, injured, barns, armories = held(owner)
    building: Building | None = "armory" if armories else "barn" if barns else None
    if owner == region.owner == NEUTRAL:
        building = region.building
    humans = next((region.humans or n for n, kind in kinds.HUMANS.items() if found[kind]), 0)
    if any(held(owner)) and not mutation_of(position, owner).befriends_humans:
        humans = 0  # their token was left lying: the record never has both
    turmoil = bool(found[kinds.TURMOIL])
    return do.SeenRegion(zone, owner or None, healthy, injured, building, humans, turmoil)
