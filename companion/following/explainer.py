"""Asks the rules which legal actions would explain a sighting. Pure, and knows no game."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.actions import Action
from companion.engine.fouls import Foul
from companion.engine.match import Match
from companion.engine.senses import Candidate
from vision.sighting import Sighting

MAX_POSITIONS = 400  # tried for one sighting; past that the referee waits

Propose: TypeAlias = Callable[[Any, Any, Sighting], Iterable[Candidate[Any]]]
"""As `CameraModel.propose`."""


class Explanation(Struct, frozen=True):
    """Legal steps, in order, after which nothing legal is left to explain."""

    steps: tuple[Candidate[Any], ...]
    match: Match
    foul: tuple[Foul, Candidate[Any]] | None = None
    """An illegal action that would explain more, and is seen for sure."""

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(step.action for step in self.steps)

    @property
    def sure(self) -> bool:
        return all(step.sure for step in self.steps)

    def vouched_for(self) -> "Explanation":
        return replace(self, steps=tuple(replace(step, sure=True) for step in self.steps))


def explain(propose: Propose, match: Match, memory: Any, seen: Sighting) -> list[Explanation]:
    """One explanation for each position that the table may have reached.

    Never empty: where nothing has happened, the explanation has no steps. A doubtful step ends
    its explanation, so that a question is about one thing.
    """
    start = Explanation((), match)
    waiting, visited, found = [start], [match.position], []
    while waiting:
        if len(visited) > MAX_POSITIONS:
            return [start]
        here = waiting.pop(0)
        further, foul = False, None
        known = here.steps[-1].memory if here.steps else memory
        open_ended = here.sure and here.match.refereed
        for candidate in propose(here.match.position, known, seen) if open_ended else ():
            if broken := here.match.check(candidate.action):
                foul = foul or ((broken, candidate) if candidate.sure else None)
                continue
            further, after = True, here.match.apply(candidate.action)
            confirms = not candidate.sure and after.position == here.match.position
            if confirms or after.position not in visited:
                visited.append(after.position)
                waiting.append(Explanation((*here.steps, candidate), after))
        if not further:
            found.append(replace(here, foul=foul))
    return found or [start]


def agreed(explanations: list[Explanation]) -> tuple[Candidate[Any], ...]:
    """The first steps that are sure, and the same in every explanation."""
    common = []
    for step, *others in zip(*(e.steps for e in explanations), strict=False):
        if not all(other.sure and other.action == step.action for other in (step, *others)):
            break
        common.append(step)
    return tuple(common)
