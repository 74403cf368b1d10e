"""The capture game's print kit, and how its pieces are laid out for teaching."""

from collections.abc import Sequence

from basics.text import t
from companion.engine.art import ANIMALS, die_face, token
from companion.engine.kit import Kit, Lot, Spread, in_rows
from companion.engine.shapes import Drawing, Shape, oblong, oval, placed
from companion.games.reflex_capture.camera.cards import card_kind
from companion.games.reflex_capture.rules.box import stand_in_deck

PAPER = "#fff3d1"


def contents() -> Kit:
    deck = stand_in_deck()
    return Kit(
        piece_mm=45.0,
        stickers=tuple((kind, 2) for kind in deck),
        stand_ins=(
            *((card_kind(kind), card(kind, *dice)) for kind in deck for dice in deck[kind]),
            # Over half a card's width, so that the camera looks for both at one size.
            *((kind, token(kind, 52)) for kind in deck),
            *(("", die_net(dark, 20)) for dark in (False, True)),
        ),
        assembly=t(
            "Glue the sheet to card and cut everything out. Glue each animal to a cork or a bottle "
            "cap, face up. If you have no white and black dice, fold these."
        ),
    )


def teaching_plan(animals: Sequence[str]) -> tuple[Spread, ...]:
    pairs = [(Lot(animal, 1), Lot(card_kind(animal), 2, 1.7, varied=True)) for animal in animals]
    return (Spread(in_rows([lot for pair in pairs for lot in pair], 4)),)


def card(animal: str, white: int, black: int) -> Drawing:
    """Its face is small and on paper, so that the camera does not take it for the token's."""
    colour, face = ANIMALS[animal]
    return (
        Shape(oblong(0, 0, 60, 76, 3), colour, 0.8),
        Shape(oval(0, -16, 52, 34), PAPER),
        *placed(face, (0, -16), 0.32),
        *placed(die_face(white, False, 23), (-13.5, 18)),
        *placed(die_face(black, True, 23), (13.5, 18)),
    )


def die_net(dark: bool, side: float) -> Drawing:
    """A cross that folds into a die, with a flap on each edge that is glued."""
    faces = {(0, 0): 1, (1, 0): 2, (2, 0): 6, (3, 0): 5, (1, -1): 3, (1, 1): 4}
    flap = [Shape(((-0.5, -0.5), (-0.3, -0.75), (0.3, -0.75), (0.5, -0.5)), "#dddddd", 0.01)]
    flaps = [(x, angle) for x in (0, 2, 3) for angle in (0, 180)] + [(3, 90)]
    return (
        *(s for x, angle in flaps for s in placed(flap, (x * side, 0), side, angle)),
        *(
            s
            for (x, y), value in faces.items()
            for s in placed(die_face(value, dark, side, 0), (x * side, y * side))
        ),
    )
