"""The moments of any game at which its screens are fullest: the most players, with long names."""

import random

from companion.storage import records
from tests.companion.engine.forms import filled

LONG_NAMES = (
    "Maria Eduarda Albuquerque",
    "Bartolomeu dos Santos Figueiredo Júnior",
    "Maximiliano",
    "Vovó Conceição",
    "Wellington",
    "João Pedro",
    "Cristóvão",
    "Zé",
)
MOST_MOVES = 250


def crowded_header(game):
    return records.parse_header({"game": game.id, "players": LONG_NAMES[: game.player_counts[-1]]})


def random_play(header, seed=1):
    """Each action with the match after it, short of the end. Every kind of move is as likely."""
    rng, match = random.Random(seed), header.start()
    for _ in range(MOST_MOVES):
        forms = [form for form in match.forms() if not form.aside or rng.random() < 0.2]
        kind = rng.choice(sorted({form.fixed["do"] for form in forms}))
        line = filled(rng.choice([form for form in forms if form.fixed["do"] == kind]), rng)
        action = match.dealt(records.parse_action(line, match), lambda _, n: rng.randrange(n))
        if match.check(action) is None:
            match = match.apply(action)
            if match.over:
                return
            yield action, match


def moments(header, steps):
    """For each kind of move that a screen leads with, how many steps lead to its last turn."""
    matches = [header.start(), *(match for _, match in steps)]
    leading = (min(match.forms(), key=lambda form: form.aside) for match in matches)
    last = {form.fixed["do"]: done for done, form in enumerate(leading)}
    return {done: kind for kind, done in last.items()}


def longest_foul(match, actions):
    """Of these actions, the one that is now refused in the most words."""
    fouls = [(action, match.check(action)) for action in actions]
    return max((pair for pair in fouls if pair[1]), key=lambda p: len(f"{p[1].what}{p[1].fix}"))[0]
