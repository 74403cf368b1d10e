"""Taps and looks, for the tests in Chromium."""

import json
from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

PHONE, TV = {"width": 390, "height": 800}, {"width": 1920, "height": 1080}
SMALL_PHONE, SIDEWAYS = {"width": 360, "height": 640}, {"width": 640, "height": 360}
SMALL_TV = {"width": 1280, "height": 720}

_BADLY_SET = Path(__file__).with_name("typesetting.js").read_text("utf-8")


def tap(page, name):
    button = page.get_by_role("button", name=name).first
    button.wait_for()
    page.wait_for_load_state()  # a page that has just opened shows before its scripts run
    button.click()


def add_player(page, name):
    """On the new-game page."""
    tap(page, "New player")
    page.get_by_label("Name").fill(name)
    tap(page, "Add")
    expect(page.locator("#new-player")).to_be_hidden()


def fill(page, do, *values):
    form = page.locator(f""".controls [data-picker][data-body*='"{do}"']""").first
    form.wait_for()
    page.wait_for_load_state()
    fields = form.locator("fieldset")
    for index, value in enumerate(values):
        field = fields.nth(min(index, fields.count() - 1))
        field.locator(f"[data-value='{json.dumps(value)}']").click()


def says(page, text):
    expect(page.locator("h1")).to_contain_text(text)
    page.wait_for_load_state()


def badly_set(page):
    """Words that are broken across lines, cut off or covered, each with its fault."""
    return page.evaluate(_BADLY_SET)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
