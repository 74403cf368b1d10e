"""Opens a page in this machine's own browser, if someone is sitting in front of it."""

import os
import sys
import threading
import webbrowser


def show(link: str) -> None:
    if is_attended():  # in a thread, since some browsers are waited for until they close
        threading.Thread(target=webbrowser.open, args=(link,), name="browser", daemon=True).start()


def is_attended(platform: str = sys.platform) -> bool:
    """Not as a service, in a script or over ssh, nor where a text browser would fill the screen."""
    given = {name for name, value in os.environ.items() if value}
    has_windows = platform in ("win32", "darwin") or bool(given & {"DISPLAY", "WAYLAND_DISPLAY"})
    return has_windows and sys.stdout.isatty() and not given & {"SSH_CONNECTION", "SSH_TTY"}
