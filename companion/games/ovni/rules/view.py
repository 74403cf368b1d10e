"""What a screen may know of a game of Ovni. A face-down token's value is its owner's alone."""

from msgspec import Struct

from basics.text import Text
from companion.games.ovni.guide import prompts
from companion.games.ovni.guide.steps import order_in_words
from companion.games.ovni.rules import chart, fields
from companion.games.ovni.rules.holdings import Holdings
from companion.games.ovni.rules.pieces import (
    ABILITIES,
    ALIENS,
    CITIES,
    DUMMY,
    HUMANS,
    Alien,
    called,
)
from companion.games.ovni.rules.position import Citizen, Phase, Position, Token
from companion.games.ovni.rules.recruiting import next_hidden
from companion.games.ovni.rules.scoring import fulfilled


class Colour(Struct, frozen=True):
    seat: int
    paint: str
    name: Text | str
    held: Holdings
    abilities: tuple[Text, ...]
    missions: tuple[tuple[Text, bool], ...]
    shielded: bool
    third_group: bool
    scored: bool


class Area(Struct, frozen=True):
    letter: str
    card: tuple[Alien, ...]
    tokens: tuple[Token, ...]
    winner: str | None


class Town(Struct, frozen=True):
    number: int
    name: Text | str
    human: Citizen | None
    corner: tuple[int, int]
    port: tuple[float, float]
    links: dict[int, str]
    """The path that is drawn to each neighbour."""


class View(Struct, frozen=True):
    phase: Phase
    checklist: tuple[Text, ...]
    colours: dict[str, Colour]
    order: tuple[str, ...]
    orders: tuple[Text, Text]
    """For recruitment and for actions, as the counts stand."""
    areas: tuple[Area, ...]
    turning: tuple[int, int] | None
    towns: tuple[Town, ...]
    stock: dict[Alien, int]
    track: tuple[Citizen, ...]
    names: dict[str, Text]


def view(position: Position, seat: str | None) -> View:
    now = position.round
    areas = tuple(
        Area(
            position.area_letters[index],
            now.cards[index] if index < len(now.cards) else (),
            tuple(
                x if x.face_up or x.colour == seat else Token(x.colour, False, None) for x in area
            ),
            now.winners[index] if now.winners else None,
        )
        for index, area in enumerate(now.areas)
    )
    return View(
        position.phase,
        prompts.checklist(position.players),
        {colour: _colour(position, colour, index) for index, colour in enumerate(position.held)},
        now.order,
        (order_in_words(position, "recruitment"), order_in_words(position, "actions")),
        areas,
        next_hidden(position) if position.phase == "show" else None,
        tuple(_town(position, city) for city in CITIES),
        position.stock,
        position.track,
        {str(kind): name for kind, name in (*ALIENS.items(), *HUMANS.items())},
    )


def _town(position: Position, city: int) -> Town:
    links = {other: chart.curve(city, other) for other in sorted(position.box.neighbours(city))}
    name, human = position.box.numbered(city), position.humans.get(city)
    return Town(city, name, human, chart.corner(city), chart.port(city), links)


def _colour(position: Position, colour: str, seat: int) -> Colour:
    held, table = position.held[colour], position.contenders
    return Colour(
        seat,
        "seat-7" if colour == DUMMY else f"seat-{seat}",
        called(colour),
        held,
        tuple(ABILITIES[card] for card in position.abilities.get(colour, ())),
        tuple((fields.mission_in_words(m), fulfilled(m, colour, table)) for m in held.missions),
        colour in position.round.shielded,
        colour in position.round.third_group,
        colour in table,
    )
