"""Simulated players of Ovni. They tap in abilities, force fields, missions and each turn's end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import get_args

from msgspec.structs import replace

from companion.engine.actions import Action, as_json
from companion.engine.match import Match, played
from companion.games.ovni.rules import actions as do
from companion.games.ovni.rules.holdings import COUNTERS
from companion.games.ovni.rules.pieces import ALIENS, DUMMY, HUMANS
from companion.games.ovni.rules.position import Phase, Position, Token
from companion.games.ovni.simulator.art import piece
from companion.games.ovni.simulator.players import DEED_FOULS, Players
from companion.games.ovni.simulator.table import LINKS, Lot, Tabletop
from companion.play.questions import Question, first_foul
from companion.simulator.scene import HEIGHT, WIDTH, Thing
from companion.simulator.script import OFF_TABLE, Beat, Planted, Progress, Script

_SLIPS = ("three-in-a-row", "area-full", "six-spent", "not-on-the-cards")
_FORGOTTEN = ("unmapped", "unbuilt", "unrefilled")
FOULS = (*_SLIPS, "early-command", *DEED_FOULS, "late-flight", *_FORGOTTEN)

# In seconds.
_THINK = 2.5  # after the cards are out, the commands are shown, the aliens taken, or a turn ended
_NOTICED = 4.0  # for which a foul is left on the table

_TAPPED = ("abilities", "nearer", "force-field", "missions")


class OvniScript(Script):
    """Messy players move several things at once, fidget, take moves back, and tap late."""

    shoulders = ((-60, 0), (WIDTH + 60, 0), (WIDTH + 60, HEIGHT), (-60, HEIGHT))

    def __init__(
        self,
        players: tuple[str, ...] = ("Red", "Blue", "Green"),
        seed: int = 1,
        messy: bool = False,
        fouls: Sequence[str] = ("no-majority", "unmapped"),
    ) -> None:
        box = {"links": LINKS, "all_links": True} if seed % 2 else {}
        header = {"game": "ovni", "players": players, "options": {"box": box}}
        super().__init__(header, seed, messy, fouls)
        chance = self._random
        self._mind = Players(chance)
        cities, track = chance.sample([*HUMANS] * 2, 12), chance.sample([*HUMANS], 6)
        self._did(do.LayOut(tuple(cities), tuple(track)))
        self._in_hand = {colour for colour in self._position.held if self._sometimes(0.3)}
        self.table = Tabletop(self._position, chance, self._in_hand)
        self.scene = self.table.scene
        self._slack: tuple[Planted, Counter[Lot]] | None = None
        """Something forgotten, and what it adds to the table and leaves off it."""

    @property
    def _position(self) -> Position:
        position: Position = self.match.position
        return position

    @property
    def moves_shown(self) -> int:
        phases = [(match.position.phase, self.progress(match)) for match in self.history]
        return sum(
            before == after if phase == "act" else phase not in _TAPPED
            for (phase, before), (_, after) in pairwise(phases)
        )

    def box(self) -> list[Thing]:
        planets = self.table.planets.values()
        kinds = [f"{kind} {p}" for p in planets for kind in ("ufo", "mapping", "back") * 5]
        kinds += [f"human {kind}" for kind in HUMANS] * 3
        kinds += [f"alien {kind}" for kind in ALIENS] * 8
        return [piece(kind, OFF_TABLE, 0) for kind in kinds]

    def progress(self, match: Match) -> Progress:
        position = match.position
        now, phase = position.round, get_args(Phase).index(position.phase)
        return now.number, now.stage == "actions", phase, now.awarded, -len(position.queue)

    def answer(self, question: Question, match: Match) -> int:
        """Players go by what a turn came to, in whatever order the referee puts its deeds."""
        answers, now = question.rows[0].answers, self.progress(match)
        if match.position.phase == "act":
            truth = next((m for m in self.history if self.progress(m) > now), self.match)
            off = _apart(match.position, truth.position)
            for pick, answer in enumerate(answers):
                if answer.actions and first_foul(match, answer.actions) is None:
                    after = reduce(Match.apply, answer.actions, match)
                    left, ended = _apart(after.position, truth.position), self.progress(after) > now
                    if (not left and self.progress(truth) > now) if ended else left < off:
                        return pick
        steps = zip(self.history, self.actions, strict=False)
        made = [(action,) for at, action in steps if self.progress(at) == now]
        said = (
            pick for pick, answer in enumerate(answers) if (*map(played, answer.actions),) in made
        )
        true = next(said, None) if match.position.phase != "act" else None
        return super().answer(question, match) if true is None else true

    def _upshot(self, match: Match) -> object:
        now = match.position.round
        areas = [sorted(map(str, area)) for area in now.areas]
        return self.progress(match), match.position.held, replace(now, areas=()), areas

    def play(self) -> Iterator[Beat]:
        yield Beat(_THINK, progress=self.progress(self.match))
        while not self.match.over:
            position = self._position
            if position.phase in _TAPPED:
                yield from self._tap(self._mind.choice(position), 0.5)
                yield from self._lay(position.mover)
            elif position.phase == "act":
                yield from self._turn()
            elif position.phase == "show":
                yield from self._show()
            else:
                yield from self._recruit()

    def _recruit(self) -> Iterator[Beat]:
        """A card, a command or some aliens, or at times several of them at once."""
        before = self._position
        yield from self._fidget(self.table.loose)
        yield from self._slip()
        while True:
            self._did(self._mind.choice(self._position))
            if self._position.phase != before.phase or not self._sometimes(0.15):
                break
        self._forget(before)
        yield from self._lay(before.mover)
        yield from self._pause()
        if self._position.phase != before.phase:
            yield Beat(_THINK)

    def _show(self) -> Iterator[Beat]:
        before = self._position
        while self._position.phase == "show":
            who = self._position.mover
            self._did(self._mind.choice(self._position))
            if self._position.phase != "show" or not self._sometimes(0.8):
                yield from self._lay(who, before.in_round(areas=self._position.round.areas))
                yield from self._pause()
        yield Beat(_THINK)
        self._forget(before)
        yield from self._lay(before.mover)
        yield Beat(_THINK if self._position.phase not in ("recruit", "energy") else 1)

    def _slip(self) -> Iterator[Beat]:
        position, who = self._position, self._position.mover
        if self._slack or position.phase not in ("command", "recruit"):
            return
        for rule in (rule for rule in _SLIPS if rule in self._fouls):
            if (wrong := self._mind.slip(position, rule)) and self._plants(rule, 0.4):
                culprit = position.queue[0] if rule == "six-spent" else who
                yield from self._foul(Planted(rule, culprit), wrong)
                return
        early, areas = position.queue[-1], position.round.areas
        visible = early not in (*self._in_hand, who, DUMMY, *position.queue[:2])
        room = position.phase == "command" and not areas[0]
        if room and visible and self._plants("early-command", 0.5):
            wrong = position.in_round(areas=((Token(early, False, None),), *areas[1:]))
            yield from self._foul(Planted("turn", early), wrong)

    def _turn(self) -> Iterator[Beat]:
        before, who = self._position, self._position.mover
        yield from self._offence()
        deeds = self._mind.turn(before)
        if deeds and self._sometimes(0.15):
            yield from self._lay(who, self.match.apply(self._mind.turn(before)[0]).position)
            yield Beat(self._random.uniform(0.6, 2.5))
            yield from self._lay(who)
        if self._slack and not _spares(deeds, self._slack[0]):
            self._slack = None
            yield from self._lay(who)
        for deed in deeds:
            last = self._position
            self._did(deed)
            self._forget(last)
            if not self._sometimes(0.3):
                yield from self._lay(who)
                yield Beat(0.6)
                yield from self._fidget(self.table.loose)
        yield from self._lay(who)
        yield from self._onto_a_border(who)
        yield Beat(self._random.choice((0.1, 0.6)))
        last = self._position
        yield from self._end(who)
        self._forget(last)
        yield from self._lay(who)

    def _end(self, who: str) -> Iterator[Beat]:
        end = do.EndTurn(who)
        if self._slack is None or self._slack[0].player not in (who, ""):
            yield from self._tap(end, _THINK)
            return
        self.planted, self._slack = self._slack[0], None
        yield Beat(0, tap=as_json(end))
        yield Beat(_NOTICED, foul=self.planted)
        yield from self._lay(who)
        self._did(end)
        yield Beat(_THINK, progress=self.progress(self.match))
        self.planted = None

    def _offence(self) -> Iterator[Beat]:
        position, who = self._position, self._position.mover
        if self._slack:
            return
        for foul in (foul for foul in DEED_FOULS if foul in self._fouls):
            if (found := self._mind.offence(position, foul)) and self._plants(foul, 0.5):
                yield from self._foul(Planted(found[0], who), found[1], do.EndTurn(who))
        done = position.round.order[0]
        wrong = self._mind.extra_flight(position, done) if done != who else None
        if wrong and self._plants("late-flight"):
            yield from self._foul(Planted("turn", done), wrong)

    def _foul(self, planted: Planted, wrong: Position, tap: Action | None = None) -> Iterator[Beat]:
        """It is left for the referee to call, at the tap if not before, and is then taken back."""
        self.planted, who = planted, self._position.mover
        yield from self._lay(who, wrong, areas=self._position.phase == "command")
        yield Beat(_NOTICED, foul=planted, tap=as_json(tap) if tap else None)
        yield from self._lay(who)
        yield Beat(1)
        self.planted = None

    def _forget(self, before: Position) -> None:
        """What has just happened may leave a chore undone, until its owner next ends a turn."""
        position = self._position
        new = self.table.lots(position) - self.table.lots(before)
        for lot in new if not self._slack else ():
            (place, which), kind = lot
            slack, rule, who = Counter({lot: -1}), "", which
            if kind.startswith("mapping") and position.phase == "act":
                rule, who = "unmapped", position.mover
            elif place == "platform" and which != DUMMY and before.phase != "act":
                rule, slack[("reserve", which), kind] = "unbuilt", 1
            elif place == "city" and kind.startswith("human") and position.phase == "deal":
                rule, who, slack[("track", 0), kind] = "unrefilled", "", 1
            if rule and position.round.number and self._plants(rule, 0.4):
                self._slack = Planted(rule, who), slack
                return

    def _onto_a_border(self, who: str) -> Iterator[Beat]:
        thing = self._random.choice(self.table.loose)
        if self._sometimes(0.5) and (at := self.table.edge(thing)):
            yield from self._reach((who, [(thing, at)]))

    def _tap(self, action: Action, seconds: float) -> Iterator[Beat]:
        self._did(action)
        yield Beat(seconds, tap=as_json(action), progress=self.progress(self.match))

    def _lay(
        self, who: str, position: Position | None = None, areas: bool = False
    ) -> Iterator[Beat]:
        """A hand makes the table show the true game, or this position."""
        lots = self.table.lots(position or self._position, areas)
        lots.update(self._slack[1] if self._slack else ())
        if moves := self.table.moves_to(+lots):
            yield from self._reach((who, moves))


def _spares(deeds: list[Action], forgotten: Planted) -> bool:
    """Whether a turn can be played without noticing what was forgotten."""
    needs = {"unbuilt": do.Launch, "unrefilled": do.Abduct}.get(forgotten.rule, ())
    return not any(isinstance(deed, needs) for deed in deeds)


def _apart(a: Position, b: Position) -> int:
    """By how many pieces two positions differ."""
    pairs = ((a.held[colour], b.held[colour]) for colour in a.held)
    return sum(abs(x.count(c) - y.count(c)) for x, y in pairs for c in COUNTERS)
