"""Ovni's print kit, and how its pieces are laid out for teaching."""

from basics.text import t
from companion.engine.kit import Kit, Lot, Spread, in_rows
from companion.games.ovni.camera.names import ALIEN_KINDS, CARD, ENERGY, HUMAN_KINDS, MARKER
from companion.games.ovni.rules.pieces import ALIENS_IN_BOX, COMMANDS, HUMANS_IN_BOX, PLANETS, UFOS


def contents() -> Kit:
    copies = dict.fromkeys(ALIEN_KINDS, ALIENS_IN_BOX)
    copies |= dict.fromkeys(HUMAN_KINDS, HUMANS_IN_BOX)
    copies |= {f"ufo {planet}": UFOS for planet in PLANETS}
    return Kit(20.0, tuple(copies.items()), mats=("seat ?",))


def teaching_plan() -> tuple[Spread, ...]:
    """The box has each command once, so their backs need a second picture."""
    colours = (
        (
            Lot(f"ufo {planet}"),
            Lot(f"mapping {planet}", size=0.8),
            *(Lot(f"command {planet} {n}", 1) for n in COMMANDS),
        )
        for planet in PLANETS
    )
    cards = Lot(CARD, 4, 2.8, True, (*ALIEN_KINDS,)), Lot(ENERGY, 4, 2.3, True)
    humans = in_rows([Lot(kind, HUMANS_IN_BOX) for kind in HUMAN_KINDS], 3)
    aliens = *map(Lot, ALIEN_KINDS), Lot(MARKER)
    return (
        Spread(
            (aliens, *humans, *colours, cards),
            t("Pick alien cards that show all four aliens between them."),
        ),
        Spread(
            tuple((Lot(f"back {planet}", len(COMMANDS)),) for planet in PLANETS),
            t("Turn all the commands face down, where they lie."),
        ),
    )
