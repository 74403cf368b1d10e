"""Farms Race under the camera: what the follower asks of it, and what it tells the table."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.actions import Action
from companion.engine.differences import described
from companion.engine.opening import Opening, Stage
from companion.engine.places import near
from companion.engine.senses import Difference, Lapse, per_change
from companion.engine.turns import TurnCameraModel
from companion.games.farms_race.camera import corrections, dice, fights, fouls, kinds, set_up, turns
from companion.games.farms_race.camera.comparison import Comparison, Step
from companion.games.farms_race.camera.memory import Chore, Memory
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.position import Position
from vision.sighting import Sighting

_last_comparison = per_change(Comparison)


class FarmsCameraModel(TurnCameraModel[Position, Memory]):
    colours = kinds.COLOURS
    kinds = kinds.KINDS
    blank = Memory()
    optional = True
    patience = 0.25  # a doubt soon muddles the next move
    reminders = fouls.FORGOTTEN

    def ending(self, position: Position) -> do.EndTurn | None:
        return do.EndTurn(position.turn.player) if position.turn.round else None

    def zones(self, players: tuple[str, ...]) -> dict[str, Text]:
        return kinds.zones(players)

    def stage(self, position: Position) -> Stage:
        return set_up.stage(position)

    def opening(self, position: Position, seen: Sighting, last: Opening) -> Opening:
        return set_up.opening(Comparison(position, self.blank, seen), last)

    def propose(self, position: Position, memory: Memory, seen: Sighting) -> list[Step]:
        return turns.steps(_compared(position, memory, seen))

    def remember(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        table = _compared(position, memory, seen)
        if not table.clear:
            return table.memory
        matching, here = table.matching, {(token.x, token.y) for token in seen.tokens}
        # While a march is still to be recorded, any touched herd may have been part of it.
        calm = position.task.kind == "turn" and not table.missing
        plain = {
            (t.x, t.y)
            for slot, t in matching.pairs
            if calm and t.sure and t.kind.startswith(slot.kind)
        }
        chores = (chore for chore in table.memory.chores if table.undone(chore))
        # A roll on a table that was right makes the moves before it final.
        final = position.turn.rolled and not (table.missing or table.extra)
        return replace(
            table.memory,
            earlier=tuple(at for at in table.memory.earlier if at.turn.rolled or not final),
            chores=tuple(replace(c, rule="") if _stacked(table, c) else c for c in chores),
            pairs=matching.pairs,
            extra=matching.extra,
            ignored=tuple(token for token in memory.ignored if near(token, seen.tokens)),
            explained=(table.memory.explained | plain) & here,
        )

    def declined(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        table = _compared(position, memory, seen)
        for step in turns.steps(table)[:1]:
            zone = corrections.zone_of(step.action)
            return corrections.excused(table, zone) if zone else step.memory
        return table.memory

    def excuse(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        table = _compared(position, memory, seen)
        memory = dice.dealt_with(corrections.excused(table), seen)
        due = (
            replace(c, rule="") if table.ended or c.player != table.who else c
            for c in memory.chores
        )
        explained = frozenset((token.x, token.y) for token in seen.tokens)
        return replace(memory, chores=tuple(due), explained=explained, throws=())

    def accept(self, position: Position, memory: Memory, seen: Sighting) -> Iterable[Action]:
        return corrections.accepted(_compared(position, memory, seen))

    def misfit(self, position: Position, memory: Memory, seen: Sighting) -> float:
        return _compared(position, memory, seen).matching.cost

    def taken_back(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        return _compared(position, memory, seen).taken_back

    def played_on(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        return turns.played_on(_compared(position, memory, seen))

    def lapse(self, position: Position, memory: Memory, seen: Sighting) -> Lapse | None:
        return fouls.forgotten(_compared(position, memory, seen))

    def differences(
        self, position: Position, memory: Memory, seen: Sighting
    ) -> Iterator[Difference]:
        table = _compared(position, memory, seen)
        if position.regions and table.memory.grid is None and kinds.TILE_ZONE not in seen.hidden:
            yield Difference(t("I cannot find this map among the tiles."), grace=20)
        if not table.clear or not position.turn.round:
            return
        if damage := fights.damage_due(table):
            yield Difference(damage, grace=0)
            return
        if hint := _hint(table):
            yield Difference(hint, grace=3)
        come = (token for token in table.matching.come if token.zone not in table.hidden)
        for difference in described(table.matching.gone, come, kinds.zone_name, kinds.kind_name):
            yield replace(difference, grace=4)


def _compared(position: Position, memory: Memory, seen: Sighting) -> Comparison:
    return _last_comparison(position, memory, seen).at(seen)


def _stacked(table: Comparison, chore: Chore) -> bool:
    """True if a token like the owed one has just shifted, as when a second is put on top of it."""
    before = [token for _, token in table.memory.pairs]
    shifted = {(t.x, t.y) for t in table.tokens} - {(t.x, t.y) for t in before}
    alike = (
        t for t in table.lying_in(chore.zone) if t.kind == chore.kind and (t.x, t.y) in shifted
    )
    restarted = 2 * len(shifted) > len(before)  # the camera has, and reads every piece anew
    return not (chore.removal or restarted) and any(near(token, before) for token in alike)


def _hint(table: Comparison) -> Text | None:
    position, name = table.position, table.position.task.who
    come = {(token.zone, token.kind) for token in table.matching.come if token.sure}
    if table.rolling and not position.turn.rolled:
        return t("I cannot read the resource dice: tap them in.")
    if (kinds.purse(name), kinds.SPENT) in come and position.seats[name].unspent:
        return t("{name}: tap where the nuke went.", name=name)
    bought = kinds.piece(position, name, "barn"), kinds.piece(position, name, "armory"), kinds.NUKE
    if position.hands_followed and any(kind in bought for _, kind in come):
        return t("{name}: pay for that on your phone.", name=name)
    return None
