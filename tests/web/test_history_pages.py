"""The history in Chromium, as a host on a phone uses it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.companion.storage.games import STORED, old_folder
from tests.support import Served
from tests.web.pages import fits, says, tap


@pytest.fixture
def used(tmp_path):
    old_folder(tmp_path / "data")
    with Served(tmp_path) as served:
        yield served


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def sound(page, heading):
    says(page, heading)
    page.wait_for_load_state()
    page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
    assert fits(page) and Axe().run(page).response["violations"] == []


def test_a_game_is_replayed_deleted_brought_back_and_resumed(used, screen):
    page = screen(used, "/")
    follow(page, "History")
    sound(page, "History")
    expect(page.get_by_role("row", name="Zoë")).to_have_text("Zoë 🐄11 0.40 s0.50 s")
    follow(page, "Winner Zoë")
    sound(page, "Replay")
    heading = page.get_by_role("heading", name="Files").bounding_box()
    assert page.get_by_role("link", name="Moves as CSV").bounding_box()["y"] > heading["y"]
    told = page.locator(".told")
    page.get_by_role("slider").press("Home")
    expect(told).to_contain_text("Before the first move")
    tap(page, "One move on")
    expect(told).to_contain_text("drew pig")
    page.locator("[data-move='8']").click()
    expect(told).to_contain_text("Move 8 of 9")
    tap(page, "Watch")
    expect(told).to_contain_text("The final count")
    expect(page.locator("#run")).to_have_text("Watch")

    tap(page, "Delete this game")  # a question that nobody accepts
    assert used.state("b517ce56")["over"]
    page.on("dialog", lambda question: question.accept())
    tap(page, "Delete this game")
    expect(page.locator(".undo")).to_be_visible()
    expect(page.get_by_role("row", name="Zoë")).to_have_count(0)
    bin = screen(used, "/history/deleted")
    sound(bin, "Deleted games")
    tap(page, "Undo")
    expect(page.get_by_role("row", name="Zoë")).to_have_count(1)
    follow(page, "Carry on")
    says(page, "roll")


def test_a_backup_moves_to_a_new_install_and_a_record_is_imported(used, screen, tmp_path):
    page = screen(used, "/history/backup")
    with page.expect_download() as download:
        follow(page, "Save a backup")
    (tmp_path / "new").mkdir()
    with Served(tmp_path / "new") as fresh:
        page = screen(fresh, "/history/backup")
        page.get_by_label("Choose a backup").set_input_files(STORED / "1" / "ovni.toml")
        expect(page.locator("#toast")).to_contain_text("not a backup")
        page.get_by_label("Choose a backup").set_input_files(download.value.path())
        expect(page.locator(".report").first).to_contain_text("5 games were restored")
        page.on("dialog", lambda question: question.accept())
        tap(page, "Erase all pictures")
        expect(page.locator(".report").last).to_contain_text("erased")
        sound(page, "Safe keeping")
        follow(page, "History")
        says(page, "History")
        page.wait_for_load_state()
        page.get_by_label("Import a record").set_input_files(STORED / "1" / "ufo-farmer.jsonl")
        sound(page, "Replay")
        expect(page.locator(".legend")).to_have_text("a 11 b 13")
        expect(page.locator(".notice").first).to_contain_text("here already")
