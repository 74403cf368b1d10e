"""Setting up is not playing, in any game."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from companion.engine.actions import as_json
from companion.following.relay import Relay
from companion.following.set_up import Start, has_begun
from companion.games.farms_race.rules.actions import Choose
from companion.games.farms_race.rules.pieces import SPECIES
from companion.games.ovni.simulator.art import piece
from companion.games.ufo_farmer.rules.actions import Cover
from companion.play.table import UNGUARDED
from companion.referee import Referee
from companion.simulator import untidy
from companion.simulator.casts import CASTS, NAMES
from companion.simulator.script import Beat
from companion.storage import records
from tests.companion.following.noisy import NoisyCamera
from tests.companion.following.top import Top
from tests.companion.following.trial import FRAME, Trial
from vision.sighting import Sighting

SET_UP_CHOICES = {"LayOut", "UseMap", "LeaveHands"}
MOVES = {"ufo-farmer": 10, "reflex-capture": 8, "ovni": 14, "farms-race": 14}


def script_of(game, players=3):
    return CASTS[game].script(NAMES[:players], 1, False, ())


def camera_of(script):
    return NoisyCamera(script.scene, script.match.game.camera_model.kinds, 0, noise=0)


def last_game(script):
    played = script_of(script.header["game"], len(script.match.players))
    list(played.play())
    return played.scene.things


def first_moves(script, mess=None):
    before = () if mess is None else untidy.laying_out(script, mess)
    trial, moves = Trial(script, camera_of(script)), MOVES[script.header["game"]]
    return trial.run(lambda _: len(trial.table.entries) >= moves, before)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mess", "players"), [(untidy.leftovers, 3), (untidy.tipped_out, 4), (last_game, 2)]
)
@pytest.mark.parametrize("game", CASTS)
def test_an_untidy_set_up_leaves_the_same_record_as_a_tidy_one(game, mess, players):
    script = script_of(game, players)
    trial, tidy = first_moves(script, mess(script)), first_moves(script_of(game, players))
    assert {type(action).__name__ for action in trial.set_up} <= SET_UP_CHOICES
    assert (trial.counts["false"], trial.counts["questions"]) == (0, 0)
    assert trial.table.match.position == tidy.table.match.position
    assert len(trial.table.entries) >= MOVES[game] and has_begun(trial.table)


class Room:
    """A referee in front of a script's table, with nobody to help it."""

    def __init__(self, referee, script, relay=None):
        self.referee, self.script, self.seconds = referee, script, 0.0
        self.table = referee.new_game(records.parse_header(script.header))
        self.relay, self._camera = relay or referee.camera_feed.relay, camera_of(script)

    def watch(self, beats):
        for beat in beats:
            self._camera.aim()
            tap = beat.tap and records.parse_action(beat.tap, self.table.match)
            if tap and not self.table.match.check(tap):  # or else the camera was first
                self.table.act(tap)
            for _ in range(round(beat.seconds / FRAME)):
                self.seconds += FRAME
                for seen in self._camera.see(self.seconds):
                    self.relay.see(self.table, seen)
                self.referee.desk.rule(self.table, float("inf"))

    def until(self, stage):
        """The script's beats, until its game has come to that stage and hands have left."""
        script = self.script
        for beat in script.play():
            yield beat
            if (
                beat.progress
                and script.match.game.camera_model.stage(script.match.position) == stage
            ):
                return

    @property
    def lacks(self):
        return "; ".join(map(str, self.relay.following(self.table).lacks))


def without(script, kind):
    thing = next(t for t in script.scene.things if t.kind.startswith(kind) and min(t.at) > 0)
    script.scene.things.remove(thing)
    return thing


@pytest.mark.parametrize(
    ("game", "kind", "words"),
    [
        ("ufo-farmer", "cow", "1 more cow on the field"),
        ("ufo-farmer", "ship", "3 ships side by side in front of red"),
        ("reflex-capture", "pig", "Into the circle: pig"),
        ("ovni", "ufo", "Add 1 × UFO of"),
        ("farms-race", "humans", "Put humans on every tile but the starts: 5 are bare."),
    ],
)
def test_what_is_missing_is_named_until_it_comes(referee, game, kind, words):
    room = Room(referee, script_of(game, 4 if game == "farms-race" else 3))
    thing = without(room.script, kind)
    room.watch([Beat(8)])
    assert words in room.lacks and not room.table.entries and not room.table.call
    room.script.scene.things.append(thing)
    room.watch([Beat(1)])
    assert words not in room.lacks and (has_begun(room.table) or room.table.entries)


@pytest.mark.parametrize("game", ["ufo-farmer", "reflex-capture"])
def test_moves_and_throws_at_a_table_that_lacks_a_piece_wait_for_the_host(referee, game):
    room = Room(referee, script_of(game))
    without(room.script, "wolf" if game == "ufo-farmer" else "hen")
    room.watch(room.until("playing"))
    room.watch([Beat(6)])
    assert not (room.table.entries or room.table.call or room.table.questions)
    room.relay.following(room.table).begin()
    room.watch([Beat(6)])
    (entry,) = room.table.entries
    assert type(entry.action) is type(room.script.actions[0]) and not room.table.call


def test_cards_that_are_tipped_out_after_the_animals_are_stood_up_are_no_draw(referee):
    room = Room(referee, script := script_of("reflex-capture"))
    room.watch([Beat(1)])
    heap = untidy.strewn(script.box()[-5:], script.scene.mats["dice"])
    script.scene.things += heap
    for card in heap:
        room.watch([Beat(3)])
        script.scene.things.remove(card)
    assert not room.table.entries
    room.watch(room.until("playing"))
    assert [entry.action for entry in room.table.entries] == script.actions


def test_dice_and_a_buzzer_do_nothing_while_the_last_games_tokens_lie_about(referee):
    room = Room(referee, script := script_of("farms-race"))
    old = [thing for thing in last_game(script) if thing.kind == "vp token"]
    script.scene.things += old
    room.watch(room.until("opening"))
    chosen = len(room.table.entries)
    assert room.table.match.position.turn.round == 1 and "VP token" in room.lacks
    dice = [thing for thing in script.box() if thing.kind == "wheat die"][:2]
    script.scene.things += untidy.strewn(dice, script.scene.mats["dice"])
    room.watch([Beat(3)])
    assert not room.relay.turns.watches(room.table)
    script.scene.things[:] = [thing for thing in script.scene.things if thing not in old]
    room.watch([Beat(3)])
    assert has_begun(room.table) and len(room.table.entries) == chosen and not room.table.call


def a_short_game(referee, game, turns):
    """The pieces as a game leaves them that was followed for so many turns, and then given up."""
    room = Room(referee, script := script_of(game, 4))
    for beat in script.play():
        room.watch([beat])
        ended = sum(type(action).__name__ == "EndTurn" for action in script.actions)
        if beat.progress and ended >= turns:
            break
    return script.scene.things


@pytest.mark.slow
@pytest.mark.parametrize(("turns", "restarted"), [(1, False), (4, False), (4, True)])
def test_the_last_games_herds_settle_nobody_while_they_are_cleared(referee, turns, restarted):
    old = [t for t in a_short_game(referee, "farms-race", turns) if t.kind.split()[0] in SPECIES]
    relay = Relay(referee.desk, lambda: 0) if restarted else None
    room = Room(referee, script := script_of("farms-race", 4), relay)
    script.scene.things += old
    room.watch([Beat(1)])
    assert "left over" in room.lacks
    for thing in sorted(old, key=lambda thing: "barn" in thing.kind):
        script.scene.things.remove(thing)
        room.watch([Beat(0.5)])
    assert {type(entry.action).__name__ for entry in room.table.entries} <= SET_UP_CHOICES
    room.watch(room.until("opening"))
    assert has_begun(room.table) and script.has_been(room.table.match)


@pytest.mark.slow
def test_the_last_games_aliens_are_no_starting_aliens(referee):
    things = a_short_game(referee, "ovni", 1)
    room = Room(referee, script := script_of("ovni", 4))
    left, top, right, bottom = script.scene.mats["red"]
    aliens = (thing for thing in things if thing.kind.startswith("alien "))
    old = [t for t in aliens if left < t.at[0] < right and top < t.at[1] < bottom][:2]
    script.scene.things += old
    room.watch([Beat(3)])
    assert "2 aliens" in room.lacks and "left over" in room.lacks and not room.table.entries
    script.scene.things[:] = [thing for thing in script.scene.things if thing not in old]
    room.watch(room.until("opening"))
    assert has_begun(room.table) and room.table.match.position.held == script.match.position.held


def test_the_same_starting_aliens_are_pointed_out_and_not_whistled(referee):
    room = Room(referee, script := script_of("ovni"))
    beats = script.play()
    while room.table.match.position.phase != "aliens":
        room.watch([next(beats)])
    pilot = next(thing for thing in script.box() if thing.kind == "alien pilot")
    for player in ("red", "blue"):
        left, top, right, bottom = script.scene.mats[player]
        count = 2 + room.table.match.position.has(player, "three-aliens")
        script.scene.things += untidy.strewn([pilot] * count, (left, top + 150, right, bottom))
    room.watch([Beat(6)])
    assert "aliens" in room.lacks and room.table.call is None


@pytest.fixture
def laying(referee):
    """A table of UFO Farmer that is right, and that the camera has not seen yet."""
    return Top(referee, look=False)


def test_ships_left_over_from_teaching_cover_nothing(laying):
    top, laid = laying, laying.tokens
    top.tokens = []
    ships = [top.put("ship", "field") for _ in range(3)]
    top.look(5)
    top.tokens = [*ships, *(token for token in laid if token.kind != "ship")][:-5]
    top.look(5)
    assert (top.lines, top.quiet) == ([], True)
    assert "Ships in front of their players" in str(top.follower.lacks[1])
    top.tokens = laid
    top.look()
    top.cover("red", "cow")
    top.look()
    assert top.lines == [{"do": "cover", "player": "red", "ship": 1, "animal": "cow"}]


def test_spare_pieces_beside_the_zones_are_no_part_of_the_game(laying):
    top = laying
    for kind, beside in (("cow", "field"), ("ship", "red"), ("horse", "blue/base")):
        top.shift(top.put(kind, None), beside=beside)
    top.look(9)
    top.each(top.cover)
    top.each(top.capture)
    top.look(9)
    assert (len(top.lines), top.quiet) == (18, True)


def test_a_misread_animal_holds_the_game_only_until_a_legal_move(laying):
    top = laying
    top.shift(next(token for token in top.tokens if token.kind == "horse"), kind="sheep")
    top.look(9)
    assert not top.follower.begun and "1 more horse" in str(top.follower.lacks[0])
    top.cover("red", "cow")
    top.look()
    assert top.lines == [{"do": "cover", "player": "red", "ship": 1, "animal": "cow"}]


@pytest.mark.parametrize("begun", [False, True])
def test_a_doubtful_thing_on_the_field_at_the_start_is_no_foul(laying, begun):
    top = laying
    if begun:
        top.look()
    top.put("cow", "field", sure=False)
    top.look(9)
    assert not top.foul
    top.cover("red", "horse")
    top.look(9)
    assert (len(top.lines), top.foul) == (1, None)


def test_what_is_missing_gives_no_covered_animal_away(laying):
    top = laying
    top.lift("wolf", "field")
    top.look()
    for step in (top.cover, top.capture):
        top.each(step)
        said = " ".join(map(str, top.follower.lacks))
        assert "10 more animals" in said and "cow" not in said and top.lines == []


def test_a_game_under_way_is_never_held_again(tmp_path):
    with closing(Referee(tmp_path)) as referee:
        top = Top(referee)
        top.cover("red", "cow")
        top.look()
        top.table.undo()
    with closing(Referee(tmp_path)) as referee:
        top.table, top.relay = referee.tables.get(top.table.id), referee.camera_feed.relay
        top.look()
        assert top.follower.begun and [line["do"] for line in top.lines] == ["cover"]


def test_what_the_host_began_with_is_no_foul_after_a_restart(laying, referee):
    top = laying
    top.lift("wolf", "field")
    top.look()
    top.follower.begin()
    top.relay = Relay(referee.desk, referee.clock)
    top.look(9)
    assert top.follower.begun and top.quiet


def test_a_move_that_is_tapped_in_begins_the_game(laying, referee):
    laying.lift("wolf", "field")
    laying.look()
    referee.act(laying.table, Cover("red", 1), UNGUARDED)
    laying.look()
    laying.table.undo()
    assert has_begun(laying.table) and laying.follower.lacks == ()


@pytest.mark.parametrize("game", CASTS)
def test_a_video_may_start_early_in_round_one(referee, game):
    relay = Relay(referee.desk, referee.clock, Start(filmed=True))
    room = Room(referee, script_of(game), relay)
    taps = [beat.tap for beat in room.until("playing") if beat.tap]
    taps += [as_json(action) for action in room.script.actions if isinstance(action, Choose)]
    for tap in taps:
        room.watch([Beat(1), Beat(0, tap=tap)])
    room.watch([Beat(1)])
    assert has_begun(room.table) and not room.table.call
    assert room.table.match.game.camera_model.stage(room.table.match.position) == "playing"


def test_a_video_does_not_begin_at_a_position_that_laying_out_passes_through(laying, referee):
    top = laying
    top.relay = Relay(referee.desk, referee.clock, Start(filmed=True))
    top.relay.see(top.table, Sighting(0, 0))
    top.cover("red", "cow")
    top.look(2)
    top.uncover("red")
    top.look(2)
    assert top.follower.begun and top.lines == []


def test_a_video_begins_when_it_is_told_to_and_no_sooner(laying, referee):
    top = laying
    top.relay = Relay(referee.desk, referee.clock, Start(filmed=True, at=20))
    top.look()
    top.lift("wolf", "field")
    top.look(18)
    assert not top.follower.begun
    top.look(9)
    top.cover("red", "cow")
    top.look(9)
    assert (len(top.lines), top.quiet) == (1, True)


def test_a_zone_that_stays_hidden_is_named(top):
    top.look(3, hidden=["blue/base"])
    assert top.follower.unseen == ()
    top.look(6, hidden=["blue/base"])
    assert "The base of blue" in str(top.follower.unseen[0])
    top.look()
    assert top.follower.unseen == ()


@pytest.mark.parametrize(
    ("game", "zone"),
    [
        ("ufo-farmer", "red/base"),
        ("reflex-capture", "circle"),
        ("ovni", "area b"),
        ("farms-race", "attack"),
    ],
)
def test_a_piece_that_was_never_taught_is_pointed_out(referee, game, zone):
    room = Room(referee, script_of(game))
    room.watch(room.until("opening") if game in ("ovni", "farms-race") else ())
    room.watch([Beat(1)])
    follower = room.relay.following(room.table)
    seen, (left, top, _, _) = follower.seen, room.script.scene.mats[zone]
    thing = replace(seen.tokens[0], kind="", sure=False, zone=zone, x=left + 30, y=top + 30)
    later = Sighting(0, room.seconds, (*seen.tokens, thing), tiles=seen.tiles)
    for seconds in (1, 7):
        room.relay.see(room.table, replace(later, seconds=room.seconds + seconds))
        assert bool(follower.unseen) == (seconds == 7)
    assert str(follower.model.zones(NAMES[:3])[zone]) in str(follower.unseen[0])


@pytest.mark.parametrize(("found", "words"), [(1, "cannot read"), (0, "I see no new")])
def test_an_alien_card_that_cannot_be_read_is_said_to_be(referee, found, words):
    room = Room(referee, script := script_of("ovni"))
    room.watch(room.until("opening"))
    left, top, _, _ = script.scene.mats["area a"]
    script.scene.things += [piece("trio pilot pilot builder", (left + 60, top + 44), 0)] * found
    room.watch([Beat(21)])
    assert words in str(room.table.notice) and "area A" in str(room.table.notice)
