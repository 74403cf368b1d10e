"""Ovni's `CameraModel`."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.actions import Action
from companion.engine.opening import Opening, Stage
from companion.engine.senses import Difference, Lapse, Veil
from companion.engine.turns import TurnCameraModel
from companion.games.ovni.camera import areas, laying_out, mismatches, names, set_up
from companion.games.ovni.camera.analysis import Analysis
from companion.games.ovni.camera.comparison import CARDS_OUT, Comparison, Memory, Step
from companion.games.ovni.camera.names import AREA_ZONES, CITY_ZONES, family
from companion.games.ovni.camera.reminders import RULES as REMINDERS
from companion.games.ovni.rules.actions import EndTurn
from companion.games.ovni.rules.position import Position
from vision.sighting import Sighting

# How many pieces may be gone while they are only being looked at.
_PICTURES_LIFTED = 3  # aliens on the cards
_LIFTED_FROM_CITIES = 1


class OvniCameraModel(TurnCameraModel[Position, Memory]):
    kinds = names.KINDS
    colours = names.COLOURS
    patience = 0.5
    blank = Memory()
    optional = True
    boards = True
    reminders = REMINDERS
    _last: Analysis | None = None

    def _analysed(self, position: Position, memory: Memory, seen: Sighting) -> Analysis:
        analysis = self._last
        if analysis is None or not analysis.holds_for(position, memory, seen):
            analysis = self._last = Analysis(position, memory, seen)
        return analysis

    def zones(self, players: tuple[str, ...]) -> dict[str, Text]:
        return names.zones(players)

    def ending(self, position: Position) -> EndTurn | None:
        return EndTurn(position.mover) if position.phase == "act" else None

    def stage(self, position: Position) -> Stage:
        return set_up.stage(position)

    def opening(self, position: Position, seen: Sighting, last: Opening) -> Opening:
        return set_up.opening(Comparison(position, self.blank, seen), last)

    def awaited_in(self, position: Position) -> Collection[str] | None:
        return AREA_ZONES if position.phase in CARDS_OUT else None

    def propose(self, position: Position, memory: Memory, seen: Sighting) -> list[Step]:
        return self._analysed(position, memory, seen).steps

    def remember(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        return self._analysed(position, memory, seen).remembered

    def lapse(self, position: Position, memory: Memory, seen: Sighting) -> Lapse | None:
        turn = self._analysed(position, memory, seen).turn
        return turn.lapse if turn else None

    def differences(self, position: Position, memory: Memory, seen: Sighting) -> list[Difference]:
        return self._analysed(position, memory, seen).differences

    def accept(self, position: Position, memory: Memory, seen: Sighting) -> Iterator[Action]:
        now = self._analysed(position, memory, seen)
        # In the middle of a turn its deeds wait, since more may come.
        if (turn := now.turn) and (turn.lapse or turn.ended or turn.overtaken):
            yield from turn.deeds()
        yield from mismatches.corrections(turn.ahead if turn else now.table)

    def excuse(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        table = self._analysed(position, memory, seen).table
        if not (lapse := self.lapse(position, memory, seen)):
            return table.remembered
        when = None if lapse.foul.rule in self.reminders else table.turn
        return replace(table.remembered, excused=memory.excused | {(when, lapse.foul.what)})

    def declined(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        """The turn goes on; or else the doubtful tokens that were asked about are no pieces."""
        now = self._analysed(position, memory, seen)
        if now.turn and not now.turn.ended:
            return replace(now.table.remembered, unfinished=now.table.turn)
        asked = {piece.id for step in now.steps if step.nats <= 0 for piece in step.pieces}
        extra = now.table.matching.extra
        return now.table.settle((), (tok for tok in extra if tok.id in asked and not tok.sure))

    def played_on(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        table = self._analysed(position, memory, seen).table
        if position.phase == "lay-out":
            return laying_out.begun(table)
        if position.phase in ("aliens", "dummy-start"):
            return areas.dealt(table)
        if position.phase in ("command", "show"):
            lifted = sum(s.zone in AREA_ZONES and family(s) == "alien" for s in table.taken)
            return lifted > _PICTURES_LIFTED
        flown = sum(slot.zone in CITY_ZONES for slot in table.taken)
        return position.phase in ("deal", "recruit", "energy") and flown > _LIFTED_FROM_CITIES

    def veil(self, seen: Sighting) -> Veil:
        """A board may have a mission or a command lying face up for a moment."""
        zones = seen.photo.zones.zones if seen.photo else {}
        public = ("alien", "human", "ufo")
        return Veil(
            tuple(zone for zone in zones if zone in CITY_ZONES or zone in AREA_ZONES),
            tuple(token for token in seen.tokens if token.sure and family(token) in public),
            t("The players’ boards are painted over, so that no mission or command shows."),
        )
