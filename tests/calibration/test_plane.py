import numpy as np
import pytest
from msgspec.structs import replace

from basics.errors import BadInput
from calibration import lookout
from calibration.lookout import Lookout
from calibration.plane import WHOLE, Lens, Plane, require_table
from calibration.tags import marked_by_tags
from companion.engine import art
from companion.engine.shapes import placed
from tests.calibration.rig import BUMPED, SIZE, TAGS_AT, VIEW, corner_tags, filmed, seen_at

BARREL = Lens((0.9, 1.6), (0.52, 0.54), (-0.25, 0.04, 0.001, 0, 0))
CAMERA = Plane("webcam", SIZE)


def near(corners, view, places=TAGS_AT):
    return np.abs(np.array(corners) - seen_at(places, view)).max() < 0.004


def animals(shift=0, count=18):
    kinds = ("cow", "wolf", "horse", "sheep", "rabbit", "hen") * 3
    spots = np.random.default_rng(1).uniform((90, 40), (710, 410), (18, 2))
    spots[:count, 0] += shift
    return tuple(
        shape
        for n, (kind, at) in enumerate(zip(kinds, spots.tolist(), strict=True))
        for shape in placed(art.token(kind, 40), at, 1, 47 * n)
    )


def after(plane, *pictures, camera="webcam"):
    watch = Lookout()
    for second, picture in enumerate(pictures):
        plane = watch.see(plane, camera, picture, 2.0 * second)
    return plane


@pytest.fixture(scope="module")
def tagged():
    return marked_by_tags(CAMERA, filmed(corner_tags()))


def test_four_tags_in_any_order_give_the_corners_and_the_scale(tagged):
    assert near(tagged.corners, VIEW) and tagged.width == pytest.approx(700, rel=0.03)
    (middle,) = tagged.in_picture(((0.5, 0.5),))
    assert near([middle], VIEW, [(400, 225)])


@pytest.mark.parametrize(("count", "cause"), [(0, "no corner tags"), (3, "3 of the four")])
def test_missing_tags_are_counted(count, cause):
    with pytest.raises(BadInput, match=cause):
        marked_by_tags(CAMERA, filmed(corner_tags(TAGS_AT[:count])))


@pytest.mark.parametrize("lens", [None, BARREL])
def test_table_and_picture_are_each_others_inverse(lens):
    plane, points = Plane(corners=VIEW, lens=lens), ((0.2, 0.9), (0.5, 0.5), (1.01, 0.0))
    assert np.allclose(plane.on_table(plane.in_picture(points)), points, atol=1e-6)
    assert np.allclose(plane.in_picture(WHOLE), VIEW, atol=1e-6)


def test_a_barrel_lens_bows_a_zones_side_outwards():
    level = ((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9))
    assert min(y for _, y in Plane(corners=level, lens=BARREL).outline(WHOLE)) < 0.085


@pytest.mark.parametrize(
    "corners",
    [WHOLE[::-1], WHOLE[:3], (*WHOLE[:2], (0.2, 0.2), WHOLE[3]), np.multiply(WHOLE, 0.05).tolist()],
)
def test_corners_that_are_no_table_are_refused(corners):
    with pytest.raises(BadInput, match="corners"):
        require_table(tuple(map(tuple, corners)))


@pytest.mark.parametrize("in_sight", [4, 3])
def test_a_bump_is_mended_from_the_tags(tagged, in_sight):
    bumped = filmed(corner_tags(TAGS_AT[:in_sight]), BUMPED)
    assert near(after(tagged, filmed(corner_tags()), bumped).corners, BUMPED)


def test_a_camera_turned_right_round_keeps_each_seat_at_its_side(tagged):
    turned = (*VIEW[2:], *VIEW[:2])
    assert near(after(tagged, filmed(corner_tags(), turned)).corners, turned)


def test_a_nudged_tag_is_no_bump_and_does_not_spoil_the_next_mend(tagged):
    nudged = corner_tags(((75, 65), *TAGS_AT[1:]))
    plane = after(tagged, filmed(nudged))
    assert plane.corners == tagged.corners
    assert near(after(plane, filmed(nudged, BUMPED)).corners, BUMPED)


def test_another_camera_of_another_shape_is_mended_from_the_tags_and_loses_the_lens(tagged):
    view = tuple((x, 0.1 + 0.75 * y) for x, y in VIEW)
    slight = replace(tagged, lens=replace(BARREL, distortion=(-0.001, 0, 0, 0, 0)))
    plane = after(slight, filmed(corner_tags(), view, (800, 600)), camera="other")
    assert near(plane.corners, view)
    assert (plane.camera, plane.size, plane.lens) == ("other", (800, 600), None)


def test_without_tags_a_calibration_knows_its_camera_and_size():
    plane = replace(CAMERA, corners=VIEW, marked=True)
    assert after(plane, filmed(animals(), size=(640, 360))) == replace(plane, size=(640, 360))
    for camera, size in (("other", SIZE), ("webcam", (800, 600))):
        assert not after(plane, filmed(animals(), size=size), camera=camera).fits(camera, size)


def test_without_tags_a_bump_is_mended_from_the_pieces_but_moved_pieces_are_no_bump():
    plane = replace(CAMERA, corners=tuple(map(tuple, seen_at(TAGS_AT).tolist())), marked=True)
    assert near(after(plane, filmed(animals()), filmed(animals(), BUMPED)).corners, BUMPED)
    assert after(plane, filmed(animals()), filmed(animals(30, 5))) == plane


def test_tags_are_not_searched_for_while_the_table_is_still(tagged, monkeypatch):
    searches, search = [], lookout.corner_tags
    monkeypatch.setattr(lookout, "corner_tags", lambda p: searches.append(p) or search(p))
    assert after(tagged, *[filmed(corner_tags())] * 20) == tagged and len(searches) == 1
