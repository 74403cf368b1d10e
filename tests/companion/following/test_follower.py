"""UFO Farmer from scripted sightings, through the real explainer and a real table."""

from itertools import count

import pytest

from companion.following.follower import Follower
from companion.rules import records
from companion.rules.actions import as_json
from companion.rules.ufo_farmer.pieces import starting_animals
from vision.sighting import Sighting, Token

PLAYERS = ("red", "blue", "green")
HAULS = {"red": "cow cow cow", "blue": "horse sheep wolf", "green": "rabbit rabbit horse"}


class Top:
    """A table top, and a perfect camera above it."""

    def __init__(self, referee):
        header = records.parse_header({"game": "ufo-farmer", "players": PLAYERS})
        self.table = referee.tables.start(header)
        self.follower = Follower(self.table, self.table.match.game.eyes)
        self.ids, self.seconds, self.tokens, self.under = count(), 0.0, [], {}
        for kind in starting_animals(3).elements():
            self.put(kind, "field")
        for player in PLAYERS * 3:
            self.put("ship", player)
        self.look()

    def put(self, kind, zone, x=None, sure=True):
        number = next(self.ids)
        self.tokens.append(Token(number, kind, zone, x or 100.0 * (number + 1), 0, 40, sure))
        return self.tokens[-1]

    def lift(self, kind, zone):
        token = next(t for t in self.tokens if (t.kind, t.zone) == (kind, zone))
        self.tokens.remove(token)
        return token

    def cover(self, player, kind):
        self.lift("ship", player)
        animal = self.lift(kind, "field")
        self.under[self.put("ship", "field", animal.x)] = animal

    def uncover(self, player):
        ship, animal = self.under.popitem()
        self.tokens.remove(ship)
        self.tokens.append(animal)
        self.put("ship", player)

    def capture(self, player, kind):
        ship = next(ship for ship, animal in self.under.items() if animal.kind == kind)
        del self.under[ship]
        self.tokens.remove(ship)
        self.put("ship", player)

    def move(self, kinds, source, target):
        for kind in kinds.split():
            if source:
                self.lift(kind, source)
            self.put(kind, target)

    def look(self, lasting=0.3, hidden=()):
        self.since = self.seconds
        self.keep_looking(0.1, hidden)
        self.keep_looking(lasting, hidden)

    def keep_looking(self, seconds, hidden=()):
        self.seconds += seconds
        tokens = tuple(token for token in self.tokens if token.zone not in hidden)
        self.follower.see(Sighting(self.seconds, self.since, tokens, frozenset(hidden)))

    def each(self, step, look=True):
        for n in range(3):
            for player, haul in HAULS.items():
                step(player, haul.split()[n])
                if look:
                    self.look()

    @property
    def lines(self):
        return [as_json(entry.action) for entry in self.table.entries]

    @property
    def quiet(self):
        return not (self.table.call or self.table.questions or self.table.notice)


@pytest.fixture
def top(referee):
    return Top(referee)


@pytest.fixture
def captured(top):
    top.each(top.cover)
    top.each(top.capture)
    return top


def test_a_whole_round_needs_no_tap(captured):
    for player, kept, back in (
        ("red", "cow cow", "cow"),
        ("blue", "sheep", "horse wolf"),
        ("green", "", HAULS["green"]),
    ):
        captured.move(HAULS[player], None, player)
        captured.look(9)
        captured.move(kept, player, f"{player}/base")
        captured.look(9)
        captured.move(back, player, "field")
        captured.look(9)
        assert captured.quiet
    assert captured.table.match.result.scores == {"red": 2, "blue": 1, "green": 0}
    assert captured.table.match.prompt.players == ("blue",)
    assert captured.lines[0] == {"do": "cover", "player": "red", "ship": 1, "animal": "cow"}


def test_two_moves_between_pictures_are_both_found_in_legal_order(top):
    top.cover("blue", "horse")
    top.cover("red", "cow")
    top.look()
    assert [line["player"] for line in top.lines] == ["red", "blue"]
    assert {line["animal"] for line in top.lines} == {"cow", "horse"}


def test_captures_that_could_be_either_way_round_never_ground_a_foul(top):
    top.each(top.cover, look=False)
    top.look()
    top.each(top.capture, look=False)
    top.look()
    top.move(HAULS["red"], None, "red")
    top.look(9)
    assert top.quiet
    assert top.lines[-1] == {"do": "reveal", "player": "red", "animals": ["cow"] * 3}


def test_a_hidden_zone_is_not_an_empty_one(top):
    top.cover("red", "cow")
    top.look()
    top.look(30, hidden=["field"])
    top.look(30, hidden=["blue", "red/base"])
    assert (len(top.lines), top.quiet) == (1, True)


def test_a_ship_in_the_air_is_a_half_finished_move(top):
    top.lift("ship", "green")
    top.look(30)
    assert (top.lines, top.quiet) == ([], True)


def test_a_move_out_of_turn_is_called_once_it_has_lasted_and_cleared_once_put_right(top):
    top.cover("blue", "cow")
    top.look(0.3)
    assert top.quiet
    top.keep_looking(2)
    foul = top.table.call.foul
    assert (foul.rule, foul.players) == ("ufo-farmer.turn", ("blue",))
    assert "red" in str(foul.fix) and "cow" not in str(foul.message)
    top.uncover("blue")
    top.look()
    assert (top.lines, top.quiet) == ([], True)


def test_keeping_too_many_is_called(captured):
    captured.move(HAULS["red"], None, "red")
    captured.look()
    captured.move(HAULS["red"], "red", "red/base")
    captured.look(2)
    assert captured.table.call.foul.rule == "ufo-farmer.too-many"
    captured.move("cow", "red/base", "field")
    captured.look()
    assert (captured.quiet, captured.table.match.result.scores["red"]) == (True, 2)


def test_a_doubtful_sighting_waits_then_asks_one_question(top):
    top.each(top.cover, look=False)
    top.look()
    top.each(top.capture, look=False)
    top.look()
    top.move("cow cow", None, "red")
    top.put("sheep", "red", sure=False)
    top.look(0.3)
    assert top.quiet
    top.keep_looking(2)
    top.keep_looking(2)
    (question,) = top.table.questions
    labels = [str(answer.label) for answer in question.rows[0].answers]
    top.table.answer([labels.index("red revealed cow, cow and cow")])
    top.keep_looking(5)
    assert (top.lines[-1]["animals"], top.quiet) == (["cow"] * 3, True)


def test_the_camera_doubts_itself_before_it_accuses_a_reveal(captured):
    captured.move("cow cow horse", None, "red")
    captured.look(5)
    assert captured.table.call is None and captured.table.questions


def test_a_missed_reveal_is_inferred_from_the_prize(captured):
    captured.move("cow cow", None, "red/base")
    captured.move("cow", None, "field")
    captured.look()
    assert [line["do"] for line in captured.lines[-2:]] == ["reveal", "keep"]


def test_a_missed_reveal_of_unknown_ships_is_inferred_from_what_came_back(top):
    top.each(top.cover, look=False)
    top.look()
    top.each(top.capture, look=False)
    top.look()
    top.move("cow cow", None, "red/base")
    top.move("cow", None, "field")
    top.look()
    assert (top.lines[-2]["animals"], top.lines[-1]["do"]) == (["cow"] * 3, "keep")


def test_players_may_all_lift_their_ships_at_once(captured):
    for player, haul in HAULS.items():
        captured.move(haul, None, player)
    captured.look(5)
    captured.move("horse", "blue", "blue/base")
    captured.move("sheep wolf", "blue", "field")
    captured.look(5)
    assert captured.quiet
    captured.move("cow cow", "red", "red/base")
    captured.move("cow", "red", "field")
    captured.look()
    assert captured.table.match.result.scores == {"red": 2, "blue": 1, "green": 0}


def test_an_undone_reading_is_not_applied_again_from_the_same_picture(top):
    top.cover("red", "cow")
    top.look()
    top.table.undo()
    top.keep_looking(5)
    assert top.lines == []


def test_putting_the_table_back_offers_an_undo(top):
    top.cover("red", "cow")
    top.look()
    top.uncover("red")
    top.look(2)
    assert top.table.call is None
    top.table.answer([0])
    assert top.lines == []


def test_a_fresh_follower_takes_up_a_round_in_the_middle(top):
    top.each(top.cover)
    top.follower = Follower(top.table, top.table.match.game.eyes)
    top.look()
    top.each(top.capture)
    top.move(HAULS["red"], None, "red")
    top.look(5)
    assert (top.lines[-1]["do"], top.quiet) == ("reveal", True)
