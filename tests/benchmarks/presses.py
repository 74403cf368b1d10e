"""Pairs of presses on the simulated chip, to the verdict: python -m tests.benchmarks.presses"""

import random
import tempfile
from collections import Counter
from contextlib import closing
from itertools import cycle, permutations
from pathlib import Path

from firmware_bridge.flashing import build
from tests.companion.captures.race import Race
from tests.firmware_bridge.simulated import Chip, build_harness
from tests.support import Terminal, roll

SEATS = tuple("123456")


def bouncing(seat, start, rng):
    """A first contact of 10 to 200 µs, then up to eight more."""
    edges, at = [(start, seat, True)], start
    for _ in range(rng.randint(1, 8)):
        at += rng.uniform(10, 200) if len(edges) == 1 else rng.uniform(1, 200)
        edges.append((at, seat, False))
        at += rng.uniform(1, 200)
        edges.append((at, seat, True))
    return edges


def measure(chip, pairs, gap):
    """`gap` draws the microseconds between two presses."""
    rng, outcomes = random.Random(0), Counter()
    chip.run(60_000)
    chip.output()
    for _, (first, second) in zip(range(pairs), cycle(permutations(range(1, 7), 2)), strict=False):
        race = Race(players=SEATS)
        race.tap(roll(3, 1))
        chip.pad(1, up=True)  # its line keeps the UART busy for the next 1.7 ms
        start, now = rng.uniform(700, 1400), 0
        sent = chip.sync()
        for at, seat, down in sorted(
            bouncing(first, start, rng) + bouncing(second, start + gap(rng), rng)
        ):
            chip.run(at - now)
            if not now:
                outcomes["UART busy"] += 0 < chip.sync() - sent < len("PAD 1 UP 60000*00\n")
            chip.buzzer(seat, down)
            now = at
        chip.run(21_000)
        for seat in first, second:
            chip.buzzer(seat, down=False)
        chip.pad(1, up=False)
        chip.run(25_000)
        race.feed(chip.output())
        race.wait(1)
        verdict = "right" if race.held == {"pig": str(first)} else "wrong"
        outcomes["dead heat" if "Dead heat" in (race.question or "") else verdict] += 1
        race.referee.close()
    return outcomes


def apart(rng):
    return 20 if rng.random() < 0.5 else rng.uniform(20, 500)


def closer(rng):
    return rng.uniform(0.1, 20)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        harness, binary = build_harness(folder), build(Path(folder))
        for gap in apart, closer:
            with closing(Terminal()) as terminal, closing(Chip(harness, binary, terminal)) as chip:
                print(f"{gap.__name__}, 10000 pairs: {dict(measure(chip, 10_000, gap))}")
