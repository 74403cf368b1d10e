"""A simulated recogniser that repeats what the real one made of pieces in real photos.

`tests.benchmarks.readings` measures that into `measured.json`. Each simulated piece draws one real
piece by lot, and gets its first look and its fresh looks, with the same odds and the same errors.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.companion.following.recognisers import mistaken_for
from vision.looking_again import not_found
from vision.odds import likeliest, pooled
from vision.sighting import SURE, chance

FILE = Path(__file__).with_name("measured.json")
SOURCES = {"real": ("cards", "chessmen", "draughts"), "wooden": ("catan",)}
"""The sets of photos behind each recogniser."""

# In the file, a look is `null` if it found nothing. Else it gives the probability of each of these,
# and of wrong kinds, which are numbered from "1".
RIGHT, NOTHING = "right", "nothing"


class Reading(NamedTuple):
    """One of a piece's looks, with the simulated game's kinds put in."""

    looks: tuple
    """The odds of each. They are empty where nothing was found."""
    number: int = 0

    @property
    def odds(self):
        return self.looks[self.number]

    @property
    def kind(self):
        return next((guess.kind for guess in self.odds if guess.kind), "")

    @property
    def sure(self):
        return bool(self.kind) and chance(self.odds, self.kind) >= SURE

    def next(self):
        """Beyond the fresh looks that were measured, they come round again."""
        return self._replace(number=self.number % (len(self.looks) - 1) + 1)


class Measured:
    """Has the methods of a `Recogniser`."""

    def __init__(self, pieces, phantoms):
        self._pieces, self._phantoms = pieces, phantoms
        self.phantom = len(phantoms) / len(pieces)

    def glance(self, truth, kinds, random, noise):
        return _named(random.choice(self._pieces), truth, mistaken_for(truth, (*kinds,)), random)

    def again(self, last, truth, kinds, random, noise):
        return last.next()

    def phantom_glance(self, kinds, random):
        return _named(random.choice(self._phantoms), None, kinds, random)

    def phantom_again(self, last, random):
        """As the tracker does, it drops a phantom that is likelier nothing than something."""
        reading = last.next()
        so_far = [Reading(last.looks, n) for n in range(max(last.number, reading.number) + 1)]
        return reading if chance(self.odds(so_far, ()), None) <= 1 / 2 else None

    def odds(self, glances, kinds):
        """Pooled as the tracker pools them."""
        odds = ()
        for looks, glance in enumerate(glances):
            if odds:
                odds = pooled(odds, looks, glance.odds or not_found(Reading((odds,)).kind))
            else:
                odds = glance.odds
        return odds


@cache
def measured(name):
    sets = [json.loads(FILE.read_text())[source] for source in SOURCES[name]]
    return Measured(*([x for each in sets for x in each[key]] for key in ("pieces", "phantoms")))


def _named(looks, truth, others, random):
    wrong = sorted({key for look in looks for key in look or ()} - {RIGHT, NOTHING})
    kinds = random.sample(others, min(len(wrong), len(others)))
    names = {RIGHT: truth, NOTHING: None, **dict(zip(wrong, kinds, strict=False))}
    weights = ({names[key]: p for key, p in (look or {}).items() if key in names} for look in looks)
    return Reading(tuple(likeliest(each) if any(each) else () for each in weights))
