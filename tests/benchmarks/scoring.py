"""Scores answers against a folder's labels: the centre must lie in the label's box, and agree."""

import json
from collections import Counter

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.pictures import read_photo


def is_fully_boxed(folder, key):
    """Other folders give only counts, or leave some things unlabelled."""
    file = folder / "labels.json"
    images = json.loads(file.read_text())["images"] if file.exists() else [{}]
    return all(key in image and not {"partial", "within"} & image.keys() for image in images)


def measure(folder, key, look, agrees, every=1):
    counts = Counter()
    for image in json.loads((folder / "labels.json").read_text())["images"][::every]:
        counts += tally(image[key], look(read_photo(folder / image["file"])), agrees)
    return counts


def tally(labels, answers, agrees):
    """Each label takes one answer. Where boxes overlap, as many are paired as can be."""
    scored = [label for label in labels if not label.get("skip")]
    fits = np.array([[_holds(x, a) and agrees(x, a) for x in scored] for a in answers], bool)
    fits = fits.reshape(len(answers), len(scored))
    pairs = zip(*linear_sum_assignment(fits, maximize=True), strict=True)
    right = {row for row, column in pairs if fits[row, column]}
    counts = Counter(labels=len(scored))
    for index, answer in enumerate(answers):
        if index in right:
            counts.update(right=1, sure_right=answer.sure)
        elif not any(label.get("skip") and _holds(label, answer) for label in labels):
            counts.update(wrong=1, sure_wrong=answer.sure)
    return counts


def summary(counts):
    right, wrong, labels = counts["right"], counts["wrong"], counts["labels"]
    return (
        f"{right}/{labels} right ({right / labels:.1%}), {wrong} wrong or false, "
        f"F1 {2 * right / (labels + right + wrong):.3f}; "
        f"sure of {counts['sure_right']} right and {counts['sure_wrong']} wrong"
    )


def _holds(label, answer):
    (left, top, width, height), (x, y, w, h) = label["box"], answer.box
    return 0 <= x + w / 2 - left <= width and 0 <= y + h / 2 - top <= height
