import pytest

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
