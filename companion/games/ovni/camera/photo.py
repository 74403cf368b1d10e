"""The final table of Ovni, counted from one photo."""

from collections import Counter
from collections.abc import Iterator

from basics.text import t
from basics.typed import fold
from companion.engine.photo_counts import ON_A_BORDER, UNSURE, Counted, Doubt, PhotoCount
from companion.engine.places import apart
from companion.games.ovni.camera import mismatches, names
from companion.games.ovni.camera.names import CITY_ZONES, family, zone_of
from companion.games.ovni.rules.actions import Count
from companion.games.ovni.rules.holdings import COUNTERS
from companion.games.ovni.rules.pieces import UFOS, aliens_in_play, called
from companion.games.ovni.rules.position import Position
from vision.sighting import Sighting, Token

PILED = 0.7  # piece widths between the centres of two that overlap

_SEEN = [name for name in COUNTERS if not name.startswith(("captured", "adjustment"))]


class OvniPhoto(PhotoCount[Position]):
    def needs(self, zone: str) -> bool:
        return not (zone.startswith("area ") or zone.endswith("/bonus 2"))

    def reads(self, kind: str) -> bool:
        return kind.startswith(("alien", "human", "ufo", "mapping"))

    def read(self, position: Position, seen: Sighting) -> Counted:
        tokens = seen.tokens
        planets, homes = names.planets(position, tokens), names.homes(position)
        placed = [token for token in tokens if zone_of(token) in (*CITY_ZONES, *homes)]
        credited = {p: where for p in placed if (where := _counted(position, planets, p))}
        found, wanted = Counter(credited.values()), []
        tallies: dict[str, dict[str, int]] = {colour: {} for colour in position.held}
        for colour, held in position.held.items():
            for counter in _SEEN:
                count = found[colour, counter]
                if counter.startswith("mapped"):
                    count = min(count, 1)
                tallies[colour][counter] = count
                known = planets or counter.startswith(("aliens", "humans", "platform"))
                if known and (by := count - held.count(counter)):
                    wanted.append(Count(colour, counter, by))
        actions = tuple(mismatches.possible(position, wanted))
        doubts = [*_doubts(position, planets, placed)]
        for change in wanted:
            if change not in actions:
                what = t(
                    "I counted more for {name} than the box holds.", name=called(change.colour)
                )
                tallies[change.colour][change.counter] -= change.by  # the form keeps its count
                doubts.append(Doubt(what, tally=(change.colour, change.counter)))
        return Counted(actions, tuple(doubts), tallies, credited)


def _counted(position: Position, planets: dict[str, str], token: Token) -> tuple[str, str] | None:
    """The colour and the counter that the piece adds to."""
    zone, first = zone_of(token), family(token)
    for colour in position.held:
        if zone in CITY_ZONES:
            own = first in ("ufo", "mapping") and planets.get(colour) == names.planet_of(token)
        elif first == "ufo" and zone == names.platform_zone(colour):
            return colour, "platform"
        else:
            own = first in ("alien", "human") and names.homes(position)[zone] == fold(colour)
        if own:
            return colour, mismatches.counter(zone, token.kind)
    return None


def _doubts(position: Position, planets: dict[str, str], placed: list[Token]) -> Iterator[Doubt]:
    if not planets:
        yield Doubt(t("I cannot tell whose colour is whose: enter UFOs and mapping yourselves."))
    scoring = [token for token in placed if family(token) not in ("back", "command")]
    yield from (Doubt(UNSURE, (token,)) for token in placed if not token.sure)
    inner = [token for token in scoring if family(token) == "ufo" or zone_of(token) in CITY_ZONES]
    yield from (Doubt(ON_A_BORDER, (token,)) for token in inner if token.beside)
    aliens = [token for token in scoring if family(token) == "alien"]
    if piled := tuple(a for a in aliens if any(0 < apart(a, b) < PILED for b in aliens)):
        yield Doubt(t("These aliens overlap, and may hide others."), piled)
    for colour, planet in planets.items():
        ufos = [token for token in placed if token.kind == f"ufo {planet}"]
        if len(ufos) != UFOS:
            what = t("I found {n} of the 8 UFOs of {name}.", n=len(ufos), name=called(colour))
            yield Doubt(what, tuple(ufos))
    if aliens_in_play(len(position.players)) not in Counter(a.kind for a in aliens).values():
        yield Doubt(t("No kind of alien is all on the boards, so some may lie in piles."))
    if markers := tuple(token for token in placed if token.kind == names.MARKER):
        what = t("Enter the captured aliens, and count any that a capture token hides.")
        yield Doubt(what, markers)
    yield Doubt(t("A photo shows no missions, and no points for abilities: enter those."))
