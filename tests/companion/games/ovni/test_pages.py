"""Ovni through the routes and in real Chromium."""

import re
import tomllib

from playwright.sync_api import expect

from companion.engine.actions import as_json
from tests.companion.games.ovni.opening import PAIRS, opened
from tests.companion.games.ovni.random_play import random_game
from tests.support import until
from tests.web.clients import FROM_PAGE, guest_of, new_game, outside
from tests.web.pages import fill, fits, says, tap


def test_a_face_down_token_is_known_to_its_owners_phone_alone(app, referee, host):
    views, own = [], []
    for secret in (2, 6):
        game = opened(host)
        (owner, page), (rival, _) = (guest_of(app, referee, game, p) for p in "ab")
        line = {"do": "command", "player": "a", "area": "a", "secret": secret}
        assert owner.post(f"{page}/tap", json=line, headers=FROM_PAGE).status_code == 200
        host.post(f"{game}/actions", json=line)  # out of turn, and so shown to the host as a foul
        name = game.split("/")[-1]
        theirs = rival.get(page).text
        views.append((outside(host, name), theirs.replace(name, "ID")))
        own.append(re.search(r"token seat-0 down[^>]*>\s*(\d)", owner.get(page).text)[1])
    assert views[0] == views[1] and own == ["2", "6"]


def test_a_cheat_that_a_secret_hid_is_called_at_the_reveal(host):
    game = opened(host)
    for turn, (area, value) in enumerate(zip("aaaabbbbcccc", "523543352465", strict=True)):
        line = {"do": "command", "player": "abc"[turn % 3], "area": area}
        line["value" if turn % 2 else "secret"] = "4" if turn == 7 else value
        assert host.post(f"{game.removeprefix('/api')}/tap", json=line).status_code == 200
    assert "The 5 of a is already on the board." in host.get(f"{game.removeprefix('/api')}/tv").text
    assert host.post(f"{game}/actions", json={"do": "show"}).status_code == 200


def test_box_data_is_kept_exported_imported_and_copied_into_each_new_game(host, referee):
    game = opened(host)
    box = f"{game.removeprefix('/api')}/box"
    for edit in (
        {"names": {"4": "Paris", "5": ""}},
        {"link": [4, 1]},
        {"learn": True},
        {"learn": True},
    ):
        assert host.post(box, json=edit).status_code == 200
    assert host.post(box, json={"link": [4, 4]}).status_code == 400
    exported = host.get(f"{box}/export").data
    saved = tomllib.loads(exported.decode())
    assert (saved["format"], saved["links"], len(saved["alien_cards"])) == (1, [[1, 4]], 3)
    later = referee.tables.get(new_game(host, "ovni").split("/")[-1])
    assert host.post(f"{box}/import", data=b"format = 2").status_code == 400
    assert host.post(f"{box}/import", data=b"format = 1").status_code == 200
    assert (later.match.position.box.cities, referee.boxes.load("ovni").cities) == (
        {4: "Paris"},
        {},
    )
    host.post(f"{box}/import", data=exported.decode().encode("utf-16"))
    assert referee.boxes.load("ovni") == later.match.position.box


def test_a_round_on_the_board_and_the_end_of_a_game(served, screen):
    game = served.new_game("ovni", [*PAIRS])
    page = screen(served, f"/games/{game}")
    tap(page, "Ready")
    for player in PAIRS:
        says(page, f"{player}: show your two")
        fill(page, "abilities", "other", "extra-moves")
    for kinds in PAIRS.values():
        fill(page, "aliens", kinds)
    for area in "ABC":
        says(page, f"area {area}")
        fill(page, "deal", "pilot", "abductor", "abductor")

    def spot(name):
        rev = page.get_attribute("main", "data-rev")
        page.locator(f'[data-spot="{name}"].lit').click()
        return rev

    def move(*names):
        rev = [spot(name) for name in names][-1]
        expect(page.locator("main")).not_to_have_attribute("data-rev", rev)

    for turn, (area, value) in enumerate(zip("aaaabbbbcccc", "020203030404", strict=True)):
        move(f"area-{area}", *[f"value-{value}"] * (turn % 2))
    for value in (6, 2, 4, 5, 5, 5):
        rev = page.get_attribute("main", "data-rev")
        fill(page, "show", value)
        expect(page.locator("main")).not_to_have_attribute("data-rev", rev)
    while "activate" not in served.state(game)["prompt"]:
        rev = page.get_attribute("main", "data-rev")
        page.locator(".controls button:visible").last.click()
        expect(page.locator("main")).not_to_have_attribute("data-rev", rev)
    seat = "abc".index(served.state(game)["prompt"][0])
    served.act(game, {"do": "count", "colour": "abc"[seat], "counter": "aliens.abductor", "by": 2})
    expect(page.locator(f'[data-spot="human-{seat + 1}"].lit')).to_be_visible()
    move(f"ufo-{seat}-{seat + 1}", f"city-{seat + 4}")
    move(f"human-{seat + 4}", "kind-artist")
    assert [line["do"] for line in served.actions(game) if "city" in line or "path" in line] == [
        "move",
        "abduct",
    ]
    assert fits(page)

    header, actions, states = random_game(2, 2)
    game = served.call("/api/games", header.as_json())["id"]
    served.act(
        game,
        *map(
            as_json,
            actions[
                : next(n for n, m in enumerate(states[1:], 2) if m.position.phase == "missions")
            ],
        ),
    )
    page = screen(served, f"/games/{game}", locale="pt-BR")
    for player in "ab":
        says(page, f"{player}: revele suas missões")
        page.get_by_text("Abdução e Posse").click()
        for name in ("atleta", "artista", "político", "piloto"):
            page.locator("details[open]").get_by_label(name).click()
        tap(page, "Não há segunda missão")
    expect(page.locator(".final:not(.counting)")).to_contain_text("Maiorias de aliens")


def test_each_player_fills_in_their_own_part_and_the_result_counts_up(served, screen):
    game = served.new_game("ovni", depth="score")
    host = screen(served, f"/games/{game}")
    guest = screen(
        served, host.get_attribute("#join-link", "href").split(str(served.port))[1], key=False
    )
    tap(guest, "blue")
    expect(guest.locator(".part")).to_have_count(1)
    for label in (
        "pilot: 7",
        "pilot: 9",
        "pilot: 7",
        *["2 Washington +1"] * 2,
        "Mapping, 2 Washington +1",
    ):
        guest.get_by_role("button", name=label, exact=True).click()
    host.locator("#part-0").get_by_role("button", name="athlete: 3").click()
    expect(host.get_by_label("athlete: 3").first).to_have_attribute("aria-pressed", "true")
    tap(guest, "athlete: 1")
    expect(guest.locator(".foul")).to_contain_text("4 athlete pieces")
    tap(guest, "Failed")
    until(lambda: served.state(game)["scores"] == {"red": 6, "blue": 16})
    tap(host, "Who won?")
    expect(host.locator(".question")).to_contain_text("No mission is entered for red")
    tap(host, "Yes, that is right")
    expect(guest.locator(".final.counting .uncounted").first).to_be_attached()
    expect(guest.locator(".final:not(.counting) .score")).to_have_text(["16", "6"])


def test_the_guide_says_whose_turn_it_is_and_works_out_an_area(served, screen):
    game = served.new_game("ovni", depth="guide")
    served.act(
        game,
        {"do": "count", "colour": "blue", "counter": "aliens.pilot", "by": 4},
        *[{"do": "next"}] * 5,
    )
    page = screen(served, f"/games/{game}")
    says(page, "blue starts: take turns to activate")
    expect(page.locator(".prompt .hint")).to_contain_text("4 moves")
    page.get_by_text("Who wins this area?").click()
    for label in ("red", "blue", "the dummy", "blue", "5", "3", "5", "2"):
        page.locator(".picker").get_by_label(label, exact=True).click()
    expect(page.locator(".picker output")).to_have_text("The area goes to blue.")
