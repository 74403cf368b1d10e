"""The compiled sketch, run in simavr. No real board is involved."""

import os
import subprocess
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from scipy.stats import chisquare

from calibration.pads import Threshold
from firmware_bridge import flashing
from firmware_bridge.board import Board
from firmware_bridge.events import Buzz, Dice, Hold, Lift, Lost, PutBack
from firmware_bridge.protocol import with_sum
from tests.benchmarks import presses
from tests.firmware_bridge.simulated import Chip, build_harness
from tests.support import capture, draw, lacking, until

ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    return build_harness(tmp_path_factory.mktemp("harness"))


@pytest.fixture(scope="module")
def binary(harness, tmp_path_factory):
    return flashing.build(tmp_path_factory.mktemp("sketch"))


@pytest.fixture
def chip(harness, binary, terminal):
    with closing(Chip(harness, binary, terminal)) as chip:
        yield chip


@pytest.fixture
def board():
    return Board()


@pytest.fixture
def after(chip, board):
    """The events that come within so many milliseconds."""

    def events(milliseconds):
        chip.run(milliseconds * 1000)
        return list(board.feed(chip.output(), 0))

    assert events(60) == [] and board.version == 1
    return events


def kinds(events):
    return [type(event) for event in events]


def test_pins_in_verdict_out_through_the_real_server(served, chip):
    game = served.new_game("reflex-capture")
    served.act(game, draw("red"))
    chip.run(60_000)
    chip.roll_button(down=True)
    chip.run(300_000)
    chip.pad(1, up=True)
    chip.run(100_000)
    chip.buzzer(2, down=True)
    chip.run(20)
    chip.buzzer(1, down=True)
    chip.run(1_600_000)
    chip.sync()
    until(lambda: served.state(game)["seq"] == 4)
    actions = served.actions(game)
    assert [action["do"] for action in actions] == ["draw", "roll", "capture", "end-round"]
    assert actions[2] == capture("blue", "pig")


def test_presses_20_microseconds_apart_are_always_in_order(chip):
    assert presses.measure(chip, 120, presses.apart)["right"] == 120


def test_closer_presses_never_have_the_wrong_winner(chip):
    outcomes = presses.measure(chip, 120, presses.closer)
    assert outcomes["wrong"] == 0 and outcomes["dead heat"] > 0


def test_presses_in_one_instant_carry_one_stamp(chip, after):
    for seat in range(6, 0, -1):
        chip.buzzer(seat, down=True)
    events = after(30)
    assert len(events) == 6 and len({event.stamp.micros for event in events}) == 1


def test_bounce_on_press_and_release_is_ignored_and_the_first_edge_is_stamped(chip, after):
    for down in [True, False] * 10 + [True]:
        chip.buzzer(3, down)
        chip.run(300)
    (buzz,) = after(50)
    assert abs(buzz.stamp.micros - 60_000) < 2_000
    for down in [False, True] * 10 + [False]:
        chip.buzzer(3, down)
        chip.run(300)
    assert after(50) == []
    chip.buzzer(3, down=True)
    assert kinds(after(10)) == [Buzz]


def test_a_stuck_button_holds_once_and_is_reported(chip, board, after):
    chip.buzzer(2, down=True)
    assert kinds(after(10_100)) == [Buzz, Hold]
    assert (board.stuck, board.dropped, board.lost) == ({2}, 0, 0) and board.beats >= 20


def test_a_pad_that_is_only_jolted_is_reported_up_and_down_again(chip, after):
    chip.pad(4, up=True)
    chip.run(2_000)
    chip.pad(4, up=False)
    assert kinds(after(80)) == [Lift, PutBack]


@pytest.mark.parametrize("flip", [0, 1023])
def test_an_analogue_pad_has_hysteresis_either_way_round(chip, board, after, terminal, flip):
    def level(value):
        return abs(flip - value)

    chip.sensor(2, level(200))
    after(5)
    board.thresholds = {2: Threshold(up=level(600), down=level(400))}
    os.write(terminal.port, board.orders() + with_sum("LEVELS"))
    assert after(250) == [] and abs(board.levels[-1].pads[1] - level(200)) <= 1
    seen = []
    for value in (550, 650, 450, 650, 350):
        chip.sensor(2, level(value))
        seen.append(after(40))
    assert [kinds(events) for events in seen] == [[], [Lift], [], [], [PutBack]]
    assert seen[1][0].stamp.blur > 0


def test_the_button_rolls_every_pair_of_faces(chip, after):
    rolls = Counter()
    for n in range(400):
        chip.roll_button(down=True)
        (dice,) = after(4 + n * 0.013)
        assert isinstance(dice, Dice)
        rolls[dice.white, dice.black] += 1
        chip.roll_button(down=False)
        after(21)
    assert len(rolls) == 36 and chisquare([*rolls.values()]).pvalue > 0.001


def test_what_a_flood_costs_the_heartbeat_reports(chip, board, after):
    events = []
    for _ in range(20):
        for number in range(1, 7):
            chip.buzzer(number, down=True)
            chip.pad(number, up=True)
        chip.run(100)
        for number in range(1, 7):
            chip.buzzer(number, down=False)
            chip.pad(number, up=False)
        events += after(24)
    events += after(600)
    assert board.dropped == 0 and (Lost in kinds(events)) == (board.lost > 0)
    assert kinds(events).count(Buzz) + board.lost >= 100


def test_the_sketch_works_with_the_arduino_core_too(harness, terminal, tmp_path):
    if not ARDUINO.is_dir():
        lacking("The Arduino core")
    core, binary = ARDUINO / "cores/arduino", tmp_path / "sketch.elf"
    flags = ["-mmcu=atmega328p", "-Os", "-DF_CPU=16000000L", "-DDECIMAL_DIG=__DECIMAL_DIG__"]
    flags += [f"-I{core}", f"-I{ARDUINO}/variants/standard"]
    sources = [core / "main.cpp", core / "wiring.c", core / "hooks.c"]
    sketch = ["-include", "Arduino.h", "-x", "c++", flashing.SKETCH]
    subprocess.run(["avr-gcc", *flags, *sources, *sketch, "-o", binary], check=True)
    with closing(Chip(harness, binary, terminal)) as chip:
        assert presses.measure(chip, 30, presses.apart)["right"] == 30
