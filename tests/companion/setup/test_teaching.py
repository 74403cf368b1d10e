"""Gathering lessons, and which kinds a table needs."""

import json
import zipfile
from collections import Counter
from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace

from basics.errors import BadInput
from companion.demo.owner import Owner
from companion.setup.sets import Sets, kinds_of, untaught
from companion.setup.teaching import draft as drafts
from companion.setup.teaching import editing
from companion.setup.teaching.draft import Draft, Found, Shot
from companion.setup.teaching.lessons import lessons_of
from companion.setup.teaching.plans import lots_of, plan_of
from companion.simulator.casts import CASTS, NAMES
from companion.simulator.film import Film
from companion.simulator.scene import Scene
from tests.support import start
from vision.pictures import to_jpeg
from vision.pieces.lessons import Label, Lesson

MOST_TAPS = {"ufo-farmer": 7, "reflex-capture": 7, "ovni": 28, "farms-race": 18}
FARM = start("ufo-farmer")
ROWS = plan_of(FARM)[0].rows


@cache
def taught(game):
    owner = Owner(script := CASTS[game].script(NAMES, 11), Film(11), 11)
    return owner, script.match, owner.teach()


def laid(rows, turns=0):
    """The draft of one photo, and the true kind of each of its pieces."""
    owner = Owner(CASTS["ufo-farmer"].script(), None)
    picture = np.asarray(Scene({}, owner.lay_out(rows).things).picture())[..., ::-1]
    draft = editing.with_picture(Draft(), FARM, np.rot90(picture, turns).copy(), ROWS, False)
    return draft, [] if turns else [owner.truth(piece).kind for piece in draft.pieces]


def kinds(draft):
    return [piece.kind for piece in draft.pieces]


@pytest.mark.slow
@pytest.mark.parametrize("game", CASTS)
def test_an_owner_who_follows_the_plan_teaches_every_kind_in_a_few_taps(game):
    owner, match, draft = taught(game)
    assert draft.kinds == set(kinds_of(match)) and owner.taps <= MOST_TAPS[game]


@pytest.mark.slow
def test_the_aliens_that_are_printed_on_ovnis_cards_are_taught():
    _, match, draft = taught("ovni")
    for lesson in lessons_of(draft, match, (), 0):
        cards = [label for label in lesson.labels if label.kind == "trio"]
        printed = {label.kind for card in cards for label in lesson.within(card)}
        assert printed == set(lots_of(match)["trio"].printed)


@pytest.mark.slow
def test_an_earlier_sets_cards_with_no_aliens_marked_are_not_learned_again():
    _, match, draft = taught("ovni")
    old = Lesson(np.zeros((200, 200, 3), np.uint8), (Label("trio", (9, 9, 99, 62)),))
    assert lessons_of(draft, match, [old], 0)[0].labels == ()


def test_no_picture_asks_for_more_than_the_box_holds():
    for game, word, most in (("ovni", "eris", 5), ("farms-race", "die", 2)):
        for spread in plan_of(start(game)):
            lots = [lot for row in spread.rows for lot in row if word in lot.kind.split()]
            others = "ufo", "mapping", "gun", "farmer", "blank"
            assert sum(lot.copies for lot in lots if not lot.kind.startswith(others)) <= most
            assert all(lot.copies == 1 for lot in lots if lot.kind.startswith("command"))


@pytest.mark.slow
@pytest.mark.parametrize("copies", [1, 2, 5])
def test_more_or_fewer_copies_than_the_plan_has_are_named_all_the_same(copies):
    draft, truth = laid([[replace(lot, copies=copies) for lot in row] for row in ROWS])
    assert kinds(draft) == truth


@pytest.mark.slow
@pytest.mark.parametrize("turns", [1, 2, 3])
def test_the_camera_may_look_from_any_side(turns):
    draft, _ = laid(ROWS, turns)
    ships = sorted(draft.pieces, key=lambda piece: piece.size)[-3:]
    assert {piece.kind for piece in ships} == {"ship"}
    assert Counter(kinds(draft)) == {lot.kind: lot.copies for row in ROWS for lot in row}


def test_naming_one_of_two_swapped_groups_mends_both():
    draft, truth = laid([ROWS[0][::-1], *ROWS[1:]])
    horses = [n for n, kind in enumerate(truth) if kind == "horse"]
    assert kinds(draft) != truth == kinds(editing.with_kind(draft, FARM, horses, "horse"))


def test_a_second_tap_adds_no_second_box_and_a_box_can_be_resized():
    draft, _ = laid(ROWS)
    once, number = editing.with_tap(draft, FARM, 0, 0.5, 0.9)
    assert editing.with_tap(once, FARM, 0, 0.501, 0.9) == (once, number)
    larger = editing.with_size(once, FARM, number, 1.5).pieces[number]
    assert larger.size == pytest.approx(1.5 * once.pieces[number].size, abs=2)
    assert editing.without_picture(once, FARM, 0) == Draft()


def test_a_draft_is_stored_whole_with_its_version(tmp_path):
    draft, _ = laid(ROWS)
    drafts.save(draft, tmp_path / "draft")
    assert drafts.load(tmp_path / "draft") == draft
    drafts.save(replace(draft, format=drafts.FORMAT + 1), tmp_path / "draft")
    with pytest.raises(BadInput, match="newer version"):
        drafts.load(tmp_path / "draft")


def photographed(*shots, own=()):
    """Each shot has the widths of its pieces, by kind."""
    jpeg = to_jpeg(np.zeros((1000, 1000, 3), np.uint8))
    return Draft(
        tuple(Shot((1000, 1000), (), number in own) for number in range(len(shots))),
        tuple(
            Found(number, ((100, 100), (99 + width, 99 + width)), kind=kind)
            for number, shot in enumerate(shots)
            for kind, width in shot.items()
        ),
        (jpeg,) * len(shots),
    )


def sizes(lessons):
    return [label.size for lesson in lessons for label in lesson.labels]


def test_a_phones_photos_are_brought_to_one_size_and_cards_stay_larger_than_tokens():
    draft = photographed({"cow": 120, "card": 360}, {"back": 360}, {"cow": 200, "wolf": 200})
    assert sizes(lessons_of(draft, FARM, [], 60)) == [60, 180, 180, 60, 60]


def test_the_cameras_own_size_counts_for_photos_and_for_what_was_taught_before():
    earlier = lessons_of(photographed({"cow": 100}), FARM, [], 90)
    draft = photographed({"cow": 46}, {"cow": 150}, own=[0])
    assert sizes(lessons_of(draft, FARM, earlier, 60)) == pytest.approx([46] * 3, abs=1)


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
