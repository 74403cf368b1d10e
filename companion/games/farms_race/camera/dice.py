"""Tells a new throw from dice that merely lie there."""

from msgspec.structs import replace

from companion.engine.places import alike, apart
from companion.engine.turns import turn_ended
from companion.games.farms_race.camera.kinds import (
    ATTACK_ZONE,
    DEFENCE_ZONE,
    DICE_ZONES,
    RESOURCE_DICE,
)
from companion.games.farms_race.camera.memory import Memory
from companion.games.farms_race.rules.position import Position
from vision.sighting import DICE_ZONE, Die, Sighting, Token

UNMOVED = 0.15  # die widths


def lying(seen: Sighting, zone: str) -> tuple[Token, ...]:
    """Two dice with pips will do for the resource dice, with six for the question mark."""
    dice = tuple(token for token in seen.tokens if (token.zone or token.beside) == zone)
    if zone == DICE_ZONE and len(seen.dice) == 2 and not any(die.sure for die in dice):
        return tuple(map(_as_symbol, seen.dice))
    return dice


def moved(memory: Memory, seen: Sighting, zone: str) -> list[Token]:
    before = memory.dice.get(zone, ())
    return [
        die
        for die in (() if zone in seen.hidden else lying(seen, zone))
        if not any(alike(die, old) and apart(die, old) <= UNMOVED for old in before)
    ]


def thrown(memory: Memory, seen: Sighting, zone: str) -> tuple[Token, ...]:
    """The dice of a throw that has not been dealt with. Most have moved, unlike after a knock."""
    dice = lying(seen, zone)
    return dice if 2 * len(moved(memory, seen, zone)) > len(dice) else ()


def dealt_with(memory: Memory, seen: Sighting, *zones: str) -> Memory:
    zones = zones or DICE_ZONES
    return replace(memory, dice=memory.dice | {zone: lying(seen, zone) for zone in zones})


def noted(memory: Memory, position: Position, seen: Sighting) -> Memory:
    """Queues a combat roll. Dice mean nothing from the resource roll until End turn is tapped."""
    idle = position.turn.rolled and turn_ended(seen, position.turn.player) is not None
    if idle or memory.position is None or not position.turn.round:
        return dealt_with(memory, seen)
    if position.combat:
        throw = thrown(memory, seen, ATTACK_ZONE), thrown(memory, seen, DEFENCE_ZONE)
        if all(throw):
            memory = replace(memory, throws=(*memory.throws, throw))
            return dealt_with(memory, seen, ATTACK_ZONE, DEFENCE_ZONE)
    return memory


def _as_symbol(die: Die) -> Token:
    x, y, w, h = die.box
    return Token(0, [*RESOURCE_DICE][die.value - 1], DICE_ZONE, x + w / 2, y + h / 2, w, die.sure)
