"""An evening in browsers: the TV, the lobby, the roster, and phones that follow."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.audit import audit
from tests.web.pages import SMALL_PHONE, SMALL_TV, TV, add_player, badly_set, says, tap
from tests.web.scenes import LONG_NAMES

pytestmark = pytest.mark.slow


def path_of(link):
    return urlsplit(link).path


def test_an_evening_from_an_empty_install(served, screen):
    tv, host = (
        screen(served, "/tv", key=False, size=SMALL_TV),
        screen(served, "/", size=SMALL_PHONE),
    )
    audit(tv)
    rules, start = (host.locator(part).first.bounding_box() for part in (".house-rules", ".start"))
    assert rules["y"] + rules["height"] <= start["y"], "Start covers none of the house rules"
    expect(host.get_by_label("Guide")).to_be_checked()
    for name in ("Ana", "Bo", "Cy"):
        add_player(host, name)
    host.get_by_role("link", name="TV and phones").click()
    host.get_by_label("The code on the TV").fill(tv.inner_text("#code"))
    tap(host, "Connect")
    says(tv, "What shall we play?")
    phone = screen(served, path_of(tv.get_attribute("[data-link]", "data-link")), key=False)
    audit(phone)
    tap(phone, "Bo")
    expect(tv.locator(".here")).to_contain_text("Bo")

    host.get_by_role("link", name="Back").click()
    for name in ("Bo", "Cy", "Ana"):
        tap(host, name)
    tap(host, "Start the game")
    for page in (host, phone, tv):
        says(page, "Bo starts")
    expect(phone.locator(".you")).to_have_text("Bo")
    tap(host, "More")
    host.get_by_text("Someone has to leave").click()
    host.locator("#menu").get_by_role("button", name="Cy").first.click()
    expect(tv.locator(".status")).to_contain_text("Cy has left")
    expect(host.locator("#menu")).to_be_hidden()
    tap(host, "More")
    tap(host, "Free the seat of Bo")
    expect(host.locator("#menu")).to_be_hidden()
    tap(phone, "Bo")
    expect(phone.locator(".you")).to_have_text("Bo")

    served.act(host.url.split("/")[-1], {"do": "final", "players": {"Bo": {"cow": 2}}})
    says(tv, "Bo wins")
    host.get_by_role("link", name="Another game").click()
    expect(tv.locator(".board li").first).to_contain_text("Bo")
    host.get_by_label("Ovni").check()
    tap(host, "Start the game")
    for page in (phone, tv):
        expect(page.locator(".phase")).to_contain_text("Ovni")
    expect(phone.locator(".you")).to_have_text("Bo")
    assert path_of(tv.url) == "/tv"

    host.goto(host.url.split("/games")[0] + "/screens")
    tap(host, "Disconnect")
    expect(tv.locator("#code")).to_be_visible()


def test_long_names_in_portuguese_are_never_broken_or_cut(served, screen):
    for game in ("ufo-farmer", "ovni", "farms-race"):
        served.act(served.new_game(game, LONG_NAMES[:4]), {"do": "final"})
    served.act(served.new_game("reflex-capture", LONG_NAMES), {"do": "final"})
    page = screen(served, "/screens", size=SMALL_PHONE, locale="pt-BR")
    site, invitation = page.url.removesuffix("/screens"), page.get_attribute("#join-link", "href")
    paths = ("/", "/screens", "/players", "/history/players", "/players/edit?name=Zé")
    for address in (*(site + path for path in paths), invitation):
        page.goto(address)
        assert badly_set(page) == [], address
    tap(page, "Bartolomeu")
    says(page, "Bartolomeu")
    assert badly_set(page) == []
    page.goto(f"{site}/tv")
    for scene in ("#lobby", ".lineup"):
        expect(page.locator(scene)).to_be_attached()
        for size in (SMALL_TV, TV):
            page.set_viewport_size(size)
            assert badly_set(page) == [], (scene, size)
        if scene == "#lobby":
            served.new_game("reflex-capture", LONG_NAMES, depth="score")


def test_renaming_and_merging_by_taps(served, screen):
    served.act(served.new_game("ufo-farmer", ("Ana", "Anna")), {"do": "final"})
    page = screen(served, "/players")
    page.get_by_role("link", name="Ana").click()
    audit(page)
    page.get_by_label("has also played as").select_option("Anna")
    tap(page, "Merge")
    tap(page, "Separate")
    expect(page.get_by_label("has also played as")).to_be_visible()
    page.wait_for_load_state()
    page.get_by_label("Name", exact=True).fill("Ana Lú")
    page.get_by_label("owl").check()
    tap(page, "Save")
    expect(page.locator(".person bdi")).to_have_text(["Ana Lú", "Anna"])
    assert served.call("/api/players")["players"][0]["picture"] == "owl"
