"""The rows of choices that the forms of Farms Race are made of, and the host's corrections."""

from collections import Counter
from collections.abc import Iterable, Iterator

from basics.text import Text, t
from companion.engine.forms import Choice, Field, Form, numbers, seats
from companion.engine.results import leaders
from companion.games.farms_race.rules.box import STAND_IN_MAPS
from companion.games.farms_race.rules.maps import Map
from companion.games.farms_race.rules.mutations import MUTATIONS
from companion.games.farms_race.rules.pieces import (
    HERDS,
    RESOURCES,
    ROUNDS,
    TERRAINS,
    THINGS,
    MutationName,
)
from companion.games.farms_race.rules.position import FACE_DOWN, Position
from companion.games.farms_race.rules.spies import SPIES

RESOURCE_CHOICES = tuple(Choice(kind, name, kind) for kind, name in RESOURCES.items())
TERRAIN_CHOICES = tuple(Choice(kind, name, kind) for kind, name in TERRAINS.items())
FACE_CHOICES = (*RESOURCE_CHOICES, Choice("?", "?", "wild"))
COUNTERS: dict[str, tuple[Text, str]] = {
    "barns": (t("Barns"), "barn"),
    "armories": (t("Armories"), "armory"),
    "conquests": (t("Conquests"), "star"),
    "nukes": (t("Nukes"), "nuke"),
    "vp_spies": (t("VP spies"), "spy"),
}


def places(names: Iterable[str]) -> tuple[Choice, ...]:
    return tuple(Choice(place, place) for place in names)


def mutations(names: Iterable[MutationName] = MUTATIONS) -> tuple[Choice, ...]:
    return tuple(Choice(name, MUTATIONS[name].title) for name in names)


def bundles() -> tuple[Choice, ...]:
    return tuple(Choice([kind] * n, str(n), kind) for n in (1, 2) for kind in RESOURCES)


def map_name(layout: Map) -> Text | str:
    name: Text | str = layout.name
    if layout.scenario:
        name = t("{name}, scenario {n}", name=name, n=layout.scenario)
    return t("{name} (not from the book)", name=name) if layout.stand_in else name


def maps_for(position: Position) -> list[Map]:
    layouts = (*position.options.box.maps, *STAND_IN_MAPS)
    return [layout for layout in layouts if layout.seats(len(position.players))]


def retreat(to: tuple[str, ...]) -> Choice:
    """`to` has a region for each herd."""
    herds = Counter(to)
    if len(herds) == 1:
        return Choice(list(to), to[0] if len(to) == 1 else t("All to {place}", place=to[0]))
    parts = tuple(t("{n} to {place}", n=n, place=place) for place, n in herds.items())
    return Choice(list(to), t("{parts}", parts=parts))


def yes_or_no(key: str, label: Text) -> Field:
    return Field(key, label, (Choice(True, t("Yes")), Choice(False, t("No"))))


def correction_forms(position: Position) -> Iterator[Form]:
    who = Field("player", t("Player"), seats(position.players))
    by = Field("by", t("Change"), (Choice(-1, "−1"), Choice(1, "+1")))
    if position.hands_followed:
        yield from _card_corrections(position, who, by)
    counters = tuple(Choice(key, *COUNTERS[key]) for key in ("conquests", "vp_spies"))
    yield Form(t("Correct VP"), {"do": "count"}, (who, Field("counter", t("Which"), counters), by))
    nukes = {player: position.count(player, "nukes") for player in position.players}
    some = numbers(range(max(6, *(n + 3 for n in nukes.values()))))
    rows = Field("unspent", t("Unspent nukes"), some), Field("spent", t("Spent nukes"), some)
    yield Form(t("Correct nukes"), {"do": "set-nukes"}, (who, *rows))
    if any(nukes.values()) and len(level := leaders(nukes)) > 1:
        first = Field("player", t("Who had that many first?"), seats(position.players, level))
        yield Form(t("Correct the Nukiest Award"), {"do": "set-nukiest"}, (first,))
    if position.options.mutations == "on":
        row = Field("mutation", t("Mutation"), mutations())
        yield Form(t("Correct a mutation"), {"do": "set-mutation"}, (who, row))
    if position.regions:
        yield from _map_corrections(position, who)


def _card_corrections(position: Position, who: Field, by: Field) -> Iterator[Form]:
    card = Field("resource", t("Resource"), RESOURCE_CHOICES)
    if position.options.hands == "app":  # only its owner knows which card can be put back
        yield Form(t("Add a card to a hand"), {"do": "set-hand", "by": 1}, (who, card))
    else:
        yield Form(t("Correct a hand"), {"do": "set-hand"}, (who, card, by))
    yield Form(t("Correct the number of spies"), {"do": "set-spies"}, (who, by))
    if played := tuple(Choice(spy, SPIES[spy].title) for spy in sorted({*position.played})):
        row = Field("card", t("Which"), played)
        yield Form(t("Give back a played spy"), {"do": "unplay"}, (who, row))


def _map_corrections(position: Position, who: Field) -> Iterator[Form]:
    where, herds = Field("region", t("Region"), places(position.regions)), numbers(range(HERDS + 1))
    neutral = (Choice(None, t("Neutral")),) if position.map.scenario else ()
    owner = Field("player", t("Player"), (*who.choices, *neutral))
    counts = Field("healthy", t("Healthy"), herds), Field("injured", t("Injured"), herds)
    yield Form(t("Correct herds"), {"do": "set-herds"}, (where, owner, *counts))
    buildings = [
        Choice("none", t("nothing")),
        Choice("barn", THINGS["barn"]),
        Choice("armory", THINGS["armory"]),
    ]
    if any(tile.building == "both" for tile in position.map.regions.values()):
        buildings.append(Choice("both", t("{parts}", parts=(THINGS["barn"], THINGS["armory"]))))
    humans = Choice(FACE_DOWN, "?"), *numbers(range(4))
    for label, row in (
        (t("Correct a building"), Field("building", t("Which"), tuple(buildings))),
        (t("Correct humans"), Field("humans", t("Humans"), humans)),
        (t("Correct turmoil"), yes_or_no("turmoil", t("Turmoil"))),
    ):
        yield Form(label, {"do": "set-region"}, (where, row))
    terrain = Field("terrain", t("Which"), TERRAIN_CHOICES)
    yield Form(t("Correct a terrain"), {"do": "set-terrain"}, (where, terrain))


def counting_forms(position: Position) -> Iterator[Form]:
    two, guided = len(position.players) == 2, position.depth == "guide"
    dealt = (name for name, card in MUTATIONS.items() if card.in_scenarios or not two)
    row = Field("mutation", t("Which"), mutations(dealt))
    for player in position.players:
        own = (player,)
        yield Form(t("Counts"), {"do": "count", "player": player}, seats=own, open_ended=True)
        yield Form(t("Nukiest"), {"do": "set-nukiest", "player": player}, seats=own)
        if guided and position.options.mutations == "on":
            yield Form(t("Mutation"), {"do": "set-mutation", "player": player}, (row,), own, True)
    for n in ROUNDS if two and guided and not position.regions else ():
        yield Form(t("Scenario {n}", n=n), {"do": "set-scenario", "scenario": n})
