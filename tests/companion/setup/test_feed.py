"""Settings, zones and tasks, with cameras that are only pictures."""

import threading
from concurrent.futures import wait
from contextlib import closing
from functools import partial
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace

from basics.errors import BadInput
from calibration.checks import mask_of
from calibration.plane import WHOLE
from calibration.zones import Zones, middle
from companion.engine import art
from companion.engine.shapes import placed
from companion.games.registry import GAMES
from companion.referee import Referee
from companion.setup.calibrator import LENS_VIEWS
from companion.setup.layout import laid_out, slots_of
from companion.setup.settings import Saved
from companion.storage.journal import Journal
from tests.calibration.boards import CHESSBOARD, LENS, board_photos
from tests.calibration.rig import BUMPED, SIZE, VIEW, corner_tags, filmed, seen_at
from tests.companion.setup.plugged import FORMAT_1, TAGGED, plug, start
from tests.companion.setup.printed import ready_taught
from tests.support import until
from vision import worker
from vision.devices import Device
from vision.orders import Mended, Orders
from vision.pictures import to_jpeg
from vision.pieces import kept, storage
from vision.sighting import Sighting, Token


@pytest.fixture
def ufo(referee, monkeypatch):
    """A game of UFO Farmer, with the camera ready for it."""
    feed, table = referee.camera_feed, start(referee, "ufo-farmer")
    plug(feed)
    feed.calibrator.find_tags()
    feed.draw(table, Zones(feed.calibrator.draft(table.match).proposals[0]))
    monkeypatch.setattr(feed.sets, "known", lambda game: game.camera_model.kinds)
    return feed, table


def test_format_1_settings_open_whole_and_their_zones_stay_put_when_tags_are_added(tmp_path):
    with closing(Journal(tmp_path)) as journal:
        journal.set_setting("camera", FORMAT_1)
        assert Saved(journal).now.cameras == {"table": Device("2", "")}
    dice = FORMAT_1["zones"]["reflex-capture"]["dice"]
    with closing(Referee(tmp_path)) as referee:
        feed, table = referee.camera_feed, start(referee, "reflex-capture")
        plug(feed)
        task = feed._task("table")
        assert feed.lacks(table) is None and task.pieces is None
        assert task.zones.zones == {"dice": tuple(map(tuple, dice))}
        feed.calibrator.find_tags()
    with closing(Referee(tmp_path)) as referee:
        assert referee.camera_feed.calibrator.plane.tags
        assert np.allclose(referee.camera_feed._task("table").zones.zones["dice"], dice)


def test_newer_settings_are_refused_untouched(tmp_path):
    with closing(Journal(tmp_path)) as journal:
        journal.set_setting("camera", {"format": 4})
        with pytest.raises(BadInput, match="newer"):
            Saved(journal)
        assert journal.setting("camera", 4) == {"format": 4}


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_games_zones_are_laid_out_apart_for_any_number_of_players(game):
    for count in game.player_counts:
        names = [slot.stored for slot in slots_of(game, tuple("abcdefgh"[:count]))]
        for turns in (0, 1):
            layout = laid_out(names, turns)
            assert [*layout] == names
            assert all(Zones(layout).at(*middle(zone)) == n for n, zone in layout.items())


def test_zones_with_unknown_names_share_the_middle_and_seats_go_clockwise():
    layout = laid_out(["moat", "keep", *(f"seat {n}{part}" for n in "1234" for part in ("", "/x"))])
    masks = [mask_of(np.multiply(z, 0.99) + 0.005, np.zeros((999, 999))) for z in layout.values()]
    assert all(mask.mean() > 0.03 for mask in masks)
    assert not any((a & b).mean() > 0.001 for a, b in combinations(masks, 2))
    near, left, far, right = (middle(layout[f"seat {n}"]) for n in "1234")
    assert near[1] > 0.8 and left[0] < 0.2 and far[1] < 0.2 and right[0] > 0.8


def test_another_camera_is_not_used_with_the_old_ones_calibration(ufo):
    feed, table = ufo
    assert feed.lacks(table) is None and "red/base" in feed._task("table").zones.zones
    for other in ({"identity": "other"}, {"size": (800, 600)}):
        plug(feed, **other)
        assert "mark the table again" in str(feed.lacks(table))
        assert not feed._task("table").zones.zones
    plug(feed)
    assert feed.lacks(table) is None


def test_zones_are_kept_for_each_number_of_players(ufo, referee):
    feed, table = ufo
    before, three = feed.zones(table), start(referee, "ufo-farmer", ("a", "b", "c"))
    assert "where things go" in str(feed.lacks(three))
    feed.draw(three, Zones(feed.calibrator.draft(three.match).proposals[1]))
    assert feed.lacks(three) is None and feed.zones(table) == before


def test_dice_may_have_a_camera_of_their_own(referee):
    feed, table = referee.camera_feed, start(referee, "reflex-capture")
    plug(feed)
    feed.draw(table, Zones({"circle": VIEW}))
    plug(feed, "dice", "close-up")
    assert feed._task("dice").zones.zones == {"dice": WHOLE} and feed.lacks(table) is None
    assert "dice" not in feed._task("table").zones.zones


@pytest.fixture
def process(ufo, monkeypatch):
    """The camera's process, run in step. Returns the watchers that it has started so far."""
    feed, started = ufo[0], []

    def watcher(zones, pieces, readers):
        started.append(SimpleNamespace(zones=zones, relearned=(relearned := [])))
        idle = dict.fromkeys(("see", "look_again"), lambda *anything: ())
        return SimpleNamespace(zones=zones, relearn=relearned.append, **idle)

    monkeypatch.setattr(worker, "Watcher", watcher)
    monkeypatch.setattr(worker, "opened", lambda file: "pieces")
    work, seconds = (
        worker.Worker(SimpleNamespace(send=feed.calibrator.mend), "webcam"),
        iter(range(99)),
    )

    def see(picture):
        for _ in range(3):
            work._obey(Orders(feed._task("table"), False, False), picture, next(seconds))
            wait(filter(None, [work._starting]))
            assert [*work._seen(picture, 0)] == []
        return started

    return see


def test_a_bump_or_an_improved_set_does_not_lose_track_of_the_table(ufo, process):
    feed, plane = ufo[0], ufo[0].calibrator.plane
    process(TAGGED)
    feed.sets.improved += 1
    (watcher,) = process(filmed(corner_tags(), BUMPED))
    assert feed.calibrator.plane.corners != plane.corners and watcher.relearned == ["pieces"]
    assert len(process(filmed(corner_tags(), (*VIEW[2:], *VIEW[:2])))) == 2


def test_a_camera_that_was_moved_while_off_is_mended_before_anything_is_watched(ufo, process):
    feed, table = ufo
    (watcher,) = process(filmed(corner_tags(), BUMPED))
    assert np.allclose(
        watcher.zones.zones["field"], np.multiply(feed.zones(table)["field"][1], SIZE)
    )


def test_previews_go_on_during_the_first_look_at_a_table(ufo, monkeypatch):
    sent, looked = [], threading.Event()
    monkeypatch.setattr(worker, "_first_look", lambda *given: looked.wait())
    work = worker.Worker(SimpleNamespace(send=sent.append), "webcam")
    for seconds in range(3):
        work._obey(Orders(ufo[0]._task("table"), True, False), TAGGED, seconds)
    assert [shot.taken for shot in sent] == [0, 1, 2] and not work._starting.done()
    looked.set()


def test_a_mend_does_not_undo_corners_that_were_marked_meanwhile(ufo):
    calibrator, old = ufo[0].calibrator, ufo[0].calibrator.plane
    calibrator.mark(VIEW, 900)
    calibrator.mend(Mended(old, replace(old, corners=BUMPED)))
    assert calibrator.plane.corners == VIEW


def test_an_answer_improves_the_set_only_from_pieces_that_are_still_in_sight(ufo, monkeypatch):
    (feed, table), lessons = ufo, []
    monkeypatch.setattr(feed.sets, "improve", lambda game, picture, labels: lessons.extend(labels))
    cow, covered, hidden = (
        Token(n, "cow", zone, 200.0 * n, 300, 40)
        for n, zone in ((1, "field"), (2, "field"), (3, "red"))
    )
    tokens = replace(cow, kind="sheep"), replace(covered, id=9, kind="ship"), hidden
    feed._last = feed._task("table"), Sighting(0, 0, tokens, frozenset({"red"}))
    feed._improve(table.match.game, [cow, covered, hidden])
    assert [(label.kind, label.box) for label in lessons] == [("cow", (180, 280, 40, 40))]


@pytest.mark.slow
def test_an_answer_reaches_the_saved_set_and_the_watcher(ufo, process, monkeypatch):
    (feed, table), cow = ufo, Token(1, "cow", "field", *seen_at([(400, 200)])[0] * SIZE, 44, False)
    monkeypatch.setattr(worker, "opened", kept.opened)
    storage.save(taught := ready_taught("ufo-farmer"), feed.pieces_file(table.match.game))
    picture = filmed(corner_tags() + placed(art.token("cow", 30), (400, 200)))
    feed.cameras.running["table"].snapshot = lambda: to_jpeg(picture)
    process(picture)
    feed._last = feed._task("table"), Sighting(0, 0, (cow,))
    feed.relay.confirmed([cow])
    until(lambda: feed.sets.improved, 120)
    ((improved,),) = (watcher.relearned for watcher in process(picture))
    assert [x.kind for new in improved.lessons[len(taught.lessons) :] for x in new.labels] == [
        "cow"
    ]


@pytest.mark.slow
def test_an_earlier_versions_set_is_taught_again_only_once(tmp_path, monkeypatch):
    pieces, lessons = ready_taught("ufo-farmer"), []
    storage.save(pieces, file := tmp_path / "set")
    monkeypatch.setattr(storage, "METHOD", storage.METHOD + 1)
    monkeypatch.setattr(storage, "teach", lambda given: lessons.append(given) or pieces)
    assert kept.opened(file).kinds == kept.opened(file).kinds == sorted(kept.kinds_in(file))
    assert len(lessons) == 1


def test_the_lens_is_corrected_from_live_views_and_the_zones_stay_where_they_were(ufo):
    feed, table = ufo
    before, camera = feed.zones(table)["field"][1], feed.cameras.running["table"]
    for photo in board_photos(CHESSBOARD, 16):
        camera.snapshot = partial(to_jpeg, np.dstack([photo] * 3))
        if feed.calibrator.look_for_board() == (True, LENS_VIEWS):
            break
    assert np.allclose(
        feed.calibrator.plane.lens.bent((0.1, 0.15)), LENS.bent((0.1, 0.15)), atol=0.004
    )
    assert np.allclose(feed.zones(table)["field"][1], before, atol=0.001)
