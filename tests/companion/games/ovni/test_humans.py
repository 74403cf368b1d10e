"""Two humans of each colour start in the cities, and one on the track."""

import pytest
from msgspec.structs import replace

from companion.games.ovni.rules.pieces import HUMANS
from companion.storage import records
from tests.companion.engine.outcomes import as_stored_earlier
from tests.companion.games.ovni.tables import acting, aliens, count, do
from tests.support import foul_of, play, start


def abducting():
    """Red can abduct four times in cities 1 to 5. No human has been named."""
    laid = play(start("ovni"), {"do": "lay-out"}).position
    red = {"aliens": aliens(0, 8), "ufos": dict.fromkeys(range(1, 6), 1)}
    match = acting(players=("red", "blue"), red=red, abilities={"red": ("swap-humans",)})
    return replace(match, position=replace(match.position, origins=laid.origins, track=laid.track))


def abduct(city, human="athlete", **keys):
    return do("abduct", "red", city=city, human=human, **keys)


def next_round(match):
    position = play(match, do("end-turn", "red"), do("end-turn", "blue")).position
    first = abducting().position
    return replace(
        match, position=replace(position, phase="act", queue=first.queue, round=first.round)
    )


def test_the_third_of_a_colour_cannot_be_abducted_before_a_refill():
    match = play(abducting(), abduct(1), abduct(2))
    assert foul_of(match, abduct(3)) == foul_of(match, abduct(3, swap=9)) == "which-human"
    assert abduct(3) not in [form.fixed for form in match.forms()]
    assert foul_of(play(abducting(), count("blue", "humans.athlete", 2)), abduct(3))
    assert foul_of(play(match, count("red", "humans.athlete", -1)), abduct(3)) is None
    assert as_stored_earlier(match, abduct(3)).position.held["red"].humans == {"athlete": 3}


def test_after_a_refill_the_third_is_where_the_track_put_it():
    match = next_round(play(abducting(), abduct(1), abduct(2)))
    assert (foul_of(match, abduct(1)), foul_of(match, abduct(3))) == (None, "which-human")
    swapped = play(match, abduct(1, "artist", swap=4))
    assert foul_of(swapped, abduct(4)) is None


def test_the_track_has_one_of_each_colour():
    match = play(next_round(play(abducting(), abduct(1), abduct(2))), abduct(1, "artist"))
    assert (foul_of(match, abduct(2, "artist")), foul_of(match, abduct(3, "artist"))) == (
        "which-human",
        None,
    )


@pytest.mark.parametrize(
    ("key", "each", "place"), [("cities", 2, "The cities"), ("track", 1, "The track")]
)
def test_a_wrong_pick_at_set_up_is_named(key, each, place):
    match, humans = start("ovni"), [*[*HUMANS] * each][:-1]
    foul = match.check(records.parse_action({"do": "lay-out", key: [*humans, "artist"]}, match))
    assert str(foul.fix) == f"{place}: too many artist; too few gifted."
