"""What is in Ovni's box, under the names that the book gives it."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from basics.text import Text, t

Alien: TypeAlias = Literal["pilot", "abductor", "builder", "military"]
Human: TypeAlias = Literal["politician", "scientist", "athlete", "artist", "religious", "gifted"]
Planet: TypeAlias = Literal["antaris", "eris", "luxor", "magnon"]
Ability: TypeAlias = Literal[
    "three-aliens",
    "free-mapping",
    "starting-ufo",
    "swap-humans",
    "extra-moves",
    "force-field",
    "second-six",
    "other",
]
City: TypeAlias = Annotated[int, Meta(ge=1, le=12)]
AlienCard: TypeAlias = Annotated[tuple[Alien, ...], Meta(min_length=3, max_length=3)]

ALIENS: dict[Alien, Text] = {
    "pilot": t("pilot"),
    "abductor": t("abductor"),
    "builder": t("builder"),
    "military": t("military"),
}
GROUPS: dict[Alien, Text] = {
    "pilot": t("Pilots"),
    "abductor": t("Abductors"),
    "builder": t("Builders"),
    "military": t("Military"),
}
HUMANS: dict[Human, Text] = {
    "politician": t("politician"),
    "scientist": t("scientist"),
    "athlete": t("athlete"),
    "artist": t("artist"),
    "religious": t("religious"),
    "gifted": t("gifted"),
}
ABILITIES: dict[Ability, Text] = {
    "three-aliens": t("Three starting aliens"),
    "free-mapping": t("Free mapping"),
    "starting-ufo": t("Starting UFO"),
    "swap-humans": t("Swap humans"),
    "extra-moves": t("Extra moves"),
    "force-field": t("Force field"),
    "second-six": t("Command 6 twice"),
    "other": t("Another ability"),
}
PLANETS: dict[Planet, str] = {
    "antaris": "Antáris",
    "eris": "Éris",
    "luxor": "Luxor",
    "magnon": "Magnon",
}

PLAYER_COUNTS = range(2, 5)
CITIES = range(1, 13)
AREAS = "ABCD"
COMMANDS = (2, 3, 4, 5, 6)
AREA_PLACES = 4
ALIEN_CARDS = 16
ABILITY_CARDS = 10
MISSION_CARDS = 16
ALIENS_IN_BOX = 20  # of each kind
HUMANS_IN_BOX = 3  # of each kind
UFOS = 8  # of each colour
PLATFORM = 2
MISSIONS = 2

DUMMY = "dummy"
"""The imaginary third player of a game for two."""


def aliens_in_play(player_count: int) -> int:
    return ALIENS_IN_BOX if player_count == 4 else ALIENS_IN_BOX - 4


def areas_in_play(player_count: int) -> str:
    return AREAS if player_count == 4 else AREAS[:3]


def called(colour: str) -> Text | str:
    return t("the dummy") if colour == DUMMY else colour
