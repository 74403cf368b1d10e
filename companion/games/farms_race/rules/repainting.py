"""How edited box data reaches a running game, and a repainted tile the map that it is played on."""

from msgspec.structs import asdict, replace

from companion.games.farms_race.rules.actions import UseBox
from companion.games.farms_race.rules.box import Box
from companion.games.farms_race.rules.maps import Hex, Map
from companion.games.farms_race.rules.position import Position
from companion.games.farms_race.rules.setting_up import laid_out


def use_box(position: Position, move: UseBox) -> Position:
    if copies := _copies_of(position.map, position.options.box, move.box):
        position = _repainted(position, *copies)
    return with_box(position, move)


def with_box(position: Position, move: UseBox) -> Position:
    """A deck that the app has begun to deal stays as it is."""
    box = replace(move.box, spies=position.options.box.spies) if any(position.drawn) else move.box
    return replace(position, options=replace(position.options, box=box))


def _copies_of(played: Map, old: Box, new: Box) -> tuple[Map, Map] | None:
    """The played map in the box data, before the edit and after it. It may have been renamed."""

    def likest(maps: list[Map], to: Map) -> Map | None:
        return max(maps, key=lambda m: len(m.regions.items() & to.regions.items()), default=None)

    def namesakes(box: Box) -> list[Map]:
        return [m for m in box.maps if (m.name, m.scenario) == (played.name, played.scenario)]

    was = likest(namesakes(old), played) if played.regions else None
    if was is None or was in new.maps:
        return None
    renamed = [m for m in new.maps if replace(m, name=was.name) == was]
    now = likest([m for m in (*namesakes(new), *renamed) if m not in old.maps], was)
    return (was, now) if now else None


def _repainted(position: Position, was: Map, now: Map) -> Position:
    """Only what the edit changed is copied, so that it undoes no correction of another tile."""
    tiles, regions = dict(position.map.regions), dict(position.regions)
    for place in {*was.regions, *now.regions}:
        old, new = was.regions.get(place), now.regions.get(place)
        if new is None and place in tiles and not _in_play(position, place):
            del tiles[place], regions[place]
        elif new and new != old:
            untouched = place not in tiles or regions[place] == laid_out(position, tiles[place])
            tiles[place] = _merged(tiles.get(place), old, new)
            if untouched and not _in_play(position, place):
                regions[place] = laid_out(position, tiles[place])
    tiles = {
        place: replace(tile, locked_by=tuple(guard for guard in tile.locked_by if guard in tiles))
        for place, tile in tiles.items()
    }
    owners, earlier = position.turn.owners, position.before_turn
    if position.turn.round:
        kept = {p: owners[p] for p in regions if regions[p] == position.regions.get(p)}
        owners = {place: kept.get(place, regions[place].owner) for place in sorted(regions)}
    return replace(
        position.with_turn(owners=owners),
        map=replace(position.map, name=now.name, regions=tiles),
        regions=dict(sorted(regions.items())),
        before_turn=earlier and _repainted(earlier, was, now),
    )


def _merged(played: Hex | None, old: Hex | None, new: Hex) -> Hex:
    if played is None or old is None:
        return new
    return replace(played, **{k: v for k, v in asdict(new).items() if v != getattr(old, k)})


def _in_play(position: Position, place: str) -> bool:
    """A player is on it, or this turn has had to do with it."""
    turn, combat = position.turn, position.combat
    busy = [
        *turn.attacked,
        *turn.nuked,
        *(p for task in position.tasks for p in task.region.split()),
    ]
    busy += (combat.region, *combat.origins) if combat else ()
    return place in busy or any(place in position.controlled(p) for p in position.players)
