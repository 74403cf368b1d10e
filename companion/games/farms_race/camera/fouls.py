"""What the camera calls: a herd or a Barn where no rule allows it, and a forgotten chore."""

from collections.abc import Iterator

from msgspec.structs import replace

from basics.text import Text, t
from companion.engine import costs
from companion.engine.fouls import Foul
from companion.engine.matcher import assign
from companion.engine.players import left_of
from companion.engine.senses import Lapse
from companion.games.farms_race.camera import kinds
from companion.games.farms_race.camera.comparison import Comparison, Step
from companion.games.farms_race.camera.memory import Chore
from companion.games.farms_race.camera.purchases import purchase
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import calls
from companion.games.farms_race.rules.moves import apply, check
from companion.games.farms_race.rules.mutations import mutation_of

FORGOTTEN_AFTER = 1.0  # seconds

FORGOTTEN = frozenset(
    f"farms-race.{rule}" for rule in ("new-herd", "old-turmoil", "new-turmoil", "vp-token")
)
CALLED = {
    do.March: ("not-adjacent", "acted", "after-roll", "attacked-twice", "not-now"),
    do.Build: ("not-yours", "site"),
    do.Nuke: ("out-of-range",),
    do.Retreat: ("retreat",),
    do.EndTurn: ("no-roll",),
}
"""None rests on a hand, a spy that may not have been tapped in, or a stand-in map's marks."""


def may_be_called(table: Comparison, step: Step, foul: Foul) -> bool:
    """A foul must stand out on a table that is otherwise right, or the record may be at fault."""
    known = all(table.position.seats[player].mutation != "other" for player in foul.players)
    called = foul.rule.removeprefix("farms-race.") in CALLED.get(type(step.action), ())
    amiss = max(len(table.missing), sum(token.sure for token in table.extra))
    return known and called and (amiss <= len(step.pieces) or isinstance(step.action, do.Nuke))


def misplaced_herds(table: Comparison) -> Iterator[Step]:
    """Herds have gone from one region to another, and no legal march explains it."""
    position = table.position
    gone = [slot for slot in table.missing if kinds.is_herd(slot.kind)]
    gains = {
        (n, token): costs.misread(token, slot.kind) - costs.phantom(token) - slot.missed
        for n, slot in enumerate(gone)
        for token in table.extra
        if token.zone in position.regions and (token.kind == slot.kind or not token.sure)
    }
    moved = [*assign(gains).items()]
    if not moved or table.taken_back:
        return
    source, there = gone[moved[0][0]].zone, moved[0][1].zone
    group = [(n, token) for n, token in moved if (gone[n].zone, token.zone) == (source, there)]
    herds = [replace(token, kind=gone[n].kind) for n, token in group]
    injured = sum(token.kind.endswith(" injured") for token in herds)
    cost, mover = sum(gains[pair] for pair in group), position.regions[source].owner or ""
    zones = dict.fromkeys(zone for token in herds for zone in table.regions(token))
    moves = [(mover, source, zone, len(herds) - injured, injured) for zone in zones]
    if regroups := [do.Regroup(*move) for move in moves if _in_reach(table, do.Regroup(*move))]:
        yield from (table.step(regroup, cost, herds) for regroup in regroups)
    elif mover and source not in zones and not _excused(table, mover):
        illegal = all(check(position, do.March(*move)) for move in moves)
        yield from [table.step(do.March(*moves[0]), cost, herds)] * illegal


def misplaced_barns(table: Comparison) -> Iterator[Step]:
    position, barn = table.position, kinds.piece(table.position, table.who, "barn")
    for token in filter(table.touched, table.extra):
        builds = [purchase(position, "barn", z) for z in table.regions(token) if token.kind == barn]
        if builds and not table.missing and all(check(position, build) for build in builds):
            yield table.step(builds[0], costs.misread(token, barn) - costs.phantom(token), [token])


def _in_reach(table: Comparison, move: do.Regroup) -> bool:
    """True if each herd would be a step at most from where one began: a change of mind."""
    position, origins = table.position, table.memory.origins
    if position.turn.rolled or check(position, move):
        return False
    if origins is None or mutation_of(position, move.player).flies:
        return True
    sides = kinds.herd_kinds(position, move.player)
    pieces = kinds.recorded(apply(position, move)).elements()
    herds = [zone for zone, kind in pieces if kind in sides]
    reach = [{*zones, *position.bordering(zones)} for zones in origins]
    pairs = {(a, b): -1.0 for a, z in enumerate(herds) for b, r in enumerate(reach) if z in r}
    return len(assign(pairs)) == len(herds)


def _excused(table: Comparison, mover: str) -> bool:
    """Others may be early or late, and dice may have been passed on before a turn had begun."""
    position, chores = table.position, table.memory.chores
    if mover != table.who:
        early = position.turn.rolled and mover == left_of(table.who, position.players)
        return early or not position.turn.begun
    return any(chore.rule == "new-herd" and chore.player == mover for chore in chores)


def forgotten(table: Comparison) -> Lapse | None:
    """A chore of this turn is undone as the turn is ended, on a table that is otherwise right."""
    position, who = table.position, table.who
    ending = table.clear and table.ended and not check(position, do.EndTurn(who))
    amiss = table.missing or any(token.sure for token in table.extra)
    if not ending or amiss or position.seats[who].mutation == "other":
        return None
    for chore in table.memory.chores:
        if chore.player == who and chore.rule and chore.zone not in table.hidden:
            beside = (t for t in table.seen.tokens if t.zone is None and not table.regions(t))
            astray = any(t.kind == chore.kind and not t.beside and table.touched(t) for t in beside)
            ringed = [
                t for t in table.lying_in(chore.zone) if t.kind == chore.kind or not chore.removal
            ]
            if table.undone(chore) and (ringed if chore.removal else not astray):
                return Lapse(_call(chore), FORGOTTEN_AFTER, tuple(ringed))
    return None


def _call(chore: Chore) -> Foul:
    name, place = chore.player, chore.zone
    words: dict[str, tuple[Text, Text, Text]] = {
        "new-herd": (
            calls.TURN,
            t("{name} forgot the new herd in {place}.", name=name, place=place),
            t("Put it there now."),
        ),
        "old-turmoil": (
            calls.TURN,
            t("{name} forgot to remove the turmoil in {place}.", name=name, place=place),
            t("Take the token off now."),
        ),
        "new-turmoil": (
            calls.COMBAT,
            t("{name} forgot the turmoil token in {place}.", name=name, place=place),
            t("Put it there now."),
        ),
        "vp-token": (
            calls.COMBAT,
            t("{name} forgot the VP token for a conquest.", name=name),
            t("Take it now."),
        ),
    }
    section, what, fix = words[chore.rule]
    return calls.foul(chore.rule, section, name, what, fix=fix)
