"""Combat: flipping humans, rolls, sharing out damage, and retreats."""

from collections import Counter

from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.fouls import Foul
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import calls
from companion.games.farms_race.rules.marching import occupy
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import HUMAN_TOKENS, NEUTRAL
from companion.games.farms_race.rules.position import (
    FACE_DOWN,
    Herd,
    Position,
    Task,
    healed,
    reduced,
    strength,
)
from companion.games.farms_race.rules.sums import Side, easy_limit, hits, survivors

ATTACKERS, DEFENDERS, NUKED = "attackers", "defenders", "nuked"
EASY_MODE = t("In Easy Mode, three or more herds take one damage at most from a whole combat.")


def sides(position: Position) -> tuple[Side, Side]:
    combat = position.fight
    region, friends = position.regions[combat.region], mutation_of(position, position.turn.player)
    humans = 0 if friends.befriends_humans else region.humans
    return Side(*strength(combat.herds)), Side(*strength(region.herds), humans)


def armories(position: Position) -> tuple[int, int]:
    defender = position.fight.defender
    theirs = 0 if defender is None else position.built(defender, "armory")
    return position.built(position.turn.player, "armory"), theirs


def attack(position: Position, move: do.Attack) -> Position:
    place, (attackers, defenders) = position.fight.region, sides(position)
    most = easy_limit(attackers, defenders) if position.options.easy == "on" else None
    position = position.with_combat(most_damage=most).pop().push(Task("fight", move.player))
    position = position.with_turn(attacked=position.turn.attacked | {place})
    return (
        position.push(Task("flip", move.player, place))
        if defenders.humans == FACE_DOWN
        else position
    )


def check_flip(position: Position, move: do.Flip) -> Foul | None:
    if position.flipped.count(move.humans) < HUMAN_TOKENS[move.humans]:
        return None
    what = t("Every token with {n} humans has been flipped already.", n=move.humans)
    return calls.foul(
        "no-such-token",
        calls.COMBAT,
        position.task.who,
        what,
        may_stand=True,
        fix=t("Look again at the table."),
    )


def flip(position: Position, move: do.Flip) -> Position:
    position = position.with_region(position.task.region, humans=move.humans, peeked=None)
    return replace(position, flipped=(*position.flipped, move.humans)).pop()


def dice_due(attackers: Side, defenders: Side) -> Text:
    return t(
        "The attacker rolls {a} dice, and the defender {b}.", a=attackers.dice, b=defenders.dice
    )


def check_roll(position: Position, move: do.CombatRoll) -> Foul | None:
    attackers, defenders = sides(position)
    if move.guns + move.farmers <= attackers.dice and move.against <= defenders.dice:
        return None
    what = dice_due(attackers, defenders)
    return calls.foul("dice", calls.COMBAT, position.task.who, what, may_stand=True)


def roll(position: Position, move: do.CombatRoll) -> Position:
    combat, defenders = position.fight, sides(position)[1]
    taken, hit, dealt = hits(defenders, armories(position), move.guns, move.farmers, move.against)
    if combat.most_damage is not None:
        taken = min(taken, combat.most_damage)
        position = position.with_combat(most_damage=combat.most_damage - taken)
    if defenders.humans:
        position = position.with_region(combat.region, humans=hit.humans)
    return position.with_combat(rounds=combat.rounds + 1).push(
        Task("damage", position.turn.player, combat.region, taken, ATTACKERS),
        Task("damage", combat.defender or NEUTRAL, combat.region, dealt, DEFENDERS),
    )


def check_outcome(position: Position, move: do.Outcome) -> Foul | None:
    left = Side(*move.attackers), Side(*move.defenders, move.humans)
    who, most = position.task.who, position.fight.most_damage
    if not all(
        after in survivors(side, max(0, side.life - after.life))
        for side, after in zip(sides(position), left, strict=True)
    ):
        return calls.foul("outcome", calls.COMBAT, who, t("No dice could leave that many."))
    if most is not None and sides(position)[0].life - left[0].life > most:
        return calls.foul("easy-mode", calls.VARIANTS, who, EASY_MODE, may_stand=True)
    return None


def outcome(position: Position, move: do.Outcome) -> Position:
    if (most := position.fight.most_damage) is not None:
        taken = sides(position)[0].life - Side(*move.attackers).life
        position = position.with_combat(most_damage=max(0, most - taken))
    return as_reported(position, move)


def as_reported(position: Position, move: do.Outcome) -> Position:
    place, who, defender = position.fight.region, position.turn.player, position.fight.defender
    position = position.with_combat(rounds=position.fight.rounds + 1)
    position = _left_with(
        position,
        Task("damage", defender or NEUTRAL, place, other=DEFENDERS),
        Side(*move.defenders, move.humans),
    )
    return _left_with(position, Task("damage", who, place, other=ATTACKERS), Side(*move.attackers))


def ways_to_take(position: Position) -> list[Side]:
    """For the damage that is awaited."""
    task, region = position.task, position.regions[position.task.region]
    if task.other == NUKED:
        return survivors(Side(*strength(region.herds), region.humans), task.n)
    return survivors(sides(position)[task.other == DEFENDERS], task.n)


def obvious_damage(position: Position) -> Position | None:
    """Humans and the neutral species keep as many dice as they can."""
    ways = ways_to_take(position)
    obvious = len(ways) == 1 or position.task.who == NEUTRAL
    return _left_with(position.pop(), position.task, ways[0]) if obvious else None


def check_damage(position: Position, move: do.Damage) -> Foul | None:
    if Side(move.healthy, move.injured, move.humans) in ways_to_take(position):
        return None
    what = t("That is not what {n} damage leaves.", n=position.task.n)
    return calls.foul("damage", calls.COMBAT, move.player, what)


def damage(position: Position, move: do.Damage) -> Position:
    return _left_with(position.pop(), position.task, Side(move.healthy, move.injured, move.humans))


def refuges(position: Position, player: str) -> list[str]:
    """Where the player's herds may retreat to: for an attacker, once for each herd that came."""
    combat = position.fight
    if player == position.turn.player:
        return [p for p in combat.origins if position.regions[p].owner in (None, player)]
    if combat.refuge:
        return [combat.refuge]
    around = {p: position.regions[p] for p in position.map.neighbours(combat.region)}
    own = [place for place, region in around.items() if region.owner == player]
    free = [place for place, region in around.items() if region.owner is None]
    friends = mutation_of(position, player).befriends_humans
    sheltered = [place for place in free if around[place].humans and friends]
    return (own or [place for place in free if not around[place].humans]) + sheltered


def check_retreat(position: Position, move: do.Retreat) -> Foul | None:
    who, combat = move.player, position.fight
    attacking, herds = who == position.turn.player, _herds(position, who)
    if not herds or len(move.to) not in ((1, len(herds)) if attacking else (1,)):
        return calls.not_now(who, calls.COMBAT)
    wanted = Counter(move.to * len(herds) if attacking and len(move.to) == 1 else move.to)
    if wanted - Counter(refuges(position, who)):
        return _no_refuge(position, who)
    if not combat.rounds:
        return calls.foul(
            "early-retreat",
            calls.COMBAT,
            who,
            t("Nobody retreats before the first roll."),
            may_stand=True,
        )
    return None


def retreat(position: Position, move: do.Retreat) -> Position:
    who, place = move.player, position.fight.region
    position = _regenerated(position, who)
    herds = sorted(_herds(position, who))
    for herd, refuge in zip(herds, move.to * len(herds), strict=False):
        position = position.with_herds(refuge, who, (herd,))
    if who == position.turn.player:
        return position.with_combat(herds=())
    return position.with_region(place, herds=())


def check_save(position: Position, move: do.Save) -> Foul | None:
    return (
        None if move.region in refuges(position, move.player) else _no_refuge(position, move.player)
    )


def save(position: Position, move: do.Save) -> Position:
    who, task, origins = move.player, position.task, list(position.fight.origins)
    if who == position.turn.player:
        origins.remove(move.region)
        position = position.with_combat(origins=tuple(origins))
    else:
        position = position.with_combat(refuge=move.region)
    position = position.with_herds(move.region, who, (Herd(True, True),))
    return position.pop().push(replace(task, n=task.n - 1))


def nothing_to_save(position: Position) -> Position | None:
    return None if position.task.n and refuges(position, position.task.who) else position.pop()


def check_regenerate(position: Position, move: do.Regenerate) -> Foul | None:
    who = move.player
    if not _herds(position, who):
        return calls.not_now(who, calls.COMBAT)
    if not mutation_of(position, who).regenerates or who in position.fight.regenerated:
        what = t("Only Regenerative may do that, once in each combat.")
        return calls.foul("mutation", calls.MUTATIONS, who, what, may_stand=True)
    return None


def regenerate(position: Position, move: do.Regenerate) -> Position:
    who, combat = move.player, position.fight
    position = position.with_combat(regenerated=combat.regenerated | {who})
    if who == position.turn.player:
        return position.with_combat(herds=healed(combat.herds))
    return position.with_region(combat.region, herds=healed(_herds(position, who)))


def finished(position: Position) -> Position | None:
    """Once a side is dead or gone. Surviving attackers must then stay."""
    attackers, defenders = sides(position)
    if attackers.dice and defenders.dice:
        return None
    for player in position.players:
        position = _regenerated(position, player)
    combat, position = position.fight, replace(position, combat=None).pop()
    return occupy(position, combat.region, combat.herds) if combat.herds else position


def _regenerated(position: Position, player: str) -> Position:
    """Healing at the end costs nothing, so nobody has to ask for it."""
    move = do.Regenerate(player)
    return position if check_regenerate(position, move) else regenerate(position, move)


def _herds(position: Position, player: str) -> tuple[Herd, ...]:
    combat = position.fight
    if player == position.turn.player:
        return combat.herds
    return position.regions[combat.region].herds if player == combat.defender else ()


def _left_with(position: Position, task: Task, left: Side) -> Position:
    region = position.regions[task.region]
    before = position.fight.herds if task.other == ATTACKERS else region.herds
    after = reduced(before, left.healthy, left.injured)
    if strength(after) != strength(before):
        position = position.hurt(task.who)
    if task.other == ATTACKERS:
        position = position.with_combat(herds=after)
    else:
        spared = task.other == DEFENDERS and not sides(position)[1].humans
        position = position.with_region(
            task.region, herds=after, humans=region.humans if spared else left.humans
        )
    if task.other != NUKED and task.who and mutation_of(position, task.who).saves_the_fallen:
        return position.push(Task("save", task.who, task.region, len(before) - len(after)))
    return position


def _no_refuge(position: Position, who: str) -> Foul:
    if who == position.turn.player:
        what = t("Attackers retreat only to where they came from, and no more than came.")
    else:
        what = t(
            "Defenders retreat to one neighbouring region of their own, or else to an empty one."
        )
    return calls.foul("retreat", calls.COMBAT, who, what)
