"""How the table differs from the record, and the counts that would make the record agree."""

from collections import Counter
from collections.abc import Iterable, Iterator

from basics.text import Text, t, tn
from basics.typed import fold
from companion.engine.actions import Action
from companion.engine.senses import Difference
from companion.games.ovni.camera import names
from companion.games.ovni.camera.look import Look
from companion.games.ovni.camera.names import CITY_ZONES, HUMAN_KINDS
from companion.games.ovni.camera.stock import Slot, zone_of
from companion.games.ovni.rules import moves
from companion.games.ovni.rules.actions import Count, SetHuman
from companion.games.ovni.rules.pieces import called
from companion.games.ovni.rules.position import Position
from vision.sighting import Token

# In seconds.
GRACE = 15.0  # the record is often ahead, as when aliens are yet to be handed out
AT_THE_TAP = 0.5


def differences(look: Look) -> Iterator[Difference]:
    """No word is said of the commands on a player's board, which are secret."""
    missing, extra = _unmatched(look)
    turn = look.position.round.turn
    for (zone, kind), n in missing.items():
        if look.clear(zone) and not (
            kind.startswith("mapping") and CITY_ZONES[zone] in turn.mapping
        ):
            words = {"place": place_name(look.position, zone), "piece": piece_name(kind)}
            what = tn(
                "{place}: I miss {n} piece ({piece}).",
                "{place}: I miss {n} pieces ({piece}).",
                n,
                **words,
            )
            gone = bool(look.stock.gone[zone, kind])
            holds_up = (
                kind.startswith("alien") and look.turn and look.memory.unfinished == look.turn
            )
            grace = AT_THE_TAP if (gone and look.told) or holds_up else GRACE
            yield Difference(what, (), grace, undoes=gone and not look.turn)
    for token in extra:
        if look.clear(zone_of(token)):
            words = {
                "place": place_name(look.position, zone_of(token)),
                "piece": piece_name(token.kind),
            }
            what = t("{place}: I see a piece that the record lacks ({piece}).", **words)
            yield Difference(what, (token,), undoes=False)


def corrections(look: Look) -> Iterator[Action]:
    missing, extra = _unmatched(look)
    changes = Counter((zone_of(token), token.kind) for token in extra)
    changes.subtract(missing)
    actions = (_correction(look, slot, by) for slot, by in changes.items() if by)
    return possible(look.position, filter(None, actions))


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


def _correction(look: Look, slot: Slot, by: int) -> Action | None:
    zone, kind = slot
    if zone in CITY_ZONES and kind.startswith("human"):
        return SetHuman(CITY_ZONES[zone], HUMAN_KINDS[kind] if by > 0 else None)
    for colour, planet in look.planets.items():
        if zone == fold(colour) or (zone in CITY_ZONES and kind.endswith(planet)):
            return Count(colour, counter(zone, kind), by)
    return None


def _unmatched(look: Look) -> tuple[Counter[Slot], list[Token]]:
    """A piece that a doubtful one may be is not missing."""
    stock = look.stock
    links = [link for link in look.at_rest.links if not look.disputes(link)]
    doubtful = Counter(zone_of(token) for token in stock.stale if not token.sure)
    missing = Counter[Slot]()
    for zone, kind in (look.missing - Counter(link.slot for link in links)).elements():
        if doubtful[zone] > 0 and not stock.gone[zone, kind]:
            doubtful[zone] -= 1
        elif _matters(look, zone, kind):
            missing[zone, kind] += 1
    used = {link.token for link in links}
    extra = (token for token in (*stock.come, *stock.stale) if token.sure and token not in used)
    return missing, [token for token in extra if _matters(look, zone_of(token), token.kind, True)]


def _matters(look: Look, zone: str, kind: str, extra: bool = False) -> bool:
    first, phase = kind.partition(" ")[0], look.position.phase
    if zone in CITY_ZONES:
        return first in ("ufo", "mapping", "human") and (extra or phase != "lay-out")
    if zone in map(fold, look.position.held):
        return first in ("alien", "human")
    return first in ("back", "command") and phase in ("command", "show") and not extra


def place_name(position: Position, zone: str) -> Text | str:
    if zone in CITY_ZONES:
        return position.box.numbered(CITY_ZONES[zone])
    owners = [called(colour) for colour in position.held if fold(colour) == zone]
    return owners[0] if owners else t("Area {area}", area=zone[-1].upper())


def piece_name(kind: str) -> Text:
    families = {"human": t("human"), "ufo": t("UFO"), "mapping": t("mapping token")}
    return names.KINDS.get(kind) or families[kind]
