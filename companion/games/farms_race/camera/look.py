"""One sighting set against the record, place by place.

The number of things in a place is surer than their kinds. So a doubtful token stands for whatever
the record lacks there, and only what is then left over needs explaining.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from basics.typed import fold
from companion.engine.actions import Action
from companion.engine.places import apart, near
from companion.engine.senses import Candidate
from companion.games.farms_race.camera import debts, kinds
from companion.games.farms_race.camera.dice import noted
from companion.games.farms_race.camera.memory import Memory, Oddity, caught_up
from companion.games.farms_race.rules.pieces import SPECIES
from companion.games.farms_race.rules.position import Position
from vision.sighting import TILE_ZONE, Sighting, Token

Step = Candidate[Memory]


class Patch(Struct):
    """A region, or a player's zone."""

    tokens: list[Token] = []
    missing: Counter[str] = {}  # type: ignore[assignment]
    spare: list[Token] = []
    guessed: dict[Token, str] = {}
    """Doubtful tokens, and what each stands for."""


class Look:
    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        self.position, self.seen, self.who = position, seen, position.turn.player
        self.memory = noted(caught_up(memory, position, seen), position, seen, memory.position)
        self.clear = self.memory.grid is not None and TILE_ZONE not in seen.hidden
        self._given = memory
        self.raw: dict[Token, Token] = {}
        """Each token as the camera gave it."""
        self.odd: set[Token] = set()
        """Tokens that the camera is sure of, but that have no business to appear."""
        self.borders: dict[Token, tuple[str, ...]] = {}
        self.ignored: set[str] = set()
        """Places with a token that is taken to be nothing."""
        self.patches: dict[str, Patch] = {}
        if self.clear:
            self._placed = [*self._tokens()]
            self._settle()

    def again(self, position: Position, memory: Memory, seen: Sighting) -> Look | None:
        """This look at a later time, if nothing else has changed."""
        later = replace(self.seen, seconds=seen.seconds, photo=seen.photo)
        if position is not self.position or seen != later or memory != self._given:
            return None
        look = copy(self)
        look.seen = seen
        return look

    @cached_property
    def record(self) -> dict[str, Counter[str]]:
        return kinds.recorded(self.position)

    def step(self, action: Action, sure: bool = True, pieces: Iterable[Token] = ()) -> Step:
        pieces = tuple(pieces)
        moved = frozenset(self.raw[token] for token in pieces if token in self.raw)
        known = self.memory.known | {self.raw[t]: t for t in pieces if t in self.odd}
        memory = replace(self.memory, old=self.memory.old | moved, moved=moved, known=known)
        return Candidate(action, memory, sure, pieces)

    def fresh(self, token: Token) -> bool:
        return self.raw[token] not in self.memory.old

    def replaces(self, token: Token) -> Token | None:
        """The token of the last picture that lay about there: itself, if it is untouched."""
        raw = self.raw[token]
        if raw in self.memory.homes:
            return raw
        return min(near(raw, self.gone), key=lambda old: apart(raw, old), default=None)

    @property
    def read_afresh(self) -> bool:
        """Whether the camera has started again since the last picture."""
        return 2 * len(self.gone) > len(self.memory.homes)

    def spare(self, place: str, *wanted: str) -> list[Token]:
        """The sure tokens of these kinds that the record does not account for."""
        return [t for t in self.extra(place) if t.sure and t.kind in wanted]

    def extra(self, place: str) -> list[Token]:
        """All that it does not account for, here or on the border."""
        astride = (t for t in self._astride if place in self.borders[t][1:])
        return [*self.patches[place].spare, *astride]

    def strays(self, place: str) -> list[Token]:
        """The doubtful tokens that stand for nothing: new ones, or since a surer one has come."""
        doubtful = (token for token in self.extra(place) if not token.sure)
        return [t for t in doubtful if self.fresh(t) or self.raw[t] in self.memory.counted]

    def stand_ins(self, place: str, kind: str) -> list[Token]:
        """The doubtful tokens that have just taken the place of such a piece."""
        return [t for t, k in self.patches[place].guessed.items() if k == kind and self.fresh(t)]

    def shows(
        self, place: str, wanted: Counter[str], among: Collection[str], more: Iterable[Token] = ()
    ) -> bool:
        """Whether the place, with some more tokens, holds just the wanted ones of those kinds."""
        patch = self.patches[place]
        tokens = {*patch.tokens, *more}
        sure = Counter(token.kind for token in tokens if token.sure and token.kind in among)
        astride = [t for t in self.extra(place) if t not in tokens and t.sure]
        sure += Counter(token.kind for token in astride) & (wanted - sure)
        others = sum(kind not in among for kind in patch.guessed.values())
        over = sum(not token.sure for token in tokens) - (wanted - sure).total()
        return not sure - wanted and 0 <= over <= others + len(self.strays(place))

    @cached_property
    def amiss(self) -> dict[str, Patch]:
        """The places that are not as the record has them, apart from what is owed."""
        return {
            place: patch
            for place, patch in self.patches.items()
            if patch.missing or any(token.sure or token in self.odd for token in patch.spare)
        }

    def found(self, place: str) -> Counter[str]:
        """What is there, as far as can be told."""
        patch = self.patches[place]
        return Counter(
            patch.guessed.get(token, token.kind)
            for token in patch.tokens
            if token in patch.guessed or token.sure or token in self.odd
        )

    def owed(self, place: str) -> Counter[str]:
        """What the record has more than the table, or less, and nobody has forgotten yet."""
        owed = Counter[str]()
        for debt in self.memory.debts:
            if debt.place == place and not (debt.overdue and debt.rule):
                owed[debt.kind] += debt.by
        return owed

    @cached_property
    def taken_back(self) -> bool:
        """Whether what was moved last has gone again, and the table is as it was before."""
        moved = self.memory.moved
        if not self.amiss or (moved and moved.issubset(self.seen.tokens)):
            return False
        return any(map(self._is_as, map(kinds.recorded, self.memory.earlier)))

    def _is_as(self, record: dict[str, Counter[str]]) -> bool:
        places = (p for p in self.patches if p in self.amiss or record.get(p) != self.record[p])
        return all(self.found(place) + self.owed(place) == record.get(place) for place in places)

    def amiss_in(self, wanted: Collection[str]) -> dict[str, Patch]:
        """The places that lack one of these kinds, or have one to spare."""
        return {
            place: patch
            for place, patch in self.amiss.items()
            if any(kind in wanted for kind in (*patch.missing, *(t.kind for t in patch.spare)))
        }

    def oddity(self, place: str) -> Oddity:
        patch = self.patches[place]
        what = sorted(patch.missing.elements()), sorted(token.kind for token in patch.spare)
        known = self.memory.oddities.get(place)
        fresh = Oddity(what, self.seen.seconds, self.position)
        return known if known and known.what == what else fresh

    def lasted(self, place: str) -> float:
        """For how long it has been amiss in this way, whatever has moved elsewhere."""
        return self.seen.seconds - self.oddity(place).since

    def played_past(self, place: str) -> bool:
        return self.oddity(place).position != self.position

    def _tokens(self) -> Iterator[tuple[Token, tuple[str, ...]]]:
        grid, position = self.memory.grid, self.position
        assert grid is not None
        purses = {fold(player): player for player in position.players}
        played = {own.species for own in position.seats.values()}
        neutral = SPECIES.keys() - played if position.map.scenario and None not in played else ()
        for raw in self.seen.tokens:
            owner = purses.get(raw.zone or raw.beside or "")
            places = (kinds.purse(owner),) if owner else grid.places(raw)
            token = self.memory.known.get(raw, raw)
            if token is None or not places:
                self.ignored.update(places)
                continue
            species, _, form = token.kind.partition(" ")
            if owner and token.sure and species == position.seats[owner].species:
                continue  # a supply that is kept there
            if form == "die":  # it has rolled there, or is a piece that is misread
                token = replace(token, sure=False)
            if species in neutral:
                token = replace(token, kind=f"neutral {form}")
            scenery = token.kind in ("neutral barn", "neutral armory", kinds.PRIZE) and not owner
            if scenery and any(position.map.regions[place].neutral for place in places):
                self.ignored.update(places)
                continue
            self.raw[token] = raw
            yield token, places

    def _settle(self) -> None:
        """Strikes off the debts that have been paid, and first those that could be called."""
        self._match()
        for debt in sorted(self.memory.debts, key=lambda debt: not debt.rule):
            if (after := debts.left_of(self, debt)) != debt:
                rest = list(self.memory.debts)
                rest.remove(debt)
                self.memory = replace(self.memory, debts=(*rest, *([after] if after else [])))
                self._match()

    def _match(self) -> None:
        expected = {place: here.copy() for place, here in self.record.items()}
        for debt in self.memory.debts:
            expected[debt.place][debt.kind] -= debt.by
        hidden = {kinds.purse(p) for p in self.position.players if fold(p) in self.seen.hidden}
        self.patches = {p: Patch(missing=+here) for p, here in expected.items() if p not in hidden}
        self.odd, self._astride, left = set(), list[Token](), []
        for token, places in sorted(self._placed, key=self._seniority):
            if places[0] in hidden:
                continue
            if len(places) > 1:
                self.borders[token] = places = self._meant_for(token, places)
            kind = token.kind if token.sure else self.memory.counted.get(self.raw[token], "")
            if not self._fills(token, places, kind):
                left.append((token, places))
        unsure = Counter(places[0] for token, places in left if not token.sure)
        short = {
            kind
            for place, patch in self.patches.items()
            for kind in +patch.missing
            if patch.missing.total() > unsure[place] or kind in kinds.HUMANS.values()
        }
        for token, places in sorted(left, key=lambda p: (not p[0].sure, self.fresh(p[0]))):
            if token.sure and self.fresh(token) and not self._likely(token.kind, places, short):
                token = self._doubted(token)
            lacking = [kind for place in places for kind in +self.patches[place].missing]
            if any(self.spare(place, *kinds.HUMANS.values()) for place in places):
                lacking = [kind for kind in lacking if kind not in kinds.HUMANS.values()]
            kind = min(lacking, key=lambda k: (k != token.kind, _lasting(k)), default="")
            loose = token in self.memory.loose and token not in self.odd
            # To take a new building for another piece would lose its points for good.
            loose |= token in self.odd and token.kind in self._buildings and token.kind != kind
            if token.sure or loose or not self._fills(token, places, kind):
                self.patches[places[0]].tokens.append(token)
                self.patches[places[0]].spare.append(token)
                self._astride += [token] * (len(places) > 1)
        for patch in self.patches.values():
            patch.missing = +patch.missing

    def _seniority(self, placed: tuple[Token, tuple[str, ...]]) -> tuple[bool, ...]:
        """Pieces that were accounted for keep their places, so that what is left over is new."""
        token, places = placed
        known = self.raw[token] in self.memory.homes and self.raw[token] not in self.memory.loose
        return not known, not token.sure, len(places) > 1

    def _meant_for(self, token: Token, places: tuple[str, ...]) -> tuple[str, ...]:
        """On a border, a nudged piece is where it was, and a herd that was carried there is not."""
        homes, nudged = self.memory.homes, self.replaces(token)
        if nudged and homes[nudged] in places:
            return (homes[nudged],)
        moves = token.kind.endswith(kinds.SIDES) and not self.position.turn.rolled
        left = {homes[old] for old in self.gone if moves and old.kind == token.kind}
        return tuple(place for place in places if place not in left) or places

    @cached_property
    def gone(self) -> set[Token]:
        """The tokens of the last picture that are no longer as they were."""
        return self.memory.homes.keys() - self.seen.tokens

    def _fills(self, token: Token, places: tuple[str, ...], kind: str) -> bool:
        for patch in (self.patches[place] for place in places):
            if patch.missing[kind] > 0:
                patch.missing[kind] -= 1
                patch.tokens.append(token)
                if not token.sure:
                    patch.guessed[token] = kind
                return True
        return False

    def _doubted(self, token: Token) -> Token:
        doubted = replace(token, sure=False)
        self.raw[doubted] = self.raw[token]
        self.odd.add(doubted)
        if token in self.borders:
            self.borders[doubted] = self.borders[token]
        return doubted

    @cached_property
    def _own(self) -> tuple[str, str]:
        return kinds.herd_kinds(self.position, self.who)

    @cached_property
    def _buildings(self) -> tuple[str, ...]:
        return tuple(kinds.piece(self.position, self.who, form) for form in ("barn", "armory"))

    def _likely(self, kind: str, places: tuple[str, ...], short: set[str]) -> bool:
        """Whether a move could bring it there, while these kinds are `short` somewhere."""
        position, combat = self.position, self.position.combat
        if places[0] not in position.regions:
            return kind in (kinds.PRIZE, kinds.NUKE, kinds.SPENT)
        if not position.turn.round or kind in (*self._own, kinds.TURMOIL):
            return True
        if kind in short and kind.endswith(kinds.SIDES):
            return True
        if kind in self._buildings:
            upgraded = any(self.patches[place].missing[self._buildings[0]] for place in places)
            return upgraded or short.isdisjoint(self._own)  # or it may be that herd, misread
        if kind in kinds.HUMANS.values():
            return not short.isdisjoint(kinds.HUMANS.values())
        owners = [position.regions[p].owner for p in places] + ([combat.defender] if combat else [])
        return any(kind in kinds.herd_kinds(position, o) for o in owners if o is not None)


def _lasting(kind: str) -> int:
    """Of the pieces that a place lacks, a building is the likeliest to be there still."""
    form = kind.partition(" ")[2]
    return 0 if form in ("barn", "armory") else 1 if form in kinds.FORMS else 2
