"""UFO Farmer under the camera: which actions would explain the table that is seen."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from typing import TypeAlias

from msgspec.structs import replace

from basics.text import Text, t, tn
from basics.typed import fold
from companion.rules.senses import Candidate, Eyes
from companion.rules.ufo_farmer.actions import Capture, Cover, Keep, Reveal
from companion.rules.ufo_farmer.checks import check
from companion.rules.ufo_farmer.memory import UNDER, Memory, Spot, apart, locate
from companion.rules.ufo_farmer.pieces import (
    ANIMALS,
    NAMES,
    REVEALED,
    Animal,
    prizes,
    starting_animals,
)
from companion.rules.ufo_farmer.position import Position
from vision.sighting import Sighting, Token

FIELD = "field"

_Candidates: TypeAlias = Iterator[Candidate[Memory]]
_KINDS: dict[str, Text] = {**{str(kind): name for kind, name in NAMES.items()}, "ship": t("ship")}
_SPECIES: dict[str, Animal] = {animal: animal for animal in ANIMALS}


class UfoEyes(Eyes[Position, Memory]):
    kinds = _KINDS
    blank = Memory()

    def zones(self, players: tuple[str, ...]) -> dict[str, Text]:
        zones = {FIELD: t("The field, where the animals lie")}
        for player in players:
            zones[fold(player)] = t("In front of {name}, where the ships wait", name=player)
            zones[_base(player)] = t("The base of {name}", name=player)
        return zones

    def propose(self, position: Position, memory: Memory, seen: Sighting) -> _Candidates:
        look = _Look(position, _this_round(position, memory), seen)
        if FIELD not in seen.hidden:
            yield from look.covers()
            yield from look.captures()
        for player in position.players:
            if not seen.hidden & {fold(player), _base(player)}:
                yield from look.reveals(player)
                yield from look.keeps(player)

    def difference(self, position: Position, seen: Sighting) -> Text | None:
        look = _Look(position, self.blank, seen)
        ships, due = len(look.ships(FIELD)), len(position.ships_on_table)
        if FIELD not in seen.hidden and ships != due:
            return tn(
                "I see {n} ship on the field, where I expect {due}.",
                "I see {n} ships on the field, where I expect {due}.",
                ships,
                due=due,
            )
        for player in position.players:
            differs = look.herd(_base(player)) != Counter(position.bases[player])
            if differs and _base(player) not in seen.hidden:
                return t("The base of {name} does not hold what I expect.", name=player)
        return None

    def remember(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        memory = _this_round(position, memory)
        look = _Look(position, memory, seen)
        shown = dict(memory.shown)
        for player in position.players:
            animals = look.animals(fold(player))
            if position.phase in ("reveal", "keep") and len(animals) == REVEALED:
                shown |= {player: _kinds(animals)} if all(a.sure for a in animals) else {}
        memory = replace(memory, shown=shown)
        if FIELD in seen.hidden:
            return memory
        if position.phase == "reveal":
            first_look = {position.awaited[1]: _kinds(look.animals(FIELD))}
            memory = replace(memory, face_up=first_look | memory.face_up)
        spots = {n: spot for n, spot in memory.spots.items() if n in look.gone} | look.found
        if len(look.gone) == len(look.new):  # they were moved about on the field
            moved = zip(look.gone, look.new, strict=True)
            spots |= {n: Spot(ship, certain=len(look.new) == 1) for n, ship in moved}
        covered = {a for ship in look.ships(FIELD) for a in look.vanished_under(ship)}
        return replace(memory, spots=spots, animals=(*look.animals(FIELD), *covered))


class _Look:
    """One picture beside one position."""

    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        self.position, self.memory, self.seen = position, memory, seen
        self.found, self.new = locate(position.ships_on_table, memory.spots, self.ships(FIELD))
        self.gone = [number for number in position.ships_on_table if number not in self.found]

    def ships(self, zone: str) -> list[Token]:
        return [s for s in self.seen.tokens if s.zone == zone and s.kind == "ship"]

    def animals(self, zone: str) -> list[Token]:
        return [a for a in self.seen.tokens if a.zone == zone and a.kind in _SPECIES]

    def herd(self, zone: str) -> Counter[Animal]:
        return Counter(_kinds(self.animals(zone)))

    def vanished_under(self, ship: Token) -> list[Token]:
        return [
            animal
            for animal in self.memory.animals
            if apart(ship, animal) <= UNDER
            and not any(apart(animal, other) <= 0.5 for other in self.animals(FIELD))
        ]

    def covers(self) -> _Candidates:
        position, memory = self.position, self.memory
        if position.phase in ("reveal", "keep") or not position.free_ships:
            return  # lifted ships are put down anywhere
        number = position.free_ships[0]
        for player in self._movers(-1):
            if self.new:
                ship = self.new[0]
                spots = memory.spots | self.found | {number: Spot(ship)}
                cover = Cover(player, number, self._covered_by(ship))
                yield Candidate(cover, replace(memory, spots=spots), ship.sure)
            elif len(position.ships) == position.fleet - 1 and self._movers(+1) and not self.gone:
                yield Candidate(Cover(player, number), memory)  # placed and captured unseen

    def captures(self) -> _Candidates:
        takers = self._movers(+1)
        for player in takers if self.gone else ():
            number, spots = self.gone[0], self.memory.spots
            certain = number in spots and spots[number].certain
            certain &= len(self.gone) == 1 and not self.new
            if not certain:  # the others may have been this one
                doubted = {n: Spot(spots[n].token, False) for n in self.gone if n in spots}
                spots = spots | doubted
            capture = Capture(player, number, unsure=not certain)
            sure = all(ship.sure for ship in self.ships(fold(player)))
            yield Candidate(capture, replace(self.memory, spots=spots), sure)

    def reveals(self, player: str) -> _Candidates:
        position, animals = self.position, self.animals(fold(player))
        if position.phase == "capture" and len(animals) >= REVEALED:
            if position.turns[player].captured >= REVEALED and not self.gone:
                yield Candidate(Reveal(player, _kinds(animals)[:REVEALED]), self.memory)
        elif position.awaited != ("reveal", player):
            return  # lifting early harms nobody once every ship is captured
        elif len(animals) == REVEALED and not all(animal.sure for animal in animals):
            yield from self._doubtful_reveals(player, animals)
        elif len(animals) == REVEALED:
            yield self._reveal(player, _kinds(animals))
        elif player in self.memory.shown:
            yield self._reveal(player, self.memory.shown[player])
        elif len(animals) == position.ships_each:
            for three in sorted(set(combinations(_kinds(animals), REVEALED))):
                yield replace(self._reveal(player, three), sure=False)
        elif not animals and self._moved_on(player):
            yield from self._missed_reveals(player)

    def keeps(self, player: str) -> _Candidates:
        position, turn = self.position, self.position.turns[player]
        base, had = self.herd(_base(player)), Counter(position.bases[player])
        if had - base:
            return  # a prize is out of sight, so the rest may be misread too
        keep = Keep(player, tuple(sorted((base - had).elements())))
        sure = all(animal.sure for animal in self.animals(_base(player)))
        if position.awaited == ("keep", player):
            too_few = len(keep.animals) < len(prizes(turn.revealed)[0])
            cleared = not self.animals(fold(player))
            if cleared and (not too_few or self._all_put_down()):
                yield Candidate(keep, self.memory, sure or check(position, keep) is None)
        elif keep.animals and (turn.kept is not None or position.phase in ("cover", "capture")):
            yield Candidate(keep, self.memory, sure)

    def _movers(self, sign: int) -> list[str]:
        """Who has more ships (+1) or fewer (-1) in front of them than the position says."""
        position, movers, unseen = self.position, [], []
        for player, turn in position.turns.items():
            due = position.ships_each - turn.covered + turn.captured
            if fold(player) in self.seen.hidden:
                unseen.append(player)
            elif (len(self.ships(fold(player))) - due) * sign > 0:
                movers.append(player)
        on_turn = [position.awaited[1]]
        only_suspect = not movers and unseen == on_turn and sign < 0 and not self.gone
        return on_turn if only_suspect else movers

    def _covered_by(self, ship: Token) -> Animal | None:
        under = self.vanished_under(ship)
        if len(under) != 1 or not under[0].sure:
            return None
        animal = _SPECIES[under[0].kind]
        return animal if self.position.uncovered(animal) > 0 else None

    def _reveal(self, player: str, animals: tuple[Animal, ...]) -> Candidate[Memory]:
        """If the camera's own readings disagree, it doubts itself and accuses nobody."""
        if check(self.position, Reveal(player, animals)) is None:
            return Candidate(Reveal(player, animals), self.memory)
        moved_on = len(self.animals(fold(player))) < REVEALED
        return Candidate(Reveal(player, animals, unwatched=True), self.memory, sure=moved_on)

    def _doubtful_reveals(self, player: str, animals: list[Token]) -> _Candidates:
        readings = product(*[_kinds([a]) if a.sure else ANIMALS for a in animals])
        possible = [
            three
            for three in sorted({tuple(sorted(reading)) for reading in readings})
            if check(self.position, Reveal(player, three)) is None
        ]
        for three in possible:
            yield Candidate(Reveal(player, three), self.memory, possible == [_kinds(animals)])

    def _missed_reveals(self, player: str) -> _Candidates:
        """From what the ships covered, or else from the prize and what came back to the field."""
        position, prize = self.position, self._prize(player)
        haul = position.known_under(player)
        if haul.total() < position.ships_each and player in self.memory.face_up:
            haul = prize + (self.herd(FIELD) - Counter(self.memory.face_up[player]))
        if haul.total() == position.ships_each and FIELD not in self.seen.hidden:
            threes = sorted(set(combinations(sorted(haul.elements()), REVEALED)))
            earning = [three for three in threes if (*sorted(prize.elements()),) in prizes(three)]
            # Which fourth animal went back unseen changes nothing, if the prize was fairly won.
            for three in earning[:1] or threes:
                yield self._reveal(player, three)

    def _prize(self, player: str) -> Counter[Animal]:
        return self.herd(_base(player)) - Counter(self.position.bases[player])

    def _all_put_down(self) -> bool:
        """Whether no animal is in a hand: each is in sight or under a ship."""
        position = self.position
        under = sum(turn.captured for turn in position.turns.values() if not turn.revealed)
        in_sight = sum(token.kind in _SPECIES for token in self.seen.tokens)
        in_play = starting_animals(len(position.players)).total()
        return not self.seen.hidden and in_sight + under + len(self.ships(FIELD)) >= in_play

    def _moved_on(self, player: str) -> bool:
        """Whether the player's reveal has evidently come and gone between two pictures."""
        off_field = sum(self.herd(_base(p)).total() for p in self.position.players)
        in_play = starting_animals(len(self.position.players)).total()
        all_back = len(self.animals(FIELD)) + len(self.ships(FIELD)) + off_field >= in_play
        if (before := self.memory.face_up.get(player)) is not None:
            # A pair is back, and not from a later player who lifted their ships early.
            known, back = self.position.known_under(player), self.herd(FIELD) - Counter(before)
            all_back |= known == back and known.total() == self.position.ships_each
        return bool(self._prize(player)) or (all_back and not self.seen.hidden)


def _base(player: str) -> str:
    return f"{fold(player)}/base"


def _kinds(animals: list[Token]) -> tuple[Animal, ...]:
    return tuple(sorted(_SPECIES[animal.kind] for animal in animals))


def _this_round(position: Position, memory: Memory) -> Memory:
    if memory.round == position.round:
        return memory
    return Memory(position.round, animals=memory.animals)
