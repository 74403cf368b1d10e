"""Asks the rules which legal actions would explain a sighting. Pure, and knows no game."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.actions import Action
from companion.engine.costs import FOUL, MARGIN
from companion.engine.fouls import Foul
from companion.engine.match import Match
from companion.engine.senses import Candidate
from vision.sighting import Sighting

MAX_POSITIONS = 400  # tried for one sighting; past that the referee waits
_ROUNDING = 0.01  # nats, by which two orders of the same moves may differ

Propose: TypeAlias = Callable[[Any, Any, Sighting], Iterable[Candidate[Any]]]
"""As `CameraModel.propose`."""


class Explanation(Struct, frozen=True):
    """Legal steps, in order, and perhaps an illegal one after them."""

    steps: tuple[Candidate[Any], ...]
    match: Match
    foul: tuple[Foul, Candidate[Any]] | None = None
    cost: float = 0.0
    """In nats, against "nothing has happened"."""

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(step.action for step in self.steps)

    @property
    def sure(self) -> bool:
        return all(step.sure for step in self.steps)

    def vouched_for(self) -> "Explanation":
        return replace(self, steps=tuple(replace(step, sure=True) for step in self.steps))


def explain(propose: Propose, match: Match, memory: Any, seen: Sighting) -> list[Explanation]:
    """The explanations that are within the margin of the likeliest, legal ones first.

    Never empty: "nothing has happened" is the explanation with no steps. A doubtful step ends its
    explanation, so that a question is about one thing.
    """
    start = Explanation((), match)
    waiting, found = [start], [start]
    while waiting:
        if len(found) > MAX_POSITIONS:
            return [start]
        here = waiting.pop(0)
        known = here.steps[-1].memory if here.steps else memory
        candidates = [*propose(here.match.position, known, seen)] if here.match.refereed else []
        if here is start and candidates and all(c.cost is None for c in candidates):
            return _without_costs(propose, match, memory, seen, candidates)
        for candidate in candidates:
            longer = _extended(here, candidate, known)
            if longer.foul or (not candidate.evident and _same_end(longer, here)):
                found.append(longer)  # a foul, or a question that only confirms the record
                continue
            twin = next((other for other in found if _same_end(longer, other)), None)
            if twin is None or (longer.cost < twin.cost - _ROUNDING and not _leads_to(twin, here)):
                found = [*(other for other in found if other is not twin), longer]
                waiting += [longer] if candidate.evident else []
    best = min(explanation.cost for explanation in found)
    close = (explanation for explanation in found if explanation.cost < best + MARGIN)
    return sorted(close, key=lambda e: (e.foul is not None, e.cost, -len(e.steps)))


def agreed(explanations: list[Explanation]) -> tuple[Candidate[Any], ...]:
    """The first steps that are the same in every explanation."""
    common = []
    for step, *others in zip(*(e.steps for e in explanations), strict=False):
        if not all(other.sure and other.action == step.action for other in (step, *others)):
            break
        common.append(step)
    return tuple(common)


def _extended(here: Explanation, candidate: Candidate[Any], memory: Any) -> Explanation:
    """`here`, followed by each of the candidate's actions up to the first foul."""
    steps, match, cost = here.steps, here.match, here.cost + candidate.nats
    actions = candidate.action, *candidate.then
    for n, action in enumerate(actions, 1):
        known = candidate.memory if n == len(actions) else memory
        step = replace(candidate, action=action, memory=known, then=(), sure=True)
        if foul := match.check(action):
            return Explanation(steps, match, (foul, step), cost + FOUL)
        steps, match = (*steps, step), match.apply(action)
    return Explanation(steps, match, None, cost)


def _same_end(one: Explanation, other: Explanation) -> bool:
    return other.foul is None and one.match.position == other.match.position


def _leads_to(first: Explanation, later: Explanation) -> bool:
    return later.actions[: len(first.steps)] == first.actions


def _without_costs(
    given: Propose, match: Match, memory: Any, seen: Sighting, first: list[Candidate[Any]]
) -> list[Explanation]:
    """As `explain`, for a game whose candidates have no `cost`, only `sure`."""

    def propose(position: Any, known: Any, seen: Sighting) -> Iterable[Candidate[Any]]:
        if position is match.position and known is memory:
            return first
        return [replace(c, sure=c.evident) for c in given(position, known, seen)]

    start = Explanation((), match)
    waiting, visited, found = [start], [match.position], []
    while waiting:
        if len(visited) > MAX_POSITIONS:
            return [start]
        here = waiting.pop(0)
        further, foul = False, None
        known = here.steps[-1].memory if here.steps else memory
        open_ended = all(s.evident for s in here.steps) and here.match.refereed
        for candidate in propose(here.match.position, known, seen) if open_ended else ():
            if broken := here.match.check(candidate.action):
                foul = foul or ((broken, candidate) if candidate.evident else None)
                continue
            further, after = True, here.match.apply(candidate.action)
            confirms = not candidate.evident and after.position == here.match.position
            if confirms or after.position not in visited:
                visited.append(after.position)
                waiting.append(Explanation((*here.steps, candidate), after))
        if not further:
            found.append(replace(here, foul=foul))
    return found or [start]
