"""What may keep a game night from starting, and its cure. It looks at this machine alone."""

import os
import platform
import re
import shlex
import shutil
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct

from basics.errors import BadInput
from basics.text import Text, t
from companion.machine import espeak, network, service
from companion.storage import database
from firmware_bridge import flashing, ports
from vision import libraries
from vision.devices import attached

LOW_DISK = 200  # MB

AREAS = {
    "camera": t("Camera"),
    "ports": t("Ports"),
    "permissions": t("Permissions"),
    "disk": t("Disk"),
    "network": t("Network"),
    "voice": t("Voice"),
}

_ELSEWHERE = t("Choose another folder with --data.")

Status: TypeAlias = Literal["ok", "note", "problem"]


class Finding(Struct, frozen=True):
    status: Status
    """A note is about something that one can play without."""
    message: Text
    cure: Text | None = None


def examine(folder: Path, port: int) -> dict[str, list[Finding]]:
    boards = [*ports.likely_ports()]
    checks = (
        _camera(),
        _ports(boards),
        _permissions(folder, boards),
        _disk(folder),
        _network(port),
        _voice(),
    )
    return {area: [*findings] for area, findings in zip(AREAS, checks, strict=True)}


def report(findings: str) -> str:
    """For passing on: with the versions, and without the user's name or the network's addresses."""
    model = _read("proc/device-tree/model").strip("\0")
    lines = [
        findings,
        "",
        f"{platform.platform()} {model}".strip(),
        f"Python {platform.python_version()}",
    ]
    lines += sorted({f"{package.name} {package.version}" for package in metadata.distributions()})
    text = re.sub(r"(?<=//)\d+(\.\d+){3}", "ADDRESS", "\n".join(lines) + "\n")
    return re.sub(r"([/\\](?:home|Users|media)[/\\])[^/\\\s]+", r"\1USER", text)


def _camera() -> Iterator[Finding]:
    from vision.camera import Camera, Task
    from vision.footage import require_ffmpeg

    needs: tuple[tuple[Callable[[], object], Status], ...] = (
        (libraries.onnxruntime, "problem"),
        (libraries.pi_heif, "note"),
        (require_ffmpeg, "note"),
    )
    for load, status in needs:
        try:
            load()
        except libraries.Missing as missing:
            yield Finding(status, missing.cause, missing.cure)
    devices = {device.source: device.name for device in attached()}
    if not devices:
        cure = t("Plug a webcam in, or reseat a Pi camera’s ribbon with the power off.")
        yield Finding("note", t("No camera is attached. Taps and streams work without one."), cure)
    for source, name in devices.items():
        camera = Camera(source, Task, lambda *_: None)
        camera.start()
        try:
            camera.require_pictures()
            yield Finding("ok", t("{camera} gives pictures.", camera=name))
        except BadInput as error:
            cure = t("Close whatever uses it, a running referee too, or plug it in again.")
            yield Finding("problem", error.within(name).text, cure)
        finally:
            camera.stop()


def _ports(boards: list[str]) -> Iterator[Finding]:
    """No port is opened, since that resets the board on it."""
    for port in boards:
        if name := ports.other_chip(port):
            yield Finding("note", flashing.wrong_chip(name, port), flashing.RIGHT_BOARDS)
        else:
            yield Finding("ok", t("A board is on {port}.", port=port))
    remove = t("Unless someone uses a braille display: sudo apt remove brltty")
    names = (_read(file) for file in service.ROOT.glob("proc/[0-9]*/comm"))
    if not boards and "brltty\n" in names:  # plugging the adapter in is what starts it
        yield Finding("problem", t("brltty is running, and takes a board’s port away."), remove)
    elif shutil.which("brltty"):
        yield Finding("note", t("brltty is installed, and may take a board’s port away."), remove)
    if not boards:
        cure = t("Plug it in with a cable that carries data, not only power.")
        yield Finding(
            "note", t("No buzzer board is plugged in. Phones and keys work without one."), cure
        )


def _permissions(folder: Path, boards: list[str]) -> Iterator[Finding]:
    nearest = _nearest(folder)
    if not nearest.is_dir():
        yield Finding("problem", t("{file} is not a folder.", file=str(nearest)), _ELSEWHERE)
    elif os.access(nearest, os.W_OK) and all(os.access(own, os.W_OK) for own in folder.glob("*")):
        yield Finding("ok", t("You may save games in {folder}.", folder=str(folder)))
    else:
        cure = t(
            "Choose another folder with --data, or run: sudo chown -R $USER {folder}",
            folder=shlex.quote(str(folder)),
        )
        yield Finding("problem", t("You may not save games in {folder}.", folder=str(folder)), cure)
    if sys.platform != "linux":
        return
    cameras = sorted(service.ROOT.glob("dev/video*"))
    for group, devices in (("dialout", [*map(Path, boards)]), ("video", cameras)):
        cure = t("Run “sudo usermod -aG {group} $USER”, then log in again.", group=group)
        if barred := tuple(str(path) for path in devices if not os.access(path, os.R_OK | os.W_OK)):
            yield Finding("problem", t("You may not use {devices}.", devices=barred), cure)
        elif not devices and not _is_in(group):
            yield Finding(
                "note",
                t("You are not in the group {group}, which devices may need.", group=group),
                cure,
            )


def _disk(folder: Path) -> Iterator[Finding]:
    free = shutil.disk_usage(_nearest(folder)).free // 10**6
    room = t("{n} MB are free.", n=free)
    yield (
        Finding("ok", room)
        if free >= LOW_DISK
        else Finding("problem", room, t("Delete some files, or choose another disk with --data."))
    )
    try:
        database.inspect(folder / database.FILE_NAME)
    except database.Damaged as error:
        yield Finding(
            "problem",
            error.text,
            t("Start the referee: it sets the file aside and rescues what it can."),
        )
    except BadInput as error:
        yield Finding("problem", error.text, _ELSEWHERE)
    except OSError:
        pass  # the permissions tell of it


def _network(port: int) -> Iterator[Finding]:
    addresses = network.addresses()
    if not addresses:
        cure = t("Join a Wi-Fi network or plug a cable in. It needs no internet.")
        yield Finding(
            "problem", t("This machine is on no network, so phones cannot reach it."), cure
        )
    if installed := service.installed_port():
        port = installed
        if service.running():
            yield Finding("ok", t("The service is running."))
        else:
            cure = t("See why with: journalctl -eu {name}", name=service.NAME)
            yield Finding("problem", t("The service is stopped, or has had to be restarted."), cure)
    elif not _is_free(port):
        cure = t("If that is not the referee itself, choose another with --port.")
        yield Finding("note", t("Port {port} is in use, or is not open to you.", port=port), cure)
    for link in (f"http://{own.ip}:{port}" for own in addresses):
        yield Finding("ok", t("Phones on the same network would open {link}", link=link))
    if "ENABLED=yes" in _read("etc/ufw/ufw.conf"):
        both = f"{port},{443 if port == 80 else port + 1}"  # the second is a camera phone's
        cure = t("If phones cannot connect, run: sudo ufw allow {port}/tcp", port=both)
        yield Finding("note", t("A firewall is on."), cure)
    if sys.platform == "win32":  # it is on unless someone has switched it off
        cure = t(
            "If phones cannot connect, make this Wi-Fi a private network in Settings, and allow "
            "Python under “Allow an app through Windows Firewall”."
        )
        yield Finding("note", t("Windows’ firewall may keep phones out."), cure)


def _voice() -> Iterator[Finding]:
    if espeak.installed():
        yield Finding("ok", t("Browsers with no voice of their own get eSpeak’s."))
    else:
        cure = t("Install eSpeak NG. On a Pi: sudo apt install espeak-ng")
        yield Finding("note", t("Browsers with no voice of their own will only chime."), cure)


def _is_in(group: str) -> bool:
    import grp  # not on Windows

    try:
        return os.geteuid() == 0 or grp.getgrnam(group).gr_gid in os.getgroups()
    except KeyError:
        return True  # this system has no such group


def _is_free(port: int) -> bool:
    with socket.socket() as probe, suppress(OSError):
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
        probe.bind(("", port))
        return True
    return False


def _nearest(folder: Path) -> Path:
    """The folder, or the one in which it would be made."""
    return next(path for path in (folder, *folder.absolute().parents) if os.access(path, os.F_OK))


def _read(file: str | Path) -> str:
    try:
        return (service.ROOT / file).read_text(errors="replace")
    except OSError:
        return ""
