"""Farms Race's print kit, and how its pieces are laid out for teaching."""

from basics.text import t
from companion.engine.kit import Kit, Lot, Spread, in_rows
from companion.games.farms_race.camera import kinds
from companion.games.farms_race.rules.pieces import BUILDINGS, HERDS, SPECIES
from vision.sighting import DICE_ZONE

RESOURCE_DICE_IN_BOX = 2


def contents() -> Kit:
    stickers = tuple(
        (f"{species} {form}", BUILDINGS.get(form, HERDS))
        for species in SPECIES
        for form in kinds.FORMS
    )
    return Kit(20.0, stickers, mats=(DICE_ZONE, kinds.ATTACK_ZONE, kinds.DEFENCE_ZONE, "seat ?"))


def teaching_plan() -> tuple[Spread, ...]:
    """The box has two resource dice, so their six faces need three pictures."""
    colours = (tuple(Lot(f"{species} {form}") for form in kinds.FORMS) for species in SPECIES)
    tokens = kinds.TURMOIL, kinds.PRIZE, kinds.NUKE, kinds.SPENT
    throw, *later = in_rows([Lot(face, 1) for face in kinds.RESOURCE_DICE], RESOURCE_DICE_IN_BOX)
    shared = (*map(Lot, kinds.HUMANS.values()),), (*map(Lot, tokens),)
    return (
        Spread((*colours, *shared, (*map(Lot, kinds.COMBAT_DICE), *throw))),
        *(Spread((faces,), t("Turn the two resource dice to these faces.")) for faces in later),
    )
