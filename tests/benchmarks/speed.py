"""CPU time of teaching and finding on real photos, on one core: python -m tests.benchmarks.speed

Give it the folder of another checkout, such as a release, to time that one too.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

SETS = {"draughts": ("draughts-game", 10), "catan": ("catan-test", 2)}  # every so many photos
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}


def timed(photos):
    """Seconds for each job, with the code that is on the path."""
    from vision.pictures import read_photo
    from vision.pieces.lessons import read_lessons
    from vision.pieces.piece_set import teach
    from vision.pieces.scale import find_at_any_size

    for name, (folder, every) in SETS.items():
        lessons = read_lessons(photos / f"{name}-teach" / "labels.json")
        pictures = [read_photo(file) for file in sorted((photos / folder).glob("*.jpg"))[::every]]
        started = time.process_time()
        pieces = teach(lessons)
        taught = time.process_time()
        for picture in pictures:
            find_at_any_size(pieces, picture)
        yield f"teach, {name}-teach", taught - started
        yield f"find, a photo of {folder}", (time.process_time() - taught) / len(pictures)


def of_checkout(folder, photos):
    command = [sys.executable, __file__, "--photos", photos]
    settings = os.environ | ONE_THREAD | {"PYTHONPATH": str(folder)}
    return json.loads(subprocess.check_output(command, env=settings))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--photos"]:
        print(json.dumps(dict(timed(Path(sys.argv[2])))))
    else:
        from tests.photos import PHOTOS

        ours = of_checkout(Path(__file__).resolve().parents[2], PHOTOS)
        theirs = of_checkout(sys.argv[1], PHOTOS) if sys.argv[1:] else {}
        for job, seconds in ours.items():
            other = theirs.get(job)
            beside = f", against {other:.2f} s: {other / seconds:.1f} times" if other else ""
            print(f"{job}: {seconds:.2f} s{beside}")
