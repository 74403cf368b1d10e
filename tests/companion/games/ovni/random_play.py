"""Plays seeded random games of Ovni from the offered forms."""

import random

from companion.games.ovni.rules.pieces import HUMANS
from companion.storage import records
from tests.companion.engine.forms import filled

RING = {"links": [[n, n % 12 + 1] for n in range(1, 13)], "all_links": True}


def random_game(count, seed):
    rng = random.Random(seed)
    options = {"box": RING if seed % 2 else {}}
    header = records.parse_header(
        {"game": "ovni", "players": [*"abcd"[:count]], "options": options}
    )
    match, actions, states = header.start(), [], []
    if seed % 3:
        cities, track = rng.sample([*HUMANS] * 2, 12), rng.sample([*HUMANS], 6)
        actions.append(
            records.parse_action({"do": "lay-out", "cities": cities, "track": track}, match)
        )
        match = match.apply(actions[0])
    while not match.over:
        assert len(actions) < 3000
        states.append(match)
        forms = match.forms(rng.choice([None, *match.prompt.players]))
        usual = [form for form in forms if not form.aside] or forms
        kind = rng.choice(sorted({form.fixed["do"] for form in usual}))
        form = rng.choice([form for form in usual if form.fixed["do"] == kind])
        actions.append(records.parse_action(filled(form, rng), match))
        assert match.check(actions[-1]) is None, "every offered move is legal"
        assert str(match.prompt.text) and str(match.tell(actions[-1]))
        match = match.apply(actions[-1])
    return header, actions, [*states, match]
