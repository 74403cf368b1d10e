"""Weighs what was seen at a place into the probability of each kind, and of nothing.

A pair of rows gives a sign's values and their effects, with straight lines between them.
"""

from collections.abc import Sequence
from math import exp, log, prod

import numpy as np
from msgspec import Struct

from vision.networks import Floats, softmax

# How much of the probability of a piece each sign leaves, however plain the piece looks.
VOTES = (0.2, 0.3, 0.45, 0.55), (0.6, 0.8, 0.96, 1)
CUT_OFF = (0.04, 0.08, 0.25), (1, 0.9, 0.6)
COVERED = (0.4, 0.8), (1, 0.7)
OTHER_PRINT = (0.25, 0.5, 0.65), (0.6, 0.9, 1)
HOPELESS = 0.5  # with no more than this left, no print is compared

# What the fit of its print adds to the log of the odds that the looks are of a piece.
FIT_OF_ONE_PRINT = (0.4, 0.65), (-3, 0)  # where its kind is known to bear one
FIT_OF_ONE_EXAMPLE = (0.25, 0.5), (-2, 0)  # where nothing says whether they would

# For one kind against another.
PRINT_WEIGHT = (16, 48), (2, 8)  # by the pixels across a piece
TELLING_FIT = 0.45
TELLING = (TELLING_FIT, 0.75), (0, 1)  # the share of that weight, by the best fit
BEST_FIT = 1.08  # a little over perfect, so that noise cannot part two kinds with one print
OTHER_COLOUR = (0.05, 0.4), (0, -4)  # by how much further off than the nearest rival's
RIVAL = 3.0  # a kind that is this much more than the print's weight behind cannot catch up
MAX_RIVALS = 5


class Evidence(Struct, frozen=True, eq=False):
    votes: float
    """As a share of those that a plain piece gets."""
    cut_off: float
    """The share of its width or height that lies beyond the picture's edge."""
    covered: float
    """The largest share of its box that lies in the box of a piece with more votes."""
    pixels: float
    """Across the usual piece, here or in the lessons if that is less."""
    looks: Floats
    """At each angle, the head's scores of table and of each kind."""
    fits: dict[int, float] = {}
    """How well the portraits of the likeliest kinds fit, by the kinds' numbers. 1 is perfect."""
    one_print: frozenset[int] = frozenset()
    """Those of these kinds that bear one print, in the lessons or on other pieces in view."""
    one_example: frozenset[int] = frozenset()
    gaps: dict[int, float] = {}
    """Where the likeliest kinds are plain: how far its colour is from each one's, in logs."""

    @property
    def hopeless(self) -> bool:
        return self._presence(0) < HOPELESS

    @property
    def rivals(self) -> list[int]:
        """The kinds that a good fit of their print could make the likeliest."""
        scores = self.looks[:, 1:].mean(0)
        least = scores.max() - RIVAL - _effect(self.pixels, PRINT_WEIGHT)
        return [int(kind) for kind in np.argsort(-scores)[:MAX_RIVALS] if scores[kind] > least]

    def probabilities(self) -> list[float]:
        """Of nothing, and then of each kind."""
        kinds = self._kinds()
        fit = self.fits.get(best := int(kinds.argmax()), 0)
        if best in self.one_print:
            there = self._presence(_effect(fit, FIT_OF_ONE_PRINT)) * _effect(fit, OTHER_PRINT)
        elif best in self.one_example:
            there = self._presence(_effect(fit, FIT_OF_ONE_EXAMPLE))
        else:
            there = self._presence(0)
        return [1 - there, *(kinds * there).tolist()]

    def _presence(self, from_print: float) -> float:
        """The probability that a piece is there."""
        table = float(softmax(self.looks)[:, 0].mean())
        piece = (1 - table) * exp(from_print)
        signs = (self.votes, VOTES), (self.cut_off, CUT_OFF), (self.covered, COVERED)
        return piece / (piece + table) * prod(_effect(*sign) for sign in signs)

    def _kinds(self) -> Floats:
        """The probability of each, if a piece is there."""
        scores = self.looks[:, 1:].mean(0)
        best_fit = max(self.fits.values(), default=0)
        weight = _effect(self.pixels, PRINT_WEIGHT) * _effect(best_fit, TELLING)
        for kind, fit in self.fits.items():
            scores[kind] -= weight * log(1 - fit / BEST_FIT)
        nearest = min(self.gaps.values(), default=0)
        for kind, gap in self.gaps.items():
            scores[kind] += _effect(gap - nearest, OTHER_COLOUR)
        return softmax(scores)


def _effect(value: float, rows: tuple[Sequence[float], Sequence[float]]) -> float:
    return float(np.interp(value, *rows))
