"""The capture game's score: a point a card."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t, tn
from companion.engine.players import named, seated
from companion.engine.results import Result, Sum, after_tie_break, leaders, totals
from companion.games.reflex_capture.rules.actions import CARDS
from companion.games.reflex_capture.rules.position import Position

PLAYER_COUNTS = range(2, 9)


class _Pile(Struct, forbid_unknown_fields=True):
    cards: Annotated[int, Meta(ge=0)] = 0


class ScoreFile(Struct, forbid_unknown_fields=True):
    players: dict[str, _Pile]
    tie_break: str | None = None
    """Who won it."""
    format: Annotated[int, Meta(ge=1, le=1)] = 1
    game: Literal["reflex-capture"] = "reflex-capture"


def result(position: Position) -> Result:
    """A tie-break names the winner and leaves the main game's counts as they were."""
    sums = _sums(position.main_scores or position.counts)
    if position.phase != "over":
        return Result(sums, ())
    if position.main_scores is None or len(position.racers) == 1:
        return without_leavers(Result(sums, leaders(totals(sums))), position)
    winners = position.ahead(position.counts)
    return Result(sums, winners, t("{name} won the tie-break.", name=winners))


def without_leavers(counted: Result, position: Position) -> Result:
    """A final result, with those who have left out of any tie for the win."""
    winners = position.ahead(dict.fromkeys(counted.winners, 0))
    if winners == counted.winners:
        return counted
    if len(winners) > 1:
        return replace(counted, winners=winners)
    return Result(
        counted.sums, winners, t("{name} stayed longest, and wins the tie.", name=winners)
    )


def score_file(file: ScoreFile) -> Result:
    names = seated(file.players, PLAYER_COUNTS)
    counts = dict(zip(names, (pile.cards for pile in file.players.values()), strict=True))
    if (total := sum(counts.values())) > CARDS:
        raise BadInput(
            t("The players hold {n} cards, but the box has only {most}.", n=total, most=CARDS)
        )
    winners = leaders(counts)
    remark = t("To break the tie, shuffle the claimed cards and play on until one is ahead.")
    counted = Result(_sums(counts), winners, remark if len(winners) > 1 else None)
    return after_tie_break(
        counted, None if file.tie_break is None else named(file.tie_break, names)
    )


def doubt(counted: Result) -> Text | None:
    return None if any(counted.scores.values()) else t("Nobody has a single card. Is that right?")


def _sums(counts: Mapping[str, int]) -> dict[str, tuple[Sum, ...]]:
    return {
        player: (Sum("cards", t("cards"), "deck", tn("{n} card", "{n} cards", n), n),)
        for player, n in counts.items()
    }
