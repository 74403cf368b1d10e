"""Where a capture game stands, and how each action moves it on."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.actions import Action
from companion.engine.leaving import Leave, first_playing, next_playing
from companion.engine.players import clockwise, named
from companion.engine.results import leaders
from companion.games.reflex_capture.rules.actions import (
    CARDS,
    AddCard,
    Capture,
    Card,
    Draw,
    Drop,
    EndRound,
    Forfeit,
    Options,
    RemoveCard,
    Reread,
    Roll,
    SetCards,
    SetDeck,
    SetRoll,
    UseBox,
    Waive,
)

T = TypeVar("T")
Phase: TypeAlias = Literal["draw", "roll", "capture", "forfeit", "over"]


class Outcome(Struct, frozen=True):
    """How a round ended."""

    won: dict[str, tuple[Card, ...]] = {}
    wrong: dict[str, tuple[str, ...]] = {}
    escaped: tuple[Card, ...] = ()
    dice: tuple[int, int] | None = None
    """Its roll, unless nobody saw it."""


class Position(Struct, frozen=True):
    players: tuple[str, ...]
    options: Options
    farmer: str
    piles: dict[str, tuple[Card | None, ...]]
    """Oldest first. `None` is a card that the host added, whose face is unknown."""
    phase: Phase = "draw"
    round: int = 1
    deck: int = CARDS
    circle: tuple[Card, ...] = ()
    dice: tuple[int, int] | None = None
    unseen: bool = False
    """Whether `dice` only stand for a roll that nobody saw."""
    held: dict[str, str] = {}
    owed: dict[str, int] = {}
    last: Outcome = Outcome()
    main_scores: dict[str, int] | None = None
    """Set when a tie-break begins."""
    main_piles: dict[str, tuple[Card | None, ...]] = {}
    """The piles as they lay then."""
    tie_from: int = 0
    """The tie-break's first round."""
    left: tuple[str, ...] = ()
    """The players who have left, the earliest first. They keep their cards."""
    guided: bool = False
    """Cards and rolls are no longer followed."""
    steps: int = 0
    """The rounds that a guided table has played since `round`."""

    @property
    def playing(self) -> tuple[str, ...]:
        return tuple(player for player in self.players if player not in self.left)

    @property
    def racers(self) -> tuple[str, ...]:
        return self.playing if self.main_scores is None else self.ahead(self.main_scores)

    @property
    def counts(self) -> dict[str, int]:
        """Everyone's cards, or in a tie-break those that its players have won in it."""
        counted = self.players if self.main_scores is None else self.racers
        return {player: len(self.piles[player]) for player in counted}

    @property
    def screen_deals(self) -> bool:
        """It can only while it knows the cards in play, so never at a guided table."""
        return self.options.deck == "screen" and not self.guided

    @property
    def cards_to_go(self) -> int:
        """At a guided table: the cards in the deck, once this round's is drawn."""
        return self.deck - self.steps - (self.phase in ("draw", "forfeit"))

    @property
    def only_the_count_is_left(self) -> bool:
        """At a guided table, which plays any tie-break by itself."""
        return self.cards_to_go < 0 or self.main_scores is not None

    @property
    def tie_break_cards(self) -> int:
        """The claimed cards that make the tie-break's deck."""
        return sum((self.main_scores or {}).get(player, 0) for player in self.playing)

    def ahead(self, counts: Mapping[str, int]) -> tuple[str, ...]:
        """Those with the most cards. A player who has left loses a tie to any who stayed longer."""
        level = leaders(counts)
        stayed = tuple(player for player in level if player not in self.left)
        return stayed or (max(level, key=self.left.index),)

    @property
    def next_farmer(self) -> str:
        return next_playing(self, self.farmer)

    @property
    def roller(self) -> str:
        """The Farmer, or in a tie-break a player outside the tie if there is one."""
        order = clockwise(self.players, self.farmer)
        outside = (p for p in order if p not in self.racers and p not in self.left)
        return next(outside, self.farmer)

    @property
    def tie_break_due(self) -> bool:
        """Whether a tie-break has been called for, and nothing of it has been played."""
        opening = "draw" if self.tie_break_cards else "roll"
        return (self.round, self.phase) == (self.tie_from, opening)

    def forfeitable(self, player: str) -> tuple[Card | None, ...]:
        """Cards from earlier rounds: those just won are safe."""
        pile = self.piles[player]
        return pile[: max(0, len(pile) - len(self.last.won.get(player, ())))]


def set_up(players: tuple[str, ...], options: Options) -> Position:
    head_starts = {named(name, players): n for name, n in options.head_starts.items()}
    options = replace(options, head_starts={name: n for name, n in head_starts.items() if n})
    return Position(players, options, players[0], dict.fromkeys(players, ()))


def apply(position: Position, action: Action) -> Position:
    match action:
        case Draw(player, card, owing):
            circle, deck = (*position.circle, card), max(0, position.deck - 1)
            owed = position.owed if owing else {}
            return replace(
                position, phase="roll", farmer=player, circle=circle, deck=deck, owed=owed
            )
        case Roll(white, black, unseen=unseen):
            dice = white, black
            return replace(position, phase="capture", dice=dice, unseen=unseen, last=Outcome())
        case Capture(player, animal):
            return replace(position, held={**position.held, animal: player})
        case Drop(_, animal):
            return replace(position, held={a: p for a, p in position.held.items() if a != animal})
        case EndRound():
            return _settled(_collected(position))
        case Forfeit():
            return _settled(_forfeited(position, action))
        case SetRoll(white, black):
            return replace(position, dice=(white, black), unseen=False)
        case Waive(player):
            return _settled(replace(position, owed={**position.owed, player: 0}))
        case SetCards(player, cards) if corrects_the_main_game(position, player):
            return _main_game_recounted(position, player, cards)
        case SetCards(player, cards):
            return recounted(position, player, cards)
        case SetDeck(cards):
            return _settled(replace(position, deck=cards))
        case AddCard(card):
            return replace(position, circle=(*position.circle, card))
        case RemoveCard(card):
            return replace(position, circle=_without(position.circle, card))
        case Reread(card):
            reread = (action.face if c == card else c for c in position.circle)
            return replace(position, circle=tuple(reread))
        case Leave(player):
            return _left(position, player)
        case UseBox(box):
            return replace(position, options=replace(position.options, box=box))
    raise TypeError(action)


def _left(position: Position, player: str) -> Position:
    after = replace(position, left=(*position.left, player))
    if position.guided:
        return after  # the guide passes over a Farmer who has left
    after = replace(after, farmer=first_playing(after, after.farmer))
    if position.tie_break_due:
        after = replace(after, phase="draw", deck=after.tie_break_cards)
    elif position.phase == "roll" and len(after.racers) < 2:
        after = replace(after, phase="draw")
    return _settled(after)


def _collected(position: Position) -> Position:
    """Captors take their animals' activated cards, and owe a card for each wrong animal."""
    held, dice = position.held, position.dice
    active = [card for card in position.circle if dice and card.activated_by(*dice)]
    won, wrong, owed, piles = {}, {}, {}, dict(position.piles)
    for player in position.players:
        animals = [animal for animal, holder in held.items() if holder == player]
        if misses := tuple(a for a in animals if all(card.animal != a for card in active)):
            wrong[player] = misses
        if due := len(misses) + position.owed.get(player, 0):
            owed[player] = min(due, len(piles[player]))
        if cards := tuple(card for card in active if card.animal in animals):
            won[player] = cards
            piles[player] += cards
    escaped = tuple(card for card in active if card.animal not in held)
    return replace(
        position,
        phase="forfeit",
        round=position.round + 1,
        farmer=position.next_farmer,
        circle=tuple(c for c in position.circle if c not in active or c.animal not in held),
        dice=None,
        held={},
        piles=piles,
        owed=owed,
        last=Outcome(won, wrong, escaped, None if position.unseen else dice),
    )


def _forfeited(position: Position, forfeit: Forfeit) -> Position:
    player, card = forfeit.player, forfeit.card
    earlier = position.forfeitable(player)
    given_up = next((c for c in (card, None) if c in earlier), position.piles[player][0])
    return replace(
        position,
        circle=(*position.circle, card),
        piles={**position.piles, player: _without(position.piles[player], given_up)},
        owed={**position.owed, player: position.owed.get(player, 0) - 1},
    )


def recounted(position: Position, player: str, cards: int) -> Position:
    """Which cards the pile now holds is unknown, unless it only grew."""
    pile = position.piles[player]
    pile = (None,) * (cards - len(pile)) + pile if cards >= len(pile) else (None,) * cards
    return _settled(replace(position, piles={**position.piles, player: pile}))


def corrects_the_main_game(position: Position, player: str) -> bool:
    """Whether a count of this player's cards, made in a tie-break, can only be of the main game."""
    in_tie_break = position.main_scores is not None
    return in_tie_break and (position.tie_break_due or player not in position.racers)


def _main_game_recounted(position: Position, player: str, cards: int) -> Position:
    """If that changes who is level at the top, the main game's end is worked out again."""
    scores = {**(position.main_scores or {}), player: cards}
    if position.ahead(scores) == position.racers and not position.tie_break_due:
        return replace(position, main_scores=scores)
    piles: dict[str, tuple[Card | None, ...]] = {p: (None,) * n for p, n in scores.items()}
    ended = replace(position, phase="draw", deck=0, dice=None, held={}, owed={}, last=Outcome())
    return _settled(replace(ended, piles=piles, main_scores=None, main_piles={}, tie_from=0))


def _settled(position: Position) -> Position:
    """Between rounds: penalties first, then the end test, then the next round."""
    owed = {p: min(n, len(position.forfeitable(p))) for p, n in position.owed.items()}
    position = replace(position, owed={player: n for player, n in owed.items() if n > 0})
    if position.phase in ("roll", "capture"):
        return position
    if position.owed:
        return replace(position, phase="forfeit")
    if position.main_scores is None and position.deck:
        return replace(position, phase="draw")
    if len(position.ahead(position.counts)) == 1:
        return replace(position, phase="over")
    if position.main_scores is None:
        position = replace(
            position,
            main_scores=position.counts,
            main_piles=position.piles,
            tie_from=position.round,
            deck=sum(position.counts[player] for player in position.playing),
            piles=dict.fromkeys(position.players, ()),
        )
    return replace(position, phase="draw" if position.deck else "roll")


def _without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    index = items.index(item) if item in items else len(items)
    return items[:index] + items[index + 1 :]
