"""`referee serve`, `referee demo`, `referee link` and `referee check-game`."""

import tempfile
from contextlib import closing, nullcontext
from pathlib import Path

import click
from click.core import ParameterSource

from basics.errors import BadInput
from basics.text import t
from companion.games.registry import GAMES, game_called
from web import upkeep

_host = click.option("--host", default="0.0.0.0", show_default=True, help="Where to listen.")
_port = click.option(
    "--port", default=upkeep.PORT, show_default=True, type=click.IntRange(0, 65535)
)


@click.command()
@_host
@_port
@upkeep.data_option
@click.option(
    "--camera", metavar="phone|INDEX|URL|FILE", help="Instead of the one chosen in the app."
)
@click.option("--serial", metavar="PORT|URL", multiple=True, help="A board, or a dice tray.")
@click.option("--name", callback=upkeep.machine_name, help="Also answer at NAME.local.")
@click.option("--no-browser", is_flag=True, help="Do not open the host’s page.")
@click.option("--no-secrets", is_flag=True, help="Print no key or camera link, as for a log.")
def serve(
    host: str,
    port: int,
    data: Path,
    camera: str | None,
    serial: tuple[str, ...],
    name: str | None,
    no_browser: bool,
    no_secrets: bool,
) -> None:
    """Start the referee."""
    from companion.machine import service
    from companion.machine.naming import announced
    from companion.referee import Referee
    from vision.phone import is_phone
    from web.server import Server

    with Server(host, port) as server, closing(Referee(data, serial)) as referee:
        referee.start(camera)
        server.open(referee)
        if no_secrets or service.prints_to_the_log():
            server.print_address()
        else:
            server.print_link()
            if camera and is_phone(camera):
                server.print_camera_link()
            if not no_browser:
                server.open_in_browser()
        if referee.camera_feed.camera is None:
            click.echo(t("No camera is set up, so moves are tapped in."))
        if not serial:
            click.echo(t("A buzzer board is used as soon as one is plugged in."))
        click.echo(t("Games are kept in {folder}.", folder=str(data)))
        with announced(name, host, server.port, click.echo) if name else nullcontext():
            server.wait()


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="If it is not the usual one.")
@upkeep.data_option
@click.pass_context
def link(context: click.Context, port: int | None, data: Path) -> None:
    """Show the link and code for the host again, as for a referee that runs as a service."""
    from companion.machine import service
    from companion.storage.journal import FILE_NAME, Journal
    from web.access import host_key
    from web.addresses import origin, own_host
    from web.server import print_host_link

    if context.get_parameter_source("data") is ParameterSource.DEFAULT:
        data = Path(service.installed_option("--data") or data)
    if not (data / FILE_NAME).is_file():
        raise BadInput(t("No referee has been started in {folder}.", folder=str(data)))
    with closing(Journal(data)) as journal:
        address = origin(own_host(journal, ""), port or service.installed_port() or upkeep.PORT)
        print_host_link(f"{address}/", host_key(journal))


_SIMULATED = [game for game in GAMES.values() if game.simulator]
_DEMOS = [game.id for game in sorted(_SIMULATED, key=lambda game: game.race is None)]
"""A game of speed comes first, as the default, since it shows the buzzers as well as the camera."""


@click.command(help=f"Watch the referee at a simulated table: {', '.join(_DEMOS)}.")
@click.argument("game", default=next(iter(_DEMOS), ""))
@_host
@_port
def demo(game: str, host: str, port: int) -> None:
    game = game_called(game).id
    if game not in _DEMOS:
        raise BadInput(t("That game has no demo. These have: {games}.", games=(*_DEMOS,)))
    from companion.demo.runner import Demo
    from web.server import Server

    with (
        Server(host, port) as server,
        tempfile.TemporaryDirectory() as folder,
        closing(Demo(game, Path(folder))) as simulated,
    ):
        simulated.start()
        server.open(simulated.referee, f"/games/{simulated.table.id}/tv", demo=True)
        server.print_link()
        server.open_in_browser()
        click.echo(t("The players, camera and board are simulated. The referee is the real one."))
        simulated.play(click.echo)
        server.wait()


@click.command("check-game")
@click.argument("game")
@click.option("--seed", default=0, show_default=True, help="Another gives other random games.")
def check_game(game: str, seed: int) -> None:
    """For a game's author: test it against the plug-in interface. Exits 1 if it fails."""
    rules = game_called(game)
    from companion.conformance import headers, play_at_random
    from web.conformance import check_pages

    games = [(header, play_at_random(header, seed + n)) for n, header in enumerate(headers(rules))]
    check_pages(*games[0])
    moves = sum(len(actions) for _, actions in games)
    click.echo(t("{game} conforms. Random moves checked: {n}.", game=rules.title, n=moves))


COMMANDS: tuple[click.Command, ...] = (
    serve,
    demo,
    link,
    check_game,
    upkeep.doctor,
    upkeep.install_service,
)
