"""Every page under axe, and play by keyboard alone."""

import re

import pytest
from flask import template_rendered
from playwright.sync_api import expect

from companion.engine.actions import as_json
from companion.games.registry import GAMES
from tests.absent_games import needs
from tests.companion.games.farms_race.lands import PLAYERS
from tests.companion.games.farms_race.opening import OPENING
from tests.companion.games.farms_race.random_play import random_game as farms_game
from tests.companion.games.ovni.random_play import random_game as ovni_game
from tests.support import ROOT, Served, draw, roll, until
from tests.web.audit import audit
from tests.web.clients import new_game
from tests.web.pages import PHONE, TV, says, tap
from tests.web.routes import pages


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("served")) as served:
        yield served


def test_every_route_that_is_a_page(app, host, served, screen):
    """Routes are found, not listed: a new page is audited as soon as it exists."""
    page, audited = screen(served, "/"), set()
    for kind in ("reflex-capture", *GAMES):
        here, there = new_game(host, kind).split("/")[-1], served.new_game(kind)
        for endpoint, path in pages(app, host, here):
            varies = "box" in path or path.endswith(("/zones", "/pieces"))
            if (seen := (endpoint, path.replace(here, ""), varies and kind)) not in audited:
                audited.add(seen)
                audit(page, path.replace(here, there))
    audit(page, "/no-such-page")
    audit(screen(served, "/", key=False))


def test_no_page_escapes_the_audit(app, host):
    """A page at an address that `pages` cannot guess needs an audit of its own."""
    needs("reflex-capture")  # the only game with a page for buzzers
    reached = {"refused.html", "phone/filming.html", "phone/refused.html"}  # see test_phone_camera
    # See test_evening_screens.
    reached |= {"evening/pairing.html", "evening/lobby.html", "players/edit.html"}
    with template_rendered.connected_to(lambda _, template, **__: reached.add(template.name), app):
        for kind in GAMES:
            pages(app, host, new_game(host, kind).split("/")[-1])
    folder = ROOT / "web" / "templates"
    whole = {
        file.relative_to(folder).as_posix(): re.search(r'{% extends "(.*?)"', file.read_text())
        for file in folder.rglob("*.html")
    }
    layouts = {parent[1] for parent in whole.values() if parent}
    assert {name for name, parent in whole.items() if parent} - layouts <= reached


def test_a_guests_phone_the_dialogs_a_foul_and_the_result(served, screen):
    game = served.new_game("reflex-capture", options={"judge": "buzz-first"})
    host = screen(served, f"/games/{game}")
    guest = screen(
        served, host.get_attribute("#join-link", "href").split(str(served.port))[1], False
    )
    audit(guest)
    tap(guest, "blue")
    served.act(game, draw("red"), roll(3, 1))
    for player in ("red", "blue"):
        touch = {"kind": "pick", "animal": "pig", "round": 1, "clock": player, "at": 0}
        served.call(f"/games/{game}/touch", touch | {"player": player})
    expect(guest.locator(".strip")).to_be_visible()
    with pytest.raises(OSError, match="409"):
        served.act(game, roll(1, 1))
    for page in (guest, host):
        expect(page.locator(".foul")).to_be_visible()
        audit(page)
    for dialog in ("invite", "sound", "menu"):
        host.click(f'[data-open="{dialog}"]')
        audit(host)
        host.keyboard.press("Escape")
    served.act(game, {"do": "final"})
    says(host, "win")
    audit(host)


def test_each_games_own_screens(served, screen):
    page = screen(served, "/")

    def both(game):
        for size, path in ((TV, f"/games/{game}/tv"), (PHONE, f"/games/{game}")):
            page.set_viewport_size(size)
            audit(page, path)

    both(served.new_game("ufo-farmer"))
    for (header, actions, states), moments in (
        (ovni_game(2, 1), [lambda p: p.phase == "show", lambda p: p.phase == "act"]),
        (farms_game(4, 60), [lambda p: p.combat]),
    ):
        game, done = served.call("/api/games", header.as_json())["id"], 0
        for moment in moments:
            upto = next(n for n, match in enumerate(states) if moment(match.position))
            upto += len(actions) + 1 - len(states)
            served.act(game, *map(as_json, actions[done:upto]))
            done = upto
            both(game)
        for depth in ("guide", "score"):
            served.act(game, {"do": "depth", "depth": depth})
            audit(page, f"/games/{game}")
    audit(page, f"/games/{served.new_game('ufo-farmer', depth='score')}")
    served.call(f"/games/{game}/box", {"new": 1})
    audit(page, f"/games/{game}/box")


def test_a_move_on_the_map_and_a_form_by_keyboard_alone(served, screen):
    game = served.new_game("farms-race", PLAYERS)
    served.act(game, *OPENING)
    page = screen(served, f"/games/{game}")

    def press(label, key="Enter"):
        page.wait_for_selector("body:not(.busy)")
        named = "document.activeElement.ariaLabel ?? document.activeElement.textContent.trim()"
        until(lambda: page.evaluate(named).startswith(label) or page.keyboard.press("Tab"))
        page.keyboard.press(key)

    press("b1", "Space")
    expect(page.locator('[data-spot="hex-b1"]')).to_have_accessible_name(
        re.compile("red, 3 healthy")
    )
    press("c1")
    press("All of them")
    expect(page.locator(".prompt .hint")).to_contain_text("Chance to win")
    press("Attack!")
    says(page, "flip the humans")
    expect(page.locator(".controls :focus")).to_have_count(1)  # it follows the play
    page.wait_for_selector("body:not(.busy)")
    page.keyboard.press("Enter")
    says(page, "roll for combat")


def test_each_seat_has_a_shape_of_its_own(host):
    html = host.get(new_game(host, players=[*"abcdefgh"]).removeprefix("/api")).text
    shapes = dict(re.findall(r'id="(mark-seat-\d)" (.*?)/>', html))
    assert len(set(shapes.values())) == 8 and all(f'href="#{mark}"' in html for mark in shapes)
