"""Cameras and libraries on Windows, a Mac and a Pi, each stood in for as its source describes."""

import os
import subprocess
import sys
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from basics.errors import BadInput
from vision import devices, libraries, sources
from vision.pictures import decode_photo, read_photo, to_jpeg

PICTURE = np.full((90, 160, 3), 90, np.uint8)
MJPG = cv2.VideoWriter.fourcc(*"MJPG")

# What rpicam-vid lists for Camera Modules 1, 2 and 3.
LISTING = """Available cameras
-----------------
0 : ov5647 [2592x1944 10-bit GBRG] (/base/soc/i2c0mux/i2c@1/ov5647@36)
    Modes: 'SGBRG10_CSI2P' : 640x480 [58.92 fps - (16, 0)/2560x1920 crop]
                             1296x972 [43.25 fps - (0, 0)/2592x1944 crop]
                             1920x1080 [30.62 fps - (348, 434)/1928x1080 crop]
                             2592x1944 [15.63 fps - (0, 0)/2592x1944 crop]

1 : imx219 [3280x2464 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx219@10)
    Modes: 'SRGGB10_CSI2P' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
                             1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
                             1920x1080 [47.57 fps - (680, 692)/1920x1080 crop]
                             3280x2464 [21.19 fps - (0, 0)/3280x2464 crop]
           'SRGGB8' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
                      1640x1232 [83.70 fps - (0, 0)/3280x2464 crop]

2 : imx708 [4608x2592 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx708@1a)
    Modes: 'SRGGB10_CSI2P' : 1536x864 [120.13 fps - (768, 432)/3072x1728 crop]
                             2304x1296 [56.03 fps - (0, 0)/4608x2592 crop]
                             4608x2592 [14.35 fps - (0, 0)/4608x2592 crop]
"""


class Driver:
    """A webcam that opens only through one of OpenCV's backends."""

    def __init__(self, monkeypatch, platform, backend, refusals=0, reads=()):
        self.backend, self.refusals, self.reads, self.format = backend, refusals, [*reads], None
        system = SimpleNamespace(platform=platform, stderr=sys.stderr)
        for module in (sources, devices, libraries):
            monkeypatch.setattr(module, "sys", system)
        listed = [SimpleNamespace(index=0, name="C270")]
        monkeypatch.setattr("cv2_enumerate_cameras.enumerate_cameras", lambda _: listed)
        monkeypatch.setattr(cv2, "VideoCapture", self.open)
        monkeypatch.setattr(sources, "RETRY", 0.001)

    def open(self, number, backend):
        self.refusals -= 1
        opened = backend == self.backend and number == 0 and self.refusals < 0
        return SimpleNamespace(isOpened=lambda: opened, set=self.set, read=self.read)

    def set(self, name, value):
        """DirectShow sets the device up afresh for a new size, in its default format."""
        if name == cv2.CAP_PROP_FOURCC or self.backend == cv2.CAP_DSHOW:
            self.format = value if name == cv2.CAP_PROP_FOURCC else None

    def read(self):
        os.write(2, b"Corrupt JPEG data: 2 extraneous bytes before marker 0xd5\n")
        return (True, PICTURE) if not self.reads or self.reads.pop(0) else (False, None)


def first_frames(source="0", size=sources.WEBCAM_SIZE):
    frames = sources._opened(source, size)
    try:
        return [*islice(frames, 3)]
    finally:
        frames.close()


@pytest.mark.parametrize(
    ("platform", "backend"),
    [("win32", cv2.CAP_DSHOW), ("darwin", cv2.CAP_AVFOUNDATION), ("linux", cv2.CAP_V4L2)],
)
def test_a_webcam_gives_mjpg_and_its_complaints_are_not_printed(
    monkeypatch, capfd, platform, backend
):
    driver = Driver(monkeypatch, platform, backend)
    assert len(first_frames()) == 3 and driver.format == MJPG
    os.write(2, b"a real error")
    assert capfd.readouterr().err == "a real error"


def test_a_mac_is_given_time_to_ask_for_permission_and_to_wake_its_camera(monkeypatch):
    reads = [False, False, *[True] * 5, False]
    Driver(monkeypatch, "darwin", cv2.CAP_AVFOUNDATION, refusals=5, reads=reads)
    assert len(first_frames()) == 3


@pytest.mark.parametrize(
    ("platform", "backend", "fault", "source", "words"),
    [
        ("darwin", cv2.CAP_AVFOUNDATION, {"refusals": 9}, "0", "Privacy & Security"),
        ("darwin", cv2.CAP_AVFOUNDATION, {"reads": [False]}, "0", "no pictures. Close other"),
        ("darwin", cv2.CAP_AVFOUNDATION, {}, "4", "There is no camera 4"),
        ("win32", cv2.CAP_DSHOW, {"refusals": 9}, "0", "let desktop apps"),
    ],
)
def test_the_advice_fits_the_system(monkeypatch, platform, backend, fault, source, words):
    Driver(monkeypatch, platform, backend, **fault)
    for wait in ("PERMISSION", "SLOW_FRAME"):
        monkeypatch.setattr(sources, wait, 0)
    with pytest.raises(BadInput, match=words):
        first_frames(source)


@pytest.mark.parametrize(
    ("camera", "size", "options"),
    [
        (0, sources.WEBCAM_SIZE, "2592:1944:10 --width 1662 --height 1248 --framerate 15"),
        (1, sources.WEBCAM_SIZE, "1640:1232:10 --width 1640 --height 1232 --framerate 20"),
        (2, sources.WEBCAM_SIZE, "2304:1296:10 --width 1920 --height 1080 --framerate 20"),
        (2, sources.GLANCE_SIZE, "2304:1296:10 --width 640 --height 360 --framerate 20"),
    ],
)
def test_a_pi_camera_is_asked_for_its_whole_view(tmp_path, monkeypatch, camera, size, options):
    (tmp_path / "listing").write_text(LISTING)
    (tmp_path / "frame").write_bytes(to_jpeg(PICTURE))
    (program := tmp_path / "rpicam-vid").write_text(
        f'#!/bin/sh\ncd "{tmp_path}"\n'
        '[ "$1" = --list-cameras ] && exec cat listing\necho "$@" > asked; cat frame\n'
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert first_frames(f"picamera:{camera}", size)
    assert f"--camera {camera} --mode {options} " in (tmp_path / "asked").read_text()


def test_without_ffmpeg_a_good_video_is_not_called_bad(monkeypatch):
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda _: False)
    with pytest.raises(BadInput, match=r"no FFmpeg.*pip install"):
        first_frames(__file__)


def test_windows_without_its_c_runtime_is_told_where_to_get_it(monkeypatch):
    def load(name):
        raise ImportError("DLL load failed while importing onnxruntime_pybind11_state")

    monkeypatch.setattr(libraries, "import_module", load)
    monkeypatch.setattr(libraries, "sys", SimpleNamespace(platform="win32", executable="py"))
    with pytest.raises(BadInput, match=r"DLL load failed.*Visual C\+\+ runtime"):
        libraries.onnxruntime()


def test_without_pi_heif_only_heic_photos_are_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    assert decode_photo(to_jpeg(PICTURE)).shape == PICTURE.shape
    with pytest.raises(BadInput, match=r"HEIC.*pi-heif"):
        read_photo(Path(__file__).with_name("turned.heic"))


@pytest.mark.slow
def test_without_either_library_every_module_loads_and_dice_names_the_cure(tmp_path):
    (photo := tmp_path / "a.jpg").write_bytes(to_jpeg(PICTURE))
    program = """import sys
sys.modules.update(onnxruntime=None, pi_heif=None, zeroconf=None)
import companion.demo.runner, companion.machine.naming, vision.worker, web.app, web.cli
web.cli.main(["dice", sys.argv[1]])"""
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", program, photo], capture_output=True, cwd=root)
    assert done.returncode == 2 and b"onnxruntime is not installed" in done.stderr
