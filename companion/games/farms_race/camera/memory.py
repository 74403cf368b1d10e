"""What is remembered between pictures, and how it keeps up with the record."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.turns import turn_ended
from companion.games.farms_race.camera import kinds
from companion.games.farms_race.camera.grid import Grid, best_fit
from companion.games.farms_race.rules.position import Position
from vision.sighting import Sighting, Tile, Token


class Debt(Struct, frozen=True):
    """The record does a step at once, and the table owes it."""

    rule: str
    """What it is called if it is forgotten. Empty for what people have said is in order."""
    player: str
    place: str
    kind: str
    by: int = 1
    """How many more the record has than the table."""
    overdue: bool = False


class Volley(Struct, frozen=True):
    """One throw of combat dice by both sides."""

    attack: tuple[Token, ...]
    defence: tuple[Token, ...]


class Oddity(Struct, frozen=True):
    """How a place differs from the record, and since when."""

    what: tuple[list[str], list[str]]
    since: float
    position: Position


class Memory(Struct, frozen=True):
    position: Position | None = None
    earlier: tuple[Position, ...] = ()
    """The few before it, to which the table may be put back."""
    start: Position | None = None
    """As this turn began, if the camera was there."""
    in_step: bool = False
    """Whether the table has agreed with the record since the last roll or combat."""
    began_in_step: bool = False
    """Whether it did as this turn began, so that nothing of the turn can have been missed."""
    tiles: tuple[Tile, ...] = ()
    grid: Grid | None = None
    debts: tuple[Debt, ...] = ()
    old: frozenset[Token] = frozenset()
    """Tokens from before this turn, and others that need no more explaining."""
    known: dict[Token, Token | None] = {}
    """What misread tokens really are, if anything."""
    homes: dict[Token, str] = {}
    """Where the tokens of the last picture belong."""
    moved: frozenset[Token] = frozenset()
    """Those of the last move."""
    counted: dict[Token, str] = {}
    """Doubtful tokens that have stood for a piece, and for which."""
    loose: frozenset[Token] = frozenset()
    """Tokens that stood for nothing in the last picture of this position."""
    astride: frozenset[str] = frozenset()
    """Regions from whose border a herd has gone in this turn."""
    oddities: dict[str, Oddity] = {}
    ageing: dict[Token, Token | None] = {}
    """The tokens of the last picture that are not in question, as the next turn will know them."""
    dice: dict[str, tuple[Token, ...]] = {}
    """By zone: those that have been dealt with."""
    threw: bool = False
    """Whether the resource dice were thrown in this turn, though it may not be known how."""
    volleys: tuple[Volley, ...] = ()
    """Throws whose damage has not shown yet."""


def caught_up(memory: Memory, position: Position, seen: Sighting) -> Memory:
    last = memory.position
    if last is not position and last != position:
        earlier = (*memory.earlier[-2:], last) if last else ()
        in_step = memory.in_step and last is not None and _stage(last) == _stage(position)
        memory = _owing(memory, position)
        memory = replace(
            memory, position=position, earlier=earlier, in_step=in_step, loose=frozenset()
        )
    if (
        turn_ended(seen, position.turn.player)
        and position.turn.rolled
        and position.task.kind == "turn"
    ):
        memory = replace(memory, debts=tuple(replace(debt, overdue=True) for debt in memory.debts))
    moved = seen.tiles != memory.tiles or last is None or last.map != position.map
    if position.regions and (moved or (last != position and not position.turn.round)):
        grid = best_fit(position.map, seen.tiles, seen.tokens, kinds.recorded(position))
        same = last is not None and last.regions.keys() == position.regions.keys()
        if grid and memory.grid and grid.tiles == memory.grid.tiles:
            grid = memory.grid
        memory = replace(memory, tiles=seen.tiles, grid=grid or (memory.grid if same else None))
    return memory


def _owing(memory: Memory, position: Position) -> Memory:
    last, turn = memory.position, position.turn
    if last and _when(last) == _when(position):
        over = last.combat is not None and position.combat is None
        debts = (*memory.debts, *_conquests(last, position))
        return replace(memory, debts=debts, volleys=() if over else memory.volleys)
    follows = last is not None and _when(last) < _when(position)
    overdue = [replace(debt, overdue=True) for debt in memory.debts if follows or not debt.rule]
    fresh = bool(turn.round) and not turn.begun
    return replace(
        memory,
        start=position if fresh else None,
        debts=(*overdue, *(_preparation(last, position) if fresh else ())),
        old=frozenset(memory.ageing),
        known={token: real for token, real in memory.ageing.items() if real != token},
        astride=frozenset(),
        threw=False,
        began_in_step=False,
        volleys=(),
    )


def _stage(position: Position) -> object:
    """It stays the same over plain moves."""
    return _when(position), position.turn.rolled, position.turn.attacked, position.tasks


def _when(position: Position) -> tuple[int, int]:
    return position.turn.round, position.players.index(position.turn.player)


def _preparation(last: Position | None, position: Position) -> Iterator[Debt]:
    """A herd that is not owed after all is simply found to be there."""
    who = position.turn.player
    for place, region in position.regions.items():
        if region.owner == who and region.building:
            yield Debt("new-herd", who, place, kinds.piece(position, who, "herd"))
        if last and place in last.regions and last.regions[place].turmoil and not region.turmoil:
            yield Debt("old-turmoil", who, place, kinds.TURMOIL, -1)


def _conquests(last: Position, position: Position) -> Iterator[Debt]:
    who = position.turn.player
    for place, region in position.regions.items():
        conquered = last.turn.owners.get(place) and not position.turn.owners.get(place)
        if conquered and region.turmoil and not last.regions[place].turmoil:
            yield Debt("new-turmoil", who, place, kinds.TURMOIL)
    for _ in range(position.count(who, "conquests") - last.count(who, "conquests")):
        yield Debt("vp-token", who, kinds.purse(who), kinds.PRIZE)
