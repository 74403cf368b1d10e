import json
import os
import shutil
import socket
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras as devices
import numpy as np
import pytest

from companion.machine import network, service
from companion.referee import Referee
from firmware_bridge import ports
from tests.calibration.rig import PiCameras
from web.access import host_key

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the scratch system is a Linux")


@pytest.fixture
def doctor(system, run, tmp_path, monkeypatch):
    """Each problem by its check. It may connect to nothing, and send nothing."""
    monkeypatch.setattr(devices, "enumerate_cameras", lambda _: [])
    monkeypatch.setattr(ports, "likely_ports", dict)
    for way_out in ("connect", "connect_ex", "sendto"):
        monkeypatch.setattr(socket.socket, way_out, None)

    def found(*flags, status="problem"):
        done = run("doctor", "--json", "--port", 0, "--data", tmp_path / "data", *flags)
        answer = json.loads(done.stdout)
        assert done.exit_code == 0 and all(
            x["cure"] for x in answer["checks"] if x["status"] != "ok"
        )
        assert answer["ok"] == all(x["status"] != "problem" for x in answer["checks"])
        told = {}
        for x in (x for x in answer["checks"] if x["status"] == status):
            told[x["check"]] = f"{told.get(x['check'], '')}{x['message']} {x['cure']}\n"
        return told

    return found


def test_a_machine_with_no_hardware_is_fit_to_play_and_is_left_as_it_was(doctor, tmp_path):
    assert doctor() == {}
    assert {"camera", "ports", "voice"} <= doctor(status="note").keys()
    assert doctor(status="ok").keys() == {"permissions", "disk", "network"}
    assert not (tmp_path / "data").exists()


def test_a_port_that_vanished_is_put_down_to_brltty(doctor, system):
    system.program("brltty")
    assert "apt remove brltty" in doctor(status="note")["ports"]
    (system.root / "proc/7").mkdir(parents=True)
    (system.root / "proc/7/comm").write_text("brltty\n")
    assert "apt remove brltty" in doctor()["ports"]


def test_what_is_forbidden_is_named_with_its_group(doctor, system, monkeypatch, tmp_path):
    (system.root / "dev/video0").touch()
    monkeypatch.setattr(ports, "likely_ports", lambda: {"/dev/ttyUSB0": "1"})
    monkeypatch.setattr(os, "access", lambda path, mode: mode == os.F_OK and Path(path).exists())
    told = doctor()["permissions"]
    assert all(x in told for x in ("ttyUSB0", "-aG dialout", "video0", "-aG video", "chown"))
    (tmp_path / "data").touch()
    assert "not a folder" in doctor()["permissions"]


def test_a_camera_is_tried(doctor, monkeypatch, tmp_path):
    broken = SimpleNamespace(index=97, name="Old webcam")
    monkeypatch.setattr(devices, "enumerate_cameras", lambda _: [broken])
    assert "Old webcam" in doctor()["camera"]


def test_a_pis_video_chip_is_no_camera_and_its_ribbon_camera_is_tried(
    doctor, monkeypatch, tmp_path_factory
):
    parts = [SimpleNamespace(index=n, name="bcm2835-isp") for n in (14, 15, 21, 22)]
    monkeypatch.setattr(devices, "enumerate_cameras", lambda _: parts)
    PiCameras(tmp_path_factory.mktemp("pi"), monkeypatch).show(np.zeros((90, 160, 3), np.uint8))
    assert "camera" not in doctor() and "Raspberry Pi" in doctor(status="ok")["camera"]


def test_a_missing_library_is_named_with_its_cure(doctor, monkeypatch):
    for name in ("onnxruntime", "pi_heif"):
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda _: False)
    assert all(words in doctor()["camera"] for words in ("onnxruntime", "Python 3.13"))
    assert all(words in doctor(status="note")["camera"] for words in ("HEIC", "FFmpeg"))


def test_windows_is_told_of_its_firewall(doctor, monkeypatch):
    monkeypatch.setattr("companion.machine.doctor.sys", SimpleNamespace(platform="win32"))
    assert "private network" in doctor(status="note")["network"]


def test_a_full_disk_and_a_damaged_database(doctor, monkeypatch, tmp_path):
    (tmp_path / "data").mkdir()
    (file := tmp_path / "data/referee.sqlite").write_text("nonsense" * 999)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3 * 10**6))
    told = doctor()["disk"]
    assert "3 MB" in told and "damaged" in told and file.read_text() == "nonsense" * 999


def test_the_network_the_port_the_firewall_and_the_service(doctor, system, monkeypatch):
    (system.root / "etc/ufw").mkdir()
    (system.root / "etc/ufw/ufw.conf").write_text("ENABLED=yes\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        told = doctor("--port", taken.getsockname()[1], status="note")["network"]
    assert "in use" in told and "ufw allow" in told
    service.install(["serve", "--port", "81"], "en")
    assert "http://192.168.1.5:81" in doctor(status="ok")["network"]
    system.program("systemctl", "echo ActiveState=activating")
    monkeypatch.setattr(network, "addresses", list)
    assert all(cure in doctor()["network"] for cure in ("Wi-Fi", "journalctl"))


def test_the_report_holds_no_secret_name_or_address(doctor, tmp_path):
    data, report = tmp_path / "home/helena/games", tmp_path / "report.txt"
    with closing(Referee(data)) as referee:
        secrets = (host_key(referee.journal), referee.journal.secret().hex())
    doctor("--data", data, "--report", report)
    text = report.read_text()
    assert "Network" in text and "numpy" in text
    assert not any(secret in text for secret in (*secrets, "helena", "192.168"))
