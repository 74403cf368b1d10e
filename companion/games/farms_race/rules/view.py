"""What a screen may know of a game of Farms Race."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from basics.text import Text
from companion.games.farms_race.rules import fields
from companion.games.farms_race.rules.maps import COLUMNS, Hex, Map
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import RESOURCES, TERRAINS, TO_WIN, VP_SPIES, Resource
from companion.games.farms_race.rules.position import Position, Region, strength
from companion.games.farms_race.rules.setting_up import unnamed
from companion.games.farms_race.rules.spies import SPIES, hand_shown

HEX_WIDTH, ROW_HEIGHT = 100, 87


class Tile(Struct, frozen=True):
    place: str
    x: int
    y: int
    terrain: Resource | None
    start: bool
    locked: bool
    region: Region
    herds: tuple[int, int]
    attackers: tuple[int, int] | None


class Preview(Struct, frozen=True):
    """A map that may be chosen."""

    name: Text | str
    frame: str
    tiles: tuple[tuple[int, int, Hex], ...]


class Seat(Struct, frozen=True):
    species: str | None
    mutation: Text | None
    cards: int
    spies: int
    unspent: int
    counts: dict[str, int]
    out: bool


class Secrets(Struct, frozen=True):
    """For one seat's phone."""

    hand: dict[Resource, int]
    unknown: int
    spies: tuple[tuple[Text, Text], ...]
    would_win: bool
    shown: dict[Resource, int]
    """The hand that this seat's Blackmail lays open."""


class View(Struct, frozen=True):
    maps: tuple[Preview, ...]
    tiles: tuple[Tile, ...]
    frame: str
    attacker: str
    seats: dict[str, Seat]
    nukiest: str | None
    scenario: int
    app_deals: bool
    hands_followed: bool
    own: Secrets | None
    names: dict[Resource, Text]
    terrains: dict[Resource, Text]
    counters: dict[str, tuple[Text, str]]


def centre(place: str) -> tuple[int, int]:
    row = int(place[1])
    return COLUMNS.index(place[0]) * HEX_WIDTH + (row % 2 == 0) * HEX_WIDTH // 2, row * ROW_HEIGHT


def frame(places: Iterable[str]) -> str:
    """An SVG view box around these hexes."""
    xs, ys = zip(*map(centre, places), strict=True)
    return f"{min(xs) - 53} {min(ys) - 61} {max(xs) - min(xs) + 106} {max(ys) - min(ys) + 122}"


def view(position: Position, seat: str | None) -> View:
    position, combat = position.as_seen_by(seat), position.combat
    blank = unnamed(position)
    outlined = position.task.region.split() if blank else position.map.starts
    tiles = tuple(
        Tile(
            place,
            *centre(place),
            None if place in blank else position.map.regions[place].terrain,
            place in outlined and not position.turn.round,
            position.locked(place),
            region,
            strength(region.herds),
            strength(combat.herds) if combat and combat.region == place else None,
        )
        for place, region in position.regions.items()
    )
    return View(
        () if tiles else tuple(map(_preview, fields.maps_for(position))),
        tiles,
        frame(position.regions) if tiles else "",
        position.turn.player,
        {player: _seat(position, player) for player in position.players},
        position.nukiest,
        position.map.scenario,
        position.options.hands == "app",
        position.hands_followed,
        _secrets(position, seat) if seat and position.hands_followed else None,
        RESOURCES,
        TERRAINS,
        fields.COUNTERS,
    )


def _preview(layout: Map) -> Preview:
    tiles = tuple((*centre(place), tile) for place, tile in layout.regions.items())
    return Preview(fields.map_name(layout), frame(layout.regions), tiles)


def _seat(position: Position, player: str) -> Seat:
    own = position.seats[player]
    return Seat(
        own.species,
        mutation_of(position, player).title if own.mutation else None,
        own.seen.size,
        len(own.spies + own.new_spies),
        own.unspent,
        {counter: position.count(player, counter) for counter in fields.COUNTERS},
        bool(position.turn.round) and not position.controlled(player) and not position.combat,
    )


def _secrets(position: Position, seat: str) -> Secrets:
    own = position.seats[seat]
    spies = [card for card in own.spies + own.new_spies if card]
    hidden = sum(card in VP_SPIES for card in spies)
    wins = hidden > 0 and not position.map.scenario and position.points(seat) + hidden >= TO_WIN
    cards = tuple((SPIES[card].title, SPIES[card].text) for card in spies)
    shown = Counter(hand_shown(position, seat))
    return Secrets(Counter(own.hand.known), own.hand.unknown, cards, wins, shown)
