"""Checks that a 64-bit Raspberry Pi needs no compiler: python -m tests.arm_wheels

Asks the package index, so it is not one of the tests. Nothing is installed.
"""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

SYSTEMS = {"Bookworm": ("3.11", 36), "Trixie": ("3.13", 41)}  # Python, and glibc 2.N


def wheels(requirements, python, glibc):
    """The file of each requirement and of all that they need, or None if one has no wheel."""
    platforms = ["manylinux2014", *(f"manylinux_2_{n}" for n in range(17, glibc + 1))]
    with tempfile.TemporaryDirectory() as unused:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--dry-run", "--report=-"]
        pip += ["--only-binary=:all:", f"--python-version={python}", f"--target={unused}"]
        pip += [f"--platform={platform}_aarch64" for platform in platforms]
        done = subprocess.run([*pip, *requirements], stdout=subprocess.PIPE)
    if done.returncode:
        return None
    return sorted(Path(x["download_info"]["url"]).name for x in json.loads(done.stdout)["install"])


def main():
    recipe = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
    requirements = [*recipe["project"]["dependencies"], *recipe["build-system"]["requires"]]
    for system, (python, glibc) in SYSTEMS.items():
        if (files := wheels(requirements, python, glibc)) is None:
            sys.exit(f"{system}: pip names above what has no wheel for 64-bit ARM.")
        compiled = [file for file in files if "aarch64" in file]
        print(f"{system}, Python {python}: {len(files)} wheels, {len(compiled)} built for ARM")
        print("  " + ", ".join(" ".join(file.split("-")[:2]) for file in compiled))


if __name__ == "__main__":
    main()
