"""Whole messy games with planted fouls, in front of the real referee.

python -m tests.benchmarks.hands_free GAME sightings|video [SEEDS] [--keep FOLDER] [--log]
"""

import tempfile
from collections import Counter
from pathlib import Path

import click
import cv2
import numpy as np
from msgspec.structs import replace

from companion.simulator.casts import CASTS
from tests.companion.following.filmed import Replay, watched
from tests.companion.following.trial import Trial, noisy_trial
from vision.sighting import Sighting

SEEDS = {"sightings": "3001-3025", "video": "1-3"}


def at_face_value(seen):
    """Every guess is taken for a fact, and whatever cannot be seen is taken not to be there."""
    if not isinstance(seen, Sighting):
        return replace(seen, dice=_sure(seen.dice))
    faces = (replace(f, token=_sure([f.token])[0], dice=_sure(f.dice)) for f in seen.faces)
    tokens = _sure(replace(token, beside=None) for token in seen.tokens if token.kind)
    return replace(seen, tokens=tokens, faces=tuple(faces), hidden=frozenset())


def _sure(things):
    return tuple(replace(thing, sure=True) for thing in things)


def report(title, trials):
    n = sum((trial.counts for trial in trials), Counter())
    prompts = [delay for trial in trials for delay in trial.prompt_delays]
    calls = [delay for trial in trials for delay in trial.call_delays]
    print(f"\n| {title} | |\n|---|---|")
    for name, figure in {
        "Final score right": f"{n['right']} of {n['games']}",
        "Moves followed with no question": _share(n["moves"] - n["questions"], n["moves"]),
        "Planted fouls called": _share(n["called"], n["planted"]),
        "Of those, under the planted rule": _share(n["named"], n["called"]),
        "False accusations": n["false"],
        "Hand leaves to prompt, p95": _p95(prompts),
        "Hand leaves to a call, less its grace, p95": _p95(calls),
    }.items():
        print(f"| {name} | {figure} |")


def _share(part, whole):
    return f"{part} of {whole} ({part / whole:.1%})" if whole else "none"


def _p95(delays):
    return f"{np.quantile(delays, 0.95, method='higher'):.2f} s" if delays else "none"


def _seeds(text):
    spans = ([*map(int, part.split("-"))] for part in text.split(","))
    return [seed for span in spans for seed in range(span[0], span[-1] + 1)]


@click.command()
@click.argument("game", type=click.Choice([*CASTS]))
@click.argument("kind", type=click.Choice([*SEEDS]))
@click.argument("seeds", required=False)
@click.option("--keep", type=Path, help="Keep and reuse the set, videos and sightings here.")
@click.option("--log", is_flag=True, help="Print every move, question and call.")
def main(game, kind, seeds, keep, log):
    """SEEDS is such as 1-5,9."""
    cv2.setNumThreads(1)
    seeds = seeds or SEEDS[kind]
    trials, credulous, told = [], [], {"log": print} if log else {}
    with tempfile.TemporaryDirectory() as scratch:
        (folder := keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        for seed in _seeds(seeds):
            if kind == "sightings":
                trials.append(noisy_trial(game, seed, **told))
            else:
                frames = watched(game, seed, folder)
                trials.append(Trial(CASTS[game].messy(seed), Replay(frames), **told).run())
                credulous.append(
                    Trial(CASTS[game].messy(seed), Replay(frames, at_face_value)).run()
                )
            print(f"seed {seed}: {dict(trials[-1].counts)}", flush=True)
    report(f"{game}, {kind}, seeds {seeds}", trials)
    if credulous:
        report("The same videos, each sighting at face value", credulous)


if __name__ == "__main__":
    main()
