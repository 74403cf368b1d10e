"""What the colour of a piece's face says of it, beside its past and the other pieces in view.

Everything here works on thumbnails that have the same exposure, with cells of `cell` pixels.
"""

from math import inf
from statistics import fmean

import cv2
import numpy as np

from vision.networks import Floats
from vision.odds import overruled
from vision.sighting import Token

MIDDLE = 0.5  # of a piece's width
ONE_SIZE = 1.5  # times
PEERS = 2  # sure pieces of a kind, to know its colour by
NEARER = 3  # times
# In the log of the brightness.
OTHER_HUE = 0.5  # between the colour that changed most and the one that changed least
OTHER_COLOUR = 0.35  # over all three: pieces of one kind differ by less


def recoloured(token: Token, now: Floats, before: Floats, cell: int) -> bool:
    """Whether a piece of another colour lies in this one's place. It may have the same print."""
    return bool(np.ptp(_colour(token, now, cell) - _colour(token, before, cell)) > OTHER_HUE)


def like_its_peers(token: Token, others: list[Token], small: Floats, cell: int) -> Token:
    """A doubtful piece that looks nothing like its kind, and just like another, takes that kind.

    The sure pieces on the table are in today's light, as the lessons are not. It stays doubtful.
    """
    if token.sure:
        return token
    own, distances = _colour(token, small, cell), dict[str, list[float]]()
    for peer in others:
        if peer.sure and 1 / ONE_SIZE < peer.size / token.size < ONE_SIZE:
            distance = float(np.linalg.norm(_colour(peer, small, cell) - own))
            distances.setdefault(peer.kind, []).append(distance)
    nearest = {
        k: fmean(sorted(each)[:PEERS]) for k, each in distances.items() if len(each) >= PEERS
    }
    if token.kind not in nearest:
        return token
    best = min(nearest, key=nearest.__getitem__)
    second = min((far for kind, far in nearest.items() if kind != best), default=inf)
    plain = nearest[token.kind] > OTHER_COLOUR and second > NEARER * nearest[best]
    return overruled(token, best) if plain and best != token.kind else token


def _colour(token: Token, small: Floats, cell: int) -> Floats:
    side = max(1, round(MIDDLE * token.size / cell))
    row = min(max(0, round(token.y / cell - side / 2)), small.shape[0] - 1)
    column = min(max(0, round(token.x / cell - side / 2)), small.shape[1] - 1)
    middle = cv2.mean(small[row : row + side, column : column + side])[:3]
    return np.asarray(np.log(np.clip(middle, 0, None) + 12), np.float32)
