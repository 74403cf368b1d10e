"""Gathering lessons, and which kinds a table needs."""

import json
import zipfile

import cv2
import numpy as np
import pytest

from basics.errors import BadInput
from calibration.plane import WHOLE
from companion.following.teaching import Photo, Tapped, Teaching
from companion.setup.kit import art
from companion.setup.kit.shapes import placed
from companion.setup.sets import Sets, kinds_of, untaught
from tests.calibration.rig import SIZE, filmed, seen_at
from tests.support import start


def table(**places):
    return filmed(
        tuple(s for k in places for at in places[k] for s in placed(art.token(k, 30), at))
    )


@pytest.fixture
def teaching():
    teaching = Teaching()
    teaching.show("game", table(), None, WHOLE)
    return teaching


def show(teaching, kind, **places):
    teaching.show("game", table(**places), kind, WHOLE)


def test_pieces_that_were_shown_may_stay_and_keep_their_kind(teaching):
    cows, wolves = [(200, 200), (300, 200)], [(245, 215)]
    show(teaching, "cow", cow=cows)
    with pytest.raises(BadInput, match="nothing new"):
        show(teaching, "wolf", cow=cows)
    show(teaching, "sheep", cow=cows, wolf=wolves)
    teaching.take_back()
    show(teaching, "wolf", cow=cows, wolf=wolves)
    (lesson,) = teaching.to_learn([], 60)
    assert [label.kind for label in lesson.labels] == ["cow", "cow", "wolf"]
    x, y, w, h = lesson.labels[-1].box
    assert np.allclose((x + w / 2, y + h / 2), seen_at(wolves)[0] * SIZE, atol=3)


def test_a_piece_that_takes_anothers_place_is_new_and_many_lessons_stay_small(teaching):
    kinds = ["cow", "wolf", "pig", "hen", "dog", "cat", "sheep"]
    for kind in kinds:
        show(teaching, kind, **{kind: [(200, 200)]})
    lessons = teaching.to_learn([], 60)
    assert teaching.kinds == kinds and lessons[5].picture.size < lessons[0].picture.size / 20
    (x, y, w, h), whole = lessons[5].labels[0].box, table(cat=[(200, 200)])
    crop = lessons[5].picture[y : y + h, x : x + w]
    *_, (left, top), _ = cv2.minMaxLoc(cv2.matchTemplate(whole, crop, cv2.TM_SQDIFF))
    assert np.allclose((left + w / 2, top + h / 2), seen_at([(200, 200)])[0] * SIZE, atol=3)


def photograph(teaching, **widths):
    teaching.open_photo("game", Photo(np.zeros((1000, 1000, 3), np.uint8), False, ()))
    teaching.close_photo(
        [Tapped(kind, (0.1, 0.1, w / 1000, w / 1000)) for kind, w in widths.items()]
    )


def sizes(lessons):
    return [label.size for lesson in lessons for label in lesson.labels]


def test_a_phones_photos_are_brought_to_one_size_and_cards_stay_larger_than_tokens():
    teaching = Teaching()
    photograph(teaching, cow=120, card=360)
    photograph(teaching, back=360)
    photograph(teaching, cow=200, wolf=200)
    assert sizes(teaching.to_learn([], 60)) == [60, 180, 180, 60, 60]


def test_the_cameras_own_size_counts_for_photos_and_for_what_was_taught_before(teaching):
    earlier = Teaching()
    photograph(earlier, cow=100)
    show(teaching, "cow", cow=[(200, 200)])
    photograph(teaching, cow=150)
    learned = sizes(teaching.to_learn(earlier.to_learn([], 90), 60))
    assert learned == pytest.approx([46] * 3, abs=3)


@pytest.mark.parametrize(("game", "colour"), [("ovni", "magnon"), ("farms-race", "hen")])
def test_a_colour_that_stays_in_the_box_need_not_be_taught(game, colour):
    three, four = (start(game, tuple("abcd"[:n])) for n in (3, 4))
    own = [kind for kind in kinds_of(four) if colour in kind.split()]
    others = kinds_of(four).keys() - own
    assert untaught(three, others) == [] and untaught(four, others) == own
    assert untaught(three, {*others, own[0]}) == own[1:]


def test_a_set_is_missing_what_it_was_not_shown_and_a_damaged_one_everything(tmp_path):
    sets, match = Sets(tmp_path), start("ufo-farmer")
    with zipfile.ZipFile(sets.file(match.game), "w") as archive:
        archive.writestr("set.json", json.dumps({"labels": [[{"kind": "cow"}, {"kind": "ship"}]]}))
    assert set(sets.missing(match)) == {"horse", "sheep", "rabbit", "wolf"}
    sets.file(match.game).write_text("damaged")
    assert len(sets.missing(match)) == 6 and "Teach it again" in str(*sets.warnings(match))
