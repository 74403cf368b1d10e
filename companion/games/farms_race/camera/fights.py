"""Combat. A throw counts once the herds show its damage; without one, the herds alone tell."""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from msgspec.structs import replace

from basics.text import Text, t
from companion.engine import costs
from companion.engine.actions import Action
from companion.engine.matcher import Slot, match
from companion.games.farms_race.camera import kinds
from companion.games.farms_race.camera.comparison import Comparison, Step, zones_of
from companion.games.farms_race.camera.memory import Throw
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import combat
from companion.games.farms_race.rules.moves import check
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.position import FACE_DOWN, Position, strength
from companion.games.farms_race.rules.sums import Side, hits, survivors
from vision.sighting import Token

# Seconds for which the herds must have lain still before they are believed without dice.
DECIDED = 1.5  # with one side gone
UNDECIDED = 3.0
DISPUTED = 5.0  # the dice say otherwise, or the attack may have been taken back


class Army:
    """One side's units in a region, as the table shows them."""

    def __init__(self, table: Comparison, zone: str, owner: str | None, recorded: Side) -> None:
        self.owner, self._table, self._zone = owner, table, zone
        self.recorded = recorded._replace(humans=abs(recorded.humans))  # face down counts as one
        self.herd_kinds = kinds.herd_kinds(table.position, owner)
        own = (*self.herd_kinds, *(kinds.HUMANS.values() if recorded.humans else ()))
        plausible = {*own, *_may_lie_in(table.position, zone)}
        self.lying = [
            token
            for slot, token in table.matching.pairs
            if slot.zone == zone and (kinds.is_herd(slot.kind) or slot.kind == "humans")
            if (token.kind if token.kind in plausible else slot.kind) in own
        ]
        self.herds = [token for token in self.lying if token.kind not in kinds.HUMANS.values()]

    @cached_property
    def fled(self) -> dict[Token, str]:
        """The herds that have left a combat, each with its region: a legal one if possible."""
        table, lost = self._table, self.recorded.healthy + self.recorded.injured - len(self.herds)
        if not (self.owner and table.position.combat):
            return {}
        refuges = combat.refuges(table.position, self.owner)
        come = {t: zone for zone in refuges for t in table.extra_in(zone, *self.herd_kinds)}
        elsewhere = [t for t in table.extra if t.kind in self.herd_kinds and t not in come]
        marched = sum(s.kind in self.herd_kinds and s.zone != self._zone for s in table.missing)
        lost = min(lost, len(come) + len(elsewhere) - marched)
        if not (table.ended or table.rolling):
            come |= {t: zones_of(t)[0] for t in elsewhere if t.sure and table.regions(t)}
        return dict(sorted(come.items(), key=lambda pair: not pair[0].sure)[: max(0, lost)])

    @cached_property
    def left(self) -> Side:
        """What is likeliest to be alive. A Zombie herd that leaves the others has fallen."""
        saved = self.herds and mutation_of(self._table.position, self.owner).saves_the_fallen
        return self._likeliest(self.lying if saved else [*self.lying, *self.fled])

    @property
    def retreated(self) -> bool:
        return bool(self.fled) and not self.herds

    @property
    def may_regenerate(self) -> bool:
        owner, position = self.owner, self._table.position
        return bool(owner and not combat.check_regenerate(position, do.Regenerate(owner)))

    def shows_one_of(self, ways: list[Side], has_won: bool) -> bool:
        """Regenerative's herds heal as they win, and need not be turned over to be turned back."""
        if has_won and len(ways) == 1 and self.may_regenerate:
            ways = [*ways, _healed(ways[0])]
        return any(map(self.shows, ways))

    def shows(self, side: Side) -> bool:
        """True if the region holds just these units, with or without the herds that have fled."""
        pieces = side.healthy + side.injured + bool(side.humans)
        return any(
            self.misfit(side, tokens) < self.misfit(self._likeliest(tokens), tokens) + costs.MARGIN
            for tokens in (self.lying, [*self.lying, *self.fled])
            if len(tokens) == pieces
        )

    def misfit(self, side: Side, tokens: list[Token]) -> float:
        return _misfit(side, self.herd_kinds, tuple(tokens))

    def _likeliest(self, tokens: list[Token]) -> Side:
        return min(_worn(self.recorded), key=lambda way: (self.misfit(way, tokens), -way.humans))


def _may_lie_in(position: Position, zone: str) -> Iterator[str]:
    """The kinds that a combat can leave in its region. Any other is a misreading of a unit."""
    yield from kinds.HUMANS.values()
    yield from kinds.herd_kinds(position, position.regions[zone].owner)
    yield from (kinds.piece(position, position.turn.player, form) for form in kinds.FORMS)
    if position.turn.owners.get(zone):  # a conquest brings turmoil
        yield kinds.TURMOIL


def _healed(side: Side) -> Side:
    return Side(side.healthy + side.injured, 0, side.humans)


@cache
def _worn(side: Side) -> list[Side]:
    """All that any damage may leave of a side."""
    return [way for damage in range(side.life + 1) for way in survivors(side, damage)]


@lru_cache(256)
def _misfit(side: Side, herd_kinds: tuple[str, str], tokens: tuple[Token, ...]) -> float:
    """The humans' token is changed only after a combat, so its number does not count."""
    units = [herd_kinds[0]] * side.healthy + [herd_kinds[1]] * side.injured
    slots = [Slot("here", kind) for kind in units + ["humans"] * bool(side.humans)]
    return round(match(slots, (replace(t, zone="here", beside=None) for t in tokens)).cost, 3)


class Fight:
    def __init__(self, table: Comparison, over: bool) -> None:
        self.table, self.position, self.throws = table, table.position, table.memory.throws
        self.zone, sides = self.position.fight.region, combat.sides(self.position)
        self.attackers = Army(table, self.zone, table.who, sides[0])
        self.defenders = Army(table, self.zone, self.position.fight.defender, sides[1])
        self.armies = self.attackers, self.defenders
        self.over = over
        self.decided = not all(army.lying for army in self.armies)

    def steps(self) -> Iterator[Step]:
        task, table = self.position.task, self.table
        harmed = not all(army.shows(army.recorded) for army in self.armies)
        match task.kind:
            case "declare" if self.throws or harmed or self._flipped() or self._final():
                yield table.step(do.Attack(task.who))
            case "flip":
                yield from flips(table, self.over or harmed)
            case "fight" if roll := self._roll_shown():
                yield self._ending_a_round(roll, self.throws[1:])
            case "fight":
                yield from self._without_dice(harmed)
            case "damage":
                army = self.armies[task.other == combat.DEFENDERS]
                yield from damage(table, army, len(self.throws) > 0 or self._final())
            case "save":
                yield from self._saves(task.who)

    def _saves(self, who: str) -> Iterator[Step]:
        """A fallen Zombie herd is put back, injured, in a region that it could retreat to."""
        hurt = kinds.piece(self.position, who, "injured")
        for zone in combat.refuges(self.position, who):
            for token in self.table.extra_in(zone, hurt):
                yield self.table.step(do.Save(who, zone), pieces=[replace(token, kind=hurt)])
                return
        if self.throws or self._final():
            yield self.table.step(do.Pass(who))

    def _flipped(self) -> bool:
        flipped = self.position.regions[self.zone].humans == FACE_DOWN
        return flipped and any(
            t.sure and t.kind.startswith("humans ") for t in self.defenders.lying
        )

    def _final(self) -> bool:
        """True if one side is gone, and no more of the damage is still to be shown."""
        table, fled = self.table, {**self.attackers.fled, **self.defenders.fled}
        come = [t for t in table.matching.come if t.sure and table.touched(t) and t not in fled]
        come = [t for t in come if (t.x, t.y) not in table.memory.before_combat]
        elsewhere = (t for t in come if t.zone != self.zone or not kinds.is_herd(t.kind))
        played_on = any(not t.kind.startswith("humans") for t in elsewhere)
        called_off = self.position.task.kind == "declare" and table.taken_back
        healing = any(army.lying and army.may_regenerate for army in self.armies)
        patience = DISPUTED if called_off or (_roll(table) and not healing) else DECIDED
        return self.over or (self.decided and (played_on or table.seen.lasted >= patience))

    def _roll_shown(self) -> do.CombatRoll | None:
        if (roll := _roll(self.table)) is None:
            return None
        taken, hit, dealt = _damage(self.position, roll)
        theirs = survivors(hit, dealt)[: None if self.defenders.owner else 1]
        own = survivors(self.attackers.recorded, taken)
        shown = self.attackers.shows_one_of(own, not theirs[0].dice)
        return roll if shown and self.defenders.shows_one_of(theirs, not own[0].dice) else None

    def _without_dice(self, harmed: bool) -> Iterator[Step]:
        table, next_round = self.table, len(self.throws) > 1
        for army in self.armies:
            healed = _healed(army.recorded)
            gain = army.misfit(army.recorded, army.lying) - army.misfit(healed, army.lying)
            heal = do.Regenerate(army.owner or "")
            if army.owner and gain > costs.MARGIN and not check(self.position, heal):
                yield table.step(heal)
                return
        gone = next((army for army in self.armies if army.retreated), None)
        if gone and self.position.fight.rounds and not (self.throws or self._dwindled()):
            yield self._retreat(gone)
        elif next_round or self._final() or (gone and not self.throws):
            yield self._ending_a_round(self._outcome(), self.throws[1:])
        elif harmed and table.seen.lasted >= (DISPUTED if self.throws else UNDECIDED):
            yield self._ending_a_round(self._outcome(), ())

    def _dwindled(self) -> bool:
        return any(army.left.life < army.recorded.life for army in self.armies)

    def _outcome(self) -> do.Outcome:
        own, theirs = (army.left for army in self.armies)
        if self.throws[1:] and theirs.humans:  # each human rolls a die
            rolled = len(self.throws[1][1]) - theirs.healthy - theirs.injured
            theirs = theirs._replace(humans=min(theirs.humans, max(1, rolled)))
        elif self.over and not self.throws[1:] and not self.decided:
            sure = [sum(t.sure for t in army.lying) for army in self.armies]
            own, theirs = (own, Side()) if sure[0] >= sure[1] else (Side(), theirs)
        return do.Outcome(own[:2], theirs[:2], theirs.humans)

    def _retreat(self, army: Army) -> Step:
        herds = sorted(army.fled, key=lambda token: token.kind != army.herd_kinds[0])
        to = tuple(army.fled[token] for token in herds)
        if army is self.defenders or len(set(to)) == 1:
            to = (max(to, key=to.count),)
        return self.table.step(do.Retreat(army.owner or "", to), pieces=herds)

    def _ending_a_round(self, action: Action, throws: tuple[Throw, ...]) -> Step:
        return Step(action, replace(self.table.memory, throws=throws), cost=costs.EVIDENT)


def steps(table: Comparison, over: bool = False) -> Iterator[Step]:
    """The next step of a combat, or of the damage that a Pocket Nuke does.

    It is `over` once somebody says so, or rolls for resources, whatever its region shows.
    """
    position, task = table.position, table.position.task
    over = over or table.rolling or bool(table.ended)
    if position.combat and task.other != combat.NUKED:
        yield from Fight(table, over).steps()
    elif task.kind == "flip":
        yield from flips(table, over or not table.lying_in(task.region))
    elif task.kind == "damage":
        region = position.regions[task.region]
        units = Side(*strength(region.herds), region.humans)
        yield from damage(table, Army(table, task.region, region.owner, units), over)


def flips(table: Comparison, overdue: bool) -> Iterator[Step]:
    """The number of humans shows on their token, and in the number of the defender's dice."""
    position, zone = table.position, table.position.task.region
    herds = len(position.regions[zone].herds)
    shown = [len(dice) - herds for _, dice in table.memory.throws[:1]]
    read = {token.kind for token in table.lying_in(zone) if token.sure}
    shown += [n for n, kind in kinds.HUMANS.items() if kind in read]
    shown += [3, 2, 1] if overdue or table.memory.throws else []
    legal = (do.Flip(n) for n in shown if n in (1, 2, 3) and not check(position, do.Flip(n)))
    yield from map(table.step, [*legal][:1])


def damage(table: Comparison, army: Army, overdue: bool) -> Iterator[Step]:
    ways = combat.ways_to_take(table.position)
    if ways := [way for way in ways if army.shows(way)] or (ways if overdue else []):
        way = min(ways, key=lambda way: army.misfit(way, [*army.lying, *army.fled]))
        yield table.step(do.Damage(table.position.task.who, *way))


def damage_due(table: Comparison) -> Text | None:
    """What the dice ask of the players, until the herds show it."""
    position = table.position
    if position.task.kind != "fight" or (roll := _roll(table)) is None:
        return None
    if not all(die.sure for dice in table.memory.throws[0] for die in dice):
        return None
    taken, hit, dealt = _damage(position, roll)
    dealt += combat.sides(position)[1].humans - hit.humans
    return t("Damage: {a} to the attackers, and {b} to the defenders.", a=taken, b=dealt)


def _roll(table: Comparison) -> do.CombatRoll | None:
    """The oldest unrecorded throw as it was read, if each side threw all its dice."""
    attackers, defenders = combat.sides(table.position)
    for throw in table.memory.throws[:1]:
        own, theirs = ([kinds.COMBAT_DICE.get(die.kind) for die in dice] for dice in throw)
        if (len(own), len(theirs)) == (attackers.dice, defenders.dice) and all(own + theirs):
            farmers = own.count("farmer") if defenders.humans else 0
            return do.CombatRoll(own.count("gun"), theirs.count("gun"), farmers)
    return None


def _damage(position: Position, roll: do.CombatRoll) -> tuple[int, Side, int]:
    defenders, most = combat.sides(position)[1], position.fight.most_damage
    armories = combat.armories(position)
    taken, hit, dealt = hits(defenders, armories, roll.guns, roll.farmers, roll.against)
    return taken if most is None else min(taken, most), hit, dealt
