"""The set-up of Farms Race: map, species, mutations, starting regions and resources."""

from msgspec.structs import replace

from basics.text import t
from companion.engine.fouls import Foul
from companion.games.farms_race.rules import calls
from companion.games.farms_race.rules.actions import (
    Choose,
    NameTerrain,
    Options,
    Settle,
    Squat,
    Take,
    UseMap,
)
from companion.games.farms_race.rules.maps import Hex
from companion.games.farms_race.rules.mutations import MUTATIONS, mutation_of
from companion.games.farms_race.rules.pieces import NEUTRAL
from companion.games.farms_race.rules.position import (
    FACE_DOWN,
    Herd,
    Player,
    Position,
    Region,
    Task,
    Turn,
)


def set_up(players: tuple[str, ...], options: Options) -> Position:
    resources = starting_resources(len(players), options)
    tasks = (
        Task("map", players[0]),
        *(task for player in players for task in (Task("choose", player), Task("settle", player))),
        *(
            Task("take", player)
            for player, n in zip(players, resources, strict=True)
            for _ in range(n)
        ),
        Task("begin", players[0]),
    )
    return Position(players, options, dict.fromkeys(players, Player()), Turn(players[0]), tasks)


def starting_resources(players: int, options: Options) -> list[int]:
    """How many each player takes, in turn order."""
    resources = [0, 2] if players == 2 else [0, 0, 1, 2][:players]
    resources[-1] += options.random_map == "on" and players > 2
    return resources


def mutations_dealt(position: Position, player: str) -> int:
    if len(position.players) == 2:
        return 3
    return 2 + (position.options.random_map == "on" and player in position.players[-2:])


def check_map(position: Position, move: UseMap) -> Foul | None:
    if move.map.seats(len(position.players)):
        return None
    what = t("That map is not for {n} players.", n=len(position.players))
    return calls.foul("map", calls.SET_UP, position.task.who, what)


def use_map(position: Position, move: UseMap) -> Position:
    position = replace(position, map=move.map)
    regions = {place: laid_out(position, tile) for place, tile in move.map.regions.items()}
    return replace(position, regions=regions).pop()


def laid_out(position: Position, tile: Hex) -> Region:
    """What lies on a tile before anyone has played."""
    if not (tile.neutral and position.map.scenario):
        return Region(humans=0 if tile.start else FACE_DOWN)
    humans = FACE_DOWN if mutation_of(position, NEUTRAL).befriends_humans else 0
    return Region(NEUTRAL, (Herd(),) * tile.herds, tile.building, humans, prize=tile.prize)


def survey(position: Position, move: UseMap) -> Position:
    alike: dict[str, list[str]] = {}
    for place, tile in move.map.regions.items():
        alike.setdefault(tile.terrain, []).append(place)
    asked = (Task("terrain", position.task.who, " ".join(places)) for places in alike.values())
    return use_map(position, move).push(*asked)


def name_terrain(position: Position, move: NameTerrain) -> Position:
    tiles = position.map.regions
    named = {p: replace(tiles[p], terrain=move.resource) for p in position.task.region.split()}
    return replace(position, map=replace(position.map, regions=tiles | named)).pop()


def unnamed(position: Position) -> list[str]:
    """The regions whose terrain nobody has said yet."""
    return [p for task in position.tasks if task.kind == "terrain" for p in task.region.split()]


def check_choice(position: Position, move: Choose) -> Foul | None:
    who = move.player
    others = [own for name, own in position.seats.items() if name != who]
    if any(other.species == move.species for other in others):
        return calls.foul("species", calls.SET_UP, who, t("Another player has that species."))
    if (move.mutation is None) != (position.options.mutations == "off"):
        what = t("Each player has one mutation, unless the table plays without them.")
        return calls.foul("mutation", calls.SET_UP, who, what, may_stand=True)
    if move.mutation not in (None, "other") and any(o.mutation == move.mutation for o in others):
        return calls.foul(
            "mutation", calls.SET_UP, who, t("Another player has that mutation."), may_stand=True
        )
    if move.mutation and position.map.scenario and not MUTATIONS[move.mutation].in_scenarios:
        what = t("That mutation is not used with two players.")
        return calls.foul("mutation", calls.SCENARIOS, who, what, may_stand=True)
    return None


def choose(position: Position, move: Choose) -> Position:
    return position.with_player(move.player, species=move.species, mutation=move.mutation).pop()


def check_settle(position: Position, move: Settle) -> Foul | None:
    who, region = move.player, position.regions[move.region]
    if position.task.kind == "place":
        if move.region in position.task.region.split() and region.owner == who:
            return None
        return calls.foul(
            "one-herd", calls.TURN, who, t("Each of your buildings gets one herd at most.")
        )
    if (move.region in position.map.starts or isinstance(move, Squat)) and region.owner is None:
        return None
    return calls.foul("start", calls.SET_UP, who, t("That is not a free starting region."))


def settle(position: Position, move: Settle) -> Position:
    who, home, task = move.player, move.region, position.task
    if task.kind == "place":
        others = " ".join(place for place in task.region.split() if place != home)
        return position.with_herds(home, who, (Herd(),)).pop().push(replace(task, region=others))
    position = position.with_herds(home, who, (Herd(), Herd()))
    mutation = mutation_of(position, who)
    position = position.with_region(home, building=mutation.first_building, humans=0)
    return mutation.start(position, who, home).pop()


def take(position: Position, move: Take) -> Position:
    return position.gained(move.player, (move.resource,) * max(1, position.task.n)).pop()
