import json
import os
import shutil
from contextlib import closing

import pytest
from click.testing import CliRunner
from hypothesis import settings

from basics.languages import ENGLISH, translations
from basics.text import reader
from companion.referee import Referee
from tests.support import KEY, QUICK_PRACTICE, Served, Terminal, lacking
from vision.pieces.piece_set import teach
from web.app import create_app
from web.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=15, database=None)
settings.load_profile("seeded")

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    # Phones do not reach the referee as localhost, and so get no secure context.
    "--host-resolver-rules=MAP referee.test 127.0.0.1",
]
SLOW_FIXTURES = {"browser", "served", "taught", "harness", "site_packages"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is slow if it needs a browser, a server, a taught set or a build."""
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def _in_english(monkeypatch):
    """Whatever the system's language, and whichever an earlier request asked for."""
    monkeypatch.setenv("LANGUAGE", ENGLISH)
    reader.set(translations(ENGLISH))


@pytest.fixture
def run():
    """Runs a `referee` command. A traceback fails the test."""
    return lambda *words: CliRunner().invoke(main, [*map(str, words)], catch_exceptions=False)


@pytest.fixture
def referee(tmp_path):
    with closing(Referee(tmp_path / "data")) as referee:
        yield referee


@pytest.fixture
def app(referee):
    app = create_app(referee, KEY)
    app.testing = True
    return app


@pytest.fixture
def host(app):
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {KEY}"
    return client


@pytest.fixture(scope="session")
def taught(tmp_path_factory):
    """A set of UFO Farmer's rendered pieces, beside the lesson that `referee teach` made it of."""
    from companion.games.ufo_farmer.simulator.script import UfoScript

    folder, scene = tmp_path_factory.mktemp("lesson"), UfoScript(seed=7).lesson()
    scene.picture().save(folder / "lesson.jpg")
    pieces = [{"kind": thing.kind.title(), "box": thing.box} for thing in scene.things]
    labels = folder / "labels.json"
    labels.write_text(json.dumps({"images": [{"file": "lesson.jpg", "pieces": pieces}]}), "utf-16")
    file = folder / "ufo-farmer.pieces"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(teach, "__defaults__", (None, QUICK_PRACTICE))
        assert CliRunner().invoke(main, ["teach", str(labels), "--out", str(file)]).exit_code == 0
    return file


@pytest.fixture
def terminal():
    with closing(Terminal()) as terminal:
        yield terminal


@pytest.fixture
def served(tmp_path, terminal):
    with Served(tmp_path, "--serial", terminal.name) as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium") or playwright.chromium.executable_path
        if not os.access(program, os.X_OK):
            lacking("Chromium")
        with playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS) as browser:
            yield browser


@pytest.fixture
def screen(browser):
    """Opens a page on a device of its own. Any script error fails the test."""
    from tests.web.pages import PHONE

    contexts, errors = [], []

    def open_page(served, path, key=True, size=PHONE, locale="en"):
        contexts.append(browser.new_context(viewport=size, locale=locale))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.goto(f"http://referee.test:{served.port}{path}" + (f"?key={KEY}" if key else ""))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
