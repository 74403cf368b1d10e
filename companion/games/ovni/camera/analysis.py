"""All that follows from one sighting of an Ovni table, with each part worked out once."""

from collections.abc import Callable, Iterable
from functools import cached_property
from math import inf

from msgspec.structs import replace

from companion.engine import costs
from companion.engine.actions import Overrule
from companion.engine.senses import Difference
from companion.engine.turns import turn_ended
from companion.games.ovni.camera import areas, laying_out, mismatches, picks
from companion.games.ovni.camera.comparison import CARDS_OUT, Comparison, Memory, Step
from companion.games.ovni.camera.names import AREA_ZONES, zone_of
from companion.games.ovni.camera.turn import Turn
from companion.games.ovni.rules import moves
from companion.games.ovni.rules.actions import EndTurn
from companion.games.ovni.rules.position import Phase, Position
from vision.sighting import Sighting, Token

_READERS: dict[Phase, Callable[[Comparison], Iterable[Step]]] = {
    "lay-out": laying_out.board,
    "aliens": picks.starting_aliens,
    "dummy-start": picks.dummy_alien,
    "deal": areas.deal,
    "command": areas.command,
    "show": areas.show,
    "recruit": picks.recruit,
    "energy": picks.energy,
}


class Analysis:
    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        self._memory, table = memory, Comparison(position, memory, seen)
        self._ended = table.turn and turn_ended(seen, position.mover)
        acting = table.turn and table.planets and not seen.hidden
        if acting and memory.turn != table.turn:
            table = Comparison(position, Turn(table).opened(), seen)
        self.table, self.turn = table, Turn(table) if acting else None

    def holds_for(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        """True if working it out again would only take time, as for most sightings."""
        table = self.table
        return (
            position is table.position
            and seen.hidden == table.seen.hidden
            and self._ended == (table.turn and turn_ended(seen, position.mover))
            and len(seen.tokens) == len(table.seen.tokens)
            and all(map(self._same, seen.tokens, table.seen.tokens))
            and (memory is self._memory or memory is self.remembered)
        )

    def _same(self, now: Token, was: Token) -> bool:
        """A further look that bears out an expected piece changes nothing."""
        if now is was or now == was:
            return True
        borne_out = was.sure and replace(now, odds=was.odds, looks=was.looks) == was
        return borne_out and all(token.id != was.id for token in self.table.matching.come)

    @cached_property
    def steps(self) -> list[Step]:
        table, position = self.table, self.table.position
        if self.turn:
            return [*self.turn.steps()]
        if self._ended and not table.seen.hidden:  # there is no piece to check the turn by
            return [table.step(EndTurn(position.mover), costs.EVIDENT)]
        if not table.planets:
            return []
        reader = _READERS.get(position.phase)
        return laying_out.new_human(table) or _contenders(position, reader(table) if reader else ())

    @cached_property
    def remembered(self) -> Memory:
        """While nothing has gone, doubtful tokens are settled in the zones where no move is due."""
        table, phase = self.table, self.table.position.phase
        if table.seen.hidden:
            return self._memory
        if table.matching.gone or (self.turn and self.turn.likeliest.moves):
            return table.remembered
        due = AREA_ZONES if phase in CARDS_OUT else {*AREA_ZONES, *table.homes}
        strays = [tok for tok in table.matching.extra if not tok.sure and zone_of(tok) not in due]
        changing = due if phase in ("show", "recruit", "energy") else due - AREA_ZONES
        pairs = [(slot, token) for slot, token in table.doubtful if slot.zone not in changing]
        return table.settle(() if self.turn else pairs, strays)

    @cached_property
    def differences(self) -> list[Difference]:
        table, turn = self.table, self.turn
        if turn:
            called = [Difference(turn.lapse.foul.what, undoes=False)] if turn.lapse else []
            return [*called, *mismatches.differences(turn.ahead, urgent=bool(turn.ended))]
        if not table.planets or table.seen.hidden:
            return []
        return [*areas.remarks(table), *mismatches.differences(table, urgent=False)]


def _contenders(position: Position, steps: Iterable[Step]) -> list[Step]:
    """Leaves out what is far behind the best legal move, and makes a close call a question.

    The follower then tries no moves after each rival. Commands are the exception: two in different
    areas may both have been laid, and only the later ones show in which order.
    """
    ranked = sorted(steps, key=lambda step: step.nats)
    legal = (
        step.nats
        for step in ranked
        if isinstance(step.action, Overrule) or not moves.check(position, step.action)
    )
    best, second = next(legal, 0), next(legal, inf)
    close = second < best + costs.MARGIN and position.phase != "command"
    base = min(second, 0) if close else 0
    return [replace(s, cost=s.nats - base) for s in ranked if s.nats < best + costs.MARGIN]
