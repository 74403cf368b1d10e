"""Plays a seeded random game from the offered forms."""

import random

from companion.storage import records
from tests.companion.engine.forms import fillings


def random_game(game, seed):
    rng = random.Random(seed)
    players = [*"abcd"[: rng.randint(2, 4)]]
    header = records.parse_header({"game": game, "players": players})
    match, actions, states = header.start(), [], []
    while not match.over:
        assert len(actions) < 5000
        states.append(match)
        form = rng.choices(match.forms(), [6 if f.aside else 1 for f in match.forms()])[0]
        action = records.parse_action(rng.choice([*fillings(form)]), match)
        if match.check(action) is None:
            match = match.apply(action)
            actions.append(action)
    return header, actions, [*states, match]
