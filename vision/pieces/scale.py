"""Finds pieces in a picture that may have been taken nearer or further than the lessons were."""

from vision.pictures import Picture
from vision.pieces.piece_set import WORKING_SIZES, PieceSet
from vision.sighting import Piece

OTHER_SIZES = (0.65, 1.5, 0.42, 2.3)  # times the taught size
MAX_SEARCHED = 12_000_000  # pixels, once the picture is scaled for the search
MOSTLY_SURE = 0.7
CLEARLY_BETTER = 1.5  # times as many sure pieces


def find_at_any_size(pieces: PieceSet, picture: Picture) -> tuple[list[Piece], float]:
    """The pieces, and the size in pixels at which they were found."""
    height, width = picture.shape[:2]
    smallest = WORKING_SIZES[0] * (height * width / MAX_SEARCHED) ** 0.5
    best: tuple[list[Piece], float] | None = None
    same_view = pieces.size * max(height, width) / max(pieces.lessons[0].picture.shape[:2])
    sizes = (pieces.size, same_view, *(pieces.size * factor for factor in OTHER_SIZES))
    for size in dict.fromkeys(max(size, smallest) for size in sizes):
        found = pieces.find(picture, size)
        if best is None or _sure(found) > CLEARLY_BETTER * _sure(best[0]) + 1:
            best = found, size
        settled = best[0] and _sure(best[0]) >= MOSTLY_SURE * len(best[0])
        if settled and (size != pieces.size or 0.7 < same_view / size < 1.4):
            break
    assert best is not None
    return best


def _sure(found: list[Piece]) -> int:
    return sum(piece.sure for piece in found)
