"""Where Ovni's pieces lie on the simulated table, and what must move to show a position."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from math import dist
from typing import Any, TypeAlias

from PIL import Image, ImageDraw, ImageFont

from companion.games.ovni.rules.pieces import AREAS, CITIES, DUMMY, PLANETS, Planet
from companion.games.ovni.rules.position import Position
from companion.games.ovni.rules.recruiting import commands_left
from companion.games.ovni.simulator.art import CARD, pictures_on, piece
from companion.simulator.scene import HEIGHT, Point, Rectangle, Scene, Thing, table_top
from companion.simulator.script import OFF_TABLE

Place: TypeAlias = tuple[str, Any]
"""Such as a `city` and its number, or a `reserve` and its colour."""
Lot: TypeAlias = tuple[Place, str]
"""A place, and a kind of piece."""
Move: TypeAlias = tuple[Thing, Point]

_BOARDS = (6, 6), (962, 6), (962, 364), (6, 364)
_ROOM = 26  # pixels between centres, under which a spot is taken
# From a board's corner.
_SPOTS = {
    "bonus 1": [(36, 49)],
    "bonus 2": [(104, 49)],
    "platform": [(166, 25), (204, 25)],
    "pile": [(272, 25)],
    "hand": [(158 + 34 * n, 72) for n in range(5)],
    "reserve": [(24 + 37 * n, 116) for n in range(8)],
    "own": [(24 + 37 * x, 156 + 35 * y) for y in range(6) for x in range(8)],
}
_SPOTS["captives"] = _SPOTS["own"][::-1]


def _city(number: int) -> Rectangle:
    row, column = divmod(number - 1, 4)
    left, top = 327 + 158 * column, 6 + 156 * row
    return left, top, left + 152, top + 150


def _area(index: int) -> Rectangle:
    left, top = 327 + 316 * (index % 2), 478 + 94 * (index // 2)
    return left, top, left + 310, top + 88


LINKS = [(a, b) for a, b in combinations(CITIES, 2) if dist(_city(a)[:2], _city(b)[:2]) < 160]

DEMO_PLANETS: dict[str, Planet] = {"Red": "antaris", "Blue": "eris", "Green": "magnon"}
"""The demo's players are called after their pieces. Any others draw their planets by lot."""


class Tabletop:
    def __init__(self, position: Position, chance: random.Random, in_hand: set[str]) -> None:
        """The colours `in_hand` keep their commands off the table."""
        self._random, self._in_hand = chance, in_hand
        self._corners = dict(zip(position.held, _BOARDS, strict=False))
        planets = chance.sample([*PLANETS], 4)
        if tuple(position.held) == tuple(DEMO_PLANETS):
            planets = [*DEMO_PLANETS.values()]
        self.planets = dict(zip(position.held, planets, strict=False))
        mats = {f"city {n}": _city(n) for n in CITIES}
        mats |= {f"area {a.lower()}": _area(AREAS.index(a)) for a in position.area_letters}
        for colour, (x, y) in self._corners.items():
            mats[colour.lower()] = x, y, x + 312, y + 350
            if colour != DUMMY:
                mats[f"{colour.lower()}/platform"] = x + 144, y + 3, x + 226, y + 47
                mats[f"{colour.lower()}/bonus 2"] = x + 71, y + 3, x + 137, y + 95
        self.scene = Scene(mats, ground=_ground(mats))
        self._lying: dict[Thing, Lot] = {}
        self._on: dict[Thing, list[Thing]] = {}
        """The pictures on each card, and the capture token on each captive."""
        for thing, at in self.moves_to(self.lots(position)):
            thing.at = at

    @property
    def loose(self) -> list[Thing]:
        """The pieces that people fiddle with."""
        return [thing for thing in self._lying if thing not in self._on]

    def lots(self, position: Position, areas: bool = False) -> Counter[Lot]:
        """What shows a position. With `areas`, cards and commands are yet to be cleared away."""
        lots: dict[Lot, int] = {(("city", n), f"human {k}"): 1 for n, k in position.humans.items()}
        now = position.round
        laid = now.areas if areas or position.phase in ("deal", "command", "show") else ()
        for index, card in enumerate(now.cards if laid else ()):
            lots[("card", index), " ".join((CARD, *card))] = 1
            for n, token in enumerate(laid[index]):
                planet = self.planets[token.colour]
                kind = f"command {planet} {token.value}" if token.face_up else f"back {planet}"
                lots[("circle", (index, n)), kind] = 1
        for colour, held in position.held.items():
            planet, ufo = self.planets[colour], f"ufo {self.planets[colour]}"
            lots |= {(("city", n), ufo): count for n, count in held.ufos.items()}
            lots |= {(("city", n), f"mapping {planet}"): 1 for n in held.mapped}
            lots |= {(("own", colour), f"human {k}"): n for k, n in held.humans.items()}
            for alien, count in held.aliens.items():
                captives = lots[("captives", colour), f"alien {alien}"] = held.captured.get(
                    alien, 0
                )
                lots[("own", colour), f"alien {alien}"] = count - captives
            played = sum(token.colour == colour for area in laid for token in area)
            hand = len(commands_left(position.in_round(areas=()), colour)) - played
            lots[("hand", colour), f"back {planet}"] = hand * (colour not in self._in_hand)
            lots[("platform", colour), ufo] = held.platform
            lots[("reserve", colour), ufo] = held.reserve
            lots[("pile", colour), f"mapping {planet}"] = 1
            lots[("bonus 1", colour), "energy"] = colour in now.shielded - now.in_field
            lots[("bonus 2", colour), "energy"] = colour in now.third_group
        return +Counter(lots) + Counter((("track", 0), f"human {k}") for k in position.track)

    def moves_to(self, lots: Counter[Lot]) -> list[Move]:
        """Pieces are turned over and brought out here; carrying them is left to a hand."""
        self.scene.things[:] = [thing for thing in self.scene.things if thing.at != OFF_TABLE]
        wanted, spare = lots.copy(), []
        for thing, lot in self._lying.items():
            wanted[lot] -= 1
            spare += [thing] if wanted[lot] < 0 else []
        moves: list[Move] = []
        for place, kind in sorted(wanted.elements(), key=str):
            alike = [thing for thing in spare if _body(thing.kind) == _body(kind)]
            there = [thing for thing in alike if self._lying[thing][0] == place]
            if alike and not kind.startswith(CARD):
                spare.remove(thing := (there or alike)[0])
            else:
                thing = self._brought(kind)
            at = thing.at if there else self._free(place, [at for _, at in moves])
            thing.kind, self._lying[thing] = kind, (place, kind)
            moves += [(thing, at), *self._stripped(thing), *self._topped(thing, place, at)]
        for thing in spare:
            del self._lying[thing]
            moves += [(thing, OFF_TABLE), *self._stripped(thing)]
        return moves

    def edge(self, thing: Thing) -> Point | None:
        """A free spot just inside the border of the city that the piece is in."""
        (name, number), _ = self._lying[thing]
        left, _, right, _ = _city(number) if name == "city" else (0, 0, 0, 0)
        at = self._random.choice((left + 4, right - 4)), thing.at[1]
        free = all(dist(at, other.at) > _ROOM for other in self.scene.things if other is not thing)
        return at if name == "city" and free else None

    def _brought(self, kind: str) -> Thing:
        piles = (t.at for t, (place, k) in self._lying.items() if (place[0], k) == ("pile", kind))
        thing = piece(kind, next(piles, OFF_TABLE), self._random.randrange(360))
        self.scene.things.append(thing)
        return thing

    def _stripped(self, thing: Thing) -> list[Move]:
        return [(other, OFF_TABLE) for other in self._on.pop(thing, ())]

    def _topped(self, thing: Thing, place: Place, at: Point) -> Iterator[Move]:
        tops: Iterable[Thing] = ()
        if place[0] == "card":
            tops = pictures_on(Thing(thing.kind, at, thing.angle))
        elif place[0] == "captives":
            tops = [piece("captured", (at[0] + 2, at[1] - 2), self._random.randrange(360))]
        for top in tops:
            yield top, top.at
            top.at = OFF_TABLE
            self.scene.things.append(top)
            self._on.setdefault(thing, []).append(top)

    def _free(self, place: Place, promised: list[Point]) -> Point:
        """Where there is no room left, a piece goes on top of another."""
        taken = [*promised, *(thing.at for thing in self.scene.things)]
        spots, wobble = self._spots(*place), self._random.uniform
        x, y = next((s for s in spots if all(dist(s, at) > _ROOM for at in taken)), spots[0])
        return x + wobble(-2, 2), y + wobble(-2, 2)

    def _spots(self, name: str, which: Any) -> list[Point]:
        if name == "city":
            left, top, _, _ = _city(which)
            grid = [(left + 23 + 35 * x, top + 22 + 35 * y) for x in range(4) for y in range(4)]
            return [*self._random.sample(grid, len(grid))]
        if name == "track":
            return [(545 + 38 * n, 694) for n in range(6)]
        if name in ("card", "circle"):
            left, top, _, _ = _area(which if name == "card" else which[0])
            return [(left + (60 if name == "card" else 139 + 37 * which[1]), top + 44)]
        left, top = self._corners[which]
        return [(left + x, top + y) for x, y in _SPOTS[name]]


def _body(kind: str) -> str:
    """What stays the same when a piece is turned over."""
    first, *rest = kind.split()
    return f"back {rest[0]}" if first == "command" else kind


def _ground(mats: dict[str, Rectangle]) -> Image.Image:
    table, chance = table_top(()).copy(), random.Random(0)
    pen, font = ImageDraw.Draw(table), ImageFont.load_default(46)
    pen.rectangle((322, 0, 958, HEIGHT), "#27466b")
    for name, (left, top, right, bottom) in mats.items():
        first, _, mark = name.partition(" ")
        shared = first in ("city", "area")
        cloth = "#6f9a86" if first == "city" else "#46608c" if shared else "#5b5470"
        pen.rounded_rectangle((left, top, right, bottom), 10, cloth, "#aab4c8")
        for _ in range(8 if first == "city" else 0):
            x, y = chance.uniform(left + 8, right - 30), chance.uniform(top + 8, bottom - 30)
            pen.rectangle((x, y, x + chance.uniform(6, 22), y + chance.uniform(6, 22)), "#7ba591")
        if shared:
            middle = left + (76 if first == "city" else 60), (top + bottom) / 2
            pen.text(middle, mark.upper(), "#5a8370" if first == "city" else "#5d77a3", font, "mm")
    return table
