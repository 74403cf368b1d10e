"""In real Chromium: what is entered for Ovni is not lost, and is not taken for something else."""

from playwright.sync_api import expect

from companion.games.ovni.rules.pieces import HUMANS
from tests.companion.games.ovni.opening import OPENING, PAIRS
from tests.companion.games.ovni.tables import case, count
from tests.web.pages import TV, fill, fits, says, tap


def test_one_wrong_pick_among_the_eighteen_humans_is_mended_by_itself(served, screen):
    game = served.new_game("ovni")
    page = screen(served, f"/games/{game}")
    page.get_by_text("Or enter all the humans now").click()
    cities, track = page.locator('[data-name="cities"]'), page.locator('[data-name="track"]')
    for field, humans in ((cities, ["artist", *[*HUMANS][1:], *HUMANS]), (track, HUMANS)):
        for human in humans:
            field.locator(f"""[data-value='"{human}"']""").click()
    expect(page.locator(".foul")).to_contain_text("too many artist; too few politician")
    expect(page.get_by_role("button", name="Send")).to_be_visible()
    cities.locator(".slots button").first.click()
    cities.locator("""[data-value='"politician"']""").click()
    tap(page, "Send")
    says(page, "show your two ability cards")
    assert served.actions(game)[0]["cities"] == [*HUMANS] * 2


def test_a_card_half_entered_is_dropped_when_another_phone_finishes_it(served, screen):
    game = served.new_game("ovni", [*PAIRS])
    served.act(game, *OPENING[:-3])
    slow, quick = (screen(served, f"/games/{game}") for _ in range(2))
    fill(slow, "deal", "pilot", "pilot")
    fill(quick, "deal", "pilot", "pilot", "builder")
    says(slow, "area B")
    fill(slow, "deal", "military", "abductor", "abductor")
    says(quick, "area C")
    assert [line["card"] for line in served.actions(game)[-2:]] == [
        ["pilot", "pilot", "builder"],
        ["military", "abductor", "abductor"],
    ]


def test_the_sheet_outlasts_a_doubt_an_undo_and_a_reload(served, screen):
    game = served.new_game("ovni", depth="score")
    page = screen(served, f"/games/{game}")
    page.locator("#part-0").get_by_role("button", name="pilot: 5", exact=True).dblclick(delay=150)
    pilots = page.locator('#part-0 .scale [aria-pressed="true"]').first
    expect(pilots).to_have_text("5")
    tap(page, "Who won?")
    expect(page.locator(".question")).to_contain_text("No mission is entered for red and blue")
    assert not served.state(game)["over"]
    tap(page, "Yes, that is right")
    says(page, "red wins")
    tap(page, "Undo")
    says(page, "count what you have won")
    page.reload()
    expect(pilots).to_have_text("5")


def test_the_recruitments_result_is_on_the_phone_and_the_tv(served, screen):
    match, lines = case("recruitment-result")
    game = served.new_game("ovni", match.players)
    served.act(game, *lines)
    for page in (screen(served, f"/games/{game}"), screen(served, f"/games/{game}/tv", size=TV)):
        expect(page.locator(".consequences")).to_contain_text("green wins area C")
        expect(page.locator(".consequences")).to_contain_text("green builds 1 UFO")
        assert fits(page)


def test_the_guide_is_told_whose_planet_is_nearer(served, screen):
    game = served.new_game("ovni", depth="guide")
    served.act(game, count("red", "aliens.pilot"), count("blue", "aliens.pilot"), {"do": "next"})
    page = screen(served, f"/games/{game}")
    says(page, "red: draw")
    page.locator(".level").get_by_role("button", name="red").click()
    says(page, "blue: draw")
    expect(page.locator(".level")).to_have_count(0)


def test_a_flight_becomes_a_link_only_when_the_owner_says_so(served, screen):
    match, lines = case("recruitment-result")
    game = served.new_game("ovni", match.players)
    served.act(game, *lines, {"do": "move", "player": "blue", "path": [2, 9]})
    page = screen(served, f"/games/{game}/box")
    tap(page, "Add what came up")
    expect(page.locator('[data-region="alien_cards"] .faces button')).to_have_count(3)
    links = page.locator('[data-region="links"] li')
    expect(links).to_have_count(0)
    tap(page, "2 Washington – City 9")
    expect(links).to_have_count(2)
    page.get_by_text("Remove a link").click()
    tap(page, "2 – 9")
    expect(links).to_have_count(0)
