"""One picture of an Ovni table, set against the record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from statistics import median
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from basics.text import Text
from basics.typed import fold
from companion.engine.actions import Action
from companion.engine.places import apart
from companion.engine.senses import Candidate
from companion.engine.turns import turn_ended
from companion.games.ovni.camera import names, odds
from companion.games.ovni.camera.names import family
from companion.games.ovni.camera.odds import Account, Link
from companion.games.ovni.camera.stock import Ledger, Reading, Slot, take_stock, zone_of
from companion.games.ovni.rules import setting_up
from companion.games.ovni.rules.actions import LayOut
from companion.games.ovni.rules.contests import Stage
from companion.games.ovni.rules.pieces import AREAS, UFOS
from companion.games.ovni.rules.position import Position
from vision.sighting import Sighting, Token

TurnKey: TypeAlias = tuple[int, str]
"""A round, and a player who acts in it."""

_ON_TOP = 0.8  # piece widths between a capture token and the alien that shows under it
_PICKS = "energy", "dummy-start"  # phases in which a doubtful piece at home may be the one alien
_CARD_SIZES = 2.0, 1.3  # times that of most pieces: for any piece, and for one read as a card


class Memory(Struct, frozen=True):
    planets: dict[str, str] = {}
    ledger: Ledger = Ledger()
    turn: TurnKey | None = None
    checked: frozenset[TurnKey] = frozenset()
    """Turns that a tap ended, with the whole table in sight."""
    unfinished: TurnKey | None = None
    """A turn that its player has said is not over, though a later one has begun."""
    early: frozenset[Token] = frozenset()
    """Pieces that lay unexplained before this turn: the record may be wrong about them."""
    vouched: frozenset[Token] = frozenset()
    """Doubtful commands, once people have turned down every reading that the rules allow."""
    order_stands: tuple[int, Stage] | None = None
    """When people last said that the turn order rests on no misreading."""
    excused: frozenset[tuple[TurnKey | None, Text]] = frozenset()
    """Calls that people have waved away: for one turn, or a reminder for good."""


Step: TypeAlias = Candidate[Memory]


class Look:
    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        self.position, self.memory, self.seen = position, memory, seen
        self.told = turn_ended(seen, position.mover)
        self._homes = names.homes(position)
        laid = setting_up.lay_out(position, LayOut()) if position.phase == "lay-out" else position
        self.laid = laid
        """The position, with the board laid out if it is yet to be."""
        self.planets = memory.planets or names.planets(laid, seen.tokens)
        self._usual = median([token.size for token in seen.tokens] or [0])
        filed = (self._filed(token) for token in seen.tokens if token.zone or token.beside)
        self.tokens = [replace(t, sure=True) if t in memory.vouched else t for t in filed]
        self.expected = self._expected(laid) if self.planets else Counter[Slot]()
        self.stock = take_stock(self.expected, self.tokens, memory.ledger)
        self.missing = self.stock.gone + self.stock.owed

    @property
    def turn(self) -> TurnKey | None:
        position = self.position
        return (position.round.number, position.mover) if position.phase == "act" else None

    @property
    def stage(self) -> tuple[int, Stage]:
        return self.position.round.number, self.position.round.stage

    @cached_property
    def kept(self) -> Memory:
        """The memory with this picture taken in."""
        if not self.planets:
            return self.memory
        planets = {} if self.position.phase == "lay-out" else self.planets
        ledger = self.stock.ledger.pinned(() if self.turn else self.evident())
        early = self.memory.early if self.turn else frozenset(self.stock.come)
        return replace(self.memory, planets=planets, ledger=ledger, turn=self.turn, early=early)

    @property
    def aliens_in_doubt(self) -> bool:
        """Whether the record has some that no board has shown, so the turn order may be wrong."""
        owed = self.stock.owed - Counter(link.slot for link in self.at_rest.links)
        return any(zone in self._homes and kind in names.ALIEN_KINDS for zone, kind in owed)

    @cached_property
    def at_rest(self) -> Account:
        """The likeliest account in which no piece has left its zone."""
        return odds.accounts(map(self.stand_ins, self.stock.come), self.missing)[0]

    def stand_ins(self, token: Token) -> list[Link]:
        """The missing pieces that a new one may be, if it is misread or lies on a border."""
        zones = token.zone, token.beside
        return [self.link(token, slot, slot) for slot in self.missing if slot[0] in zones]

    def link(self, token: Token, source: Slot, slot: Slot, prior: float = 0.0) -> Link:
        unmoved = self.stock.over.get(token) == slot
        absence = odds.LOST if self.told else odds.IN_A_HAND
        absence = absence if self.stock.gone[source] else odds.NOT_YET_LAID
        return Link(prior + self.cost(token, slot[1], unmoved) - absence, source, slot, token)

    def cost(self, token: Token, kind: str, unmoved: bool = False) -> float:
        """Of taking a new piece for this kind, against leaving it unexplained."""
        if self.is_card(token):
            return float("inf")
        idle = self.idle(token) and not unmoved
        return odds.misreading(token, kind, unmoved) - odds.from_nowhere(token, idle)

    def is_card(self, token: Token) -> bool:
        """By its size, so that a misread card is not taken for a token."""
        read = token.kind in (names.CARD, names.ENERGY)
        return token.size > self._usual * _CARD_SIZES[read]

    def idle(self, token: Token) -> bool:
        """Whether its coming is no news, as with a colour's commands at home."""
        if token.kind == names.MARKER:
            aliens = (other for other in self.tokens if other.sure and family(other) == "alien")
            return any(apart(token, alien) < _ON_TOP for alien in aliens)
        colour, zone = self.colour(token), zone_of(token)
        if zone in names.AREA_ZONES and family(token) == "human" and not token.zone:
            return True  # their track runs beside the areas
        if colour is None or family(token) == "ufo":
            return False
        mapped = self.turn and family(token) == "mapping" and colour == self.position.mover
        home = zone == fold(colour) and (token.sure or self.position.phase not in _PICKS)
        return home or bool(mapped and zone in names.CITY_ZONES)

    def settled(self, account: Account, spared: Iterable[Link] = ()) -> Ledger:
        """The ledger once nothing is news, but for the spared moves and the next round's cards."""
        old = (token for token in self.stock.come if zone_of(token) not in names.AREA_ZONES)
        pins, absent = dict[Token, Slot | None].fromkeys(old), self.stock.gone.copy()
        for link in account.links:
            if link.token and link.source == link.slot and not self.disputes(link):
                pins[link.token] = link.slot
                absent[link.source] -= 1
        for link in spared:
            absent[link.source] -= 1
            pins = {token: slot for token, slot in pins.items() if token != link.token}
        return self.stock.ledger.pinned(pins.items()).written_off(+absent)

    def evident(self) -> Iterator[Reading]:
        """While no piece is on its way, a doubtful one is what its zone lacks."""
        links = self.at_rest.links
        if not self.seen.hidden and self.stock.gone <= Counter(link.slot for link in links):
            for link in links:
                turned = self.position.phase == "show" and link.slot[1].startswith("back")
                if link.token and not (turned or self.idle(link.token) or self.disputes(link)):
                    yield link.token, link.slot

    def disputes(self, link: Link) -> bool:
        """Whether it is plainly, say, another alien than the record's: either may be wrong."""
        token, kind = link.token, link.slot[1]
        if token is None or not token.sure or self.stock.over.get(token) == link.slot:
            return False
        return token.kind != kind and kind.startswith(f"{family(token)} ")

    def step(self, action: Action, readings: Iterable[Reading] = (), sure: bool = True) -> Step:
        readings = [*readings]
        pieces = tuple(replace(token, kind=slot[1]) for token, slot in readings if slot)
        memory = replace(self.kept, ledger=self.kept.ledger.pinned(readings))
        return Candidate(action, memory, sure, pieces)

    def clear(self, *zones: str) -> bool:
        return not any(self._homes.get(hidden, hidden) in zones for hidden in self.seen.hidden)

    def lying(self, zone: str) -> list[Token]:
        return [token for token in self.tokens if zone_of(token) == zone]

    def new(self, zone: str) -> list[Token]:
        """What has come to a zone, and is not just a piece that was there before."""
        links = (link for link in self.at_rest.links if not self.disputes(link))
        old = {link.token for link in links if self.stock.gone[link.slot]}
        return [token for token in self.stock.come if zone_of(token) == zone and token not in old]

    def colour(self, token: Token) -> str | None:
        return next((c for c, p in self.planets.items() if p == names.planet_of(token)), None)

    def ufo(self, colour: str) -> str:
        return f"ufo {self.planets[colour]}"

    def command(self, colour: str, value: int | None) -> str:
        planet = self.planets[colour]
        return f"command {planet} {value}" if value else f"back {planet}"

    def _filed(self, token: Token) -> Token:
        """The parts of a board count as the board."""
        if token.zone not in self._homes and token.beside not in self._homes:
            return token
        zone, beside = (self._homes.get(name or "", name) for name in (token.zone, token.beside))
        return replace(token, zone=zone, beside=None if beside == zone else beside)

    def _expected(self, position: Position) -> Counter[Slot]:
        slots: dict[Slot, int] = {}
        for colour, held in position.held.items():
            home, ufo = fold(colour), self.ufo(colour)
            slots |= {(home, f"alien {kind}"): n for kind, n in held.aliens.items()}
            slots |= {(home, f"human {kind}"): n for kind, n in held.humans.items()}
            slots |= {(f"city {city}", ufo): n for city, n in held.ufos.items()}
            slots |= {(f"city {c}", f"mapping {self.planets[colour]}"): 1 for c in held.mapped}
            slots[home, ufo] = UFOS - held.on_board
        for city, kind in position.humans.items():
            slots[f"city {city}", "human" if kind == "unknown" else f"human {kind}"] = 1
        expected, now = Counter(slots), position.round
        if position.phase in ("deal", "command", "show"):
            for letter, card, area in zip(AREAS, now.cards, now.areas, strict=False):
                kinds = [f"alien {kind}" for kind in card]
                for token in area:
                    if token.value or not token.face_up:
                        value = token.value if token.face_up else None
                        kinds.append(self.command(token.colour, value))
                expected.update((names.area_zone(letter), kind) for kind in kinds)
        return expected
