import os
import subprocess
import sys
import zipfile
from importlib.metadata import entry_points

import pytest

from companion.games import registry
from tests.support import ROOT


@pytest.fixture(scope="session")
def site_packages(tmp_path_factory):
    """A folder in which examples/draughts is installed from its own wheel."""
    folder = tmp_path_factory.mktemp("site-packages")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT / "examples" / "draughts", check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder


@pytest.fixture
def installed(site_packages, monkeypatch):
    """Each process that the test starts has draughts installed."""
    monkeypatch.setenv("PYTHONPATH", str(site_packages), prepend=os.pathsep)


@pytest.fixture
def draughts(site_packages, monkeypatch):
    """The game, loaded through its entry point into this process, for one test."""
    monkeypatch.syspath_prepend(site_packages)
    games, skipped = registry.load(entry_points(group=registry.GROUP, name="draughts"))
    assert not skipped
    monkeypatch.setitem(registry.GAMES, "draughts", games["draughts"])
    return games["draughts"]
