"""Checks that every supported machine installs from wheels alone: python3 start.py -m tests.wheels

Asks the package index, so it is not one of the tests. Nothing is installed.
"""

import os
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

from start import WHERE_POSSIBLE

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


class System(NamedTuple):
    target: str
    """uv's name for it."""
    platform: str
    machine: str
    release: str
    macos: str = ""


# glibc 2.35 is Ubuntu 22.04's, and 2.36 is that of Raspberry Pi OS Bookworm.
SYSTEMS = {
    "Windows": System("x86_64-pc-windows-msvc", "win32", "AMD64", "10"),
    "macOS 13, Intel": System("x86_64-apple-darwin", "darwin", "x86_64", "22.6.0", "13.0"),
    "macOS 15, Intel": System("x86_64-apple-darwin", "darwin", "x86_64", "24.6.0", "15.0"),
    "macOS 13, Apple": System("aarch64-apple-darwin", "darwin", "arm64", "22.6.0", "13.0"),
    "macOS 14, Apple": System("aarch64-apple-darwin", "darwin", "arm64", "23.6.0", "14.0"),
    "Linux, x86": System("x86_64-manylinux_2_35", "linux", "x86_64", "5.15.0-122-generic"),
    "Linux, ARM": System("aarch64-manylinux_2_36", "linux", "aarch64", "6.6.31+rpt-rpi-v8"),
}


def requirements(system, python):
    """What pyproject.toml asks for there. uv does not know the system's release, so this does."""
    recipe = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
    lines = [*recipe["project"]["dependencies"], *recipe["build-system"]["requires"]]
    there = {"python_version": python, "sys_platform": system.platform}
    there |= {"platform_machine": system.machine, "platform_release": system.release}
    return [
        f"{wanted.name}{wanted.specifier}"
        for wanted in map(Requirement, lines)
        if not wanted.marker or wanted.marker.evaluate(there)
    ]


def resolved(system, python):
    """The version of each package that would be installed, or None if one has no wheel."""
    uv = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--only-binary=:all:"]
    uv += ["--no-header", "--no-annotate", f"--python-version={python}", "--no-python-downloads"]
    done = subprocess.run(
        [*uv, f"--python-platform={system.target}"],
        input="\n".join(requirements(system, python)),
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": system.macos or "13.0"},
        stdout=subprocess.PIPE,
        text=True,
    )
    return None if done.returncode else dict(line.split("==") for line in done.stdout.split())


def main():
    failed = False
    for name, system in SYSTEMS.items():
        for python in PYTHONS:
            if (versions := resolved(system, python)) is None:
                failed, told = True, "FAILS: see above"
            else:
                told = f"{len(versions)} wheels, OpenCV {versions['opencv-python-headless']}"
                told += "".join(f", no {p}" for p in WHERE_POSSIBLE if p not in versions)
            print(f"{name}, Python {python}: {told}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
