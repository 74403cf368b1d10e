"""What is in the box of Farms Race."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from basics.text import Text, t
from basics.typed import FOLDED

Resource: TypeAlias = Literal["wheat", "wood", "brick", "plutonium", "weapons"]
Face: TypeAlias = Literal["wheat", "wood", "brick", "plutonium", "weapons", "?"]
Species: TypeAlias = Literal["cow", "sheep", "pig", "hen"]
Thing: TypeAlias = Literal["barn", "armory", "spy", "nuke"]
Building: TypeAlias = Literal["barn", "armory", "both"]
"""Only a neutral species has `both` in one region."""
Place: TypeAlias = Annotated[str, Meta(pattern=r"^[a-i][1-9]$"), FOLDED]
"""A region's column and row."""
MutationName: TypeAlias = Literal[
    "adorable",
    "blue-blooded",
    "deranged",
    "flying",
    "hyper-intelligent",
    "insecure",
    "lucky",
    "radioactive",
    "regenerative",
    "parasitic",
    "zombie",
    "other",
]
SpyName: TypeAlias = Literal[
    "blackmail",
    "double-agent",
    "field-hospital",
    "hacking",
    "pocket-nuke",
    "propaganda",
    "thievery",
    "capitalism",
    "carnivorous",
    "domestication",
    "plumbing",
]

RESOURCES: dict[Resource, Text] = {
    "wheat": t("wheat"),
    "wood": t("wood"),
    "brick": t("brick"),
    "plutonium": t("plutonium"),
    "weapons": t("weapons"),
}
TERRAINS: dict[Resource, Text] = {
    "wheat": t("Fields"),
    "wood": t("Forest"),
    "brick": t("Hills"),
    "plutonium": t("Power Plant"),
    "weapons": t("Weapons Factory"),
}
SPECIES: dict[Species, Text] = {
    "cow": t("cow"),
    "sheep": t("sheep"),
    "pig": t("pig"),
    "hen": t("hen"),
}
THINGS: dict[Thing, Text] = {
    "barn": t("Barn"),
    "armory": t("Armory"),
    "spy": t("Spy"),
    "nuke": t("Nuke"),
}
COSTS: dict[Thing, tuple[Resource, ...]] = {
    "barn": ("wheat", "wood", "brick", "plutonium"),
    "armory": ("plutonium", "plutonium", "weapons", "weapons", "weapons"),
    "spy": ("wheat", "wood"),
    "nuke": ("brick", "plutonium", "weapons"),
}
VP_SPIES: tuple[SpyName, ...] = ("capitalism", "carnivorous", "domestication", "plumbing")

PLAYER_COUNTS = range(2, 5)
HERDS = 12
BUILDINGS = {"barn": 3, "armory": 2}
COUNTED_AS = {"barn": "barns", "armory": "armories"}
SPY_CARDS = 24
HUMAN_TOKENS = {1: 4, 2: 16, 3: 8}
REGIONS_OF_A_TYPE = 5
HAND_LIMIT = 7
VP_TOKENS = 16
TO_WIN = 10
ROUNDS = {1: 8, 2: 8, 3: 10}  # by scenario

NEUTRAL = ""
"""The owner of a scenario's neutral pieces. No player has this name."""


def in_words(resources: tuple[Resource, ...]) -> tuple[Text, ...]:
    return tuple(
        t("{n} {name}", n=resources.count(kind), name=name)
        for kind, name in RESOURCES.items()
        if kind in resources
    )
