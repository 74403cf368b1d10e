"""A stored game, played through without judging it, so that a rules fix never changes it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from basics.text import t
from companion.engine.actions import Action
from companion.engine.match import Match
from companion.engine.results import Result, Sum
from companion.storage import records
from companion.storage.rows import FIRST_RULES, Line, StoredGame, in_force


class Folded(NamedTuple):
    line: Line
    action: Action
    match: Match
    """After it."""


def header_of(stored: StoredGame) -> records.Header:
    header = records.parse_header(stored.header)
    if stored.rules == FIRST_RULES and header.set_up_has_changed:
        return replace(header, earlier=True)
    return header


def fold(start: Match, lines: Iterable[Line], result: dict[str, Any] | None) -> list[Folded]:
    """The lines in force. A finished game ends on its stored `result`, whatever they now give."""
    steps, match = [], start
    for line in in_force(lines):
        action = records.parse_line(line.action, start)
        if line.rules == FIRST_RULES:
            action = match.as_it_was_played(action)
        match = match.apply(action)
        steps.append(Folded(line, action, match))
    if steps and result and result != outcome(match):
        steps[-1] = steps[-1]._replace(match=replace(match, final=_as_stored(result)))
    return steps


def outcome(match: Match) -> dict[str, Any] | None:
    """What is stored of a game's end."""
    result = match.result
    return {"scores": result.scores, "winners": list(result.winners)} if match.over else None


def _as_stored(result: dict[str, Any]) -> Result:
    label = t("As it was counted")
    sums: dict[str, tuple[Sum, ...]] = {
        name: (Sum("stored", label, "star", label, points),)
        for name, points in result["scores"].items()
    }
    return Result(sums, tuple(result["winners"]), lost=not result["winners"])
