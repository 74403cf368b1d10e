"""What is called only once a tap has ended a turn, since until then it may be about to be done."""

from collections.abc import Iterator
from itertools import chain
from typing import TypeAlias

from basics.text import t
from basics.typed import fold
from companion.engine.fouls import Foul
from companion.games.ovni.camera import names
from companion.games.ovni.camera.look import Look
from companion.games.ovni.camera.stock import zone_of
from companion.games.ovni.rules import calls
from companion.games.ovni.rules.pieces import CITIES
from vision.sighting import Token

RULES = frozenset(f"ovni.{r}" for r in ("unmapped", "unbuilt", "unrefilled"))

_Reminder: TypeAlias = tuple[Foul, tuple[Token, ...]]


def reminders(look: Look) -> Iterator[_Reminder]:
    return chain(_unmapped(look), _unbuilt(look), _unrefilled(look))


def _lacks(look: Look, city: int, kind: str) -> bool:
    """Never seen there, and no other piece there could be it."""
    zone = f"city {city}"
    odd = any(zone in (token.zone, token.beside) for token in (*look.stock.come, *look.stock.stale))
    return bool(look.stock.owed[zone, kind]) and not odd


def _in(look: Look, zone: str, kind: str) -> tuple[Token, ...]:
    return tuple(token for token in look.tokens if (zone_of(token), token.kind) == (zone, kind))


def _unmapped(look: Look) -> Iterator[_Reminder]:
    position, who = look.position, look.position.mover
    for city in position.round.turn.mapping:
        if _lacks(look, city, f"mapping {look.planets[who]}"):
            what = t("{name} has mapped {city}.", name=who, city=position.box.city(city))
            fix = t("Put a mapping token on it.")
            foul = calls.foul("unmapped", calls.PILOTS, who, what, fix=fix)
            yield foul, _in(look, f"city {city}", look.ufo(who))


def _unbuilt(look: Look) -> Iterator[_Reminder]:
    who = look.position.mover
    zone, slot = names.platform_zone(who), (fold(who), look.ufo(who))
    there = sum(zone in (token.zone, token.beside) for token in look.seen.tokens)
    held = look.position.held[who]
    builders = len(_in(look, fold(who), "alien builder")) >= held.group("builder")
    if there < held.platform and builders and not look.missing[slot]:
        what = t("The builders of {name} have built a UFO.", name=who)
        fix = t("Move it from the reserve to the platform.")
        yield calls.foul("unbuilt", calls.BUILDING, who, what, fix=fix), _in(look, *slot)


def _unrefilled(look: Look) -> Iterator[_Reminder]:
    position = look.position
    empty = [city for city in CITIES if _lacks(look, city, "human")]
    others = len(position.humans) - len(empty)
    for city in empty if position.round.number > 1 and others > len(empty) else ():
        what = t("{city} has not been refilled.", city=position.box.city(city))
        fix = t("Put the next human from the track on it.")
        yield Foul("ovni.unrefilled", calls.ROUND_END, (), what, fix), ()
