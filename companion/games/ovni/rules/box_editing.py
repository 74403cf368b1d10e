"""How an owner enters Ovni's box data: a piece at a time, or from what came up in a game."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from basics.text import Text, t
from basics.typed import convert, tidy
from companion.engine.actions import Action
from companion.engine.boxes import validated
from companion.engine.forms import Field, Form
from companion.engine.game import BoxData
from companion.games.ovni.rules import fields
from companion.games.ovni.rules.actions import UseBox
from companion.games.ovni.rules.box import Box
from companion.games.ovni.rules.holdings import Mission
from companion.games.ovni.rules.pieces import (
    ABILITIES,
    ABILITY_CARDS,
    ALIEN_CARDS,
    CITIES,
    MISSION_CARDS,
    PLANETS,
    Ability,
    AlienCard,
    City,
    Planet,
)
from companion.games.ovni.rules.position import Position

T = TypeVar("T")


class _Edit(Struct, forbid_unknown_fields=True):
    names: dict[City, str] | None = None
    link: tuple[City, City] | None = None
    unlink: tuple[City, City] | None = None
    all_links: bool | None = None
    planets: tuple[Planet, ...] | None = None
    alien_card: AlienCard | None = None
    ability_card: Ability | None = None
    card: Mission | None = None
    remove: tuple[str, int] | None = None
    learn: bool = False


class Sheet(Struct, frozen=True):
    box: Box
    cities: dict[int, tuple[Text | str, list[int]]]
    planets: tuple[str, ...]
    abilities: tuple[Text, ...]
    missions: tuple[Text, ...]
    forms: dict[str, tuple[Form, ...]]


class OvniBox(BoxData[Position]):
    kind = Box

    def adopt(self, box: Box) -> Action:
        return UseBox(box)

    def to_confirm(self, box: Box, position: Position) -> list[tuple[int, int]]:
        """The flights that may have followed a link that is not yet entered."""
        return sorted((a, b) for a, b in position.flown if b not in box.neighbours(a))

    def sheet(self, box: Box) -> Sheet:
        def one(label: Text, row: Field) -> tuple[Form, ...]:
            return (Form(label, {}, (row,), aside=True),)

        forms = {
            "links": one(t("Add a link"), Field("link", t("Two cities"), fields.CITY_CHOICES, 2)),
            "planets": one(
                t("Order the planets"),
                Field("planets", t("From the nearest"), fields.PLANET_CHOICES, 4),
            ),
            "alien_cards": one(
                t("Add a card"), Field("alien_card", t("Three aliens"), fields.aliens(), 3)
            ),
            "ability_cards": one(
                t("Add a card"), Field("ability_card", t("Card"), fields.abilities())
            ),
            "mission_cards": fields.mission_forms({}, (), Box()),
        }
        return Sheet(
            box,
            {n: (box.city(n), sorted(box.neighbours(n))) for n in CITIES},
            tuple(PLANETS[planet] for planet in box.planets),
            tuple(ABILITIES[card] for card in box.ability_cards),
            tuple(map(fields.mission_in_words, box.mission_cards)),
            forms,
        )

    def edited(self, box: Box, raw: dict[str, object], position: Position) -> Box:
        edit = convert(raw, _Edit)
        parts: dict[str, Any] = msgspec.structs.asdict(
            _learned(box, position) if edit.learn else box
        )
        if edit.names is not None:
            parts["cities"] = {n: tidy(name) for n, name in edit.names.items() if tidy(name)}
        if edit.link:
            parts["links"] = [*box.links, sorted(edit.link)]
        if edit.unlink:
            parts["links"] = [link for link in box.links if {*link} != {*edit.unlink}]
        for key in ("all_links", "planets"):
            parts[key] = parts[key] if getattr(edit, key) is None else getattr(edit, key)
        added = {
            "alien_cards": edit.alien_card,
            "ability_cards": edit.ability_card,
            "mission_cards": edit.card,
        }
        for key, card in added.items():
            kept = [x for index, x in enumerate(parts[key]) if (key, index) != edit.remove]
            parts[key] = [*kept, card] if card else kept
        return validated(parts, Box)


def _learned(box: Box, position: Position) -> Box:
    """The cards that came up. A flight proves no link: it may have been of several moves.

    Only what one pass through a deck showed proves that there are two of a card.
    """
    first_pass = position.dealt[:ALIEN_CARDS]
    known = [tuple(sorted(card)) for card in box.alien_cards]
    abilities = [card for cards in position.abilities.values() for card in cards]
    shown = (m for held in position.held.values() for m in held.missions if m.done is None)
    missions = [*box.mission_cards, *(m for m in shown if m not in box.mission_cards)]
    return msgspec.structs.replace(
        box,
        alien_cards=_merged(known, first_pass)[:ALIEN_CARDS],
        ability_cards=_merged(box.ability_cards, abilities)[:ABILITY_CARDS],
        mission_cards=tuple(missions[:MISSION_CARDS]),
    )


def _merged(known: Sequence[T], seen: Sequence[T]) -> tuple[T, ...]:
    return tuple((Counter(known) | Counter(seen)).elements())
