"""How an owner copies maps, the combat die and the spy counts from the real box."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import convert
from companion.engine.actions import Action
from companion.engine.boxes import validated
from companion.engine.forms import Choice, Field, Form
from companion.engine.game import BoxData
from companion.games.farms_race.rules import fields
from companion.games.farms_race.rules.actions import UseBox
from companion.games.farms_race.rules.box import STAND_IN_SPIES, Box, CombatFace
from companion.games.farms_race.rules.maps import COLUMNS, ROWS, Hex, Map, problems
from companion.games.farms_race.rules.pieces import TERRAINS, Building, Place, Resource, SpyName
from companion.games.farms_race.rules.position import Position
from companion.games.farms_race.rules.spies import SPIES
from companion.games.farms_race.rules.view import centre, frame

_GRID = tuple(f"{column}{row}" for row in ROWS for column in COLUMNS)
_NEXT_BUILDING: dict[Building | None, Building | None] = {
    None: "armory",
    "armory": "both",
    "both": "barn",
    "barn": None,
}


class _Edit(Struct, forbid_unknown_fields=True):
    new: Annotated[int, Meta(ge=0, le=3)] | None = None
    """A new map: its scenario, or 0."""
    map: Annotated[int, Meta(ge=0)] | None = None
    remove: bool = False
    name: str | None = None
    cell: Place | None = None
    brush: Literal[
        "wheat",
        "wood",
        "brick",
        "plutonium",
        "weapons",
        "erase",
        "start",
        "herds",
        "building",
        "prize",
        "lock",
    ] = "erase"
    first: Place | None = None
    """The region that a lock brush is locking."""
    die: tuple[CombatFace, ...] | None = None
    spy: tuple[SpyName, Annotated[int, Meta(ge=-1, le=1)]] | None = None
    learn: bool = False


class Sheet(Struct, frozen=True):
    box: Box
    maps: tuple[tuple[Text | str, tuple[Text, ...]], ...]
    """Each one's title and problems."""
    grid: dict[str, tuple[int, int]]
    frame: str
    terrains: dict[Resource, Text]
    die: tuple[Text, ...]
    die_form: Form
    spies: dict[SpyName, Text]


class FarmsBox(BoxData[Position]):
    kind = Box

    def adopt(self, box: Box) -> Action:
        return UseBox(box)

    def sheet(self, box: Box) -> Sheet:
        faces: dict[CombatFace, Text] = {
            "gun": t("gun"),
            "farmer": t("farmer"),
            "blank": t("blank"),
        }
        row = Field("die", t("Its six faces"), tuple(Choice(*face) for face in faces.items()), 6)
        return Sheet(
            box,
            tuple((fields.map_name(layout), tuple(problems(layout))) for layout in box.maps),
            {place: centre(place) for place in _GRID},
            frame(_GRID),
            TERRAINS,
            tuple(faces[face] for face in box.die),
            Form(t("Enter the die"), {}, (row,), aside=True),
            {card: SPIES[card].title for card in STAND_IN_SPIES},
        )

    def edited(self, box: Box, raw: dict[str, object], position: Position) -> Box:
        edit, maps = convert(raw, _Edit), list(box.maps)
        parts: dict[str, Any] = msgspec.structs.asdict(box)
        if edit.new is not None:
            maps.append(Map(f"#{len(maps) + 1}", scenario=edit.new))
        if edit.learn and position.regions and all(m.regions != position.map.regions for m in maps):
            maps.append(position.map)
        if edit.map is not None:
            if edit.map >= len(maps):
                raise BadInput(t("There is no such map."))
            maps[edit.map : edit.map + 1] = [] if edit.remove else [_painted(maps[edit.map], edit)]
        if edit.spy:
            card, by = edit.spy
            parts["spies"] = box.spies | {card: max(0, box.spies.get(card, 0) + by)}
        parts |= {"maps": maps, "die": edit.die or box.die}
        return validated(parts, Box)


def _painted(layout: Map, edit: _Edit) -> Map:
    regions, cell = dict(layout.regions), edit.cell or ""
    tile, terrain = regions.get(cell), next((kind for kind in TERRAINS if kind == edit.brush), None)
    if cell and terrain:
        regions[cell] = replace(tile, terrain=terrain) if tile else Hex(terrain)
    elif tile and edit.brush == "erase":
        kept = {place: other for place, other in regions.items() if place != cell}
        regions = {
            p: replace(x, locked_by=tuple(g for g in x.locked_by if g != cell))
            for p, x in kept.items()
        }
    elif tile and edit.brush == "lock":
        if (locked := regions.get(edit.first or "")) and edit.first and edit.first != cell:
            regions[edit.first] = replace(
                locked, locked_by=tuple(sorted({*locked.locked_by} ^ {cell}))
            )
    elif tile:
        next_value = {
            "start": not tile.start,
            "herds": (tile.herds + 1) % 7,
            "prize": (tile.prize + 1) % 4,
            "building": _NEXT_BUILDING[tile.building],
        }
        regions[cell] = replace(tile, **{edit.brush: next_value[edit.brush]})
    return replace(layout, regions=regions, name=(edit.name or "").strip() or layout.name)
