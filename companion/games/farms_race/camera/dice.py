"""Tells a new throw from dice that merely lie there."""

from collections.abc import Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from companion.engine.places import alike, apart
from companion.engine.turns import turn_ended
from companion.games.farms_race.camera.kinds import ATTACK_ZONE, DEFENCE_ZONE, RESOURCE_DICE
from companion.games.farms_race.camera.memory import Memory, Volley
from companion.games.farms_race.rules.pieces import Face
from companion.games.farms_race.rules.position import Position
from vision.sighting import DICE_ZONE, Die, Sighting, Token

UNMOVED = 0.15  # die widths
_ZONES = DICE_ZONE, ATTACK_ZONE, DEFENCE_ZONE


def lying(seen: Sighting, zone: str) -> tuple[Token, ...]:
    """Two dice with pips will do for the resource dice, with six for the question mark."""
    dice = tuple(token for token in seen.tokens if (token.zone or token.beside) == zone)
    if zone == DICE_ZONE and len(seen.dice) == 2 and not any(die.sure for die in dice):
        return tuple(map(_as_symbol, seen.dice))
    return dice


def thrown(memory: Memory, seen: Sighting, zone: str) -> tuple[Token, ...]:
    """The dice of a throw that has not been dealt with. To knock a die is not to throw."""
    dice = lying(seen, zone)
    return (
        dice if zone not in seen.hidden and 2 * len(moved(memory, seen, zone)) > len(dice) else ()
    )


def moved(memory: Memory, seen: Sighting, zone: str) -> list[Token]:
    before = memory.dice.get(zone, ())
    return [
        die
        for die in lying(seen, zone)
        if not any(alike(die, old) and apart(die, old) <= UNMOVED for old in before)
    ]


def dealt_with(memory: Memory, seen: Sighting, *zones: str) -> Memory:
    return replace(memory, dice=memory.dice | {zone: lying(seen, zone) for zone in zones or _ZONES})


def noted(memory: Memory, position: Position, seen: Sighting, last: Position | None) -> Memory:
    if last is None or not position.turn.round:
        return dealt_with(memory, seen)
    if (
        position.turn.rolled and turn_ended(seen, position.turn.player) is not None
    ):  # or else it may begin the next turn
        return dealt_with(memory, seen)
    volley = Volley(thrown(memory, seen, ATTACK_ZONE), thrown(memory, seen, DEFENCE_ZONE))
    if position.combat and volley.attack and volley.defence:
        memory = replace(memory, volleys=(*memory.volleys, volley))
        return dealt_with(memory, seen, ATTACK_ZONE, DEFENCE_ZONE)
    return memory


def rolls(dice: Sequence[Token]) -> Iterator[tuple[Face, Face]]:
    """What two resource dice may show, the likeliest first."""
    if len(dice) > 2:
        dice = [die for die in dice if die.sure]
    sure = [die.sure and die.kind in RESOURCE_DICE for die in dice]
    if len(dice) != 2 or all(die.sure and die.kind not in RESOURCE_DICE for die in dice):
        return
    faces = [
        [die.kind] if known else sorted(RESOURCE_DICE, key=die.kind.__ne__)
        for die, known in zip(dice, sure, strict=True)
    ]
    for first, second in dict.fromkeys(tuple(sorted(pair)) for pair in product(*faces)):
        yield RESOURCE_DICE[first], RESOURCE_DICE[second]


def _as_symbol(die: Die) -> Token:
    x, y, w, h = die.box
    return Token(0, [*RESOURCE_DICE][die.value - 1], DICE_ZONE, x + w / 2, y + h / 2, w, die.sure)
