"""A scratch system: nothing here can touch the real one, or send anything."""

import os
from ipaddress import IPv4Interface
from types import SimpleNamespace

import pytest

from companion.machine import network, service

_PROGRAM = """#!/bin/sh
echo "{name} $*" >> "{log}"
{body}
"""


@pytest.fixture
def system(tmp_path, monkeypatch):
    root, programs, log = tmp_path / "root", tmp_path / "bin", tmp_path / "log"
    for folder in (
        root / "run/systemd/system",
        root / "etc/systemd/system",
        root / "dev",
        programs,
    ):
        folder.mkdir(parents=True)
    log.touch()

    def program(name, body=""):
        (programs / name).write_text(_PROGRAM.format(name=name, log=log, body=body))
        (programs / name).chmod(0o755)

    program("sudo", 'exec "$@"')
    program("tee", '/bin/cat > "$1"')
    program("rm", '/bin/rm "$1"')
    program("apt-get")
    program("systemctl", "echo ActiveState=active NRestarts=0")
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("LOGNAME", "pi")
    monkeypatch.delenv("SUDO_USER", raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(service, "ROOT", root)
    monkeypatch.setattr(service, "SETTLE", 0)
    monkeypatch.setattr(network, "addresses", lambda: [IPv4Interface("192.168.1.5/24")])
    return SimpleNamespace(root=root, program=program, ran=lambda: log.read_text().splitlines())
