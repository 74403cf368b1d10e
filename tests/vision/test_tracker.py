"""Following pieces through light, hands and bumps, on rendered scenes."""

from math import dist

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from calibration.zones import Zones, parse_zones
from companion.games.ufo_farmer.simulator.script import UfoScript
from companion.simulator.scene import HEIGHT, WIDTH, Scene, Thing
from tests.vision.tabletop import Watched, frame, knocked, shaded
from vision.bumps import plausible
from vision.motion import Motion
from vision.odds import likeliest, with_odds
from vision.pieces import storage
from vision.pieces.lessons import Label, Lesson
from vision.pieces.piece_set import PieceSet
from vision.pieces.scale import find_at_any_size
from vision.sighting import SURE, Piece, chance
from vision.tracker import Tracker
from vision.watcher import Watcher


@pytest.fixture(scope="module")
def pieces(taught):
    return storage.load(taught)


@pytest.fixture(scope="module")
def first_look(pieces):
    return find_at_any_size(pieces, frame(UfoScript().scene))


@pytest.fixture
def table(pieces, first_look, monkeypatch):
    with monkeypatch.context() as patch:  # it is the same for every test, and takes seconds
        patch.setattr("vision.settled.find_at_any_size", lambda *_: first_look)
        return Watched(pieces)


def summary(sighting):
    return {(t.id, t.kind, t.zone, t.sure) for t in sighting.tokens}, sighting.hidden


def token_at(sighting, place):
    (token,) = (t for t in sighting.tokens if dist((t.x, t.y), place) < 8)
    return token


def test_no_change_of_light_moves_anything(table):
    picture = frame(table.scene)
    corner_lamp = np.linspace(0.55, 1.25, WIDTH)[None, :, None] * (0.75, 0.95, 1.1)
    for light in (
        (picture * (0.6, 0.7, 0.8)).astype(np.uint8),
        (picture * corner_lamp).clip(0, 255).astype(np.uint8),
        picture,
        shaded(picture, [(0, 0), (700, 0), (560, HEIGHT), (0, HEIGHT)]),
        picture,
    ):
        seen = table.show(light)
        assert summary(seen) == summary(table.before)
        assert all(token_at(seen, (t.x, t.y)).id == t.id for t in table.before.tokens)


def test_an_uneven_lamp_is_not_motion_that_never_ends():
    wood = cv2.resize(np.random.default_rng(0).normal(170, 20, (40, 20, 3)), (200, 120))
    motion, noise = Motion(wood.astype(np.float32)), np.random.default_rng(1)
    lit = wood * np.linspace(0.6, 1.3, 200)[:, None]
    frames = ((lit + noise.normal(0, 2, lit.shape)).astype(np.float32) for _ in range(20))
    moving = [motion.moving(small, n / 10).any() for n, small in enumerate(frames)]
    assert moving == [True] * 2 + [False] * 18


def test_the_bands_of_a_flickering_lamp_are_not_motion():
    cloth = np.random.default_rng(0).normal(210, 15, (120, 200, 3)).astype(np.float32)
    motion, rows = Motion(cloth), np.arange(120, dtype=np.float32)[:, None, None]
    for step in range(10):
        assert not motion.moving(cloth * (1 + 0.06 * np.sin(rows / 5 + 2 * step)), step / 10).any()


def test_a_camera_that_trembles_hides_nothing_and_sees_a_move(table):
    def trembling():
        for across, down in np.random.default_rng(0).normal(0, 1, (8, 2)):
            table.seconds += 0.1
            yield table.tracker.see(knocked(frame(table.scene), 0, across, down), table.seconds)

    assert all(summary(seen) == summary(table.before) for seen in trembling() if seen)
    del table.scene.things[0]
    *_, seen = filter(None, trembling())
    assert (len(seen.tokens), seen.hidden) == (len(table.before.tokens) - 1, frozenset())


def test_nothing_is_read_while_the_camera_hunts_for_its_focus(table):
    blurred = cv2.GaussianBlur(frame(table.scene), (0, 0), 4)
    seen = table.show(blurred)
    assert seen.tokens == table.before.tokens and "field" in seen.hidden
    assert summary(table.show()) == summary(table.before)
    assert not table.show(cv2.GaussianBlur(frame(table.scene), (0, 0), 1.5), 4).hidden


def test_a_hand_or_a_sleeve_hides_a_zone_and_does_not_empty_it(table):
    sleeve = frame(table.scene)
    sleeve[:, : WIDTH * 3 // 5] = (90, 60, 50)
    table.scene.hand = (640, 800), next(t.at for t in table.scene.things if t.kind == "cow")
    for picture, seconds in ((frame(table.scene), 25), (sleeve, 4), (sleeve * 0 + 6, 4)):
        seen = table.show(picture, seconds)
        assert seen.tokens == table.before.tokens and "field" in seen.hidden
    table.scene.hand = None
    assert summary(table.show()) == summary(table.before)


def test_an_arm_that_was_taken_for_the_table_is_not_waited_for_once_it_has_gone(table, pieces):
    table.scene.hand = (640, 800), (640, 300)
    table.tracker = Tracker(
        parse_zones({"zones": table.scene.zones()}), pieces, frame(table.scene), 1
    )
    table.scene.hand = None
    seen = table.show(seconds=0.5)
    assert (len(seen.tokens), seen.hidden) == (len(table.before.tokens), frozenset())


def test_a_nudged_piece_keeps_its_identity_and_a_swapped_one_does_not(table):
    animals = [thing for thing in table.scene.things if thing.kind != "ship"]
    nudged, swapped, taken = animals[:3]
    before = [token_at(table.before, thing.at) for thing in animals[:3]]
    nudged.at, nudged.angle = (nudged.at[0] + 9, nudged.at[1]), nudged.angle + 40
    swapped.kind = "wolf" if swapped.kind != "wolf" else "cow"
    table.scene.things.remove(taken)
    seen = table.show()
    assert token_at(seen, nudged.at).id == before[0].id
    assert token_at(seen, swapped.at).kind == swapped.kind
    assert {t.id for t in table.before.tokens} - {t.id for t in seen.tokens} == {
        token.id for token in before[1:]
    }
    assert (len(seen.tokens), seen.hidden) == (len(table.before.tokens) - 1, frozenset())


@pytest.mark.parametrize("bump", [(0, 3, 2), (3, 35, -20)])
def test_after_a_bump_places_and_zones_are_as_before(table, bump):
    seen = table.show(knocked(frame(table.scene), *bump))
    assert (seen.tokens, seen.hidden) == (table.before.tokens, frozenset())
    ship = next(thing for thing in table.scene.things if thing.kind == "ship")
    ship.at = next(thing for thing in table.scene.things if thing.kind != "ship").at
    table.scene.things.sort(key=lambda thing: thing is ship)
    token = token_at(table.show(knocked(frame(table.scene), *bump)), ship.at)
    assert (token.kind, token.zone) == ("ship", "field")
    steadied = table.tracker.steadied(knocked(frame(table.scene), *bump))
    assert cv2.absdiff(steadied, frame(table.scene))[80:-80, 80:-80].mean() < 3


def test_a_mug_becomes_furniture_and_an_untaught_token_is_never_sure(table):
    table.scene.things.clear()
    assert table.show().tokens == ()
    mug = cv2.circle(frame(table.scene), (640, 360), 60, (235, 235, 240), -1)
    cv2.circle(mug, (640, 360), 48, (30, 50, 80), -1)
    assert table.show(mug).hidden == {"field"}
    assert summary(table.show(mug, 5)) == (set(), frozenset())
    table.scene.things.append(Thing("black 5", (500, 360), scale=0.85))
    assert [token.sure for token in table.show().tokens] == [False]


def test_a_change_too_slight_for_the_usual_piece_is_searched_for_the_smallest(table, pieces):
    small = Lesson(pieces.lessons[0].picture, (Label("cow", (0, 0, 30, 30)),))
    mixed = replace(pieces, lessons=(*pieces.lessons, small))
    assert not pieces.find(frame(table.scene), largest=35)
    assert mixed.find(frame(table.scene), largest=35)


@pytest.mark.parametrize("move", [np.zeros((3, 3)), np.diag([-1, 1, 1]), np.diag([0.1, 0.1, 1])])
def test_no_bump_folds_or_shrinks_the_picture(move):
    assert plausible(np.eye(3), 720, 1280) and not plausible(move, 720, 1280)


def test_a_still_table_is_not_recognised_again(table, monkeypatch):
    looks = []
    monkeypatch.setattr(PieceSet, "find", lambda *given: looks.append(given) or [])
    picture = frame(table.scene)
    for dusk in np.linspace(1, 0.6, 12):
        seen = table.show((picture * dusk).astype(np.uint8))
    assert (looks, seen.tokens, seen.since) == ([], table.before.tokens, table.before.since)


def test_pieces_of_another_size_are_found_once_a_bare_table_is_laid(pieces):
    things = [Thing(kind, (400 + 140 * n, 300), scale=1.6) for n, kind in enumerate(["cow"] * 4)]
    watcher = Watcher(Zones({}), pieces)
    list(watcher.see(frame(Scene({})), 0))
    laid = frame(Scene({}, things))
    seen = [s for n in range(1, 60) for s in watcher.see(laid, n / 4)]
    assert [(token.kind, token.sure) for token in seen[-1].tokens] == [("cow", True)] * 4


def test_an_arm_that_rests_on_a_mug_is_not_taken_for_the_table_with_it(table):
    def with_a_mug():
        return cv2.circle(frame(table.scene), (640, 360), 60, (30, 50, 80), -1)

    table.scene.things.clear()
    table.show()
    table.show(with_a_mug(), 2)
    table.scene.hand = (640, 800), (640, 470)
    assert "field" in table.show(with_a_mug(), 5).hidden


def test_a_piece_that_goes_beside_a_new_mug_is_missed_at_once(table):
    ship = table.scene.things.pop()
    picture = frame(table.scene)
    cv2.circle(picture, (round(ship.at[0]) - 30, round(ship.at[1]) + 106), 50, (30, 200, 240), -1)
    assert len(table.show(picture).tokens) == len(table.before.tokens) - 1


def test_a_doubtful_find_where_the_table_looks_bare_is_no_piece(table, monkeypatch):
    ship = table.scene.things.pop()
    x, y = round(ship.at[0]), round(ship.at[1])
    ghost = Piece("cow", (x - 22, y + 60, 44, 44), sure=False)
    monkeypatch.setattr(PieceSet, "find", lambda *given: [ghost])
    assert len(table.show().tokens) == len(table.before.tokens) - 1


def test_a_piece_that_is_found_twice_counts_once(table, monkeypatch):
    thing = table.scene.things[0]
    thing.kind = "wolf" if thing.kind != "wolf" else "cow"
    monkeypatch.setattr(PieceSet, "find", lambda *_: [Piece(thing.kind, thing.box, True)] * 2)
    assert token_at(table.show(), thing.at).kind == thing.kind


def test_an_arm_at_rest_is_not_searched_for_pieces(table, monkeypatch):
    monkeypatch.setattr(PieceSet, "find", lambda *_: pytest.fail("searched"))
    sleeve = cv2.line(frame(table.scene), (30, 30), (900, 600), (50, 60, 190), 130)
    assert "field" in table.show(sleeve, 0.6).hidden


def test_a_camera_that_never_stops_drifting_sees_a_move_and_keeps_its_places(table):
    def drifting(steps):
        picture = frame(table.scene)
        for step in steps:
            table.seconds += 0.1
            yield table.tracker.see(knocked(picture, step / 20, step, -step / 2), table.seconds)

    assert all(summary(seen) == summary(table.before) for seen in drifting(range(15)) if seen)
    taken = token_at(table.before, table.scene.things.pop(0).at)
    *_, seen = filter(None, drifting(range(15, 30)))
    assert (set(seen.tokens), seen.hidden) == ({*table.before.tokens} - {taken}, frozenset())


def test_a_blurred_arm_of_the_tables_own_colour_hides_until_it_has_gone(table):
    picture = frame(table.scene)
    x, y = map(round, table.scene.things[0].at)
    arm = cv2.line(np.zeros((HEIGHT, WIDTH), np.float32), (x + 150, HEIGHT), (x, y), 1, 90)
    arm = cv2.GaussianBlur(arm, (0, 0), 5)[..., None]
    skin = np.median(picture, axis=(0, 1)) * (0.95, 0.85, 1.05)
    seen = table.show((picture * (1 - arm) + skin * arm).clip(0, 255).astype(np.uint8), 2)
    assert seen.tokens == table.before.tokens and "field" in seen.hidden
    assert summary(table.show()) == summary(table.before)


def test_a_place_that_is_asked_for_is_looked_at_once_and_keeps_its_token(table):
    token = table.before.tokens[0]
    place, outside = (token.x, token.y), (-50.0, 9000.0)
    table.tracker.look_again([place, place, outside])
    after = table.show()
    assert [seen.looked for seen in table.seen if seen.looked] == [(place, outside)]
    assert summary(after) == summary(table.before) and after.since == table.before.since
    assert [t.looks - 1 for t in after.tokens] == [t.id == token.id for t in after.tokens]
    assert chance(token_at(after, place).odds, token.kind) >= SURE


def test_a_hidden_place_is_looked_at_only_when_the_arm_has_gone(table):
    token = table.before.tokens[0]
    place, picture = (token.x, token.y), frame(table.scene)
    cv2.line(picture, (round(token.x), round(token.y)), (WIDTH // 2, -50), (60, 40, 140), 130)
    table.show(picture)
    table.tracker.look_again([place])
    assert table.show(picture).hidden and not any(seen.looked for seen in table.seen)
    table.show()
    assert [seen.looked for seen in table.seen if seen.looked] == [(place,)]


def test_looking_again_mends_a_poor_first_look(pieces, first_look, monkeypatch):
    (lost, misread, *rest), size = first_look
    other = next(kind for kind in pieces.kinds if kind != misread.kind)
    wrong = with_odds(misread, likeliest({other: 0.6, misread.kind: 0.39, None: 0.01}))
    phantom = with_odds(Piece("", (4, 4, 40, 40), False), likeliest({"cow": 0.6, None: 0.4}))
    first = [wrong, phantom, *rest], size
    monkeypatch.setattr("vision.settled.find_at_any_size", lambda *_: first)
    table = Watched(pieces)  # doubtful pieces are looked at again unasked
    assert sorted(t.kind for t in table.before.tokens) == sorted(p.kind for p in (misread, *rest))
    x, y, w, h = lost.box
    table.tracker.look_again([(x + w, y + h / 2)])
    assert token_at(table.show(), (x + w / 2, y + h / 2)).kind == lost.kind
