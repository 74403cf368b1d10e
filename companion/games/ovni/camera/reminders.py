"""Forgotten chores. They are called only at a turn's end, since until then they may yet be done."""

from collections.abc import Iterator

from basics.text import t
from basics.typed import fold
from companion.engine.fouls import Foul
from companion.games.ovni.camera import names
from companion.games.ovni.camera.comparison import Comparison
from companion.games.ovni.rules import calls
from companion.games.ovni.rules.pieces import CITIES
from vision.sighting import Token

RULES = frozenset(f"ovni.{rule}" for rule in ("unmapped", "unbuilt", "unrefilled"))


def due(table: Comparison) -> Iterator[tuple[Foul, tuple[Token, ...]]]:
    """Each reminder, with the pieces to point at."""
    position, who, matching = table.position, table.position.mover, table.matching
    for city in position.round.turn.mapping:
        if _lacks(table, city, f"mapping {table.planets[who]}"):
            what = t("{name} has mapped {city}.", name=who, city=position.box.city(city))
            fix = t("Put a mapping token on it.")
            foul = calls.foul("unmapped", calls.PILOTS, who, what, fix=fix)
            yield foul, tuple(matching.filling(f"city {city}", table.ufo(who)))

    held, home, platform = position.held[who], fold(who), names.platform_zone(who)
    built = sum(platform in (token.zone, token.beside) for token in table.seen.tokens)
    unseen = {slot.kind for slot in (*matching.empty, *matching.gone) if slot.zone == home}
    if built < held.platform and unseen.isdisjoint(("alien builder", table.ufo(who))):
        what = t("The builders of {name} have built a UFO.", name=who)
        fix = t("Move it from the reserve to the platform.")
        foul = calls.foul("unbuilt", calls.BUILDING, who, what, fix=fix)
        yield foul, tuple(matching.filling(home, table.ufo(who)))

    empty = [city for city in CITIES if _lacks(table, city, "human")]
    others = len(position.humans) - len(empty)
    for city in empty if position.round.number > 1 and others > len(empty) else ():
        what = t("{city} has not been refilled.", city=position.box.city(city))
        fix = t("Put the next human from the track on it.")
        yield Foul("ovni.unrefilled", calls.ROUND_END, (), what, fix), ()


def _lacks(table: Comparison, city: int, kind: str) -> bool:
    """True if the piece was never seen in the city, and no other token there could be it."""
    zone = f"city {city}"
    other = any(
        zone in (token.zone, token.beside) for token in (*table.matching.extra, *table.strays)
    )
    return (zone, kind) in (slot[:2] for slot in table.owed) and not other
