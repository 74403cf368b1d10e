"""The capture game on its pages: the tie-break's question, and what a finger means."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import END, capture, draw, roll, until
from tests.web.pages import fill, says, tap

LEVEL = {
    "do": "final",
    "players": {"red": {"cards": 9}, "blue": {"cards": 2}, "green": {"cards": 9}},
}


def start(host, depth, game="reflex-capture"):
    header = {"game": game, "players": ["red", "blue", "green"], "depth": depth}
    return f"/api/games/{host.post('/api/games', json=header).json['id']}"


@pytest.mark.parametrize("depth", ["score", "guide", "referee"])
def test_a_tie_at_the_final_count_asks_who_won_the_tie_break(host, depth):
    game = start(host, depth)
    for _ in range(2):
        state = host.post(f"{game}/actions", json=LEVEL).json
    assert not state["over"]
    assert state["question"]["rows"][0]["answers"] == ["red", "green", "Count again"]
    state = host.post(f"{game}/answer", json={"picks": [1]}).json
    assert (state["winners"], state["scores"]["red"], state["question"]) == (["green"], 9, None)
    assert '"tie_break": "green"' in host.get(f"{game}/record").text


def test_a_final_count_may_name_the_winner_of_the_tie_break_itself(host):
    game = start(host, "score")
    assert host.post(f"{game}/actions", json=LEVEL | {"tie_break": "blue"}).status_code == 400
    assert host.post(f"{game}/actions", json=LEVEL | {"tie_break": "RED"}).json["winners"] == [
        "red"
    ]
    shared = start(host, "score", "ufo-farmer")
    assert (
        host.post(f"{shared}/actions", json={"do": "final", "tie_break": "red"}).status_code == 400
    )


def test_an_unlikely_count_that_is_confirmed_still_asks_for_the_tie_break(host):
    game = start(host, "score")
    host.post(f"{game.removeprefix('/api')}/tap", json={"do": "final", "players": {}})
    assert "single card" in host.get(game).json["question"]["text"]
    assert "tie-break" in host.post(f"{game}/answer", json={"picks": [0]}).json["question"]["text"]


def test_the_tv_shows_the_matching_die_only_once_the_round_is_over(host):
    game = start(host, "referee")
    tv = f"{game.removeprefix('/api')}/tv"
    for line in (draw("red", "pig", 1, 2), roll(5, 2), capture("blue", "pig")):
        host.post(f"{game}/actions", json=line)
    assert "data-matched" not in host.get(tv).text
    host.post(f"{game}/actions", json=END)
    assert re.findall(r'data-matched="(\w+)"', host.get(tv).text) == ["black"]
    for line in (draw("blue", "cow", 3, 3), roll(3, 3) | {"unseen": True}, END):
        host.post(f"{game}/actions", json=line)
    assert "data-matched" not in host.get(tv).text


def test_a_round_on_phones_judges_only_what_was_meant(served, screen):
    game = served.new_game("reflex-capture")
    served.act(game, {"do": "set-cards", "player": "red", "cards": 1}, draw("red"))
    link = screen(served, f"/games/{game}").get_attribute("#join-link", "href")
    red, blue = (screen(served, link.split(str(served.port))[1], key=False) for _ in range(2))
    for page, name in ((red, "red"), (blue, "blue")):
        tap(page, name)
        expect(page.locator(".you")).to_have_text(name)
        page.wait_for_load_state()

    def touch(page, button):
        with page.expect_response("**/touch"):
            page.click(button)

    touch(blue, '[data-animal="hen"]')
    blue.wait_for_timeout(400)  # longer than any clock is unsure by
    assert blue.locator("#rolled").count() == 0
    touch(red, "#rolled")
    expect(red.locator("#rolled")).to_be_disabled()
    sent = []
    blue.on("request", lambda request: request.url.endswith("/touch") and sent.append(request))
    blue.locator('[data-animal="cow"]').evaluate(
        """button => {
            for (const [type, clientY] of [["down", 700], ["move", 640], ["up", 700]]) {
                button.dispatchEvent(new PointerEvent("pointer" + type, {bubbles: true, clientY}));
            }
        }"""
    )
    touch(red, '[data-animal="dog"]')
    fill(red, "roll", 6, 6)
    until(lambda: served.state(game)["seq"] == 4)
    assert served.actions(game)[2:] == [roll(6, 6), capture("red", "dog")] and not sent
    expect(red.locator(".strip")).to_contain_text("For the dog: red was first")
    assert red.locator(".controls").get_by_text("dropped").count() == 0
    fill(blue, "draw", "cat", 2, 2)
    says(red, "put back")
    assert blue.locator(".foul").count() == 0
    fill(red, "forfeit", "hen", 1, 1)
    says(red, "blue: roll")
