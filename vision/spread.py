"""Keeps track of the cards that lie face up in a zone: their printed dice, and their pictures."""

from collections.abc import Iterator
from math import dist

from calibration.zones import Polygon, Zones, middle
from vision.dice.card_edges import NARROWEST
from vision.dice.printed import Card
from vision.dice_window import DiceWindow, centre
from vision.motion import thumbnail
from vision.pictures import Picture
from vision.sighting import Die, Face, Sighting, Token

SAME_CARD = 0.3  # card widths between two centres
PART = 0.75  # of a card's width: a smaller piece is its picture, or only stands on it


class Spread:
    def __init__(self, outline: Polygon, zone: str = "cards") -> None:
        self._zone = zone
        self._window = DiceWindow(outline)
        self._faces: tuple[Face, ...] = ()
        self._read_at: tuple[frozenset[Token], bool] | None = None

    def see(self, picture: Picture, seen: Sighting) -> tuple[Face, ...]:
        """Looks again only when a piece has come or gone, or the hands have left."""
        tokens = frozenset(t for t in seen.tokens if self._window.zone.at(t.x, t.y))
        hidden, last = self._zone in seen.hidden, self._read_at
        self._read_at = tokens, hidden
        part, cell = self._window.of(picture), self._window.cell
        if (last and last[0] == tokens and (hidden or not last[1])) or not part.size:
            return self._faces
        if hidden and last:
            places = (_around(token) for token in tokens ^ last[0])
            self._window.read(picture, self._window.mask(places, thumbnail(part, cell).shape))
        else:
            unread = (card.corners for card in self._window.cards if not _plain(card))
            self._window.read_changes(picture, unread)
        cards = (card for card in self._window.cards if self._window.zone.at(*middle(card.corners)))
        whole = frozenset(token for token in tokens if not _is_a_part(token, tokens))
        faces = [_face(card, whole, self._zone) for card in cards]
        faces += _by_their_pieces(whole, [*self._window.dice, *(d for f in faces for d in f.dice)])
        read: list[Face] = []
        for face in sorted(
            faces, key=lambda face: (_plainness(face), face.token.sure), reverse=True
        ):
            read += [] if _same(face, read) else [face]
        still = {token.id: token for token in whole}
        # A card that has not moved keeps its best reading, though a hand or a die may lie on it.
        kept = [
            Face(still.get(face.token.id, face.token), face.dice)
            for face in self._faces
            if (face.token.id in still or (hidden and not face.token.id))
            and all(_plainness(other) < _plainness(face) for other in _same(face, read))
        ]
        self._faces = (*kept, *(face for face in read if not _same(face, kept)))
        return self._faces


def _is_a_part(token: Token, tokens: frozenset[Token]) -> bool:
    larger = (other for other in tokens if other.sure and token.size < PART * other.size)
    return any(dist((token.x, token.y), (other.x, other.y)) < other.size / 2 for other in larger)


def _by_their_pieces(tokens: frozenset[Token], dice: list[Die]) -> Iterator[Face]:
    """A taught piece that holds one white die and one black is a card, whatever its edges show."""
    for token in sorted(tokens, key=lambda token: token.id):
        within = [d for d in dice if dist(centre(d), (token.x, token.y)) < token.size / 2]
        pair = [d for d in within if d.colour != "other" and token.size > NARROWEST * d.box[2]]
        if token.sure and sorted(die.colour for die in pair) == ["black", "white"]:
            yield Face(token, tuple(pair))


def _face(card: Card, tokens: frozenset[Token], zone: str) -> Face:
    corners, (x, y) = card.corners, middle(card.corners)
    outline, size = Zones({"card": corners}), dist(corners[0], corners[2]) / 2**0.5
    on_it = (token for token in tokens if outline.at(token.x, token.y))
    blank = Token(0, "", zone, x, y, size, sure=False)
    token = min(
        on_it, key=lambda t: (not t.kind, not t.sure, dist((t.x, t.y), (x, y))), default=blank
    )
    return Face(token, card.dice)


def _around(token: Token) -> Polygon:
    reach = token.size / 2
    corners = (-reach, -reach), (reach, -reach), (reach, reach), (-reach, reach)
    return tuple((token.x + across, token.y + down) for across, down in corners)


def _plain(card: Card) -> bool:
    return len(card.dice) > 1 and all(die.sure for die in card.dice)


def _same(face: Face, others: list[Face]) -> list[Face]:
    """Those in its place, and those with one of its dice: a die is printed on one card only."""
    at, reach = (face.token.x, face.token.y), SAME_CARD * face.token.size
    return [
        other
        for other in others
        if dist(at, (other.token.x, other.token.y)) <= reach
        or any(ours.lies_at(theirs) for ours in face.dice for theirs in other.dice)
    ]


def _plainness(face: Face) -> int:
    return sum(1 + die.sure for die in face.dice if die.sure or die.colour != "other")
