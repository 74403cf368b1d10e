"""A phone that is the camera: Chromium, filming a file or pictures that a test shows it."""

import base64
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from tests.conftest import CHROMIUM_FLAGS
from tests.support import until
from tests.web.pages import PHONE

# A camera whose picture a test can change. Each JPEG stays until the next, at 15 frames a second.
SHOWN_CAMERA = """
const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 360 });
const context = canvas.getContext("2d");
let picture;
window.showPicture = async (base64) => {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  picture = await createImageBitmap(new Blob([bytes]));
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  context.drawImage(picture, 0, 0);
};
setInterval(() => picture && context.drawImage(picture, 0, 0, 1, 1, 0, 0, 1, 1), 66);
navigator.mediaDevices.getUserMedia = async () => {
  while (!picture) await new Promise((resolve) => setTimeout(resolve, 20));
  return canvas.captureStream();
};
"""


class Phone:
    """The camera page, open on a device of its own."""

    def __init__(self, context, link):
        self.page, self.errors = context.new_page(), []
        self.page.on("pageerror", self.errors.append)
        self.page.goto(link)

    def show(self, jpeg):
        """What its camera sees from now on. Not for a phone that films a file."""
        self.page.evaluate("showPicture", base64.b64encode(jpeg).decode())

    def reaches(self, state):
        self.page.wait_for_selector(f"main[data-state={state}]", timeout=60_000)

    def lock(self, locked=True):
        """Headless Chromium has no screen to lock, so the page is only told that it is hidden."""
        self.page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            locked,
        )


@contextmanager
def phone_showing(browser, link, jpeg):
    """Its camera sees this picture, until `show` gives it another."""
    with browser.new_context(viewport=PHONE, ignore_https_errors=True) as context:
        context.add_init_script(f"{{{SHOWN_CAMERA}}}")
        phone = Phone(context, link)
        phone.show(jpeg)
        yield phone
        assert phone.errors == []


@contextmanager
def phone_filming(browser, link, file: Path):
    """Its camera is an `.mjpeg` file, in a loop. That takes a Chromium of its own."""
    flags = [
        *CHROMIUM_FLAGS,
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={file}",
    ]
    program = shutil.which("chromium") or browser.browser_type.executable_path
    with browser.browser_type.launch(executable_path=program, args=flags) as own:
        phone = Phone(own.new_context(viewport=PHONE, ignore_https_errors=True), link)
        yield phone
        assert phone.errors == []


def printed_link(served):
    """The last one that `serve --camera phone` has printed."""
    return until(lambda: re.findall(r"https://\S+", served.log.read_text()))[-1]


def offered_link(page):
    """The one in the code on the wizard's first step."""
    return page.locator("#phone-link").get_attribute("href")


def until_working(served, working=True, role="table"):
    return until(lambda: served.call(f"/api/camera?role={role}")["working"] == working, 90)
