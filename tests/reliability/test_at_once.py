"""Two phones and the camera at the same instant, and a camera that dies."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from companion.simulator.devices import SimulatedCamera
from companion.simulator.scene import Scene
from tests.companion.following.top import Top
from tests.companion.storage.games import begin
from tests.support import KEY, draw, roll, until


@pytest.mark.parametrize("turn", range(12))
def test_two_phones_and_the_camera_apply_one_action(app, referee, turn):
    top, together = Top(referee), threading.Barrier(3)
    top.cover("red", "cow")
    cover = {"do": "cover", "player": "red", "ship": 1, "rev": top.table.rev}

    def phone():
        client, key = app.test_client(), {"Authorization": f"Bearer {KEY}"}
        together.wait()
        return client.post(f"/games/{top.table.id}/tap", json=cover, headers=key).status_code

    def camera():
        together.wait()
        threading.Event().wait(turn / 2000)
        top.look()

    with ThreadPoolExecutor(3) as pool:
        one, other, _ = (x.result() for x in [pool.submit(f) for f in (phone, phone, camera)])
    top.look(9)
    assert sorted((one, other)) in ([200, 409], [409, 409])
    assert [line["do"] for line in top.lines] == ["cover"] and top.quiet
    assert len(referee.journal.lines(top.table.id)) == 1


def test_a_camera_driver_that_crashes_takes_no_game_down_and_comes_back(referee, host, monkeypatch):
    monkeypatch.setattr("vision.camera.RESTART", 0.5)
    game = begin(referee).id
    with closing(SimulatedCamera(Scene({}))) as simulated:
        others = multiprocessing.active_children()
        referee.start(simulated.url)
        host.post(f"/api/games/{game}/actions", json=draw("red"))
        (driver,) = (child for child in multiprocessing.active_children() if child not in others)
        with host.get(f"/games/{game}/live") as stream:
            os.kill(driver.pid, signal.SIGKILL)
            until(lambda: not referee.camera_feed.camera.working)
            assert host.post(f"/api/games/{game}/actions", json=roll(3, 1)).json["seq"] == 2
            assert any(b'"rev": 2' in event for event in stream.iter_encoded())
        until(lambda: referee.camera_feed.camera.working, 90)
        assert host.get("/camera/preview.jpg").status_code == 200
        referee.erase_pictures()
        assert referee.camera_feed.camera.working, "erasing pictures leaves the camera running"
        referee.camera_feed.stop()
