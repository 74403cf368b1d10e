"""Finds pieces in a picture that may have been taken nearer or further than the lessons were."""

from vision.pictures import Picture
from vision.pieces.piece_set import WORKING_SIZES, PieceSet
from vision.sighting import Piece

OTHER_SIZES = (0.65, 1.5, 0.42, 2.3)  # times the taught size
SAME_SIZE = 1.2  # times: the recogniser has practised with this much variation
MAX_SEARCHED = 12_000_000  # pixels, once the picture is scaled for the search
CONVINCING = 6  # sure pieces. At a wrong size, parts of pieces pass for a few whole ones
MOSTLY_SURE = 0.8


def find_at_any_size(pieces: PieceSet, picture: Picture) -> tuple[list[Piece], float]:
    """The pieces, and the size in pixels at which they were found."""
    height, width = picture.shape[:2]
    smallest = WORKING_SIZES[0] * (height * width / MAX_SEARCHED) ** 0.5

    def look(size: float) -> tuple[list[Piece], float]:
        return pieces.find(picture, max(size, smallest)), max(size, smallest)

    best = look(pieces.size)
    zoom = max(height, width) / max(pieces.lessons[0].picture.shape[:2])
    if not 1 / SAME_SIZE < zoom < SAME_SIZE:  # perhaps the same view, at another resolution
        best = max(best, look(pieces.size * zoom), key=lambda found: _sure(found[0]))
    for factor in OTHER_SIZES:
        if _sure(best[0]) and _sure(best[0]) >= len(best[0]) / 2:
            break
        other = look(pieces.size * factor)
        if _sure(other[0]) >= max(CONVINCING, MOSTLY_SURE * len(other[0]), 2 * _sure(best[0])):
            best = other
    return best


def _sure(found: list[Piece]) -> int:
    return sum(piece.sure for piece in found)
