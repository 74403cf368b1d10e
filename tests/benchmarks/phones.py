"""Two phones on simulated Wi-Fi, through the real judge: python -m tests.benchmarks.phones"""

import random
from collections import Counter

from companion.captures import phones
from companion.captures.signals import Signal
from tests.companion.captures.race import Race
from tests.support import roll

TRIPS = 80


def jittery(rng):
    return lambda: rng.uniform(0.005, 0.15)


def steadily_slow(rng):
    least = rng.uniform(0.005, 0.12)
    return lambda: least + rng.uniform(0, 0.03)


NETWORKS = {"jittery": jittery, "steadily slow": steadily_slow}


def touch(player, moment, delay, rng):
    """The phone's clock is anywhere, and runs up to 50 ppm fast or slow."""
    offset, rate = rng.uniform(-1e4, 1e4), 1 + rng.uniform(-5e-5, 5e-5)
    trips = []
    for sent in (moment - 0.85 * n for n in range(TRIPS, 0, -1)):
        answered = sent + delay()
        trips.append((sent * rate + offset, answered, (answered + delay()) * rate + offset))
    stamp = phones.stamp(player, moment * rate + offset, trips, moment + delay())
    return Signal("pick", stamp, player, "pig")


def measure(network, races, gap=0.03):
    rng, outcomes = random.Random(0), Counter()
    for _ in range(races):
        race = Race()
        race.tap(roll(3, 1))
        first, second = rng.sample(["red", "blue"], 2)
        touches = [
            touch(first, race.now + 1, network(rng), rng),
            touch(second, race.now + 1 + gap, network(rng), rng),
        ]
        touches.sort(key=lambda signal: signal.stamp.arrived)
        for signal in touches:
            race.wait(signal.stamp.arrived - race.now)
            race.referee.desk.hear(race.table, signal)
        race.wait(1)
        verdict = "right" if race.held == {"pig": first} else "wrong"
        outcomes["dead heat" if race.question else verdict] += 1
        outcomes["first to arrive is right"] += touches[0].player == first
        race.referee.close()
    return outcomes


if __name__ == "__main__":
    for name, network in NETWORKS.items():
        print(f"{name}, 10000 races: {dict(measure(network, 10_000))}")
