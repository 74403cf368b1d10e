"""What the book leaves to the components, and STAND-INS for a table that has not entered them."""

from collections import Counter
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, field

from basics.errors import BadInput
from basics.text import t
from companion.engine.boxes import VersionedBox
from companion.games.farms_race.rules.maps import COLUMNS, Hex, Map
from companion.games.farms_race.rules.pieces import SPY_CARDS, VP_SPIES, Building, Resource, SpyName

CombatFace: TypeAlias = Literal["gun", "farmer", "blank"]

STAND_IN_DIE: tuple[CombatFace, ...] = ("gun", "gun", "gun", "farmer", "blank", "blank")
STAND_IN_SPIES: dict[SpyName, int] = {
    "blackmail": 2,
    "double-agent": 2,
    "field-hospital": 3,
    "hacking": 3,
    "pocket-nuke": 4,
    "propaganda": 3,
    "thievery": 3,
}


class Box(VersionedBox, frozen=True):
    die: Annotated[tuple[CombatFace, ...], Meta(max_length=6)] = ()
    spies: dict[SpyName, Annotated[int, Meta(ge=0, le=SPY_CARDS)]] = field(default_factory=dict)
    """The action spies. They count only once they add up to the deck."""
    maps: Annotated[tuple[Map, ...], Meta(max_length=30)] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.die) not in (0, 6) or self.spies.keys() & VP_SPIES:
            raise BadInput(t("A die has six faces, and there is one of each VP spy."))
        if self.die and "gun" not in self.die:
            raise BadInput(t("A combat die needs a gun."))

    @property
    def spies_known(self) -> bool:
        return sum(self.spies.values()) + len(VP_SPIES) == SPY_CARDS

    @property
    def deck(self) -> Counter[SpyName]:
        return Counter(self.spies if self.spies_known else STAND_IN_SPIES) + Counter(VP_SPIES)


_TERRAINS: dict[str, Resource] = {
    "W": "wheat",
    "F": "wood",
    "H": "brick",
    "P": "plutonium",
    "A": "weapons",
}


def _drawn(
    name: str, rows: str, scenario: int = 0, **neutral: tuple[int, int, Building | None, str]
) -> Map:
    """A letter is a terrain, and in lower case a start. Neutrals: herds, prize, building, locks."""
    regions = {}
    for row, letters in enumerate(rows.split(), 1):
        for column, letter in zip(COLUMNS, letters, strict=False):
            if letter != ".":
                herds, prize, building, locks = neutral.get(f"{column}{row}", (0, 0, None, ""))
                terrain, start = _TERRAINS[letter.upper()], letter.islower()
                regions[f"{column}{row}"] = Hex(
                    terrain, start, herds, building, prize, (*locks.split(),)
                )
    return Map(name, regions, scenario, stand_in=True)


STAND_IN_MAPS = (
    _drawn("Clover", ".wFH HPAW AWFHp FHPA .aWF"),
    _drawn("Haystack", "wFHFw PAAP AHWHF PAAP wFHFw"),
    _drawn(
        "Fence",
        "wFHAP HPAW PAHFw",
        1,
        c1=(1, 1, None, ""),
        b2=(2, 1, "armory", ""),
        c2=(2, 1, "armory", ""),
        c3=(1, 1, None, ""),
    ),
    _drawn(
        "Orchard",
        ".wFH HPAW WFAPF HPWA .FHw",
        2,
        a2=(2, 1, None, ""),
        b3=(2, 1, "armory", ""),
        c3=(2, 1, "armory", ""),
        d4=(2, 1, None, ""),
    ),
    _drawn(
        "Fallout",
        "..HFw .PAWH AHFPF .PAWH ..HFw",
        3,
        a3=(2, 2, "both", "b3"),
        b3=(4, 1, None, "b2 c3 b4"),
        b2=(2, 1, None, ""),
        c3=(1, 1, None, ""),
        b4=(2, 1, None, ""),
    ),
)
