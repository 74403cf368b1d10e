"""In Chromium: nobody's entry is lost, or mixed with another's."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support import draw, roll
from tests.web.pages import fill, says, tap


def counts(page):
    return page.locator(".stepper output").all_inner_texts()


def test_counts_outlast_a_reload_and_an_undo_and_an_unlikely_count_is_asked_about(served, screen):
    game = served.new_game("ufo-farmer", depth="score")
    page = screen(served, f"/games/{game}")
    tap(page, "Who won?")
    tap(page, "No, let us look again")
    expect(page.locator(".question")).to_have_count(0)
    for name in ("blue: more, cow", "blue: more, cow", "red: more, horse"):
        with page.expect_response("**/count"):
            tap(page, name)
    entered = counts(page)
    assert sorted(entered)[-2:] == ["1", "2"] and not served.state(game)["over"]
    page.reload()
    assert counts(page) == entered
    tap(page, "Who won?")
    says(page, "blue wins!")
    tap(page, "Undo")
    expect(page.locator(".stepper output")).to_have_text(entered)


def test_two_screens_share_one_count_and_a_changed_count_makes_its_question_moot(served, screen):
    game = served.new_game("ufo-farmer", depth="score")
    laptop, phone = (screen(served, f"/games/{game}") for _ in "12")
    tap(laptop, "Who won?")
    expect(phone.locator(".question")).to_be_visible()
    for _ in "123":
        tap(phone, "red: more, cow")
    expect(laptop.locator(".question")).to_have_count(0)
    tap(laptop, "blue: more, cow")
    expect(laptop.locator('[data-key="cow"] output')).to_have_text(["3", "1"])
    tap(laptop, "Who won?")
    says(phone, "red wins!")


def test_picks_outlast_a_reload_but_not_another_screens_entry(served, screen):
    game = served.new_game("reflex-capture")
    served.act(game, draw("red"))
    page = screen(served, f"/games/{game}")
    picked = page.locator('.controls [aria-pressed="true"]')
    fill(page, "roll", 6)
    page.reload()
    expect(picked).to_have_count(1)
    served.act(game, roll(1, 1), draw("blue", "cow"))
    expect(page.locator("#undo")).to_contain_text("blue")
    page.locator(""".controls [data-body*='"roll"']""").wait_for()
    expect(picked).to_have_count(0)


def test_a_refused_form_keeps_its_picks_to_be_mended(served, screen):
    game = served.new_game("ufo-farmer")
    page = screen(served, f"/games/{game}")
    page.route("**/tap", lambda route: route.fulfill(status=409, json={"error": "No."}), times=1)
    fill(page, "reveal", "horse", "cow", "wolf")
    form = page.locator(""".controls [data-body*='"reveal"']""").first
    form.get_by_role("button", name="Send").wait_for()
    form.locator(".slots button").last.click()
    fill(page, "reveal", "sheep")
    assert served.state(game)["seq"] == 0
    form.get_by_role("button", name="Send").click()
    says(page, "take your prize")
    assert served.actions(game)[0]["animals"] == ["horse", "cow", "sheep"]


def test_a_refusal_scrolls_only_its_senders_page_and_outlasts_another_move(served, screen):
    game = served.new_game("ufo-farmer", ("red", "blue", "green"))
    sender = screen(served, f"/games/{game}")
    other = screen(served, urlsplit(sender.get_attribute("#join-link", "href")).path, key=False)
    out_of_turn = {"do": "cover", "player": "green", "ship": 3}
    sender.evaluate(
        """([url, line]) => import("/static/js/send.js").then(({ post }) => post(url, line))""",
        [f"/games/{game}/tap", out_of_turn],
    )
    expect(sender.locator(".foul[data-urgent]")).to_be_visible()
    expect(other.locator(".foul:not([data-urgent])")).to_be_visible()
    served.act(game, {"do": "cover", "player": "red", "ship": 1})
    expect(other.locator(".foul")).to_have_count(0)
    expect(sender.locator(".foul")).to_contain_text("blue")
    tap(sender, "OK")
    expect(sender.locator(".foul")).to_have_count(0)
