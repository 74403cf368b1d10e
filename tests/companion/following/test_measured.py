"""The recogniser that repeats real readings, and the measuring of those."""

from random import Random

import pytest

from tests.benchmarks.readings import paired
from tests.companion.following.measured import SOURCES, Measured, measured
from vision.sighting import Piece, chance

KINDS = "cow", "horse", "sheep"
PLAIN, WRONG = {"right": 0.99, "nothing": 0.01}, {"1": 0.7, "right": 0.2, "nothing": 0.1}


def looks_at(recogniser, count):
    glances = [recogniser.glance("cow", KINDS, Random(1), 1)]
    while len(glances) < count:
        glances.append(recogniser.again(glances[-1], "cow", KINDS, Random(1), 1))
    return glances


def test_a_piece_gets_a_real_pieces_looks_in_order_and_they_are_pooled():
    recogniser = Measured([[WRONG, PLAIN, None]], [])
    first, second, third, fourth = glances = looks_at(recogniser, 4)
    assert first.kind in ("horse", "sheep") and not first.sure
    assert chance(first.odds, "cow") == pytest.approx(0.2, abs=0.001)
    assert [(look.kind, look.sure) for look in (second, third, fourth)] == [
        ("cow", True),
        ("", False),
        ("cow", True),
    ]
    assert recogniser.odds(glances[:2], KINDS)[0].kind == "cow"


@pytest.mark.parametrize(("later", "stays"), [(None, False), ({"1": 0.9, "nothing": 0.1}, True)])
def test_a_phantom_stays_only_if_the_real_one_did(later, stays):
    recogniser = Measured([[PLAIN] * 3], [[{"1": 0.6, "nothing": 0.4}, later, later]])
    phantom = recogniser.phantom_glance(KINDS, Random(1))
    assert phantom.kind in KINDS
    assert (recogniser.phantom_again(phantom, Random(1)) is not None) == stays


@pytest.mark.parametrize("name", SOURCES)
def test_the_stored_readings_are_mostly_right_and_not_all(name):
    random = Random(1)
    kinds = [measured(name).glance("cow", KINDS, random, 1).kind for _ in range(2000)]
    assert 1000 < kinds.count("cow") < 2000 and set(kinds) <= {*KINDS, ""}


def test_each_label_gets_one_answer_and_the_rest_are_phantoms():
    boxes = [(0, 0, 10, 10), (20, 0, 10, 10), (40, 0, 10, 10)]
    labels = [{"kind": "cow", "box": box} for box in boxes[:2]]
    labels.append({"skip": True, "box": boxes[2]})
    found = [Piece(kind, boxes[n], True) for kind, n in (("horse", 0), ("cow", 0), ("cow", 2))]
    assert [*paired({"pieces": labels}, found)] == [
        ("cow", found[1], boxes[0]),
        ("cow", None, boxes[1]),
        (None, found[0], boxes[0]),
    ]
