"""How simulated players of Farms Race compare the referee's record with what they did."""

from collections import Counter
from collections.abc import Sequence

from companion.engine.actions import Action
from companion.engine.match import Match
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.position import Position
from companion.games.farms_race.simulator.pieces import Holding, holdings

Deed = tuple[Position, Action]
"""An action, and the position in which it was taken."""


def turn_of(position: Position) -> tuple[int, str]:
    return position.turn.round, position.turn.player


def upshot(position: Position) -> object:
    """All that shows on the table or counts for the score, and how far the game has come."""
    spies = (position.count(player, "vp_spies") for player in position.players)
    return turn_of(position), position.turn.rolled, frozenset(holdings(position).items()), *spies


def is_true(action: Action, record: Match, deeds: Sequence[Deed], table: Counter[Holding]) -> bool:
    """Whether they did that in the turn that the record has reached, or the table shows it now."""
    now = record.position
    done = [(at, deed) for at, deed in deeds if turn_of(at) == turn_of(now)]
    gain = distance(now, table) - distance(record.apply(action).position, table)
    match action:
        case do.Roll(dice=dice):
            return any(isinstance(d, do.Roll) and sorted(d.dice) == sorted(dice) for _, d in done)
        case do.EndTurn():
            return any(deed == action for _, deed in done)
        case do.Squat(player=player, region=place):
            return any(deed == do.Settle(player, place) for _, deed in done)
        case do.Flip():
            return any(deed == action and at.task.region == now.task.region for at, deed in done)
        case do.SeenRegion(region=place) | do.SeenTokens(player=place):
            said = holdings(record.apply(action).position)
            return all(other != place.lower() for other, _ in (said - table) + (table - said))
        case do.March(source=source, region=there):
            ways = {(deed.source, deed.region) for _, deed in done if isinstance(deed, do.March)}
            return gain > 0 or (gain == 0 and (source, there) in ways)
    return gain > 0 or (gain == 0 and any(deed == action for _, deed in done))


def distance(record: Position, table: Counter[Holding]) -> int:
    held = holdings(record)
    return (held - table).total() + (table - held).total()
