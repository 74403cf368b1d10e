"""Which of several moves the new pieces in a zone show, when each would bring some there."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

from msgspec.structs import replace

from companion.engine.actions import Action
from companion.games.ovni.camera import odds
from companion.games.ovni.camera.look import Look, Step
from companion.games.ovni.camera.stock import zone_of
from companion.games.ovni.rules import moves
from vision.sighting import Token

MOST_ANSWERS = 10  # past that, the ordinary form is the quicker way
_MOST_PIECES = 6


class Fit(NamedTuple):
    cost: float
    action: Action
    readings: tuple[tuple[Token, str], ...]

    @property
    def plain(self) -> bool:
        """Whether every piece is surely what the move needs."""
        return all(token.sure and token.kind == kind for token, kind in self.readings)


def fit(look: Look, action: Action, kinds: Sequence[str], tokens: Sequence[Token]) -> Fit:
    """The move at its likeliest. With too few pieces it is half done, and has no likelihood."""
    cost = {(token, kind): look.cost(token, kind) for token in tokens for kind in kinds}
    likely = sorted(tokens, key=lambda token: min(cost[token, kind] for kind in kinds))
    ways = permutations(likely[:_MOST_PIECES], len(kinds))
    pairings = (tuple(zip(way, kinds, strict=True)) for way in ways)
    fits = (Fit(sum(map(cost.__getitem__, pairs)), action, pairs) for pairs in pairings)
    return min(fits, key=lambda fit: fit.cost, default=Fit(float("inf"), action, ()))


def likeliest(look: Look, fits: Iterable[Fit]) -> list[Step]:
    """One sure step, or the answers to a question, or none if no move is likely."""
    ranked = sorted(fits, key=lambda fit: fit.cost)
    if not ranked or ranked[0].cost >= 0:
        return []
    rivals = [fit for fit in ranked if fit.cost < min(0, ranked[0].cost + odds.BEYOND_DOUBT)]
    sure = len(rivals) == 1 and ranked[0].cost <= -odds.BEYOND_DOUBT
    return [step(look, fit, sure) for fit in rivals] if len(rivals) <= MOST_ANSWERS else []


def judged(look: Look, fits: Iterable[Fit]) -> list[Step]:
    """An illegal move if no legal one comes near it, and else the likeliest legal ones."""
    ranked = sorted((fit for fit in fits if fit.cost < 0), key=lambda fit: fit.cost)
    legal = [fit for fit in ranked if moves.check(look.position, fit.action) is None]
    if ranked and ranked[0].cost + odds.BEYOND_EXCUSE <= (legal[0].cost if legal else 0):
        return [step(look, ranked[0])]
    return likeliest(look, legal)


def step(look: Look, fit: Fit, sure: bool = True) -> Step:
    """The camera learns from an answer, unless it leaves open which doubtful piece is which."""
    readings = [(token, (zone_of(token), kind)) for token, kind in fit.readings]
    guessed = {kind for token, kind in fit.readings if not token.sure}
    misread = any(token.kind != kind for token, kind in fit.readings)
    found = look.step(fit.action, readings, sure)
    return replace(found, pieces=()) if len(guessed) > 1 and misread else found
