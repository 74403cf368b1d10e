"""Seeded random games across mutations, variants and scenarios, played from the offered forms."""

import random
from collections import Counter

import pytest
from msgspec.structs import replace

from companion.rules import records
from companion.rules.farms_race.actions import Options
from companion.rules.farms_race.pieces import NEUTRAL
from tests.companion.rules.forms import filled

# A form bounds each field alone, so these combinations can be tapped and are then called.
MAY_BE_CALLED = {"trade", "outcome", "combat-roll"}
EAGER = {
    "move": 6,
    "build": 8,
    "attack": 4,
    "combat-roll": 6,
    "redo-turn": 0.1,
    "trade": 0.3,
    "outcome": 0.3,
}


def random_game(seed, limit=900):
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
    while not match.over and len(actions) < limit:
        seat = match.prompt.players[0] if seed % 2 or rng.random() < 0.5 else None
        forms = match.forms(seat)
        kinds = sorted({form.fixed["do"] for form in forms})
        assert set(kinds) - {"trade", "peek"}, "the game is never stuck"
        (kind,) = rng.choices(kinds, [EAGER.get(kind, 1) for kind in kinds])
        form = rng.choice([form for form in forms if form.fixed["do"] == kind])
        action = match.dealt(
            records.parse_action(filled(form, rng), match), lambda _, n: rng.randrange(n)
        )
        if match.check(action):
            assert kind in MAY_BE_CALLED or any(field.count for field in form.fields), action
            continue
        states.append(match)
        actions.append(action)
        assert str(match.tell(action))
        match = match.apply(action)
    return header, actions, [*states, match]


@pytest.mark.parametrize("seed", range(12))
def test_a_game_is_never_stuck_conserves_every_piece_and_replays(seed):
    header, actions, states = random_game(seed)
    for position in (match.position for match in states):
        for owner in (*position.players, NEUTRAL):
            assert 0 <= position.herds_in_supply(owner) <= 12
            assert position.built(owner, "barn") <= 3 and position.built(owner, "armory") <= 2
        held = sum(len(own.spies + own.new_spies) for own in position.seats.values())
        assert held + len(position.played) == len(position.drawn) <= 24
        for own in position.seats.values():
            assert own.hand.size == own.seen.size and not Counter(own.seen.known) - Counter(
                own.hand.known
            )
        assert all(
            (r.owner is None) == (not r.herds and not r.building) for r in position.regions.values()
        )
    assert records.replay(records.write(header, actions)) == (states[-1], [])
    public = states[-1].game.without_secrets(states[-1].position, actions)
    assert records.replay(records.write(header, public))[0].result == states[-1].result


@pytest.mark.parametrize("seed", [1, 5, 9])
def test_what_the_app_dealt_changes_nothing_that_others_see(seed):
    header, actions, states = random_game(seed, 500)
    blind = header.start()
    for index, action in enumerate(blind.game.without_secrets(blind.position, actions)):
        match = states[index]
        if index % 5 == 0:
            assert (blind.forms(), blind.prompt) == (match.forms(), match.prompt)
            assert blind.game.view(blind.position, None) == match.game.view(match.position, None)
        blind = blind.apply(action)
    assert replace(blind.position.as_seen_by(None), before_turn=None) == replace(
        states[-1].position.as_seen_by(None), before_turn=None
    )


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_any_action_at_any_moment_is_judged_and_what_stands_leaves_a_legal_move(seed):
    (_, actions, states), rng = random_game(seed, 400), random.Random(seed)
    for match in states[:-1]:
        for action in rng.sample(actions, min(12, len(actions))):
            foul = match.check(action)
            if foul is None or foul.may_stand:
                after = match.apply(action)
                assert str(after.prompt.text) and (foul is None or after.over or after.forms())
