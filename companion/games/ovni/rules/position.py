"""Where a game of Ovni stands."""

from __future__ import annotations

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.actions import Depth
from companion.games.ovni.rules.actions import Options
from companion.games.ovni.rules.box import Box
from companion.games.ovni.rules.contests import Stage
from companion.games.ovni.rules.holdings import Holdings
from companion.games.ovni.rules.pieces import (
    ALIENS,
    DUMMY,
    PLATFORM,
    Ability,
    Alien,
    Human,
    Planet,
    aliens_in_play,
    areas_in_play,
)

Phase: TypeAlias = Literal[
    "lay-out",
    "abilities",
    "aliens",
    "dummy-start",
    "nearer",
    "deal",
    "command",
    "show",
    "recruit",
    "energy",
    "force-field",
    "act",
    "missions",
    "over",
]
Citizen: TypeAlias = Human | Literal["unknown"]
Origin: TypeAlias = Literal["city", "track"]
"""Where a human was put at set-up."""


class Token(Struct, frozen=True):
    colour: str
    face_up: bool
    value: int | None
    """Secret while face down. A token that is face up without one was taken off."""


class Turn(Struct, frozen=True):
    """One player's turn in the action phase."""

    groups: tuple[Alien, ...] = ()
    left: int = 0
    """Of the last group's strength, as it was when activated."""
    attacked: str | None = None
    mapping: dict[int, int] = {}
    """By city, the UFOs that must stay put."""


class Round(Struct, frozen=True):
    """All that is cleared away when a round ends."""

    number: int = 0
    stage: Stage = "recruitment"
    order: tuple[str, ...] = ()
    cards: tuple[tuple[Alien, ...], ...] = ()
    areas: tuple[tuple[Token, ...], ...] = ()
    winners: tuple[str | None, ...] = ()
    awarded: int = 0
    """How many areas have given out their aliens."""
    shielded: frozenset[str] = frozenset()
    in_field: frozenset[str] = frozenset()
    field_declined: frozenset[str] = frozenset()
    third_group: frozenset[str] = frozenset()
    turn: Turn = Turn()


class Lighter(Struct, frozen=True):
    """A table at Guide or Score depth. The referee's phase and round stay as they were left."""

    depth: Depth
    stage: Stage | None = None
    """Of the guide's round, once the first has begun."""
    order: tuple[str, ...] = ()
    ranked: dict[str, Holdings] = {}
    """What the order was worked out from, unless the referee had settled it."""
    finished: int = 0
    """How many players have had their turn in the action phase."""


class Position(Struct, frozen=True):
    players: tuple[str, ...]
    options: Options
    held: dict[str, Holdings]
    """By colour: the players, and in a game for two the dummy."""
    phase: Phase = "lay-out"
    queue: tuple[str, ...] = ()
    """The colours that still owe something in this phase, the next one first."""
    round: Round = Round()
    abilities: dict[str, tuple[Ability, ...]] = {}
    planets: dict[str, Planet] = {}
    nearer: frozenset[tuple[str, str]] = frozenset()
    humans: dict[int, Citizen] = {}
    track: tuple[Citizen, ...] = ()
    origins: dict[int, Origin] = {}
    """Of the human in each city, unless a correction put it there."""
    taken: tuple[tuple[Human, Origin], ...] = ()
    """The abducted humans whose origin is known."""
    sixes: dict[str, int] = {}
    """How often each colour has played its 6."""
    dealt: tuple[tuple[Alien, ...], ...] = ()
    """Every alien card of the game so far."""
    flown: frozenset[tuple[int, int]] = frozenset()
    missions_shown: frozenset[str] | None = None
    """Who has shown all of theirs, from the moment at which the game ends."""
    lighter: Lighter | None = None

    @property
    def box(self) -> Box:
        return self.options.box

    @property
    def area_letters(self) -> str:
        return areas_in_play(len(self.players))

    @property
    def stock(self) -> dict[Alien, int]:
        in_play = aliens_in_play(len(self.players))
        return {k: max(0, in_play - sum(h.group(k) for h in self.held.values())) for k in ALIENS}

    @property
    def own(self) -> dict[str, Holdings]:
        """The players' holdings, without the dummy's."""
        return {player: self.held[player] for player in self.players}

    @property
    def contenders(self) -> dict[str, Holdings]:
        """The colours that count in the score."""
        return self.held if self.options.dummy == "competes" else self.own

    @property
    def planet_pairs(self) -> frozenset[tuple[str, str]]:
        """Each pair of players of which the first is known to be nearer to Earth."""
        place = {p: self.box.planets.index(x) for p, x in self.planets.items() if self.box.planets}
        return self.nearer | {(a, b) for a in place for b in place if place[a] < place[b]}

    @property
    def mover(self) -> str:
        """The player who acts next, for themselves or for the dummy."""
        if not self.queue:
            return (self.round.order or self.players)[0]
        if self.queue[0] != DUMMY:
            return self.queue[0]
        placed = sum(token.colour == DUMMY for area in self.round.areas for token in area)
        return self.round.order[placed % 2 if self.phase == "command" else 0]

    def has(self, colour: str, ability: Ability) -> bool:
        return ability in self.abilities.get(colour, ())

    def plus(self, colour: str, counter: str, by: int = 1) -> Position:
        return replace(self, held={**self.held, colour: self.held[colour].plus(counter, by)})

    def gained(self, colour: str, kind: Alien) -> Position:
        """One more alien. Each new pair of builders builds a UFO, given room and a piece."""
        after = self.plus(colour, f"aliens.{kind}")
        held = after.held[colour]
        pair = kind == "builder" and held.group(kind) % 2 == 0 and colour != DUMMY
        builds = pair and held.platform < PLATFORM and held.reserve > 0
        return after.plus(colour, "platform") if builds else after

    def recruited(self, colour: str, kinds: tuple[Alien, ...]) -> Position:
        """What the stock lacks is lost."""
        position = self
        for kind in kinds:
            position = position.gained(colour, kind) if position.stock[kind] else position
        return position

    def in_round(self, **changes: object) -> Position:
        return replace(self, round=replace(self.round, **changes))

    def next_in_queue(self) -> Position:
        return replace(self, queue=self.queue[1:])
