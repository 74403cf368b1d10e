"""Seeded random games, played from the forms that the host or the mover's phone is offered."""

import random
from collections import Counter

import pytest

from companion.games.ovni.rules.holdings import impossible
from companion.games.ovni.rules.pieces import HUMANS, aliens_in_play
from companion.storage import records
from tests.companion.games.ovni.random_play import random_game


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_game_ends_conserves_every_piece_and_replays(count, seed):
    header, actions, states = random_game(count, seed)
    for position in (match.position for match in states[1:]):
        assert impossible(position.held) is None
        for kind, left in position.stock.items():
            assert left + sum(h.group(kind) for h in position.held.values()) == aliens_in_play(
                count
            )
        assert all(
            n > 0 for h in position.held.values() for n in (*h.ufos.values(), *h.aliens.values())
        )
        humans = Counter([*position.humans.values(), *position.track])
        humans += sum((Counter(h.humans) for h in position.held.values()), Counter())
        assert humans.total() == 18 and all(humans[kind] <= 3 for kind in HUMANS)
    assert records.replay(records.write(header, actions)) == (states[-1], [])


@pytest.mark.slow
@pytest.mark.parametrize("count", [2, 3, 4])
def test_any_action_at_any_moment_is_judged_and_what_stands_leaves_a_legal_move(count):
    _, actions, states = random_game(count, 10)
    rng = random.Random(count)
    for match in states[:-1]:
        for action in rng.sample(actions, 25):
            foul = match.check(action)
            if foul is None or foul.may_stand:
                after = match.apply(action)
                assert after.over or (after.forms() and str(after.prompt.text))


def test_the_guide_takes_over_in_the_same_round_with_the_same_player_on_turn():
    for match in random_game(3, 1)[2]:
        if match.position.phase == "act" and not match.position.round.turn.groups:
            guided = match.apply(records.parse_action({"do": "depth", "depth": "guide"}, match))
            assert guided.prompt.phase == match.prompt.phase
            if match.position.queue == match.position.round.order:
                assert guided.prompt.players == match.prompt.players
