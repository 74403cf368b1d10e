"""What Farms Race's camera model makes of single pictures, through the follower's pure step."""

import random
from itertools import count

import pytest
from msgspec.structs import replace

from companion.engine.turns import Attended
from companion.following.step import Stepper
from companion.games.farms_race.camera import kinds
from companion.games.farms_race.camera.grid import cell_of
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.box import STAND_IN_MAPS
from companion.games.farms_race.simulator.table import PIECE, SPOTS, TILE, centres
from tests.companion.games.farms_race.lands import PLAYERS, SPECIES, land
from tests.support import start
from vision.sighting import Tile, Token

DICE_MATS = {"dice": (100, 350), "attack": (1150, 260), "defence": (1150, 450)}


class Tabletop:
    """The pieces of a position, under a perfect camera."""

    def __init__(self, match):
        position = match.position
        for player, species in zip(PLAYERS, SPECIES, strict=False):
            position = position.with_player(player, species=species)
        self.match, self.model = replace(match, position=position), match.game.camera_model
        self.stepper = Stepper(self.model, self.model.propose, random.Random(0))
        self.memory, self.seconds, self.ids, self.lying = self.model.blank, 0.0, count(1), {}
        self.centres = centres(position.map) | DICE_MATS
        terrains = sorted({tile.terrain for tile in position.map.regions.values()})
        self.tiles = tuple(
            Tile(cell_of(place), *self.centres[place], terrains.index(tile.terrain))
            for place, tile in position.map.regions.items()
        )
        for place, kind in kinds.recorded(position).elements():
            self.put(kind, place)
        assert self.look() == (do.LeaveHands(),)

    def put(self, kind, place):
        (x, y), taken = self.centres[place], {(token.x, token.y) for token in self.lying}
        at = next(at for dx, dy in SPOTS if (at := (x + dx, y + dy)) not in taken)
        zone = place if place in DICE_MATS else kinds.TILE_ZONE
        self.lying[Token(next(self.ids), kind, zone, *at, PIECE, True)] = place

    def move(self, kind, source, target):
        self.put(kind, target)
        self.take(kind, source)

    def take(self, kind, place):
        del self.lying[next(t for t, at in self.lying.items() if (t.kind, at) == (kind, place))]

    def roll(self):
        self.put("weapons die", "dice")
        self.put("plutonium die", "dice")
        assert [type(action) for action in self.look()] == [do.Roll]

    def look(self, lasting=0.3, ended=None):
        """Gives the moves that are recorded."""
        since, self.seconds = self.seconds, self.seconds + lasting
        self.seen = Attended(self.seconds, since, (*self.lying,), tiles=self.tiles, ended=ended)
        progress = self.stepper.advance(self.match, self.memory, self.seen)
        self.match, self.memory = progress.match, progress.memory
        self.verdict = self.stepper.judge(progress, self.seen)
        return progress.actions

    @property
    def foul(self):
        return self.verdict.charge and self.verdict.charge.call.foul.rule

    @property
    def taken_back(self):
        return self.model.taken_back(self.match.position, self.memory, self.seen)


def test_fifteen_herds_that_move_between_two_pictures_are_all_followed():
    steps = {"a1": "a2", "b1": "b2", "c1": "c2", "d1": "d2", "e3": "d4"}
    top = Tabletop(land(**dict.fromkeys(steps, "red 3")))
    for source, target in [*steps.items()] * 3:
        top.move("cow herd", source, target)
    assert all(isinstance(action, do.March) for action in top.look())
    regions = top.match.position.regions
    assert {p: len(r.herds) for p, r in regions.items() if r.herds} == dict.fromkeys(
        steps.values(), 3
    )
    assert not (top.foul or top.verdict.differences)


@pytest.mark.parametrize(("target", "foul"), [("b1", None), ("d3", "farms-race.not-adjacent")])
def test_a_herd_goes_one_region_at_most(target, foul):
    top = Tabletop(land(a1="red 2"))
    top.move("cow herd", "a1", target)
    assert top.look() == (() if foul else (do.March("red", "a1", target, 1),))
    assert top.foul == foul


def test_an_attack_that_is_put_back_before_any_throw_is_not_fought():
    top = Tabletop(land(a1="red 2", b1="?"))
    top.move("cow herd", "a1", "b1")
    assert top.look() == (do.March("red", "a1", "b1", 1),)
    top.move("cow herd", "b1", "a1")
    assert top.look(lasting=2) == ()
    assert top.taken_back and not top.foul


@pytest.mark.parametrize("put_back_first", [False, True])
def test_a_move_may_be_put_back_until_the_roll(put_back_first):
    top = Tabletop(land(a1="red 2"))
    top.move("cow herd", "a1", "b1")
    top.look()
    if put_back_first:
        top.move("cow herd", "b1", "a1")
    top.roll()
    if not put_back_first:
        top.move("cow herd", "b1", "a1")
    assert top.look() == ()
    assert top.taken_back == put_back_first
    assert top.foul == (None if put_back_first else "farms-race.after-roll")


def test_one_tap_ends_one_turn_of_a_player_who_is_next_again():
    top = Tabletop(land(a1="red 2"))
    top.roll()
    position = top.match.position
    again = position.with_turn(round=position.turn.round + 1)
    top.match = replace(top.match, position=again)
    assert top.look(ended="red") == ()
    top.look()
    assert top.look(ended="red") == (do.EndTurn("red"),)


def test_a_heal_that_is_seen_with_an_attack_does_not_end_the_combat_early():
    top = Tabletop(land(a1="red 1", b1="blue 0 1", e1="red 0 1"))
    top.take("cow injured", "e1")
    top.put("cow herd", "e1")
    top.move("cow herd", "a1", "b1")
    assert top.look() == (do.March("red", "a1", "b1", 1),)
    top.take("sheep injured", "b1")
    top.look()
    assert top.match.position.combat
    top.take("cow herd", "b1")
    top.look(lasting=2)
    position = top.match.position
    assert not (position.combat or position.regions["b1"].herds or top.verdict.differences)
    assert position.count("red", "conquests") == 0


def test_no_chore_of_a_conquest_is_called_once_its_region_has_been_in_question():
    top = Tabletop(land(a1="red 2", b1="blue barn", c5="blue barn"))
    top.move("cow herd", "a1", "b1")
    top.take("sheep barn", "b1")
    top.look()
    top.roll()
    top.look(ended="red")
    assert top.foul == "farms-race.new-turmoil"
    top.take("cow herd", "b1")
    top.look(ended="red")
    assert [rival.actions for rival in top.verdict.rivals] == [(do.SeenRegion("b1"),)]
    top.memory = top.model.declined(top.match.position, top.memory, top.seen)
    assert top.look(ended="red") == (do.EndTurn("red"),) and not top.foul


@pytest.mark.parametrize(("mutation", "over"), [("regenerative", True), ("lucky", False)])
def test_only_regenerative_wins_a_combat_without_turning_its_injured_herd_over(mutation, over):
    top = Tabletop(land({"red": mutation}, a1="red 1", b1="h1"))
    top.move("cow herd", "a1", "b1")
    top.look()
    top.put("gun die", "attack")
    top.put("gun die", "defence")
    top.take("humans", "b1")
    top.look()
    assert (top.match.position.combat is None) == over


def test_a_die_in_its_zone_beside_the_map_is_no_herd():
    top = Tabletop(land(e3="red 1", d3="red 1"))
    x, y = top.centres["e3"]
    top.centres["defence"] = x + 0.6 * TILE, y
    top.put("blank die", "defence")
    top.take("cow herd", "d3")
    assert top.look() == () and not top.verdict.rivals


def test_a_building_that_still_stands_is_restored_when_its_conquest_is_corrected():
    top = Tabletop(land(a1="red 2", b1="blue barn", c5="blue barn"))
    top.move("cow herd", "a1", "b1")
    top.look()
    top.take("cow herd", "b1")
    top.roll()
    top.look(ended="red")
    restored = do.SeenRegion("b1", "blue", building="barn")
    assert [rival.actions for rival in top.verdict.rivals] == [(restored,)]


def test_a_known_map_with_a_stray_piece_on_a_start_is_no_new_map():
    match = start("farms-race", PLAYERS[:3])
    layout = next(layout for layout in STAND_IN_MAPS if layout.seats(4))
    at, terrains = centres(layout), sorted({tile.terrain for tile in layout.regions.values()})
    tiles = [Tile(cell_of(p), *at[p], terrains.index(h.terrain)) for p, h in layout.regions.items()]
    lying = {p: "humans" for p in layout.regions if p not in layout.starts}
    lying[layout.starts[0]] = "turmoil"
    tokens = [Token(n, lying[p], kinds.TILE_ZONE, *at[p], PIECE, True) for n, p in enumerate(lying)]
    model, seen = match.game.camera_model, Attended(6, 0, (*tokens,), tiles=(*tiles,))
    assert [c.action for c in model.propose(match.position, model.blank, seen)] == [
        do.UseMap(layout)
    ]
