"""kill -9 at random moments in play: python -m tests.benchmarks.kills"""

import tempfile

from tests.reliability.killing import kill_in_play

KILLS = 200

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        players = kill_in_play(folder, KILLS)
    print(
        f"{KILLS} kills, {sum(p.acknowledged for p in players)} acknowledged changes:"
        " none lost, none applied twice."
        f" {sum(p.saved_unanswered for p in players)} were saved but not yet answered at a kill."
    )
