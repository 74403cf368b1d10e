"""Guide and Score, held to what the referee says of the same table."""

import random

import pytest

from basics.errors import BadInput
from companion.engine.actions import FinalCount, SetDepth
from companion.games.farms_race.guide.prompts import side_in_words
from companion.games.farms_race.rules import actions, combat
from companion.games.farms_race.rules.mutations import MUTATIONS
from companion.games.farms_race.rules.pieces import RESOURCES, THINGS
from companion.storage import records
from tests.companion.games.farms_race.lands import PLAYERS, attack, dice, do, land, passes, settled
from tests.companion.games.farms_race.random_play import random_game
from tests.support import foul_of, play

TWO, NEXT = PLAYERS[:2], do("next")


def lighter(depth, players=PLAYERS, **options):
    header = {"game": "farms-race", "players": players, "depth": depth, "options": options}
    return records.parse_header(header).start()


def count(player, counter, by):
    return do("count", player, counter=counter, by=by)


def helped(match, **asked):
    return str(match.game.guide.work_out(match.position, asked))


def hints(match, steps=5):
    return "\n".join(str(play(match, *[NEXT] * n).prompt.hint) for n in range(steps))


def test_the_guides_track_starts_where_the_referees_does():
    cards = ("blue-blooded", "lucky", "zombie")
    chosen = [do("set-mutation", p, mutation=card) for p, card in zip(PLAYERS, cards, strict=True)]
    guided = play(lighter("guide"), *chosen)
    assert guided.result.breakdown == settled("Clover", mutations=cards).result.breakdown
    assert play(guided, do("set-mutation", "red", mutation="flying")).result.scores["red"] == 1
    assert lighter("score").result.scores == dict.fromkeys(PLAYERS, 0)


def test_a_table_that_drops_to_the_guide_counts_each_first_barn_once():
    states = random_game(1, 12)[2]
    for match in states[:9]:
        assert all(1 <= n <= 2 for n in match.apply(SetDepth("guide")).result.scores.values())


def test_ten_vp_end_the_guide_but_only_the_final_count_ends_the_game():
    guided = play(lighter("guide"), NEXT, count("blue", "conquests", 9))
    assert (guided.over, guided.forms(), guided.prompt.players) == (False, (), ("blue",))
    assert play(guided, count("blue", "conquests", -1)).forms()
    assert not play(lighter("score"), count("red", "conquests", 10), count("blue", "barns", 1)).over


@pytest.mark.parametrize(("layout", "scenario"), [("Fence", 1), ("Orchard", 2), ("Fallout", 3)])
def test_the_guides_timer_runs_out_when_the_referees_does(layout, scenario):
    refereed = settled(layout, TWO)
    guided = play(lighter("guide", TWO), do("set-scenario", scenario=scenario), NEXT)
    while not refereed.over:
        who = refereed.prompt.players[0]
        assert play(guided, NEXT).prompt.phase == refereed.prompt.phase
        assert (guided.prompt.players, bool(guided.forms())) == ((who,), True)
        refereed, guided = passes(refereed, who), play(guided, *[NEXT] * 4)
    assert "timer has run out" in str(guided.prompt.text) and not guided.forms()


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("easy", "Easy Mode"),
        ("open_trading", "Open Trading"),
        ("stealing", "Stealing"),
        ("random_map", "blue and green: keep one of 3 mutations"),
        ("random_map", "green takes 2 resources"),
        ("mutations", "mutations"),
    ],
)
def test_the_guide_raises_a_variant_only_where_it_is_played(option, words):
    assert words in hints(lighter("guide", **{option: "on"}))
    assert words not in hints(lighter("guide", **{option: "off"}))


def test_the_guide_offers_only_the_mutations_that_are_in_play():
    def offered(match):
        forms = (form for form in match.counting_forms if form.fields)
        return {choice.value for form in forms for choice in form.fields[0].choices}

    assert offered(lighter("guide")) - offered(lighter("guide", TWO)) == {
        *("adorable", "flying", "insecure", "parasitic", "radioactive")
    }
    assert not offered(lighter("guide", mutations="off"))


@pytest.mark.parametrize("easy", ["on", "off"])
def test_the_combat_helper_refuses_and_works_out_a_roll_as_the_referee_does(easy):
    rng = random.Random(1)
    for _ in range(150):
        ours = rng.randint(1, 3), rng.randint(0, 1)
        theirs, humans = rng.choice([((0, 0), 2), ((1, 1), 0), ((1, 0), 3)])
        there = f"{'blue' * any(theirs)} {theirs[0]} {theirs[1]} h{humans}"
        armories = rng.randint(0, 1), rng.randint(0, 1) * any(theirs)
        homes = {
            p: f"{who} {'armory' if n else 'barn'}"
            for p, who, n in zip(("a5", "c5"), TWO, armories, strict=True)
        }
        match = land(
            {"blue": "adorable"},
            options={"easy": easy},
            a1=f"red {ours[0]} {ours[1]}",
            b1=there,
            **homes,
        )
        match = play(match, *attack("a1", "b1", *ours))
        guns, farmers, against = rng.randint(0, 3), rng.randint(0, 1), rng.randint(0, 3)
        asked = {
            "attackers": [*ours],
            "defenders": [*theirs],
            "humans": humans,
            "armories": [*armories],
        }
        asked |= {"ask": "combat", "guns": [guns], "farmers": [farmers], "against": [against]}
        if foul_of(match, dice(guns, against, farmers)):
            with pytest.raises(BadInput, match="The attacker rolls"):
                helped(match, **asked)
            continue
        rolled = combat.roll(match.position, actions.CombatRoll(guns, against, farmers))
        left = [side_in_words(combat.ways_to_take(at)[0]) for at in (rolled, rolled.pop())]
        answer = helped(match, **asked)
        assert f"takes {rolled.task.n} damage, and can keep: {left[0]}. The defender" in answer
        assert f"keep: {left[1]}." in answer.partition("The defender")[2]


def test_easy_modes_damage_is_taken_once_in_the_helper_too():
    asked = {"ask": "combat", "attackers": [2, 1], "humans": 2, "against": [2]}
    assert "takes 0 damage" in helped(lighter("guide", easy="on"), **asked, limit_reached=True)


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_the_buying_helper_names_what_the_referee_offers(mutation):
    rng = random.Random(mutation)
    for _ in range(8):
        cards = rng.choices([*RESOURCES], k=rng.randint(2, 7))
        match = land({"red": mutation}, {"red": " ".join(cards)}, a1="red 1", b1="red barn")
        offered = {form.fixed["thing"] for form in match.forms("red") if "thing" in form.fixed}
        answer = helped(match, ask="buy", player="RED", cards={c: cards.count(c) for c in cards})
        assert {thing for thing, name in THINGS.items() if str(name) in answer} == offered


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_score_file_and_a_final_count_agree_with_the_referee(seed):
    match = random_game(seed, 300)[2][-2]
    position, keys = match.position, ("barns", "armories", "conquests", "vp_spies")
    table = {
        p: {key: position.count(p, key) for key in keys} | {"nukiest": position.nukiest == p}
        for p in match.players
    }
    typed, stood = match.apply(FinalCount(table)).result, match.apply(FinalCount()).result
    assert typed == stood and typed.breakdown == match.result.breakdown


def test_a_tied_final_count_for_two_goes_to_the_second_player():
    tied = FinalCount({player: {"armories": 1} for player in TWO})
    assert lighter("score", TWO).apply(tied).result.winners == ("blue",)


@pytest.mark.parametrize(
    ("players", "counts", "doubt"),
    [
        (PLAYERS, [], "Every count is 0"),
        (PLAYERS, [count(p, "barns", 1) for p in PLAYERS], "their first Barn"),
        (
            PLAYERS,
            [count(p, k, n) for p in TWO for k, n in (("conquests", 7), ("barns", 3))],
            "red and blue",
        ),
        (TWO, [count("red", "conquests", 9)], "9 VP tokens"),
        (PLAYERS, [count("red", "nukes", 2), do("set-nukiest", "blue")], "Nukiest"),
        (PLAYERS, [count("red", "conquests", 9), do("set-nukiest", "red")], None),
    ],
)
def test_an_unlikely_final_count_is_asked_about(players, counts, doubt):
    asked = play(lighter("score", players), *counts).doubt(FinalCount())
    assert doubt in str(asked) if doubt else asked is None
