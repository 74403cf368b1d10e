import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from basics.errors import BadInput
from companion.engine.actions import AsEarlier
from companion.engine.results import leaders
from companion.storage import records
from tests.companion.engine.forms import filled
from tests.support import END, capture, card, draw, foul_of, play, roll, start


def round_of(match, face, dice, *moves):
    return play(match, draw(match.position.farmer, *face), roll(*dice), *moves, END)


def forfeit(player, *face):
    return {"do": "forfeit", "player": player, "card": card(*face)}


def won(match, player, animal="pig"):
    return round_of(match, (animal, 1, 1), (1, 1), capture(player, animal))


def missed(match):
    return round_of(match, ("hen", 6, 6), (1, 1))


@pytest.fixture
def match():
    return start("reflex-capture", ("red", "blue", "green"))


@pytest.mark.parametrize(("dice", "cards"), [((3, 1), 1), ((1, 5), 1), ((3, 5), 1), ((5, 3), 0)])
def test_either_die_activates_but_never_across_colours(match, dice, cards):
    match = round_of(match, ("pig", 3, 5), dice, capture("blue", "pig"))
    assert match.result.scores["blue"] == cards


def test_a_captor_gets_all_activated_cards_of_the_animal_and_no_other(match):
    match = round_of(round_of(match, ("pig", 1, 2), (6, 6)), ("pig", 4, 4), (6, 6))
    match = round_of(match, ("pig", 3, 5), (1, 5), capture("red", "pig"))
    assert match.result.scores["red"] == 2
    assert [c.white for c in match.position.circle] == [4]


def test_two_hands_take_two_animals(match):
    both = capture("red", "hen"), capture("red", "pig")
    assert round_of(missed(match), ("pig", 1, 1), (1, 6), *both).result.scores["red"] == 2


def test_a_held_animal_is_a_foul_without_penalty_and_a_dropped_one_is_free(match):
    match = play(match, draw("red"), roll(3, 1), capture("red", "pig"))
    assert foul_of(match, capture("blue", "pig")) == "already-held"
    drop = {"do": "drop", "player": "red", "animal": "pig"}
    match = play(match, drop, capture("blue", "pig"))
    assert match.result.scores["blue"] == 0
    assert play(match, END).result.scores == {"red": 0, "blue": 1, "green": 0}


def test_an_escaped_card_stays_and_can_be_won_later(match):
    match = round_of(match, ("pig", 3, 5), (3, 1))
    assert len(match.position.last.escaped) == 1
    assert round_of(match, ("cow", 1, 1), (2, 5), capture("red", "pig")).result.scores["red"] == 1


def test_each_wrong_capture_costs_an_earlier_card_and_new_cards_are_safe(match):
    grabs = [capture("red", animal) for animal in ("cow", "dog", "cat")]
    match = round_of(won(match, "red"), ("cow", 2, 2), (2, 2), *grabs)
    assert match.position.owed == {"red": 1}
    assert foul_of(match, draw("green")) == "penalty-unpaid"
    assert foul_of(match, forfeit("red", "cow", 2, 2)) == "wrong-forfeit"
    assert foul_of(match, forfeit("blue", "pig", 1, 1)) == "nothing-owed"
    match = play(match, forfeit("red", "pig", 1, 1), draw("green"))
    assert (match.result.scores["red"], len(match.position.circle)) == (1, 2)


def test_a_player_with_no_cards_pays_nothing(match):
    assert round_of(match, ("pig", 1, 1), (2, 2), capture("red", "pig")).position.phase == "draw"


@pytest.mark.parametrize(
    ("before", "line", "foul"),
    [
        ([], draw("blue"), "farmer"),
        ([], roll(1, 1), "phase"),
        ([], END, "phase"),
        ([draw("red")], capture("red", "pig"), "false-start"),
        ([draw("red"), roll(1, 1)], roll(2, 2), "second-roll"),
        ([draw("red"), roll(1, 1)], draw("blue"), "phase"),
    ],
)
def test_fouls_of_order(match, before, line, foul):
    assert foul_of(play(match, *before), line) == foul


def test_the_last_rounds_penalty_is_paid_before_the_score(match):
    match = won(won(won(won(match, "red"), "red"), "red"), "blue")
    for _ in range(19):
        match = missed(match)
    match = round_of(match, ("hen", 6, 6), (1, 1), capture("red", "dog"))
    assert not match.over
    match = play(match, forfeit("red", "pig", 1, 1))
    assert (match.result.scores["red"], match.result.winners) == (2, ("red",))
    assert foul_of(match, draw("red")) == "over"


def tied(match):
    match = won(won(match, "red"), "blue")
    for _ in range(22):
        match = missed(match)
    return match


def test_a_tie_break_names_the_winner_and_keeps_the_scores(match):
    match = play(tied(match), draw("green"))
    assert match.prompt.players == ("green",)
    match = play(match, roll(3, 1) | {"player": "red"})
    assert foul_of(match, capture("green", "pig")) == "not-tied"
    result = play(match, capture("blue", "pig"), END).result
    assert (result.scores, result.winners) == ({"red": 1, "blue": 1, "green": 0}, ("blue",))


def test_with_no_card_to_draw_the_tied_players_just_roll(match):
    match = missed(missed(tied(match)))
    assert foul_of(match, draw("red")) == "phase"
    assert play(match, roll(6, 1), capture("red", "hen"), END).result.winners == ("red",)


def test_a_box_names_its_own_animals():
    match = start("reflex-capture", animals=["Goat", "b", "c", "d", "e", "f"])
    assert round_of(match, (" GOAT", 1, 1), (1, 1), capture("red", "goat")).result.scores["red"]


def test_any_face_may_come_back_from_a_pile_that_the_host_corrected(match):
    match = play(match, {"do": "set-cards", "player": "red", "cards": 2})
    match = round_of(match, ("pig", 1, 1), (2, 2), capture("red", "cow"))
    assert play(match, forfeit("red", "dog", 4, 4)).result.scores["red"] == 1


def set_cards(player, cards):
    return {"do": "set-cards", "player": player, "cards": cards}


def test_a_miscount_that_made_a_tie_is_corrected_in_the_main_game(match):
    result = play(tied(match), set_cards("red", 2)).result
    assert (result.scores, result.winners) == ({"red": 2, "blue": 1, "green": 0}, ("red",))
    assert result.remark is None


def test_a_player_outside_the_tie_break_is_corrected_into_it_or_past_it(match):
    match = play(tied(match), draw("red"))
    assert play(match, set_cards("green", 1)).position.racers == ("red", "blue", "green")
    assert play(match, set_cards("green", 3)).result.winners == ("green",)


def test_the_first_releases_correction_in_a_tie_break_keeps_its_outcome(match):
    match = tied(match)
    stored = match.as_it_was_played(records.parse_action(set_cards("red", 2), match))
    result = match.apply(stored).result
    assert isinstance(stored, AsEarlier)
    assert (result.scores, result.winners) == ({"red": 1, "blue": 1, "green": 0}, ("red",))


def test_an_early_draw_in_a_record_owes_nothing_unless_it_says_so(match):
    match = round_of(won(match, "red"), ("cow", 2, 2), (6, 6), capture("red", "dog"))
    for extra, owed in (({}, {}), ({"owing": True}, {"red": 1})):
        assert (
            play(match, {"do": "overrule", "action": draw("green") | extra}).position.owed == owed
        )


def test_the_end_of_a_round_says_what_to_do_and_a_capture_says_nothing(match):
    match = play(won(match, "red"), draw("blue", "cow", 2, 2), roll(2, 2), capture("red", "dog"))
    told = []
    for line in (capture("green", "cow"), END):
        action = records.parse_action(line, match)
        told.append([*map(str, match.consequences(action, match := match.apply(action)))])
    assert told == [
        [],
        ["green takes 1 card: cow.", "red was wrong to take the dog, and puts back 1 card."],
    ]


def test_a_score_file_names_the_winner_of_the_tie_break(match):
    table = {"players": {"red": {"cards": 9}, "blue": {"cards": 9}, "green": {"cards": 2}}}
    result = match.game.score(table | {"tie_break": " Blue"})
    assert (result.scores["blue"], result.winners) == (9, ("blue",))
    for wrong in ("green", "nobody"):
        with pytest.raises(BadInput, match=wrong):
            match.game.score(table | {"tie_break": wrong})


def test_a_count_with_no_card_at_all_is_doubted(match):
    doubts = [
        match.game.doubt(match.position, {"players": {"a": {"cards": n}, "b": {}}}) for n in (0, 1)
    ]
    assert [bool(doubt) for doubt in doubts] == [True, False]


def test_the_guide_takes_over_in_mid_round_and_stops_after_the_last_card(match):
    match = play(match, draw("red"), roll(1, 1), {"do": "depth", "depth": "guide"})
    assert "Everyone: grab" in str(match.prompt.hint)
    match = play(match, *[{"do": "next"}] * 23)
    assert (str(match.prompt.phase), match.prompt.players) == ("Last card", ("green",))
    assert play(match, {"do": "next"}).forms() == ()


@pytest.mark.slow
@given(st.integers(0, 10**6))
def test_random_games_with_random_corrections_keep_every_invariant(seed):
    rng = random.Random(seed)
    header = records.parse_header(
        {"game": "reflex-capture", "players": [*"abcd"[: rng.randint(2, 4)]]}
    )
    match, actions = header.start(), []
    for _ in range(250):
        before, corrects = match.position, match.over or rng.random() < 0.15
        forms = match.game.correction_forms(before) if corrects else match.forms()
        line = filled(rng.choice(forms), rng)
        if line["do"].startswith("set-") and "cards" in line:
            line["cards"] %= 3  # so that ends and ties are common
        if before.phase == "forfeit" and rng.random() < 0.2:
            line, corrects = {"do": "overrule", "action": draw(before.farmer)}, False
        action = match.dealt(records.parse_action(line, match), None)
        if foul := match.check(action):
            assert not corrects, foul
            continue
        told = match.consequences(action, match := match.apply(action))
        assert all(map(str, (*told, match.tell(action), match.prompt.text)))
        actions.append(action)
        after, result = match.position, match.result
        assert all(0 < n <= len(after.forfeitable(p)) for p, n in after.owed.items())
        assert (after.dice is not None) == (after.phase == "capture")
        assert not after.held or after.phase == "capture"
        assert {*after.held.values()} <= {*after.racers}
        assert after.phase != "draw" or after.deck
        assert after.phase != "forfeit" or after.owed
        assert after.main_scores is None or len(after.racers) > 1
        assert len(result.winners) == match.over and {*result.winners} <= {*leaders(result.scores)}
        played_out = after.phase not in ("roll", "capture", "forfeit") and not after.deck
        assert not played_out or match.over
        if line["do"] == "set-cards":
            who = action.player
            assert line["cards"] in (result.scores[who], after.counts.get(who))
    assert records.replay(records.write(header, actions)) == (match, [])
