"""A racer's phone, and a screen that deals, as their viewers get them."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import capture, draw, roll, until
from tests.web.clients import FROM_PAGE, guest_of, new_game
from tests.web.pages import TV, says, tap

HEN = {"do": "add-card", "card": {"animal": "hen", "white": 1, "black": 1}}
BOXES = """selector => [...document.querySelectorAll(selector)].map(each => {
    const {x, y, width, height} = each.getBoundingClientRect();
    return [x, y, width, height].map(Math.round);
})"""
HEAR = """() => {
    window.heard = [];
    navigator.vibrate = pattern => heard.push(`buzz ${pattern}`);
    const set = AudioParam.prototype.setValueAtTime;
    AudioParam.prototype.setValueAtTime = function (value, at) {
        if (value > 20) heard.push(value);
        return set.call(this, value, at);
    };
}"""


def verdicts(client, page):
    return re.findall(r'class="verdict (\w+)"', client.get(page).text)


def test_only_whoever_won_by_a_touch_is_told_whether_it_was_right(app, referee, host):
    game = new_game(host, players=("red", "blue", "green"))
    (red, page), (blue, _), (green, _) = (
        guest_of(app, referee, game, name) for name in ("red", "blue", "green")
    )
    for line in (draw("red", "pig", 1, 2), HEN, roll(1, 6), capture("green", "hen")):
        host.post(f"{game}/actions", json=line)
    for at, (client, player, animal) in enumerate(
        [(red, "red", "pig"), (red, "red", "cow"), (blue, "blue", "dog")]
    ):
        touch = {"kind": "pick", "player": player, "animal": animal, "round": 1}
        client.post(f"{page}/touch", json=touch | {"clock": "c", "at": at}, headers=FROM_PAGE)
    referee.desk.rule(referee.tables.get(game.split("/")[-1]), float("inf"))
    assert (verdicts(red, page), verdicts(blue, page)) == (["right", "wrong"], ["wrong"])
    assert verdicts(green, page) == []  # an animal in the hand could still be dropped
    assert verdicts(host, page) == verdicts(red, f"{page}/tv") == []


def test_a_screen_that_deals_by_itself_says_when_an_undo_has_stopped_it(host, referee):
    header = {"game": "reflex-capture", "players": ["red", "blue"]}
    game = host.post("/api/games", json=header | {"options": {"deck": "screen", "pace": "auto"}})
    page = f"/games/{game.json['id']}"
    for _ in range(2):
        host.post(f"/api{page}/actions", json={"do": "deal"})
    assert "waits for a tap" not in host.get(page).text
    host.post(f"/api{page}/undo", json={})
    referee.desk.rule(referee.tables.get(game.json["id"]), referee.clock())
    assert "waits for a tap" in host.get(page).text


def seated(served, screen, host, name, **more):
    link = host.get_attribute("#join-link", "href").split(str(served.port))[1]
    phone = screen(served, link, key=False, **more)
    tap(phone, name)
    expect(phone.locator(".you")).to_have_text(name)
    phone.wait_for_load_state()
    return phone


@pytest.mark.slow
def test_six_buzzers_fill_a_phone_stay_put_and_sound_the_same_right_or_wrong(served, screen):
    game = served.new_game("reflex-capture")
    host = screen(served, f"/games/{game}")
    phone = seated(served, screen, host, "blue", size={"width": 360, "height": 640})
    host.close()
    served.act(game, draw("red", "pig", 1, 2))
    expect(phone.locator("[data-animal]")).to_have_count(6)
    upright = phone.evaluate(BOXES, "[data-animal]")
    served.act(game, roll(1, 6))
    says(phone, "grab")
    phone.evaluate(HEAR)
    heard = []
    for animal, verdict in (("pig", "Right!"), ("cow", "Wrong!")):
        phone.click(f'[data-animal="{animal}"]')
        expect(phone.get_by_role("img", name=verdict)).to_be_visible()
        heard.append(until(lambda: phone.evaluate("heard.length >= 6 && heard")))
        phone.evaluate("heard.length = 0")
    assert heard[0] == heard[1] and heard[0][0] == "buzz 30"
    assert phone.evaluate(BOXES, "[data-animal]") == upright
    for width, height in ((360, 640), (640, 360), (932, 430)):
        phone.set_viewport_size({"width": width, "height": height})
        boxes = phone.evaluate(BOXES, "[data-animal]")
        assert all(x >= 0 and y >= 0 and x + w <= width and y + h <= height for x, y, w, h in boxes)
        assert sum(w * h for *_, w, h in boxes) > 0.7 * width * height
        assert phone.evaluate(BOXES, ".prompt")[0][1] >= height


@pytest.mark.slow
def test_children_play_with_the_screen_as_the_deck_at_one_tap_a_round(served, screen):
    host = screen(served, "/", size=TV)
    host.check('[value="reflex-capture"]')
    host.get_by_label("On the screen", exact=True).check()
    tap(host, "Playing with children")
    host.get_by_role("group", name="Blue").get_by_role("button", name="½").click()
    tap(host, "Start the game")
    says(host, "first card")
    game = host.url.split("/")[-1]
    with served.open(f"/api/games/{game}/record") as record:
        assert '"children": true, "head_starts": {"Blue": 0.5}' in record.read().decode()
    phone = seated(served, screen, host, "Blue")

    with host.expect_response("**/dice-shown") as told:
        phone.get_by_role("button", name="Deal").dblclick()
        expect(host.locator(".countdown")).to_be_visible()
    assert told.value.ok and [line["do"] for line in served.actions(game)] == ["draw", "roll"]
    phone.reload()
    phone.get_by_role("button", name="hen").click()
    expect(phone.locator(".verdict")).to_be_visible()
    expect(host.locator(".strip")).to_have_text("For the hen: Blue was first")
    expect(host.locator(".pictures")).to_be_visible()
    assert host.locator("[data-gentle]").count() == 1

    tap(phone, "Next card")
    expect(host.locator(".recap")).to_be_visible()
    host.click("#undo")
    expect(phone.locator(".verdict")).to_be_visible()
    assert [line["do"] for line in served.actions(game)] == ["draw", "roll", "capture"]
