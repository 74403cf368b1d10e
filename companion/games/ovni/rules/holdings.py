"""What one colour has on the table, and the limits that the box sets to it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from companion.games.ovni.rules.pieces import (
    ALIENS,
    ALIENS_IN_BOX,
    CITIES,
    HUMANS,
    HUMANS_IN_BOX,
    MISSIONS,
    PLATFORM,
    UFOS,
    Alien,
    City,
    Human,
)

Amount: TypeAlias = Annotated[int, Meta(ge=0, le=999)]

COUNTERS: tuple[str, ...] = (
    *(f"{key}.{kind}" for key in ("aliens", "captured") for kind in ALIENS),
    *(f"{key}.{city}" for key in ("ufos", "mapped") for city in CITIES),
    *(f"humans.{kind}" for kind in HUMANS),
    "platform",
    "adjustment",
)


class Cities(Struct, frozen=True, forbid_unknown_fields=True):
    cities: Literal["odd", "even"]
    count: Annotated[int, Meta(ge=0, le=6)]


class Mission(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Either the table's word on it, or minimums that must all hold."""

    done: bool | None = None
    control: Cities | None = None
    mapped: Cities | None = None
    humans: dict[Human, Amount] = {}
    aliens: dict[Alien, Amount] = {}
    captured: dict[Alien, Amount] = {}
    launched: Annotated[int, Meta(ge=0, le=UFOS)] | None = None

    def __post_init__(self) -> None:
        asks = self.control or self.mapped or self.humans or self.aliens or self.captured
        if (self.done is None) != (bool(asks) or self.launched is not None):
            raise BadInput(t("A mission gives either “done” or what it asks for."))


class Holdings(Struct, frozen=True, forbid_unknown_fields=True):
    aliens: dict[Alien, Amount] = {}
    """The captured ones included."""
    captured: dict[Alien, Amount] = {}
    ufos: dict[City, Amount] = {}
    platform: Amount = 0
    mapped: tuple[City, ...] = ()
    humans: dict[Human, Amount] = {}
    missions: tuple[Mission, ...] = ()
    adjustment: Annotated[int, Meta(ge=-99, le=99)] = 0
    """Points from an ability that the book does not describe."""

    @property
    def on_board(self) -> int:
        return sum(self.ufos.values())

    @property
    def reserve(self) -> int:
        return UFOS - self.on_board - self.platform

    def group(self, kind: Alien) -> int:
        return self.aliens.get(kind, 0)

    def count(self, counter: str) -> int:
        name, key = _split(counter)
        if name == "mapped":
            return self.mapped.count(key)
        return int(getattr(self, name).get(key, 0) if key else getattr(self, name))

    def plus(self, counter: str, by: int = 1) -> Holdings:
        """One of `COUNTERS`, changed."""
        (name, key), count = _split(counter), self.count(counter) + by
        value: Any = count
        if name == "mapped":
            value = tuple(sorted([*(city for city in self.mapped if city != key), *[key] * count]))
        elif key:
            value = {k: n for k, n in {**getattr(self, name), key: count}.items() if n}
        return replace(self, **{name: value})


def controls(colour: str, city: int, table: Mapping[str, Holdings]) -> bool:
    """Strictly more UFOs than each other colour."""
    rivals = (held.ufos.get(city, 0) for other, held in table.items() if other != colour)
    return table[colour].ufos.get(city, 0) > max(rivals, default=0)


def impossible(table: Mapping[str, Holdings]) -> Text | None:
    """Why the box could not supply this table, if it could not."""
    for name, held in table.items():
        if problem := _too_much(held):
            return t("{place}: {problem}", place=name, problem=problem)
    for alien, word in ALIENS.items():
        if (n := sum(held.group(alien) for held in table.values())) > ALIENS_IN_BOX:
            return _beyond_the_box(word, n, ALIENS_IN_BOX)
    for human, word in HUMANS.items():
        if (n := sum(held.humans.get(human, 0) for held in table.values())) > HUMANS_IN_BOX:
            return _beyond_the_box(word, n, HUMANS_IN_BOX)
    return None


def _too_much(held: Holdings) -> Text | None:
    if held.platform > PLATFORM:
        return t("The platform holds {most} UFOs, not {n}.", most=PLATFORM, n=held.platform)
    if held.reserve < 0:
        return t(
            "That makes {n} UFOs, but a colour has only {most}.", n=UFOS - held.reserve, most=UFOS
        )
    if len(set(held.mapped)) < len(held.mapped):
        return t("A city can be mapped only once by each player.")
    if len(held.missions) > MISSIONS:
        return t("A player keeps {n} missions at most.", n=MISSIONS)
    for kind, captured in held.captured.items():
        if captured > held.group(kind):
            return t(
                "More captured than owned: {n} of {owned} ({group}). "
                "The aliens include the captured.",
                n=captured,
                owned=held.group(kind),
                group=ALIENS[kind],
            )
    return None


def _beyond_the_box(kind: Text, n: int, most: int) -> Text:
    return t(
        "That makes {n} {kind} pieces, but the box has only {most}.", n=n, kind=kind, most=most
    )


def _split(counter: str) -> tuple[str, Any]:
    name, _, key = counter.partition(".")
    return name, int(key) if key.isdecimal() else key
