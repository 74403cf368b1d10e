"""From the folder to a running referee: start.py, the files to double-click, and the docs."""

import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import start
from basics import clock
from tests import wheels
from web.cli import main

ROOT = Path(start.__file__).parent
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    ("system", "python", "left_out"),
    [
        ("Windows", "3.14", set()),
        ("Linux, ARM", "3.15", {"onnxruntime", "pi-heif"}),
        ("macOS 15, Intel", "3.13", set()),
        ("macOS 15, Intel", "3.14", {"onnxruntime"}),
        ("macOS 15, Intel", "3.15", {"onnxruntime", "pi-heif", "zeroconf"}),
        ("macOS 13, Apple", "3.14", {"onnxruntime"}),
        ("macOS 14, Apple", "3.14", set()),
    ],
)
def test_a_package_is_left_out_only_where_it_has_no_wheel(system, python, left_out):
    asked = " ".join(wheels.requirements(wheels.SYSTEMS[system], python))
    assert {name for name in start.WHERE_POSSIBLE if name not in asked} == left_out


@pytest.mark.parametrize("missing", ["onnxruntime>=1.19", None])
def test_installing_takes_only_wheels_and_another_python_cures_a_missing_one(
    tmp_path, monkeypatch, capsys, missing
):
    ran = []

    def call(command, **_):
        ran.append([*map(str, command)])
        start.PYTHON.touch()
        return int(missing in command)

    def run(command, **_):
        return SimpleNamespace(returncode=call(command))

    monkeypatch.setattr(start, "HOME", tmp_path)
    monkeypatch.setattr(start, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(start, "subprocess", SimpleNamespace(call=call, run=run))
    start.install("")
    installs = [command for command in ran if "install" in command]
    assert installs and all("--only-binary" in command for command in installs)
    assert ("without onnxruntime" in capsys.readouterr().err) == bool(missing)
    ran.clear()
    start.install("")
    assert not ran, "a second start needs no network"
    monkeypatch.setattr(start, "VERSION", "3.99")
    start.install("")
    assert any("--clear" in command for command in ran) == bool(missing)


@pytest.mark.skipif(sys.platform == "win32", reason="these are shell scripts")
@pytest.mark.parametrize("name", ["Start on Linux.sh", "Start on Mac.command"])
def test_the_file_to_double_click_passes_over_a_python_that_is_too_old(tmp_path, name):
    (tmp_path / "python3").write_text("#!/bin/sh\nexit 1\n")
    for tool in ("sh", "dirname"):
        (tmp_path / tool).symlink_to(f"/bin/{tool}" if tool == "sh" else f"/usr/bin/{tool}")

    def clicked():
        for python in tmp_path.glob("python*"):
            python.chmod(0o755)
        env = {"PATH": str(tmp_path)}
        return subprocess.run(ROOT / name, cwd=tmp_path, env=env, input=b"", capture_output=True)

    assert b"needs Python 3.11" in clicked().stdout
    (tmp_path / "python3.14").write_text('#!/bin/sh\necho "$PWD $1"\n')
    assert clicked().stdout.decode().endswith(f"{ROOT} start.py\n")


def test_every_command_in_the_docs_runs_after_start_py():
    """start.py puts nothing on the PATH, and installs nothing into the system's Python."""
    commands = "|".join(main.commands)
    wrong = re.compile(rf"(?:^|`)(referee (?:{commands})\b.*|python3? -m .*)", re.MULTILINE)
    for doc in DOCS:
        text = doc.read_text("utf-8")
        assert wrong.findall(text) == [], doc.name
        for command in re.findall(r"python3 start\.py ([a-z][\w-]*)", text):
            assert command in {*main.commands, "test", "install-tests"}, doc.name


def test_the_clock_is_fine_where_the_monotonic_one_is_coarse(monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 15.6)  # Windows, between two of its ticks
    before = clock.now()
    time.sleep(0.001)
    assert clock.now() > before
