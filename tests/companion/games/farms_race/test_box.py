"""Box data in a running game, and names as people type them."""

import msgspec
import pytest

from companion.games.registry import GAMES
from companion.play.boxes import parse_box
from tests.companion.games.farms_race.lands import MAPS, at, do, hand, move, settled
from tests.support import foul_of, play

RULES = GAMES["farms-race"].box


def edited(match, *edits):
    for edit in edits:
        box = RULES.edited(match.position.options.box, edit, match.position)
        match = match.apply(RULES.adopt(box))
    return match


def paint(brush, cell, index=0):
    return {"map": index, "brush": brush, "cell": cell}


@pytest.fixture
def match():
    return settled("Clover", box={"maps": [MAPS["Clover"], MAPS["Haystack"]]})


def test_a_repainted_tile_produces_its_new_resource_even_after_a_rename_and_a_redo(match):
    match = edited(match, {"map": 0, "name": "Map A"}, paint("brick", "B1"))
    match = play(match, do("redo-turn", "red"), do("roll", "red", dice=["brick", "wheat"]))
    assert (match.position.map.name, hand(match, "red"), at(match, "b1")) == (
        "Map A",
        "brick",
        ("red", 3, 0),
    )


def test_other_edits_leave_the_played_map_and_its_corrections_alone(match):
    match = play(match, do("set-terrain", region="c1", terrain="weapons"))
    after = edited(match, paint("brick", "b1", 1), {"new": 0}, {"map": 1, "remove": True})
    assert after.position.map == match.position.map
    assert edited(match, paint("start", "c1")).position.map.regions["c1"].terrain == "weapons"
    assert edited(match, {"map": 0, "remove": True}).position.map == match.position.map


def test_a_forgotten_tile_is_added_with_its_humans_and_only_an_unused_one_is_erased(match):
    match = edited(match, paint("wood", "a1"), paint("erase", "c1"), paint("erase", "b1"))
    assert play(match, move("b1", "a1", 3)).position.combat.region == "a1"
    assert (foul_of(match, move("b1", "c1", 3)), at(match, "b1")) == ("no-region", ("red", 3, 0))


def test_a_map_that_was_added_from_the_game_is_repainted_too():
    match = edited(settled("Clover"), {"learn": True}, paint("weapons", "c1"))
    assert match.position.map.regions["c1"].terrain == "weapons"


def test_regions_are_named_in_any_letter_case():
    text = """[[maps]]\nname = "Mine"\nscenario = 1\n[maps.regions.C1]\nterrain = "wood"\nherds = 2
        [maps.regions.D1]\nterrain = "Wood"\nlocked_by = [" C1"]"""
    box = parse_box("farms-race", text.encode())
    assert box == parse_box("farms-race", text.lower().replace("mine", "Mine").encode())
    assert msgspec.to_builtins(box.maps[0].regions["d1"])["locked_by"] == ("c1",)
