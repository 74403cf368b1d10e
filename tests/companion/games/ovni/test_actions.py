import pytest
from msgspec.structs import replace

from companion.games.ovni.rules.flow import advanced
from tests.companion.games.ovni.tables import FOUR, acting, aliens, do, held, table
from tests.support import foul_of, play

# The book numbers only three cities, so these numbers are stand-ins.
BERLIN, PARIS, MOSCOW, TOKYO, DUBAI, BUENOS_AIRES, HONG_KONG, SYDNEY = range(4, 12)
BOX = {
    "cities": {BERLIN: "Berlim", PARIS: "Paris", MOSCOW: "Moscou", TOKYO: "Tóquio"},
    "links": [[BERLIN, MOSCOW]],
    "all_links": True,
}


def fly(player, *path):
    return do("move", player, path=path)


def ended(match):
    return play(match, *(do("end-turn", player) for player in match.position.queue))


def test_the_books_mapping_of_tokyo():
    match = acting("blue", box=BOX, blue={"aliens": aliens(4), "ufos": {BERLIN: 2, MOSCOW: 1}})
    match = play(match, fly("blue", BERLIN, PARIS), fly("blue", BERLIN, MOSCOW, TOKYO))
    assert held(match, "blue").mapped == (), "passing over Moscow maps nothing"
    match = play(match, fly("blue", MOSCOW, TOKYO))
    assert held(match, "blue").mapped == (TOKYO,)
    assert foul_of(match, fly("blue", PARIS, BERLIN)) == "too-weak"


def test_a_path_is_a_foul_only_once_every_link_is_known():
    red = {"aliens": aliens(1), "ufos": {BERLIN: 1}}
    assert foul_of(acting(box=BOX, red=red), fly("red", BERLIN, TOKYO)) == "not-linked"
    assert (
        foul_of(acting(box=BOX | {"all_links": False}, red=red), fly("red", BERLIN, TOKYO)) is None
    )


@pytest.mark.parametrize(("abilities", "moves"), [((), 2), (("free-mapping",), 1)])
def test_a_mapped_city_takes_three_ufos_which_then_stay_put(abilities, moves):
    red = {"aliens": aliens(5), "ufos": {1: 1, 2: 3}}
    match = acting(red=red, blue={"mapped": [1]}, abilities={"red": abilities})
    for _ in range(moves):
        assert held(match, "red").mapped == ()
        match = play(match, fly("red", 2, 1))
    assert (held(match, "red").mapped, foul_of(match, fly("red", 1, 2))) == ((1,), "mapping")
    assert foul_of(play(match, fly("red", 2, 1)), fly("red", 1, 2)) is None


@pytest.mark.parametrize(("pilots", "foul"), [(3, None), (2, "too-weak"), (0, "too-weak")])
def test_the_extra_moves_need_a_pilot(pilots, foul):
    match = acting(
        red={"aliens": aliens(pilots), "ufos": {1: 1}}, abilities={"red": ("extra-moves",)}
    )
    assert foul_of(match, fly("red", *range(1, 7 if pilots else 3))) == foul


def test_the_books_abduction():
    red = {"aliens": aliens(0, 3), "ufos": {DUBAI: 1, BUENOS_AIRES: 2, 1: 1}}
    humans = {DUBAI: "athlete", BUENOS_AIRES: "artist", 1: "gifted"}
    match = acting(red=red, blue={"ufos": {DUBAI: 1, BUENOS_AIRES: 1}}, humans=humans)
    assert foul_of(match, do("abduct", "red", city=DUBAI)) == "no-majority"
    match = play(match, do("abduct", "red", city=BUENOS_AIRES))
    assert held(match, "red").humans == {"artist": 1}
    assert foul_of(match, do("abduct", "red", city=BUENOS_AIRES)) == "no-human"
    assert foul_of(match, do("abduct", "red", city=1)) == "too-weak"


def test_an_unnamed_human_is_named_as_it_is_abducted_and_there_is_no_fourth():
    match = acting(red={"aliens": aliens(0, 2), "ufos": {1: 1}}, blue={"humans": {"athlete": 3}})
    assert foul_of(match, do("abduct", "red", city=1, human="athlete")) == "which-human"
    assert foul_of(match, do("abduct", "red", city=1, human="artist")) is None


def test_the_dummy_counts_against_a_majority():
    match = acting(
        players=FOUR[:2], red={"aliens": aliens(0, 2), "ufos": {3: 2}}, dummy={"ufos": {3: 2}}
    )
    assert foul_of(match, do("abduct", "red", city=3, human="artist")) == "no-majority"


def test_swapping_humans_needs_the_ability_and_a_neighbour():
    setting = {"red": {"aliens": aliens(0, 2), "ufos": {BERLIN: 1}}, "box": BOX}
    setting["humans"] = {BERLIN: "artist", PARIS: "gifted", TOKYO: "athlete"}
    swap = do("abduct", "red", city=BERLIN, swap=PARIS)
    assert foul_of(acting(**setting), swap) == "no-ability"
    match = acting(abilities={"red": ("swap-humans",)}, **setting)
    assert foul_of(match, swap | {"swap": TOKYO}) == "not-linked"
    match = play(match, swap)
    assert (held(match, "red").humans, match.position.humans[PARIS]) == ({"gifted": 1}, "artist")


def test_the_books_launch():
    match = acting(
        "yellow", yellow={"aliens": aliens(0, 0, 4), "platform": 2, "ufos": {HONG_KONG: 1}}
    )
    match = play(match, do("launch", "yellow", city=1), do("launch", "yellow", city=HONG_KONG))
    assert (held(match, "yellow").mapped, held(match, "yellow").on_board) == ((HONG_KONG,), 3)
    assert foul_of(match, do("launch", "yellow", city=2)) == "platform-empty"


def test_the_books_two_attacks():
    green = {"aliens": aliens(0, 0, 1, 6), "ufos": {SYDNEY: 1}}
    blue = {"aliens": aliens(2, 0, 2), "ufos": {SYDNEY: 1}}
    match = acting("green", green=green, blue=blue, red={"ufos": {SYDNEY: 1, 1: 1}})
    match = play(match, do("capture", "green", target="blue", kind="builder"))
    assert (held(match, "green").platform, held(match, "green").captured) == (1, {"builder": 1})
    assert foul_of(match, do("destroy", "green", target="blue", city=SYDNEY)) == "same-target"
    assert foul_of(match, do("destroy", "green", target="red", city=1)) == "out-of-reach"
    match = play(match, do("destroy", "green", target="red", city=SYDNEY))
    assert held(match, "red").reserve == 7
    assert match.position.gained("blue", "builder").held["blue"].platform == 1, (
        "a mended pair builds"
    )


@pytest.mark.parametrize(
    ("blue", "foul"),
    [
        ({"aliens": aliens(1)}, "last-of-a-kind"),
        ({"aliens": aliens(2), "captured": aliens(2)}, "captured-already"),
        ({"aliens": aliens(2), "captured": aliens(1)}, None),
    ],
)
def test_which_aliens_can_be_captured(blue, foul):
    match = acting(red={"aliens": aliens(0, 0, 0, 3)}, blue=blue)
    assert foul_of(match, do("capture", "red", target="blue", kind="pilot")) == foul


def test_a_groups_strength_is_fixed_when_it_is_activated():
    military = {"aliens": aliens(0, 0, 0, 5)}
    match = acting(red=military, blue=military, green=military)
    match = play(match, do("capture", "red", target="blue", kind="military"))
    assert foul_of(match, do("capture", "red", target="green", kind="military")) == "too-weak"


def test_no_ufo_is_built_from_an_empty_reserve():
    position = table(red={"aliens": aliens(0, 0, 1), "ufos": {1: 8}}).position
    assert position.gained("red", "builder").held["red"].platform == 0


@pytest.mark.parametrize(("energy", "third"), [((), "too-many-groups"), (("red",), None)])
def test_two_groups_or_three_and_each_once(energy, third):
    match = acting(red={"aliens": aliens(3, 2), "ufos": {1: 1}, "platform": 1}, third_group=energy)
    match = play(match, fly("red", 1, 2), do("launch", "red", city=5))
    assert foul_of(match, fly("red", 2, 3)) == "group-twice"
    assert foul_of(match, do("abduct", "red", city=2, human="artist")) == third


def test_military_in_the_force_field_shield_their_planet_and_do_not_attack():
    red, blue = {"aliens": aliens(2, 0, 0, 4)}, {"aliens": aliens(2, 0, 0, 3)}
    match = table(red=red, blue=blue, abilities={"red": ("force-field",)})
    match = replace(match, position=advanced(replace(match.position, phase="energy", queue=())))
    match = play(match, do("force-field", "red", raised=True))
    assert foul_of(match, do("capture", "red", target="blue", kind="pilot")) == "too-weak"
    match = play(match, do("end-turn", "red"))
    assert foul_of(match, do("capture", "blue", target="red", kind="pilot")) == "force-field"
    assert not ended(match).position.round.shielded


def test_empty_cities_are_refilled_from_city_1_while_the_track_lasts():
    match = acting(humans={1: "artist", 3: "artist"})
    match = ended(replace(match, position=replace(match.position, track=("gifted", "athlete"))))
    assert match.position.humans == {1: "artist", 2: "gifted", 3: "artist", 4: "athlete"}
    assert (match.position.phase, match.position.round.number) == ("deal", 2)


def test_the_game_ends_after_the_round_in_which_a_kind_ran_out_once_the_missions_are_shown():
    match = ended(acting(players=FOUR[:2], red={"aliens": aliens(9)}, dummy={"aliens": aliens(7)}))
    assert foul_of(match, do("mission", "red")) == "no-mission"
    match = play(match, *[do("mission", "red", card={"aliens": aliens(n)}) for n in (9, 10)])
    match = play(match, do("mission", "blue", card={"done": True}), do("mission", "blue"))
    assert (match.result.scores, match.result.winners) == ({"red": 13, "blue": 8}, ("red",))
