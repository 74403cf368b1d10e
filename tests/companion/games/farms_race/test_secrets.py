"""With hands on phones, two games that differ in one hand look the same to everyone else."""

import random

import pytest
from msgspec.structs import replace

from companion.games.farms_race.rules.hands import Hand, in_order
from companion.games.farms_race.rules.pieces import RESOURCES
from companion.games.farms_race.rules.spies import SPIES
from companion.storage import records
from tests.companion.games.farms_race.lands import awaited, do, hand, land
from tests.companion.games.farms_race.random_play import random_game
from tests.support import foul_of, play

APP, NUKE = {"hands": "app"}, "brick plutonium weapons"


def shown(match, seat):
    game, position = match.game, match.position
    return (
        match.prompt,
        match.forms(seat),
        game.view(position, seat),
        game.correction_forms(position),
    )


def redealt(match, player, rng):
    """With other cards, even by what could be worked out from the moves so far."""
    own = match.position.seats[player]
    cards = Hand(in_order(rng.choices([*RESOURCES], k=own.hand.size)))
    piles = {
        key: tuple(rng.choices([*SPIES], k=len(getattr(own, key))))
        for key in ("spies", "new_spies")
    }
    return replace(
        match, position=match.position.with_player(player, hand=cards, seen=cards, **piles)
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 5, 9, 11])
def test_nothing_that_others_are_shown_offered_or_refused_depends_on_a_hand(seed):
    (_, actions, states), rng = random_game(seed, 250, correcting=0.05), random.Random(seed)
    for match, action in zip(states, actions, strict=False):
        owner = rng.choice(match.players)
        other, task = redealt(match, owner, rng), match.position.task
        blackmailer = task.who if (task.kind, task.other) == ("seize", owner) else None
        seat = rng.choice([None, *sorted({*match.players} - {owner, blackmailer})])
        assert shown(other, seat) == shown(match, seat)
        for tried in (action, *rng.sample(actions, 5)):
            assert other.hands_used(tried) == match.hands_used(tried)
            if not {owner, blackmailer} & {*match.hands_used(tried)}:
                ours, theirs = (m.dealt(tried, lambda _, n: 0) for m in (match, other))
                foul = match.check(ours)
                assert foul == other.check(theirs), tried
                if not foul and getattr(tried, "card", None) != "propaganda":
                    here, there = match.apply(ours), other.apply(theirs)
                    assert (here.prompt, match.tell(ours)) == (there.prompt, other.tell(theirs))
                    assert match.consequences(ours, here) == other.consequences(theirs, there)


def test_only_its_owner_is_offered_what_a_hand_pays_for():
    match = land(
        hands={"red": f"{NUKE} " + "wheat wood " * 3}, spies={"red": "thievery"}, options=APP
    )
    match = play(match, do("roll", "red", dice=["weapons"] * 2))
    spending = {"build", "discard", "exchange", "play", "trade", "set-hand"}
    offered = {
        seat: {f.fixed["do"] for f in match.forms(seat) if f.fixed.get("player") != "blue"}
        & spending
        for seat in ("red", "blue", None)
    }
    assert offered == {"red": spending, "blue": set(), None: set()}


@pytest.mark.parametrize("cards", [NUKE, "wood wood wood"])
def test_the_chance_to_nuke_back_opens_on_the_size_of_a_hand(cards):
    match = land(hands={"red": NUKE, "blue": cards}, options=APP, a1="red 1", b1="blue 2")
    match = play(match, do("build", "red", thing="nuke"), do("nuke", "red", region="b1"))
    assert awaited(match) == ("retaliate", "blue")
    assert [form.fixed["do"] for form in match.forms()] == ["pass"]
    assert "roll" not in [form.fixed["do"] for form in match.forms("red")]
    assert foul_of(match, do("roll", "red", dice=["wood"] * 2)) is None, "a record may just go on"


def test_the_app_answers_propaganda_at_once_and_the_public_record_replays():
    match = land(hands={"blue": "wood", "green": "brick"}, spies={"red": "propaganda"}, options=APP)
    asked = records.parse_action(do("play", "red", card="propaganda", resource="wood"), match)
    answered = match.dealt(asked, lambda _, n: 0)
    after = match.apply(answered)
    assert (awaited(after), hand(after, "red"), hand(after, "green")) == (
        ("turn", "red"),
        "wood",
        "brick",
    )
    assert after.without_secrets([answered]) == [answered]


def test_the_card_of_a_correction_is_not_exported():
    match = land(options=APP)
    wood, brick = (
        match.without_secrets(
            [records.parse_action(do("set-hand", "red", resource=r, by=1), match)]
        )
        for r in ("wood", "brick")
    )
    assert wood == brick
