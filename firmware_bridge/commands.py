"""`referee flash`."""

import click

from basics.text import t
from firmware_bridge import flashing


@click.command()
@click.option("--serial", "port", metavar="PORT", help="The board's port, if there are several.")
@click.option("--yes", is_flag=True, help="Do not ask before replacing the board's program.")
def flash(port: str | None, yes: bool) -> None:
    """Put the referee's sketch on an Arduino Uno or Nano."""
    flashing.require_tools()
    if port is None:
        port = flashing.only_board()
    else:
        yes = True
    flashing.require_right_chip(port)
    if not yes:  # many 3D printers look just like a Nano
        question = t("Replace the program on the board at {port}?", port=port)
        click.confirm(str(question), abort=True)
    flashing.flash(port)
    click.echo(t("The board on {port} is ready.", port=port))


COMMANDS: tuple[click.Command, ...] = (flash,)
