"""The zones and pieces that the camera knows, and which pieces the record has in each place."""

from collections import Counter

from basics.text import Text, t
from basics.typed import fold
from companion.games.farms_race.rules.box import CombatFace
from companion.games.farms_race.rules.pieces import NEUTRAL, RESOURCES, SPECIES, Face
from companion.games.farms_race.rules.position import FACE_DOWN, Position
from vision.sighting import DICE_ZONE

TILE_ZONE, ATTACK_ZONE, DEFENCE_ZONE = "tiles", "attack", "defence"
DICE_ZONES = DICE_ZONE, ATTACK_ZONE, DEFENCE_ZONE

TURMOIL, PRIZE, NUKE, SPENT = "turmoil", "vp token", "nuke", "spent nuke"
HUMANS = {FACE_DOWN: "humans", 1: "humans 1", 2: "humans 2", 3: "humans 3"}
RESOURCE_DICE: dict[str, Face] = {f"{kind} die": kind for kind in RESOURCES} | {"any die": "?"}
COMBAT_DICE: dict[str, CombatFace] = {
    "gun die": "gun",
    "farmer die": "farmer",
    "blank die": "blank",
}
FORMS = ("herd", "injured", "barn", "armory")
"""Each species has a kind for each: `cow herd`, `cow injured` and so on."""

KINDS: dict[str, Text] = {
    **{
        f"{species} {form}": label
        for species, name in SPECIES.items()
        for form, label in zip(
            FORMS,
            (
                t("healthy herd ({species})", species=name),
                t("injured herd ({species})", species=name),
                t("Barn ({species})", species=name),
                t("Armory ({species})", species=name),
            ),
            strict=True,
        )
    },
    **{
        kind: t("humans: {n}", n=n) if n > 0 else t("humans, face down")
        for n, kind in HUMANS.items()
    },
    TURMOIL: t("turmoil"),
    PRIZE: t("VP token"),
    NUKE: t("unspent nuke"),
    SPENT: t("spent nuke"),
    **{
        kind: t("resource die: {face}", face="?" if face == "?" else RESOURCES[face])
        for kind, face in RESOURCE_DICE.items()
    },
    "gun die": t("combat die: gun"),
    "farmer die": t("combat die: farmer"),
    "blank die": t("combat die: blank"),
}
COLOURS = tuple(
    (name, tuple(f"{species} {form}" for form in FORMS)) for species, name in SPECIES.items()
)


def zones(players: tuple[str, ...]) -> dict[str, Text]:
    return {
        TILE_ZONE: t("The whole map, with a little table around it"),
        DICE_ZONE: t("Where the resource dice are thrown"),
        ATTACK_ZONE: t("Where the attacker’s dice are thrown"),
        DEFENCE_ZONE: t("Where the defender’s dice are thrown"),
        **{fold(p): t("The VP and nuke tokens of {name}", name=p) for p in players},
    }


def purse(player: str) -> str:
    """The zone with a player's VP and nuke tokens. No region has such a name."""
    return f"/{player}"


def zone_name(zone: str) -> str:
    return zone.removeprefix(purse(""))


def kind_name(kind: str) -> Text:
    return KINDS.get(kind) or t("neutral herd")


def piece(position: Position, owner: str | None, form: str) -> str:
    """Any species that nobody plays is the neutral one."""
    return f"{position.seats[owner].species if owner else 'neutral'} {form}"


def herd_kinds(position: Position, owner: str | None) -> tuple[str, str]:
    """The healthy side, and the injured."""
    return piece(position, owner, "herd"), piece(position, owner, "injured")


def is_herd(kind: str) -> bool:
    return kind.endswith((" herd", " injured"))


def recorded(position: Position) -> Counter[tuple[str, str]]:
    """The record's pieces, by zone and kind. The kind `humans` fits either side of their token.

    The neutral species' buildings straddle borders, and are not followed.
    """
    pieces = []
    armies = [(zone, region.owner, region.herds) for zone, region in position.regions.items()]
    if position.combat:
        armies.append((position.combat.region, position.turn.player, position.combat.herds))
    for zone, owner, herds in armies:
        pieces += [(zone, herd_kinds(position, owner)[herd.injured]) for herd in herds]
    for zone, region in position.regions.items():
        if region.building and region.owner != NEUTRAL:
            pieces.append((zone, piece(position, region.owner, region.building)))
        pieces += [(zone, HUMANS[FACE_DOWN])] * bool(region.humans)
        pieces += [(zone, TURMOIL)] * region.turmoil
    for player, own in position.seats.items():
        pieces += [(purse(player), PRIZE)] * position.count(player, "conquests")
        pieces += [(purse(player), NUKE)] * own.unspent
        pieces += [(purse(player), SPENT)] * (position.count(player, "nukes") - own.unspent)
    return Counter(pieces)
