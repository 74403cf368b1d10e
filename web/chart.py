"""Where the score chart's lines and labels go."""

from collections.abc import Sequence
from itertools import count
from math import ceil, floor

from msgspec import Struct

WIDTH, HEIGHT = 320, 150  # of the plot, in the picture's units
MOST_RUNGS = 5
APART = 1.6  # between the lines of players who are level


class Chart(Struct, frozen=True):
    paths: dict[str, str]
    """By player, as SVG path data."""
    rungs: list[tuple[int, float]]
    """A round score, and its height."""
    step: float
    """The width of a move."""
    width: int = WIDTH
    height: int = HEIGHT


def chart(scores: Sequence[dict[str, int]]) -> Chart:
    """From the scores at the start and after each move."""
    values = [0, 1, *(n for standing in scores for n in standing.values())]
    least, most = min(values), max(values)
    gaps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    gap: int = next(gap for gap in gaps if most - least <= gap * MOST_RUNGS)
    low, high = floor(least / gap) * gap, ceil(most / gap) * gap
    step = WIDTH / max(1, len(scores) - 1)

    def level(score: int, lift: float = 0) -> float:
        return round(HEIGHT * (high - score) / (high - low) + lift, 1)

    paths = {}
    for seat, name in enumerate(scores[0]):
        lift, own = (seat - (len(scores[0]) - 1) / 2) * APART, [s[name] for s in scores]
        turns = (
            f"H{move * step:.1f}V{level(score, lift)}"
            for move, score in enumerate(own)
            if move and score != own[move - 1]
        )
        paths[name] = f"M0 {level(own[0], lift)}{''.join(turns)}H{WIDTH}"
    return Chart(paths, [(score, level(score)) for score in range(low, high + 1, gap)], step)
