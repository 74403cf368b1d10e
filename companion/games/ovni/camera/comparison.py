"""One sighting of an Ovni table, matched against the pieces that the record expects."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import exp
from statistics import median
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from basics.text import Text
from basics.typed import fold
from companion.engine import costs
from companion.engine.actions import Action
from companion.engine.matcher import Matching, Pair, Slot, match
from companion.engine.places import Place, apart, near
from companion.engine.senses import Candidate
from companion.games.ovni.camera import names
from companion.games.ovni.camera.names import AREA_ZONES, family, zone_of
from companion.games.ovni.rules import setting_up
from companion.games.ovni.rules.actions import LayOut
from companion.games.ovni.rules.pieces import AREAS, COMMANDS, UFOS
from companion.games.ovni.rules.position import Position
from vision.sighting import Guess, Sighting, Token

TurnKey: TypeAlias = tuple[int, str]
"""A round, and a player who acts in it."""

AWAITED = costs.one_in(1.5)  # the prior of the move that the referee is waiting for
CARDS_OUT = "deal", "command", "show"  # the phases in which cards and commands lie in the areas

_ON_TOP = 0.8  # piece widths between a capture token and the alien that shows under it
# A card is known by its size, in widths of the median piece.
_ANY_CARD = 2.0
_READ_AS_A_CARD = 1.3


class Memory(Struct, frozen=True):
    planets: dict[str, str] = {}
    """By colour."""
    pairs: tuple[Pair, ...] = ()
    """Of the last sighting."""
    shown: dict[Slot, int] = {}
    """How many of the expected pieces have been seen in their zone. The rest are owed."""
    settled: dict[Token, Slot | None] = {}
    """What a doubtful token counts as while it lies still. None for a stray: no move brought it."""
    turn: TurnKey | None = None
    """The last that was seen to begin."""
    early: frozenset[Place] = frozenset()
    """Where pieces lay unexplained when the turn began. Nobody is accused over those."""
    unfinished: TurnKey | None = None
    """A turn that its player has said is not over, though a later player has moved."""
    excused: frozenset[tuple[TurnKey | None, Text]] = frozenset()
    """Calls that people have dismissed: a foul for one turn, a reminder for good."""


Step: TypeAlias = Candidate[Memory]


class Comparison:
    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        self.position, self.memory, self.seen = position, memory, seen
        self.homes = names.homes(position)
        self.turn = (position.round.number, position.mover) if position.phase == "act" else None
        laying = position.phase == "lay-out"
        self.laid = setting_up.lay_out(position, LayOut()) if laying else position
        """The position, with the board laid out if it is yet to be."""
        self.planets = memory.planets or names.planets(self.laid, seen.tokens)
        self._open_parts: dict[str, Matching] = {}

    @cached_property
    def expected(self) -> Counter[Slot]:
        return Counter(self._expected() if self.planets else ())

    @cached_property
    def tokens(self) -> list[Token]:
        """Those of the sighting, under the zones and kinds that the slots have."""
        tokens = [token for token in self.seen.tokens if zone_of(token)]
        usual = median([token.size for token in tokens] or [0])
        return [read for token in tokens if (read := self._prepared(token, usual))]

    @cached_property
    def matching(self) -> Matching:
        """Known strays, and the commands that players may keep on their boards, are optional."""
        owed = (s._replace(missed=costs.OWED) for s in (self.expected - self._shown).elements())
        spare = [Slot(fold(colour), self.command(colour), costs.COVERED) for colour in self.planets]
        spare *= len(COMMANDS)
        spare += (Slot(zone_of(t), t.kind, costs.COVERED) for t in self.strays if t.sure)
        settled = {(token.x, token.y): slot for token, slot in self._settled.items()}
        tokens = (
            _counted_as(settled.get((token.x, token.y)), token)
            for token in self.tokens
            if token.sure or token not in self.strays
        )
        slots = *self._shown.elements(), *owed, *spare
        return match(slots, tokens, self.seen.hidden, self.memory.pairs)

    @cached_property
    def strays(self) -> list[Token]:
        return [token for token, slot in self._settled.items() if slot is None]

    @cached_property
    def surplus(self) -> list[Token]:
        """The sure tokens that the record does not account for, new or not."""
        spare = [token for slot, token in self.matching.pairs if slot.missed == costs.COVERED]
        return [
            t for t in (*self.matching.come, *filter(spare.__contains__, self.strays)) if t.sure
        ]

    def clear(self, *zones: str) -> bool:
        return not any(self.homes.get(hidden, hidden) in zones for hidden in self.seen.hidden)

    def new_in(self, zone: str) -> list[Token]:
        """The tokens that no expected piece accounts for. Empty while the zone is hidden."""
        return [t for t in self.matching.extra if zone_of(t) == zone] if self.clear(zone) else []

    @cached_property
    def taken(self) -> list[Slot]:
        """The pieces that were seen in their zone, and are no longer."""
        return [slot for slot in self.matching.empty if slot.missed >= costs.MISSED]

    @cached_property
    def owed(self) -> list[Slot]:
        """The pieces that have yet to be seen in their zone."""
        return [slot for slot in self.matching.empty if slot.missed == costs.OWED]

    def colour(self, token: Token) -> str | None:
        return next((c for c, p in self.planets.items() if p == names.planet_of(token)), None)

    def ufo(self, colour: str) -> str:
        return f"ufo {self.planets[colour]}"

    def command(self, colour: str, value: int | None = None) -> str:
        planet = self.planets[colour]
        return f"command {planet} {value}" if value else f"back {planet}"

    @cached_property
    def doubtful(self) -> list[Pair]:
        """Pairs whose token is not surely that kind of piece, in that zone."""
        return [pair for pair in self.matching.pairs if not _plain(*pair)]

    def weigh(
        self, action: Action, added: Sequence[Slot], removed: Sequence[Slot] = (), gaps: int = 0
    ) -> Iterator[Step]:
        """The move, by how much better the table fits it. Nothing while it is half made.

        `gaps` is how many of its pieces may be out of sight.
        """
        before = self._open_part(added[0].zone)
        after = before.after(removed, added)
        if len(after.gone) - len(after.disputed) <= len(before.gone) - len(before.disputed) + gaps:
            brought = [
                pair for pair in after.pairs if pair[0] in added and pair not in before.pairs
            ]
            yield self.step(action, AWAITED + after.cost - before.cost, brought)

    def step(self, action: Action, cost: float, brought: Sequence[Pair] = ()) -> Step:
        """`brought` are the pieces that the action put down, each with its token.

        Once people confirm the step, the camera learns those tokens. So they are left out if two
        doubtful ones could be either way round.
        """
        pieces = tuple(replace(token, kind=slot.kind) for slot, token in brought)
        guessed = {slot.kind for slot, token in brought if not token.sure}
        if len(guessed) > 1 and any(token.kind != slot.kind for slot, token in brought):
            pieces = ()
        return Candidate(action, self.settle(brought), pieces=pieces, cost=cost)

    @cached_property
    def remembered(self) -> Memory:
        """The memory with this sighting taken in, and nothing new settled."""
        if not self.planets or self.position.phase == "lay-out":
            return self.memory
        old = self.memory
        # Without the odds, so that a further look at a piece leaves the memory as it is.
        pairs = tuple((slot, replace(t, odds=(), looks=0)) for slot, t in self.matching.pairs)
        filled = Counter(Slot(slot.zone, slot.kind) for slot, _ in pairs) & self.expected
        hidden = {t: slot for t, slot in old.settled.items() if not self.clear(zone_of(t))}
        shown, settled = self._shown | filled, hidden | self._settled
        return replace(old, planets=self.planets, pairs=pairs, shown=shown, settled=settled)

    def settle(self, pairs: Iterable[Pair] = (), strays: Iterable[Token] = ()) -> Memory:
        """The memory in which each of these tokens counts as its slot's piece, or as nothing.

        One that is surely another alien or human is left in dispute: either side may be wrong.
        """
        memory = self.remembered
        settled = {
            token: slot
            for slot, token in pairs
            if " " in slot.kind and (token.beside or not _plain(slot, token))
            if not token.sure or token.kind == slot.kind or family(token) != family(slot)
        }
        return replace(memory, settled=memory.settled | settled | dict.fromkeys(strays))

    @cached_property
    def _shown(self) -> Counter[Slot]:
        laying = self.position.phase == "lay-out"
        return self.expected if laying else self.expected & Counter(self.memory.shown)

    @cached_property
    def _settled(self) -> dict[Token, Slot | None]:
        """`Memory.settled`, for the tokens of this sighting. Used cards count as strays."""
        known = self.memory.settled
        if self.position.phase not in CARDS_OUT or not self.position.round.cards:
            used = (token for slot, token in self.memory.pairs if slot.zone in AREA_ZONES)
            known = known | {t: None for t in (*used, *known) if t.zone in AREA_ZONES}
        return {
            token: slot
            for old, slot in known.items()
            for token in near(old, self.tokens)
            if token.kind == old.kind
        }

    def _open_part(self, zone: str) -> Matching:
        """The matching of one zone, less the pairs that no move there could change."""
        if zone not in self._open_parts:
            here = (pair for pair in self.matching.pairs if pair[0].zone == zone)
            pairs = [(s, t) for s, t in here if s.missed == costs.COVERED or not _plain(s, t)]
            slots = [*(s for s, _ in pairs), *(s for s in self.matching.empty if s.zone == zone)]
            self._open_parts[zone] = match(slots, [*(t for _, t in pairs), *self.new_in(zone)])
        return self._open_parts[zone]

    def _expected(self) -> Iterator[Slot]:
        position, now = self.laid, self.laid.round
        for colour, held in position.held.items():
            home, ufo, mapping = fold(colour), self.ufo(colour), f"mapping {self.planets[colour]}"
            yield from (Slot(home, f"alien {kind}") for kind in Counter(held.aliens).elements())
            yield from (Slot(home, f"human {kind}") for kind in Counter(held.humans).elements())
            yield from [Slot(home, ufo)] * (UFOS - held.on_board)
            yield from (Slot(f"city {city}", ufo) for city in Counter(held.ufos).elements())
            yield from (Slot(f"city {city}", mapping) for city in held.mapped)
        for city, kind in position.humans.items():
            yield Slot(f"city {city}", "human" if kind == "unknown" else f"human {kind}")
        cards = now.cards if position.phase in CARDS_OUT else ()
        for zone, card, area in zip(map(names.area_zone, AREAS), cards, now.areas, strict=False):
            yield from (Slot(zone, f"alien {kind}") for kind in card)
            for laid in (laid for laid in area if laid.value or not laid.face_up):
                yield Slot(zone, self.command(laid.colour, laid.value if laid.face_up else None))

    def _prepared(self, token: Token, usual_size: float) -> Token | None:
        """None for a token that is no part of the game, such as a spare mapping token."""
        home, read_as_card = self.homes.get(zone_of(token)), token.kind in names.CARDS
        if token.size > usual_size * (_READ_AS_A_CARD if read_as_card else _ANY_CARD):
            return replace(token, kind=names.ENERGY if home else names.CARD, sure=True, odds=())
        if home is None:
            on_the_track = token.zone is None and token.beside in AREA_ZONES
            return None if on_the_track and family(token) == "human" else token
        if token.kind and (token.zone != home or token.beside in self.homes):
            token = replace(
                token, zone=home if token.zone else None, beside=None if token.zone else home
            )
        if token.kind == names.MARKER:
            return self._captive(token)
        if family(token) == "command":  # its number is a secret
            return replace(token, kind=f"back {names.planet_of(token)}", odds=())
        return None if token.sure and family(token) == "mapping" else token

    def _captive(self, marker: Token) -> Token | None:
        """A capture token stands for an alien of any kind, unless the alien shows under it."""
        aliens = (token for token in self.seen.tokens if token.kind in names.ALIEN_KINDS)
        if any(alien.sure and apart(marker, alien) < _ON_TOP for alien in aliens):
            return None
        each = exp(-costs.misread(marker, names.MARKER)) / len(names.ALIEN_KINDS)
        return replace(marker, sure=False, odds=tuple(Guess(k, each) for k in names.ALIEN_KINDS))


def _plain(slot: Slot, token: Token) -> bool:
    return token.sure and token.zone == slot.zone and costs.fits(token.kind, slot.kind)


def _counted_as(slot: Slot | None, token: Token) -> Token:
    if slot is None:
        return token
    return replace(token, kind=slot.kind, zone=slot.zone, beside=None, sure=True, odds=())
