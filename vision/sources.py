"""Frames from a webcam, a Pi's ribbon camera, a stream or a video file."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from basics import clock
from basics.errors import BadInput
from basics.text import Text, t
from vision.devices import PI_CAMERA, backend, is_file, pi_modes, pi_program, webcams
from vision.footage import require_ffmpeg, video_frames
from vision.pictures import Picture

WEBCAM_SIZE = 1920, 1080
GLANCE_SIZE = 640, 360  # several webcams at full size are too much for one USB port
PI_RATE = 20
NEARLY = 0.95  # of an area
QUEUED = 4  # frames that a webcam's driver may still hold from its last use
TIMEOUT_MS = 5_000
STALLED = 10.0  # seconds without a frame, after which a camera is taken to be unplugged
SLOW_FRAME = 5.0  # seconds: a Mac gives up a read after one, though its camera is still waking
PERMISSION = 15.0  # seconds for which a Mac's question about the camera may stay unanswered
RETRY = 0.25  # seconds
MAX_JPEG = 16 * 2**20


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
        require_ffmpeg()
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
    capture = _webcam(source)
    shape = [(cv2.CAP_PROP_FRAME_WIDTH, size[0]), (cv2.CAP_PROP_FRAME_HEIGHT, size[1])]
    mjpg = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # for full rate at 1080p
    # DirectShow forgets the format when the size is set. Linux fits the size to the format.
    for setting in [*shape, mjpg] if sys.platform == "win32" else [mjpg, *shape]:
        capture.set(*setting)
    problem = t(
        "Camera {n} opens but gives no pictures. For a Pi’s ribbon camera, choose “Raspberry Pi” "
        "on the camera page, or use --camera picamera.",
        n=source,
    )
    if sys.platform != "linux":
        problem = t(
            "Camera {n} opens but gives no pictures. Close other programs that use it, or plug "
            "it in again.",
            n=source,
        )
    with _drivers_silenced():
        yield from _required(islice(_frames(capture, SLOW_FRAME), QUEUED, None), problem)


def _webcam(source: str) -> cv2.VideoCapture:
    """On a Mac, the first try only puts the question of permission on the screen, and fails."""
    number = min(int(source), 99) if source.isdecimal() else source
    plugged_in = sys.platform != "linux" and any(each.source == source for each in webcams())
    asks = plugged_in and sys.platform == "darwin"
    deadline = clock.now() + (PERMISSION if asks else 0)
    while not (capture := cv2.VideoCapture(number, backend())).isOpened():
        if clock.now() >= deadline:
            raise BadInput(_unopened(source, plugged_in))
        time.sleep(RETRY)
    return capture


def _unopened(source: str, plugged_in: bool) -> Text:
    if not plugged_in:
        return t("There is no camera {n}, or another program is using it.", n=source)
    if sys.platform == "darwin":
        return t(
            "This Mac has not allowed the camera yet. Answer its question, or switch Terminal on "
            "in System Settings › Privacy & Security › Camera, and try again."
        )
    return t(
        "Camera {n} does not open. Close other programs that use it, and let desktop apps use "
        "the camera in Settings › Privacy & security › Camera.",
        n=source,
    )


@contextmanager
def _drivers_silenced() -> Iterator[None]:
    """libjpeg reports "Corrupt JPEG data" for every frame of some webcams, though they are fine.

    It writes straight to the process's standard error. Python's own messages go on as before.
    """
    pythons = sys.stderr
    with os.fdopen(os.dup(2), "w", 1) as real, Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        sys.stderr = real
        try:
            yield
        finally:
            sys.stderr = pythons
            os.dup2(real.fileno(), 2)


def _pi_frames(number: str, size: tuple[int, int]) -> Iterator[Picture]:
    """OpenCV cannot read a ribbon camera. The program ends when nobody reads its output."""
    if (program := pi_program()) is None:
        raise BadInput(t("A Pi camera needs rpicam-vid: run “sudo apt install rpicam-apps”."))
    options = f"--camera {number} {_whole_view(number, size)} "
    options += "--codec mjpeg --quality 85 --timeout 0 --nopreview --flush --output -"
    command = [program, *options.split()]
    with subprocess.Popen(command, 0, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as camera:
        output = camera.stdout
        assert output
        for jpeg in jpegs(iter(lambda: output.read(MAX_JPEG // 16), b"")):
            picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
            if picture is not None:
                yield np.asarray(picture, np.uint8)


def _whole_view(number: str, size: tuple[int, int]) -> str:
    """Options for about that many pixels from the whole sensor, in the sensor's own shape.

    Left to itself, the program may pick a mode that reads only the middle of the sensor.
    """
    if not (modes := pi_modes(number)):  # an old program does not say what each mode sees
        return f"--width {size[0]} --height {size[1]} --framerate {PI_RATE}"
    pixels, widest = size[0] * size[1], max(mode.view for mode in modes)
    whole = sorted((m for m in modes if m.view >= NEARLY * widest), key=lambda m: m.pixels)
    mode = next((m for m in whole if m.pixels >= NEARLY * pixels), whole[-1])
    scale = min(1, (pixels / mode.pixels) ** 0.5)
    width, height = (2 * round(side * scale / 2) for side in (mode.width, mode.height))
    return (
        f"--mode {mode.width}:{mode.height}:{mode.bits} --width {width} --height {height} "
        f"--framerate {min(PI_RATE, int(mode.rate))}"
    )


def _required(frames: Iterator[Picture], problem: Text) -> Iterator[Picture]:
    if (first := next(frames, None)) is None:
        raise BadInput(problem)
    yield first
    yield from frames


def _frames(capture: cv2.VideoCapture, patience: float = 0.0) -> Iterator[Picture]:
    """Until reads have failed for `patience` seconds."""
    failing_since = None
    while True:
        read, picture = capture.read()
        if read:
            failing_since = None
            yield np.asarray(picture, np.uint8)
            continue
        failing_since = clock.now() if failing_since is None else failing_since
        if clock.now() - failing_since >= patience:
            return
        time.sleep(RETRY)
