"""The libraries that have no wheel for every machine, and what to tell someone who lacks one."""

import os
import platform
import sys
from functools import cache
from importlib import import_module
from types import ModuleType

from basics.errors import BadInput
from basics.text import Text, t

SUPPORTED_PYTHON = "3.13"  # the newest for which both have wheels on every system


class Missing(BadInput):
    def __init__(self, cause: Text, cure: Text) -> None:
        super().__init__(t("{cause} {cure}", cause=cause, cure=cure))
        self.cause, self.cure = cause, cure


def onnxruntime() -> ModuleType:
    """Runs the networks that recognise pieces and dice."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it would otherwise report its use to its makers
    try:
        return import_module("onnxruntime")
    except ModuleNotFoundError:
        cause = t(
            "Pieces and dice cannot be recognised: onnxruntime is not installed, and may not "
            "exist for Python {version} on this machine.",
            version=".".join(platform.python_version_tuple()[:2]),
        )
        raise Missing(cause, _other_python("onnxruntime")) from None
    except ImportError as error:  # on Windows: "DLL load failed", in the system's language
        cause = t(
            "Pieces and dice cannot be recognised: onnxruntime does not load ({why}).",
            why=str(error).strip(),
        )
        runtime = t(
            "Install Microsoft’s Visual C++ runtime, then start the referee again: {link}",
            link="https://aka.ms/vs/17/release/vc_redist.x64.exe",
        )
        again = t("Run: {command}", command=pip_install("--force-reinstall onnxruntime"))
        raise Missing(cause, runtime if sys.platform == "win32" else again) from None


def pi_heif() -> ModuleType:
    """Opens the photos that iPhones keep."""
    try:
        return import_module("pi_heif")
    except ImportError:
        cause = t("HEIC photos cannot be read, since pi-heif is not installed. JPEG photos can.")
        raise Missing(cause, _other_python('"pi-heif>=0.18"')) from None


@cache
def lacking() -> tuple[Missing, ...]:
    found = []
    for load in (onnxruntime, pi_heif):
        try:
            load()
        except Missing as missing:
            found.append(missing)
    return tuple(found)


def pip_install(what: str) -> str:
    """The command that installs into the Python that is running."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m pip install --only-binary :all: {what}"


def _other_python(package: str) -> Text:
    return t(
        "Install Python {version} and run start.py with that. Or try: {command}",
        version=SUPPORTED_PYTHON,
        command=pip_install(package),
    )
