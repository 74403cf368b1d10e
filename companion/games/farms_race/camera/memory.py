"""What is remembered between pictures, and how it keeps up with the record."""

from collections import Counter
from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct, field
from msgspec.structs import replace

from companion.engine.matcher import Pair
from companion.engine.places import Place
from companion.engine.turns import turn_ended
from companion.games.farms_race.camera import kinds
from companion.games.farms_race.camera.grid import Grid, best_fit
from companion.games.farms_race.rules.position import Position
from vision.sighting import Sighting, Tile, Token

Throw: TypeAlias = tuple[tuple[Token, ...], tuple[Token, ...]]
"""The attacker's and the defender's dice of one combat roll."""


class Chore(Struct, frozen=True):
    """A piece that the record has placed or removed at once, and the players have yet to."""

    zone: str
    kind: str
    rule: str = ""
    """The foul of forgetting it. A chore without one may stay undone for good."""
    player: str = ""
    removal: bool = False


class Memory(Struct, frozen=True):
    position: Position | None = None
    """The one that this memory has caught up with."""
    recorded: Counter[tuple[str, str]] = field(default_factory=Counter)
    """That position's pieces, by zone and kind."""
    earlier: tuple[Position, ...] = ()
    """The last few of this turn, to which the players may put the table back."""
    origins: tuple[frozenset[str], ...] | None = None
    """For each herd of the player on turn, the regions in which it may have begun the turn.
    `None` if the camera was not there."""
    old_tap: bool = False
    """True while the End turn in the sightings is that of the same player's previous turn."""
    tiles: tuple[Tile, ...] = ()
    grid: Grid | None = None
    chores: tuple[Chore, ...] = ()
    pairs: tuple[Pair, ...] = ()
    extra: tuple[Token, ...] = ()
    """Both are of the last picture's matching."""
    explained: frozenset[Place] = frozenset()
    """Tokens that have not been touched since they were accounted for."""
    before_combat: frozenset[Place] = frozenset()
    """Tokens that lay there as this combat began. They are no sign of play having gone on."""
    ignored: tuple[Token, ...] = ()
    """Tokens that people have said are no pieces."""
    dice: dict[str, tuple[Token, ...]] = {}
    """By zone, the dice that have been dealt with."""
    throws: tuple[Throw, ...] = ()
    """The combat rolls that are not yet recorded."""


def caught_up(memory: Memory, position: Position, seen: Sighting) -> Memory:
    last = memory.position
    moved = last is not position and last != position
    if moved:
        if last and _turn(last) == _turn(position):
            throws = memory.throws if position.combat else ()
            memory = replace(memory, earlier=(*memory.earlier[-2:], last), throws=throws)
        else:
            memory = _for_a_new_turn(memory, position, seen)
        if position.combat and not (last and last.combat):
            memory = replace(memory, before_combat=frozenset((t.x, t.y) for t in seen.tokens))
        recorded = kinds.recorded(position)
        chores = (*memory.chores, *_token_chores(memory, recorded, position.turn.player))
        memory = replace(memory, position=position, recorded=recorded, chores=chores)
    if memory.old_tap and not turn_ended(seen, position.turn.player):
        memory = replace(memory, old_tap=False)
    same_map = last is not None and last.regions.keys() == position.regions.keys()
    if seen.tiles != memory.tiles or not same_map or (moved and not position.turn.round):
        grid = best_fit(position.map, seen, memory.recorded)
        memory = replace(memory, tiles=seen.tiles, grid=grid or (memory.grid if same_map else None))
    return memory


def _turn(position: Position) -> tuple[int, str]:
    return position.turn.round, position.turn.player


def _for_a_new_turn(memory: Memory, position: Position, seen: Sighting) -> Memory:
    """A forgotten chore may still be done during the next player's turn."""
    last, who = memory.position, position.turn.player
    chores = [c for c in memory.chores if not c.rule or (last and c.player == last.turn.player)]
    watched = position.turn.round and not position.turn.begun
    for zone in position.controlled(who) if watched else ():
        if position.regions[zone].building:
            chores.append(Chore(zone, kinds.piece(position, who, "herd"), "new-herd", who))
    off_the_map = (token for token in seen.tokens if token.zone is None)
    return replace(
        memory,
        earlier=(),
        old_tap=last is not None and last.turn.round > 0 and last.turn.player == who,
        origins=(*_origins(memory, position),) if watched else None,
        chores=tuple(chores),
        explained=frozenset((t.x, t.y) for t in (*(t for _, t in memory.pairs), *off_the_map)),
        throws=(),
    )


def _origins(memory: Memory, position: Position) -> Iterator[frozenset[str]]:
    """A herd that lies on a border may have been meant for either side."""
    for zone in position.controlled(position.turn.player):
        herds = [t for slot, t in memory.pairs if slot.zone == zone and kinds.is_herd(slot.kind)]
        sides = frozenset({zone}).union(*(memory.grid.regions(t) for t in herds if memory.grid))
        owed = position.task.kind == "place" and zone in position.task.region.split()
        yield from [sides] * (len(position.regions[zone].herds) + owed)


def _token_chores(memory: Memory, after: Counter[tuple[str, str]], who: str) -> Iterator[Chore]:
    """Turmoil comes and goes, a conqueror takes a VP token, and a conquered building falls."""
    last, before = memory.position, memory.recorded
    if last is None:
        return
    for zone, kind in (after - before).elements():
        if rule := {kinds.TURMOIL: "new-turmoil", kinds.PRIZE: "vp-token"}.get(kind):
            yield Chore(zone, kind, rule, who)
    for zone, kind in before - after:
        if kind == kinds.TURMOIL:
            yield Chore(zone, kind, "old-turmoil", who, removal=True)
        elif kind.endswith((" barn", " armory")) and zone not in last.controlled(who):
            yield Chore(zone, kind, removal=True)
