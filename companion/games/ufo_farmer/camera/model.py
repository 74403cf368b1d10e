"""UFO Farmer under the camera: what would explain the table, and what is worth remembering."""

from collections.abc import Iterable

from msgspec.structs import replace

from basics.text import Text, t
from basics.typed import fold
from companion.engine.actions import Action
from companion.engine.opening import Opening, Stage
from companion.engine.senses import CameraModel, Candidate, Difference, Lapse, Veil
from companion.games.ufo_farmer.camera import counting, hauls, prizes, set_up, ships
from companion.games.ufo_farmer.camera.memory import Memory
from companion.games.ufo_farmer.camera.picture import FIELD, SHIP, Picture, base_zone, picture_of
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
    ) -> Iterable[Candidate[Memory]]:
        picture = picture_of(position, memory, seen)
        if picture.revealing or prizes.round_unseen(picture):
            return [*prizes.moves(picture)] or ships.moves(picture)
        return [*ships.moves(picture), *prizes.late_prizes(picture)]

    def remember(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        picture = picture_of(position, memory, seen)
        if not memory.bases and picture.all_clear:  # the first picture since a restart
            return self.excuse(position, memory, seen)
        if picture.revealing:
            return _during_reveals(picture)
        if not picture.clear(FIELD):
            return picture.memory
        memory = replace(picture.memory, round=ships.tracked(picture))
        if not picture.in_step or picture.vanished or prizes.round_unseen(picture):
            return memory
        memory = _as_it_lies(picture, memory)
        if not picture.all_clear:
            return memory
        short = picture.out_of_sight - len(position.ships)
        excused = short if memory.excused is None else memory.excused
        return replace(memory, excused=sorted((0, short, excused))[1])  # it only shrinks

    def lapse(self, position: Position, memory: Memory, seen: Sighting) -> Lapse | None:
        return counting.lapse(picture_of(position, memory, seen))

    def differences(self, position: Position, memory: Memory, seen: Sighting) -> list[Difference]:
        return [*counting.differences(picture_of(position, memory, seen))]

    def misfit(self, position: Position, memory: Memory, seen: Sighting) -> float:
        """A reveal that is read otherwise also has to fit the animals that came back from it."""
        return super().misfit(position, memory, seen) + memory.prize_cost

    def accept(self, position: Position, memory: Memory, seen: Sighting) -> Iterable[Action]:
        return counting.accept(picture_of(position, memory, seen))

    def excuse(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        picture = picture_of(position, memory, seen)
        if not picture.revealing:
            short = picture.out_of_sight - len(position.ships) - len(ships.covering(picture))
            return replace(_as_it_lies(picture, picture.memory), excused=short)
        if memory.bases:
            return picture.memory
        done = frozenset(p for p in position.playing if position.turns[p].kept is not None)
        return _as_it_lies(picture, picture.with_round(in_baseline=done))

    def played_on(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        picture = picture_of(position, memory, seen)
        return picture.revealing and len(picture.under(*picture.new)) > 1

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


def _as_it_lies(picture: Picture, memory: Memory) -> Memory:
    """The memory, with the field and each base that is in sight taken from this picture."""
    bases = {p: tuple(base) for p, base in picture.bases.items() if picture.clear(base_zone(p))}
    return replace(memory, field=picture.on_field, bases=memory.bases | bases)


def _during_reveals(picture: Picture) -> Memory:
    shown = {p: tokens for p in picture.position.playing if (tokens := hauls.shown(picture, p))}
    baseline = picture.baseline if picture.memory.bases else None
    memory = picture.with_round(shown=shown, baseline=baseline)
    return replace(memory, field=picture.on_field) if picture.clear(FIELD) else memory
