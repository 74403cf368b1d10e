"""How often a simulated recogniser errs, and the odds that follow from that by Bayes' rule."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

from vision.sighting import Guess

LISTED = 3  # kinds in a token's odds, beside "nothing"


class Glance(NamedTuple):
    """What one look says of a piece. Its kind is empty if the piece is not recognised."""

    kind: str
    sure: bool


class Recogniser(NamedTuple):
    """Each rate is a probability for one look at one piece."""

    unsure: float
    unrecognised: float
    surely_wrong: float
    phantom: float
    """For each change on the table."""
    unsure_and_wrong: float = 0.5
    """The share of unsure readings."""
    repeats: float = 0.0
    """That a further look only repeats the one before it, right or wrong."""

    def glance(self, truth, kinds, random, noise):
        others = mistaken_for(truth, tuple(kinds))
        if random.random() < self.unsure * noise:
            other = random.choice(others)
            return Glance(other if random.random() < self.unsure_and_wrong else truth, False)
        if random.random() < self.unrecognised * noise:
            return Glance("", False)
        if truth != "ship" and random.random() < self.surely_wrong * noise:
            return Glance(random.choice([other for other in others if other != "ship"]), True)
        return Glance(truth, True)

    def again(self, last, truth, kinds, random, noise):
        repeated = random.random() < self.repeats
        return last if repeated else self.glance(truth, kinds, random, noise)

    def phantom_glance(self, kinds, random):
        return Glance(random.choice(kinds), False)

    def phantom_again(self, last, random):
        """`None` once the phantom has gone."""
        return last if random.random() < self.repeats else None

    def odds(self, glances, kinds):
        return _odds(self, tuple(glances), tuple(kinds))

    def likelihood(self, glance, truth, kinds):
        """Of that glance, for a piece of this kind."""
        others = mistaken_for(truth, kinds)
        if not glance.kind:
            return self.unrecognised
        if glance.kind == truth:
            sure = 1 - self.unsure - self.unrecognised - self.surely_wrong
            return sure if glance.sure else self.unsure * (1 - self.unsure_and_wrong)
        if glance.kind not in others or (glance.sure and "ship" in (truth, glance.kind)):
            return 0.0
        wrong = self.surely_wrong if glance.sure else self.unsure * self.unsure_and_wrong
        return wrong / len(others)


POOR = Recogniser(unsure=0.03, unrecognised=0.005, surely_wrong=0.002, phantom=0.005)


@cache
def mistaken_for(kind, kinds):
    return [other for other in kinds if ("card" in other) == ("card" in kind) and other != kind]


@cache
def _odds(recogniser, glances, kinds):
    """Every kind is equally likely beforehand. A phantom is always unsure, and of any kind."""
    if not any(glance.kind for glance in glances):
        return ()
    first, repeats = glances[0], recogniser.repeats
    weights = {kind: recogniser.likelihood(first, kind, kinds) for kind in kinds}
    nothing = 0.0 if first.sure or not first.kind else recogniser.phantom
    for last, glance in pairwise(glances):
        repeated = repeats * (glance == last)
        nothing *= repeated
        for kind in kinds:
            weights[kind] *= repeated + (1 - repeats) * recogniser.likelihood(glance, kind, kinds)
    total = sum(weights.values()) + nothing
    # A kind that is no likelier than most others is left to share what remains.
    ranked = sorted(weights, key=lambda kind: -weights[kind])
    named = {glance.kind for glance in glances}
    guesses = [Guess(kind, weights[kind] / total) for kind in ranked if kind in named][:LISTED]
    guesses.append(Guess(None, nothing / total))
    return tuple(sorted(guesses, key=lambda guess: -guess.probability))
