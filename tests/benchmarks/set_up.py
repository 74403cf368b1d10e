"""Untidy set-ups through a poor recogniser: `python -m tests.benchmarks.set_up [SEEDS]`."""

from collections import Counter

import click

from companion.games.ovni.rules.actions import SetHuman
from companion.simulator import untidy
from companion.simulator.casts import CASTS
from tests.benchmarks.hands_free import seeds_in
from tests.companion.following.noisy import NoisyCamera
from tests.companion.following.trial import Trial

EXPECTED = {
    "LayOut",
    "UseMap",
    "Calibrator",
    "LeaveHands",
}  # all that laying a table out may record


def last_game(script, seed):
    played = CASTS[script.header["game"]].messy(seed)
    list(played.play())
    return played.scene.things


def is_true(action, script):
    if isinstance(action, SetHuman):
        return script.history[1].position.humans[action.city] == action.human
    return type(action).__name__ in EXPECTED


def set_up(game, seed, log):
    script = CASTS[game].messy(seed)
    model, said = script.match.game.camera_model, []
    mess = (untidy.leftovers, untidy.tipped_out, last_game)[seed // 3 % 3](script, seed)
    trial = Trial(script, NoisyCamera(script.scene, model.kinds, seed), lambda *w: said.append(w))
    trial.run(lambda m: model.stage(m.position) == "playing", untidy.laying_out(script, mess, seed))
    counts = Counter(
        tables=1,
        false_moves=sum(not is_true(action, script) for action in trial.set_up),
        false_calls=trial.counts["false"],
        begin_taps=sum("begin" in words for words in said),
        questions=sum("QUESTION" in words for words in said),
    )
    if log and counts.total() > 1:
        print(game, seed, dict(counts), *(" ".join(map(str, w))[:200] for w in said), sep="\n  ")
    return counts


@click.command()
@click.argument("seeds", default="1-27")
@click.option("--game", "games", multiple=True, default=[*CASTS], type=click.Choice([*CASTS]))
@click.option("--log", is_flag=True, help="Print what happened wherever something was amiss.")
def main(seeds, games, log):
    for game in games:
        counts = sum((set_up(game, seed, log) for seed in seeds_in(seeds)), Counter())
        print(game, dict(counts), flush=True)


if __name__ == "__main__":
    main()
