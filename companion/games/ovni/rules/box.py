"""What the book leaves to the components. Whatever is not entered, the table's word decides."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import force_setattr

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import fold
from companion.engine.boxes import VersionedBox
from companion.games.ovni.rules.holdings import Mission
from companion.games.ovni.rules.pieces import (
    ABILITY_CARDS,
    ALIEN_CARDS,
    MISSION_CARDS,
    PLANETS,
    Ability,
    AlienCard,
    City,
    Planet,
)

_NAMED_IN_THE_BOOK = {1: t("São Paulo"), 2: t("Washington"), 3: t("Madrid")}
_LINKED_IN_THE_BOOK = (
    ({"berlim", "berlin"}, {"paris"}),
    ({"moscou", "moscow"}, {"tóquio", "toquio", "tokyo"}),
)


class Box(VersionedBox, frozen=True):
    cities: dict[City, Annotated[str, Meta(min_length=1, max_length=24)]] = field(
        default_factory=dict
    )
    links: tuple[tuple[City, City], ...] = ()
    all_links: bool = False
    """The owner says that no link is missing. Only then can a move be a foul for its path."""
    planets: tuple[Planet, ...] = ()
    """From the nearest to the farthest."""
    alien_cards: Annotated[tuple[AlienCard, ...], Meta(max_length=ALIEN_CARDS)] = ()
    ability_cards: Annotated[tuple[Ability, ...], Meta(max_length=ABILITY_CARDS)] = ()
    mission_cards: Annotated[tuple[Mission, ...], Meta(max_length=MISSION_CARDS)] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(a == b for a, b in self.links):
            raise BadInput(t("A link joins two different cities."))
        once = {frozenset(link): link for link in self.links}  # from whichever end
        force_setattr(self, "links", tuple(once.values()))
        if self.planets and sorted(self.planets) != sorted(PLANETS):
            raise BadInput(t("List each of the four planets once, from the nearest."))

    def city(self, number: int) -> Text | str:
        known = self.cities.get(number) or _NAMED_IN_THE_BOOK.get(number)
        return known or t("City {n}", n=number)

    def numbered(self, number: int) -> Text | str:
        known = number in self.cities or number in _NAMED_IN_THE_BOOK
        return t("{n} {name}", n=number, name=self.city(number)) if known else self.city(number)

    def neighbours(self, city: int) -> set[int]:
        numbers = {fold(name): number for number, name in self.cities.items()}
        from_book = [
            (numbers[a], numbers[b])
            for one, other in _LINKED_IN_THE_BOOK
            for a in one & numbers.keys()
            for b in other & numbers.keys()
        ]
        return {a + b - city for a, b in (*self.links, *from_book) if city in (a, b)}

    def may_link(self, a: int, b: int) -> bool:
        return a != b and (not self.all_links or b in self.neighbours(a))

    def paths_from(self, city: int) -> dict[int, tuple[int, ...]]:
        """A shortest way to each other city that may be reached."""
        paths: dict[int, tuple[int, ...]] = {city: (city,)}
        reached = [city]
        for here in reached:
            for there in range(1, 13):
                if there not in paths and self.may_link(here, there):
                    paths[there] = (*paths[here], there)
                    reached.append(there)
        return {there: path for there, path in paths.items() if there != city}
