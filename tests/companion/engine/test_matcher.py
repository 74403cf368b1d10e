from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.engine import costs
from companion.engine.matcher import Slot, assign, match
from vision.sighting import Guess, Token


def token(kind, zone, x=0, **rest):
    return Token(x, kind, zone, 100.0 * x, 0.0, 40.0, **rest)


def test_a_piece_that_has_moved_is_gone_from_one_zone_and_come_to_another():
    moved = token("cow", "b")
    found = match([Slot("a", "cow")], [moved])
    assert (found.gone, found.come) == ([Slot("a", "cow")], [moved])
    assert found.cost_of([Slot("a", "cow")], [Slot("b", "cow")]) < -3 * costs.MARGIN


def test_doubtful_tokens_share_out_the_slots_by_their_odds():
    either = token("cow", "a", 1, sure=False, odds=(Guess("cow", 0.5), Guess("pig", 0.45)))
    cow = token("cow", "a", 2, sure=False, odds=(Guess("cow", 0.6), Guess("hen", 0.39)))
    found = match([Slot("a", "cow"), Slot("a", "pig")], [either, cow])
    assert {slot.kind: token for slot, token in found.pairs} == {"pig": either, "cow": cow}
    assert not found.gone and not found.come


def test_a_sure_token_of_another_kind_costs_one_misreading_and_is_still_reported():
    pig = token("pig", "a")
    found = match([Slot("a", "cow")], [pig])
    assert found.cost == pytest.approx(costs.misread(pig, "cow"))
    assert (found.gone, found.come) == ([Slot("a", "cow")], [pig])


def test_one_reading_alone_is_never_enough_for_an_accusation():
    assert costs.misread(token("pig", "a"), "cow") < costs.FOUL + costs.MARGIN


def test_hidden_piled_and_owed_pieces_are_not_gone():
    slots = [Slot("a", "cow"), Slot("b", "cow", costs.PILED), Slot("b", "pig", costs.OWED)]
    found = match(slots, [], hidden={"a"})
    assert not found.gone
    assert found.cost == pytest.approx(costs.PILED + costs.OWED)


def test_a_piece_on_a_border_counts_where_one_is_missing():
    astride = token("cow", "a", 1, beside="b")
    found = match([Slot("a", "cow"), Slot("b", "cow")], [astride, token("cow", "a", 2)])
    assert found.filling("b") == [astride]


@pytest.mark.parametrize("sure", [True, False])
def test_of_two_alike_the_one_that_was_not_there_before_has_come(sure):
    old, new = token("cow", "a", 1, sure=sure), token("cow", "a", 2, sure=sure)
    earlier = match([Slot("a", "cow")], [old]).pairs
    for tokens in permutations([old, new]):
        assert match([Slot("a", "cow")], tokens, earlier=earlier).come == [new]


def test_pieces_of_one_kind_are_told_apart_by_where_they_lay():
    first, second = token("ship", "a", 1), token("ship", "a", 2)
    slots = [Slot("a", "ship", at=first, name=1), Slot("a", "ship", at=second, name=2)]
    assert [slot.name for slot in match(slots, [second]).gone] == [1]


def test_an_assignment_is_the_cheapest_and_not_the_greediest():
    assert assign({("a", 1): -5, ("a", 2): -4, ("b", 1): -4, ("c", 3): 1}) == {"a": 2, "b": 1}


ZONES, KINDS = st.sampled_from("abc"), st.sampled_from(["cow", "pig"])
SLOTS = st.lists(
    st.builds(Slot, ZONES, KINDS, *map(st.just, (costs.MISSED, None, None))), max_size=5
)
READINGS = st.lists(st.tuples(KINDS, ZONES, st.booleans(), st.none() | ZONES), max_size=5)


@pytest.mark.slow
@settings(derandomize=True, max_examples=150, deadline=None)
@given(SLOTS, SLOTS, SLOTS, READINGS)
def test_the_cost_of_a_move_is_the_change_in_the_whole_tables_cost(kept, removed, added, readings):
    tokens = [
        token(kind, zone, n, sure=sure, beside=None if beside == zone else beside)
        for n, (kind, zone, sure, beside) in enumerate(readings)
    ]
    before, after = match(kept + removed, tokens), match(kept + added, tokens)
    assert before.cost_of(removed, added) == pytest.approx(after.cost - before.cost)
