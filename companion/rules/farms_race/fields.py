"""The rows of choices that the forms of Farms Race are made of, and the host's corrections."""

from collections.abc import Iterable, Iterator

from basics.text import Text, t
from companion.rules.farms_race.maps import Map
from companion.rules.farms_race.mutations import MUTATIONS
from companion.rules.farms_race.pieces import HERDS, RESOURCES, THINGS, MutationName
from companion.rules.farms_race.position import FACE_DOWN, Position
from companion.rules.forms import Choice, Field, Form, numbers, seats

RESOURCE_CHOICES = tuple(Choice(kind, name, kind) for kind, name in RESOURCES.items())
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
    return t("{name} (stand-in)", name=name) if layout.stand_in else name


def correction_forms(position: Position) -> Iterator[Form]:
    who = Field("player", t("Player"), seats(position.players))
    by = Field("by", t("Change"), (Choice(-1, "−1"), Choice(1, "+1")))
    counters = tuple(Choice(key, *COUNTERS[key]) for key in ("conquests", "nukes", "vp_spies"))
    yield Form(
        t("Correct a hand"),
        {"do": "set-hand"},
        (who, Field("resource", t("Resource"), RESOURCE_CHOICES), by),
    )
    yield Form(
        t("Correct VP and nukes"),
        {"do": "count"},
        (who, Field("counter", t("Which"), counters), by),
    )
    yield Form(
        t("Correct a mutation"),
        {"do": "set-mutation"},
        (who, Field("mutation", t("Mutation"), mutations())),
    )
    if not position.regions:
        return
    where, herds = Field("region", t("Region"), places(position.regions)), numbers(range(HERDS + 1))
    neutral = (Choice(None, t("Neutral")),) if position.map.scenario else ()
    owner = Field("player", t("Player"), (*who.choices, *neutral))
    counts = Field("healthy", t("Healthy"), herds), Field("injured", t("Injured"), herds)
    yield Form(t("Correct herds"), {"do": "set-herds"}, (where, owner, *counts))
    buildings = (
        Choice("none", t("nothing")),
        Choice("barn", THINGS["barn"]),
        Choice("armory", THINGS["armory"]),
    )
    for label, row in (
        (t("Correct a building"), Field("building", t("Which"), buildings)),
        (
            t("Correct humans"),
            Field("humans", t("Humans"), (Choice(FACE_DOWN, "?"), *numbers(range(4)))),
        ),
        (
            t("Correct turmoil"),
            Field("turmoil", t("Turmoil"), (Choice(True, t("Yes")), Choice(False, t("No")))),
        ),
    ):
        yield Form(label, {"do": "set-region"}, (where, row))


def counting_forms(position: Position) -> Iterator[Form]:
    for player in position.players:
        row = Field("mutation", t("Which"), mutations())
        yield Form(t("Counts"), {"do": "count", "player": player}, seats=(player,), open_ended=True)
        yield Form(t("Mutation"), {"do": "set-mutation", "player": player}, (row,), (player,), True)
        yield Form(t("Nukiest"), {"do": "set-nukiest", "player": player}, seats=(player,))
