"""What would explain the table, in the order in which moves can have been made."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from basics.text import Text
from companion.engine.actions import Action
from companion.engine.opening import Opening, Stage
from companion.engine.senses import Difference, Lapse
from companion.engine.turns import TurnCameraModel, turn_ended
from companion.games.farms_race.camera import (
    dice,
    fights,
    fouls,
    kinds,
    laying_out,
    marches,
    mending,
    noting,
    remarks,
    set_up,
    works,
)
from companion.games.farms_race.camera.look import Look, Step
from companion.games.farms_race.camera.memory import Memory
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.moves import apply, check
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.position import Position
from vision.sighting import DICE_ZONE, Sighting


class FarmsCameraModel(TurnCameraModel[Position, Memory]):
    colours = kinds.COLOURS
    kinds = kinds.KINDS
    blank = Memory()
    optional = True
    patience = 0.25  # a doubtful piece stays doubtful, and soon muddles the next move
    reminders = fouls.FORGOTTEN

    def __init__(self) -> None:
        self._last: Look | None = None

    def ending(self, position: Position) -> do.EndTurn | None:
        return do.EndTurn(position.turn.player) if position.turn.round else None

    def zones(self, players: tuple[str, ...]) -> dict[str, Text]:
        return kinds.zones(players)

    def stage(self, position: Position) -> Stage:
        return set_up.stage(position)

    def opening(self, position: Position, seen: Sighting, last: Opening) -> Opening:
        return set_up.opening(Look(position, self.blank, seen), last)

    def propose(self, position: Position, memory: Memory, seen: Sighting) -> list[Step]:
        return _steps(self._look(position, memory, seen))

    def remember(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        look = self._look(position, memory, seen)
        if not look.clear:
            return look.memory
        return noting.noted(look, _steps(look))

    def declined(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        look = self._look(position, memory, seen)
        return noting.declined(look, _steps(look))

    def taken_back(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        return self._look(position, memory, seen).taken_back

    def lapse(self, position: Position, memory: Memory, seen: Sighting) -> Lapse | None:
        return fouls.forgotten(self._look(position, memory, seen)) if memory.debts else None

    def differences(self, position: Position, memory: Memory, seen: Sighting) -> list[Difference]:
        return [*remarks.differences(self._look(position, memory, seen))]

    def accept(self, position: Position, memory: Memory, seen: Sighting) -> Iterable[Action]:
        return mending.corrections(self._look(position, memory, seen))

    def excuse(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        return mending.excused(self._look(position, memory, seen))

    def played_on(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        return remarks.played_on(self._look(position, memory, seen))

    def _look(self, position: Position, memory: Memory, seen: Sighting) -> Look:
        """A still table is sighted four times a second, and asked five things each time."""
        again = self._last.again(position, memory, seen) if self._last else None
        look = self._last = again or Look(position, memory, seen)
        return look


def _steps(look: Look) -> list[Step]:
    """One sure move; or else the readings of one doubtful thing; or else a foul."""
    position, fouled = look.position, []
    for reader in _readers(look):
        steps = [(step, check(position, step.action)) for step in reader(look)]
        legal = [step for step, foul in steps if not foul]
        if legal:
            return [step for step in legal if step.sure][:1] or legal
        fouled += [s for s, foul in steps if foul and s.sure and fouls.may_accuse(look, s, foul)]
    if fouled or not look.clear or position.task.kind != "turn" or turn_ended(look.seen, look.who):
        return fouled[:1]
    return [*mending.questions(look)]


def _readers(look: Look) -> tuple[Callable[[Look], Iterable[Step]], ...]:
    position = look.position
    if not look.clear:
        return (laying_out.maps,) if position.task.kind == "map" else ()
    if position.hands_followed and position.options.hands == "cards":
        return (lambda look: [look.step(do.LeaveHands())],)
    match position.task.kind:
        case "choose" | "settle" | "place":
            return (laying_out.homes,)
        case "turn":
            sure = works.arsenal, _legal_marches, works.buildings
            doubtful = marches.doubtful_heals, works.doubtful_buildings, works.doubtful_nukes
            return (*sure, *doubtful, _rolls, _endings, fouls.suspects)
        case "declare":
            return _legal_marches, fights.moves
        case "damage" if not position.combat:
            return (works.shared_out,)
        case "free-nuke":
            return works.arsenal, works.doubtful_blasts
        case "retaliate":
            return works.arsenal, works.doubtful_nukes, _passes
    return fights.moves, _passes


def _legal_marches(look: Look) -> Iterator[Step]:
    """Those that are fouls are left to `fouls.suspects`, which asks for more evidence."""
    steps = () if look.taken_back else marches.moves(look)
    return (step for step in steps if not check(look.position, step.action))


def _rolls(look: Look) -> Iterator[Step]:
    """Nobody is asked what the dice show where that changes nothing. Lucky need not throw them.

    A die may land as it lay. So one moved die is a throw, once the players act as if it were.
    """
    position, seen = look.position, look.seen
    if position.turn.rolled or DICE_ZONE in seen.hidden:
        return
    ended, thrown = turn_ended(seen, look.who), dice.thrown(look.memory, seen, DICE_ZONE)
    stirred = dice.moved(look.memory, seen, DICE_ZONE)
    rolls = [*dice.rolls(dice.lying(seen, DICE_ZONE))] if stirred else []
    memory = replace(dice.dealt_with(look.memory, seen, DICE_ZONE), threw=True)
    nukes = (apply(position, do.Roll(look.who, roll)).task != position.task for roll in rolls)
    if not (thrown or ended or any(nukes)):
        return
    lucky = ended and mutation_of(position, look.who).sets_the_dice
    unwatched = ended and (stirred or not look.memory.began_in_step)
    rolled, unread = rolls or lucky or unwatched, do.Threw(look.who)
    if rolled and len(rolls) != 1 and not check(position, unread):
        yield Step(unread, memory)
        return
    for roll in rolls:
        yield Step(do.Roll(look.who, roll), memory, len(rolls) == 1 and bool(thrown or ended))


def _passes(look: Look) -> Iterator[Step]:
    """A chance has gone by once the table shows what comes after it."""
    task = look.position.task
    if task.kind not in fights.CHANCES:
        return
    hit = task.kind == "hack" and works.blasted(look, task.region)
    ended = turn_ended(look.seen, look.who)
    if hit or ended or (task.kind != "hack" and _after(look, do.Pass(task.who))):
        yield look.step(do.Pass(task.who))


def _endings(look: Look) -> Iterator[Step]:
    """Once the next turn has begun without a tap, people are asked; in a bare video, nobody is."""
    end, ended = do.EndTurn(look.who), turn_ended(look.seen, look.who)
    if ended is None:
        ended = not check(look.position, end) and bool(remarks.played_on(look) or _after(look, end))
    elif not ended and look.amiss and not check(look.position, end):
        if remarks.played_on(look) or any(step.sure for step in _after(look, end)):
            yield look.step(end, sure=False)
    elif (
        look.seen.hidden or fouls.forgotten(look) or dice.thrown(look.memory, look.seen, DICE_ZONE)
    ):
        return
    if ended:
        yield look.step(end)


def _after(look: Look, action: Action) -> list[Step]:
    """The legal moves that the table would show next."""
    after = apply(look.position, action)
    later = () if after.winners else _steps(Look(after, look.memory, look.seen))
    return [s for s in later if not check(after, s.action) and not mending.place_of(s.action)]
