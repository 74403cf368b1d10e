"""For a table whose hands the app holds: what it deals, and how that is kept out of the record."""

from msgspec.structs import replace

from companion.rules.actions import Action
from companion.rules.farms_race import actions as do
from companion.rules.farms_race.pieces import Resource, SpyName
from companion.rules.farms_race.position import Position
from companion.rules.farms_race.spies import SPIES, deck_left
from companion.rules.game import Chance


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
        case do.Steal(target=victim):
            return replace(action, taken=grabbed(victim, 1))
        case do.Seize(cards=n, taken=None) if position.task.kind == "seize":
            return replace(action, taken=grabbed(position.task.other, n))
        case do.Play():
            robbed = SPIES[action.card].robs(position, action.player).items()
            return replace(action, taken={v: grabbed(v, n) or () for v, n in robbed} or None)
    return action


def public(action: Action) -> Action:
    match action:
        case do.Build() | do.Redraw():
            return replace(action, drawn=None)
        case do.Steal() | do.Seize() | do.Play():
            return replace(action, taken=None)
        case do.Peek():
            return replace(action, humans=None)
    return action
