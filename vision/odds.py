"""Sums on the odds of a piece: listing the likeliest kinds, and pooling several looks."""

from collections.abc import Mapping
from math import floor
from typing import TypeVar

from msgspec.structs import replace

from vision.sighting import SURE, Guess, Odds, Piece, Token, chance

LISTED = 3  # kinds, besides "nothing"
STEPS = 10_000  # probabilities are rounded down to one part in this many
DOUBTFUL = 0.8  # the most that a kind keeps when something else speaks against it

T = TypeVar("T", Piece, Token)


def likeliest(weights: Mapping[str | None, float]) -> Odds:
    """The odds that these weights give. "Nothing" is always listed, and so is the best kind."""
    total = sum(weights.values())
    shares = {kind: floor(STEPS * weight / total) / STEPS for kind, weight in weights.items()}
    best, *others = sorted((k for k in weights if k is not None), key=lambda k: -weights[k])
    listed = best, *(kind for kind in others[: LISTED - 1] if shares[kind]), None
    guesses = (Guess(kind, shares.get(kind, 0.0)) for kind in listed)
    return tuple(sorted(guesses, key=lambda guess: -guess.probability))


def with_odds(piece: T, odds: Odds) -> T:
    """Its kind is the likeliest one, and it is sure if that is likely enough."""
    kind = next(guess.kind for guess in odds if guess.kind is not None)
    return replace(piece, kind=kind, sure=chance(odds, kind) >= SURE, odds=odds)


def in_doubt(piece: T, rival: str | None = None) -> T:
    """No longer sure, since something speaks for another kind, or for nothing being there."""
    weights = {guess.kind: guess.probability for guess in piece.odds} or {piece.kind: 1.0}
    lost = max(0.0, weights[piece.kind] - DOUBTFUL)
    weights[piece.kind] -= lost
    weights[rival] = weights.get(rival, 0.0) + lost
    return with_odds(piece, likeliest(weights))


def overruled(piece: T, kind: str) -> T:
    """As another kind, which takes the probability of the piece's own. It is not sure."""
    weights = {guess.kind: guess.probability for guess in piece.odds} or {piece.kind: 1.0}
    weights[kind], weights[piece.kind] = weights[piece.kind], weights.get(kind, 0.0)
    return in_doubt(with_odds(piece, likeliest(weights)), piece.kind)


def pooled(earlier: Odds, looks: int, new: Odds) -> Odds:
    """The odds after one more look.

    Looks at a piece that lies still make the same mistakes, so their logs are averaged, not added.
    """
    share = 1 / (looks + 1)

    def weight(kind: str | None) -> float:
        was, now = (chance(odds, kind) + 1 / STEPS for odds in (earlier, new))
        return float(was ** (1 - share) * now**share)

    return likeliest({guess.kind: weight(guess.kind) for guess in (*earlier, *new)})
