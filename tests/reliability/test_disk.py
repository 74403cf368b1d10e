"""A real server process, and a kernel that really refuses."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from urllib.error import HTTPError

import pytest

from firmware_bridge.board import Board
from tests.companion.storage.games import begin, do, files_of
from tests.reliability.killing import kill_in_play
from tests.support import REFEREE, Served, capture, draw, roll, until

SERVE = [*REFEREE, "serve", "--data", "data"]


def runs(*command):
    return shutil.which(command[0]) and not subprocess.run(command, capture_output=True).returncode


def bound_by_permissions():
    """What to put before a command, since root may write anywhere."""
    if os.geteuid():
        return []
    prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    return prefix if runs(*prefix, "true") else pytest.skip("root cannot give up its rights here")


def refusal_at_start(folder, command=SERVE):
    flags = ["--host", "127.0.0.1", "--port", "0"]
    done = subprocess.run(
        [*command, *flags], cwd=folder, capture_output=True, text=True, timeout=90
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    return done.stderr


def refuses_and_resumes(served, harm, cure, cause):
    game = served.new_game("reflex-capture")
    before = served.act(game, draw("red"))
    harm()
    for path, body in (
        (f"/api/games/{game}/actions", roll(3, 1) | {"id": "again"}),
        (f"/api/games/{game}/undo", {}),
        ("/api/games", {"game": "ovni", "players": ["a", "b"]}),
    ):
        with pytest.raises(HTTPError) as refused:
            served.call(path, body)
        assert refused.value.code == 507 and cause in json.load(refused.value)["error"]
    assert served.state(game) == before
    with served.open(f"/games/{game}/tv") as page, served.open("/api/backup") as backup:
        assert cause in page.read().decode() and backup.read(2) == b"PK"
    cure()
    served.act(game, roll(3, 1) | {"id": "again"})
    assert served.actions(game) == [draw("red"), roll(3, 1)]
    with served.open(f"/games/{game}/tv") as page:
        assert cause not in page.read().decode()
    return game


@pytest.mark.slow
def test_kill_9_loses_no_acknowledged_action_and_applies_none_twice(tmp_path):
    assert all(player.acknowledged > 4 for player in kill_in_play(tmp_path, 4))


@pytest.mark.slow
def test_a_full_disk_refuses_the_action_until_there_is_room(tmp_path):
    (tmp_path / "data").mkdir()
    mount = f"mount -t tmpfs -o size=4m small '{tmp_path}/data'"
    own_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", f'{mount} && exec "$@"', "-"]
    if not runs(*own_disk, "true"):
        pytest.skip("a process cannot have a small disk of its own here")
    with Served(tmp_path, command=[*own_disk, *SERVE]) as served:
        ballast = Path(f"/proc/{served.process.pid}/root{tmp_path}/data/ballast")

        def fill():
            with pytest.raises(OSError, match="No space"):
                ballast.write_bytes(bytes(5 * 2**20))

        refuses_and_resumes(served, fill, ballast.unlink, "the disk is full")


@pytest.mark.slow
def test_a_write_that_stops_half_way_changes_nothing_even_after_a_restart(tmp_path):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can limit a running process")
    served = Served(tmp_path)

    def limit(size):
        resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with served:
        log = tmp_path / "data" / "referee.sqlite-wal"
        game = refuses_and_resumes(
            served,
            lambda: limit(log.stat().st_size + 5000),
            lambda: limit(resource.RLIM_INFINITY),
            "the disk refuses to write",
        )
        served.kill()
    with served:
        assert served.actions(game) == [draw("red"), roll(3, 1)]


@pytest.mark.slow
def test_a_read_only_folder_refuses_the_action_and_the_start(tmp_path):
    command, folder = [*bound_by_permissions(), *SERVE], tmp_path / "data"
    with Served(tmp_path, command=command) as served:
        refuses_and_resumes(
            served, lambda: folder.chmod(0o500), lambda: folder.chmod(0o700), "read-only"
        )
    folder.chmod(0o500)
    before = files_of(folder)
    assert "read-only" in refusal_at_start(tmp_path, command) and files_of(folder) == before
    folder.chmod(0o700)


def test_a_folder_that_is_gone_is_not_written_to_in_vain(referee, host, tmp_path):
    actions = f"/api/games/{begin(referee).id}/actions"
    referee.folder.rename(tmp_path / "unplugged")
    assert "folder is gone" in host.post(actions, json=draw("red")).json["error"]
    (tmp_path / "unplugged").rename(referee.folder)
    assert host.post(actions, json=draw("red")).json["seq"] == 1


def test_a_buzz_that_cannot_be_saved_is_told_to_the_table(referee, tmp_path):
    table = do(begin(referee), draw("red"), roll(3, 1))
    referee.folder.rename(tmp_path / "unplugged")
    for event in Board().feed(b"PAD 1 UP 10\nBUZZ 2 20\n", referee.clock()):
        referee.boards.hear(event)
    referee.desk.rule(table, float("inf"))
    assert "not saved" in str(table.notice) and len(table.entries) == 2
    (tmp_path / "unplugged").rename(referee.folder)
    assert do(table, capture("blue", "pig")).notice is None


@pytest.mark.slow
def test_a_second_server_on_the_same_data_is_refused_and_the_first_plays_on(tmp_path):
    with Served(tmp_path) as served:
        game = served.new_game("reflex-capture")
        until(lambda: "Ctrl+C" in served.log.read_text())
        assert "Another referee is using data" in refusal_at_start(tmp_path)
        assert served.act(game, draw("red"))["seq"] == 1
