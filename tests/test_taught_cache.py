import numpy as np

from tests.taught_cache import cached, code_digest
from vision.pieces.lessons import Label, Lesson


def lesson(shade=0, kind="cow"):
    return Lesson(np.full((9, 9, 3), shade, np.uint8), (Label(kind, (0, 0, 8, 8)),))


def test_only_the_same_lessons_and_practice_come_from_the_cache(tmp_path):
    taught, shares = [], []

    def train(lessons, pixels, progress):
        progress(0.5)
        taught.append(pixels)
        return len(taught)

    asked = [(lesson(), 1), (lesson(1), 1), (lesson(kind="pig"), 1), (lesson(), 2), (lesson(), 1)]
    answers = [cached(train, tmp_path)([each], pixels, shares.append) for each, pixels in asked]
    assert (answers, shares) == ([1, 2, 3, 4, 1], [0.5] * 5)


def test_a_change_to_imported_code_or_to_a_network_changes_the_key(tmp_path):
    digests = []
    (tmp_path / "finder.py").write_text("def train():\n    from head import RATE")
    for name, text in (
        ("head.py", "RATE = 1"),
        ("unrelated.py", ""),
        ("head.py", "RATE = 2"),
        ("features.onnx", "weights"),
    ):
        (tmp_path / name).write_text(text)
        digests.append(code_digest("finder", tmp_path))
    assert digests[0] == digests[1] and len(set(digests)) == 3
