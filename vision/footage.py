"""Footage on disk: a video, read as far as it goes, or a series of photos."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

# FFmpeg and OpenCV would otherwise print over the one sentence that names the cause.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")

import cv2
import numpy as np

from basics.errors import BadInput
from basics.files import read_bytes
from basics.text import Text, t
from vision.libraries import Missing, pip_install
from vision.pictures import Picture, read_photo
from vision.progress import Progress

PHOTO_SECONDS = 3.0  # for which each photo of a series counts as lying still
PHOTO_FRAMES = 30  # times that it is looked at in those seconds
USUAL_RATE = 25.0  # frames a second, for a file that does not say
MOST_SKIPPED = 20_000  # frames in a row that cannot be read, after which the video has ended
# Seconds. A file's own count of its frames is often an estimate, so less than this proves nothing.
ENDS_EARLY, HOLE = 0.12, 0.25

_PHOTOS = ".jpg .jpeg .jfif .png .heic .heif .avif .webp .bmp .tif .tiff .ppm"

# Silent. The function has moved since OpenCV 4.12, the newest for an Intel Mac on macOS 13.
getattr(cv2.utils, "logging", cv2).setLogLevel(0)


def are_photos(paths: Sequence[Path]) -> bool:
    return len(paths) > 1 or paths[0].suffix.lower() in _PHOTOS.split()


def frames_of(
    paths: Sequence[Path], progress: Progress, warn: Callable[[Text], None]
) -> Iterator[tuple[Picture, float]]:
    if are_photos(paths):
        return _photo_frames(paths, progress)
    return video_frames(paths[0], progress, warn)


def lying_still(picture: Picture, place: int) -> Iterator[tuple[Picture, float]]:
    """The frames that stand for the photo at this place in a series, counted from 0."""
    for look in range(PHOTO_FRAMES):
        yield picture, (place + look / PHOTO_FRAMES) * PHOTO_SECONDS


def _photo_frames(paths: Sequence[Path], progress: Progress) -> Iterator[tuple[Picture, float]]:
    """Zones are in the first photo's pixels, so a later one of another size is scaled to it."""
    size = None
    for place, path in enumerate(paths):
        picture = read_photo(path)
        height, width = picture.shape[:2]
        size = size or (width, height)
        if abs(width / height * size[1] / size[0] - 1) > 0.01:
            raise BadInput(
                t("{file} has another shape than the first photo of the series.", file=str(path))
            )
        if (width, height) != size:
            picture = np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.uint8)
        yield from lying_still(picture, place)
        progress((place + 1) / len(paths))


def video_frames(
    path: Path,
    progress: Progress = lambda share: None,
    warn: Callable[[Text], None] = lambda text: None,
) -> Iterator[tuple[Picture, float]]:
    """Every frame that can be read, with its time on the video's clock.

    Reading goes on past a damaged stretch. At the end, `warn` is told if frames were lost.
    """
    capture = _opened(path)
    rate, promised = capture.get(cv2.CAP_PROP_FPS), int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
    step = 1 / (rate if 0 < rate < 1000 else USUAL_RATE)
    seconds, read, failures, skipped, has_hole = -step, 0, 0, 0, False
    try:
        while failures < MOST_SKIPPED:
            came, picture = capture.read()
            if not came:
                failures += 1
                continue
            stamped = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            has_hole |= read > 0 and stamped - seconds > step + HOLE
            seconds = stamped if stamped > seconds and stamped >= 0 else seconds + step
            read, skipped, failures = read + 1, skipped + failures, 0
            progress(read / promised if promised > 0 else 0)
            yield np.asarray(picture, np.uint8), seconds
    finally:
        capture.release()
    if not read:
        raise _no_video(path)
    progress(1)
    ends_early = (promised - 1) * step - seconds > ENDS_EARLY
    if skipped or (read < promised and (ends_early or has_hole)):
        warn(
            t(
                "{file} is damaged or cut short: {read} of its {all} frames could be read.",
                file=str(path),
                read=read,
                all=max(promised, read + skipped),
            )
        )


def require_ffmpeg() -> None:
    """Some of OpenCV's builds for Intel Macs lack it, and would call every video bad."""
    if not cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG):
        cause = t("This build of OpenCV has no FFmpeg, so it reads no videos or streams.")
        command = pip_install('"opencv-python-headless<4.13"')
        raise Missing(cause, t("Run: {command}", command=command))


def _opened(path: Path) -> cv2.VideoCapture:
    if not path.is_file():
        read_bytes(path, 0)  # says why it cannot be read
    require_ffmpeg()
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    is_text = capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi")
    if is_text or not capture.isOpened():
        raise _no_video(path)
    return capture


def _no_video(path: Path) -> BadInput:
    try:
        with path.open("rb") as file:
            is_mp4 = file.read(8).endswith(b"ftyp")
    except OSError:
        is_mp4 = False
    if is_mp4:  # its index usually comes last, and no frame can be found without that
        return BadInput(
            t(
                "{file} is not a video that can be read: it is damaged, or was cut short "
                "before its index was written.",
                file=str(path),
            )
        )
    return BadInput(t("{file} is not a video that can be read.", file=str(path)))
