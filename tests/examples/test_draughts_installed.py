"""Draughts as a package that is installed, played by taps, and removed again."""

import ast
import subprocess
from contextlib import closing

import pytest

from companion.games.registry import GAMES
from companion.referee import Referee
from tests.support import KEY, REFEREE, ROOT, Served
from tests.web.clients import new_game
from web.app import create_app

FIRST_MOVE = {"do": "move", "player": "red", "path": [9, 13]}


def test_it_imports_only_the_documented_module():
    imported = {
        f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for file in (ROOT / "examples" / "draughts" / "referee_draughts").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    ours = {name for name in imported if (ROOT / name.split(".")[0]).is_dir()}
    assert {".".join(name.split(".")[:2]) for name in ours} == {"companion.plugin"}


@pytest.mark.slow
def test_it_conforms(installed):
    done = subprocess.run([*REFEREE, "check-game", "draughts"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.slow
def test_it_is_played_by_tapping_the_board(installed, tmp_path, screen):
    with Served(tmp_path) as served:
        game = served.new_game("draughts")
        page = screen(served, f"/games/{game}")
        for start, end in ((9, 13), (22, 17), (13, 22)):
            for square in (start, end):
                page.click(f'[data-spot="{square}"].lit')
            page.wait_for_selector(f'[data-spot="{start}"][aria-label$="No piece"]')
        assert [line["path"] for line in served.actions(game)] == [[9, 13], [22, 17], [13, 22]]
        page.goto(f"{page.url.split('?')[0]}?language=pt_BR")
        assert "blue: mova uma peça." in page.inner_text("h1")


def host_of(referee):
    app = create_app(referee, KEY)
    app.testing = True
    host = app.test_client()
    host.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {KEY}"
    return host


@pytest.mark.slow
def test_its_games_are_kept_listed_and_backed_up_while_it_is_gone(draughts, tmp_path):
    with closing(Referee(tmp_path / "old")) as referee:
        host = host_of(referee)
        finished, unfinished = new_game(host, "draughts"), new_game(host, "draughts")
        host.post(f"{finished}/actions", json={"do": "resign", "player": "red"})
        host.post(f"{unfinished}/actions", json=FIRST_MOVE)
        records = [host.get(f"{game}/record").text for game in (finished, unfinished)]
    del GAMES["draughts"]
    with closing(Referee(tmp_path / "old")) as referee:
        host = host_of(referee)
        for page in ("/", "/history"):
            assert host.get(page).text.count("draughts (not installed)") == 2
        assert host.get("/api/results.csv").text.count("draughts") == 2
        assert host.get("/api/results.bgsplay").status_code == 200
        assert "not installed" in host.get(unfinished).json["error"]
        backup = host.get("/api/backup").data
    with closing(Referee(tmp_path / "new")) as referee:
        restored = host_of(referee).post("/api/restore", data=backup).json
        assert (restored["restored"], restored["lost"]) == (2, 0)
    GAMES["draughts"] = draughts
    with closing(Referee(tmp_path / "new")) as referee:
        host = host_of(referee)
        assert [host.get(f"{game}/record").text for game in (finished, unfinished)] == records
