"""The app in real Chromium, reached as a phone reaches it: by a name that is not localhost."""

from itertools import product
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from companion.engine.match import DEPTHS
from companion.games.registry import GAMES
from tests.support import Served, capture, draw, roll, until
from tests.web.audit import audit
from tests.web.pages import TV, add_player, fill, fits, says, tap


def test_ufo_farmer_from_the_first_page_to_the_sums_by_reveals_alone(served, screen):
    page = screen(served, "/")
    for name in ("Helena", "Blue"):
        add_player(page, name)
    page.get_by_label("Referee").check()
    page.get_by_label("Bigger herds score more").check()
    tap(page, "Start the game")
    says(page, "Helena: cover")
    tv = screen(served, f"/games/{page.url.split('/')[-1]}/tv", size=TV)
    fill(page, "reveal", "horse", "cow", "wolf")
    fill(page, "keep", ["horse"])
    for animal in (["cow", "sheep", "rabbit", "horse"] * 3)[:-1]:
        rev = page.get_attribute("main", "data-rev")
        fill(page, "reveal", animal, animal, animal)
        expect(page.locator("main")).not_to_have_attribute("data-rev", rev)
    says(tv, "Blue wins!")
    expect(tv.locator(".final .seat").last).to_contain_text("5 × 5")
    assert fits(page) and fits(tv)
    tap(page, "Undo")
    says(tv, "lift three ships")


def test_the_capture_game_to_its_end_with_a_penalty(served, screen):
    page = screen(served, "/")
    page.get_by_label("Reflex Capture").check()
    page.get_by_label("Referee").check()
    tap(page, "Start the game")
    for number in range(24):
        says(page, "draw a card" if number < 3 else "grab")
        fill(page, "draw", "pig", 3, 5)
        fill(page, "roll", 3, 1)
        says(page, "grab")
        if number < 2:
            fill(page, "capture", "Blue", "cow" if number else "pig")
            tap(page, "End the round")
        if number == 1:
            says(page, "Blue: put back")
            page.locator(".controls .bare").click()
    fill(page, "capture", "Red", "pig")
    tap(page, "End the round")
    says(page, "Red wins!")
    expect(page.locator(".final .seat").first).to_contain_text("24 cards")


def test_guide_and_score_depths(served, screen):
    page = screen(served, f"/games/{served.new_game('ufo-farmer', depth='guide')}")
    tap(page, "Next")
    says(page, "pull any ship")
    page.get_by_text("What may I keep?").click()
    for animal in ("cow", "wolf", "wolf"):
        tap(page, animal)
    expect(page.locator(".picker output")).to_contain_text("A pair wins nothing")
    tap(page, "count up")
    tap(page, "blue: more, cow")
    tap(page, "Who won?")
    says(page, "blue wins!")


def test_a_double_tap_and_a_retry_apply_once(served, screen):
    game = served.new_game("ufo-farmer", depth="guide")
    page = screen(served, f"/games/{game}")
    page.get_by_role("button", name="Next").dblclick(delay=40)
    says(page, "pull any ship")

    def lose_the_answer(route):
        served.call(f"/games/{game}/tap", route.request.post_data_json)
        route.abort()

    page.route("**/tap", lose_the_answer, times=1)
    with page.expect_response("**/tap"):
        tap(page, "Next")
    assert served.state(game)["seq"] == 2


def test_a_page_outlasts_a_restarted_server_and_a_sleeping_phone(tmp_path, screen):
    served = Served(tmp_path)
    with served:
        game = served.new_game("reflex-capture")
        page = screen(served, f"/games/{game}")
        served.kill()
    expect(page.locator("#offline")).to_be_visible()
    with served:
        served.act(game, draw("red"))
        says(page, "roll both dice")
        sleep = """hidden => {
            Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));
        }"""
        page.evaluate(sleep, True)
        served.act(game, roll(1, 1))
        page.evaluate(sleep, False)
        says(page, "grab")


def test_the_host_lets_a_foul_stand_and_corrects_the_position(served, screen):
    game = served.new_game("reflex-capture")
    page = screen(served, f"/games/{game}")
    with pytest.raises(OSError, match="409"):
        served.act(game, draw("blue"))
    expect(page.locator(".foul")).to_contain_text("the Farmer is red")
    tap(page, "Let it stand")
    says(page, "blue: roll")
    tap(page, "More")
    form = page.locator("details", has_text="Correct a player’s cards")
    form.locator("summary").click()
    form.get_by_label("red").click()
    form.get_by_label("7", exact=True).click()
    expect(page.locator(".seat .score").first).to_have_text("7")


def test_guests_take_seats_by_the_code_and_race_on_their_phones(served, screen):
    game = served.new_game("reflex-capture")
    host = screen(served, f"/games/{game}")
    link = host.get_attribute("#join-link", "href").split(str(served.port))[1]
    red, blue = (screen(served, link, key=False) for _ in range(2))
    for page, name in ((red, "red"), (blue, "blue")):
        tap(page, name)
        expect(page.locator(".you")).to_have_text(name)
    red.reload()
    assert blue.locator(".controls > *, .bar > *").count() == 0
    fill(red, "draw", "pig", 3, 5)
    fill(red, "roll", 3, 1)
    says(blue, "grab")
    blue.locator('[data-animal="pig"]').click()
    until(lambda: served.state(game)["seq"] == 3)
    red.locator('[data-animal="pig"]').click()
    expect(host.locator(".strip")).to_contain_text(" ms before red")
    tap(blue, "End the round")
    until(lambda: served.state(game)["scores"] == {"red": 0, "blue": 1})


def test_keys_and_gamepads_buzz(served, screen):
    game = served.new_game("reflex-capture", options={"judge": "buzz-first"})
    page = screen(served, f"/games/{game}/buzzers")
    page.context.add_init_script(
        """window.pad = {index: 0, buttons: [{pressed: false}]};
        navigator.getGamepads = () => [null, pad];
        addEventListener("load", () => dispatchEvent(new Event("gamepadconnected")));"""
    )
    page.reload()
    page.locator('[data-seat="0"]').click()
    page.evaluate("pad.buttons[0].pressed = true")
    expect(page.locator('[data-seat="0"]')).to_have_text("Gamepad 1.1")
    served.act(game, draw("red"), roll(3, 1))
    page.get_by_text("Back to the game").click()
    says(page, "grab")
    page.wait_for_load_state()
    page.keyboard.press("p")
    expect(page.locator(".strip")).to_contain_text("blue was first")
    page.evaluate("pad.buttons[0].pressed = true")
    expect(page.locator(".strip")).to_contain_text("in order: blue, red")
    page.locator("""[data-body*='"capture"'] [data-value='"pig"']""").click()
    until(lambda: served.actions(game)[-1] == capture("blue", "pig"))


def test_the_board_is_set_up_by_pressing_and_a_dead_heat_takes_one_tap(served, screen, terminal):
    game = served.new_game("reflex-capture")
    page = screen(served, f"/games/{game}/buzzers")
    tap(page, "Find out whose buzzer is whose")
    for name, buzzer in (("red", 4), ("blue", 1)):
        expect(page.locator(".question")).to_contain_text(f"{name}: press")
        terminal.say(f"BUZZ {buzzer} 10")
    expect(page.locator(".input-row", has_text="blue").first).to_contain_text("buzzer 1")
    served.act(game, draw("red"))
    page.get_by_text("Back to the game").click()
    terminal.say("DICE 3 1 1000", "PAD 1 UP 2000", "BUZZ 4 3000", "BUZZ 1 3000")
    page.wait_for_selector(".question")
    audit(page)
    page.locator(".question").get_by_text("blue").click()
    until(lambda: served.actions(game)[-1] == capture("blue", "pig"))
    terminal.say("PAD 2 UP 200000", "BUZZ 4 251000")
    until(lambda: served.state(game)["seq"] == 4)
    served.act(game, {"do": "final", "players": {"blue": {"cards": 1}}})
    expect(page.locator(".reactions")).to_contain_text("Fastest: 0.25 s")


@pytest.mark.parametrize("locale", ["en", "pt-BR"])
def test_every_game_fits_a_small_phone_at_every_depth(served, screen, locale):
    page = screen(served, "/", size={"width": 360, "height": 640}, locale=locale)
    for game, depth in product(GAMES, DEPTHS):
        players = ("Maximiliano Alexandre", "b", "c", "d")
        page.goto(urljoin(page.url, f"/games/{served.new_game(game, players, depth=depth)}"))
        assert fits(page) and page.locator(".bar").bounding_box()["height"] < 60, (game, depth)
