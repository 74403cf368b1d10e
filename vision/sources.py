"""Frames from a webcam, a stream or a video file."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# FFmpeg and OpenCV would otherwise print over the one sentence that names the cause.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")

import cv2
import numpy as np

from basics.errors import BadInput
from basics.files import read_bytes
from basics.text import t
from vision.pictures import Picture

WEBCAM_SIZE = 1920, 1080
USUAL_RATE = 25.0  # frames a second, for a file that does not say
TIMEOUT_MS = 5_000

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def video_frames(path: Path) -> Iterator[tuple[Picture, float]]:
    """Every frame of a file, with its time on the video's clock."""
    if not path.is_file():
        read_bytes(path, 0)  # says why it cannot be read
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    rate, seconds = capture.get(cv2.CAP_PROP_FPS), None
    is_text = capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi")
    try:
        for picture in () if is_text else _frames(capture):
            stamped = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if seconds is None or stamped > seconds:
                seconds = max(0.0, stamped)
            else:
                seconds += 1 / (rate if 0 < rate < 1000 else USUAL_RATE)
            yield picture, seconds
    finally:
        capture.release()
    if seconds is None:
        raise BadInput(t("{file} is not a video that can be read.", file=str(path)))


def live_frames(source: str) -> Iterator[tuple[Picture, float]]:
    """The newest frame whenever one is asked for, with its time on the monotonic clock."""
    frames = _paced(Path(source)) if is_file(source) else _device_frames(source)
    newest: list[tuple[Picture, float] | None] = [(next(frames), time.monotonic())]
    arrival = threading.Condition()

    def read() -> None:
        with suppress(BadInput, cv2.error):
            for picture in frames:
                with arrival:
                    newest[:] = [(picture, time.monotonic())]
                    arrival.notify()
        with arrival:
            newest.append(None)
            arrival.notify()

    threading.Thread(target=read, daemon=True).start()
    while True:
        with arrival:
            arrival.wait_for(lambda: newest)
            frame = newest.pop(0)
        if frame is None:
            return
        yield frame


def is_file(source: str) -> bool:
    return not (source.isdecimal() or "://" in source or source.startswith("/dev/"))


def _paced(path: Path) -> Iterator[Picture]:
    started = time.monotonic()
    for picture, seconds in video_frames(path):
        time.sleep(max(0, started + seconds - time.monotonic()))
        yield picture


def _device_frames(source: str) -> Iterator[Picture]:
    if "://" in source:
        waits = [
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            TIMEOUT_MS,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            TIMEOUT_MS,
        ]
        capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, waits)
        problem = t("No pictures come from {url}: check the address.", url=source.split("@")[-1])
    else:
        capture = cv2.VideoCapture(min(int(source), 99) if source.isdecimal() else source)
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # for full rate at 1080p
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WEBCAM_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WEBCAM_SIZE[1])
        problem = t("There is no camera {n}, or another program is using it.", n=source)
        if capture.isOpened():
            problem = t(
                "Camera {n} opens but gives no pictures. For a Pi’s ribbon camera, stream it with "
                "rpicam-vid and give the stream’s address.",
                n=source,
            )
    frames = _frames(capture)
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
