"""The `referee` command. Each package owns its commands; this gathers them."""

import io
import sys

import click

from basics.errors import BadInput
from basics.languages import from_environment, translations
from basics.text import reader
from companion import commands as games
from companion.setup import commands as setup
from firmware_bridge import commands as boards
from vision import commands as seeing
from web import commands as serving

BAD_INPUT = 2


class _Referee(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        reader.set(translations(from_environment()))
        try:
            return super().invoke(ctx)
        except BadInput as error:
            click.echo(error.text, err=True)
            ctx.exit(BAD_INPUT)


@click.group(
    "referee",
    cls=_Referee,
    commands=[c for own in (serving, games, seeing, setup, boards) for c in own.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="table-referee")
def main() -> None:
    """Referees games played with real pieces on a real table. New here? Try the demo."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a player's name must not crash an old terminal
            stream.reconfigure(errors="replace")
