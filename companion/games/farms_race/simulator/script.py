"""Simulated players of Farms Race. They tap only what no camera can see, and each turn's end."""

from collections import Counter
from collections.abc import Iterator, Sequence

from companion.engine.actions import Action, as_json
from companion.engine.match import Match
from companion.engine.players import left_of
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import combat
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import SPECIES
from companion.games.farms_race.rules.position import Herd, Position
from companion.games.farms_race.simulator import table as farms_table
from companion.games.farms_race.simulator.answers import Deed, distance, is_true, turn_of, upshot
from companion.games.farms_race.simulator.pieces import Holding, Pieces, holdings, kind_of
from companion.games.farms_race.simulator.players import Players
from companion.play.questions import Question
from companion.simulator.scene import HEIGHT, WIDTH, Point, Thing
from companion.simulator.script import OFF_TABLE, Beat, Planted, Progress, Script

FORGOTTEN = ("new-herd", "old-turmoil", "new-turmoil", "vp-token")
FOULS = (*FORGOTTEN, "not-adjacent", "acted", "after-roll", "not-now", "not-yours")

_COMBAT_DICE = 8


class FarmsScript(Script):
    """Messy players leave pieces on borders, move several at once, and take moves back."""

    shoulders = ((-60, 0), (WIDTH + 60, 0), (WIDTH + 60, HEIGHT), (-60, HEIGHT))

    def __init__(
        self,
        players: tuple[str, ...] = ("Red", "Blue", "Green"),
        seed: int = 1,
        messy: bool = False,
        fouls: Sequence[str] = ("new-herd", "vp-token"),
    ) -> None:
        options = {"mutations": "on" if messy else "off"}
        header = {"game": "farms-race", "players": players, "options": options}
        super().__init__(header, seed, messy, fouls)
        self._mind = Players(self._random)
        self._layout = self._mind.lay_map(len(players), self._sometimes(0.7))
        self.scene = farms_table.laid(self._layout, players)
        self._pieces = Pieces(self.scene, self._layout, self._random, messy)
        self._dice: dict[str, list[Thing]] = {}
        self._deeds: list[Deed] = []
        self._reached: dict[object, int] = {}
        self._compared: tuple[Match, object] | None = None
        self._skipped = Counter[Holding]()
        self._forgot: Planted | None = None
        self._withdrawn: do.March | None = None
        self._shown = 0
        self._does(do.UseMap(self._layout), do.LeaveHands())
        for place, kind in self._wanted().elements():
            self._pieces.lying[thing := self._pieces.new(kind)] = place
            thing.at = self._pieces.spot(place)

    @property
    def position(self) -> Position:
        position: Position = self.match.position
        return position

    @property
    def moves_shown(self) -> int:
        return self._shown

    def box(self) -> list[Thing]:
        kinds = ["humans", "humans 2", "turmoil", "vp token", "nuke", "wheat die", "gun die"] * 4
        forms = ("armory", "barn", "injured", "herd", "herd", "herd") * 2
        kinds += [f"{species} {form}" for species in SPECIES for form in forms]
        return [farms_table.piece(kind, OFF_TABLE) for kind in kinds]

    def progress(self, match: Match) -> Progress:
        if self._compared is None or self._compared[0] is not match:
            self._compared = match, upshot(match.position)
        return (self._reached.get(self._compared[1], -1),)

    def has_been(self, match: Match) -> bool:
        return self.progress(match) != (-1,)

    def overlooked(self, match: Match) -> Action | None:
        now = match.position
        stuck = self.match.over or turn_of(now) != turn_of(self.position)
        alike = (a for at, a in self._deeds if (turn_of(at), at.task) == (turn_of(now), now.task))
        if now.task.kind == "turn":  # the rest shows on the table
            alike = (
                action for action in alike if isinstance(action, do.Roll) and not now.turn.rolled
            )
        return next((action for action in alike if stuck and not match.check(action)), None)

    def answer(self, question: Question, match: Match) -> int:
        answers, table = question.rows[0].answers, self._pieces.shown()
        if answers[0].undo:
            march, self._withdrawn = self._withdrawn, None
            return 0 if march and str(match.tell(march)) in str(question.text) else 1
        true = {
            pick: distance(match.apply(answer.actions[0]).position, table)
            for pick, answer in enumerate(answers)
            if answer.actions and is_true(answer.actions[0], match, self._deeds, table)
        }
        return min(true, key=true.__getitem__, default=len(answers) - 1)

    def play(self) -> Iterator[Beat]:
        yield from self._set_up()
        while not self.match.over:
            if self.position.task.kind == "turn" and self._wanted() == self._pieces.shown():
                yield from self._fidget([*self._pieces.lying])
                yield from self._stray()
            yield from self._make(self._mind.decide(self.position, self._can_show))
        yield Beat(1)

    def _set_up(self) -> Iterator[Beat]:
        yield Beat(7 if self.messy else 1, progress=None if self.messy else self._now)
        terrains = dict.fromkeys(tile.terrain for tile in self._layout.regions.values())
        for terrain in () if self._layout.stand_in else terrains:
            yield Beat(1, tap=as_json(do.NameTerrain(terrain)))
        for choice in self._mind.choices(self.position):
            self._does(choice)
            if choice.mutation:
                yield Beat(1, tap=as_json(choice))
            yield from self._make(self._mind.decide(self.position))

    @property
    def _now(self) -> Progress:
        return self.progress(self.match)

    def _does(self, *actions: Action) -> None:
        for action in actions:
            self._deeds.append((self.position, action))
            self._did(action)
            self._reached[upshot(self.position)] = len(self.history)

    def _make(self, action: Action) -> Iterator[Beat]:
        before = self.position
        who = before.task.who or before.turn.player
        if isinstance(action, do.EndTurn):
            yield from self._end(action)
        else:
            self._does(action)
        if isinstance(action, do.Roll):
            yield from self._throw(who, "dice", ["any" if f == "?" else f for f in action.dice])
        elif isinstance(action, do.CombatRoll):
            yield from self._volley(before, action)
        elif _unseen(before, action):
            yield from self._tap(action)
        if self.position.task.kind in ("damage", "save", "hack") and not self.match.over:
            return
        self._forget(before)
        shows = (
            isinstance(action, do.Roll | do.CombatRoll) or self._wanted() != self._pieces.shown()
        )
        new_turn = turn_of(self.position) != turn_of(before)
        yield from self._lay(self.position.turn.player if new_turn else who)
        self._shown += shows
        if shows and not (isinstance(action, do.March | do.Heal) and self._sometimes(0.15)):
            yield from self._pause()

    def _tap(self, action: Action) -> Iterator[Beat]:
        """With what came just before it and left no trace: a pass, or a nuke that is now hacked."""
        taps = [action]
        for at, deed in reversed(self._deeds[:-1]):
            hacked = isinstance(deed, do.Nuke) and self._deeds[-1][0].task.kind == "hack"
            passed = isinstance(deed, do.Pass) and at.task.kind == "retaliate"
            if _unseen(at, deed) or not (passed or (hacked and len(taps) == 1)):
                break
            taps.insert(0, deed)
        for tap in taps:
            yield Beat(1, tap=as_json(tap))

    def _end(self, end: do.EndTurn) -> Iterator[Beat]:
        self.planted, self._forgot = self._forgot, None
        if self.planted:
            yield Beat(3, tap=as_json(end), foul=self.planted)
            self._skipped.clear()
            yield from self._lay(end.player)
        self._does(end)
        seconds = self._random.uniform(1, 3) if self.messy else 1
        yield Beat(seconds, tap=None if self.planted else as_json(end), progress=self._now)
        self.planted = None

    def _forget(self, before: Position) -> None:
        """One of the steps that is due now may be left out until the turn's end."""
        now, who, shown = self.position, self.position.turn.player, self._pieces.shown()
        come, gone = self._wanted() - shown, shown - self._wanted()
        herd = kind_of(now, who, "herd") if turn_of(before) != turn_of(now) else None
        due = [("old-turmoil", held, -1) for held in gone if held[1] == "turmoil"]
        due += [("new-turmoil", held, 1) for held in come if held[1] == "turmoil"]
        due += [("vp-token", held, 1) for held in come if held[1] == "vp token"]
        due += [("new-herd", held, 1) for held in come if held[1] == herd and before.turn.round]
        for rule, held, by in due if now.winners is None and now.task.kind != "place" else ():
            if not self._forgot and self._plants(rule, 0.6):
                self._forgot, self._skipped[held] = Planted(rule, who), by

    def _can_show(self, after: Position) -> bool:
        """Nobody moves a herd that they have forgotten to put on the table."""
        places = (place for place, kind in self._skipped if kind.endswith(" herd"))
        return turn_of(after) != turn_of(self.position) or all(
            Herd() in after.regions[place].herds for place in places
        )

    def _stray(self) -> Iterator[Beat]:
        """A foul, or a legal move that is taken back."""
        position, who, pieces = self.position, self.position.turn.player, self._pieces
        rival = left_of(left_of(who, self._players), self._players)
        mover = rival if rival != who and self._random.random() < 0.2 else who
        herds = [thing for thing in pieces.lying if thing.kind == kind_of(position, mover, "herd")]
        if self._forgot or not herds or not position.turn.begun or mutation_of(position, who).flies:
            return
        herd, there = self._random.choice(herds), self._random.choice([*position.regions])
        march = do.March(mover, pieces.lying[herd], there, 1)
        foul = self.match.check(march)
        rule = foul.rule.removeprefix("farms-race.") if foul else ""
        held = next(at for at, _ in self._deeds if turn_of(at) == turn_of(position)).controlled(who)
        beyond = there not in (*held, *position.bordering(held))  # else it corrects another move
        odds = 0.5 * (there != march.source)  # a herd that stays in its region has only been nudged
        if not foul and not self.match.apply(march).over and self._sometimes(0.1):
            back, self._withdrawn = herd.at, march
            yield from self._reach((who, [(herd, pieces.spot(there))]))
            yield Beat(1)
            yield from self._reach((who, [(herd, back)]))
            yield Beat(2.5)
        elif (beyond or rule in ("after-roll", "not-now")) and self._plants(rule, odds):
            self._withdrawn = march
            yield from self._offend(Planted(rule, mover), [(herd, pieces.spot(there))])
        elif position.regions[there].owner != who and self._plants("not-yours", 0.03):
            barn = pieces.new(kind_of(position, who, "barn"))
            yield from self._offend(Planted("not-yours", who), [(barn, pieces.spot(there))])
            pieces.discard(barn)

    def _volley(self, before: Position, roll: do.CombatRoll) -> Iterator[Beat]:
        """With more dice than the box has, or now and then, they are thrown out of sight."""
        (own, theirs), misses = combat.sides(before), ("farmer", "blank")
        if own.dice + theirs.dice > _COMBAT_DICE or self._sometimes(0.03):
            yield Beat(2)
            return
        rest = self._random.choices(misses[bool(theirs.humans) :], k=own.dice)
        attack = ["gun"] * roll.guns + ["farmer"] * roll.farmers + rest
        defence = ["gun"] * roll.against + self._random.choices(misses, k=theirs.dice)
        defender = before.fight.defender or left_of(before.turn.player, self._players)
        yield from self._throw(before.turn.player, "attack", attack[: own.dice])
        yield from self._throw(defender, "defence", defence[: theirs.dice])
        yield Beat(0.8)

    def _throw(self, who: str, zone: str, faces: Sequence[str]) -> Iterator[Beat]:
        if old := self._dice.get(zone):
            yield from self._reach((who, [(die, OFF_TABLE) for die in old]))
            for die in old:
                self._pieces.discard(die)
        moves: list[tuple[Thing, Point]] = []
        for face in faces:
            spot = self._pieces.spot(zone, [at for _, at in moves])
            moves.append((self._pieces.new(f"{face} die"), spot))
        self._dice[zone] = [die for die, _ in moves]
        yield from self._reach((who, moves))

    def _lay(self, who: str) -> Iterator[Beat]:
        """Pieces are moved, turned over, taken off and brought, until the table is right."""
        pieces, wanted = self._pieces, self._wanted()
        while wanted != pieces.shown():
            thing, new = pieces.next_change(wanted)
            turned = new and pieces.lying.get(thing) == new[0]
            at = thing.at if turned else pieces.spot(new[0]) if new else OFF_TABLE
            for pose, beat in enumerate(self._reach((who, [(thing, at)]))):
                yield beat
                if new and pose == int(self.messy):  # under the hand
                    thing.kind = new[1]
            if new:
                pieces.lying[thing] = new[0]
            else:
                pieces.discard(thing)
            if wanted != pieces.shown() and self._sometimes(0.3):
                yield Beat(0.6)

    def _wanted(self) -> Counter[Holding]:
        held, fight = holdings(self.position), self.position.combat
        if fight and fight.rounds:  # the humans' token is changed only after the combat
            tokens = {(fight.region, f"humans {n}") for n in (1, 2, 3)}
            if (lying := tokens & self._pieces.shown().keys()) and (due := tokens & held.keys()):
                held.subtract(due)
                held.update(lying)
        held.subtract(self._skipped)
        return +held


def _unseen(position: Position, action: Action) -> bool:
    """A nuke that harms nobody leaves no trace on the map, and nor does the end of a scenario."""
    if isinstance(action, do.Nuke):
        region = position.regions[action.region]
        return mutation_of(position, region.owner).nuke_proof or not (region.herds or region.humans)
    return isinstance(action, do.Play) or position.task.kind == "last-spies"
