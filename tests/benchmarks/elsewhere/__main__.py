"""Videos from a second renderer, which shares no code with the product, through its commands.

python -m tests.benchmarks.elsewhere ufo-farmer|reflex-capture [SEEDS] [--keep FOLDER]
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from tests.benchmarks.elsewhere.capture import Capture
from tests.benchmarks.elsewhere.ufo_farmer import UfoFarmer
from tests.benchmarks.hands_free import seeds_in

GAMES = {"ufo-farmer": UfoFarmer, "reflex-capture": Capture}
NEAR = 5  # seconds between a planted foul and the start of its call
UNNAMED = "missing", "ship"  # fouls that are called on nobody


def referee(folder, *words):
    command = [sys.executable, "-c", "from web.cli import main; main()", *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode < 2, done.stderr
    return done.stdout


def watched(game, seed, folder):
    """The truth, and what the referee says. What the folder holds is not made again."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "truth.json").exists():
        GAMES[game](seed, folder).film()
    if not (folder / "set.pieces").exists():
        referee(folder, "teach", "labels.json", "--out", "set.pieces")
    truth = json.loads((folder / "truth.json").read_text())
    options = f"--game {game} --pieces set.pieces --zones zones.json --out game.jsonl --json"
    words = truth["video"], "--players", ",".join(truth["players"]), *options.split()
    return truth, json.loads(referee(folder, "watch", *words))


def marks(truth, said):
    def matches(planted, call):
        rule, player, seconds = planted
        named = rule in UNNAMED or player in call["message"]
        return named and abs(call["seconds"] - seconds) < NEAR

    planted, calls = truth["fouls"], said["fouls"]
    return Counter(
        games=1,
        right=int(said["scores"] == truth["scores"]),
        planted=len(planted),
        called=sum(any(matches(foul, call) for call in calls) for foul in planted),
        false=sum(not any(matches(foul, call) for foul in planted) for call in calls),
        questions=len(said["questions"]),
    )


@click.command()
@click.argument("game", type=click.Choice([*GAMES]))
@click.argument("seeds", default="101-108")
@click.option("--keep", type=Path, help="Keep and reuse the videos and sets here.")
def main(game, seeds, keep):
    """SEEDS is such as 1-5,9."""
    total = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in seeds_in(seeds):
            own = marks(*watched(game, seed, (keep or Path(scratch)) / f"{game}-{seed}"))
            print(f"seed {seed}: {dict(own)}", flush=True)
            total.update(own)
    print(f"{game}, seeds {seeds}: {dict(total)}")


if __name__ == "__main__":
    main()
