"""Finds pieces in a picture that may be from another distance, and in another light."""

from math import isclose, sqrt
from statistics import median

import numpy as np
from msgspec import Struct

from vision.pictures import Picture
from vision.pieces.finder import WORKING_SIZES, Finder
from vision.pieces.piece_set import PieceSet
from vision.pieces.votes import Place, Survey
from vision.pieces.white_balance import balanced, slight
from vision.sighting import Piece

OTHER_SIZES = (1.5, 0.65, 2.3, 0.42)  # times the taught size
SMALLEST = 16  # pixels: smaller pieces cannot be told apart, and cost the most to look for
SAME_SIZE = 1.2  # times: the recogniser has practised with this much variation
UNDERSTATED = 1.3  # the power that corrects a zoom, as boxes lean towards the size that is tried
EXACT = 1.08  # times: a size that is further off is put right, and the picture searched again
SAME_SHAPE = 0.02  # between two pictures' proportions
MAX_SEARCHED = 12_000_000  # pixels, once the picture is scaled for the search
PLAIN = 0.65  # votes. At a wrong size, parts of pieces get fewer
CONVINCING = 3  # plain pieces
MOSTLY = 0.7
BETTER = 1.3  # times the plain votes
CROWD = 10  # plain pieces, from which on another size is first tried on a sample of the picture
SAMPLE = 7  # piece sizes across it
PROMISING = 0.5  # of the sample's votes are plain


class _Trial(Struct, frozen=True):
    """A first look at the picture, for pieces of one size."""

    size: float
    surveys: dict[Finder, Survey]

    @property
    def plain(self) -> list[Place]:
        return [place for each in self.surveys.values() for place in each if place.votes >= PLAIN]

    @property
    def votes(self) -> float:
        """Those of the plain pieces."""
        return sum(place.votes for place in self.plain)

    @property
    def share(self) -> float:
        """Of all the votes, that the plain pieces have."""
        places = (place for each in self.surveys.values() for place in each)
        return self.votes and self.votes / sum(place.votes for place in places)


def find_at_any_size(pieces: PieceSet, picture: Picture) -> tuple[list[Piece], float]:
    """The pieces, and the size in pixels at which they were found."""
    best = _best(pieces, picture)
    boxes = [place.box for each in best.surveys.values() for place in each]
    gains, zoom = pieces.white_balance.gains(picture, boxes), _zoom(pieces, best)
    picture = balanced(picture, gains)
    if slight(gains) and 1 / EXACT < zoom < EXACT:
        return pieces.find(picture, best.size, surveys=best.surveys), best.size
    return pieces.find(picture, best.size * zoom), best.size * zoom


def _zoom(pieces: PieceSet, trial: _Trial) -> float:
    """How many times larger than the size that was tried its plain pieces are."""
    ratios = [
        sqrt(place.width * place.height) / pieces.sizes[finder.kinds[scores[1:].argmax()]]
        for finder, each in trial.surveys.items()
        for place, scores in each.items()
        if place.votes >= PLAIN
    ]
    if len(ratios) < CONVINCING:
        return 1.0
    return float((median(ratios) * pieces.size / trial.size) ** UNDERSTATED)


def _best(pieces: PieceSet, picture: Picture) -> _Trial:
    height, width = picture.shape[:2]
    smallest = WORKING_SIZES[0] * (height * width / MAX_SEARCHED) ** 0.5
    short, long = sorted(pieces.lessons[0].picture.shape[:2])
    zoom = max(height, width) / long
    sizes = [pieces.size * zoom]  # the same view, perhaps at another resolution
    if not 1 / SAME_SIZE < zoom < SAME_SIZE:
        same_shape = isclose(min(height, width), short * zoom, rel_tol=SAME_SHAPE)
        sizes.insert(same_shape, pieces.size)  # on a bare table, the first one wins
    trials = (_tried(pieces, picture, max(size, smallest)) for size in sizes)
    best = max(trials, key=lambda trial: trial.votes * trial.share)
    others = [best.size * factor for factor in OTHER_SIZES]
    for size in (max(size, smallest) for size in others if size >= SMALLEST):
        if best.share >= MOSTLY:
            break
        if len(best.plain) < CROWD or _promising(pieces, picture, size, best.plain):
            other = _tried(pieces, picture, size)
            enough = max(CONVINCING * PLAIN, BETTER * best.votes)
            if other.share >= MOSTLY and other.votes >= enough:
                best = other
    return best


def _tried(pieces: PieceSet, picture: Picture, size: float) -> _Trial:
    return _Trial(size, pieces.surveys(picture, size))


def _promising(pieces: PieceSet, picture: Picture, size: float, plain: list[Place]) -> bool:
    """Whether this size does as well as the best so far, where that one's plain pieces crowd."""
    reach, centres = SAMPLE * size / 2, np.array([(place.x, place.y) for place in plain])
    near = np.abs(centres[:, None] - centres).max(2) <= reach - size / 2
    votes = near @ [place.votes for place in plain]
    middle = centres[votes.argmax()]
    (left, top), (right, bottom) = np.array([middle - reach, middle + reach], int).clip(0)
    sample = _tried(pieces, picture[top:bottom, left:right], size)
    return sample.share >= PROMISING and sample.votes >= votes.max()
