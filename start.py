"""Installs Table Referee beside this file, and runs it. Needs only Python 3.11 or later, and pip.

python3 start.py            start the referee
python3 start.py demo       or any other of its commands: see --help
python3 start.py test       run the tests, with any further arguments for pytest
python3 start.py -m MODULE  run a benchmark or another of the developers' modules
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
VERSION = "{}.{}".format(*sys.version_info)

# These lack a wheel on some machines, where pyproject.toml leaves them out. They are tried there
# all the same, since one may have appeared. Whatever needs one says so, and the cure.
WHERE_POSSIBLE = {"onnxruntime": ">=1.19", "pi-heif": ">=0.18", "zeroconf": ">=0.136"}

# Each Debian package that the tests use, and a program or file that shows it to be there.
TEST_TOOLS = {
    "chromium": "chromium",
    "espeak-ng": "espeak-ng",
    "gcc": "gcc",
    "gcc-avr": "avr-g++",
    "avr-libc": "/usr/lib/avr/include/avr/io.h",
    "avrdude": "avrdude",
    "arduino-core-avr": "/usr/share/arduino/hardware/arduino/avr",
    "libsimavr-dev": "/usr/include/simavr/sim_avr.h",
    "libelf-dev": "/usr/include/libelf.h",
}


def main(arguments: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Table Referee needs Python 3.11 or later.")
    if arguments[:1] == ["install-tests"] or arguments[:1] == ["test"]:
        install("[dev]")
        fetch_test_tools()
        if arguments[0] == "test":
            os.chdir(ROOT)
            run("-m", "pytest", "-n", "2", *arguments[1:])
    elif arguments[:1] == ["-m"]:
        install("[dev]")
        os.chdir(ROOT)
        run(*arguments)
    else:
        install("")
        os.environ["REFEREE_COMMAND"] = ("py" if os.name == "nt" else "python3") + " start.py"
        serves = not arguments or (arguments[0].startswith("--") and arguments[0] != "--help")
        run("-m", "web", *(["serve"] if serves else []), *arguments)


def install(extras: str) -> None:
    """Only when the requirements have changed, so that later starts need no network."""
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()[:16]
    done = HOME / f"installed-{recipe}{extras}"
    # Running this file with another Python is the cure for a missing wheel, so that starts afresh.
    # Where nothing is missing, the Python that installed it stays in use.
    incomplete = HOME / "incomplete-with-python"
    afresh = not PYTHON.exists() or (incomplete.exists() and incomplete.read_text() != VERSION)
    if not afresh and (done.exists() or (HOME / f"installed-{recipe}[dev]").exists()):
        return
    print("Installing Table Referee. This happens once, and needs the internet.", file=sys.stderr)
    if afresh:
        make = [sys.executable, "-m", "venv", "--clear", HOME]
        if subprocess.run(make, capture_output=True).returncode:
            subprocess.call([*make, "--without-pip"])  # Debian ships ensurepip apart
        incomplete.write_text(VERSION)
    has_pip = not subprocess.run([PYTHON, "-m", "pip", "-V"], capture_output=True).returncode
    pip = [PYTHON, "-m", "pip"] if has_pip else [sys.executable, "-m", "pip", "--python", PYTHON]
    # Wheels alone: pip would rather build the newest OpenCV for hours than take an older wheel.
    pip += ["install", "--quiet", "--only-binary", ":all:"]
    if subprocess.call([*pip, "-e", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit(
            "The installation failed: see above. Either this machine is offline, or a package "
            f"has no wheel for Python {VERSION} on it. A 64-bit Python 3.13 has them all."
        )
    left_out = [
        name
        for name, versions in WHERE_POSSIBLE.items()
        if subprocess.run([*pip, name + versions], capture_output=True).returncode
    ]
    if left_out:
        print(f"Going on without {', '.join(left_out)}: no wheel fits.", file=sys.stderr)
    else:
        incomplete.unlink(missing_ok=True)
    done.touch()


def fetch_test_tools() -> None:
    """What cannot be fetched is named, and the tests that need it are skipped."""
    missing = [
        p for p, sign in TEST_TOOLS.items() if not (shutil.which(sign) or Path(sign).exists())
    ]
    if missing and shutil.which("apt-get"):
        as_root = [] if os.geteuid() == 0 else ["sudo", "-n"]
        apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        try:
            subprocess.check_call([*apt, "update"])
            subprocess.check_call([*apt, "install", "-y", "--no-install-recommends", *missing])
        except (OSError, subprocess.CalledProcessError):
            print(f"For every test to run: sudo apt install {' '.join(missing)}", file=sys.stderr)
    if not shutil.which("chromium"):
        subprocess.call([PYTHON, "-m", "playwright", "install", "chromium"])


def run(*arguments: str) -> None:
    if os.name == "nt":
        sys.exit(subprocess.call([PYTHON, *arguments]))
    os.execv(PYTHON, [PYTHON, *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
