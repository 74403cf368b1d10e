"""How far a long command has come, on standard error, so that standard output stays clean."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

import click

from basics.text import Text

Progress: TypeAlias = Callable[[float], None]
"""Is told the share of the work that is done, from 0 to 1."""

LOGGED_STEP = 10  # per cent between lines, where standard error is no terminal

_WIPE_LINE = "\r\x1b[K"


@contextmanager
def shown(label: Text) -> Iterator[Progress]:
    """A terminal gets one line that is written over and then wiped. A log gets a few lines."""
    terminal, last = sys.stderr.isatty(), -1

    def show(share: float) -> None:
        nonlocal last
        step = 1 if terminal else LOGGED_STEP
        if (percent := int(100 * min(1, share)) // step * step) > last:
            last, start = percent, _WIPE_LINE if terminal else ""
            click.echo(f"{start}{label} {percent}%", err=True, nl=not terminal)

    try:
        yield show
    finally:
        _wipe()


def say(line: Text | str, err: bool = False) -> None:
    """Prints a line while progress is being shown."""
    _wipe()
    click.echo(line, err=err)


def warn(text: Text) -> None:
    say(text, err=True)


def _wipe() -> None:
    if sys.stderr.isatty():
        click.echo(_WIPE_LINE, err=True, nl=False)
