"""The follower's pure step: from a record, a memory and a sighting to moves and a verdict."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from companion.engine.actions import Action
from companion.engine.costs import FOUL, MARGIN
from companion.engine.game import Chance
from companion.engine.match import Match
from companion.engine.senses import CameraModel, Candidate, Difference
from companion.following.explainer import Explanation, Propose, agreed, explain
from companion.play.questions import Call, NoMove
from vision.sighting import Sighting, Token

FOUL_AFTER = 1.0  # seconds for which an illegal move must have been seen
MAX_MOVES = 200  # from one sighting, in case a game's moves go round in a circle
MAX_ANSWERS = 8


class Charge(Struct, frozen=True):
    """A foul that the table shows, and that is called once it has lasted for `grace` seconds."""

    call: Call
    grace: float
    pieces: tuple[Token, ...]


class Progress(Struct, frozen=True):
    """What a sighting shows beyond doubt."""

    moves: tuple[Candidate[Any], ...]
    actions: tuple[Action, ...]
    """The moves as the journal will have them."""
    match: Match
    memory: Any
    explanations: list[Explanation]
    """Of what is left."""


class Verdict(Struct, frozen=True):
    """What is to be made of the rest of the sighting."""

    rivals: tuple[Explanation, ...] = ()
    """Explanations that are too close to choose between, the likeliest first."""
    charge: Charge | None = None
    differences: tuple[Difference, ...] = ()
    played_on: bool = False
    suspects: tuple[Token, ...] = ()
    """The pieces on whose reading any of that hangs."""


class Stepper(Struct, frozen=True):
    model: CameraModel[Any, Any]
    propose: Propose
    chance: Chance

    def advance(
        self, match: Match, memory: Any, seen: Sighting, claims: Sequence[str] = ()
    ) -> Progress:
        """`claims` are the players who have buzzed for a piece, in order."""
        moves: list[Candidate[Any]] = []
        actions: list[Action] = []
        explanations = [Explanation((), match)]
        while match.refereed and len(moves) < MAX_MOVES:
            explanations = _claimed(explain(self.propose, match, memory, seen), claims)
            if not (steps := agreed(explanations)):
                break
            for step in steps:
                moves.append(step)
                for action in match.as_journalled(step.action, self.chance):
                    if match.check(action):  # the table will refuse it, and say why
                        return Progress((*moves,), (*actions,), match, memory, explanations)
                    actions.append(action)
                    match = match.apply(action)
                memory = step.memory
        memory = self.model.remember(match.position, memory, seen)
        return Progress((*moves,), (*actions,), match, memory, explanations)

    def judge(self, progress: Progress, seen: Sighting) -> Verdict:
        model, explanations = self.model, progress.explanations
        now = progress.match.position, progress.memory, seen
        if not progress.match.refereed:
            return Verdict()
        differences = tuple(model.differences(*now))
        steps = (step for e in explanations for step in (*e.steps, *(e.foul or ())[1:]))
        suspects = [piece for step in steps for piece in step.pieces]
        charge = _illegal_move(explanations)
        if charge is None and (lapse := model.lapse(*now)):
            suspects += lapse.pieces
            if lapse.cost + FOUL <= -MARGIN:
                charge = Charge(Call(lapse.foul, NoMove(), True), lapse.grace, lapse.pieces)
        played_on = not seen.hidden and model.played_on(*now)
        return Verdict(_rivals(explanations), charge, differences, played_on, (*suspects,))

    def fits_without(
        self, action: Action, match: Match, memory: Any, seen: Sighting, now: Verdict
    ) -> bool:
        """True if the table fits better had `action` not been made from this match.

        To outweigh a foul, the table has to be exactly as it was before that action.
        """
        instead = explain(self.propose, match, memory, seen)
        best = instead[0]
        if best.foul or len(agreed(instead)) < len(best.steps) or action in best.actions:
            return False
        if now.charge and best.steps:
            return False
        position, allowed = best.match.position, 0 if now.charge else len(now.differences) - 1
        memory = self.model.remember(
            position, best.steps[-1].memory if best.steps else memory, seen
        )
        return len([*self.model.differences(position, memory, seen)]) <= allowed


def _claimed(explanations: list[Explanation], claims: Sequence[str]) -> list[Explanation]:
    """Where the camera cannot tell whose move it was, the first to buzz made it."""
    moves = [e for e in explanations if e.steps]
    for player in claims if len(moves) > 1 and explanations[0].steps else ():
        own = [e for e in moves if getattr(e.actions[0], "player", None) == player]
        if len(own) == 1:
            return [own[0].vouched_for()]
    return explanations


def _rivals(explanations: list[Explanation]) -> tuple[Explanation, ...]:
    """The explanations to ask about. None if "nothing" is likeliest: a move may be half made."""
    if not explanations[0].steps:
        return ()
    distinct = {repr(e.actions): e for e in reversed(explanations) if e.steps}
    return tuple(e for e in explanations if distinct.get(repr(e.actions)) is e)[:MAX_ANSWERS]


def _illegal_move(explanations: list[Explanation]) -> Charge | None:
    """The foul to call, unless another player may have made a foul with the same piece."""
    if explanations[0].steps or explanations[0].foul is None:
        return None
    foul, move = explanations[0].foul
    for other, rival in (e.foul for e in explanations if e.foul):
        places = {(piece.x, piece.y) for piece in rival.pieces}
        if other.players != foul.players and any((p.x, p.y) in places for p in move.pieces):
            return None
    return Charge(Call(foul, move.action, True), FOUL_AFTER, move.pieces)
