"""What a Farms Race table still lacks of its opening position."""

from collections import Counter
from collections.abc import Iterator

from basics.text import t, tn
from companion.engine.opening import Inventory, Lack, Opening, Stage, lacks_of, still_lying
from companion.games.farms_race.camera import grid, kinds
from companion.games.farms_race.camera.comparison import Comparison
from companion.games.farms_race.camera.settling import (
    MIN_TILES,
    MOST_STARTS,
    OVERLOOKED,
    SETTLEMENT,
    things_on,
)
from companion.games.farms_race.rules.pieces import SPECIES
from companion.games.farms_race.rules.position import FACE_DOWN, Position
from vision.sighting import Token

FIRST_HERDS = 4  # of one species at most: three with a mutation, and the first turn's new one
MISREAD = 1  # piece that has no place in a set-up, and does not keep its choices from being read


def stage(position: Position) -> Stage:
    turn = position.turn
    if not turn.round:
        return "choosing"
    first = turn.round == 1 and turn.player == position.players[0]
    return "opening" if first and not turn.begun else "playing"


def opening(table: Comparison, last: Opening) -> Opening:
    choosing = stage(table.position) == "choosing"
    clutter = _clutter(table) if choosing else []
    old = _left_over(table, clutter, last) if choosing else ()
    starts = set(table.position.map.starts)
    clutter += [tok for tok in old if starts & {*table.regions(tok)} and tok not in clutter]
    lacks = [*_map(table)]
    if clutter:
        what = tn(
            "Take {n} piece off the map that is left over.",
            "Take {n} pieces off the map that are left over.",
            len(clutter),
        )
        lacks.insert(0, Lack(what))
    found = _inventory(table, choosing)
    lacks += lacks_of(found, kinds.zone_name, kinds.kind_name)
    if table.position.task.kind == "settle":
        name = table.position.task.who
        lacks.append(Lack(t("The building and herds of {name} on a free start", name=name)))
    laid = len(clutter) <= MISREAD and found.missing.total() <= OVERLOOKED
    tidy = laid if choosing else all(lack.slight for lack in lacks)
    return Opening(tuple(lacks), found.off + len(clutter), tidy=tidy, left_over=old)


def _map(table: Comparison) -> Iterator[Lack]:
    position, seen = table.position, table.seen
    if len(seen.tiles) < MIN_TILES:
        yield Lack(t("Lay the map’s tiles edge to edge."))
    elif position.regions and table.memory.grid is None:
        yield Lack(t("I cannot find this map among the tiles."))
    elif not position.regions:
        bare = sum(not things for things in things_on(seen).values())
        if bare > MOST_STARTS:
            yield Lack(t("Put humans on every tile but the starts: {n} are bare.", n=bare))
        elif bare < len(position.players):
            yield Lack(t("Leave a start without humans for each player."))


def _inventory(table: Comparison, choosing: bool) -> Inventory:
    """While players are settling, what comes to the map is their choice and no surplus."""
    gone, come = table.matching.gone, [token for token in table.matching.come if token.sure]
    if choosing:  # until everyone has chosen, a piece of any species may be a neutral one
        gone = [slot for slot in gone if slot in table.missing or "neutral" not in slot.kind]
        come = [token for token in come if token.zone not in table.position.regions]
    return Inventory(Counter(slot[:2] for slot in gone), come)


def _left_over(table: Comparison, clutter: list[Token], last: Opening) -> tuple[Token, ...]:
    """Herds and buildings that have not moved since the last game, or since the map was cluttered.

    The last few of them to be cleared away would look like a settlement. Once the map has been
    tidy, a few stray pieces do not make leftovers of the real settlements.
    """
    pieces = [token for token in _on_the_map(table) if token.kind.split()[0] in SPECIES]
    under_way = last.tidy or bool(table.position.regions)
    if len(clutter) > (SETTLEMENT if under_way else MISREAD):
        return tuple(pieces)
    return still_lying(pieces, last.left_over)


def _on_the_map(table: Comparison) -> list[Token]:
    seen = table.seen
    tokens = [token for token in seen.tokens if token.sure and token.zone == kinds.TILE_ZONE]
    if len(seen.tiles) < MIN_TILES:
        return tokens
    return [*filter(grid.of_tiles(seen.tiles).regions, tokens)]


def _clutter(table: Comparison) -> list[Token]:
    """The pieces on the map that no set-up would put there, in any region."""
    tokens, players = _on_the_map(table), len(table.position.players)
    scenario = players == 2  # its neutral species starts with many pieces, and with VP tokens
    usual = kinds.HUMANS[FACE_DOWN], *([kinds.PRIZE] if scenario else ())
    by_species = [[tok for tok in tokens if tok.kind.startswith(f"{s} ")] for s in SPECIES]
    by_species.sort(key=len, reverse=True)
    clutter = [t for t in tokens if t.kind not in usual and t.kind.split()[0] not in SPECIES]
    for rank, own in enumerate(by_species[scenario:]):
        herds = [token for token in own if token.kind.endswith(" herd")]
        built = [token for token in own if token.kind.endswith((" barn", " armory"))]
        settlement = (*herds[:FIRST_HERDS], *built[:1]) if rank < players else ()
        clutter += [token for token in own if token not in settlement]
    return clutter
