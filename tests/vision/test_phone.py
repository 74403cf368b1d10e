"""A phone's frames on their way to the tracker: their times, their turns, and a phone in a hand."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from basics import clock
from calibration.plane import Plane
from vision import phone
from vision.orders import Mended, Orders, PhoneFrame, Task
from vision.pictures import to_jpeg
from vision.streams import as_meant, stream_address
from vision.turning import Attitude, Turner
from vision.worker import Worker

WIDE = 640, 360


def cloth(seed, side=1000):
    """A patterned table, with room for the camera to turn over it."""
    rng, picture = np.random.default_rng(seed), np.full((side, side, 3), 120, np.uint8)
    for x, y, w, h in rng.integers((0, 0, 8, 8), (side, side, 50, 50), (500, 4)).tolist():
        cv2.rectangle(picture, (x, y), (x + w, y + h), rng.integers(0, 255, 3).tolist(), -1)
    return picture


def over(table, degrees=0.0, x=0.0):
    """The picture of a camera that is turned and slid, and where it puts the table's points."""
    move = cv2.getRotationMatrix2D((500, 500), degrees, 1)
    move[:, 2] -= 500 - WIDE[0] / 2 + x, 500 - WIDE[1] / 2
    return cv2.warpAffine(table, move, WIDE), move


def turned(picture, turns):
    return to_jpeg(np.ascontiguousarray(np.rot90(picture, turns)))


@pytest.mark.parametrize("turns", [1, 2, 3])
@pytest.mark.parametrize("screen", ["tells", "is late", "is early"])
def test_a_picture_that_the_browser_turns_is_turned_back(turns, screen):
    picture, turner = over(cloth(1))[0], Turner(Attitude())
    assert turner.turns_for(turned(picture, 0), 0, WIDE) == 0
    if screen == "is late":
        assert turner.turns_for(turned(picture, turns), 0, WIDE) == turns
    elif screen == "is early":
        assert turner.turns_for(turned(picture, 0), turns, WIDE) == 0
    assert turner.turns_for(turned(picture, turns), turns, WIDE) == turns
    assert turner.turns_for(turned(picture, 0), 0, WIDE) == 0


@pytest.mark.parametrize("turns", range(4))
def test_after_a_restart_the_screens_angle_alone_gives_the_turn(turns):
    bare = np.full((360, 640, 3), 90, np.uint8)
    assert Turner(Attitude(screen=1)).turns_for(turned(bare, turns), (1 + turns) % 4, WIDE) == turns


def test_until_the_table_is_set_up_the_picture_stays_upright():
    picture, turner = over(cloth(1))[0], Turner(Attitude())
    assert [turner.turns_for(turned(picture, n), n, None) for n in (1, 0, 2)] == [0, 0, 0]


def test_a_phone_that_is_picked_up_and_put_back_sideways_finds_the_table_without_tags():
    table, corners = (
        cloth(1),
        np.array([(400, 400, 1), (600, 400, 1), (600, 600, 1), (400, 600, 1)]),
    )
    first, placed = over(table)
    planes = [Plane("phone", WIDE, tuple(map(tuple, corners @ placed.T / WIDE)), marked=True)]
    pipe = SimpleNamespace(send=lambda sent: isinstance(sent, Mended) and planes.append(sent.new))
    last, placed = over(table, 88, 25)
    in_hand = [over(cloth(2), 3 * n, 4 * n)[0] for n in range(40)]
    work = Worker(pipe, "phone")
    for n, picture in enumerate([first] * 3 + in_hand + [last] * 10):
        work._obey(Orders(Task(plane=planes[-1]), False, False), picture, n * 0.25)
    assert np.allclose(planes[-1].corners, corners @ placed.T / WIDE, atol=0.015)


def test_a_picture_lasts_only_on_the_phones_word_and_time_never_runs_back(monkeypatch):
    inbox = phone.Inbox("phone")
    assert inbox.silence() and not inbox.put(PhoneFrame(1.0))
    assert inbox.put(PhoneFrame(2.0, b"jpeg", 1)) and inbox.silence() is None
    assert inbox.take(0, False) == PhoneFrame(2.0, b"jpeg", 1)
    assert inbox.take(0, False) is None
    inbox.put(PhoneFrame(3.0))
    assert inbox.take(0, False) == PhoneFrame(3.0)
    inbox.put(PhoneFrame(2.5))
    assert inbox.take(0, True) == PhoneFrame(3.001, b"jpeg", 1)
    later = clock.now() + phone.GONE
    monkeypatch.setattr(clock, "now", lambda: later)
    assert "unlock" in str(inbox.silence())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Http://192.168.1.7:8080/Video", "http://192.168.1.7:8080/Video"),
        (" 192.168.1.7:8080/video\n", "http://192.168.1.7:8080/video"),
        ("“RTSP://Ann:Pass@cam/1”", "rtsp://Ann:Pass@cam/1"),
        ("ann:pass@192.168.1.7:554/s1", "rtsp://ann:pass@192.168.1.7:554/s1"),
        ("http//cam.local/video", "http://cam.local/video"),
        ("https:/cam/video", "https://cam/video"),
        ("\u200bcam.local", "http://cam.local"),
        ("[fd00::1]:81", "http://[fd00::1]:81"),
        *((not_one, None) for not_one in ("", "0", "picamera:1", "film.mp4", "clips/film.mp4")),
        *((not_one, None) for not_one in ("/etc/passwd", "file:///a.mp4", "C:\\a.mp4", "../a.mp4")),
    ],
)
def test_a_streams_address_is_taken_as_people_type_it(typed, meant):
    assert stream_address(typed) == meant


def test_a_file_is_not_taken_for_an_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my.clips").mkdir()
    (tmp_path / "my.clips" / "a.mp4").touch()
    assert as_meant("my.clips/a.mp4") == "my.clips/a.mp4"
