import json
import socket
import subprocess
import sys

import pytest

from tests.support import KEY, REFEREE, ROOT, Served, until


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port", "{taken}"], "in use"),
        (["--serial", "{folder}/no-port"], "no port"),
        (["--serial", "nonsense://"], "nonsense"),
        (["--camera", "{folder}/no.mp4"], "no.mp4"),
        (["--camera", "97"], "no camera 97"),
        (["--data", "{folder}/a-file"], "a-file"),
    ],
)
def test_what_is_not_there_gets_one_sentence_and_exit_2(tmp_path, flags, cause):
    (tmp_path / "a-file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = [flag.format(taken=taken.getsockname()[1], folder=tmp_path) for flag in flags]
        usual = ["serve", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path]
        done = subprocess.run(
            [*REFEREE, *usual, *flags], capture_output=True, text=True, timeout=60
        )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr


def test_serve_prints_its_address_and_a_code_and_says_that_it_has_no_camera(served):
    until(lambda: "Ctrl+C" in served.log.read_text())
    printed = served.log.read_text()
    assert f"{served.url}/?key={KEY}" in printed and "No camera" in printed and "█" in printed


def test_listing_the_commands_loads_no_opencv():
    probe = "import sys, web.cli, web.server; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0


def test_the_wheel_holds_everything_and_serves_from_outside_the_checkout(tmp_path):
    pip = [sys.executable, "-m", "pip", "-q"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, ROOT], check=True
    )
    site = tmp_path / "site"
    subprocess.run(
        [*pip, "install", "--no-deps", "--target", site, *tmp_path.glob("*.whl")], check=True
    )
    for package in ("basics", "calibration", "companion", "firmware_bridge", "vision", "web"):
        for file in (ROOT / package).rglob("*.*"):
            assert file.suffix == ".pyc" or (site / file.relative_to(ROOT)).exists(), file
    script = (
        f"import sys; sys.path.insert(0, {json.dumps(str(site))}); from web.cli import main; main()"
    )
    with (
        Served(
            tmp_path, command=[sys.executable, "-c", script, "serve", "--data", "data"]
        ) as served,
        served.open(f"/games/{served.new_game('ufo-farmer')}") as page,
    ):
        assert b"art-wolf" in page.read()
