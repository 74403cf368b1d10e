"""Fills in forms as a page does."""

from collections import Counter
from itertools import product


def fillings(form):
    """Every way to fill it in."""
    picks = [product([c.value for c in f.choices], repeat=f.count or 1) for f in form.fields]
    return (_line(form, each) for each in product(*picks))


def filled(form, rng):
    return _line(
        form, [[rng.choice(f.choices).value for _ in range(f.count or 1)] for f in form.fields]
    )


def _line(form, picks):
    line = dict(form.fixed)
    for field, values in zip(form.fields, picks, strict=True):
        value = list(values) if field.count else values[0]
        if field.each:
            value = {pick: n * field.each for pick, n in Counter(values).items()}
        key, _, inner = field.name.partition(".")
        line[key] = line.get(key, {}) | {inner: value} if inner else value
    return line
