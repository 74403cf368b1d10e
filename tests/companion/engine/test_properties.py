"""Random games, played by picking from the forms that the rules offer."""

import random
from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.games.ufo_farmer.rules.pieces import ANIMALS, starting_animals
from companion.storage import records
from tests.companion.engine.forms import fillings
from tests.companion.engine.random_play import random_game
from tests.support import END, capture, card, draw, roll

seeds = st.integers(0, 10**6)
games = pytest.mark.parametrize("game", ["ufo-farmer", "reflex-capture"])


def refusal(match, line):
    """As a live table judges it."""
    action = records.parse_action(line, match)
    first = match.game.implied(match.position, action)
    return (match.apply(first) if first else match).check(action)


def with_any_ship(match, line):
    """Ships look alike, so one button stands for all that could be meant."""
    if "ship" not in line:
        return []
    ships = match.position.free_ships if line["do"] == "cover" else match.position.ships_on_table
    return [{"do": line["do"], "player": line["player"], "ship": ship} for ship in ships]


def every_move(match):
    if match.game.id == "ufo-farmer":
        for player in match.players:
            for do, ship in product(("cover", "capture"), range(1, 13)):
                yield {"do": do, "player": player, "ship": ship}
            for do, count in (("reveal", 3), ("keep", 0), ("keep", 1), ("keep", 2), ("keep", 3)):
                for animals in product(ANIMALS, repeat=count):
                    yield {"do": do, "player": player, "animals": list(animals)}
        return
    yield from (END, roll(1, 2))
    for player, animal in product(match.players, match.position.options.animals):
        yield from (draw(player, animal), capture(player, animal))
        yield {"do": "drop", "player": player, "animal": animal}
        for white in range(1, 7):
            yield {"do": "forfeit", "player": player, "card": card(animal, white)}


@pytest.mark.slow
@given(seeds)
def test_ufo_animals_and_ships_are_conserved(seed):
    for match in random_game("ufo-farmer", seed)[2]:
        view = match.game.view(match.position, None)
        herds = [*view.field, *(herd for seat in view.seats.values() for herd in seat.base)]
        animals = sum((Counter({herd.animal: herd.count}) for herd in herds), Counter())
        assert animals == starting_animals(len(match.players))
        lifted = sum(match.position.ships_each for s in view.seats.values() if s.revealed)
        held = sum(seat.empty_ships + seat.full_ships for seat in view.seats.values())
        assert view.ships_on_table + held + lifted == view.fleet


@pytest.mark.slow
@given(seeds)
def test_cards_are_conserved(seed):
    for match in random_game("reflex-capture", seed)[2]:
        position = match.position
        assert position.deck + len(position.circle) + sum(map(len, position.piles.values())) == 24


@pytest.mark.slow
@games
@given(seeds)
def test_what_is_offered_is_accepted_and_all_else_is_refused(game, seed):
    for match in random.Random(seed).sample(random_game(game, seed)[2], 3):
        offered = [line for form in match.forms() for line in fillings(form)]
        offered += [same for line in offered for same in with_any_ship(match, line)]
        for line in offered:
            foul = refusal(match, line)
            # A form bounds each field alone, and a draw may turn out to follow a penalty.
            assert foul is None or foul.rule.endswith((".not-on-table", ".penalty-unpaid")), line
        for line in every_move(match):
            if line not in offered:
                in_tie_break = line["do"] == "draw" and match.position.main_scores is not None
                assert in_tie_break or refusal(match, line), line


@pytest.mark.slow
@games
@given(seeds)
def test_replay_equals_live_play(game, seed):
    header, actions, states = random_game(game, seed)
    assert records.replay(records.write(header, actions)) == (states[-1], [])


@pytest.mark.slow
@games
@given(seeds)
def test_whatever_the_host_lets_stand_or_corrects_the_game_goes_on(game, seed):
    rng = random.Random(seed)
    match = rng.choice(random_game(game, seed)[2])
    for _ in range(60):
        moves = [*every_move(match)]
        corrections = [*fillings(rng.choice(match.game.correction_forms(match.position)))]
        lines = [{"do": "overrule", "action": line} for line in rng.sample(moves, 25)]
        for line in rng.sample([*lines, rng.choice(corrections)], 26):
            action = records.parse_action(line, match)
            if match.check(action) is None:
                match = match.apply(action)
                assert str(match.tell(action))
                break
        assert match.over or any(
            refusal(match, line) is None for form in match.forms() for line in fillings(form)
        )
