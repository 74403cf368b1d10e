"""The zones and pieces that the camera knows, and which pieces the record has in each place."""

from collections import Counter

from basics.text import Text, t
from basics.typed import fold
from companion.games.farms_race.rules.box import CombatFace
from companion.games.farms_race.rules.pieces import NEUTRAL, RESOURCES, SPECIES, Face
from companion.games.farms_race.rules.position import FACE_DOWN, Position, strength
from vision.sighting import DICE_ZONE, TILE_ZONE

ATTACK_ZONE, DEFENCE_ZONE = "attack", "defence"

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

SIDES = " herd", " injured"
"""How the kinds of herds end."""

HERDS = frozenset(species + side for species in SPECIES for side in SIDES)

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
    """The place of a player's own zone. No region has such a name."""
    return f"/{player}"


def piece(position: Position, owner: str | None, form: str) -> str:
    """Any species that nobody plays is the neutral one."""
    return f"{position.seats[owner].species if owner else 'neutral'} {form}"


def herds(position: Position, owner: str | None, healthy: int, injured: int) -> Counter[str]:
    held = Counter[str]()
    for form, n in (("herd", healthy), ("injured", injured)):
        if n:
            held[piece(position, owner, form)] = n
    return held


def herd_kinds(position: Position, owner: str | None) -> tuple[str, str]:
    """The healthy side, and the injured."""
    return piece(position, owner, "herd"), piece(position, owner, "injured")


def recorded(position: Position) -> dict[str, Counter[str]]:
    """By place. The neutral species' buildings straddle borders, and are not followed."""
    places = {}
    for place, region in position.regions.items():
        here = places[place] = herds(position, region.owner, *strength(region.herds))
        if region.building and region.owner != NEUTRAL:
            here[piece(position, region.owner, region.building)] = 1
        if region.humans:
            here[HUMANS[region.humans]] = 1
        if region.turmoil:
            here[TURMOIL] = 1
    if combat := position.combat:
        places[combat.region] += herds(position, position.turn.player, *strength(combat.herds))
    for player, own in position.seats.items():
        spent = position.count(player, "nukes") - own.unspent
        tokens = {PRIZE: position.count(player, "conquests"), NUKE: own.unspent, SPENT: spent}
        places[purse(player)] = +Counter(tokens)
    return places
