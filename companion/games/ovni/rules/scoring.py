"""Ovni's six-part score, and its two tie-breaks."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import Text, t
from companion.engine.doubts import NOTHING_COUNTED, beyond_play, one_question
from companion.engine.players import seated
from companion.engine.results import Result, Sum, totals
from companion.games.ovni.rules.holdings import (
    COUNTERS,
    Cities,
    Holdings,
    Mission,
    controls,
    impossible,
)
from companion.games.ovni.rules.pieces import ALIENS, CITIES, PLAYER_COUNTS, aliens_in_play

MAJORITY = 10
ON_BOARD, ON_PLATFORM = 2, 1
AIRSPACE = 4
MAPPING = 3
OF_A_COLOUR = (0, 1, 3, 6)
VARIETY = {5: 10, 6: 15}
MISSION_DONE, MISSION_FAILED = 8, -5

_TIE_BREAKS = (
    t("Level on points: more UFOs on the board win."),
    t("Level on UFOs too: more humans win."),
)


class ScoreFile(Struct, forbid_unknown_fields=True):
    players: dict[str, Holdings]
    dummy: Holdings | None = None
    format: Annotated[int, Meta(ge=1, le=1)] = 1
    game: Literal["ovni"] = "ovni"


def score_file(file: ScoreFile, dummy: Holdings | None = None) -> Result:
    """`dummy` is a running game's, where it competes."""
    players = seated(file.players, PLAYER_COUNTS)
    table = dict(zip(players, file.players.values(), strict=True))
    if file.dummy is not None:
        if len(players) != 2:
            raise BadInput(t("Only a game for two has a dummy."))
        table["dummy "] = file.dummy  # no player's name ends in a space
    if problem := impossible(table):
        raise BadInput(problem)
    return final(players, table if dummy is None else table | {"dummy ": dummy})


def doubt(players: tuple[str, ...], table: Mapping[str, Holdings]) -> Text | None:
    own = [table[player] for player in players]
    if not any(held.missions or any(map(held.count, COUNTERS)) for held in own):
        return one_question(NOTHING_COUNTED)
    aliens = {name: sum(h.group(kind) for h in table.values()) for kind, name in ALIENS.items()}
    without = tuple(player for player in players if not table[player].missions)
    no_mission = t("No mission is entered for {names}, though everyone keeps one.", names=without)
    return one_question(
        beyond_play(aliens, len(players), aliens_in_play(len(players))),
        no_mission if without else None,
    )


def sums(players: Iterable[str], table: Mapping[str, Holdings]) -> dict[str, tuple[Sum, ...]]:
    """A colour in `table` that is no player competes, and what it wins goes to nobody."""
    return {player: _sums(player, table) for player in players}


def final(players: tuple[str, ...], table: Mapping[str, Holdings]) -> Result:
    lines = sums(players, table)
    points = totals(lines)
    ranks = {p: (points[p], table[p].on_board, sum(table[p].humans.values())) for p in players}
    best = max(ranks.values())
    winners = tuple(player for player in players if ranks[player] == best)
    level = [
        depth for depth in (1, 2) if sum(r[:depth] == best[:depth] for r in ranks.values()) > 1
    ]
    return Result(
        lines, winners, _TIE_BREAKS[level[-1] - 1] if level and len(winners) == 1 else None
    )


def fulfilled(mission: Mission, colour: str, table: Mapping[str, Holdings]) -> bool:
    if mission.done is not None:
        return mission.done
    held = table[colour]
    return (
        _enough(mission.control, (city for city in CITIES if controls(colour, city, table)))
        and _enough(mission.mapped, held.mapped)
        and all(held.humans.get(kind, 0) >= n for kind, n in mission.humans.items())
        and all(held.group(kind) >= n for kind, n in mission.aliens.items())
        and all(held.captured.get(kind, 0) >= n for kind, n in mission.captured.items())
        and held.on_board >= (mission.launched or 0)
    )


def _enough(wanted: Cities | None, cities: Iterable[int]) -> bool:
    return not wanted or sum(c % 2 == (wanted.cities == "odd") for c in cities) >= wanted.count


def _sums(colour: str, table: Mapping[str, Holdings]) -> tuple[Sum, ...]:
    held = table[colour]
    majorities = []
    for kind in ALIENS:
        counts = [other.group(kind) for other in table.values()]
        if held.group(kind) == max(counts) > 0:
            majorities.append(MAJORITY // counts.count(max(counts)))
    herds = sorted((OF_A_COLOUR[n] for n in held.humans.values() if n), reverse=True)
    humans = [*herds, VARIETY.get(len(herds), 0)]
    missions = [
        MISSION_DONE if fulfilled(m, colour, table) else MISSION_FAILED for m in held.missions
    ]
    airspace = sum(controls(colour, city, table) for city in CITIES)
    fleet = _times(held.on_board, ON_BOARD)
    if held.platform:
        fleet = t("{a} + {b}", a=fleet, b=held.platform * ON_PLATFORM)
    fleet_points = held.on_board * ON_BOARD + held.platform * ON_PLATFORM
    mapped = len(held.mapped)
    lines = (
        Sum("majorities", t("Alien majorities"), "pilot", _added(majorities), sum(majorities)),
        Sum("ufos", t("UFOs"), "ship", fleet, fleet_points),
        Sum("airspace", t("Airspace"), "city", _times(airspace, AIRSPACE), airspace * AIRSPACE),
        Sum("mapping", t("Mapping"), "map", _times(mapped, MAPPING), mapped * MAPPING),
        Sum("humans", t("Humans"), "scientist", _added(humans), sum(humans)),
        Sum("missions", t("Missions"), "mission", _added(missions), sum(missions)),
    )
    extra = Sum("adjustment", t("Adjustment"), "star", _added([held.adjustment]), held.adjustment)
    return (*lines, extra) if held.adjustment else lines


def _times(count: int, each: int) -> Text:
    return t("{count} × {each}", count=count, each=each)


def _added(parts: list[int]) -> str:
    return (
        " + ".join(str(part) for part in parts if part).replace("+ -", "− ").replace("-", "−")
        or "0"
    )
