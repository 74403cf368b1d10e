"""Seeded random games across mutations, variants and scenarios, with and without corrections."""

import random
from collections import Counter

import pytest
from msgspec.structs import replace

from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import NEUTRAL
from companion.storage import records
from tests.companion.games.farms_race.random_play import random_game


def assert_possible(match):
    position, scores = match.position, match.result.scores
    for owner in (*position.players, NEUTRAL):
        assert 0 <= position.herds_in_supply(owner) <= 12
        assert position.built(owner, "barn") <= 3 and position.built(owner, "armory") <= 2
    held = sum(len(own.spies + own.new_spies) for own in position.seats.values())
    assert held + len(position.played) == len(position.drawn) <= 24
    nukes = {player: position.count(player, "nukes") for player in position.players}
    assert nukes.get(position.nukiest, 0) == max(nukes.values())
    assert sum(position.count(player, "vp_spies") for player in position.players) <= 4
    for player, own in position.seats.items():
        assert own.hand.size == own.seen.size
        assert not Counter(own.seen.known) - Counter(own.hand.known)
        assert position.options.hands == "cards" or not own.hand.unknown
        assert 0 <= own.unspent <= nukes[player] and min(own.counts.values(), default=0) >= 0
    for place, region in position.regions.items():
        assert (region.owner is None) == (not region.herds and not region.building)
        assert region.owner != NEUTRAL or position.map.scenario
        if region.owner:
            assert not region.humans or mutation_of(position, region.owner).befriends_humans
            assert not (region.building and position.under_neutral_armory(place))
    if not position.map.scenario and position.turn.round and not position.combat:
        left = [player for player in position.players if position.controlled(player)]
        alone = len(left) <= 1 and position.task.kind == "turn"
        assert match.over == (max(scores.values()) >= 10 or alone)


def assert_nothing_was_conquered(before, after, place):
    for player in before.players:
        assert after.count(player, "conquests") == before.count(player, "conquests")
    was, now = before.regions[place], after.regions[place]
    assert not (was.building and now.building) or was.owner == now.owner


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "correcting"), [(n, 0) for n in range(12)] + [(n, 0.25) for n in range(12, 30)]
)
def test_a_game_is_never_stuck_stays_possible_and_replays(seed, correcting):
    header, actions, states = random_game(seed, 500 if correcting else 900, correcting)
    for before, action, after in zip(states, actions, states[1:], strict=False):
        assert_possible(after)
        assert all(map(str, before.consequences(action, after)))
        if isinstance(action, before.game.corrections) and hasattr(action, "region"):
            assert_nothing_was_conquered(before.position, after.position, action.region)
    assert records.replay(records.write(header, actions)) == (states[-1], [])
    public = states[-1].game.without_secrets(states[-1].position, actions)
    blind, fouls = records.replay(records.write(header, public))
    assert (blind.result, blind.prompt, fouls) == (states[-1].result, states[-1].prompt, [])


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2, 3, 4])
def test_any_action_at_any_moment_is_judged_and_what_stands_leaves_a_legal_move(seed):
    (_, actions, states), rng = random_game(seed, 400), random.Random(seed)
    for match in states[:-1]:
        for action in rng.sample(actions, min(12, len(actions))):
            foul = match.check(action)
            if foul is None or foul.may_stand:
                after = match.apply(action)
                assert str(after.prompt.text) and (foul is None or after.over or after.forms())
