"""Keeps track of the cards that lie face up in a zone: their printed dice, and their pictures."""

from math import dist

import numpy as np

from calibration.zones import Polygon, Zones
from vision.dice.printed import Card, read_cards
from vision.pictures import Picture
from vision.sighting import CARD_ZONE, Face, Sighting, Token
from vision.throws import Window

SAME_CARD = 0.3  # card widths between two centres


class Spread:
    def __init__(self, outline: Polygon) -> None:
        self._window = Window(outline)
        self._faces: tuple[Face, ...] = ()
        self._read_at: tuple[frozenset[Token], bool] | None = None

    def see(self, picture: Picture, seen: Sighting) -> tuple[Face, ...]:
        """Looks again only when a piece has come or gone, or the hands have left."""
        tokens = frozenset(t for t in seen.tokens if self._window.zone.at(t.x, t.y))
        hidden, last = CARD_ZONE in seen.hidden, self._read_at
        self._read_at = tokens, hidden
        part = self._window.of(picture)
        if (last and last[0] == tokens and (hidden or not last[1])) or not part.size:
            return self._faces
        cards = read_cards(np.ascontiguousarray(part))
        read = [face for card in cards if (face := self._face(card, tokens))]
        still = {token.id: token for token in tokens}
        # A card that has not moved keeps its best reading, though a hand or a die may lie on it.
        kept = [
            Face(still.get(face.token.id, face.token), face.dice)
            for face in self._faces
            if (face.token.id in still or (hidden and not face.token.id))
            and all(_plainness(other) < _plainness(face) for other in _same(face, read))
        ]
        self._faces = (*kept, *(face for face in read if not _same(face, kept)))
        return self._faces

    def _face(self, card: Card, tokens: frozenset[Token]) -> Face | None:
        corners = tuple((x + self._window.left, y + self._window.top) for x, y in card.corners)
        x, y = np.mean(corners, 0).tolist()
        if not self._window.zone.at(x, y):
            return None
        outline, size = Zones({"card": corners}), dist(corners[0], corners[2]) / 2**0.5
        on_it = (token for token in tokens if outline.at(token.x, token.y))
        blank = Token(0, "", CARD_ZONE, x, y, size, sure=False)
        token = min(on_it, key=lambda t: (not t.kind, dist((t.x, t.y), (x, y))), default=blank)
        return Face(token, tuple(map(self._window.placed, card.dice)))


def _same(face: Face, others: list[Face]) -> list[Face]:
    at, reach = (face.token.x, face.token.y), SAME_CARD * face.token.size
    return [other for other in others if dist(at, (other.token.x, other.token.y)) <= reach]


def _plainness(face: Face) -> int:
    return sum(1 + die.sure for die in face.dice)
