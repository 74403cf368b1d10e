"""UFO Farmer's lighter depths held to its referee, its corrections, and its secrets."""

import random
from collections import Counter
from itertools import accumulate

import pytest

from basics.errors import BadInput
from companion.engine.match import Match
from companion.games.ufo_farmer.rules.actions import Keep, Reveal
from companion.games.ufo_farmer.rules.pieces import ANIMALS, starting_animals
from companion.storage import records
from tests.companion.engine.forms import filled
from tests.companion.engine.outcomes import as_stored_earlier, came_of, doubt_of, known_to
from tests.companion.engine.random_play import random_game
from tests.companion.games.ufo_farmer.lines import THREE, cover, keep, reveal, revealed, take
from tests.support import foul_of, play, start

NEXT = {"do": "next"}


def base(player, animal, count):
    return {"do": "set-base", "player": player, "animal": animal, "count": count}


@pytest.mark.parametrize("seed", range(6))
def test_the_guide_and_the_final_count_agree_with_the_referee(seed):
    header, actions, states = random_game("ufo-farmer", seed)
    guide = play(header.start(), {"do": "depth", "depth": "guide"})
    for action, match in zip(
        actions, accumulate(actions, Match.apply, initial=header.start()), strict=False
    ):
        position = match.position
        while guide.step < 4 * (position.round - 1):
            guide = play(guide, NEXT)
        assert guide.prompt.players == (position.starter,)
        if isinstance(action, Keep):
            asked = {"animals": [*position.turns[action.player].revealed]}
            assert guide.game.guide.work_out(guide.position, asked) == match.prompt.hint
    bases = {player: Counter(own) for player, own in states[-1].position.bases.items()}
    assert doubt_of(guide, bases) is None
    assert play(guide, {"do": "final", "players": bases}).result == states[-1].result


def test_the_guide_knows_of_two_wolves_and_of_the_fourth_ship():
    match = play(start("ufo-farmer"), {"do": "depth", "depth": "guide"}, NEXT, NEXT)
    assert "before you look" in str(match.prompt.hint)
    with pytest.raises(BadInput, match="only 2 wolves"):
        match.game.guide.work_out(match.position, {"animals": ["wolf"] * 3})


@pytest.mark.parametrize(
    ("red", "words"),
    [({}, "Nothing has been counted"), ({"Cow": "8"}, "8 × cow, but 2 players use only 7")],
)
def test_an_unlikely_count_is_asked_about(red, words):
    assert words in doubt_of(start("ufo-farmer"), {"Red": red})


def test_the_table_is_told_what_goes_where_and_who_starts():
    match = revealed("cow horse wolf")
    assert came_of(match, keep("red", "cow")) == [
        "red takes cow to the base, and puts back horse and wolf."
    ]
    match = play(match, keep("red", "cow"), reveal("blue", "cow cow horse"))
    assert came_of(match, keep("blue")) == [
        "blue puts all the animals back.",
        "blue takes the starting marker.",
    ]


@pytest.mark.parametrize("begun", [[], [cover("red", 1)]])
def test_a_corrected_base_ends_the_game_or_takes_the_end_back(begun):
    full = (base("red", animal, 7) for animal in ("cow", "horse", "sheep"))
    match, line = play(start("ufo-farmer"), *full, *begun), base("blue", "rabbit", 2)
    assert came_of(match, line) == ["Only 7 animals are left for 8 ships, so the game ends."]
    assert as_stored_earlier(match, line).over == (not begun)
    over, line = play(match, line), base("blue", "rabbit", 0)
    assert came_of(over, line) == ["Enough animals are left after all, so play goes on."]
    assert (over.result.winners, play(over, line)) == (("red",), match)


def test_a_base_cannot_be_given_the_animals_that_lie_revealed():
    match = revealed("cow cow cow")
    assert [foul_of(match, base("blue", "cow", n)) for n in (4, 5)] == [None, "supply"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_random_games_with_random_corrections_keep_every_invariant(seed):
    rng = random.Random(seed)
    header = records.parse_header({"game": "ufo-farmer", "players": [*"abcd"[: 2 + seed % 3]]})
    match, actions = header.start(), []
    while len(actions) < 250:
        corrects = match.over or rng.random() < 0.15
        forms = match.game.correction_forms(match.position) if corrects else match.forms()
        action = records.parse_action(filled(rng.choice(forms), rng), match)
        if match.check(action):
            continue
        before, match = match, match.apply(action)
        actions.append(action)
        position = match.position
        kept = Counter(animal for own in position.bases.values() for animal in own)
        assert kept + position.table == starting_animals(len(match.players))
        assert all(map(str, before.consequences(action, match))) and not kept["wolf"]
        if not any(turn.revealed for turn in position.turns.values()):
            assert match.over == (position.table.total() < position.fleet)
    assert records.replay(records.write(header, actions)) == (match, [])


def test_what_the_ships_cover_changes_nothing_for_anyone_until_they_are_lifted():
    match = start("ufo-farmer", THREE)
    takes = [take(THREE[n % 3], n + 1) for n in range(9)]
    one, other = (
        [
            records.parse_action(line, match)
            for line in (*(cover(THREE[n % 3], n + 1, a) for n, a in enumerate(hidden)), *takes)
        ]
        for hidden in (["wolf", "wolf", *["cow"] * 7], ["horse", "sheep", None] * 3)
    )
    moves = [move(p, n) for move in (cover, take) for p in THREE for n in (1, 5, 12)]
    tries = [records.parse_action(line, match) for line in moves]
    for length in range(1, len(one) + 1):
        # Once all are captured, the starter has lifted their ships for everyone to see.
        lifting = THREE[1:] if length == len(one) else THREE
        guesses = [Reveal(p, (a, a, "cow")) for p in lifting for a in ANIMALS]
        guesses += [Reveal(p, (a, a, "cow"), unwatched=True) for p in THREE for a in ANIMALS]
        for seat in (None, *THREE):
            ours, theirs = (
                known_to(seat, match, a[:length], tries + guesses) for a in (one, other)
            )
            assert ours == theirs
