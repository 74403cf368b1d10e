"""UFO Farmer under the camera: what would explain the table, and what is worth remembering."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from basics.text import Text, t
from basics.typed import fold
from companion.engine.actions import Action
from companion.engine.opening import Opening, Stage
from companion.engine.places import near
from companion.engine.senses import CameraModel, Candidate, Difference, Lapse, Veil
from companion.games.ufo_farmer.camera import counting, keeps, set_up, ships
from companion.games.ufo_farmer.camera.look import FIELD, SHIP, SPECIES, Look, base_zone, herd
from companion.games.ufo_farmer.camera.memory import Memory, Round, Spot
from companion.games.ufo_farmer.camera.mending import escaped, mends
from companion.games.ufo_farmer.camera.reveals import reveals
from companion.games.ufo_farmer.camera.settling import settlements
from companion.games.ufo_farmer.rules.actions import SetBase
from companion.games.ufo_farmer.rules.pieces import NAMES
from companion.games.ufo_farmer.rules.position import Position
from vision.sighting import Sighting

_KINDS: dict[str, Text] = {**{str(kind): name for kind, name in NAMES.items()}, SHIP: t("ship")}


class UfoCameraModel(CameraModel[Position, Memory]):
    kinds = _KINDS
    blank = Memory()

    def zones(self, players: tuple[str, ...]) -> dict[str, Text]:
        zones = {FIELD: t("The field, where the animals lie")}
        for player in players:
            zones[fold(player)] = t("In front of {name}, where the ships wait", name=player)
            zones[base_zone(player)] = t("The base of {name}", name=player)
        return zones

    def stage(self, position: Position) -> Stage:
        return "opening" if counting.unplayed(position) else "playing"

    def opening(self, position: Position, seen: Sighting, last: Opening) -> Opening:
        return set_up.opening(position, seen, last)

    def begin(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        return self.excuse(position, memory, seen)

    def propose(
        self, position: Position, memory: Memory, seen: Sighting
    ) -> list[Candidate[Memory]]:
        look = Look(position, memory, seen)
        step = {"reveal": reveals, "keep": keeps.keeps}.get(look.phase, ships.moves)
        moves = [*step(look), *(mends(look) or keeps.late_prizes(look))]
        if any(move.sure for move in moves):
            return [move for move in moves if move.sure or not isinstance(move.action, SetBase)]
        whole = [*settlements(look)]
        return (
            whole if look.played_on or any(settle.sure for settle in whole) or not moves else moves
        )

    def remember(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        look = Look(position, memory, seen)
        memory = replace(look.memory, round=_round(look))
        if look.clear(FIELD):
            memory = _with_field(look, memory)
        return _counted(look, memory) if look.in_step and look.all_clear else memory

    def lapse(self, position: Position, memory: Memory, seen: Sighting) -> Lapse | None:
        look = Look(position, memory, seen)
        return None if mends(look) else counting.lapse(look)

    def differences(self, position: Position, memory: Memory, seen: Sighting) -> list[Difference]:
        return [*counting.differences(Look(position, memory, seen))]

    def accept(self, position: Position, memory: Memory, seen: Sighting) -> Iterable[Action]:
        return counting.accept(Look(position, memory, seen))

    def excuse(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        look = Look(position, memory, seen)
        if look.phase in ("reveal", "keep"):
            settled = (p for p, turn in position.turns.items() if turn.kept is not None)
            return replace(look.with_bases(*settled), laid=None, excused=look.short)
        short = look.out_of_sight - len(position.ships) - len(ships.covering(look))
        memory = replace(look.with_bases(*position.players), laid=None, blind=False)
        return replace(memory, short=short, excused=max(0, short))

    def declined(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        look = Look(position, memory, seen)
        vouched = look.round.vouched | {look.who} if look.phase == "keep" else look.round.vouched
        return replace(look.noted(vouched=vouched), inferred={})

    def played_on(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        return Look(position, memory, seen).played_on

    def veil(self, seen: Sighting) -> Veil:
        """Any animal on the field may be under a ship by the time that the picture is looked at."""
        animals = [token for token in seen.tokens if token.kind != SHIP or not token.sure]
        bordering = {z for a in animals if FIELD in (a.zone, a.beside) for z in (a.zone, a.beside)}
        zones = seen.photo.zones.zones if seen.photo else {}
        shown = (
            token
            for token in seen.tokens
            if token.zone
            and token.zone not in seen.hidden
            and (token not in animals or FIELD not in (token.zone, token.beside))
        )
        return Veil(
            tuple(zone for zone in zones if zone not in {FIELD, *bordering}),
            tuple(shown),
            t("The field is painted over, so that nobody sees what the ships cover."),
        )


def _round(look: Look) -> Round:
    position, before = look.position, look.round
    shown = before.shown
    if look.phase in ("reveal", "keep") or (look.phase == "capture" and not look.found):
        shown = {p: tokens for p in position.players if (tokens := look.shown(p))}
    if not look.clear(FIELD):
        return replace(before, shown=shown)
    spots, muddled = before.spots | look.found, before.muddled
    if look.new and len(look.gone) == len(look.new):  # they were moved about on the field
        (number, *_), (ship, *_) = look.gone, look.new
        slid = len(look.new) == 1 and not look.under(ship) and ships.pulled(look) == look.gone
        slid &= not near(ship, (spot.token for spot in before.spots.values()))
        certain = slid and number in spots and spots[number].certain
        spots |= {n: Spot(s, certain) for n, s in zip(look.gone, look.new, strict=True)}
        muddled |= not slid
    uncovered = before.uncovered
    all_under = len(look.field) + position.fleet + look.short <= position.table_at_start.total()
    if look.phase != "cover" and (look.found or (all_under and uncovered is None)):
        uncovered = tuple(look.field)
    return replace(before, spots=spots, muddled=muddled, uncovered=uncovered, shown=shown)


def _with_field(look: Look, memory: Memory) -> Memory:
    covered = {animal for ship in look.afloat for animal in look.under(ship)}
    spots = [spot.token for spot in memory.round.spots.values()]
    left = [animal for animal in look.left if animal not in covered and not near(animal, spots)]
    on_top = [*look.field, *look.afloat]
    buried = [
        animal
        for animal in (*memory.buried, *left)
        if (over := near(animal, on_top)) and all(top.kind != animal.kind for top in over)
    ]
    vanished = tuple(animal for animal in left if animal not in buried)
    return replace(
        memory,
        animals=(*look.field, *covered),
        buried=tuple(buried),
        vanished=vanished or tuple(a for a in memory.vanished if not near(a, on_top)),
        seen_at=look.seen.seconds,
        blind=look.blind or look.played_on,
    )


def _counted(look: Look, memory: Memory) -> Memory:
    position = look.position
    short, gains = look.out_of_sight - len(position.ships), any(map(look.excess, position.players))
    if counting.setting_up(look) and not (look.blind and gains and memory.short is not None):
        guessed = Counter(SPECIES[a.kind] for a in look.field if a.kind in SPECIES)
        wrong = short or herd(look.field) - position.table
        laid = guessed if wrong and (memory.laid is not None or short != memory.short) else None
        return replace(memory, short=short, laid=laid, blind=False, vanished=())
    if memory.short is None:  # taking up a game in the middle: what is missing was missing before
        if gains or short >= position.ships_each:
            return memory
        memory = replace(memory, short=short, excused=max(0, short))
    elif look.blind and (gains or short > look.short + 1):
        return memory
    borne_out = short == memory.excused and look.plain_field and not escaped(look)
    agreeing = (p for p in position.players if short <= memory.excused and look.clear(base_zone(p)))
    first, plain = memory.counted != position.round, look.plain_field
    carried = min(memory.carried, short) if plain or short <= memory.excused else memory.carried
    return replace(
        memory,
        bases=look.with_bases(*agreeing).bases,
        short=short,
        carried=max(0, short if first and memory.inferred else carried),
        counted=position.round,
        excused=min(memory.excused, max(0, short)),
        inferred={} if borne_out else memory.inferred,
        laid=memory.laid if short and memory.short else None,
        buried=memory.buried if short > memory.excused else (),
        vanished=memory.vanished if short > memory.excused else (),
        blind=False,
    )
