"""Combat. A throw counts once the herds show its damage; without one, the herds alone tell."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product

from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.actions import Action
from companion.engine.turns import turn_ended
from companion.games.farms_race.camera import dice, kinds
from companion.games.farms_race.camera.look import Look, Step
from companion.games.farms_race.camera.memory import Volley
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import combat
from companion.games.farms_race.rules.moves import check
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.position import FACE_DOWN, Position
from companion.games.farms_race.rules.sums import Side, hits, survivors
from vision.sighting import DICE_ZONE, Token

# Seconds for which herds must have lain so, where no dice explain them.
CLEARED = 0.3  # with the humans gone, where nothing hangs on it
DECIDED = 1.5  # with one side gone
UNDECIDED = 3.0
MISREAD = 5.0  # with dice that say otherwise

MAX_DOUBTS = 2  # dice of one throw
MOVED_ON = 2  # herds: one may be a misreading

CHANCES = "hack", "retaliate", "steal", "save"

Ending = tuple[Side, Side]


def moves(look: Look) -> Iterator[Step]:
    task = look.position.task
    match task.kind:
        case "declare" if _begun(look):
            yield look.step(do.Attack(task.who))
        case "flip":
            yield from _flips(look)
        case "fight":
            yield from _Fight(look).next()
        case "damage" if task.other != combat.NUKED:
            yield from _Fight(look).damage()
        case "save":
            hurt = kinds.piece(look.position, task.who, "injured")
            for place in sorted(set(combat.refuges(look.position, task.who))):
                for token in (*look.spare(place, hurt), *look.strays(place))[:1]:
                    yield look.step(do.Save(task.who, place), pieces=[token])
    if (fight := look.position.combat) is None:
        return
    if (look.lasted(fight.region) >= MISREAD or _Fight(look).over) and (action := closing(look)):
        yield look.step(action)


def reading(look: Look) -> Text | None:
    """What the dice ask of the players, until the herds show it."""
    if look.position.task.kind != "fight" or not look.memory.volleys:
        return None
    rolls = [*_rolls(look.position, look.memory.volleys[0])]
    if len(rolls) != 1:
        return None
    taken, hit, dealt = _damage(look.position, rolls[0])
    dealt += combat.sides(look.position)[1].humans - hit.humans
    return t("Damage: {a} to the attackers, and {b} to the defenders.", a=taken, b=dealt)


def closing(look: Look) -> Action | None:
    """The next step towards the end of what is over on the table, however it went."""
    position, task = look.position, look.position.task
    if position.combat and not _Fight(look).decided:
        return None
    match task.kind:
        case "declare":
            return do.Attack(task.who)
        case "flip":
            return next(flip for flip in map(do.Flip, (3, 2, 1)) if not check(position, flip))
        case "damage":
            return do.Damage(task.who, *combat.ways_to_take(position)[0])
        case "fight":
            return _Fight(look).nearest()
    return do.Pass(task.who) if task.kind in CHANCES else None


def _begun(look: Look) -> bool:
    place = look.position.fight.region
    flipped = look.spare(place, *kinds.HUMANS.values())
    return bool(look.memory.volleys or flipped or any(_Fight(look).outcome()))


def _flips(look: Look) -> Iterator[Step]:
    position, place = look.position, look.position.task.region
    numbers = {kind: n for n, kind in kinds.HUMANS.items() if n > 0}
    thrown = [len(volley.defence) for volley in look.memory.volleys[:1] if position.combat]
    rolled = [n - len(position.regions[place].herds) for n in thrown]
    shown = [numbers[token.kind] for token in look.spare(place, *numbers)]
    if known := [n for n in (*rolled, *shown) if n in numbers.values()]:
        yield look.step(do.Flip(known[0]))
    elif not any(t.sure and t.kind == kinds.HUMANS[FACE_DOWN] for t in look.patches[place].tokens):
        yield from (look.step(do.Flip(n), False) for n in numbers.values())


def _rolls(position: Position, volley: Volley) -> Iterator[do.CombatRoll]:
    """What it may show, the likeliest first. Nothing unless each side threw all its dice."""
    sides, both = combat.sides(position), (*volley.attack, *volley.defence)
    sure = [die.sure and die.kind in kinds.COMBAT_DICE for die in both]
    whole = (len(volley.attack), len(volley.defence)) == (sides[0].dice, sides[1].dice)
    if not whole or sure.count(False) > MAX_DOUBTS:
        return
    options = (
        [die.kind] if known else sorted(kinds.COMBAT_DICE, key=die.kind.__ne__)
        for die, known in zip(both, sure, strict=True)
    )
    for names in product(*options):
        faces = [kinds.COMBAT_DICE[name] for name in names]
        own, theirs = faces[: sides[0].dice], faces[sides[0].dice :]
        farmers = own.count("farmer") if sides[1].humans else 0
        yield do.CombatRoll(own.count("gun"), theirs.count("gun"), farmers)


def _damage(position: Position, roll: do.CombatRoll) -> tuple[int, Side, int]:
    defenders, most = combat.sides(position)[1], position.fight.most_damage
    armories = combat.armories(position)
    taken, hit, dealt = hits(defenders, armories, roll.guns, roll.farmers, roll.against)
    return taken if most is None else min(taken, most), hit, dealt


class _Fight:
    def __init__(self, look: Look) -> None:
        self.look, self.position = look, look.position
        self.place, self.sides = look.position.fight.region, combat.sides(look.position)
        self.owners = look.who, look.position.fight.defender
        self.fled = [self._fled(owner) for owner in self.owners]
        rolled = dice.thrown(look.memory, look.seen, DICE_ZONE)
        self.over = bool(rolled or turn_ended(look.seen, look.who) or self._marched_elsewhere())
        """Whatever the region shows."""
        found = look.found(self.place)
        self.left = [
            Side(*(found[kind] for kind in kinds.herd_kinds(self.position, owner)))
            for owner in self.owners
        ]
        if self.sides[1].humans and found.keys() & kinds.HUMANS.values():
            self.left[1] = self.left[1]._replace(humans=self.sides[1].humans)
        if self.over and all(side.dice for side in self.left):
            self.left[self._surest(0) >= self._surest(1)] = Side()
        self.decided = not all(side.dice for side in self.left)
        own = kinds.herd_kinds(self.position, look.who)
        others = (patch for place, patch in look.amiss.items() if place != self.place)
        self.marching = any(patch.missing[kind] for patch in others for kind in own)
        spoils = look.spare(self.place, kinds.TURMOIL, kinds.piece(self.position, look.who, "barn"))
        busy = self.decided and bool(self.marching or spoils)
        self.gone_on = len(look.memory.volleys) > 1 or self.over or busy

    def _marched_elsewhere(self) -> bool:
        """Whether the attacker has since moved herds that have nothing to do with this combat."""
        look, own = self.look, kinds.herd_kinds(self.position, self.look.who)
        since = [
            place
            for place in look.amiss
            if (then := look.oddity(place).position.combat) and then.region == self.place != place
        ]
        gone = sum(look.patches[place].missing[kind] for place in since for kind in own)
        come = {t for place in since for t in look.spare(place, *own) if t not in look.borders}
        return min(gone, len(come)) >= MOVED_ON

    def _surest(self, side: int) -> int:
        """How many of its pieces are in the region beyond doubt."""
        own = [*kinds.herd_kinds(self.position, self.owners[side])]
        own += kinds.HUMANS.values() if side and self.sides[1].humans else ()
        return sum(t.sure and t.kind in own for t in self.look.patches[self.place].tokens)

    def next(self) -> Iterator[Step]:
        look, volleys = self.look, self.look.memory.volleys
        rolls = [*_rolls(self.position, volleys[0])] if volleys else []
        for roll in rolls:
            taken, hit, dealt = _damage(self.position, roll)
            ways = survivors(hit, dealt)[: None if self.owners[1] else 1]
            ending = self._shown(product(survivors(self.sides[0], taken), ways))
            if ending and (
                len(rolls) == 1 or self.gone_on or self._plain(ending, roll == rolls[0])
            ):
                yield self._past_a_throw(look.step(roll))
                return
        if self._shown([self.sides]) and not volleys and self.position.fight.rounds:
            yield from self._retreats()
        yield from self._regenerations()
        yield from self.outcome()

    def damage(self) -> Iterator[Step]:
        task, ways = self.position.task, combat.ways_to_take(self.position)
        if task.other == combat.ATTACKERS:
            endings = product(ways, survivors(self.sides[1], self.position.tasks[1].n))
        else:
            endings = product(self.sides[:1], ways)
        if ending := self._shown(endings):
            yield self.look.step(do.Damage(task.who, *ending[task.other == combat.DEFENDERS]))

    def outcome(self) -> Iterator[Step]:
        """Who is left, where no throw that was seen explains it."""
        look, (attackers, defenders) = self.look, self.sides
        legible = any(any(_rolls(self.position, volley)) for volley in look.memory.volleys)
        awaited = legible and not any(self.fled)
        cleared = (
            not self.owners[1] and not self.left[1].dice and self.position.task.kind == "fight"
        )
        decided = CLEARED if cleared else DECIDED
        patience = MISREAD if awaited else decided if self.decided else UNDECIDED
        if not self.gone_on and look.lasted(self.place) < patience:
            return
        humans = self._humans_left()
        theirs = [side._replace(humans=humans) for side in _worn(defenders._replace(humans=0))]
        ending = self._shown(product(_worn(attackers), theirs))
        left = any(self.fled) and self.position.task.kind == "fight"
        unseen = left and (look.memory.volleys or not self.position.fight.rounds)
        if ending and (ending != self.sides or len(look.memory.volleys) > 1 or unseen):
            outcome = do.Outcome(ending[0][:2], ending[1][:2], max(0, humans))
            yield self._past_a_throw(look.step(outcome))

    def nearest(self) -> do.Outcome:
        """The possible one that is most like what is left in the region."""

        def likest(side: Side, left: Side) -> Side:
            ways = (way for way in _worn(side) if bool(way.dice) == bool(left.dice))
            return min(ways, key=lambda way: (abs(way.dice - left.dice), abs(way.life - left.life)))

        own, theirs = (
            likest(side, left) if side.dice else side
            for side, left in zip(self.sides, self.left, strict=True)
        )
        return do.Outcome(own[:2], theirs[:2], theirs.humans)

    def _humans_left(self) -> int:
        """Their token is changed only after a retreat, but their dice count them."""
        look, humans = self.look, self.sides[1].humans
        patch, names = look.patches[self.place], kinds.HUMANS.values()
        if not any(t.sure and t.kind in names for t in patch.tokens) and not any(
            kind in names for kind in patch.guessed.values()
        ):
            return 0
        herds = self.sides[1].dice - humans
        thrown = [max(1, len(volley.defence) - herds) for volley in look.memory.volleys[1:2]]
        shown = [n for n, kind in kinds.HUMANS.items() if n > 0 and look.spare(self.place, kind)]
        return min([humans, *thrown, *shown])

    def _past_a_throw(self, step: Step) -> Step:
        return replace(step, memory=replace(step.memory, volleys=step.memory.volleys[1:]))

    def _plain(self, ending: Ending, likeliest: bool) -> bool:
        """Whether the table shows it for good, and so settles a doubtful throw."""
        herds = any(a[:2] != b[:2] for a, b in zip(ending, self.sides, strict=True))
        lasted = herds and (likeliest or self.look.lasted(self.place) >= UNDECIDED)
        return lasted or not ending[1].dice or any(self.fled)

    def _fled(self, owner: str | None) -> list[tuple[str, Token]]:
        """The herds that have come to regions nearby, and where each is."""
        look = self.look
        if not owner or not self.sides[owner != look.who].dice:
            return []
        sides, refuges = (
            kinds.herd_kinds(self.position, owner),
            combat.refuges(self.position, owner),
        )
        inside = (t for t in look.patches[self.place].tokens if len(look.borders.get(t, "")) < 2)
        stays = any(t.sure and t.kind in sides for t in inside)
        if stays and mutation_of(self.position, owner).saves_the_fallen:
            return []
        fled = {
            token: place
            for place in sorted(self.position.map.neighbours(self.place), key=refuges.__contains__)
            for token in (
                *look.spare(place, *sides),
                *(look.strays(place) if place in refuges else ()),
            )
            if token not in look.patches[self.place].tokens or not stays
        }
        return [(place, token) for token, place in fled.items()]

    def _shown(self, endings: Iterable[Ending]) -> Ending | None:
        """The first that the table shows, counting the herds that have left."""
        endings, fled = list(endings), [[token for _, token in side] for side in self.fled]
        saved = [
            [] if mutation_of(self.position, owner).saves_the_fallen else tokens
            for owner, tokens in zip(self.owners, fled, strict=True)
        ]
        sure = [token for side in saved for token in side if token.sure]
        for more in ([*fled[0], *fled[1]], sure, *([fled[1]] if self.marching else [])):
            for ending in endings:
                if any(self._shows(way, more) for way in self._healed(ending)):
                    return ending
        return None

    def _healed(self, ending: Ending) -> Iterator[Ending]:
        """Regenerative's herds need not be turned over just to be turned back."""
        yield ending
        over = any(self.fled) or not (ending[0].dice and ending[1].dice)
        if over and (self.gone_on or self.look.lasted(self.place) >= DECIDED):
            for index, owner in enumerate(self.owners):
                if owner and not combat.check_regenerate(self.position, do.Regenerate(owner)):
                    yield _whole(ending, index)

    def _shows(self, ending: Ending, more: list[Token]) -> bool:
        look, position = self.look, self.position
        wanted: Counter[str] = Counter()
        among = [kind for owner in self.owners for kind in kinds.herd_kinds(position, owner)]
        for owner, side in zip(self.owners, ending, strict=True):
            wanted += kinds.herds(position, owner, side.healthy, side.injured)
        if self.sides[1].humans:
            among += kinds.HUMANS.values()
            tokens = look.patches[self.place].tokens
            lying = [
                token.kind for token in tokens if token.sure and token.kind in kinds.HUMANS.values()
            ]
            if ending[1].humans or (lying and ending[1].dice):
                wanted[lying[0] if lying else kinds.HUMANS[FACE_DOWN]] = 1
        return look.shows(self.place, wanted, among, more)

    def _regenerations(self) -> Iterator[Step]:
        for index, owner in enumerate(self.owners):
            healed = _whole(self.sides, index)
            turned = self.look.spare(self.place, kinds.piece(self.position, owner, "herd"))
            if owner and turned and healed != self.sides and self._shows(healed, []):
                yield self.look.step(do.Regenerate(owner))

    def _retreats(self) -> Iterator[Step]:
        look = self.look
        for owner, side, fled in zip(self.owners, self.sides, self.fled, strict=True):
            healthy = kinds.piece(self.position, owner, "herd")
            sides, gone = kinds.herd_kinds(self.position, owner), {token for _, token in fled}
            inside = (token for token in look.patches[self.place].tokens if token not in gone)
            stays = any(token.sure and token.kind in sides for token in inside)
            if owner and fled and len(fled) == side.healthy + side.injured and not stays:
                order = sorted(
                    fled, key=lambda pair: (pair[1].kind != healthy) * 2 - (not pair[1].sure)
                )
                to = tuple(place for place, _ in order)
                to = to if len(set(to)) > 1 else to[:1]
                yield look.step(do.Retreat(owner, to), pieces=[token for _, token in fled])


def _worn(side: Side) -> list[Side]:
    return [way for damage in range(side.life + 1) for way in survivors(side, damage)]


def _whole(ending: Ending, index: int) -> Ending:
    side = Side(ending[index].healthy + ending[index].injured, 0, ending[index].humans)
    return (ending[0], side) if index else (side, ending[1])
