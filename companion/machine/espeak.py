"""A voice for browsers that have none: eSpeak NG, where it is installed."""

import shutil
import subprocess
from functools import lru_cache

from basics.errors import BadInput
from basics.text import t

PROGRAM = "espeak-ng"
WORDS_A_MINUTE = {False: 160, True: 130}  # by whether it is gentle
TIMEOUT = 20  # seconds


def installed() -> bool:
    return shutil.which(PROGRAM) is not None


@lru_cache(maxsize=32)
def speech(words: str, language: str, gentle: bool) -> bytes:
    """A WAV file. The words go in as plain text, and never as an argument."""
    voice = language.lower().replace("_", "-") + ("+f4" if gentle else "")
    command = [PROGRAM, "--stdout", "-b", "1", "-v", voice, "-s", str(WORDS_A_MINUTE[gentle])]
    try:
        return subprocess.run(
            command, input=words.encode(), capture_output=True, timeout=TIMEOUT, check=True
        ).stdout
    except (OSError, subprocess.SubprocessError):
        raise BadInput(t("The referee has no voice: run “sudo apt install espeak-ng”.")) from None
