"""Simulated players of Farms Race. They tap only what no camera can see, and each turn's end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import dist

from msgspec.structs import replace

from companion.questions import Question
from companion.rules.actions import Action
from companion.rules.farms_race import actions as do
from companion.rules.farms_race import combat
from companion.rules.farms_race.box import STAND_IN_MAPS
from companion.rules.farms_race.maps import Map
from companion.rules.farms_race.mutations import MUTATIONS, mutation_of
from companion.rules.farms_race.pieces import RESOURCES, SPECIES
from companion.rules.farms_race.position import Position, strength
from companion.rules.match import Match
from companion.rules.players import left_of
from companion.simulator.farms_players import Players
from companion.simulator.farms_table import PIECE, SPOTS, TILE, centres, ground, mats, piece
from companion.simulator.scene import HEIGHT, WIDTH, Point, Scene, Thing
from companion.simulator.script import OFF_TABLE, Beat, Planted, Progress, Script, between

FORGOTTEN = ("new-herd", "old-turmoil", "new-turmoil", "vp-token")
FOULS = (*FORGOTTEN, "not-adjacent", "acted", "after-roll", "not-now", "not-yours")

_COMBAT_DICE = 8
_Holding = tuple[str, str]
"""A region or a player's zone, and a kind of piece."""


class FarmsScript(Script):
    """Messy players leave herds on borders, move several at once, and take moves back."""

    shoulders = ((-60, 0), (WIDTH + 60, 0), (WIDTH + 60, HEIGHT), (-60, HEIGHT))

    def __init__(
        self,
        players: tuple[str, ...] = ("Red", "Blue", "Green"),
        seed: int = 1,
        messy: bool = False,
        fouls: Sequence[str] = ("new-herd",),
    ) -> None:
        options = {"mutations": "on" if messy else "off"}
        super().__init__(
            {"game": "farms-race", "players": players, "options": options}, seed, messy, fouls
        )
        self.taps: list[Action] = []
        """What the players have tapped, for whoever plays the script to deliver."""
        self.deeds: list[Action] = []
        self.at_rest = False
        """Whether the table shows the true game, with nothing half done."""
        self.layout, self._mind = self._map(), Players(self._random)
        self._centres = centres(self.layout)
        self.scene = Scene(mats(players), ground=ground(self.layout, mats(players)))
        self._lying: dict[Thing, str] = {}
        self._dice: dict[str, list[Thing]] = {}
        self._skipped: Counter[_Holding] = Counter()
        self._forgot: Planted | None = None
        self._reached: dict[object, int] = {}

    @property
    def position(self) -> Position:
        position: Position = self.match.position
        return position

    def lessons(self) -> list[Scene]:
        forms = product(SPECIES, ("herd", "injured", "barn", "armory"))
        faces = (*RESOURCES, "any", "gun", "farmer", "blank")
        kinds = [*map(" ".join, forms), *(f"{face} die" for face in faces), "humans", "turmoil"]
        kinds += ["humans 1", "humans 2", "humans 3", "vp token", "nuke", "spent nuke"]
        spots = [*product(range(40, WIDTH - 30, 66), range(40, HEIGHT - 30, 64))]
        places = zip(kinds * 3, self._random.sample(spots, 3 * len(kinds)), strict=True)
        things = [piece(kind, at, self._random.randrange(360)) for kind, at in places]
        return [Scene(self.scene.mats, things, ground=self.scene.ground)]

    def progress(self, match: Match) -> Progress:
        return (self._reached.get(self._upshot(match), -1),)

    def answer(self, question: Question, match: Match) -> int:
        answers = question.rows[0].answers
        if answers[0].undo:
            return int(self.progress(match) >= (0,))
        true = (n for n, a in enumerate(answers) if a.actions and self._done(a.actions[0], match))
        return next(true, len(answers) - 1)

    def play(self) -> Iterator[Beat]:
        yield from self._set_up()
        while not self.match.over:
            action = self._mind.decide(self.position)
            if self.position.task.kind == "turn" and self.at_rest:
                yield from self._fidget([*self._lying])
                yield from self._stray()
            yield from self._make(action)
        yield Beat(1)

    def _map(self) -> Map:
        """A stand-in, or for most messy tables one that the referee has never seen."""
        layout = self._random.choice([m for m in STAND_IN_MAPS if m.seats(len(self._players))])
        if layout.scenario or not self._sometimes(0.7):
            return layout
        terrains = [tile.terrain for tile in layout.regions.values()]
        self._random.shuffle(terrains)
        tiles = zip(layout.regions.items(), terrains, strict=True)
        return Map("new", {place: replace(tile, terrain=kind) for (place, tile), kind in tiles})

    def _set_up(self) -> Iterator[Beat]:
        self._does(do.UseMap(self.layout), do.LeaveHands())
        for place, kind in self._wanted().elements():
            self._lying[thing := self._new(kind)] = place
            thing.at = self._spot(place)
        yield Beat(7)
        cards = [
            name
            for name, card in MUTATIONS.items()
            if card.in_scenarios or not self.layout.scenario
        ]
        cards = self._random.sample([name for name in cards if name != "other"], 4)
        for player, species, card in zip(self._players, SPECIES, cards, strict=False):
            choice = do.Choose(player, species, card if self.messy else None)
            self._does(choice)
            if self.messy:
                self.taps.append(choice)
                yield Beat(1)
            yield from self._make(self._mind.decide(self.position))

    def _does(self, *actions: Action) -> None:
        for action in actions:
            self._did(action)
            self.deeds.append(action)
            self._reached[self._upshot(self.match)] = len(self.history)

    def _make(self, action: Action) -> Iterator[Beat]:
        before, self.at_rest = self.position, False
        who = before.task.who or before.turn.player
        if isinstance(action, do.EndTurn):
            yield from self._end(action)
        else:
            self._does(action)
        if isinstance(action, do.Roll):
            yield from self._throw(who, "dice", ["any" if f == "?" else f for f in action.dice])
        elif isinstance(action, do.CombatRoll):
            yield from self._volley(before, action)
        elif isinstance(action, do.Play) or _unseen(before, action):
            self.taps.append(action)
            yield Beat(1)
        if self.position.task.kind in ("damage", "save", "hack") and not self.match.over:
            return
        self._forget(before)
        changed = isinstance(action, do.Roll | do.CombatRoll) or self._wanted() != self._shown()
        if self.position.turn.player != before.turn.player:
            who = self.position.turn.player
        yield from self._lay(who)
        self.at_rest = self.position.task.kind == "turn" and not self._forgot
        hasty = isinstance(action, do.March | do.Heal) and self._sometimes(0.15)
        if changed and not hasty:
            yield from self._pause()

    def _end(self, end: do.EndTurn) -> Iterator[Beat]:
        self.taps.append(end)
        if self._forgot:
            self.planted, self._forgot = self._forgot, None
            yield Beat(3, foul=self.planted)
            self._skipped.clear()
            yield from self._lay(end.player)
            yield Beat(1)
            self.planted = None
        self._does(end)
        self.at_rest = True
        yield Beat(self._random.uniform(1, 5) if self.messy else 1.5)
        self.at_rest = False

    def _forget(self, before: Position) -> None:
        """One of the steps that is due now may be left out until the turn's end."""
        now, who = self.position, self.position.turn.player
        come, gone = self._wanted() - self._shown(), self._shown() - self._wanted()
        begun = before.turn.player != who and before.turn.round
        due = [("old-turmoil", held, -1) for held in gone if held[1] == "turmoil"]
        due += [("new-turmoil", held, 1) for held in come if held[1] == "turmoil"]
        due += [("vp-token", held, 1) for held in come if held[1] == "vp token"]
        due += [("new-herd", (p, k), 1) for p, k in come if begun and k == self._kind(who, "herd")]
        for rule, held, by in due if now.winners is None and now.task.kind != "place" else ():
            if not self._forgot and self._plants(rule, 0.4):
                self._forgot, self._skipped[held] = Planted(rule, who), by

    def _stray(self) -> Iterator[Beat]:
        """A foul, or a legal move that is taken back."""
        position, who = self.position, self.position.turn.player
        rival = left_of(left_of(who, self._players), self._players)
        mover = rival if rival != who and self._random.random() < 0.2 else who
        herds = [t for t in self._lying if t.kind == self._kind(mover, "herd")]
        if not herds or not position.turn.begun or mutation_of(position, who).flies:
            return
        herd, there = self._random.choice(herds), self._random.choice([*self._centres])
        source = self._lying[herd]
        foul = self.match.check(do.March(mover, source, there, 1))
        rule = foul.rule.removeprefix("farms-race.") if foul else ""
        began = next(m.position for m in self.history if _turn(m.position) == _turn(position))
        unreachable = there not in {*began.controlled(who), *began.bordering(began.controlled(who))}
        self.at_rest = False
        if not foul and self._sometimes(0.1):
            back = herd.at
            yield from self._reach((who, [(herd, self._spot(there))]))
            yield Beat(1)
            yield from self._reach((who, [(herd, back)]))
            yield Beat(2.5)
        elif (unreachable or rule in ("after-roll", "not-now")) and self._plants(rule, 0.5):
            yield from self._offend(Planted(rule, mover), [(herd, self._spot(there))])
        elif position.regions[there].owner != who and self._plants("not-yours", 0.03):
            barn = self._new(self._kind(who, "barn"))
            yield from self._offend(Planted("not-yours", who), [(barn, self._spot(there))])
            self.scene.things.remove(barn)

    def _volley(self, before: Position, roll: do.CombatRoll) -> Iterator[Beat]:
        """With more dice than the box has, or now and then, they are thrown out of sight."""
        own, theirs = (side.dice for side in combat.sides(before))
        if own + theirs > _COMBAT_DICE or self._sometimes(0.03):
            yield Beat(2)
            return
        rest = (
            ["blank"] * own
            if combat.sides(before)[1].humans
            else self._random.choices(("farmer", "blank"), k=own)
        )
        attack = ["gun"] * roll.guns + ["farmer"] * roll.farmers + rest
        defence = ["gun"] * roll.against + self._random.choices(("farmer", "blank"), k=theirs)
        yield from self._throw(before.turn.player, "attack", attack[:own])
        defender = before.fight.defender or left_of(before.turn.player, self._players)
        yield from self._throw(defender, "defence", defence[:theirs])
        yield Beat(0.8)

    def _throw(self, who: str, zone: str, faces: Sequence[str]) -> Iterator[Beat]:
        if old := self._dice.get(zone):
            yield from self._reach((who, [(die, OFF_TABLE) for die in old]))
            self.scene.things = [thing for thing in self.scene.things if thing not in old]
        moves: list[tuple[Thing, Point]] = []
        for face in faces:
            moves.append((self._new(f"{face} die"), self._spot(zone, [at for _, at in moves])))
        self._dice[zone] = [die for die, _ in moves]
        yield from self._reach((who, moves))

    def _lay(self, who: str) -> Iterator[Beat]:
        """Pieces are moved, turned over, taken off and brought, until the table is right."""
        while (wanted := self._wanted()) != (shown := self._shown()):
            come, gone = sorted(wanted - shown), sorted(shown - wanted)
            pairs = [(old, new) for old, new in product(gone, come) if _same_piece(old, new)]
            old, new = min(pairs, key=lambda pair: pair[0][1] != pair[1][1], default=(None, None))
            if not pairs:
                old, new = (gone[0], None) if gone else (None, come[0])
            things = [t for t, place in self._lying.items() if (place, t.kind) == old]
            thing = self._random.choice(things) if things else self._new(new[1] if new else "")
            turned = old and new and old[0] == new[0]
            at = thing.at if turned else self._spot(new[0]) if new else OFF_TABLE
            for pose, beat in enumerate(self._reach((who, [(thing, at)]))):
                yield beat
                if new and pose == int(self.messy):
                    thing.kind = new[1]
            if new:
                self._lying[thing] = new[0]
            else:
                del self._lying[thing]
                self.scene.things.remove(thing)
            if wanted != self._shown() and self._sometimes(0.3):
                yield Beat(0.6)

    def _shown(self) -> Counter[_Holding]:
        return Counter((place, thing.kind) for thing, place in self._lying.items())

    def _wanted(self) -> Counter[_Holding]:
        position, held = self.position, Counter[_Holding]()
        sides = [(p, region.owner, region.herds) for p, region in position.regions.items()]
        if fight := position.combat:
            sides.append((fight.region, position.turn.player, fight.herds))
        for place, owner, herds in sides:
            held.update(
                (place, self._kind(owner, "injured" if h.injured else "herd")) for h in herds
            )
        for place, region in position.regions.items():
            if region.building in ("barn", "armory"):
                held[place, self._kind(region.owner, region.building)] = 1
            humans = f"humans {region.humans}" if region.humans > 0 else "humans"
            if fight and place == fight.region and fight.rounds:  # the token is changed afterwards
                humans = next(
                    (k for p, k in self._shown() if p == place and "humans " in k), humans
                )
            held[place, humans], held[place, "turmoil"] = bool(region.humans), region.turmoil
        for player, own in position.seats.items():
            held[player.lower(), "vp token"] = position.count(player, "conquests")
            held[player.lower(), "nuke"] = own.unspent
            held[player.lower(), "spent nuke"] = position.count(player, "nukes") - own.unspent
        held.subtract(self._skipped)
        return +held

    def _kind(self, owner: str | None, form: str) -> str:
        return f"{self.position.seats[owner].species if owner else 'hen'} {form}"

    def _new(self, kind: str) -> Thing:
        self.scene.things.append(
            thing := piece(kind, OFF_TABLE, self._random.randrange(0, 360, 15))
        )
        return thing

    def _spot(self, place: str, taken: Sequence[Point] = ()) -> Point:
        chance = self._random.uniform
        if centre := self._centres.get(place):
            spots = [
                (centre[0] + x + chance(-2, 2), centre[1] + y + chance(-2, 2)) for x, y in SPOTS
            ]
            spots = [*self._random.sample(spots[:7], 7), *spots[7:]]
            if self._sometimes(0.02):
                beside = self._centres[self._random.choice(self.layout.neighbours(place))]
                spots.insert(0, between(centre, beside, 0.5 + chance(-8, 3) / TILE))
        else:
            left, top, right, bottom = self.scene.mats[place]
            spots = [
                (chance(left + 22, right - 22), chance(top + 22, bottom - 22)) for _ in range(60)
            ]
        others = [*taken, *(thing.at for thing in self.scene.things)]
        return max(spots, key=lambda at: min([PIECE + 2, *(dist(at, other) for other in others)]))

    def _upshot(self, match: Match) -> object:
        position = match.position
        regions = (
            (r.owner, strength(r.herds), r.building, r.humans, r.turmoil)
            for r in position.regions.values()
        )
        counts = (
            position.count(p, c)
            for p in position.players
            for c in ("conquests", "nukes", "vp_spies")
        )
        fight = position.combat and strength(position.combat.herds)
        return _turn(position), position.turn.rolled, fight, *regions, *counts

    def _done(self, action: Action, match: Match) -> bool:
        """Whether the players really did that, and the referee does not have it yet."""
        after, true = match.apply(action).position, self.position
        last = self.deeds[
            max(
                (n for n, a in enumerate(self.deeds[:-1]) if isinstance(a, do.EndTurn)), default=0
            ) :
        ]
        match action:
            case do.Roll(dice=dice):
                return sorted(dice) == next(
                    (sorted(a.dice) for a in last if isinstance(a, do.Roll)), []
                )
            case do.March(source=source, region=there):
                return any(
                    isinstance(a, do.March) and (a.source, a.region) == (source, there)
                    for a in last
                )
            case do.Build(player, "nuke"):
                return bool(after.count(player, "nukes") <= true.count(player, "nukes"))
            case do.Build(thing=thing, region=str(place)):
                return true.regions[place].building in (thing, "armory")
        return action in last


def _turn(position: Position) -> tuple[int, str]:
    return position.turn.round, position.turn.player


def _same_piece(old: _Holding, new: _Holding) -> bool:
    """Whether one piece can be both, by being moved or turned over."""
    forms = {old[1].split()[-1], new[1].split()[-1]}
    herd = old[1].split()[0] == new[1].split()[0] and forms <= {"herd", "injured"}
    turned = old[0] == new[0] and (forms == {"nuke"} or old[1][:6] == new[1][:6] == "humans")
    return herd or turned


def _unseen(position: Position, action: Action) -> bool:
    """A nuke that harms nobody leaves no trace on the map, and nor does the end of a scenario."""
    if isinstance(action, do.Nuke):
        region = position.regions[action.region]
        return mutation_of(position, region.owner).nuke_proof or not (region.herds or region.humans)
    return position.task.kind == "last-spies"
