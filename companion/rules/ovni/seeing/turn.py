"""A turn of the action phase. Its deeds are recorded when it ends, so that none is taken back."""

from functools import cached_property

from msgspec.structs import replace

from basics.text import t
from basics.typed import fold
from companion.rules.fouls import Foul
from companion.rules.ovni import moves
from companion.rules.ovni.actions import Destroy, EndTurn
from companion.rules.ovni.pieces import AREAS
from companion.rules.ovni.seeing import forgotten, names
from companion.rules.ovni.seeing.look import Look, Step
from companion.rules.ovni.seeing.net import Net, Trace
from companion.rules.ovni.seeing.plans import Plan, plan
from companion.rules.senses import Lapse
from vision.sighting import Token

# Seconds for which a foul must have been seen.
MID_TURN = 1.5
AT_THE_END = 0.5


class Turn:
    def __init__(self, look: Look) -> None:
        self._look, self._position = look, look.position
        self._told = look.told
        self.net = Net(look, look.position.mover)

    @cached_property
    def plan(self) -> Plan:
        """A shot does not show who fired it. Before the tap, it may be the next player's."""
        whole = plan(self._position, self.net)
        shots = any(isinstance(deed, Destroy) for deed, *_ in whole.deeds)
        if whole.fouls and shots and not self._told:
            return plan(self._position, self.net, shots=False)
        return whole

    @cached_property
    def step(self) -> Step | None:
        look, position = self._look, self._position
        going_on = self._overtaken or look.memory.closing == look.turn
        if look.seen.hidden or not (self._told or going_on) or self.lapse:
            return None
        chosen = self.plan
        if self._told and not going_on:
            hoped = plan(position, Net(look, position.mover, hopeful=True))
            chosen = chosen if hoped.fouls else hoped
        step = self._next(chosen, checked=not going_on)
        if self._told or look.memory.closing == look.turn:
            return step
        sure = step.sure and self._told is None
        return replace(step, memory=replace(step.memory, closing=look.turn), sure=sure)

    @cached_property
    def lapse(self) -> Lapse | None:
        look = self._look
        if look.seen.hidden:
            return None
        found = None if look.turn in look.memory.excused else self._foul or self._out_of_turn
        if found or not self._told or self.plan.deeds or self._overtaken:
            return found
        return next((Lapse(foul, AT_THE_END, at) for foul, at in forgotten.reminders(look)), None)

    def _next(self, chosen: Plan, checked: bool) -> Step:
        look = self._look
        for deed, trace, _ in chosen.deeds:
            if moves.check(self._position, deed) is None:
                readings = [trace.reading] if trace.reading else []
                return look.step(deed, readings, trace.sure and not chosen.fouls)
        step = look.step(EndTurn(self._position.mover), sure=not (chosen.deeds or self.net.lost))
        memory = replace(step.memory, turn=None)
        if checked and look.turn:
            known = memory.checked | {look.turn}
            memory = replace(memory, ledger=look.stock.settled(), checked=known)
        return replace(step, memory=memory)

    @property
    def _foul(self) -> Lapse | None:
        """A doubtful piece counts only at the end, when no other is in a hand."""
        fouled = [(foul, trace) for _, trace, foul in self.plan.deeds if foul]
        if not (fouled and self.plan.exhaustive and self.net.firm):
            return None
        pieces = _pieces(self.net.traces)
        if not (self._told or all(map(self._look.plain, pieces))):
            return None
        foul = fouled[0][0]
        if foul.rule not in ("ovni.too-weak", "ovni.too-many-groups"):  # which are any deed's fault
            pieces = _pieces([fouled[0][1]])
        return Lapse(_unrecorded(foul), AT_THE_END if self._told else MID_TURN, pieces)

    @property
    def _out_of_turn(self) -> Lapse | None:
        position = self._position
        for player in position.players:
            checked = (position.round.number, player) in self._look.memory.checked
            if checked and player not in position.queue and (pieces := self._moved_by(player)):
                foul = moves.check(position, EndTurn(player))
                return Lapse(foul, MID_TURN, pieces) if foul else None
        return None

    @cached_property
    def _overtaken(self) -> bool:
        """Whether a later player has begun, or the next round's first card is out."""
        look, (_, *later) = self._look, self._position.queue
        dealt = [token for token in look.come(names.area_zone(AREAS[0])) if token.sure]
        card = sum(token.kind in names.ALIEN_KINDS for token in dealt) >= 2
        return card or any(map(self._moved_by, later))

    def _moved_by(self, player: str) -> tuple[Token, ...]:
        """The pieces that plainly show deeds of that player's."""
        look = self._look
        if not any(look.colour(token) == player for token in look.stock.come) and not look.come(
            fold(player)
        ):
            return ()
        net = Net(look, player)
        own = [trace for deed, trace in net.deeds if not isinstance(deed, Destroy)]
        traces = [*own, *(trace for _, trace in net.reached)] if net.both_sides else []
        return tuple(filter(look.plain, _pieces([trace for trace in traces if trace.sure])))


def _pieces(traces: list[Trace]) -> tuple[Token, ...]:
    return tuple(trace.reading[0] for trace in traces if trace.reading)


def _unrecorded(foul: Foul) -> Foul:
    """No one deed is before the table, so it is the table as a whole that the host may accept."""
    return replace(foul, fix=t("Put the pieces back, and choose again."), may_stand=False)
