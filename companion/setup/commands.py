"""The commands that set a table up."""

import click

COMMANDS: tuple[click.Command, ...] = ()
