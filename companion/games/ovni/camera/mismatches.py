"""How the table differs from the record, and the counts that would make the record agree."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from basics.text import Text, t
from basics.typed import fold
from companion.engine import costs
from companion.engine.actions import Action
from companion.engine.differences import described
from companion.engine.matcher import Slot
from companion.engine.senses import Difference
from companion.games.ovni.camera import names
from companion.games.ovni.camera.comparison import Comparison
from companion.games.ovni.camera.names import AREA_ZONES, CITY_ZONES, HUMAN_KINDS, family, zone_of
from companion.games.ovni.rules import moves
from companion.games.ovni.rules.actions import Count, SetHuman
from companion.games.ovni.rules.pieces import called
from companion.games.ovni.rules.position import Position
from vision.sighting import Token

# In seconds.
GRACE = 15.0  # the record is often ahead, as when aliens are yet to be handed out
AT_THE_TAP = 0.5


def differences(table: Comparison, urgent: bool) -> Iterator[Difference]:
    """No word is said of the commands on a player's board, which are secret.

    With `urgent`, the turn's end waits for a piece that has gone, so it is named at once.
    """
    position, place = table.position, partial(place_name, table.position)
    missing, extra = _unmatched(table)
    gone = [slot for slot in missing if slot.missed >= costs.MISSED]
    for each in described(gone, (), place, piece_name):
        yield replace(_taught(each), grace=AT_THE_TAP if urgent else GRACE, undoes=not table.turn)
    mapping = {f"city {city}" for city in position.round.turn.mapping}  # those get a reminder
    owed = (
        s for s in missing if s not in gone and (family(s) != "mapping" or s.zone not in mapping)
    )
    for each in described(owed, extra, place, piece_name):
        yield replace(_taught(each), grace=GRACE if each.missing else each.grace, undoes=False)


def _taught(difference: Difference) -> Difference:
    """A revision tries the missing kinds as readings, and a human of unknown colour is none."""
    return replace(difference, missing=tuple(k for k in difference.missing if k in names.KINDS))


def corrections(table: Comparison) -> Iterator[Action]:
    missing, extra = _unmatched(table)
    changes = Counter((zone_of(token), token.kind) for token in extra)
    changes.subtract(slot[:2] for slot in missing)
    actions = (_correction(table, *piece, by) for piece, by in changes.items() if by)
    return possible(table.position, filter(None, actions))


def possible(position: Position, actions: Iterable[Action]) -> Iterator[Action]:
    """Losses first, to make room, and none that the box could not supply."""

    def gains(action: Action) -> bool:
        return action.by > 0 if isinstance(action, Count) else bool(getattr(action, "human", None))

    waiting = sorted(actions, key=gains)
    while action := next((a for a in waiting if moves.check(position, a) is None), None):
        waiting.remove(action)
        position = moves.apply(position, action)
        yield action


def counter(zone: str, kind: str) -> str:
    """Of a colour's piece in a city, or of an alien or human on a board."""
    first, _, rest = kind.partition(" ")
    if zone in CITY_ZONES:
        return f"{'ufos' if first == 'ufo' else 'mapped'}.{CITY_ZONES[zone]}"
    return f"{first}s.{rest}"


def _correction(table: Comparison, zone: str, kind: str, by: int) -> Action | None:
    if zone in CITY_ZONES and kind.startswith("human"):
        return SetHuman(CITY_ZONES[zone], HUMAN_KINDS[kind] if by > 0 else None)
    for colour, planet in table.planets.items():
        if zone == fold(colour) or (zone in CITY_ZONES and kind.endswith(planet)):
            return Count(colour, counter(zone, kind), by)
    return None


def _unmatched(table: Comparison) -> tuple[list[Slot], list[Token]]:
    """The missing pieces and the sure extra ones, as far as they bear on the game."""
    matching, laying = table.matching, table.position.phase == "lay-out"

    def matters(piece: Slot | Token) -> bool:
        if piece.zone in CITY_ZONES:
            return family(piece) in ("ufo", "mapping", "human")
        if piece.zone in AREA_ZONES:
            return family(piece) in ("back", "command") and isinstance(piece, Slot)
        return family(piece) in ("alien", "human") and piece.zone is not None

    missing = [*matching.empty, *(slot for slot, _ in matching.disputed)]
    return (
        [slot for slot in missing if matters(slot) and table.clear(slot.zone) and not laying],
        [t for t in table.surplus if matters(t) and table.clear(zone_of(t))],
    )


def place_name(position: Position, zone: str) -> Text | str:
    if zone in CITY_ZONES:
        return position.box.numbered(CITY_ZONES[zone])
    owners = [called(colour) for colour in position.held if fold(colour) == zone]
    return owners[0] if owners else t("Area {area}", area=zone[-1].upper())


def piece_name(kind: str) -> Text:
    families = {"human": t("human"), "ufo": t("UFO"), "mapping": t("mapping token")}
    return names.KINDS.get(kind) or families[kind]
