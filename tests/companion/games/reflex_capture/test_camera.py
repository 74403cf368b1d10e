"""The capture game from hand-built sightings, with and without a board."""

from itertools import count

import pytest
from msgspec.structs import replace

from companion.engine.costs import FOUL, MARGIN
from companion.games.reflex_capture.rules.actions import NAMES, Card, EndRound
from tests.companion.captures.race import Race
from tests.support import start
from vision.sighting import Die, Face, Sighting, Throw, Token


class Circle(Race):
    """A camera above the race, which nobody taps."""

    def __init__(self, judge="grab-first"):
        super().__init__(judge)
        self.table.undo()
        self.ids, self.faces, self.dice = count(1), {}, ()
        self.animals = {animal: self.token(animal, "circle") for animal in NAMES}
        self.look()

    def token(self, kind, zone, sure=True, beside=None):
        number = next(self.ids)
        return Token(number, kind, zone, 100.0 * number, 0, 60, sure, beside)

    def look(self, lasting=0.6):
        since = self.now
        for seconds in (0.2, lasting):
            self.wait(seconds)
            faces = tuple(self.faces.values())
            tokens = (*self.animals.values(), *(face.token for face in faces))
            self.show(Sighting(self.now, since, tokens, faces=faces, dice=self.dice))

    def show(self, seen):
        self.referee.camera_feed.relay.see(self.table, seen)
        self.wait(0.1)

    def lay(self, animal, white, black, doubt=None):
        token = self.token(f"{animal} card", "circle", doubt != "animal")
        self.faces[animal] = Face(token, dice(white, black, doubt != "white", y=100))
        self.look()

    def throw(self, white, black, sure=True):
        self.dice = dice(white, black, sure)
        self.show(Throw(self.dice, self.now))
        self.wait(0.3)

    def take(self, animal, player, beside=None):
        self.animals[animal] = self.token(animal, player, beside=beside)
        self.look()

    def clear(self, *cards):
        for card in cards:
            del self.faces[card]
        self.animals = {animal: self.token(animal, "circle") for animal in NAMES}
        self.look()

    @property
    def position(self):
        return self.table.match.position

    @property
    def quiet(self):
        return not (self.table.call or self.table.questions)


def dice(white, black, sure=True, y=0):
    return Die(white, "white", (0, y, 20, 20), sure), Die(black, "black", (40, y, 20, 20), True)


@pytest.fixture
def circle():
    circle = Circle()
    yield circle
    circle.referee.close()


@pytest.fixture
def rolled(circle):
    circle.lay("pig", 3, 5)
    circle.throw(3, 1)
    return circle


@pytest.fixture
def owing(rolled):
    """Blue has won the pig, and has since taken a wrong animal."""
    rolled.take("pig", "blue")
    rolled.clear("pig")
    rolled.lay("hen", 2, 2)
    rolled.throw(6, 6)
    rolled.take("cat", "blue")
    rolled.clear()
    return rolled


def test_a_round_needs_no_pads_and_no_taps(rolled):
    rolled.take("pig", "blue")
    rolled.clear("pig")
    rolled.lay("hen", 2, 2)
    assert rolled.position.piles["blue"] == (Card("pig", 3, 5),)
    assert (rolled.position.circle, rolled.quiet) == ((Card("hen", 2, 2),), True)


def test_dice_that_hands_scatter_are_no_second_roll(rolled):
    rolled.throw(6, 6)
    rolled.take("pig", "blue")
    assert (rolled.position.dice, rolled.quiet) == ((3, 1), True)


def test_a_throw_that_was_missed_is_read_from_the_dice_as_they_lie(rolled):
    rolled.look(2)
    rolled.lay("hen", 6, 6)
    rolled.dice = tuple(replace(die, box=(500, 500, 30, 30)) for die in dice(2, 4))
    rolled.look(2)
    assert (rolled.position.dice, rolled.quiet) == ((2, 4), True)


def test_a_doubtful_thing_is_not_taken_for_an_animal_that_may_be_in_a_hand(rolled):
    del rolled.animals["pig"]
    tokens = (*rolled.animals.values(), rolled.token("pig", "red", sure=False))
    rolled.show(Sighting(rolled.now, rolled.now, tokens, frozenset({"circle"})))
    assert rolled.position.held == {}


def test_a_doubtful_roll_is_asked_about_and_a_grab_meanwhile_counts(circle):
    circle.lay("pig", 3, 5)
    circle.throw(3, 1, sure=False)
    circle.take("pig", "blue")
    circle.answer("Yes")
    circle.look()
    assert (circle.position.dice, circle.held) == ((3, 1), {"pig": "blue"})


def test_a_penalty_card_is_seen_to_come_back(owing):
    owing.lay("pig", 3, 5)
    assert (owing.position.counts["blue"], owing.position.phase, owing.quiet) == (0, "draw", True)


def test_a_half_read_card_that_fits_the_penalty_pays_it(owing):
    owing.table.act(EndRound())
    token = owing.token("pig card", "circle", sure=False)
    owing.faces["pig"] = Face(token, dice(3, 5, y=100)[1:])
    owing.look(2)
    assert owing.quiet
    assert (owing.position.owed, owing.position.counts["blue"]) == ({}, 0)


def test_a_draw_before_the_penalty_is_called_and_cleared_once_paid(owing):
    owing.lay("dog", 1, 4)
    owing.look(2)
    assert owing.table.call.foul.rule == "reflex-capture.penalty-unpaid"
    owing.lay("pig", 3, 5)
    assert (owing.position.phase, owing.quiet) == ("roll", True)


def test_a_grab_before_the_roll_is_called(owing):
    owing.lay("pig", 3, 5)
    owing.lay("dog", 1, 4)
    owing.take("dog", "green")
    owing.look(2)
    assert owing.table.call.foul.rule == "reflex-capture.false-start"


def test_an_animal_between_two_players_is_asked_about(rolled):
    rolled.take("pig", "red", beside="blue")
    rolled.look(4)
    rolled.answer("blue captured the pig")
    assert rolled.held == {"pig": "blue"}


def test_a_buzzer_settles_an_animal_between_two_players(rolled):
    rolled.say("BUZZ 2 1000000", "BUZZ 1 1020000", then=0.2)
    rolled.take("pig", "red", beside="blue")
    assert (rolled.held, rolled.quiet) == ({"pig": "blue"}, True)


def test_pads_and_buzzers_outrank_where_the_animal_ends_up(rolled):
    rolled.say("PAD 1 UP 1000000", "BUZZ 2 1100000", "BUZZ 1 1120000", then=0.2)
    rolled.take("pig", "red")
    rolled.look(2)
    assert (rolled.held, rolled.table.call.foul.players) == ({"pig": "blue"}, ("red", "blue"))


def test_the_camera_settles_two_animals_in_the_air(rolled):
    rolled.say("PAD 1 UP 1000000", "PAD 3 UP 1010000", "BUZZ 1 1100000", "BUZZ 2 1120000")
    rolled.take("pig", "blue")
    rolled.take("hen", "red")
    rolled.look(5)
    assert (rolled.held, rolled.quiet) == ({"pig": "blue", "hen": "red"}, True)


@pytest.mark.parametrize(("read", "doubt"), [(("cow", 3, 5), "animal"), (("pig", 2, 5), "white")])
def test_a_doubtful_card_is_settled_by_who_takes_it(circle, read, doubt):
    circle.lay(*read, doubt)
    circle.throw(3, 1)
    circle.take("pig", "blue")
    circle.clear(read[0])
    circle.lay("hen", 2, 2)
    assert (circle.position.piles["blue"], circle.quiet) == ((Card("pig", 3, 5),), True)


def test_a_doubtful_card_is_asked_about_when_a_score_hangs_on_it(circle):
    circle.lay("cow", 3, 5, "animal")
    circle.throw(3, 1)
    circle.take("pig", "blue")
    circle.take("cow", "red")
    circle.clear("cow")
    circle.lay("hen", 2, 2)
    circle.look(4)
    circle.answer("The card was cow, white 3, black 5")
    circle.look()
    assert (circle.position.counts, circle.quiet) == ({"red": 1, "blue": 0, "green": 0}, True)


def test_an_animal_that_stood_under_a_hand_is_trusted_over_its_misread_double(circle):
    circle.animals["dog"] = circle.token("cat", "circle")
    circle.wait(0.2)
    circle.show(
        Sighting(circle.now, circle.now, (*circle.animals.values(),), frozenset({"circle"}))
    )
    circle.look()
    circle.lay("cat", 3, 5)
    circle.throw(3, 1)
    circle.take("cat", circle.position.players[0])
    assert [*circle.position.held] == ["cat"]


def test_a_capture_is_taken_back_if_its_animal_never_left_the_circle(rolled):
    rolled.animals["dog"] = rolled.token("pig", "red")
    rolled.show(
        Sighting(rolled.now, rolled.now, (*rolled.animals.values(),), frozenset({"circle"}))
    )
    assert rolled.position.held == {"pig": "red"}
    rolled.look()
    assert rolled.position.held == {"dog": "red"}


def test_a_second_card_with_the_same_face_is_drawn_once(rolled):
    rolled.look()
    rolled.faces["first"] = rolled.faces["pig"]
    rolled.lay("pig", 3, 5)
    assert (rolled.position.circle, rolled.position.phase) == ((Card("pig", 3, 5),) * 2, "roll")


def test_dice_that_are_scattered_after_a_late_answer_are_not_the_roll(rolled):
    rolled.clear("pig")
    rolled.lay("hen", 2, 2)
    rolled.look(2)
    rolled.throw(2, 4)
    rolled.table.answer([0])
    rolled.show(
        Sighting(
            rolled.now,
            rolled.now,
            (*rolled.animals.values(),),
            frozenset({"circle"}),
            (*rolled.faces.values(),),
        )
    )
    rolled.throw(6, 6)
    rolled.look()
    assert rolled.position.dice == (2, 4)


def test_a_doubtful_thing_in_front_of_a_player_is_not_the_animal_that_is_in_a_hand(rolled):
    rolled.animals["crumb"] = rolled.token("hen", rolled.position.players[0], sure=False)
    rolled.look()
    del rolled.animals["dog"]
    rolled.look(5)
    assert (rolled.position.held, rolled.quiet) == ({}, True)


def test_no_foul_is_explained_away_by_a_second_sheep():
    match = start("reflex-capture", ("red", "blue"))
    model = match.game.camera_model
    animals = [Token(n, kind, "circle", 100.0 * n, 0, 60, True) for n, kind in enumerate(NAMES)]

    def misfit(*more):
        return model.misfit(match.position, model.blank, Sighting(1, 0, (*animals, *more)))

    assert misfit() == misfit(Token(9, "", "red", 0, 500, 100, False)) == 0
    assert misfit(Token(9, "sheep", "red", 0, 500, 100, True)) > FOUL + MARGIN
