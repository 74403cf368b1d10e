"""The bridge on real pseudo-terminals, with the list of USB devices made up."""

import errno
import os
import select
import shutil
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
import serial

from basics.errors import BadInput
from firmware_bridge import bridge, flashing, link, ports
from firmware_bridge.events import Buzz, Lost
from tests.support import Served, Terminal, capture, draw, lacking, until


@pytest.fixture
def usb(monkeypatch):
    devices = []
    monkeypatch.setattr(ports, "comports", lambda: list(devices))
    monkeypatch.setattr(bridge, "SCAN", 0.02)
    return devices


def device(terminal, vid=0x2341, pid=0x43):
    return SimpleNamespace(device=terminal.name, vid=vid, pid=pid, serial_number="1")


@pytest.fixture
def started(usb):
    with ExitStack() as stack:

        def start(*named):
            events = []
            running = bridge.Bridge(named, events.append, time.monotonic)
            stack.callback(running.stop)
            running.start()
            return running, events

        yield start


def buzz_until_heard(terminal, events, seat):
    def heard():
        terminal.say(f"BUZZ {seat} 10")
        return any(isinstance(event, Buzz) and event.seat == seat for event in events)

    until(heard)


def test_a_board_is_found_unasked_and_other_devices_are_left_alone(usb, started, terminal):
    with closing(Terminal()) as modem:
        usb += [device(modem, 0x1234), device(terminal)]
        running, events = started()
        buzz_until_heard(terminal, events, 1)
        assert [port.port for port in running.status()] == [terminal.name]
        ports.open_port(modem.name).close()


def test_a_printer_with_a_boards_usb_id_is_never_written_to_and_is_let_go(
    usb, started, terminal, monkeypatch
):
    monkeypatch.setattr(link, "PROBE", 0.2)
    usb.append(device(terminal, 0x1A86, 0x7523))
    running, _ = started()
    running.levels()
    until(lambda: terminal.say("echo:Marlin") or any(x.stranger for x in running._links))
    assert running.status() == [] and not select.select([terminal.board], [], [], 0)[0]


@pytest.mark.parametrize("named", [False, True])
def test_a_replugged_board_is_followed_to_its_new_name(usb, started, terminal, named):
    first = Terminal()
    usb.append(device(first))
    running, events = started(*[first.name] * named)
    buzz_until_heard(first, events, 1)
    first.say(b"BUZZ 3 ")
    usb.clear()
    first.close()
    until(lambda: not running.status()[0].connected)
    usb.append(device(terminal))
    buzz_until_heard(terminal, events, 2)
    assert any(isinstance(event, Lost) for event in events)
    assert [(port.port, port.connected) for port in running.status()] == [(terminal.name, True)]


def test_a_busy_port_gets_its_cure(terminal):
    with ports.open_port(terminal.name), pytest.raises(BadInput, match="serial monitor"):
        ports.open_port(terminal.name)


def test_a_forbidden_port_gets_its_cure(monkeypatch):
    def refuse(*_, **__):
        raise serial.SerialException(errno.EACCES, "could not open port")

    monkeypatch.setattr(serial, "serial_for_url", refuse)
    with pytest.raises(BadInput, match="dialout"):
        ports.open_port("anything")


@pytest.mark.parametrize(
    ("error", "words"),
    [
        ("PermissionError(13, 'Acesso negado.', None, 5)", "COM3 is busy"),
        ("FileNotFoundError(2, 'O sistema não pode encontrar o arquivo.', None, 2)", "no port"),
        ("OSError(22, 'O tempo limite expirou.', None, 121)", "COM3: O tempo limite expirou\\.$"),
    ],
)
def test_windows_errors_get_their_cure_in_any_language(monkeypatch, error, words):
    def refuse(*_, **__):  # as pyserial's serialwin32.py words it
        raise serial.SerialException(f"could not open port 'COM3': {error}")

    monkeypatch.setattr(serial, "serial_for_url", refuse)
    with pytest.raises(BadInput, match=words):
        ports.open_port("COM3")


@pytest.mark.parametrize(("pid", "name"), [(0x1002, "Uno R4 WiFi"), (0x58, "Nano Every")])
def test_flash_names_an_arduino_with_another_chip(run, usb, monkeypatch, terminal, pid, name):
    monkeypatch.setattr(flashing, "require_tools", lambda: None)
    usb.append(device(terminal, pid=pid))
    for flags in ((), ("--serial", terminal.name)):
        done = run("flash", *flags)
        assert done.exit_code == 2 and name in done.stderr and "Uno R3" in done.stderr
    usb.append(device(SimpleNamespace(name="the Uno")))
    assert flashing.only_board() == "the Uno"


def test_noise_and_a_flood_do_not_cost_the_capture_that_follows(served, terminal):
    game = served.new_game("reflex-capture")
    served.act(game, draw("red"))
    terminal.say("DICE 3 1 1000", bytes(range(256)) * 20, b"\n", b"x" * 3000, b"\n")
    terminal.say(*(f"BUZZ 1 {2000 + n}" for n in range(3000)))
    terminal.say("PAD 1 UP 90000", "BUZZ 1 90500*00", b"BUZ", b"Z 2 91000\r\n")
    until(lambda: served.state(game)["seq"] == 3)
    assert served.actions(game)[-1] == capture("blue", "pig")
    assert not select.select([terminal.board], [], [], 0)[0], "a bare board is never written to"


@pytest.mark.slow
def test_dice_may_come_from_a_second_port(tmp_path, terminal):
    with (
        closing(Terminal()) as tray,
        Served(tmp_path, "--serial", terminal.name, "--serial", tray.name) as served,
    ):
        older, game = (served.new_game("reflex-capture") for _ in range(2))
        served.act(older, draw("red"))
        served.act(game, draw("red"))
        tray.say("DICE 3 1 900000000")
        until(lambda: served.state(game)["seq"] == 2)
        terminal.say("PAD 1 UP 10", "BUZZ 2 20")
        until(lambda: served.state(game)["seq"] == 3)
        assert served.state(older)["seq"] == 1


def test_flash_says_exactly_what_to_install(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = run("flash")
    assert done.exit_code == 2 and "avrdude" in done.stderr and ".ino" in done.stderr


def test_flash_tries_the_old_bootloaders_speed_too(run, monkeypatch, tmp_path, terminal):
    if not shutil.which("avr-g++"):
        lacking("avr-gcc")
    uploader = tmp_path / "avrdude"
    uploader.write_text('#!/bin/sh\ngrep -q "^:10" board.hex && echo "$@" | grep -q "b 57600"\n')
    uploader.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert run("flash", "--serial", terminal.name).exit_code == 0
