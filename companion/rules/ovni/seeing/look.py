"""One picture of an Ovni table, set against the record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from basics.text import Text
from basics.typed import fold
from companion.rules.actions import Action
from companion.rules.ovni import setting_up
from companion.rules.ovni.actions import LayOut
from companion.rules.ovni.pieces import AREAS, UFOS
from companion.rules.ovni.position import Position
from companion.rules.ovni.seeing import names
from companion.rules.senses import Candidate
from companion.rules.stocktaking import Ledger, Slot, Stock, take_stock, zone_of
from companion.rules.turns import turn_ended
from vision.sighting import Sighting, Token

TurnKey: TypeAlias = tuple[int, str]
"""A round, and a player who acts in it."""
Reading: TypeAlias = tuple[Token, Slot]
"""A piece as it was read, and what a move makes of it."""

_KEPT_AT_HOME = ("mapping", "back", "command")


class Memory(Struct, frozen=True):
    planets: dict[str, str] = {}
    ledger: Ledger = Ledger()
    hands: dict[str, int] = {}
    """The most loose pieces that each colour's board has shown since `placed` commands were."""
    placed: int | None = None
    turn: TurnKey | None = None
    closing: TurnKey | None = None
    """A turn that is over without a tap, since play has gone on."""
    checked: frozenset[TurnKey] = frozenset()
    """Turns that a tap ended, with the whole table in sight."""
    excused: frozenset[Text | TurnKey] = frozenset()
    """Reminders that people have waved away, and turns in which they have a foul."""


Step: TypeAlias = Candidate[Memory]


class Look:
    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        self.position, self.memory, self.seen = position, memory, seen
        self.told = turn_ended(seen, position.mover)
        self._homes = names.homes(position)
        laid = setting_up.lay_out(position, LayOut()) if position.phase == "lay-out" else position
        self.planets = memory.planets or names.planets(laid, seen.tokens)
        self.tokens = [self._filed(token) for token in seen.tokens if token.zone or token.beside]
        self.expected = self._expected(laid) if self.planets else Counter[Slot]()
        self.stock: Stock = take_stock(self.expected, self.tokens, memory.ledger, self._idle)

    @cached_property
    def kept(self) -> Memory:
        """The memory with this picture taken in."""
        if not self.planets:
            return self.memory
        position, memory = self.position, self.memory
        placed = sum(map(len, position.round.areas)) if position.phase == "command" else None
        most = memory.hands if placed is not None and placed == memory.placed else {}
        hands = {colour: max(most.get(colour, 0), self._loose(colour)) for colour in position.held}
        unseen_end = memory.turn is not None and memory.turn != self.turn
        return replace(
            memory,
            planets={} if position.phase == "lay-out" else self.planets,
            ledger=self.stock.settled() if unseen_end else self.stock.ledger,
            hands=hands,
            placed=placed,
            turn=self.turn,
        )

    @property
    def turn(self) -> TurnKey | None:
        position = self.position
        return (position.round.number, position.mover) if position.phase == "act" else None

    def step(self, action: Action, readings: Iterable[Reading] = (), sure: bool = True) -> Step:
        ledger, pieces = self.kept.ledger, []
        for token, slot in readings:
            ledger = ledger.pinned(token, slot)
            pieces.append(replace(token, kind=slot[1]))
        return Candidate(action, replace(self.kept, ledger=ledger), sure, tuple(pieces))

    def clear(self, *zones: str) -> bool:
        return not any(self._homes.get(hidden, hidden) in zones for hidden in self.seen.hidden)

    def come(self, zone: str) -> list[Token]:
        return [token for token in self.stock.come if zone_of(token) == zone]

    def plain(self, token: Token) -> bool:
        """Whether it is surely what it is read as. A piece in another's place may be that one."""
        return token.sure and token not in self.stock.over

    def colour(self, token: Token) -> str | None:
        return next((c for c, p in self.planets.items() if p == names.planet_of(token)), None)

    def ufo(self, colour: str) -> str:
        return f"ufo {self.planets[colour]}"

    def command(self, colour: str, value: int | None) -> str:
        planet = self.planets[colour]
        return f"command {planet} {value}" if value else f"back {planet}"

    def played(self, colour: str) -> bool:
        """Whether a loose piece, such as a command, has left that colour's board."""
        return self._loose(colour) < self.kept.hands[colour]

    def _loose(self, colour: str) -> int:
        home = fold(colour)
        return sum(zone_of(token) == home for token in (*self.stock.come, *self.stock.stale))

    def _filed(self, token: Token) -> Token:
        """The parts of a board count as the board, and a capture token as some alien."""
        if token.kind == names.MARKER:
            token = replace(token, sure=False)
        zone, beside = (self._homes.get(name or "", name) for name in (token.zone, token.beside))
        if (zone, beside) == (token.zone, token.beside):
            return token
        return replace(token, zone=zone, beside=None if beside == zone else beside)

    def _idle(self, token: Token) -> bool:
        return token.sure and zone_of(token) in self._homes and names.family(token) in _KEPT_AT_HOME

    def _expected(self, position: Position) -> Counter[Slot]:
        slots: dict[Slot, int] = {}
        for colour, held in position.held.items():
            home, ufo = fold(colour), self.ufo(colour)
            slots |= {(home, f"alien {kind}"): n for kind, n in held.aliens.items()}
            slots |= {(home, f"human {kind}"): n for kind, n in held.humans.items()}
            slots |= {(f"city {city}", ufo): n for city, n in held.ufos.items()}
            slots |= {(f"city {c}", f"mapping {self.planets[colour]}"): 1 for c in held.mapped}
            slots[home, ufo] = UFOS - held.on_board
        expected = Counter(slots | {human_slot(position, city): 1 for city in position.humans})
        if position.phase in ("deal", "command", "show"):
            now = position.round
            for letter, card, area in zip(AREAS, now.cards, now.areas, strict=False):
                kinds = [f"alien {kind}" for kind in card]
                for token in area:
                    if token.value or not token.face_up:
                        value = token.value if token.face_up else None
                        kinds.append(self.command(token.colour, value))
                expected.update((names.area_zone(letter), kind) for kind in kinds)
        return expected


def human_slot(position: Position, city: int) -> Slot:
    kind = position.humans[city]
    return f"city {city}", "human" if kind == "unknown" else f"human {kind}"
