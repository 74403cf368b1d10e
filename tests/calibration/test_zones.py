import pytest

from basics.errors import BadInput
from calibration.zones import parse_zones


def square(left, top, side):
    return [[left, top], [left + side, top], [left + side, top + side], [left, top + side]]


def test_a_base_inside_its_players_zone_wins():
    zones = parse_zones({"zones": {"Red": square(0, 0, 100), "red / Base": square(10, 10, 20)}})
    assert [zones.at(15, 15), zones.at(50, 50), zones.at(200, 5)] == ["red/base", "red", None]


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        ([[0, 0], [1, 1]], "three"),
        ([[0, 0], [1, 1], [2, 2]], "one line"),
        ([[0, 0], [9, 9], [9, 0], [0, 9]], "crosses"),
        ([[0, "x"], [1, 1], [2, 0]], "number"),
    ],
)
def test_a_bad_outline_names_its_zone_and_the_cause(corners, cause):
    with pytest.raises(BadInput, match=f"field.*{cause}"):
        parse_zones({"zones": {"field": corners}})
