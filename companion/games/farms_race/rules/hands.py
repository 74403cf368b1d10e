"""A hand of resources, as far as it is known."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from companion.games.farms_race.rules.pieces import RESOURCES, Resource


class Hand(Struct, frozen=True):
    known: tuple[Resource, ...] = ()
    """Cards that are certainly there."""
    unknown: int = 0
    """How many more there are, which may be anything."""

    @property
    def size(self) -> int:
        return len(self.known) + self.unknown

    def may_hold(self, cards: Iterable[Resource]) -> bool:
        return (Counter(cards) - Counter(self.known)).total() <= self.unknown

    def plus(self, cards: Iterable[Resource] = (), unseen: int = 0) -> Hand:
        return Hand(in_order((*self.known, *cards)), self.unknown + unseen)

    def minus(self, cards: tuple[Resource, ...]) -> Hand:
        left = in_order((Counter(self.known) - Counter(cards)).elements())
        return Hand(left, max(0, self.size - len(cards) - len(left)))

    def minus_unseen(self, n: int) -> Hand:
        """Any kind may have lost all `n`."""
        left = in_order((Counter(self.known) - Counter(dict.fromkeys(RESOURCES, n))).elements())
        return Hand(left, max(0, self.size - n - len(left)))


def in_order(cards: Iterable[Resource]) -> tuple[Resource, ...]:
    return tuple(sorted(cards, key=[*RESOURCES].index))
