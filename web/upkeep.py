"""`referee doctor` and `referee install-service`."""

import json
import os
import re
from contextlib import closing
from pathlib import Path

import click
from platformdirs import user_data_path

from basics.errors import BadInput
from basics.files import write_whole
from basics.languages import from_environment
from basics.text import t, tn

PORT = 8642
SIGNS = {"ok": "[ok]", "note": "[--]", "problem": "[!!]"}

data_option = click.option(
    "--data",
    metavar="DIR",
    type=click.Path(path_type=Path, readable=False),
    default=lambda: user_data_path("table-referee", appauthor=False),
    help="Where games are kept.",
)


def machine_name(_: click.Context, __: click.Parameter, typed: str | None) -> str | None:
    name = None if typed is None else typed.strip().lower().removesuffix(".local")
    if name is not None and not re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", name):
        raise BadInput(t("A machine’s name is up to 63 plain letters, digits and hyphens."))
    return name


@click.command()
@data_option
@click.option("--port", default=PORT, show_default=True, type=click.IntRange(0, 65535))
@click.option("--json", "as_json", is_flag=True, help="For scripts.")
@click.option(
    "--report", metavar="FILE", type=click.Path(path_type=Path), help="Also write it to pass on."
)
def doctor(data: Path, port: int, as_json: bool, report: Path | None) -> None:
    """Check the camera, ports, permissions, disk and network, and name each cure."""
    from companion.machine import doctor

    found = [(area, one) for area, own in doctor.examine(data, port).items() for one in own]
    problems = sum(one.status == "problem" for _, one in found)
    lines = [
        f"{SIGNS[one.status]} {doctor.AREAS[area]}: {one.message}"
        + (f"\n     {one.cure}" if one.cure else "")
        for area, one in found
    ]
    verdict = tn("{n} problem was found.", "{n} problems were found.", problems)
    text = "\n".join([*lines, str(verdict if problems else t("Ready to play."))])
    if report:
        write_whole(report, doctor.report(text).encode(errors="replace"))
    checks = [
        {
            "check": area,
            "status": x.status,
            "message": str(x.message),
            "cure": x.cure and str(x.cure),
        }
        for area, x in found
    ]
    click.echo(json.dumps({"ok": not problems, "checks": checks}) if as_json else text)


@click.command()
@click.option("--name", default="referee", callback=machine_name, help="To be at NAME.local.")
@click.option("--port", default=80, show_default=True, type=click.IntRange(1, 65535))
@data_option
@click.option("--remove", is_flag=True, help="Take the service away again. The games stay.")
def install_service(name: str, port: int, data: Path, remove: bool) -> None:
    """Start the referee now and at every boot, at http://referee.local."""
    import segno

    from companion.machine import naming, network, service
    from companion.referee import Referee
    from web.access import host_key

    service.require_systemd()
    if remove:
        service.remove()
        click.echo(t("The service is removed. Your games are still there."))
        return
    service.stop()
    os.environ.pop("REFEREE_KEY", None)  # the service will not have it
    with closing(Referee(data)) as referee:
        key = host_key(referee.journal)
    if referee.damage:
        click.echo(referee.damage, err=True)
    arguments = ["serve", "--name", name, "--port", str(port), "--data", str(data.absolute())]
    service.install(arguments, from_environment())
    link = f"{naming.address(name, port)}/?key={key}"
    segno.make(link).terminal(border=2, compact=True)
    click.echo(t("Table Referee is at {link}", link=link))
    click.echo(t("Scan the code with the host’s phone. The password is {key}", key=key))
    for own in network.addresses():
        link = f"http://{own.ip}:{port}/?key={key}"
        click.echo(t("It also answers at {link}", link=link))
    click.echo(t("It starts by itself from now on."))
