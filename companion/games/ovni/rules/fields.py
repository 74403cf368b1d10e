"""The rows of choices that Ovni's forms are made of."""

from collections.abc import Iterable
from typing import Any

import msgspec

from basics.text import Text, t
from companion.engine.forms import Choice, Field, Form, numbers
from companion.games.ovni.rules.box import Box
from companion.games.ovni.rules.holdings import Cities, Mission
from companion.games.ovni.rules.pieces import (
    ABILITIES,
    ALIENS,
    CITIES,
    DUMMY,
    HUMANS,
    PLANETS,
    Ability,
    Alien,
    called,
)
from companion.games.ovni.rules.position import Position

_SIDES = {"odd": t("odd cities"), "even": t("even cities")}

HUMAN_CHOICES = tuple(Choice(kind, name, kind) for kind, name in HUMANS.items())
PLANET_CHOICES = tuple(Choice(planet, name) for planet, name in PLANETS.items())
CITY_CHOICES = numbers(CITIES)


def aliens(kinds: Iterable[Alien] = ALIENS) -> tuple[Choice, ...]:
    return tuple(Choice(kind, ALIENS[kind], kind) for kind in ALIENS if kind in tuple(kinds))


def abilities(cards: Iterable[Ability] = ABILITIES) -> tuple[Choice, ...]:
    return tuple(Choice(card, ABILITIES[card]) for card in cards)


def trios(cards: Iterable[tuple[Alien, ...]]) -> tuple[Choice, ...]:
    """Each set of aliens as one button."""
    return tuple(
        Choice(list(card), t("{aliens}", aliens=tuple(ALIENS[k] for k in card)), "+".join(card))
        for card in cards
    )


def colours(position: Position) -> tuple[Choice, ...]:
    return tuple(
        Choice(colour, called(colour), "seat-7" if colour == DUMMY else f"seat-{seat}")
        for seat, colour in enumerate(position.held)
    )


def mission_in_words(mission: Mission) -> Text:
    if mission.done is not None:
        return t("Fulfilled") if mission.done else t("Failed")

    def counted(counts: dict[Any, int], names: dict[Any, Text]) -> tuple[Text, ...]:
        return tuple(t("{count} × {each}", count=n, each=names[kind]) for kind, n in counts.items())

    control, mapped = mission.control, mission.mapped
    parts = (
        control and t("control {n} {side}", n=control.count, side=_SIDES[control.cities]),
        mapped and t("map {n} {side}", n=mapped.count, side=_SIDES[mapped.cities]),
        mission.humans and t("abduct {kinds}", kinds=counted(mission.humans, HUMANS)),
        mission.captured and t("capture {kinds}", kinds=counted(mission.captured, ALIENS)),
        mission.aliens and t("own {kinds}", kinds=counted(mission.aliens, ALIENS)),
        mission.launched and t("launch {n} UFOs", n=mission.launched),
    )
    return t("{parts}", parts=tuple(part for part in parts if isinstance(part, Text)))


def mission_forms(fixed: dict[str, Any], seats: tuple[str, ...], box: Box) -> tuple[Form, ...]:
    """The box's known cards, then each of the book's four kinds."""

    def sides(*counts: int) -> tuple[Choice, ...]:
        return tuple(
            Choice(msgspec.to_builtins(Cities(side, n)), t("{n} {side}", n=n, side=_SIDES[side]))
            for n in counts
            for side in ("odd", "even")
        )

    known = tuple(Choice(msgspec.to_builtins(m), mission_in_words(m)) for m in box.mission_cards)
    kinds = {
        t("Airspace and abduction"): (
            Field("card.control", t("Control"), sides(4)),
            Field("card.humans", t("Two of this colour"), HUMAN_CHOICES, 1, each=2),
        ),
        t("Abduction and possession"): (
            Field("card.humans", t("Abduct these"), HUMAN_CHOICES, 3, each=1),
            Field("card.aliens", t("Seven of this group"), aliens(), 1, each=7),
        ),
        t("Capture and possession"): (
            Field("card.captured", t("Capture these"), aliens(), 3, each=1),
            Field("card.aliens", t("Five of each of these groups"), aliens(), 2, each=5),
        ),
        t("Mapping and possession"): (
            Field("card.mapped", t("Map"), sides(4, 5)),
            Field("card.launched", t("UFOs launched"), numbers((6, 7))),
        ),
    }
    from_box = {t("A card from the box"): (Field("card", t("Mission"), known),)} if known else {}
    return tuple(
        Form(label, fixed, rows, seats, aside=True) for label, rows in (from_box | kinds).items()
    )
