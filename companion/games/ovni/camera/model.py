"""Ovni's `CameraModel`."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.actions import Action, Overrule
from companion.engine.opening import Opening, Stage
from companion.engine.senses import Difference, Lapse, Veil
from companion.engine.turns import TurnCameraModel, turn_ended
from companion.games.ovni.camera import (
    accusing,
    areas,
    forgotten,
    laying_out,
    mismatches,
    names,
    picks,
    recounts,
    set_up,
)
from companion.games.ovni.camera.look import Look, Memory, Step
from companion.games.ovni.camera.turn import Turn
from companion.games.ovni.rules.actions import EndTurn, Recount
from companion.games.ovni.rules.position import Phase, Position
from vision.sighting import Sighting

_READERS: dict[Phase, Callable[[Look], Iterable[Step]]] = {
    "lay-out": laying_out.board,
    "aliens": picks.starting_aliens,
    "dummy-start": picks.dummy_alien,
    "deal": areas.deal,
    "command": areas.command,
    "show": areas.show,
    "recruit": picks.recruit,
    "energy": picks.energy,
}

# Pieces that may be gone while they are only being looked at.
CARDS_OUT = 3  # kinds of alien on them
LIFTED = 1  # from the cities


class _Study:
    """All that follows from one picture, each part worked out once."""

    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        look = Look(position, memory, seen)
        if look.planets and memory.turn not in (None, look.turn):  # it ended, or was undone, unseen
            memory = replace(look.kept, ledger=look.settled(look.at_rest))
            look = Look(position, memory, seen)
        self.look = look
        self.turn = Turn(look) if look.planets and look.turn and not seen.hidden else None

    def is_of(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        look = self.look
        same = (look.seen.hidden, look.told) == (seen.hidden, turn_ended(seen, position.mover))
        known = memory is look.memory or memory is self.kept
        return same and known and position is look.position and seen.tokens == look.seen.tokens

    @property
    def kept(self) -> Memory:
        return self.turn.kept if self.turn else self.look.kept

    @cached_property
    def steps(self) -> list[Step]:
        look = self.look
        if not look.planets or (any(step.sure for step in self._moves) and not look.stock.gone):
            return self._moves
        if recount := recounts.of_a_board(look):  # that alien may also be a pick
            picked = () if self.turn else self._moves
            return [*recount, *(replace(step, sure=False) for step in picked)]
        return self._moves or self._order

    @cached_property
    def _order(self) -> list[Step]:
        """Somebody has begun before the player on turn, so the order itself may be wrong."""
        early = self.turn.early if self.turn else areas.early(self.look)
        return recounts.of_the_order(self.look, early) if early else []

    @cached_property
    def _moves(self) -> list[Step]:
        """A human is noted before all else, so that notes never multiply the explanations."""
        look = self.look
        if self.turn:
            return [] if self.lapse else self.turn.steps
        if look.turn and look.told and not look.seen.hidden:
            return [look.step(EndTurn(look.position.mover))]  # nothing in sight can be checked
        if not look.planets:
            return []
        reader = _READERS.get(look.position.phase)
        return [*laying_out.new_humans(look)][:1] or ([*reader(look)] if reader else [])

    @cached_property
    def lapse(self) -> Lapse | None:
        return accusing.lapse(self.turn) if self.turn and not self._order else None

    @cached_property
    def ahead(self) -> Look:
        """The picture set against the record as it will be once the turn's deeds are in it."""
        look, turn = self.look, self.turn
        if not (turn and turn.likeliest.moves):
            return look
        links = [link for link in turn.likeliest.moves if not look.disputes(link)]
        ledger = look.kept.ledger.pinned((k.token, k.slot) for k in links if k.token)
        return Look(turn.plan(turn.likeliest).after, replace(look.kept, ledger=ledger), look.seen)

    @cached_property
    def differences(self) -> list[Difference]:
        look = self.look
        if not look.planets or (look.turn and look.seen.hidden):
            return []
        called = [Difference(self.lapse.foul.what, undoes=False)] if self.lapse else []
        return [
            *called,
            *areas.remarks(look),
            *areas.unread_card(look),
            *mismatches.differences(self.ahead),
        ]


class OvniCameraModel(TurnCameraModel[Position, Memory]):
    kinds = names.KINDS
    colours = names.COLOURS
    patience = 0.5
    blank = Memory()
    optional = True
    boards = True
    reminders = forgotten.RULES

    def __init__(self) -> None:
        self._last: _Study | None = None

    def zones(self, players: tuple[str, ...]) -> dict[str, Text]:
        return names.zones(players)

    def ending(self, position: Position) -> EndTurn | None:
        return EndTurn(position.mover) if position.phase == "act" else None

    def stage(self, position: Position) -> Stage:
        return set_up.stage(position)

    def opening(self, position: Position, seen: Sighting, last: Opening) -> Opening:
        return set_up.opening(Look(position, self.blank, seen), last)

    def awaited_in(self, position: Position) -> Collection[str] | None:
        return names.AREA_ZONES if position.phase in ("deal", "command", "show") else None

    def propose(self, position: Position, memory: Memory, seen: Sighting) -> list[Step]:
        return self._study(position, memory, seen).steps

    def remember(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        return self._study(position, memory, seen).kept

    def lapse(self, position: Position, memory: Memory, seen: Sighting) -> Lapse | None:
        return self._study(position, memory, seen).lapse

    def differences(self, position: Position, memory: Memory, seen: Sighting) -> list[Difference]:
        return self._study(position, memory, seen).differences

    def accept(self, position: Position, memory: Memory, seen: Sighting) -> Iterator[Action]:
        study = self._study(position, memory, seen)
        # In the middle of a turn its deeds wait, since more may come.
        if study.turn and (study.lapse or study.look.told or study.turn.overtaken):
            for deed, foul in study.turn.plan(study.turn.likeliest).standing:
                yield Overrule(deed) if foul else deed
        yield from mismatches.corrections(study.ahead)

    def excuse(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        study = self._study(position, memory, seen)
        look, lapse = study.look, study.lapse
        if lapse is None:
            return look.kept
        when = None if lapse.foul.rule in self.reminders else look.turn
        return replace(look.kept, excused=memory.excused | {(when, lapse.foul.what)})

    def declined(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        study = self._study(position, memory, seen)
        if any(isinstance(step.action, Recount) for step in study.steps):
            return recounts.declined(study.look)
        if study.turn:
            return study.turn.declined()
        look = study.look
        if vouched := areas.borne_out(look, study.steps):
            return replace(look.kept, vouched=frozenset(vouched))
        asked = {(p.x, p.y): p.kind for step in study.steps for p in step.pieces}
        read = (token for token in look.stock.come if (token.x, token.y) in asked)
        strays = (tok for tok in read if not tok.sure or tok.kind != asked[tok.x, tok.y])
        return replace(look.kept, ledger=look.kept.ledger.pinned((tok, None) for tok in strays))

    def played_on(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        look = self._study(position, memory, seen).look
        if position.phase == "lay-out":
            return laying_out.begun(look)
        if position.phase in ("aliens", "dummy-start"):
            return areas.dealt(look)
        if position.phase in ("command", "show"):
            cleared = (z in names.AREA_ZONES and k in names.ALIEN_KINDS for z, k in look.stock.gone)
            return sum(cleared) > CARDS_OUT
        flown = sum(z in names.CITY_ZONES for z, _ in look.stock.gone.elements())
        return position.phase in ("deal", "recruit", "energy") and flown > LIFTED

    def veil(self, seen: Sighting) -> Veil:
        """A board may have a mission or a command lying face up for a moment."""
        zones = seen.photo.zones.zones if seen.photo else {}
        shared = {*names.CITY_ZONES, *names.AREA_ZONES}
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
