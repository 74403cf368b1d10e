"""Finds the rules that answer a few typed words, in any of the referee's languages."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from math import log

from basics.errors import BadInput
from basics.languages import NAMES, translations
from basics.text import Text, t
from companion.engine.manual import Rule

MAX_QUERY = 200  # characters
HEADING_WEIGHT = 4  # a word in a rule's title or search words, against one in its text
WORTH_SHOWING = 0.2  # share of the best rule's score
ENDING = 2  # letters in which two forms of a word may differ, as "trade" and "trading" do
MIN_STEM = 4  # letters
MIN_PREFIX = 3  # letters of a word that is still being typed

_FILLERS = t(
    "a an and are at be can do does for from get happens how i if in is it many may me much must "
    "my of on or should the there to we what when where which who why with you your"
)


def search(rules: Sequence[Rule], query: str) -> list[int]:
    """Indices into `rules`, best first. A query with no word to go by gives them all."""
    if len(query) > MAX_QUERY:
        raise BadInput(t("Ask in at most {n} characters.", n=MAX_QUERY))
    if not (typed := _words(query) - _vocabulary(_FILLERS)):
        return [*range(len(rules))]
    scores, hits = [0.0] * len(rules), [0] * len(rules)
    for word in sorted(typed):
        weights = {n: weight for n, rule in enumerate(rules) if (weight := _weight(word, rule))}
        for n, weight in weights.items():
            scores[n] += weight * log(1 + len(rules) / len(weights))  # a rare word says more
            hits[n] += 1
    least = WORTH_SHOWING * max(scores, default=0)
    found = (n for n, count in enumerate(hits) if 2 * count >= len(typed) and scores[n] >= least)
    return sorted(found, key=lambda n: -scores[n])


def _weight(word: str, rule: Rule) -> int:
    for weight, text in (HEADING_WEIGHT, rule.title), (HEADING_WEIGHT, rule.words), (1, rule.text):
        if text and any(_same_word(word, known) for known in _vocabulary(text)):
            return weight
    return 0


def _same_word(typed: str, known: str) -> bool:
    shorter = min(len(typed), len(known))
    stem = shorter if shorter < MIN_STEM else max(MIN_STEM, shorter - ENDING)
    return typed == known or (shorter >= MIN_PREFIX and typed[:stem] == known[:stem])


@cache
def _vocabulary(text: Text) -> frozenset[str]:
    return _words(" ".join(text.say(translations(code)) for code in NAMES))


def _words(text: str) -> frozenset[str]:
    """Without capitals or accents, which people seldom type into a search."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return frozenset(
        re.findall(r"\w+", "".join(c for c in letters if not unicodedata.combining(c)))
    )
