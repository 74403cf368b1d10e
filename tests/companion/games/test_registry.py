"""How games are found, and what every one of them must pass."""

import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import EntryPoint

import pytest

from companion.conformance import Nonconforming, headers, play_at_random
from companion.games import registry
from companion.games.registry import GAMES
from tests.basics.messages import PACKAGES
from tests.support import REFEREE, ROOT

FOLDERS = [point.name for point in registry.built_in()]


def test_every_folder_holds_a_game_that_loads():
    games, skipped = registry.load(registry.built_in())
    assert not skipped
    assert sorted(games) == sorted(folder.replace("_", "-") for folder in FOLDERS)
    assert "draughts" not in games


def test_the_home_page_lists_the_games_in_their_order():
    assert [*GAMES][:4] == ["ufo-farmer", "reflex-capture", "ovni", "farms-race"]


@pytest.mark.parametrize("folder", FOLDERS)
def test_nothing_outside_a_games_folder_names_it(folder):
    name, home = re.compile(folder.replace("_", ".?"), re.I), ROOT / "companion/games" / folder
    files = (file for package in PACKAGES for file in (ROOT / package).rglob("*"))
    source = (file for file in files if file.suffix in (".py", ".html", ".css", ".js", ".svg"))
    outside = (file for file in source if not file.is_relative_to(home))
    assert [file for file in outside if name.search(file.read_text("utf-8"))] == []


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_each_game_conforms(run, game):
    assert "conforms" in run("check-game", game).stdout


@pytest.mark.parametrize(
    ("method", "mistake", "rule"),
    [
        ("tell", lambda action: "plain text", "made with t"),
        ("forms", lambda position, seat: (), "offers a form"),
        ("teaching_plan", lambda position: (), "every kind"),
    ],
)
def test_a_game_that_breaks_the_interface_does_not_conform(monkeypatch, method, mistake, rule):
    monkeypatch.setattr(game := GAMES["ufo-farmer"], method, mistake)
    with pytest.raises(Nonconforming, match=rule):
        play_at_random(next(headers(game)), 0)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import nothing_of_that_name", "ModuleNotFoundError"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("GAME = 7", "not an instance of Game"),
        ("from companion.games.registry import GAMES\nGAME = [*GAMES.values()][0]", "has the id"),
    ],
)
def test_a_game_that_fails_to_load_is_skipped_with_its_reason(
    tmp_path, monkeypatch, source, reason
):
    (tmp_path / f"{tmp_path.name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    broken = EntryPoint("broken", f"{tmp_path.name}:GAME", registry.GROUP)
    games, skipped = registry.load([*registry.built_in(), broken])
    assert len(games) == len(FOLDERS)
    assert [*skipped] == ["broken"] and reason in skipped["broken"]


@pytest.mark.slow
def test_a_command_names_the_game_that_it_skipped_and_goes_on(tmp_path, monkeypatch):
    (info := tmp_path / "broken-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[{registry.GROUP}]\nhalma = no_such_module:GAME\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    done = subprocess.run([*REFEREE, "--version"], capture_output=True, text=True)
    assert done.returncode == 0 and "halma" in done.stderr and "no_such_module" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("deleted", [FOLDERS[::2], FOLDERS[1::2]], ids=["odd", "even"])
def test_deleting_a_games_two_folders_breaks_nothing_else(deleted, tmp_path):
    """In a copy: every other test file still loads, and a sample passes or is skipped."""
    for name in (*PACKAGES, "training", "tests"):
        left_out = shutil.ignore_patterns(*deleted, "*.onnx")
        shutil.copytree(ROOT / name, tmp_path / name, ignore=left_out)
    for name in ("pyproject.toml", "start.py"):
        shutil.copy(ROOT / name, tmp_path)
    sample = "every_folder or in_their_order or test_plain_count or own_language"
    command = [sys.executable, "-m", "pytest", "-k", sample, "--assert=plain"]
    command += ["--basetemp", tmp_path / "scratch"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for folder in deleted:
        assert f"it plays {folder.replace('_', '-')}, which is not in" in done.stdout
