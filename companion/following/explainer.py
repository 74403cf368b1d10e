"""Asks the rules which legal actions would explain a sighting. Pure, and knows no game."""

from typing import Any

from msgspec import Struct

from companion.questions import Call
from companion.rules.actions import Action
from companion.rules.match import Match
from companion.rules.senses import Eyes
from vision.sighting import Sighting

MAX_POSITIONS = 400  # tried for one sighting; past that the referee waits


class Explanation(Struct, frozen=True):
    """Legal actions, in order, after which nothing legal is left to explain."""

    actions: tuple[Action, ...]
    match: Match
    memory: Any
    sure: bool = True
    foul: Call | None = None
    """An illegal action that would explain more, and is seen for sure."""


def explain(eyes: Eyes[Any, Any], match: Match, memory: Any, seen: Sighting) -> list[Explanation]:
    """One explanation for each position that the table may have reached.

    Never empty: where nothing has happened, the explanation has no actions. A doubtful action ends
    its explanation, so that a question is about one thing.
    """
    start = Explanation((), match, memory)
    waiting, visited, found = [start], [match.position], []
    while waiting:
        if len(visited) > MAX_POSITIONS:
            return [start]
        here = waiting.pop(0)
        further, foul = False, None
        open_ended = here.sure and here.match.refereed
        for candidate in eyes.propose(here.match.position, here.memory, seen) if open_ended else ():
            if broken := here.match.check(candidate.action):
                foul = foul or (Call(broken, candidate.action, True) if candidate.sure else None)
                continue
            further, after = True, here.match.apply(candidate.action)
            if after.position not in visited:
                visited.append(after.position)
                actions = (*here.actions, candidate.action)
                waiting.append(Explanation(actions, after, candidate.memory, candidate.sure))
        if not further:
            found.append(Explanation(here.actions, here.match, here.memory, here.sure, foul))
    return found or [start]
