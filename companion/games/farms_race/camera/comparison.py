"""One sighting matched against the record. Its zones are the regions and the players' purses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property, lru_cache, reduce

from msgspec.structs import replace

from basics.typed import fold
from companion.engine import costs
from companion.engine.actions import Action
from companion.engine.matcher import Slot, match
from companion.engine.places import near
from companion.engine.senses import Candidate
from companion.engine.turns import turn_ended
from companion.games.farms_race.camera import dice, kinds
from companion.games.farms_race.camera.memory import Chore, Memory, caught_up
from companion.games.farms_race.rules.moves import apply
from companion.games.farms_race.rules.pieces import SPECIES
from companion.games.farms_race.rules.position import Position
from vision.sighting import DICE_ZONE, Sighting, Token

Step = Candidate[Memory]

_match = lru_cache(8)(match)  # most changes, such as to the dice, leave the map as it was


def zones_of(token: Token) -> list[str]:
    """A token on a border has two."""
    return [zone for zone in (token.zone, token.beside) if zone]


class Comparison:
    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        self.position, self.seen, self.who = position, seen, position.turn.player
        self.memory = caught_up(dice.noted(memory, position, seen), position, seen)
        self.ended = False if self.memory.old_tap else turn_ended(seen, self.who)
        self.rolling = bool(dice.thrown(self.memory, seen, DICE_ZONE))
        self.clear = self.memory.grid is not None and kinds.TILE_ZONE not in seen.hidden
        self.hidden = frozenset(kinds.purse(p) for p in position.players if fold(p) in seen.hidden)
        self.tokens = tuple(self._tokens() if self.clear else ())
        slots = tuple(self._slots() if self.clear else ())
        self.matching = _match(slots, self.tokens, self.hidden, self.memory.pairs)
        self.missing = [s for s in self.matching.empty if s.missed and s.zone not in self.hidden]
        self.extra = [token for token in self.matching.extra if token.zone not in self.hidden]

    def at(self, seen: Sighting) -> Comparison:
        """The same still table, at a later time."""
        later = copy(self)
        later.seen = seen
        return later

    def step(
        self, action: Action, cost: float = costs.EVIDENT, pieces: Iterable[Token] = ()
    ) -> Step:
        pieces = tuple(pieces)
        explained = self.memory.explained | {(token.x, token.y) for token in pieces}
        return Step(action, replace(self.memory, explained=explained), cost=cost, pieces=pieces)

    def after(self, *actions: Action) -> Comparison:
        return Comparison(reduce(apply, actions, self.position), self.memory, self.seen)

    def touched(self, token: Token) -> bool:
        return (token.x, token.y) not in self.memory.explained

    def regions(self, token: Token) -> tuple[str, ...]:
        """Those that a token lies in or on the border of, wherever it is counted."""
        return self.memory.grid.regions(token) if self.memory.grid else ()

    def lying_in(self, zone: str) -> list[Token]:
        return [token for token in self.tokens if zone in zones_of(token)]

    def extra_in(self, zone: str, *wanted: str) -> list[Token]:
        """The extra tokens in a zone that may be of these kinds."""
        here = (token for token in self.extra if zone in zones_of(token))
        return [token for token in here if token.kind in wanted or not token.sure]

    def undone(self, chore: Chore) -> bool:
        """Any unexplained token in a chore's zone may be the piece that is owed."""
        slot = Slot(chore.zone, chore.kind, costs.COVERED)
        if chore.zone in self.hidden:
            return True
        if chore.removal:
            return any(filled == slot for filled, _ in self.matching.pairs)
        return slot in self.matching.empty and all(t.zone != chore.zone for t in self.extra)

    @cached_property
    def taken_back(self) -> bool:
        """True if the table fits a position of a moment ago far better than the present one."""
        earlier = self.memory.earlier if self.matching.gone or self.extra else ()
        fits = (Comparison(position, self.memory, self.seen).matching for position in earlier)
        return any(fit.cost < self.matching.cost - costs.MARGIN for fit in fits)

    def _slots(self) -> Iterator[Slot]:
        """The record's pieces. One that a chore concerns may be there or not."""
        pieces, chores = self.memory.recorded, self.memory.chores
        owed = Counter((c.zone, c.kind) for c in chores if not c.removal) & pieces
        left_over = Counter((c.zone, c.kind) for c in chores if c.removal)
        yield from (Slot(*piece) for piece in (pieces - owed).elements())
        yield from (Slot(*piece, costs.COVERED) for piece in (owed + left_over).elements())

    def _tokens(self) -> Iterator[Token]:
        """The tokens that are followed, each filed under its region or purse."""
        position = self.position
        players = {fold(player): player for player in position.players}
        played = {own.species for own in position.seats.values()}
        neutral = SPECIES.keys() - played if position.map.scenario and None not in played else ()
        for token in self.seen.tokens:
            owner = players.get(token.zone or token.beside or "")
            zones = (kinds.purse(owner),) if owner else self._meant_for(token)
            if not zones or token.zone in kinds.DICE_ZONES or self._ignored(token):
                continue
            species, _, form = token.kind.partition(" ")
            if owner and token.sure and species == position.seats[owner].species:
                continue  # the player keeps a supply there
            if form == "die":  # it has rolled there, or is a misread piece
                token = replace(token, kind="", sure=False, odds=())
            if species in neutral:
                token = replace(token, kind=f"neutral {form}", odds=())
            scenery = token.kind in ("neutral barn", "neutral armory", kinds.PRIZE) and not owner
            if not (scenery and any(position.map.regions[p].neutral for p in self.regions(token))):
                yield replace(token, zone=zones[0], beside=zones[1] if zones[1:] else None)

    def _ignored(self, token: Token) -> bool:
        """People said that what lay here is no piece, and no other has surely taken its place."""
        ignored = self.memory.ignored and near(token, self.memory.ignored)
        return any(token.kind == other.kind or not token.sure for other in ignored)

    def _meant_for(self, token: Token) -> tuple[str, ...]:
        """A piece keeps its side of a border. A herd that is carried to one has left its region."""
        regions, memory = self.regions(token), self.memory
        if len(regions) < 2 or not self.position.turn.round:
            return regions
        if same := near(token, (*(t for _, t in memory.pairs), *memory.extra)):
            counted = [slot.zone for slot, t in memory.pairs if t is same[0]] or zones_of(same[0])
            return tuple(zone for zone in regions if zone in counted) or regions
        marching = kinds.is_herd(token.kind) and not self.position.turn.rolled
        alike = ((slot, t) for slot, t in memory.pairs if marching and slot.kind == token.kind)
        left = {slot.zone for slot, was in alike if not near(was, self.seen.tokens)}
        return tuple(zone for zone in regions if zone not in left) or regions
