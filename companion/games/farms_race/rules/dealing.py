"""For a table whose hands the app holds: what it deals, and how that is kept from others."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.engine.actions import Action
from companion.engine.game import Chance
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.pieces import RESOURCES, Resource, SpyName
from companion.games.farms_race.rules.position import Position
from companion.games.farms_race.rules.spies import SPIES, deck_left


def dealt(position: Position, action: Action, chance: Chance) -> Action:
    """The app's own result replaces whatever the action claims."""
    if position.options.hands != "app":
        return action

    def spy() -> SpyName | None:
        left = deck_left(position)
        return left[chance(f"spy {len(position.drawn)}", len(left))] if left else None

    def grabbed(victim: str, n: int) -> tuple[Resource, ...] | None:
        hand, turn = position.seats[victim].hand, position.turn
        cards, occasion = (
            list(hand.known),
            f"{turn.round} {turn.player} {victim} {len(position.played)}",
        )
        if hand.unknown or n > len(cards):
            return None
        return tuple(cards.pop(chance(f"{occasion} {k}", len(cards))) for k in range(n))

    match action:
        case do.Build(thing="spy") | do.Redraw():
            return replace(action, drawn=spy())
        case do.SetSpies(by=by):
            return replace(action, drawn=spy() if by > 0 else None)
        case do.SetHand(player, by, None):
            cards = grabbed(player, 1) if by < 0 else (*RESOURCES,)
            occasion = f"correction {position.turn.round} {position.seats[player].hand.size}"
            return replace(action, resource=cards[chance(occasion, len(cards))] if cards else None)
        case do.Steal(target=victim):
            return replace(action, taken=grabbed(victim, 1))
        case do.Seize(cards=n, taken=None) if position.task.kind == "seize":
            return replace(action, taken=grabbed(position.task.other, n))
        case do.Play(player, "propaganda", resource=card):
            hands = {name: own.hand for name, own in position.seats.items() if name != player}
            known = not any(hand.unknown for hand in hands.values())
            given = {name: (card,) if card in hand.known else () for name, hand in hands.items()}
            return replace(action, taken=given if known else None)
        case do.Play():
            robbed = SPIES[action.card].robs(position, action.player).items()
            return replace(action, taken={v: grabbed(v, n) or () for v, n in robbed} or None)
    return action


def hands_used(position: Position, action: Action) -> tuple[str, ...]:
    """Who alone may know the cards on which the action is judged."""
    if position.options.hands != "app":
        return ()
    match action:
        case do.Trade(player, target, get=get) if get:
            return player, target
        case do.Build() | do.Exchange() | do.Discard() | do.Trade():
            return (action.player,)
        case do.Play() | do.Redraw() | do.HandOver():
            return (action.player,)
        case do.Seize(taken=taken) if taken is not None:
            return (action.player,)  # Blackmail shows them the victim's hand
        case do.SetHand(by=by, resource=resource) if by < 0 and resource:
            return (action.player,)
    return ()


def public(position: Position, actions: Sequence[Action]) -> list[Action]:
    """The actions without the cards that changed hands face down, or what was peeked at."""
    # A Propaganda that the app did not answer replays only from the hands as they were seen.
    asked = any(_is_propaganda(action) and not getattr(action, "taken", None) for action in actions)
    hide_corrections = position.options.hands == "app" and not asked
    return [_public(action, hide_corrections) for action in actions]


def _is_propaganda(action: Action) -> bool:
    return isinstance(action, do.Play) and action.card == "propaganda"


def _public(action: Action, hide_corrections: bool) -> Action:
    match action:
        case do.Build() | do.Redraw() | do.SetSpies():
            return replace(action, drawn=None)
        case do.Steal() | do.Seize() | do.Play() if not _is_propaganda(action):
            return replace(action, taken=None)
        case do.Peek():
            return replace(action, humans=None)
        case do.SetHand() if hide_corrections:
            return replace(action, resource=None)
    return action
