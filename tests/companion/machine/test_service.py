import os
import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from ipaddress import IPv4Interface
from unittest.mock import MagicMock

import pytest
import zeroconf

from companion.machine import naming, network, service
from companion.referee import Referee
from tests.support import until
from web.access import host_key
from web.commands import serve

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a service needs Linux")
ANALYZE = shutil.which("systemd-analyze")


def test_one_command_installs_it_and_prints_the_link_and_another_takes_it_away(
    system, run, tmp_path
):
    data = tmp_path / 'Zoë’s "100%" $games'
    done = run("install-service", "--data", data, "--name", " Farm.LOCAL ")
    with closing(Referee(data)) as referee:
        assert f"http://farm.local/?key={host_key(referee.journal)}" in done.stdout
    assert done.exit_code == 0 and "http://192.168.1.5:80/" in done.stdout
    assert [line for line in system.ran() if line.startswith("sudo")] == [
        f"sudo tee {service.unit_file()}",
        "sudo systemctl daemon-reload",
        "sudo systemctl enable --now table-referee",
        "sudo apt-get install -y espeak-ng",
    ]
    unit = dict(x.split("=", 1) for x in service.unit_file().read_text().splitlines() if "=" in x)
    assert (unit["User"], unit["WantedBy"], unit["Restart"]) == (
        "pi",
        "multi-user.target",
        "always",
    )
    command = shlex.split(unit["ExecStart"].replace("%%", "%").replace("$$", "$"))
    assert command[:4] == [sys.executable, "-m", "web", "serve"]
    given = serve.make_context("serve", command[4:]).params
    assert (given["data"], given["port"], given["name"]) == (data, 80, "farm")
    assert given["no_secrets"], "the service's output is the system's log"
    with closing(Referee(data)) as referee:
        assert f":80/?key={host_key(referee.journal)}" in run("link").stdout
    if ANALYZE:
        checked = subprocess.run([ANALYZE, "verify", service.unit_file()], capture_output=True)
        assert checked.returncode == 0 and b"table-referee" not in checked.stderr

    assert run("install-service", "--data", data).exit_code == 0
    assert "sudo systemctl stop table-referee" in system.ran()
    assert run("install-service", "--remove").exit_code == 0
    assert not service.unit_file().exists() and (data / "referee.sqlite").exists()


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (lambda system, _: (system.root / "run/systemd/system").rmdir(), "systemd"),
        (lambda system, _: system.program("sudo", "exit 1"), "sudo tee"),
        (
            lambda system, _: system.program("systemctl", "echo ActiveState=active NRestarts=1"),
            "journalctl",
        ),
        (
            lambda _, patch: (patch.setenv("SUDO_USER", "pi"), patch.setattr(os, "geteuid", int)),
            "without sudo",
        ),
    ],
)
def test_what_goes_wrong_is_named(system, run, tmp_path, monkeypatch, trouble, cause):
    trouble(system, monkeypatch)
    done = run("install-service", "--data", tmp_path / "data")
    assert done.exit_code == 2 and cause in done.stderr


@pytest.mark.parametrize("name", ["", "-a", "a b", "zoë", "a\nUser=root", "x" * 64])
def test_a_name_that_no_network_takes_is_refused(system, run, name):
    assert run("install-service", f"--name={name}").exit_code == 2 and not system.ran()


@pytest.fixture
def responder(monkeypatch):
    monkeypatch.setattr(zeroconf, "Zeroconf", made := MagicMock())
    monkeypatch.setattr(naming, "EVERY", 0.01)
    return made.return_value


def test_the_name_follows_a_network_that_comes_late_and_changes(responder, monkeypatch):
    own, told, register = [], [], responder.__enter__.return_value.register_service
    monkeypatch.setattr(network, "addresses", lambda: own)
    with naming.announced("referee", "0.0.0.0", 80, told.append):
        for count, address in enumerate(("192.168.1.5", "10.42.0.1"), 1):
            own = [IPv4Interface(address)]
            until(lambda count=count: len(told) == count)
            (info,) = register.call_args.args
            assert (info.server, info.parsed_addresses()) == ("referee.local.", [address])
    assert responder.__exit__.call_count == 2 and str(told[0]).endswith("http://referee.local")


def test_a_name_that_is_taken_stops_nothing(responder):
    told = []
    responder.__enter__.return_value.register_service.side_effect = zeroconf.NonUniqueNameException
    with naming.announced("referee", "127.0.0.1", 8642, told.append):
        assert "--name" in str(until(lambda: told)[0])
