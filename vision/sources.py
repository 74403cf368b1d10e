"""Frames from a webcam, a Pi's ribbon camera, a stream or a video file."""

import os
import subprocess
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

# FFmpeg and OpenCV would otherwise print over the one sentence that names the cause.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
# Without this, Windows takes up to a minute to open some webcams.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")

import cv2
import numpy as np

from basics import clock
from basics.errors import BadInput
from basics.text import Text, t
from vision.devices import PI_CAMERA, backend, is_file, pi_program
from vision.footage import video_frames
from vision.pictures import Picture

WEBCAM_SIZE = 1920, 1080
GLANCE_SIZE = 640, 360  # several webcams at full size are too much for one USB port
PI_RATE = 20
QUEUED = 4  # frames that a webcam's driver may still hold from its last use
TIMEOUT_MS = 5_000
STALLED = 10.0  # seconds without a frame, after which a camera is taken to be unplugged
MAX_JPEG = 16 * 2**20

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def live_frames(source: str, small: bool = False) -> Iterator[tuple[Picture, float]]:
    """The newest frame whenever one is asked for, with its time on the referee's clock."""
    frames = _opened(source, GLANCE_SIZE if small else WEBCAM_SIZE)
    newest: list[tuple[Picture, float] | None] = [(next(frames), clock.now())]
    arrival = threading.Condition()

    def read() -> None:
        with suppress(BadInput, cv2.error):
            for picture in frames:
                with arrival:
                    newest[:] = [(picture, clock.now())]
                    arrival.notify()
        with arrival:
            newest.append(None)
            arrival.notify()

    threading.Thread(target=read, daemon=True).start()
    while True:
        with arrival:
            came = arrival.wait_for(lambda: newest, None if is_file(source) else STALLED)
            frame = newest.pop(0) if came else None
        if frame is None:
            return
        yield frame


def jpegs(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Splits bare MJPEG. Of the pictures that end in one chunk, only the newest is given."""
    pending = b""
    for chunk in chunks:
        pending, newest = pending[-MAX_JPEG:] + chunk, None
        while (start := pending.find(b"\xff\xd8\xff")) >= 0:
            scan = pending.find(b"\xff\xda", start)  # only from here on is the end mark unique
            if scan < 0 or (end := pending.find(b"\xff\xd9", scan)) < 0:
                break
            newest, pending = pending[start : end + 2], pending[end + 2 :]
        if newest:
            yield newest


def _opened(source: str, size: tuple[int, int]) -> Iterator[Picture]:
    if is_file(source):
        return _paced(Path(source))
    if pi := PI_CAMERA.fullmatch(source):
        problem = t("The Pi camera gives no pictures: check its ribbon, with the power off.")
        return _required(_pi_frames(pi[1] or "0", size), problem)
    if "://" in source:
        waits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC]
        capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, [*waits, TIMEOUT_MS])
        problem = t("No pictures come from {url}: check the address.", url=source.split("@")[-1])
        return _required(_frames(capture), problem)
    return _webcam_frames(source, size)


def _paced(path: Path) -> Iterator[Picture]:
    started = clock.now()
    for picture, seconds in video_frames(path):
        time.sleep(max(0, started + seconds - clock.now()))
        yield picture


def _webcam_frames(source: str, size: tuple[int, int]) -> Iterator[Picture]:
    capture = cv2.VideoCapture(min(int(source), 99) if source.isdecimal() else source, backend())
    if not capture.isOpened():
        raise BadInput(t("There is no camera {n}, or another program is using it.", n=source))
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # for full rate at 1080p
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    problem = t(
        "Camera {n} opens but gives no pictures. For a Pi’s ribbon camera, choose “Raspberry Pi” "
        "on the camera page, or use --camera picamera.",
        n=source,
    )
    return _required(islice(_frames(capture), QUEUED, None), problem)


def _pi_frames(number: str, size: tuple[int, int]) -> Iterator[Picture]:
    """OpenCV cannot read a ribbon camera. The program ends when nobody reads its output."""
    if (program := pi_program()) is None:
        raise BadInput(t("A Pi camera needs rpicam-vid: run “sudo apt install rpicam-apps”."))
    options = f"--camera {number} --width {size[0]} --height {size[1]} --framerate {PI_RATE} "
    options += "--codec mjpeg --quality 85 --timeout 0 --nopreview --flush --output -"
    command = [program, *options.split()]
    with subprocess.Popen(command, 0, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as camera:
        output = camera.stdout
        assert output
        for jpeg in jpegs(iter(lambda: output.read(MAX_JPEG // 16), b"")):
            picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
            if picture is not None:
                yield np.asarray(picture, np.uint8)


def _required(frames: Iterator[Picture], problem: Text) -> Iterator[Picture]:
    if (first := next(frames, None)) is None:
        raise BadInput(problem)
    yield first
    yield from frames


def _frames(capture: cv2.VideoCapture) -> Iterator[Picture]:
    while True:
        read, picture = capture.read()
        if not read:
            return
        yield np.asarray(picture, np.uint8)
