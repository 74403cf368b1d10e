import pytest

from tests.support import KEY
from tests.web.pages import PHONE


@pytest.fixture
def screen(browser):
    """Opens a page on a device of its own. Any script error fails the test."""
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
