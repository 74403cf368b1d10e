"""Whole messy games with planted fouls, in front of the real referee.

python -m tests.benchmarks.hands_free GAME sightings|video|photo [SEEDS] [OPTIONS]
"""

import tempfile
from collections import Counter
from math import inf
from pathlib import Path

import click
import cv2
import numpy as np
from msgspec.structs import replace

from calibration.zones import parse_zones
from companion.following.video import zones_of
from companion.simulator.casts import CASTS
from companion.simulator.film import Film
from companion.storage import records
from tests.companion.following.filmed import Replay, taught, watched
from tests.companion.following.measured import SOURCES, measured
from tests.companion.following.noisy import NoisyCamera
from tests.companion.following.recognisers import POOR
from tests.companion.following.trial import Trial, noisy_trial
from vision.sighting import Sighting
from vision.watcher import Watcher

SEEDS = {"sightings": "9001-9025", "video": "5-7", "photo": "1-3"}
PHOTO_SEEDS = 50  # and on: another slant and light than any video has


def at_face_value(seen):
    """Every guess is taken for a fact, and whatever cannot be seen is taken not to be there."""
    if not isinstance(seen, Sighting):
        return replace(seen, dice=_sure(seen.dice))
    faces = (replace(f, token=_sure([f.token])[0], dice=_sure(f.dice)) for f in seen.faces)
    tokens = _sure(replace(token, beside=None) for token in seen.tokens if token.kind)
    return replace(seen, tokens=tokens, faces=tuple(faces), hidden=frozenset())


def _sure(things):
    return tuple(replace(thing, sure=True, odds=()) for thing in things)


def photographed(game, seed, folder):
    """The score forms that a rendered photo of the final table fills, and a perfect sighting."""
    script, film = CASTS[game].messy(seed), Film(PHOTO_SEEDS + seed)
    list(script.play())
    match = script.match
    film.aim(script.scene)
    picture = cv2.cvtColor(np.asarray(film.frame(0)), cv2.COLOR_RGB2BGR)
    zones = zones_of(match, parse_zones({"zones": film.zones(script.scene)}))
    perfect = NoisyCamera(
        script.scene, match.game.camera_model.kinds_in(match.position), seed, noise=0
    )
    perfect.aim()
    for sightings in (
        Watcher(zones, taught(game, folder), match.game.readers).see(picture, 0),
        perfect.see(0),
    ):
        seen = next(each for each in sightings if isinstance(each, Sighting))
        blank = records.parse_header(script.header | {"depth": "score"}).start().position
        if game == "farms-race":  # as if each player had put a herd with their tokens
            seats = {
                p: replace(blank.seats[p], species=s.species)
                for p, s in match.position.seats.items()
            }
            blank = replace(blank, seats=seats)
        count = match.game.photo_count.read(blank, seen)
        tallies = ((p, *item) for p, own in count.tallies.items() for item in own.items())
        yield {*count.actions, *tallies}, sum(not token.sure for token in seen.tokens)


def report(title, trials):
    n = sum((trial.counts for trial in trials), Counter())
    prompts = [delay for trial in trials for delay in trial.prompt_delays]
    calls = [delay for trial in trials for delay in trial.call_delays]
    print(f"\n| {title} | |\n|---|---|")
    for name, figure in {
        "Final score right": f"{n['right']:d} of {n['games']}",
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


def seeds_in(text):
    spans = ([*map(int, part.split("-"))] for part in text.split(","))
    return [seed for span in spans for seed in range(span[0], span[-1] + 1)]


@click.command()
@click.argument("game", type=click.Choice([*CASTS]))
@click.argument("kind", type=click.Choice([*SEEDS]))
@click.argument("seeds", required=False)
@click.option("--recogniser", type=click.Choice(["poor", *SOURCES]), default="poor")
@click.option("--tilt", default=0, help="Film from a propped phone, at this many degrees.")
@click.option("--seconds", default=inf, help="Film only this much of each game.")
@click.option("--keep", type=Path, help="Keep and reuse the set, videos and sightings here.")
@click.option("--log", is_flag=True, help="Print every move, question and call.")
def main(game, kind, seeds, recogniser, tilt, seconds, keep, log):
    """SEEDS is such as 1-5,9."""
    cv2.setNumThreads(1)
    seeds = seeds or SEEDS[kind]
    errs = POOR if recogniser == "poor" else measured(recogniser)
    how = {"sightings": f"{recogniser} recogniser", "video": f"{tilt}°"}.get(kind)
    trials, credulous, told = [], [], {"log": print} if log else {}
    with tempfile.TemporaryDirectory() as scratch:
        (folder := keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        for seed in seeds_in(seeds):
            if kind == "photo":
                (read, unsure), (true, _) = photographed(game, seed, folder)
                print(f"seed {seed}: {len(read & true)} of {len(true)} entries, {unsure} unsure")
                print("  wrong:", read - true or "none", flush=True)
                continue
            if kind == "sightings":
                trials.append(noisy_trial(game, seed, recogniser=errs, **told))
            else:
                trial, frames = watched(game, seed, folder, tilt, seconds, **told)
                trials.append(trial)
                camera = Replay(frames, at_face_value)
                credulous.append(Trial(CASTS[game].messy(seed), camera).run(seconds=seconds))
            print(f"seed {seed}: {dict(trials[-1].counts)}", flush=True)
    if trials:
        report(f"{game}, {kind}, {how}, seeds {seeds}", trials)
    if credulous:
        report("The same videos, each sighting at face value", credulous)


if __name__ == "__main__":
    main()
