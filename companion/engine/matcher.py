"""Matches the pieces that the record expects to those that the camera sees, at the least cost."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from companion.engine import costs
from companion.engine.places import NUDGE, Place, apart, near
from vision.sighting import Token

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)

_TIE_BREAK = 1e-3  # nats: among equal tokens, the one that filled the slot before keeps it


class Slot(NamedTuple):
    """One piece that should be on the table."""

    zone: str
    kind: str
    """A taught kind, the first word of several (see `costs.fits`), or `costs.ANY_KIND`."""
    missed: float = costs.MISSED
    """The cost of not seeing it. `OWED`, `PILED` and `COVERED` are the others in `costs`."""
    at: Token | None = None
    """Where it was last seen, for a piece that has to be told from others of its kind."""
    name: Hashable = None
    """The game's own label, such as a ship's number. The matcher ignores it."""


Pair: TypeAlias = tuple[Slot, Token]


class Matching(Struct, frozen=True, dict=True):
    """The cheapest way to take the seen tokens for the expected slots."""

    pairs: tuple[Pair, ...] = ()
    empty: tuple[Slot, ...] = ()
    """Slots without a token, whether or not that is surprising."""
    extra: tuple[Token, ...] = ()
    """Tokens without a slot."""
    cost: float = 0.0
    hidden: Collection[str] = frozenset()
    earlier: tuple[Pair, ...] = ()

    @cached_property
    def disputed(self) -> list[Pair]:
        """Pairs whose token is surely read as another kind: a misreading, or a swap."""
        return [(s, t) for s, t in self.pairs if t.sure and not costs.fits(t.kind, s.kind)]

    @cached_property
    def gone(self) -> list[Slot]:
        """Slots that should be in plain sight, and are empty or disputed."""
        slots = (*self.empty, *(slot for slot, _ in self.disputed))
        return [s for s in slots if s.missed >= costs.MISSED and s.zone not in self.hidden]

    @cached_property
    def come(self) -> list[Token]:
        """Tokens that are extra or disputed, doubtful ones too."""
        return [*self.extra, *(token for _, token in self.disputed)]

    def filling(self, zone: str, kind: str = costs.ANY_KIND) -> list[Token]:
        """The tokens that count in this zone, each with the kind that its slot gives it."""
        here = ((s, t) for s, t in self.pairs if s.zone == zone and costs.fits(s.kind, kind))
        return [t if costs.fits(t.kind, s.kind) else replace(t, kind=s.kind) for s, t in here]

    def cost_of(self, removed: Iterable[Slot] = (), added: Iterable[Slot] = ()) -> float:
        """By how much the cost changes if a move takes these slots away and adds those.

        With the move's prior added, this is a `Candidate.cost`. Below zero, the move fits better.
        """
        return self.after(removed, added).cost - self.cost

    def after(self, removed: Iterable[Slot] = (), added: Iterable[Slot] = ()) -> Matching:
        """The matching with these slots taken away and those added. Other zones stay as they are.

        A removed slot stands for any of its zone and kind.
        """
        removed, added = [*removed], [*added]
        zones = self._joined({slot.zone for slot in (*removed, *added)})
        slots = [s for s in (*(slot for slot, _ in self.pairs), *self.empty) if s.zone in zones]
        tokens = [t for t in self._tokens if t.zone in zones or t.beside in zones]
        before = match(slots, tokens, self.hidden, self.earlier)
        for slot in removed:
            if alike := [other for other in slots if other[:2] == slot[:2]]:
                slots.remove(slot if slot in alike else alike[0])
        local = match([*slots, *added], tokens, self.hidden, self.earlier)
        return Matching(
            (*(pair for pair in self.pairs if pair[0].zone not in zones), *local.pairs),
            (*(slot for slot in self.empty if slot.zone not in zones), *local.empty),
            (*(t for t in self.extra if not (t.zone in zones or t.beside in zones)), *local.extra),
            self.cost + local.cost - before.cost,
            self.hidden,
            self.earlier,
        )

    @cached_property
    def _tokens(self) -> list[Token]:
        return [*(token for _, token in self.pairs), *self.extra]

    def _joined(self, zones: set[str]) -> set[str]:
        """These zones, and all that share a token on a border with one of them."""
        borders = [{t.zone, t.beside} for t in self._tokens if t.zone and t.beside]
        while more := {z for pair in borders if pair & zones for z in pair} - zones:
            zones = zones | more
        return zones


def match(
    slots: Iterable[Slot],
    tokens: Iterable[Token],
    hidden: Collection[str] = frozenset(),
    earlier: Iterable[Pair] = (),
) -> Matching:
    """Tokens that are neither in nor beside a zone are left out.

    A slot in a `hidden` zone may be empty at no cost. `earlier` is the `pairs` of an earlier
    picture: a token that still lies there keeps its side of a border, and is not the extra one.
    """
    earlier = tuple(earlier)
    counted = _counted_before(tokens := [t for t in tokens if t.zone or t.beside], earlier)
    pairs, open_slots, open_tokens = _plain_pairs(slots, tokens, counted)

    def missed(slot: Slot) -> float:
        return costs.COVERED if slot.zone in hidden else slot.missed

    def cost(slot: Slot, token: Token) -> float:
        was = counted.get((token.x, token.y))
        crossed = slot.zone != token.zone and (was is None or was.zone != slot.zone)
        moved = slot.at is not None and apart(slot.at, token) > NUDGE
        return costs.misread(token, slot.kind) + crossed * costs.ON_BORDER + moved * costs.MOVED

    def saving(slot: Slot, token: Token) -> float:
        was = counted.get((token.x, token.y))
        kept = was is not None and was[:2] == slot[:2]
        return missed(slot) + costs.phantom(token) - cost(slot, token) + kept * _TIE_BREAK

    chosen = assign(
        {
            (s, t): -saving(slot, token)
            for t, token in enumerate(open_tokens)
            for s, slot in enumerate(open_slots)
            if slot.zone in (token.zone, token.beside) and _may_fill(slot, token)
        }
    )
    pairs += [(open_slots[s], open_tokens[t]) for s, t in chosen.items()]
    empty = tuple(slot for s, slot in enumerate(open_slots) if s not in chosen)
    extra = tuple(token for t, token in enumerate(open_tokens) if t not in chosen.values())
    total = sum(cost(*pair) for pair in pairs)
    total += sum(map(missed, empty)) + sum(map(costs.phantom, extra))
    return Matching(tuple(pairs), empty, extra, total, hidden, earlier)


def assign(pair_costs: Mapping[tuple[A, B], float]) -> dict[A, B]:
    """The pairs of least total cost, in which no `A` and no `B` is used twice.

    Staying unpaired costs nothing, so only pairs that cost less than zero are ever chosen.
    """
    worth = {pair: cost for pair, cost in pair_costs.items() if cost < 0}
    rows = {a: n for n, a in enumerate(dict.fromkeys(a for a, _ in worth))}
    columns = {b: n for n, b in enumerate(dict.fromkeys(b for _, b in worth))}
    if len(rows) == len(columns) == len(worth):  # no two pairs compete
        return dict(worth.keys())
    from scipy.optimize import linear_sum_assignment  # slow to import, so not at every start

    matrix = [[0.0] * len(columns) for _ in rows]
    for (a, b), cost in worth.items():
        matrix[rows[a]][columns[b]] = cost
    chosen = set(zip(*linear_sum_assignment(matrix), strict=True))
    return {a: b for a, b in worth if (rows[a], columns[b]) in chosen}


def _may_fill(slot: Slot, token: Token) -> bool:
    """A slot that may well be empty is no reason to doubt a sure reading."""
    return slot.missed >= costs.MISSED or not token.sure or costs.fits(token.kind, slot.kind)


def _counted_before(tokens: list[Token], earlier: tuple[Pair, ...]) -> dict[Place, Slot]:
    """By each token's place, the slot of the piece that lay there in the earlier picture."""
    if not earlier:
        return {}
    by_place = {(token.x, token.y): slot for slot, token in earlier}
    counted = {(t.x, t.y): by_place.pop((t.x, t.y)) for t in tokens if (t.x, t.y) in by_place}
    left = [token for _, token in earlier if (token.x, token.y) in by_place]
    for token in tokens if left else ():
        if (token.x, token.y) not in counted and (nudged := near(token, left)):
            left.remove(was := min(nudged, key=lambda other: apart(token, other)))
            counted[token.x, token.y] = by_place[was.x, was.y]
    return counted


def _plain_pairs(
    slots: Iterable[Slot], tokens: list[Token], counted: dict[Place, Slot]
) -> tuple[list[Pair], list[Slot], list[Token]]:
    """Pairs off each sure token that lies well inside a zone which expects its very kind.

    No other token could fill that slot more cheaply, and few are left for the assignment.
    """
    waiting: dict[tuple[str | None, str], list[Slot]] = defaultdict(list)
    for slot in sorted(slots, key=lambda slot: -slot.missed):
        waiting[slot.zone, slot.kind].append(slot)
    placed = {key for key, alike in waiting.items() if any(slot.at for slot in alike)}
    pairs, rest = [], []
    for token in sorted(tokens, key=lambda token: (token.x, token.y) not in counted):
        key = token.zone, token.kind
        if token.sure and token.beside is None and waiting.get(key) and key not in placed:
            pairs.append((waiting[key].pop(0), token))
        else:
            rest.append(token)
    return pairs, [slot for alike in waiting.values() for slot in alike], rest
