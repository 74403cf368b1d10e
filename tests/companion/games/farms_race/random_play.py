"""Plays seeded random games of Farms Race from the offered forms."""

import random

from companion.games.farms_race.rules.actions import Options
from companion.storage import records
from tests.companion.engine.forms import filled

# A form bounds each field alone, so these combinations can be tapped and are then called.
MAY_BE_CALLED = {"trade", "outcome", "combat-roll"}
EAGER = {
    "move": 6,
    "build": 8,
    "attack": 4,
    "combat-roll": 6,
    "redo-turn": 0.1,
    "trade": 0.3,
    "set-hand": 0.1,
    "outcome": 0.3,
}


def random_game(seed, limit=900, correcting=0.0):
    """`correcting` is the share of taps that try a correction, which may also follow the end."""
    rng = random.Random(seed)
    switches = [
        name for name in Options.__struct_fields__ if name not in ("hands", "box", "mutations")
    ]
    options = {name: rng.choice(["on", "off"]) for name in switches} | {
        "hands": ("cards", "app")[seed % 2]
    }
    options["mutations"] = "on" if seed % 7 else "off"
    header = records.parse_header(
        {"game": "farms-race", "players": [*"abcd"[: 2 + seed % 3]], "options": options}
    )
    match, actions, states = header.start(), [], []
    while len(actions) < limit:
        if correcting and rng.random() < (0.9 if match.over else correcting):
            form = rng.choice(match.game.correction_forms(match.position))
            action = _dealt(_near(filled(form, rng), rng), match, rng)
            if not match.check(action):
                states.append(match)
                actions.append(action)
                match = match.apply(action)
            continue
        if match.over:
            break
        seat = match.prompt.players[0] if seed % 2 or rng.random() < 0.5 else None
        forms = match.forms(seat)
        kinds = sorted({form.fixed["do"] for form in forms})
        assert set(kinds) - {"trade", "peek", "set-hand"}, "the game is never stuck"
        (kind,) = rng.choices(kinds, [EAGER.get(kind, 1) for kind in kinds])
        form = rng.choice([form for form in forms if form.fixed["do"] == kind])
        action = _dealt(filled(form, rng), match, rng)
        if match.check(action):
            assert kind in MAY_BE_CALLED or any(field.count for field in form.fields), action
            continue
        states.append(match)
        actions.append(action)
        assert str(match.tell(action))
        match = match.apply(action)
    return header, actions, [*states, match]


def _dealt(line, match, rng):
    return match.dealt(records.parse_action(line, match), lambda _, n: rng.randrange(n))


def _near(line, rng):
    """With few enough herds that the box is likely to have them."""
    return line | {key: rng.choice((0, 0, 1, 2)) for key in ("healthy", "injured") if key in line}
