"""Resources: the roll, building, and trading with the supply and with each other."""

from msgspec.structs import replace

from basics.text import t
from companion.engine.fouls import Foul
from companion.engine.players import clockwise
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import calls, spies
from companion.games.farms_race.rules.hands import Hand, in_order
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import (
    BUILDINGS,
    COSTS,
    COUNTED_AS,
    HAND_LIMIT,
    RESOURCES,
    THINGS,
    Face,
    Resource,
)
from companion.games.farms_race.rules.position import Position, Task

STRADDLED = t("That region has a building: the neutral Armory stands in both of its regions.")

_CARDS_ALONE = ("take", "luck", "pick", "steal", "seize", "hand-over")


def produced(dice: tuple[Face, Face], chosen: Resource) -> tuple[Resource, ...]:
    """What one region of each type yields. Two ? are one choice, twice."""
    return tuple(chosen if face == "?" else face for face in dice)


def check_roll(position: Position, move: do.Roll) -> Foul | None:
    who = move.player
    if position.turn.rolled:
        return calls.foul(
            "second-roll", calls.RESOURCES, who, t("The dice were already rolled this turn.")
        )
    if "?" in move.dice and mutation_of(position, who).sets_the_dice:
        return calls.foul(
            "mutation", calls.MUTATIONS, who, t("Lucky names two resources instead of rolling.")
        )
    return None


def check_throw(position: Position, move: do.Threw) -> Foul | None:
    doubles = roll(position, do.Roll(move.player, ("wheat", "wheat")))
    if position.hands_followed or position.turn.rolled or unfollowed(doubles).task != position.task:
        return calls.not_now(move.player, calls.RESOURCES)
    return None


def roll(position: Position, move: do.Roll) -> Position:
    who, dice = move.player, move.dice
    alive = [player for player in clockwise(position.players, who) if position.controlled(player)]
    tasks = [task for p in alive for task in mutation_of(position, p).after_roll(p, who, dice)]
    steals = position.options.stealing == "on" and not mutation_of(position, who).sets_the_dice
    if steals and dice[0] == dice[1]:
        tasks.append(Task("steal", who))
    position = position.with_turn(rolled=True, dice=dice).push(*sorted(tasks, key=_after_the_roll))
    if "?" in dice:
        return position.push(Task("pick", who, other=next((f for f in dice if f != "?"), "?")))
    return _harvested(position, move)


def _after_the_roll(task: Task) -> int:
    return ("luck", "steal", "free-nuke").index(task.kind)


def pick(position: Position, move: do.Pick) -> Position:
    return _harvested(position, move).pop()


def harvest(position: Position, move: do.Roll | do.Pick) -> dict[str, tuple[Resource, ...]]:
    """What each player collects. A roll with a ? gives nothing until its resource is picked."""
    if isinstance(move, do.Pick):
        other = next((kind for kind in RESOURCES if kind == position.task.other), move.resource)
        yields: tuple[Resource, ...] = (other, move.resource)
    else:
        yields = () if "?" in move.dice else produced(move.dice, "wheat")
    collected = {}
    for player in position.players:
        regions = mutation_of(position, player).harvests(position, player)
        terrains = [position.map.regions[place].terrain for place in regions]
        collected[player] = tuple(kind for kind in yields for _ in range(terrains.count(kind)))
    return collected


def _harvested(position: Position, move: do.Roll | do.Pick) -> Position:
    for player, cards in harvest(position, move).items():
        position = position.gained(player, cards)
    return position


def check_nuke_first(position: Position, move: do.NukeFirst) -> Foul | None:
    return None if position.tasks[1].kind == "free-nuke" else calls.not_now(move.player)


def nuke_first(position: Position, _: do.NukeFirst) -> Position:
    return position.pop().pop().push(position.tasks[1], position.tasks[0])


def check_steal(position: Position, move: do.Steal) -> Foul | None:
    hand, taken = position.seats[move.target].hand, move.taken
    if (
        move.target != move.player
        and hand.size
        and (not taken or (len(taken) == 1 and hand.may_hold(taken)))
    ):
        return None
    return calls.cannot_pay(move.target, calls.RESOURCES)


def steal(position: Position, move: do.Steal) -> Position:
    return position.stolen(move.player, move.target, 1, move.taken).pop()


def check_build(position: Position, move: do.Build) -> Foul | None:
    who, thing, pay = move.player, move.thing, _price(move)
    if position.task.kind == "retaliate" and thing != "nuke":
        return calls.not_now(who, calls.NUKES)
    if thing in BUILDINGS and (foul := _check_site(position, move)):
        return foul
    if thing == "spy" and (foul := spies.check_deck(position, who)):
        return foul
    if not position.seats[who].hand.may_hold(pay):
        return calls.cannot_pay(who, calls.BUILDING)
    mutation = mutation_of(position, who)
    if in_order(pay) not in mutation.prices(thing) and len(pay) != mutation.any_cards(thing):
        what = t("That is not what this costs {name}: {thing}.", name=who, thing=THINGS[thing])
        return calls.foul("price", calls.BUILDING, who, what, may_stand=True)
    return None


def build(position: Position, move: do.Build) -> Position:
    who, position = move.player, position.paid(move.player, _price(move))
    if move.thing == "spy":
        return spies.draw(position, who, move.drawn)
    if move.thing == "nuke":
        return with_nukes(position, who, 1)
    return position.with_region(move.region or "", building=move.thing)


def with_nukes(position: Position, who: str, n: int) -> Position:
    """Spent nukes count for the award too, and a tie leaves it where it is."""
    position = position.counted(who, "nukes", n)
    position = position.with_player(who, unspent=max(0, position.seats[who].unspent + n))
    best = max(position.players, key=lambda p: (position.count(p, "nukes"), p == position.nukiest))
    return replace(position, nukiest=best if position.count(best, "nukes") else None)


def check_exchange(position: Position, move: do.Exchange) -> Foul | None:
    who = move.player
    if move.give == move.get:
        return calls.foul(
            "same-kind", calls.TRADING, who, t("The supply gives a different resource.")
        )
    cards = (move.give,) * mutation_of(position, who).supply_rate
    return (
        None if position.seats[who].hand.may_hold(cards) else calls.cannot_pay(who, calls.TRADING)
    )


def exchange(position: Position, move: do.Exchange) -> Position:
    cards = (move.give,) * mutation_of(position, move.player).supply_rate
    return position.paid(move.player, cards).gained(move.player, (move.get,))


def check_trade(position: Position, move: do.Trade) -> Foul | None:
    who, other = move.player, move.target
    if who == other or not position.turn.round:
        return calls.not_now(who, calls.TRADING)
    for player, cards in ((who, move.give), (other, move.get)):
        if not position.seats[player].hand.may_hold(cards):
            return calls.cannot_pay(player, calls.TRADING)
    helped = {other, who} if move.get else {other}
    if any(task.kind == "retaliate" and task.who in helped for task in position.tasks):
        what = t("Nobody may be given resources to nuke back with.")
        return calls.foul("retaliation", calls.TRADING, who, what, may_stand=True)
    just_begun = position.task.kind in ("place", "turn") and not position.turn.begun
    if (
        move.get
        and position.turn.player in helped
        and position.options.open_trading == "off"
        and not just_begun
    ):
        what = t(
            "{name} cannot trade with players during their own turn.", name=position.turn.player
        )
        return calls.foul("own-turn", calls.TRADING, who, what, may_stand=True)
    return None


def trade(position: Position, move: do.Trade) -> Position:
    position = position.paid(move.player, move.give).paid(move.target, move.get)
    return position.gained(move.target, move.give).gained(move.player, move.get)


def check_leave(position: Position, _: do.LeaveHands) -> Foul | None:
    return None if position.options.hands == "cards" else calls.not_now(position.task.who)


def unfollowed(position: Position) -> Position:
    """Hands that nobody follows may always hold anything, and no step waits for them."""
    if position.hands_followed:
        return position
    anything = Hand(unknown=HAND_LIMIT)
    for player in position.players:
        position = position.with_player(
            player, hand=anything, seen=anything, spies=(None,), new_spies=()
        )
    return replace(
        position, tasks=tuple(task for task in position.tasks if task.kind not in _CARDS_ALONE)
    )


def _price(move: do.Build) -> tuple[Resource, ...]:
    return COSTS[move.thing] if move.pay is None else move.pay


def _check_site(position: Position, move: do.Build) -> Foul | None:
    who, region = move.player, position.regions.get(move.region or "")
    if region is None or region.owner != who:
        return calls.foul(
            "not-yours", calls.BUILDING, who, t("Build only in a region that you control.")
        )
    if region.building != ("barn" if move.thing == "armory" else None):
        what = t("A Barn needs a region without a building, and an Armory replaces a Barn.")
        return calls.foul("site", calls.BUILDING, who, what)
    counted = position.count(who, COUNTED_AS[move.thing])
    if max(counted, position.built(who, move.thing)) >= BUILDINGS[move.thing]:
        what = t("{name} has none of those left to build.", name=who)
        return calls.foul("piece-limit", calls.BUILDING, who, what)
    if position.under_neutral_armory(move.region or ""):
        return calls.foul("straddled", calls.SCENARIOS, who, STRADDLED)
    return None
