"""Ovni as the first release played it, where that differs. Only its stored games are folded so."""

from collections import Counter

from msgspec.structs import replace

from companion.engine.actions import Action, Depth
from companion.engine.game import EarlierRules
from companion.games.ovni.guide.steps import OvniGuide
from companion.games.ovni.rules import counting, moves, setting_up
from companion.games.ovni.rules.actions import Abduct, Abilities, Count, LayOut, Recount, UseBox
from companion.games.ovni.rules.contests import turn_order
from companion.games.ovni.rules.flow import advanced, command_queue
from companion.games.ovni.rules.position import Position, Turn


class EarlierOvni(EarlierRules[Position]):
    def apply(self, position: Position, action: Action) -> Position | None:
        match action:
            case Count() | UseBox() if position.lighter:
                return _sorted_again(moves.apply(position, action))
            case Count() if not action.counter.startswith("aliens."):
                return position.plus(action.colour, action.counter, action.by)
            case Count():
                return _reordered(position.plus(action.colour, action.counter, action.by))
            case Recount():
                return _reordered(counting.exchanged(position, action))
            case LayOut():  # it added its pieces to any that had been counted already
                after = moves.apply(position, action)
                after = replace(after, held=position.held)
                for colour, counter in setting_up.first_pieces(position):
                    after = after.plus(colour, counter)
                return after
            case Abilities(player, cards):
                held = position.plus(player, "platform", cards.count("starting-ufo")).held
                return advanced(replace(setting_up.abilities(position, action), held=held))
        return None

    def reached(self, position: Position, depth: Depth, step: int) -> Position:
        return _sorted_again(OvniGuide().reached(position, depth, step))

    def allowed(self, position: Position, action: Action) -> bool:
        """It did not ask where an unnamed human had started."""
        return isinstance(action, Abduct) and not moves.check(replace(position, origins={}), action)


def _sorted_again(position: Position) -> Position:
    """Its guide worked out the turn order from the counts at every step."""
    if not (guided := position.lighter) or not guided.stage:
        return position
    order = turn_order(guided.stage, position.own, position.planet_pairs)
    return replace(position, lighter=replace(guided, order=order))


def _reordered(position: Position) -> Position:
    """A correction changed nothing but the order, and that only between turns."""
    now, queue = position.round, position.queue
    order = turn_order(now.stage, position.own, position.planet_pairs)
    after = position.in_round(order=order)
    match position.phase:
        case "deal":
            return replace(after, queue=order[:1] * len(queue))
        case "command" if Counter(rest := command_queue(after)[-len(queue) :]) == Counter(queue):
            return replace(after, queue=rest)
        case "force-field":
            return after
        case "act" if now.turn == Turn():
            return replace(after, queue=tuple(player for player in order if player in queue))
    return position
