"""A score, with the sums behind it."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t


class Sum(Struct, frozen=True):
    """One line of a player's score."""

    key: str
    label: Text
    icon: str
    working: Text | str
    points: int


class Result(Struct, frozen=True):
    sums: dict[str, tuple[Sum, ...]]
    winners: tuple[str, ...]
    remark: Text | None = None
    lost: bool = False
    """The game is over, and nobody has won."""
    facts: dict[str, bool] = {}
    """What else `referee score` says in JSON."""

    @property
    def over(self) -> bool:
        return bool(self.winners) or self.lost

    @property
    def scores(self) -> dict[str, int]:
        return totals(self.sums)

    @property
    def breakdown(self) -> dict[str, dict[str, int]]:
        return {name: {s.key: s.points for s in sums} for name, sums in self.sums.items()}


class Tally(Struct, frozen=True):
    """One thing to count on the final table, with what the referee knows of it so far."""

    key: str
    label: Text
    icon: str
    most: int
    counts: dict[str, int]


def after_tie_break(result: Result, winner: str | None) -> Result:
    """The scores stay as they are."""
    if winner is None or result.winners == (winner,):
        return result
    if winner not in result.winners:
        raise BadInput(t("{name} is not level at the top, so won no tie-break.", name=winner))
    return replace(result, winners=(winner,), remark=t("{name} won the tie-break.", name=winner))


def totals(sums: Mapping[str, tuple[Sum, ...]]) -> dict[str, int]:
    return {name: sum(line.points for line in lines) for name, lines in sums.items()}


def leaders(scores: Mapping[str, int]) -> tuple[str, ...]:
    return tuple(name for name, score in scores.items() if score == max(scores.values()))
