"""What comes before a script's first move at a real table: a mess, and hands that sort it out."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist

from companion.simulator.scene import HEIGHT, SHIP, WIDTH, Arm, Point, Scene, Thing
from companion.simulator.script import OFF_TABLE, STEP, Beat, Script

HANDFUL = 8  # pieces
LOOK = 0.8  # seconds for which hands stay away between two handfuls
_TRIES = 30  # to find a free place for a piece, which else lands on another


def bare(script: Script) -> Scene:
    """The table with nothing on it but its boards and tiles."""
    return replace(script.scene, things=[], arms=[])


def strewn(things: Sequence[Thing], zone: tuple[int, int, int, int], seed: int = 0) -> list[Thing]:
    """Their like, dropped anywhere in a rectangle."""
    chance, (left, top, right, bottom) = random.Random(seed), zone
    dropped: list[Thing] = []
    for thing in things:
        places: list[Point] = [
            (chance.uniform(left + 30, right - 30), chance.uniform(top + 30, bottom - 30))
            for _ in range(_TRIES)
        ]
        free = (at for at in places if all(dist(at, other.at) > SHIP for other in dropped))
        dropped.append(replace(thing, at=next(free, places[0]), angle=chance.randrange(360)))
    return dropped


def leftovers(script: Script, seed: int = 0) -> list[Thing]:
    """Three of the kind that was taught last, still lying in the game's first zone."""
    return strewn(script.box()[-1:] * 3, next(iter(script.scene.mats.values())), seed)


def tipped_out(script: Script, seed: int = 0) -> list[Thing]:
    return strewn(script.box(), (0, 0, WIDTH, HEIGHT), seed)


def laying_out(script: Script, mess: Sequence[Thing], seed: int = 0) -> Iterator[Beat]:
    """From the mess to the table at which `script.play` starts, by handfuls in any order.

    For a rematch, the mess is `scene.things` of a script that has been played.
    """
    scene, chance = script.scene, random.Random(seed)
    wanted = [*scene.things]
    going = [replace(thing) for thing in mess if thing.at != OFF_TABLE]
    coming = [thing for thing in wanted if thing.at != OFF_TABLE]
    scene.things[:] = going
    yield Beat(3 * LOOK)
    chance.shuffle(going)
    chance.shuffle(coming)
    while going or coming:
        handful = [going.pop() for _ in range(min(HANDFUL, len(going)))]
        clear = (t for t in coming if all(dist(t.at, other.at) > SHIP for other in going))
        laid = [*clear][: chance.randint(1, HANDFUL)]
        seat = chance.randrange(len(script.match.players))
        scene.arms.append(Arm(script.shoulders[seat], (*handful, *laid)[0].at, seat))
        yield Beat(2 * STEP)
        scene.things[:] = [*(thing for thing in scene.things if thing not in handful), *laid]
        coming = [thing for thing in coming if thing not in laid]
        yield Beat(STEP)
        scene.arms.clear()
        yield Beat(LOOK)
    scene.things[:] = wanted
