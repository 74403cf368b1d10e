from contextlib import closing
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from basics.errors import BadInput
from companion.simulator.devices import SimulatedCamera
from companion.simulator.scene import Scene, Thing
from tests.calibration.rig import PiCameras
from tests.support import until
from vision import devices, sources
from vision.camera import Camera
from vision.devices import Device
from vision.pictures import decode_photo, read_photo, to_jpeg


def plain(level):
    return np.full((90, 160, 3), level, np.uint8)


@pytest.fixture
def pi(tmp_path, monkeypatch):
    return PiCameras(tmp_path, monkeypatch)


@pytest.fixture
def plugged(monkeypatch):
    cameras = []
    listing = lambda _: [SimpleNamespace(index=n, name=name) for n, name in cameras]  # noqa: E731
    monkeypatch.setattr("cv2_enumerate_cameras.enumerate_cameras", listing)
    return cameras


def test_cameras_are_listed_by_name_without_the_parts_of_a_pis_video_chip(pi, plugged):
    pi.show(plain(0))
    plugged += [(14, "bcm2835-isp"), (2, "C920"), (0, "unicam-image")]
    assert devices.attached() == [Device("picamera:0", "Raspberry Pi imx7080"), Device("2", "C920")]


def test_a_replugged_webcam_is_found_by_name_and_no_other_is_taken_for_it(plugged):
    plugged += [(0, "Laptop"), (3, "C920")]
    assert devices.where_now("0", "C920") == "3"
    plugged.pop()
    with pytest.raises(BadInput, match="C920 is not plugged in"):
        devices.where_now("0", "C920")


def webcam(monkeypatch, levels):
    """A driver that has these frames queued. Returns what it is asked for."""
    asked, frames = {}, iter(levels)
    monkeypatch.setattr(sources, "SLOW_FRAME", 0)
    driver = SimpleNamespace(
        isOpened=lambda: True,
        set=asked.__setitem__,
        read=lambda: next(((True, plain(level)) for level in frames), (False, None)),
    )
    monkeypatch.setattr(cv2, "VideoCapture", lambda *given: asked.update(opened=given) or driver)
    return asked


def test_a_webcam_is_asked_for_mjpg_and_its_old_frames_are_never_seen(monkeypatch):
    asked = webcam(monkeypatch, range(40))
    seen = [int(picture[0, 0, 0]) for picture, _ in sources.live_frames("2")]
    assert min(seen) >= sources.QUEUED and seen == sorted(seen) and seen[-1] == 39
    assert asked["opened"] == (2, devices.backend())
    assert asked[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"MJPG")


def test_a_pi_camera_that_opens_and_gives_no_frames_names_the_cure(monkeypatch):
    webcam(monkeypatch, [])
    with pytest.raises(BadInput, match="--camera picamera"):
        next(sources.live_frames("0"))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(BadInput, match="apt install rpicam-apps"):
        next(sources.live_frames("picamera"))


@pytest.mark.parametrize("chunk", [1, 7, 500])
def test_mjpeg_is_split_wherever_the_chunks_end(chunk):
    jpegs = [to_jpeg(plain(level)) for level in (10, 120, 250)]
    stream = jpegs[0][-40:] + b"".join(jpegs)
    assert [*sources.jpegs(stream[n : n + chunk] for n in range(0, len(stream), chunk))] == jpegs
    assert [*sources.jpegs([stream])] == jpegs[-1:]


def test_an_unplugged_camera_shows_no_old_picture_and_comes_back(pi):
    pi.show(plain(40))
    camera = Camera("picamera")
    camera.start()
    try:
        assert decode_photo(until(camera.preview)).mean() == pytest.approx(40, abs=2)
        pi.unplug()
        until(lambda: not camera.working and camera.preview() is None)
        assert camera.trouble
        pi.show(plain(200))
        assert decode_photo(until(camera.preview, 60)).mean() == pytest.approx(200, abs=2)
        assert decode_photo(camera.snapshot()).shape == (90, 160, 3)
    finally:
        camera.stop()


def test_a_phones_photo_is_turned_as_its_exif_says():
    image, exif, saved = Image.new("RGB", (60, 40)), Image.Exif(), BytesIO()
    image.paste("white", (0, 0, 20, 20))
    exif[0x0112] = 6
    image.save(saved, "JPEG", exif=exif)
    picture = decode_photo(saved.getvalue())
    assert picture.shape == (60, 40, 3) and picture[5, -5].min() > 200


def test_a_heic_photo_is_turned_once():
    picture = read_photo(Path(__file__).with_name("turned.heic"))
    assert picture.shape == (96, 64, 3) and picture[5, -5].min() > 200 > picture[-5, 5].max()


def test_an_avif_photo_is_turned_once_and_a_cut_one_is_refused():
    image, exif, saved = Image.new("RGB", (60, 40)), Image.Exif(), BytesIO()
    image.paste("white", (0, 0, 20, 20))
    exif[0x0112] = 6
    image.save(saved, "AVIF", exif=exif)
    picture = decode_photo(saved.getvalue())
    assert picture.shape == (60, 40, 3) and picture[5, -5].min() > 200 > picture[-5, 5].max()
    with pytest.raises(BadInput, match="damaged"):
        decode_photo(saved.getvalue()[:-20])


def test_a_stream_is_followed_until_it_ends():
    scenes = Scene({}), Scene({}, [Thing("cow", (300, 300))])
    with closing(SimulatedCamera(scenes[0])) as camera:
        frames = sources.live_frames(camera.url)
        bare, _ = next(frames)
        camera.show(scenes[1])
        until(lambda: cv2.absdiff(next(frames)[0], bare).max() > 50)
    until(lambda: next(frames, None) is None)


def test_a_video_file_plays_to_its_end_and_another_file_is_refused(tmp_path):
    file = str(tmp_path / "a.avi")
    video = cv2.VideoWriter(file, cv2.VideoWriter.fourcc(*"MJPG"), 50, (160, 90))
    for level in (40, 120, 200):
        video.write(plain(level))
    video.release()
    *_, (last, _) = sources.live_frames(file)
    assert last.mean() == pytest.approx(200, abs=4)
    with pytest.raises(BadInput, match="not a video"):
        next(sources.live_frames(__file__))
