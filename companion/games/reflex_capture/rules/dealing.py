"""The screen as the deck. No order of the cards exists: each is picked as it is dealt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from companion.engine.actions import Action
from companion.engine.game import Chance
from companion.games.reflex_capture.rules.actions import (
    PIPS,
    Card,
    Deal,
    Draw,
    EndRound,
    Forfeit,
    Roll,
)
from companion.games.reflex_capture.rules.box import whole_deck
from companion.games.reflex_capture.rules.position import Position, apply

T = TypeVar("T")

_STOPS_AT = {"break": ("draw", "roll"), "draw": ("roll",), "roll": ("capture",)}
"""The phases at which each kind of deal is done."""


def moves_of(position: Position, deal: Deal, chance: Chance) -> Iterator[Action]:
    """The round's end, the penalties, the draw and the roll, as far as each is due."""
    stops = (*_STOPS_AT[deal.until], "over")
    if not position.screen_deals or (deal.until == "break" and position.phase in stops):
        return
    while True:
        yield (move := _next_move(position, chance))
        position = apply(position, move)
        if position.phase in stops or isinstance(move, Roll):
            return


def _next_move(position: Position, chance: Chance) -> Action:
    def pick(occasion: str, among: Sequence[T]) -> T:
        return among[chance(f"round {position.round} {occasion}", len(among))]

    if position.phase == "capture":
        return EndRound()
    if position.phase == "forfeit":
        player, owed = next(iter(position.owed.items()))
        earlier = [card for card in position.forfeitable(player) if card]
        cards = earlier or _undealt(position)  # a pile that the host set has no known faces
        return Forfeit(player, pick(f"penalty {owed} of {player}", cards))
    if position.phase == "draw":
        return Draw(position.farmer, pick("card", _undealt(position)))
    return Roll(pick("white die", PIPS), pick("black die", PIPS))


def _undealt(position: Position) -> list[Card]:
    """If the host's corrections have asked for more cards than there are, any may come again."""
    deck = whole_deck(position.options)
    claimed = [card for player in position.playing for card in position.main_piles.get(player, ())]
    if claimed and None not in claimed:  # a tie-break's deck
        deck = Counter(filter(None, claimed))
    piles = (position.circle, *position.piles.values())
    out = Counter(card for pile in piles for card in pile if card)
    return sorted((deck - out or deck).elements())
