"""The five sources of VP, and the scenarios' own endings."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import Text, t
from companion.engine.players import seated
from companion.engine.results import Result, Sum, leaders, totals
from companion.games.farms_race.rules.pieces import (
    BUILDINGS,
    PLAYER_COUNTS,
    ROUNDS,
    TO_WIN,
    VP_SPIES,
    VP_TOKENS,
)
from companion.games.farms_race.rules.position import Position


class _Points(Struct, forbid_unknown_fields=True):
    barns: Annotated[int, Meta(ge=0, le=BUILDINGS["barn"])] = 0
    armories: Annotated[int, Meta(ge=0, le=BUILDINGS["armory"])] = 0
    conquests: Annotated[int, Meta(ge=0, le=99)] = 0
    nukiest: bool = False
    vp_spies: Annotated[int, Meta(ge=0)] = 0


class ScoreFile(Struct, forbid_unknown_fields=True):
    players: dict[str, _Points]
    scenario: Literal["won", "lost"] | None = None
    """Whether two players beat the neutral species in time."""
    format: Annotated[int, Meta(ge=1, le=1)] = 1
    game: Literal["farms-race"] = "farms-race"


def score_file(file: ScoreFile, position: Position | None = None) -> Result:
    """A game of two is always a scenario, though a file alone may be of anything."""
    table = dict(zip(seated(file.players, PLAYER_COUNTS), file.players.values(), strict=True))
    if sum(points.nukiest for points in table.values()) > 1:
        raise BadInput(t("There is only one Nukiest Award."))
    if (n := sum(points.vp_spies for points in table.values())) > len(VP_SPIES):
        raise BadInput(t("That makes {n} VP spies, but the deck has only four.", n=n))
    if file.scenario and len(table) != 2:
        raise BadInput(t("A scenario is for two players."))
    return _final(table, file.scenario or ("won" if position and len(table) == 2 else None))


def result(position: Position) -> Result:
    sums = _sums(_table(position))
    if position.winners == ():
        return _final(_table(position), "lost")
    return Result(sums, position.winners or ())


def count_up(position: Position) -> Result:
    return _final(_table(position), "won" if len(position.players) == 2 else None)


def ahead(position: Position) -> tuple[str, ...]:
    """Who would win if the game ended now."""
    return count_up(position).winners


def doubt(position: Position, file: ScoreFile | None) -> Text | None:
    """What is unlikely about a final count: of this file, or else of the position."""
    table = file.players if file else _table(position)
    points, two = totals(_sums(table)), len(position.players) == 2
    nukes = {player: position.count(player, "nukes") for player in position.players}
    tokens = sum(own.conquests for own in table.values())
    if not any(points.values()):
        return t("Every count is 0. Is that right?")
    if all(own in (_Points(), _Points(barns=1)) for own in table.values()):
        return t("Nobody has more than their first Barn. Is that right?")
    if not two and len(there := tuple(p for p in table if points[p] >= TO_WIN)) > 1:
        return t("{names} have all reached 10 VP, but the first wins. Is that right?", names=there)
    if tokens > (most := VP_TOKENS - (min(ROUNDS.values()) if two else 0)):
        return t(
            "That makes {n} VP tokens, but this game has {most}. Is that right?",
            n=tokens,
            most=most,
        )
    if not file and any(nukes.values()) and position.nukiest not in leaders(nukes):
        return t("The Nukiest Award is not with the most nukes. Is that right?")
    return None


def _table(position: Position) -> dict[str, _Points]:
    counters = ("barns", "armories", "conquests", "vp_spies")
    return {
        player: _Points(
            **{c: position.count(player, c) for c in counters}, nukiest=position.nukiest == player
        )
        for player in position.players
    }


def _final(table: Mapping[str, _Points], scenario: str | None) -> Result:
    sums = _sums(table)
    points = totals(sums)
    if scenario == "lost":
        return Result(sums, (), t("The neutral species has outlasted you both."), lost=True)
    if scenario:
        winner = max([*table][::-1], key=lambda player: (points[player], table[player].conquests))
        tie = t("A tie goes to more VP tokens, and then to the second player.")
        return Result(sums, (winner,), tie if len(leaders(points)) > 1 else None)
    reached = max(points.values()) >= TO_WIN
    remark = t("That reaches the 10 VP that win.") if reached else t("Nobody has reached 10 VP.")
    return Result(sums, leaders(points), remark, facts={"reached_10": reached})


def _sums(table: Mapping[str, _Points]) -> dict[str, tuple[Sum, ...]]:
    return {
        player: tuple(
            Sum(key, label, icon, t("{count} × {each}", count=int(n), each=each), n * each)
            for key, label, icon, n, each in (
                ("barns", t("Barns"), "barn", own.barns, 1),
                ("armories", t("Armories"), "armory", own.armories, 2),
                ("conquests", t("Conquests"), "star", own.conquests, 1),
                ("nukiest", t("Nukiest"), "nuke", own.nukiest, 1),
                ("vp_spies", t("VP spies"), "spy", own.vp_spies, 1),
            )
        )
        for player, own in table.items()
    }
