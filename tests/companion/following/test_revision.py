"""The margin, the fresh look and revisions, on a game that has no camera code to speak of."""

import threading

import pytest

from companion.engine.actions import Overrule
from companion.following.video import follow
from companion.play.tables import Tables
from companion.storage import records
from tests.companion.following.orchard import HEADER, Lay, Orchard, Take, Whistle


def reloaded(stall):
    return Tables(stall.journal).get(stall.table.id)


def lay(stall, *fruits):
    for fruit in fruits:
        stall.put(fruit, "stall")
        stall.wait(1)


def misread_for_good(stall):
    """A pear is recorded as an apple, and no further look at it knows better."""
    stall.stubborn = True
    stall.put("pear", "stall", read_as="apple")
    stall.wait(1)
    assert stall.table.actions()[-1] == Lay("apple")
    stall.stubborn = False


def test_a_plain_move_is_recorded_from_its_first_picture(stall):
    stall.put("pear", "stall")
    stall.wait(0.25)
    assert stall.table.actions() == [Lay("pear")]


def test_a_lifted_piece_is_waited_for(stall):
    lay(stall, "pear", "plum", "plum", "plum")
    stall.lift("pear")
    stall.wait(5)
    assert stall.quiet and len(stall.table.actions()) == 4


def test_a_doubtful_piece_is_looked_at_again_and_nobody_is_asked(stall):
    stall.put("pear", "stall", read_as="apple", sure=False)
    stall.wait(0.25)
    assert stall.table.actions() == []
    stall.wait(5)
    assert stall.quiet and stall.table.actions() == [Lay("pear")]


def test_a_doubt_that_outlasts_the_looks_is_asked_about_once(stall):
    stall.stubborn = True
    stall.put("pear", "stall", read_as="apple", sure=False)
    stall.wait(5)
    (question,) = stall.table.questions
    labels = [str(answer.label) for answer in question.rows[0].answers]
    assert labels[0] == "Lay apple"
    stall.table.answer([labels.index("Lay pear")])
    stall.wait(1)
    stall.take("pear", "ann")
    stall.wait(8)
    assert stall.quiet and stall.table.actions() == [Lay("pear"), Take("ann", "pear")]


def test_a_second_look_mends_the_record_and_the_journal(stall):
    stall.put("pear", "stall", read_as="apple")
    stall.wait(0.25)
    stall.table.act(Whistle("bob"), reaction=0.5)
    assert stall.table.actions() == [Lay("apple"), Whistle("bob")]
    stall.wait(2)
    assert not stall.table.questions and "Lay pear" in str(stall.table.notice)
    for table in (stall.table, reloaded(stall)):
        assert (table.actions(), table.undos) == ([Lay("pear"), Whistle("bob")], 0)
        assert table.entries[-1].reaction == 0.5
    stall.table.undo()
    assert reloaded(stall).actions() == stall.table.actions() == [Lay("pear")]


def test_a_revision_that_changes_the_score_is_asked_about_once(stall):
    misread_for_good(stall)
    stall.take("pear", "ann")
    stall.wait(8)
    (question,) = stall.table.questions
    assert "Take pear" in str(question.text) and not stall.table.call
    stall.table.answer([0])
    stall.wait(8)
    assert stall.quiet and stall.table.actions() == [Lay("pear"), Take("ann", "pear")]


def test_the_question_about_a_revision_outlasts_a_restart(stall):
    misread_for_good(stall)
    stall.take("pear", "ann")
    stall.wait(8)
    table = reloaded(stall)
    table.answer([0])
    assert table.actions() == reloaded(stall).actions() == [Lay("pear"), Take("ann", "pear")]


def test_a_revision_that_is_turned_down_is_not_offered_again(stall):
    misread_for_good(stall)
    stall.take("pear", "ann")
    stall.wait(8)
    before = stall.table.actions()
    stall.table.answer([1])
    stall.wait(12)
    assert stall.table.actions() == before and not stall.table.questions


def test_a_revision_is_asked_about_again_if_a_tap_takes_its_question_away(stall):
    misread_for_good(stall)
    stall.take("pear", "ann")
    stall.wait(8)
    stall.table.act(Whistle("bob"))
    stall.wait(1)
    stall.table.answer([0])
    assert stall.table.actions() == [Lay("pear"), Take("ann", "pear"), Whistle("bob")]


def test_a_revision_that_would_give_a_secret_away_waits(stall, monkeypatch):
    def without_secrets(game, position, actions):
        return [Lay("") if isinstance(action, Lay) else action for action in actions]

    monkeypatch.setattr(Orchard, "without_secrets", without_secrets)
    stall.put("pear", "stall", read_as="apple")
    stall.wait(4)
    assert stall.quiet and stall.table.actions() == [Lay("apple")]


def test_a_secret_is_mended_in_silence_if_no_screen_would_show_it(stall, monkeypatch):
    monkeypatch.setattr(Orchard, "without_secrets", lambda _, at, actions: [Lay("")] * len(actions))
    monkeypatch.setattr(Orchard, "view", lambda _, position, seat: len(position.fruit))
    stall.put("pear", "stall", read_as="apple")
    stall.wait(3)
    assert stall.quiet and stall.table.actions() == [Lay("pear")]


def test_nobody_is_accused_before_a_fresh_look(stall):
    lay(stall, "pear")
    stall.take("pear", "bob")
    stall.wait(2)
    assert stall.table.call.foul.rule == "orchard.turn"
    looked = {place for seen in stall.sightings[-8:] for place in seen.looked}
    (taken,), (lay_at,) = stall.tokens, stall.sightings[-9].tokens
    assert looked == {(taken.x, taken.y), (lay_at.x, lay_at.y)}


def test_the_search_leaves_the_table_free_and_keeps_to_its_time(stall, monkeypatch):
    misread_for_good(stall)
    free, model = [], Orchard.camera_model

    def misfit(*arguments):
        def take_the_lock():
            free.append(stall.table.lock.acquire(blocking=False))
            stall.table.lock.release()

        other = threading.Thread(target=take_the_lock)
        other.start()
        other.join()
        return type(model).misfit(model, *arguments)

    monkeypatch.setattr(model, "misfit", misfit)
    stall.relay.search_seconds = -1.0
    stall.take("pear", "ann")
    stall.wait(8)
    assert free and all(free)
    assert not any("misread" in str(question.text) for question in stall.table.questions)


@pytest.mark.parametrize("put_right", [False, True])
def test_in_footage_a_standing_foul_does_not_hide_the_next(stall, put_right):
    lay(stall, "apple", "pear", "plum")
    stall.take("apple", "bob")
    stall.wait(3)
    if put_right:
        stall.lift("apple", "bob")
        stall.put("apple", "stall")
        stall.wait(3)
    stall.take("pear", "bob")
    stall.wait(3)
    watched = follow(records.parse_header(HEADER), stall.sightings)
    assert [called.foul.players for called in watched.fouls] == [("bob",), ("bob",)]
    standing = [] if put_right else [Overrule(Take("bob", "apple"))]
    assert watched.table.actions()[3:] == standing
