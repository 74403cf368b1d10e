"""The one table of costs by which the camera's readings are weighed against the record.

A cost is the negative natural logarithm of a probability, in nats. So the costs of independent
events add up, and 2.3 more means ten times less likely. docs/following.md derives each figure.
"""

from collections.abc import Iterable
from math import exp, log

from vision.sighting import Die, Odds, Token


def one_in(n: float) -> float:
    """The cost of something that happens once in `n` times."""
    return log(n)


MARGIN = one_in(100)
"""By which an explanation must lead every other before the referee acts on it, or accuses."""
FOUL = one_in(200)
"""The prior of a move being illegal. The follower adds it, so a game never does."""

# For a candidate that the matcher cannot weigh. Both are against "nothing has happened".
EVIDENT = -20.0  # it follows from the rules, or from a tap
DOUBTFUL = 0.0  # as likely as not, so people are asked

# Of an expected piece that is not seen.
LOST = one_in(10_000)  # it was seen before, and its player has said that the turn is over
MISSED = one_in(1000)  # it should be in plain sight
OWED = one_in(10)  # the record is ahead, and the players have yet to put it there
PILED = one_in(3)  # it may lie under another piece
COVERED = 0.0  # it is under a hand or a ship, or it need not be there at all

# Of a seen piece.
ON_BORDER = one_in(3)  # it is meant for the zone beside the one that its centre is in
MOVED = one_in(20)  # it is a piece that was last seen elsewhere in the zone
PHANTOM_HERE = one_in(20)  # a phantom, which may appear anywhere, appears in this zone
STRAY = one_in(200_000)  # it is real, and no move brought it
SET_ASIDE = one_in(100)  # the same, for a piece that lies just outside every zone
MISREAD_AT_MOST = one_in(1_000_000)  # no reading is trusted further than this

ANY_KIND = "*"
OTHER_KINDS = 10  # among which the probability that a token's odds leave over is shared

# For a token without odds: the probability that it is the kind read, and that it is nothing.
_IF_SURE = 0.998, 0.0001
_IF_DOUBTFUL = 0.45, 0.1
_IF_UNRECOGNISED = 0.0, 0.5


def fits(kind: str, wanted: str) -> bool:
    """A kind's first word, such as `human`, stands for every kind that begins with it."""
    return wanted in (kind, ANY_KIND) or wanted == kind.partition(" ")[0]


def misread(token: Token, kind: str) -> float:
    """The cost of the token being of this kind: next to nothing if it was surely read so."""
    if kind == ANY_KIND:
        return _cost(1 - _nothing(token))
    if token.odds:
        listed = [g.probability for g in token.odds if g.kind and fits(g.kind, kind)]
        return _cost(sum(listed) if listed else _left_over(token.odds) / OTHER_KINDS)
    as_read, nothing = _without_odds(token)
    return _cost(as_read if fits(token.kind, kind) else (1 - as_read - nothing) / OTHER_KINDS)


def phantom(token: Token) -> float:
    """The cost of leaving the token unexplained, as nothing at all or as a stray piece."""
    stray = STRAY if token.zone else SET_ASIDE
    return -log(_nothing(token) * exp(-PHANTOM_HERE) + exp(-stray))


def misread_die(die: Die, value: int) -> float:
    """The cost of the die showing this value."""
    if die.odds:
        listed = [g.probability for g in die.odds if g.kind and g.kind.endswith(f" {value}")]
        return _cost(sum(listed) if listed else _left_over(die.odds) / 5)
    as_read = (_IF_SURE if die.sure else _IF_DOUBTFUL)[0]
    return _cost(as_read if die.value == value else (1 - as_read) / 5)


def runner_up(costs: Iterable[float]) -> float:
    """What to subtract from the costs of rivals of which one has certainly happened.

    The best is then evident if it leads by the margin. If it does not, people are asked.
    """
    best, *others = sorted(costs)
    return min([best - EVIDENT, *others])


def _nothing(token: Token) -> float:
    if not token.odds:
        return _without_odds(token)[1]
    listed = (guess.probability for guess in token.odds if guess.kind is None)
    return next(listed, _left_over(token.odds) / OTHER_KINDS)


def _without_odds(token: Token) -> tuple[float, float]:
    return _IF_UNRECOGNISED if not token.kind else _IF_SURE if token.sure else _IF_DOUBTFUL


def _left_over(odds: Odds) -> float:
    return max(0.0, 1 - sum(guess.probability for guess in odds))


def _cost(probability: float) -> float:
    return min(-log(probability), MISREAD_AT_MOST) if probability > 0 else MISREAD_AT_MOST
