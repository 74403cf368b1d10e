"""A turn of Ovni, read from sightings that are made by hand."""

import pytest
from msgspec.structs import replace

from companion.engine.turns import Attended
from companion.games.ovni.camera.comparison import Comparison, Memory
from companion.games.ovni.camera.model import OvniCameraModel
from companion.games.ovni.camera.plans import Net, plan
from companion.games.ovni.rules.actions import Destroy, EndTurn, Fly
from companion.games.ovni.rules.pieces import CITIES, PLANETS
from tests.companion.games.ovni.tables import FOUR, acting, aliens
from vision.sighting import Sighting, Token

MODEL = OvniCameraModel()
END = EndTurn("red")


class Table:
    """Red is on turn, with one UFO over city 6. The camera has seen every piece."""

    def __init__(self, pilots=1):
        red = {"aliens": aliens(pilots, 1), "ufos": {6: 1}}
        self.position = acting(red=red, humans=dict.fromkeys(CITIES, "artist")).position
        memory = Memory(dict(zip(FOUR, PLANETS, strict=True)))
        slots = Comparison(self.position, memory, Sighting(0, 0, ())).expected.elements()
        tokens = [Token(n, slot.kind, slot.zone, 100 * n, 0, 30) for n, slot in enumerate(slots)]
        (self.ufo,) = (t for t in tokens if t.zone == "city 6" and t.kind.startswith("ufo"))
        self._others = [token for token in tokens if token is not self.ufo]
        self._memory = MODEL.remember(self.position, memory, Attended(0, 0, (*tokens,)))

    def ended_with(self, *ufos):
        return self.position, self._memory, Attended(1, 1, (*self._others, *ufos), ended="red")

    def read_as(self, *ufos):
        best = min(MODEL.propose(*self.ended_with(*ufos)), key=lambda step: step.nats)
        return [best.action, *best.then]

    def moved(self, zone, **changes):
        return replace(self.ufo, id=1000, zone=zone, y=500, **changes)


def test_a_nudged_ufo_is_no_news():
    table = Table()
    nudged = replace(table.ufo, y=9)
    assert table.read_as(nudged) == [END]
    assert not [*MODEL.differences(*table.ended_with(nudged))]


def test_a_lifted_ufo_is_missed_and_holds_up_the_turn():
    table = Table()
    assert not MODEL.propose(*table.ended_with())
    assert [each.missing for each in MODEL.differences(*table.ended_with())] == [(table.ufo.kind,)]


def test_a_doubtful_piece_gives_way_to_a_plain_one_and_is_the_one_left_over():
    table = Table()
    doubtful, plain = replace(table.ufo, sure=False), table.moved("city 6")
    assert Comparison(*table.ended_with(doubtful, plain)).matching.extra == (doubtful,)


@pytest.mark.parametrize("y", [3, 100])
def test_a_doubtful_new_ufo_does_not_hide_that_one_has_flown(y):
    table = Table()
    smudge = replace(table.ufo, id=1001, y=y, sure=False)
    assert table.read_as(smudge, table.moved("city 7")) == [Fly("red", (6, 7)), END]


def test_a_flight_without_a_pilot_is_called_only_if_the_ufo_is_read_for_sure():
    table = Table(pilots=0)
    assert MODEL.lapse(*table.ended_with(table.moved("city 7"))).foul.rule == "ovni.too-weak"
    assert MODEL.lapse(*table.ended_with(table.moved("city 7", kind="alien pilot"))) is None


@pytest.mark.parametrize(
    ("shots", "fouls"),
    [({"blue": 2, "green": 1}, 0), ({"blue": 2, "green": 2}, 0), ({"blue": 3, "green": 1}, 1)],
)
def test_attacks_are_put_in_an_order_that_alternates_their_targets(shots, fouls):
    victims = {colour: {"ufos": {6: n}} for colour, n in shots.items()}
    match = acting(red={"aliens": aliens(0, 0, 0, 14), "ufos": {6: 1}}, **victims)
    deeds = tuple(Destroy("red", colour, 6) for colour, n in shots.items() for _ in range(n))
    assert len(plan(match.position, Net((), (), deeds)).fouls) == fouls


def test_each_ufo_is_taken_to_have_flown_to_the_nearest_end():
    box = {"links": [[n, n + 1] for n in range(1, 12)], "all_links": True}
    match = acting(box=box, red={"aliens": aliens(3), "ufos": {1: 1, 5: 1, 9: 1}})
    found = plan(match.position, Net((1, 5, 9), (10, 2, 4), ()))
    assert not found.fouls and {deed.path for deed in found.deeds} == {(1, 2), (5, 4), (9, 10)}
