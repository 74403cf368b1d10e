"""`referee serve` and `referee demo`."""

import sys
import tempfile
import webbrowser
from contextlib import closing, nullcontext
from pathlib import Path
from urllib.parse import urlsplit

import click

from basics.text import t
from companion.rules.games import game_called
from web import upkeep

_host = click.option("--host", default="0.0.0.0", show_default=True, help="Where to listen.")
_port = click.option(
    "--port", default=upkeep.PORT, show_default=True, type=click.IntRange(0, 65535)
)


@click.command()
@_host
@_port
@upkeep.data_option
@click.option("--camera", metavar="INDEX|URL|FILE", help="Instead of the one chosen in the app.")
@click.option("--serial", metavar="PORT|URL", multiple=True, help="A board, or a dice tray.")
@click.option("--name", callback=upkeep.machine_name, help="Also answer at NAME.local.")
def serve(
    host: str, port: int, data: Path, camera: str | None, serial: tuple[str, ...], name: str | None
) -> None:
    """Start the referee."""
    from companion.machine.naming import announced
    from companion.referee import Referee
    from web.server import Server

    with Server(host, port) as server, closing(Referee(data, serial)) as referee:
        referee.start(camera)
        server.open(referee)
        if referee.eyes.camera is None:
            click.echo(t("No camera is set up, so moves are tapped in."))
        if not serial:
            click.echo(t("A buzzer board is used as soon as one is plugged in."))
        click.echo(t("Games are kept in {folder}.", folder=str(data)))
        port = urlsplit(server.address).port or port
        with announced(name, host, port, click.echo) if name else nullcontext():
            server.wait()


@click.command()
@click.argument("game", default="reflex-capture")
@_host
@_port
def demo(game: str, host: str, port: int) -> None:
    """Watch the referee at a simulated table: reflex-capture, ufo-farmer, ovni or farms-race."""
    game = game_called(game).id
    from companion.demo import Demo
    from web.server import Server

    with (
        Server(host, port) as server,
        tempfile.TemporaryDirectory() as folder,
        closing(Demo(game, Path(folder))) as simulated,
    ):
        simulated.start()
        address = server.open(simulated.referee, f"/games/{simulated.table.id}/tv", demo=True)
        if sys.stdout.isatty():
            webbrowser.open(address)
        click.echo(t("The players, camera and board are simulated. The referee is the real one."))
        simulated.play(click.echo)
        server.wait()


COMMANDS: tuple[click.Command, ...] = (serve, demo, upkeep.doctor, upkeep.install_service)
