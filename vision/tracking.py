"""What the live tracker makes of footage, with the whole picture as one zone."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from calibration.zones import Polygon, Zones
from vision.networks import boxed
from vision.pictures import Picture
from vision.pieces.piece_set import PieceSet
from vision.sighting import Piece, Sighting, Throw
from vision.throws import DiceTray
from vision.watcher import Watcher

_EVERYWHERE = Zones({"picture": ((0, 0), (100_000, 0), (100_000, 100_000), (0, 100_000))})


class Tracked(Struct, frozen=True):
    pieces: tuple[Piece, ...] = ()
    hidden: bool = False
    """Whether a hand or the like hides some of the table. The pieces under it stay listed."""


class PieceTracking:
    def __init__(self, pieces: PieceSet) -> None:
        self._watcher = Watcher(_EVERYWHERE, pieces)
        self._seen: Sighting | None = None
        self.table = Tracked()

    def see(self, picture: Picture, seconds: float) -> bool:
        """Whether `table` has changed in more than its odds, or is known for the first time."""
        before = self._seen
        for seen in self._watcher.see(picture, seconds):
            if isinstance(seen, Sighting):
                self._seen = seen
        if self._seen is None or self._seen is before:
            return False
        old, self.table = self.table, self._in(picture, self._seen)
        return before is None or _oddless(self.table) != _oddless(old)

    def _in(self, picture: Picture, seen: Sighting) -> Tracked:
        """Boxes are where the pieces are in this picture, however the camera has drifted."""
        pieces = (
            Piece(t.kind, box, t.sure, t.odds)
            for t in seen.tokens
            if t.kind
            for box, _ in [boxed(picture, *self._watcher.place_now(t), t.size, t.size)]
        )
        return Tracked(tuple(p for p in pieces if min(p.box[2:]) > 0), bool(seen.hidden))


def _oddless(table: Tracked) -> Tracked:
    return replace(table, pieces=tuple(replace(piece, odds=()) for piece in table.pieces))


def throws(frames: Iterable[tuple[Picture, float]]) -> Iterator[Throw]:
    tray, shape = None, None
    for picture, seconds in frames:
        if tray is None or picture.shape != shape:
            tray, shape = DiceTray(_outline(picture), any_number=True), picture.shape
        if throw := tray.see(picture, seconds):
            yield throw


def _outline(picture: Picture) -> Polygon:
    height, width = picture.shape[:2]
    return (0, 0), (width, 0), (width, height), (0, height)
