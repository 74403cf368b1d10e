"""Ovni's `Eyes`."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from basics.text import Text, t
from companion.rules.actions import Action, Overrule
from companion.rules.ovni.actions import EndTurn
from companion.rules.ovni.position import Position
from companion.rules.ovni.seeing import forgotten, mismatches, names, recruitment
from companion.rules.ovni.seeing.look import Look, Memory, Step
from companion.rules.ovni.seeing.turn import Turn
from companion.rules.senses import Difference, Lapse, Veil
from companion.rules.turns import TurnEyes, turn_ended
from vision.sighting import Sighting


class _Study:
    """All that follows from one picture, each part worked out once."""

    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        self.look = look = Look(position, memory, seen)
        if look.planets and look.kept.turn != memory.turn and memory.turn:
            self.look = look = Look(position, look.kept, seen)  # a turn has ended unseen
        self.turn = Turn(look) if look.planets and look.turn else None

    def is_of(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        look = self.look
        same = (look.seen.hidden, look.told) == (seen.hidden, turn_ended(seen, position.mover))
        known = memory is look.memory or memory is look.kept
        return same and known and position is look.position and seen.tokens == look.seen.tokens

    @cached_property
    def steps(self) -> list[Step]:
        if self.turn:
            return [self.turn.step] if self.turn.step else []
        look = self.look
        if look.turn and look.told and not look.seen.hidden:
            return [look.step(EndTurn(look.position.mover))]  # nothing in sight can be checked
        return recruitment.steps(look) if look.planets else []

    @cached_property
    def ahead(self) -> Look:
        """The picture set against the record as it will be once the turn's deeds are in it."""
        look = self.look
        if not (self.turn and self.turn.plan.deeds):
            return look
        ledger = look.kept.ledger
        for _, trace, foul in self.turn.plan.deeds:
            if trace.reading and (foul is None or foul.may_stand):
                ledger = ledger.pinned(*trace.reading)
        return Look(self.turn.plan.after, replace(look.kept, ledger=ledger), look.seen)

    @cached_property
    def differences(self) -> list[Difference]:
        if not self.look.planets or (self.turn and self.look.seen.hidden):
            return []
        fouls = self.turn.plan.fouls if self.turn and self.turn.lapse else []
        return [
            *(Difference(foul.what) for foul in fouls[:1]),
            *recruitment.wrong_way_up(self.look),
            *mismatches.differences(self.ahead),
        ]


class OvniEyes(TurnEyes[Position, Memory]):
    kinds = names.KINDS
    colours = names.COLOURS
    patience = 1.0
    blank = Memory()
    optional = True
    reminders = forgotten.RULES

    def __init__(self) -> None:
        self._last: _Study | None = None

    def zones(self, players: tuple[str, ...]) -> dict[str, Text]:
        return names.zones(players)

    def ending(self, position: Position) -> EndTurn | None:
        return EndTurn(position.mover) if position.phase == "act" else None

    def propose(self, position: Position, memory: Memory, seen: Sighting) -> list[Step]:
        return self._study(position, memory, seen).steps

    def remember(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        return self._study(position, memory, seen).look.kept

    def lapse(self, position: Position, memory: Memory, seen: Sighting) -> Lapse | None:
        turn = self._study(position, memory, seen).turn
        return turn.lapse if turn else None

    def differences(self, position: Position, memory: Memory, seen: Sighting) -> list[Difference]:
        return self._study(position, memory, seen).differences

    def accept(self, position: Position, memory: Memory, seen: Sighting) -> Iterator[Action]:
        study = self._study(position, memory, seen)
        for deed, _, foul in study.turn.plan.deeds if study.turn else ():
            if foul is None or foul.may_stand:
                yield Overrule(deed) if foul else deed
        yield from mismatches.corrections(study.ahead)

    def excuse(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        study = self._study(position, memory, seen)
        look, lapse = study.look, study.turn and study.turn.lapse
        if not (lapse and look.turn):
            return look.kept
        excused = lapse.foul.what if lapse.foul.rule in self.reminders else look.turn
        return replace(look.kept, excused=memory.excused | {excused})

    def played_on(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        return False  # a turn that play has overtaken is ended by `propose`

    def veil(self, seen: Sighting) -> Veil:
        """A board may have a mission or a command lying face up for a moment."""
        zones = seen.photo.zones.zones if seen.photo else {}
        shared = {*names.CITY_ZONES, *map(names.area_zone, "abcd")}
        public = ("alien", "human", "ufo")
        return Veil(
            tuple(zone for zone in zones if zone in shared),
            tuple(token for token in seen.tokens if token.sure and names.family(token) in public),
            t("The players’ boards are painted over, so that no mission or command shows."),
        )

    def _study(self, position: Position, memory: Memory, seen: Sighting) -> _Study:
        """A still table is sighted four times a second, and asked four things each time."""
        last = self._last
        if last is None or not last.is_of(position, memory, seen):
            last = self._last = _Study(position, memory, seen)
        return last
