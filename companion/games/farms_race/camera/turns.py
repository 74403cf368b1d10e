"""What the table shows next in a turn, in the order in which moves can have been made."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations_with_replacement

from companion.engine import costs
from companion.engine.actions import Action
from companion.games.farms_race.camera import corrections, dice, fights, fouls, kinds, settling
from companion.games.farms_race.camera.comparison import Comparison, Step
from companion.games.farms_race.camera.marches import heals, marches
from companion.games.farms_race.camera.purchases import launches, purchases
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.moves import apply, check
from companion.games.farms_race.rules.mutations import mutation_of
from vision.sighting import DICE_ZONE

Reader = Callable[[Comparison], Iterable[Step]]


def steps(table: Comparison) -> list[Step]:
    """The rival readings of one thing that has happened, and any fouls that were seen before it."""
    position, called = table.position, []
    for reader in _readers(table):
        legal = []
        for step in (step for step in reader(table) if step.nats < costs.MARGIN):
            if (foul := check(position, step.action)) is None:
                legal.append(step)
            elif fouls.may_be_called(table, step, foul):
                called.append(step)
        if any(step.nats <= costs.DOUBTFUL for step in legal):
            return legal if any(step.evident for step in legal) else legal + called
    return called


def played_on(table: Comparison) -> bool:
    """True if the next player has new herds, and this one's turn has not been ended."""
    position, end = table.position, do.EndTurn(table.who)
    if not table.extra or check(position, end):
        return False
    player = apply(position, end).turn.player
    herd = kinds.piece(position, player, "herd")
    homes = [zone for zone in position.controlled(player) if position.regions[zone].building]
    new = any(token.sure for zone in homes for token in table.extra_in(zone, herd))
    return new and all(slot.kind != herd for slot in table.missing)


def _readers(table: Comparison) -> tuple[Reader, ...]:
    position = table.position
    if not table.clear:
        return (settling.maps,) if position.task.kind == "map" else ()
    if position.hands_followed and position.options.hands == "cards":
        return (lambda table: [table.step(do.LeaveHands())],)
    match position.task.kind:
        case "choose" | "settle":
            return (settling.homes,)
        case "place":
            return (settling.last_herds,)
        case "turn":
            misplaced = fouls.misplaced_herds, fouls.misplaced_barns
            return launches, marches, heals, purchases, *misplaced, _rolls, _endings
        case "declare":
            return marches, fights.steps
        case "free-nuke":
            return (launches,)
        case "retaliate":
            return launches, purchases, _passes
        case "hack" | "steal":
            return (_passes,)
    return (fights.steps,)


def _rolls(table: Comparison) -> Iterator[Step]:
    """Nobody is asked what the dice show where that changes nothing. Lucky need not throw them.

    A die may land as it lay. So one moved die is a throw, once the players act as if it were.
    """
    position, seen, who = table.position, table.seen, table.who
    stirred = dice.moved(table.memory, seen, DICE_ZONE)
    if position.turn.rolled or DICE_ZONE in seen.hidden or not (stirred or table.ended):
        return
    lying = dice.lying(seen, DICE_ZONE) if stirred else ()
    lying = tuple(die for die in lying if die.sure or len(lying) == 2)
    readings = {
        do.Roll(who, (kinds.RESOURCE_DICE[a], kinds.RESOURCE_DICE[b])): min(
            costs.misread(one, a) + costs.misread(other, b) for one, other in (lying, lying[::-1])
        )
        for a, b in combinations_with_replacement(kinds.RESOURCE_DICE, 2)
        if len(lying) == 2 and any(die.kind in kinds.RESOURCE_DICE or not die.sure for die in lying)
    }
    least = min(readings.values(), default=0.0)
    rolls = [roll for roll, cost in readings.items() if cost < least + costs.MARGIN]
    thrown = table.rolling or table.ended
    if not thrown and all(apply(position, roll).task == position.task for roll in rolls):
        return
    memory = dice.dealt_with(table.memory, seen, DICE_ZONE)
    if len(rolls) != 1 and (rolls or table.ended) and not check(position, do.Threw(who)):
        if rolls or not _skipped_the_roll(table):
            yield Step(do.Threw(who), memory, cost=costs.EVIDENT)
        return
    for roll in rolls:
        cost = costs.EVIDENT if thrown and len(rolls) == 1 else costs.DOUBTFUL
        yield Step(roll, memory, cost=cost + readings[roll] - least)


def _skipped_the_roll(table: Comparison) -> bool:
    """True if the whole turn was watched, and dice that had to be thrown have not moved."""
    lucky = mutation_of(table.position, table.who).sets_the_dice
    stirred = dice.moved(table.memory, table.seen, DICE_ZONE)
    return table.memory.origins is not None and not (lucky or stirred)


def _passes(table: Comparison) -> Iterator[Step]:
    """A chance has gone by once the table shows what comes after it."""
    task, passed = table.position.task, do.Pass(table.position.task.who)
    if task.kind == "hack":
        shown = table.after(passed).matching.cost < table.matching.cost - costs.MARGIN
    else:
        shown = bool(_following(table, passed))
    if shown or table.ended:
        yield table.step(passed)


def _endings(table: Comparison) -> Iterator[Step]:
    """Once the next turn has begun without a tap, people are asked; in a bare video, nobody is."""
    end = do.EndTurn(table.who)
    if table.ended:
        if table.seen.hidden or fouls.forgotten(table) or table.rolling:
            return
        if not table.position.turn.rolled and not _skipped_the_roll(table):
            return
        correction = None if played_on(table) else corrections.at_the_turns_end(table)
        yield correction or table.step(end)
    elif (table.extra or table.ended is None) and not check(table.position, end):
        begun = played_on(table) or any(step.evident for step in _following(table, end))
        if begun:
            yield table.step(end, costs.EVIDENT if table.ended is None else costs.DOUBTFUL)


def _following(table: Comparison, action: Action) -> list[Step]:
    """The legal moves that the table would show after this one."""
    after = table.after(action)
    later = steps(after) if after.position.winners is None else ()
    return [step for step in later if not check(after.position, step.action)]
