import pytest

from companion.captures import phones
from companion.captures.signals import Signal
from tests.benchmarks.phones import NETWORKS, measure
from tests.companion.captures.race import Race
from tests.support import roll


@pytest.mark.slow
@pytest.mark.parametrize("network", NETWORKS.values(), ids=NETWORKS)
def test_slow_wifi_loses_nobody_a_card(network):
    outcomes = measure(network, 100)
    assert outcomes["wrong"] == 0 and outcomes["right"] >= 97 > outcomes["first to arrive is right"]


@pytest.mark.slow
@pytest.mark.parametrize("network", NETWORKS.values(), ids=NETWORKS)
def test_a_margin_inside_the_uncertainty_is_a_dead_heat(network):
    outcomes = measure(network, 100, gap=0.001)
    assert outcomes["dead heat"] >= 95


def test_an_earlier_touch_that_comes_after_the_verdict_is_put_to_the_table():
    race = Race()
    race.tap(roll(3, 1))
    start = race.now
    for player, moment in (("blue", 0.1), ("red", 0.0)):
        race.wait(1)
        stamp = phones.stamp(player, start + moment, [(0, 0.001, 0.002)], race.now)
        race.referee.desk.hear(race.table, Signal("pick", stamp, player, "pig"))
        race.wait(1)
    race.answer("red")
    assert race.held == {"pig": "red"}
