"""Steps through a game's teaching plan: the pictures in which the owner lays its pieces out."""

from collections.abc import Collection

from companion.engine.kit import Lot, Spread
from companion.engine.match import Match


def plan_of(match: Match) -> tuple[Spread, ...]:
    return match.game.teaching_plan(match.position)


def lots_of(match: Match) -> dict[str, Lot]:
    return {lot.kind: lot for spread in plan_of(match) for row in spread.rows for lot in row}


def next_spread(match: Match, wanted: Collection[str]) -> Spread | None:
    """The first picture of the plan that has any of these kinds, without its other kinds."""
    for spread in plan_of(match):
        rows = (tuple(lot for lot in row if lot.kind in wanted) for row in spread.rows)
        if kept := tuple(filter(None, rows)):
            cards = any(lot.printed for row in spread.rows for lot in row if lot.kind not in wanted)
            return Spread(kept, None if cards else spread.advice)
    return None
