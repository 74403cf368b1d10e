"""What simulated players of Ovni choose to do, within the rules and against them."""

import random
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement

from companion.engine.actions import Action
from companion.games.ovni.rules import actions as do
from companion.games.ovni.rules.holdings import Mission
from companion.games.ovni.rules.moves import RULES, apply, check
from companion.games.ovni.rules.pieces import ABILITIES, ALIENS, CITIES, COMMANDS, DUMMY, Alien
from companion.games.ovni.rules.position import Position
from companion.games.ovni.rules.recruiting import commands_left, next_hidden

# Each foul of the action phase: its rule, the groups that act rightly first, and the one at fault.
_OFFENCES: dict[str, tuple[str, tuple[Alien, ...], Alien]] = {
    "far-flight": ("too-weak", ("pilot",) * 7, "pilot"),
    "more-abductions": ("too-weak", ("abductor",) * 4, "abductor"),
    "more-attacks": ("too-weak", (), "military"),
    "no-majority": ("no-majority", (), "abductor"),
    "platform-empty": ("platform-empty", (), "builder"),
    "third-group": ("too-many-groups", ("builder", "pilot"), "abductor"),
    "out-of-reach": ("out-of-reach", (), "military"),
    "last-of-a-kind": ("last-of-a-kind", (), "military"),
    "force-field": ("force-field", (), "military"),
}
DEED_FOULS = tuple(_OFFENCES)


class Players:
    def __init__(self, chance: random.Random) -> None:
        self._random = chance
        self._weights = chance.sample((3, 1, 1, 1), 4)
        """One kind of alien is the commonest, which keeps the game short."""
        self._hidden: dict[tuple[int, int], int] = {}

    def choice(self, position: Position) -> Action:
        """The next move, in any phase but that of actions."""
        if position.phase == "show":
            return do.Show(self._hidden.pop(next_hidden(position)))
        move = self._pick(position, self._options(position))
        assert move is not None, "there is always a legal move"
        if isinstance(move, do.Command) and not move.value:
            index = do.LETTERS.index(move.area)
            value = self._random.choice(self._hand(position))
            self._hidden[index, len(position.round.areas[index])] = value
        return move

    def turn(self, position: Position) -> list[Action]:
        deeds: list[Action] = []
        for group in self._random.sample([*ALIENS], len(ALIENS)):
            for _ in range(self._random.randint(1, 4)):
                if deed := self._pick(position, _deeds(position, position.mover, group)):
                    deeds.append(deed)
                    position = apply(position, deed)
        return deeds

    def offence(self, position: Position, foul: str) -> tuple[str, Position] | None:
        """The rule that is broken, and the table after it, if this is a time to break it."""
        who, start = position.mover, position
        rule, before, last = _OFFENCES[foul]
        for group in before:
            if deed := self._pick(position, _plain(start, position, _deeds(position, who, group))):
                position = apply(position, deed)
        deeds = _plain(start, position, _deeds(position, who, last))
        match self._pick(position, deeds, rule):
            case do.Launch(_, city):
                reserve = position.held[who].reserve
                return (rule, position.plus(who, f"ufos.{city}")) if reserve else None
            case None:
                return None
            case deed:
                return rule, apply(position, deed)

    def slip(self, position: Position, rule: str) -> Position | None:
        """The table after a command or a pick that breaks this rule, if there is one."""
        move = self._pick(position, self._options(position, honest=False), rule)
        return RULES[type(move)].apply(position, move) if move else None

    def extra_flight(self, position: Position, player: str) -> Position | None:
        starts = [*position.held[player].ufos]
        if not starts:
            return None
        start = self._random.choice(starts)
        end = self._random.choice([city for city in CITIES if city != start])
        return position.plus(player, f"ufos.{start}", -1).plus(player, f"ufos.{end}")

    def _pick(self, position: Position, moves: Iterable[Action], rule: str = "") -> Action | None:
        """One that is legal, or else that breaks this rule."""
        moves = [*moves]
        for move in self._random.sample(moves, len(moves)):
            foul = check(position, move)
            if (foul.rule.partition(".")[2] if foul else "") == rule:
                return move
        return None

    def _hand(self, position: Position) -> list[int]:
        colour, areas = position.queue[0], position.round.areas
        laid = [
            self._hidden[index, n]
            for index, area in enumerate(areas)
            for n, token in enumerate(area)
            if token.colour == colour and not token.face_up
        ]
        return [value for value in commands_left(position, colour) if value not in laid]

    def _options(self, position: Position, honest: bool = True) -> Iterator[Action]:
        who, chance, dummy = position.mover, self._random, position.queue[0] == DUMMY
        trios = [*combinations_with_replacement(ALIENS, 3)]
        match position.phase:
            case "abilities":
                for _ in range(20):
                    yield do.Abilities(who, tuple(chance.sample([*ABILITIES], 2)))
            case "aliens":
                sets = (*combinations_with_replacement(ALIENS, 2), *trios)
                first = who == position.players[0]  # so that the first to act always can
                yield from (do.StartingAliens(who, s) for s in sets if "pilot" in s or not first)
            case "nearer":
                yield do.Nearer(*sorted(position.queue))
            case "deal":
                yield do.Deal(tuple(sorted(chance.choices([*ALIENS], self._weights, k=3))))
            case "command":
                values = self._hand(position) if honest else COMMANDS
                for letter, area in zip(do.LETTERS, position.round.areas, strict=False):
                    keen = 4 if area and area[-1].colour == position.queue[0] else 1
                    faces = (None,) * len(values) + (*values,)
                    yield from (do.Command(who, letter, v, None, dummy) for v in faces * keen)
            case "recruit":
                stock = position.stock
                full = [trio for trio in trios if all(trio.count(k) <= stock[k] for k in trio)]
                some = [trio for trio in trios if any(stock[kind] for kind in trio)]
                picks = [do.Recruit(who, trio) for trio in (some if honest else full)]
                legal = any(check(position, pick) is None for pick in picks)
                yield from picks if legal or not honest else (do.Recruit(who, t) for t in trios)
            case "energy" if not dummy:
                yield from (do.Energy(who, 1, kind) for kind in ALIENS if position.stock[kind])
                yield from [do.Energy(who, 2)] * 3
            case "energy" | "dummy-start":
                yield from (do.DummyAlien(who, kind) for kind in ALIENS)
            case "force-field":
                yield do.ForceField(who, chance.random() < 0.5)
            case "missions":
                yield do.ShowMission(who)
                yield do.ShowMission(who, Mission(done=chance.random() < 0.5))


def _deeds(position: Position, who: str, group: Alien) -> Iterator[Action]:
    own, box = position.held[who].ufos, position.box
    if group == "pilot":
        for start in own:
            paths = box.paths_from(start).items()
            yield from (do.Fly(who, p) for end, p in paths for _ in range(3 if end in own else 1))
    elif group == "abductor":
        for city in position.humans:
            yield from [do.Abduct(who, city)] * 4
            if position.has(who, "swap-humans"):
                others = (n for n in position.humans if abs(n - city) in (1, 4))
                yield from (do.Abduct(who, city, swap=other) for other in others)
    elif group == "builder":
        yield from (do.Launch(who, city) for city in CITIES)
    else:
        for target, held in position.held.items():
            yield from (do.Capture(who, target, kind) for kind in held.aliens)
            yield from (do.Destroy(who, target, city) for city in held.ufos)


def _plain(start: Position, now: Position, deeds: Iterable[Action]) -> Iterator[Action]:
    """Those that leave a trace of their own: one flight cannot pass for part of another."""
    before, after = (position.held[now.mover].ufos for position in (start, now))
    for deed in deeds:
        if isinstance(deed, do.Fly):
            gained = [after.get(city, 0) - before.get(city, 0) for city in deed.path]
            if len(gained) > 2 or gained[0] > 0 or gained[-1] < 0:
                continue
        if not getattr(deed, "swap", None):
            yield deed
