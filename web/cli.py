"""The `referee` command. Each package owns its commands; this gathers them."""

import io
import sys

import click

from basics.errors import BadInput
from basics.languages import from_environment, translations
from basics.text import reader
from companion.commands import replay, score, watch
from firmware_bridge.commands import flash
from vision.commands import dice, find, teach
from web.commands import demo, serve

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
    commands=[serve, demo, replay, score, dice, teach, find, watch, flash],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="table-referee")
def main() -> None:
    """Referees games played with real pieces on a real table. New here? Try: referee demo"""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a player's name must not crash an old terminal
            stream.reconfigure(errors="replace")
