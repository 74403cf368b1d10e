"""Whatever stops a camera's thread or its process shows on the screens, and it starts again."""

import numpy as np
import pytest

from basics import clock
from basics.text import t
from companion.storage.journal import NotSaved
from tests.support import until
from vision import camera as cameras
from vision.camera import Camera, Task
from vision.orders import PhoneFrame, Ready
from vision.pictures import to_jpeg
from vision.sighting import Sighting

JPEG = to_jpeg(np.zeros((90, 160, 3), np.uint8))


def test_an_error_in_the_cameras_thread_is_told_and_the_camera_comes_back(monkeypatch):
    monkeypatch.setattr(cameras, "RESTART", 0.3)
    faults, told = [NotSaved(t("The disk is full.")), KeyError("a fault of our own")], set()

    def task():
        if faults:
            raise faults.pop(0)
        return Task()

    def works():
        camera.inbox.put(PhoneFrame(clock.now(), JPEG))
        told.add(str(camera.trouble))
        return camera.working

    camera = Camera("phone", task)
    camera.start()
    try:
        until(works, 120)
    finally:
        camera.stop()
    assert not faults and {"The disk is full.", str(cameras._STOPPED)} <= told


class Child:
    """Says these things, one at each poll, and notes whether the camera counted as working."""

    def __init__(self, camera, reports):
        self.camera, self.reports, self.working = camera, list(reports), []

    def poll(self, seconds):
        self.working.append(self.camera.working)
        if not self.reports:
            raise EOFError
        return self.reports[0] is not None or self.reports.pop(0)

    def recv(self):
        return self.reports.pop(0)

    def send(self, orders):
        pass


def heard(camera, *reports):
    with pytest.raises(EOFError):
        camera._talk(child := Child(camera, reports))
    return child.working[1:]


def test_it_is_not_said_to_be_watching_while_its_sightings_come_to_nothing():
    ready, seen, outcomes = Ready((16, 9)), (Task(), Sighting(0, 0, ())), iter([0, 1])
    camera = Camera("0", on_seen=lambda *_: 1 / next(outcomes))
    assert heard(camera, ready, seen, ready, seen, ready) == [True, True, False, False, True]


def test_a_process_that_falls_silent_is_not_said_to_be_watching(monkeypatch):
    monkeypatch.setattr(cameras, "SILENT", -1)
    assert heard(Camera("0"), Ready((16, 9)), None, Ready((16, 9))) == [True, False, True]
