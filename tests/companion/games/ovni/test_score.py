import json

import pytest

from basics.errors import BadInput
from companion.games.registry import GAMES
from tests.companion.games.ovni.tables import aliens


def score(dummy=None, **players):
    return GAMES["ovni"].score({"players": {"red": {}, "blue": {}} | players, "dummy": dummy})


def part(result, key):
    return [lines[key] for lines in result.breakdown.values()]


def test_three_tied_on_pilots_get_three_each_and_an_empty_group_nothing():
    five = {"aliens": aliens(5)}
    assert part(score(red=five, blue=five, green=five, yellow={}), "majorities") == [3, 3, 3, 0]


@pytest.mark.parametrize(("red", "points"), [(2, [0, 4, 0, 0]), (3, [0, 0, 0, 0])])
def test_the_airspace_of_washington(red, points):
    ufos = {"red": red, "blue": 3, "green": 2, "yellow": 1}
    assert part(score(**{p: {"ufos": {"2": n}} for p, n in ufos.items()}), "airspace") == points


@pytest.mark.parametrize(
    ("counts", "points"),
    [((1, 1, 1), 3), ((2, 2, 1), 7), ((2, 1, 1, 1, 1), 17), ((3, 0), 6), ((1,) * 6, 21)],
)
def test_humans(counts, points):
    kinds = ("politician", "scientist", "athlete", "artist", "religious", "gifted")
    assert score(red={"humans": dict(zip(kinds, counts, strict=False))}).scores["red"] == points


@pytest.mark.parametrize(
    ("mission", "points"),
    [
        ({"control": {"cities": "odd", "count": 4}, "humans": {"athlete": 2}}, 8),
        ({"control": {"cities": "even", "count": 1}, "humans": {"athlete": 2}}, -5),
        ({"humans": {"athlete": 1, "artist": 1}, "aliens": {"pilot": 7}}, -5),
        ({"captured": {"pilot": 2, "builder": 1}, "aliens": {"pilot": 5, "builder": 5}}, 8),
        ({"captured": {"pilot": 3}}, -5),
        ({"mapped": {"cities": "even", "count": 4}, "launched": 6}, 8),
        ({"mapped": {"cities": "even", "count": 4}, "launched": 7}, -5),
        ({"done": True}, 8),
        ({"done": False}, -5),
    ],
)
def test_missions_are_worked_out_from_the_final_table(mission, points):
    red = {"aliens": aliens(7, 0, 5), "captured": aliens(2, 0, 1), "humans": {"athlete": 2}}
    red |= {"ufos": {1: 2, 3: 1, 5: 1, 7: 1, 8: 1}, "platform": 1, "mapped": [2, 4, 6, 8, 9]}
    assert (
        part(score(red=red | {"missions": [mission]}, blue={"ufos": {8: 1}}), "missions")[0]
        == points
    )


def test_the_dummy_competes_only_if_the_file_lists_it():
    red, dummy = {"aliens": aliens(4), "ufos": {3: 1}}, {"aliens": aliens(4), "ufos": {3: 2}}
    assert (score(red=red).scores["red"], score(dummy, red=red).scores["red"]) == (16, 7)


@pytest.mark.parametrize(
    ("red", "blue", "winners"),
    [
        ({"ufos": {1: 1}}, {"mapped": [1, 2]}, ("red",)),
        ({"mapped": [1]}, {"humans": {"artist": 2}}, ("blue",)),
        ({"mapped": [1]}, {"mapped": [1]}, ("red", "blue")),
    ],
)
def test_ties_go_to_ufos_on_the_board_then_humans_and_are_then_shared(red, blue, winners):
    assert score(red=red, blue=blue).winners == winners


@pytest.mark.parametrize(
    ("players", "cause"),
    [
        ({"red": {"ufos": {1: 8}, "platform": 1}}, "9 UFOs"),
        ({"red": {"platform": 3}}, "platform"),
        ({"red": {"humans": {"athlete": 2}}, "blue": {"humans": {"athlete": 2}}}, "4 athlete"),
        ({"red": {"aliens": aliens(1), "captured": aliens(2)}}, "More captured"),
        ({"red": {"aliens": aliens(21)}}, "21 pilot"),
        ({"red": {"mapped": [1, 1]}}, "only once"),
        ({"red": {"mapped": [13]}}, "12"),
        ({"red": {"ufos": {"0": 1}}}, "at least 1"),
        ({"red": {"missions": [{"done": True}] * 3}}, "missions at most"),
        ({"red": {"missions": [{}]}}, "either"),
        ({"red": {"missions": [{"done": True, "launched": 6}]}}, "either"),
        ({"green": {}, "dummy": {}}, "for two"),
    ],
)
def test_an_impossible_table_is_refused_with_the_reason(players, cause):
    with pytest.raises(BadInput, match=cause):
        score(**players)


def test_the_score_command(run, tmp_path):
    red = {"aliens": aliens(5, 4, 6, 3), "captured": aliens(1), "ufos": {"1": 2, "7": 1}}
    red |= {"platform": 1, "mapped": [1, 7], "humans": {"Athlete": "2"}, "missions": []}
    (tmp_path / "table.json").write_text(json.dumps({"players": {"red": red, "blue": {}}}))
    scored = json.loads(run("score", "ovni", tmp_path / "table.json", "--json").stdout)
    assert [*scored["breakdown"]["red"].values()] == [40, 7, 8, 6, 3, 0]
