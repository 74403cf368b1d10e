"""What is in UFO Farmer's box, and which revealed animals are prizes."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, TypeAlias

from basics.text import Text, t

Prize: TypeAlias = Literal["horse", "sheep", "rabbit", "cow"]
Animal: TypeAlias = Literal[Prize, "wolf"]
Animals: TypeAlias = tuple[Animal, ...]

PRIZES: tuple[Prize, ...] = ("horse", "sheep", "rabbit", "cow")
ANIMALS: tuple[Animal, ...] = (*PRIZES, "wolf")
NAMES: dict[Animal, Text] = {
    "horse": t("horse"),
    "sheep": t("sheep"),
    "rabbit": t("rabbit"),
    "cow": t("cow"),
    "wolf": t("wolf"),
}

IN_BOX = 13  # of each prize species
IN_PLAY = {2: 7, 3: 10, 4: 13}  # of each prize species, by player count
WOLVES = 2
SHIPS = 12
SHIPS_EACH = {2: 4, 3: 3, 4: 3}
REVEALED = 3
ANY_PRIZE: tuple[tuple[Animal, ...], ...] = ((), *((a,) * n for n in (1, 2) for a in PRIZES))


def starting_animals(player_count: int) -> Counter[Animal]:
    return Counter({a: WOLVES if a == "wolf" else IN_PLAY[player_count] for a in ANIMALS})


def prizes(revealed: tuple[Animal, ...]) -> tuple[tuple[Animal, ...], ...]:
    """Each thing that the player may keep. A wolf is a species, but always escapes."""
    species = [animal for animal in ANIMALS if animal in revealed]
    if len(species) == REVEALED:
        return tuple((animal,) for animal in species if animal != "wolf")
    if len(species) == 1 and species != ["wolf"]:
        return ((species[0], species[0]),)
    return ((),)


def in_words(animals: Iterable[Animal]) -> tuple[Text, ...]:
    return tuple(NAMES[animal] for animal in animals)
