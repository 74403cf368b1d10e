"""What the screens of Farms Race offer, and in which words."""

import re

from companion.games.farms_race.rules import fields
from tests.companion.games.farms_race.lands import MAPS, do, land
from tests.support import play
from tests.web.clients import new_game

APP = {"hands": "app"}


def test_a_retreat_says_how_many_herds_go_where():
    ways = ("a2",), ("a2", "a2", "a2"), ("a2", "a2", "b1")
    labels = [str(fields.retreat(to).label) for to in ways]
    assert labels == ["a2", "All to a2", "2 to a2 and 1 to b1"]


def test_a_gift_offers_only_cards_that_the_giver_holds():
    match = land(hands={"red": "wood wood brick"}, options=APP)

    def gifts(seat):
        trades = (form for form in match.forms(seat) if form.fixed["do"] == "trade")
        return [choice.value for form in trades for choice in form.fields[1].choices]

    assert (gifts("red"), gifts("blue")) == ([["wood"], ["brick"], ["wood", "wood"]], [])


def test_blackmail_lays_the_hand_open_to_its_player_alone():
    hands, spies = {"blue": "wood brick brick wheat"}, {"red": "blackmail"}
    match = land(hands=hands, spies=spies, options=APP, a1="blue armory")
    match = play(match, do("play", "red", card="blackmail", target="blue"))
    shown = [match.game.view(match.position, seat).own.shown for seat in ("red", "green")]
    assert shown == [{"wheat": 1, "wood": 1, "brick": 2}, {}]
    taken = {form.spots: form.fixed["taken"] for form in match.forms("red") if form.spots}
    assert taken["card-brick-0", "card-wood-0", "card-brick-1"] == ["wood", "brick", "brick"]
    assert taken["card-wheat-0", "enough"] == ["wheat"]
    assert all(cards.count("wood") < 2 for cards in taken.values())
    assert not any(form.spots for form in match.forms())


def test_maps_are_previewed_and_a_scenario_shows_its_vp_tokens_and_locks(host):
    game = new_game(host, "farms-race")
    page = game.removeprefix("/api")
    assert re.findall(r'data-spot="(map-\d)"', host.get(page).text) == ["map-0", "map-1", "map-2"]
    host.post(f"{game}/actions", json=do("map", map=MAPS["Fallout"]))
    last_stand = re.search(r'data-spot="hex-a3".*?class="glow"', host.get(page).text, re.DOTALL)[0]
    assert re.findall(r"#art-(\w+)", last_stand) == ["weapons", "barn", "armory", "prize", "lock"]
    assert re.search(r'class="tally"[^>]*>2<', last_stand)
