"""Tells pieces apart by where they lie, from one picture to a later one."""

from collections.abc import Callable, Iterable, Sequence
from math import dist, hypot
from typing import TypeAlias

from vision.sighting import Token

Place: TypeAlias = tuple[float, float]
"""A token's `x` and `y`."""

NUDGE = 0.6  # piece widths that a piece may shift and still be the same one


def apart(a: Token, b: Token) -> float:
    """The distance between two tokens, in widths of the first."""
    return dist((a.x, a.y), (b.x, b.y)) / a.size


def near(token: Token, others: Iterable[Token]) -> list[Token]:
    x, y, reach = token.x, token.y, NUDGE * token.size
    return [o for o in others if -reach <= o.x - x <= reach and hypot(o.x - x, o.y - y) <= reach]


def alike(a: Token, b: Token) -> bool:
    return a.kind == b.kind or not (a.sure and b.sure)


def changes(
    before: Sequence[Token], now: Sequence[Token], same: Callable[[Token, Token], bool] = alike
) -> tuple[list[Token], list[Token]]:
    """The pieces that have gone from their places, and those that have come."""
    still = set(before) & set(now)
    gone, come = ([token for token in tokens if token not in still] for tokens in (before, now))
    pairs = [(a, b) for a in gone for b in near(a, come) if same(a, b)]
    for a, b in sorted(pairs, key=lambda pair: apart(*pair)):
        if a in gone and b in come:
            gone.remove(a)
            come.remove(b)
    return gone, come
