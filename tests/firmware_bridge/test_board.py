import random

import pytest

from firmware_bridge.board import Board
from firmware_bridge.events import Buzz, Dice, Lift
from firmware_bridge.protocol import with_sum

LINES = [
    "HELLO 1 x",
    "TICK 5 0",
    "BUZZ 1 9",
    "PAD 2 UP 7",
    "DICE 1 2 3",
    "LEVELS 1 2 3 4 5 6 7",
    "STUCK 2",
]
WORDS = [
    *" ".join(LINES).split(),
    "0",
    "-1",
    "4294967295",
    "4294967296",
    "9" * 200,
    "²",
    "*",
    "1e3",
]


def test_a_board_that_reconnects_without_a_word_gets_a_fresh_clock():
    board = Board()
    for beat in range(10):
        assert not [*board.feed(b"TICK %d 0\n" % (beat * 100_000), 50 + beat / 10)]
    (before,) = board.feed(b"BUZZ 1 950000\n", 50.95)
    assert [*board.connected(60.0)]
    (after,) = board.feed(b"BUZZ 1 2000000\n", 62.0)
    assert after.stamp.at == 62.0 and after.stamp.clock != before.stamp.clock


def fuzzed(rng):
    words = rng.choice(LINES).split()
    for _ in range(rng.randrange(3)):
        at = rng.randrange(len(words))
        words[at : at + rng.randrange(2)] = [rng.choice([*WORDS, str(rng.getrandbits(32))])]
    text = " ".join(words)
    raw = bytearray(
        with_sum(text) if text.isascii() and rng.random() < 0.5 else f"{text}\n".encode()
    )
    if rng.random() < 0.3:
        at = rng.randrange(len(raw))
        raw[at : at + rng.randrange(3)] = rng.randbytes(rng.choice([0, 1, 300]))
    return bytes(raw)


@pytest.mark.parametrize("seed", range(4))
def test_fuzzed_lines_give_sound_events_or_none_and_the_next_good_line_is_heard(seed):
    rng, board, now, heard = random.Random(seed), Board(), 0.0, 0
    for _ in range(5000):
        now += rng.choice([0, 0.001, 1])
        for event in board.feed(fuzzed(rng), now):
            heard += 1
            assert event.stamp.at <= now
            assert not isinstance(event, Buzz) or 1 <= event.seat <= 8
            assert not isinstance(event, Lift) or 1 <= event.pad <= 6
            assert not isinstance(event, Dice) or {event.white, event.black} <= {*range(1, 7)}
    assert heard > 300 and board.dropped > 1000
    assert [*board.feed(b"\n" + with_sum("BUZZ 3 5"), now)][-1].seat == 3
