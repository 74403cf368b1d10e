"""Simulated games from start to end, as the benchmark plays them."""

from collections import Counter
from functools import reduce

import pytest

from companion.engine.match import Match
from companion.simulator.casts import CASTS
from companion.storage import records
from tests.companion.following.noisy import NoisyCamera
from tests.companion.following.trial import Trial, noisy_trial

pytestmark = pytest.mark.slow

SEEDS = range(1, 4)  # the first ones, and the same for every game: never pick those that pass


@pytest.mark.parametrize("game", CASTS)
def test_messy_games_through_a_poor_camera(game):
    counts = sum((noisy_trial(game, seed).counts for seed in SEEDS), Counter())
    assert (counts["right"], counts["false"]) == (len(SEEDS), 0)
    assert counts["planted"] >= 10 and counts["called"] >= 0.95 * counts["planted"]
    assert counts["questions"] <= 0.05 * counts["moves"]


def test_a_camera_that_sees_no_piece_is_marked_down():
    script = CASTS["reflex-capture"].messy(1)
    counts = Trial(script, NoisyCamera(script.scene, ["unicorn"], 1, noise=0)).run().counts
    assert counts["planted"] and (counts["right"], counts["called"]) == (0, 0)


@pytest.mark.parametrize("game", ["ovni", "farms-race"])
def test_the_demos_game_is_followed_and_its_record_replays(game):
    script = CASTS[game].script()
    trial = Trial(script, perfect_camera(script)).run()
    assert [trial.counts[key] for key in ("right", "false", "questions")] == [1, 0, 0]
    match = records.parse_header(script.header).start()
    for entry in trial.table.entries:
        assert match.check(entry.action) is None
        match = match.apply(entry.action)
    assert match.result == script.match.result


@pytest.mark.parametrize(
    ("game", "counted"),
    [
        ("ovni", lambda at, p: (at.held[p].ufos, at.held[p].humans, {*at.held[p].mapped})),
        ("farms-race", lambda at, p: [at.count(p, k) for k in ("conquests", "nukes")]),
    ],
)
def test_a_photo_of_the_last_table_fills_the_score_form(game, counted):
    script = CASTS[game].script()
    camera = perfect_camera(script)
    list(script.play())
    camera.aim()
    (seen,) = camera.see(0)
    blank = records.parse_header(script.header | {"depth": "score"}).start()
    count = blank.game.photo_count.read(blank.position, seen)
    filled, truth = reduce(Match.apply, count.actions, blank).position, script.match.position
    assert all(counted(filled, player) == counted(truth, player) for player in blank.players)
    assert count.actions and "A photo shows no" in "".join(str(d.what) for d in count.doubts)


def perfect_camera(script):
    return NoisyCamera(script.scene, script.match.game.camera_model.kinds, 0, noise=0)
