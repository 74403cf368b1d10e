"""Finds pieces in a picture that may have been taken nearer or further than the lessons were."""

from math import isclose

from vision.pictures import Picture
from vision.pieces.finder import WORKING_SIZES
from vision.pieces.piece_set import PieceSet
from vision.sighting import Piece

OTHER_SIZES = (1.5, 0.65, 2.3, 0.42)  # times the taught size
SAME_SIZE = 1.2  # times: the recogniser has practised with this much variation
SAME_SHAPE = 0.02  # between two pictures' proportions
MAX_SEARCHED = 12_000_000  # pixels, once the picture is scaled for the search
PLAIN = 0.65  # votes. At a wrong size, parts of pieces get fewer
CONVINCING = 3  # plain pieces
MOSTLY = 0.7


def find_at_any_size(pieces: PieceSet, picture: Picture) -> tuple[list[Piece], float]:
    """The pieces, and the size in pixels at which they were found."""
    size = _size(pieces, picture)
    return pieces.find(picture, size), size


def _size(pieces: PieceSet, picture: Picture) -> float:
    height, width = picture.shape[:2]
    smallest = WORKING_SIZES[0] * (height * width / MAX_SEARCHED) ** 0.5

    def look(size: float) -> tuple[float, float, float]:
        """The votes of the plain pieces, their share of all votes, and the size."""
        votes = pieces.votes(picture, size := max(size, smallest))
        plain = sum(vote for vote in votes if vote >= PLAIN)
        return plain, plain and plain / sum(votes), size

    short, long = sorted(pieces.lessons[0].picture.shape[:2])
    zoom = max(height, width) / long
    sizes = [pieces.size * zoom]  # the same view, perhaps at another resolution
    if not 1 / SAME_SIZE < zoom < SAME_SIZE:
        same_shape = isclose(min(height, width), short * zoom, rel_tol=SAME_SHAPE)
        sizes.insert(same_shape, pieces.size)  # on a bare table, the first one wins
    best = max(map(look, sizes), key=lambda found: found[0] * found[1])
    nearest = best[2]
    for factor in OTHER_SIZES:
        if best[1] >= MOSTLY and best[0] >= PLAIN:
            break
        other = look(nearest * factor)
        if other[1] >= MOSTLY and other[0] >= max(CONVINCING * PLAIN, 1.3 * best[0]):
            best = other
    return best[2]
