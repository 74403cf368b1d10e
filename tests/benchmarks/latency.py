"""From the deciding serial line to the browser's event: python -m tests.benchmarks.latency"""

import shutil
import tempfile
import threading
import time
from contextlib import closing

import numpy as np
from playwright.sync_api import sync_playwright

from companion.simulator.devices import SimulatedCamera
from companion.simulator.scene import Scene, Thing
from tests.conftest import CHROMIUM_FLAGS
from tests.support import END, KEY, Served, Terminal, draw

CAPTURES = 500
WINDOW = 50  # ms
NOTE_EVENTS = """window.arrivals = {};
window.EventSource = class extends EventSource {
  constructor(url) {
    super(url);
    this.addEventListener("message", (e) => (arrivals[JSON.parse(e.data).rev] ??= Date.now()));
  }
};"""


def keep_throwing(camera, scene, stop):
    """Keeps the camera decoding and reading dice."""
    rng = np.random.default_rng(0)
    while not stop.wait(0.7):
        scene.things = [Thing(f"white {rng.integers(1, 7)}", rng.uniform((500, 300), (680, 480)))]
        camera.show(scene)


def measure(served, terminal, page):
    game = served.new_game("reflex-capture")
    served.call(
        f"/games/{game}/zones",
        {"zones": {"dice": [[0.3, 0.3], [0.7, 0.3], [0.7, 0.7], [0.3, 0.7]]}},
    )
    page.goto(f"{served.url}/games/{game}/tv?key={KEY}")
    for n in range(CAPTURES):
        served.act(game, draw("red"))
        terminal.say(f"DICE 3 1 {n}000000", f"PAD 1 UP {n}100000")
        time.sleep(0.25)
        rev, sent = served.state(game)["rev"] + 1, time.time() * 1000
        terminal.say(f"BUZZ 2 {n}200000")
        time.sleep(0.2)
        yield page.evaluate(f"arrivals[{rev}]") - sent - WINDOW
        served.act(game, END)
        for _ in range(4):
            served.call(f"/api/games/{game}/undo", {})


if __name__ == "__main__":
    scene, stop = Scene({"dice": (400, 200, 880, 520)}), threading.Event()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Terminal()) as terminal,
        closing(SimulatedCamera(scene)) as camera,
        Served(folder, "--serial", terminal.name, "--camera", camera.url) as served,
        sync_playwright() as playwright,
    ):
        threading.Thread(target=keep_throwing, args=(camera, scene, stop), daemon=True).start()
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
        )
        page = browser.new_page()
        page.add_init_script(NOTE_EVENTS)
        p50, p99, worst = np.percentile([*measure(served, terminal, page)], [50, 99, 100])
        print(f"Beyond the window: p50 {p50:.1f} ms, p99 {p99:.1f}, worst {worst:.1f}")
