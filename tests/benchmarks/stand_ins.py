"""The printed stand-ins under the ready-taught sets: python -m tests.benchmarks.stand_ins [SEED]"""

import sys
import time
from collections import Counter

from companion.games.registry import GAMES
from companion.setup.kit.contents import kit_of
from companion.setup.kit.lessons import stand_in_lessons
from tests.companion.setup.printed import cards_read, cut_out, marks, strewn
from vision.pieces.piece_set import teach
from vision.pieces.scale import find_at_any_size

TABLES = None, (150, 70, 40), (225, 230, 235)  # wood, blue cloth, white
SIZES = (1920, 1080), (1280, 720)

if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else 100
    for game in ("ufo-farmer", "reflex-capture"):
        began = time.process_time()
        pieces = teach(stand_in_lessons(kit_of(GAMES[game])))
        print(f"{game}: taught in {time.process_time() - began:.0f} s of CPU")
        kinds, pictures = zip(*cut_out(game), strict=True)
        for size in SIZES:
            counts = Counter()
            for seed, ground in enumerate(TABLES, first):
                picture, places = strewn(pictures, seed, ground, size=size)
                counts.update(marks(find_at_any_size(pieces, picture)[0], kinds, places))
                counts["pieces"] += len(kinds)
                if GAMES[game].race:
                    for printed, read in zip(
                        *cards_read(pieces, seed, ground=ground, size=size), strict=True
                    ):
                        counts.update({"cards": 1, "cards read whole": printed == read})
            print(f"  {size[1]}p: {dict(counts)}", flush=True)
