import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.board import Board
from firmware_bridge.protocol import WRAP, Decoder, Line, with_sum

GOOD = b"BUZZ 2 77\n"


def test_the_sum_is_the_xor_of_the_bytes_before_the_star():
    assert with_sum("AB") == b"AB*03\n"


@pytest.mark.parametrize(
    "raw", [with_sum("PAD 3 UP 9"), b" pad  3 Up 9 \r\n", b"\xff\x00\xfePAD 3 UP 9\r"]
)
def test_a_line_is_read_with_or_without_its_sum(raw):
    assert list(Decoder().feed(raw)) == [Line("UP", (3,), 9)]


@pytest.mark.parametrize(
    "raw",
    [b"BUZZ 1 5*00", b"BUZZ 1", b"BUZZ 9 5", b"BUZZ 1 -5", b"DICE 7 1 5", b"BUZZ 1 4294967296"],
)
def test_a_bad_line_is_dropped_and_counted(raw):
    decoder = Decoder()
    assert (len(list(decoder.feed(raw + b"\n" + GOOD))), decoder.dropped) == (1, 1)


def test_half_a_line_from_the_referees_own_board_is_not_taken_for_an_earlier_stamp():
    decoder = Decoder()
    lines = list(decoder.feed(with_sum("HELLO 1 table-referee") + b"BUZZ 1 12\n"))
    assert ([line.word for line in lines], decoder.dropped) == (["HELLO"], 1)


@given(st.binary(max_size=2000), st.integers(1, 50))
def test_no_noise_and_no_chunking_costs_the_next_line(noise, size):
    decoder, raw = Decoder(), noise + b"\n" + GOOD
    lines = [x for at in range(0, len(raw), size) for x in decoder.feed(raw[at : at + size])]
    assert lines[-1] == Line("BUZZ", (2,), 77)


def stamp_of(board, line, now):
    return list(board.feed(f"{line}\n".encode(), now))[-1].stamp


def test_the_clock_widens_over_a_wrap_and_starts_anew_after_a_silent_reset():
    board = Board()
    before, after = stamp_of(board, f"BUZZ 1 {WRAP - 5}", 0), stamp_of(board, "BUZZ 1 5", 0)
    assert (after.clock, after.micros - before.micros) == (before.clock, 10)
    stamp_of(board, "BUZZ 1 60000000", 60)
    assert stamp_of(board, "BUZZ 1 100", 63).clock != before.clock


def test_a_clock_that_is_half_a_percent_fast_is_fitted():
    board = Board()
    for beat in range(60):
        delay = 0.001 + beat % 3 * 0.004
        assert not list(board.feed(b"TICK %d 0\n" % (beat * 502_500), 50 + beat / 2 + delay))
    stamp = stamp_of(board, f"BUZZ 1 {round(29.9 * 1_005_000)}", 50 + 29.93)
    assert abs(stamp.at - (50 + 29.9)) < stamp.slack
