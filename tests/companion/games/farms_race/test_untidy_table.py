"""Farms Race at an untidy table, in real Chromium: corrections, a dead phone, a second try."""

from playwright.sync_api import expect

from tests.companion.games.farms_race.lands import PLAYERS, attack, dice, do
from tests.companion.games.farms_race.opening import OPENING, cards
from tests.web.pages import fill, fits, says, tap


def begun(served, **options):
    game = served.call("/api/games", {"game": "farms-race", "players": PLAYERS, "options": options})
    served.act(game["id"], *OPENING)
    return game["id"]


def joined(served, screen, host, player):
    link = host.get_attribute("#join-link", "href").split(str(served.port))[1]
    phone = screen(served, link, key=False)
    tap(phone, player)
    return phone


def correct(page, title, *picks):
    if not page.locator("#menu").is_visible():
        tap(page, "More")
    form = page.locator("#menu .picker", has=page.get_by_text(title, exact=True))
    if form.get_attribute("open") is None:
        form.locator("summary").click()
    for index, pick in enumerate(picks):
        form.locator("fieldset").nth(index).get_by_label(pick, exact=True).click()


def test_a_win_by_correction_is_taken_back_from_the_final_screen(served, screen):
    game = begun(served)
    served.act(game, do("count", "green", counter="conquests", by=8))
    page = screen(served, f"/games/{game}")
    correct(page, "Correct nukes", "green", "0", "1")
    says(page, "green wins")
    page.reload()
    correct(page, "Correct VP", "green", "Conquests", "−1")
    says(page, "red: move, heal")
    expect(page.locator("body")).to_contain_text("play goes on")


def test_a_hand_is_spent_only_from_its_seat_which_the_host_can_take_over(served, screen):
    game = begun(served, hands="app")
    served.act(game, *cards("red", *["wood"] * 8), do("roll", "red", dice=["weapons"] * 2))
    host = screen(served, f"/games/{game}")
    red = joined(served, screen, host, "red")
    expect(red.get_by_text("Discard", exact=True)).to_be_visible()
    expect(host.get_by_text("If that phone is dead")).to_be_visible()
    expect(host.locator(".controls")).not_to_contain_text("wood")
    red.close()
    host.on("dialog", lambda dialog: dialog.accept())
    tap(host, "More")
    tap(host, "Free the seat of red")
    host.reload()
    host.get_by_text("Take a seat to see your cards").click()
    tap(host, "red")
    fill(host, "discard", "wood")
    tap(host, "End the turn")
    says(host, "blue: move, heal")
    assert fits(host)


def test_only_the_host_plays_a_first_turn_again_and_is_asked_first(served, screen):
    game = begun(served)
    served.act(game, *attack("b1", "c1", 1), do("flip", humans=3), dice(0, 3))
    host = screen(served, f"/games/{game}")
    red = joined(served, screen, host, "red")
    says(red, "red: move, heal")
    expect(red.get_by_text("Play this first turn again")).to_have_count(0)
    seq = served.state(game)["seq"]
    host.once("dialog", lambda dialog: dialog.dismiss())
    tap(host, "Play this first turn again")
    assert served.state(game)["seq"] == seq
    host.once("dialog", lambda dialog: dialog.accept())
    tap(host, "Play this first turn again")
    expect(red.locator("body")).to_contain_text("Put everything back")


def test_a_count_of_nothing_is_asked_about_and_counts_outlast_an_undo(served, screen):
    game = served.new_game("farms-race", PLAYERS, depth="score")
    page = screen(served, f"/games/{game}")
    tap(page, "Who won?")
    tap(page, "No, let us look again")
    page.locator("#part-1 > summary").click()
    page.locator("#part-1").get_by_label("Armories +1").click()
    expect(page.locator("#part-1 .score")).to_have_text("2")
    tap(page, "Who won?")
    says(page, "blue wins")
    tap(page, "Undo")
    says(page, "count what you have won")
    page.reload()
    expect(page.locator("#part-1 .score")).to_have_text("2")
