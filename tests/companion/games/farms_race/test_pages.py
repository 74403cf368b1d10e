"""Farms Race through the routes and in real Chromium."""

import pytest
from playwright.sync_api import expect

from companion.games.registry import GAMES
from companion.storage import records
from tests.companion.games.farms_race.lands import PLAYERS, SPECIES, do
from tests.companion.games.farms_race.opening import OPENING, STARTS, cards
from tests.support import start, until
from tests.web.clients import FROM_PAGE, guest_of
from tests.web.pages import fill, fits, says, tap


def test_the_app_deals_a_spy_to_its_owners_phone_alone_and_the_same_one_after_an_undo(
    app, referee, host
):
    header = {"game": "farms-race", "players": PLAYERS, "options": {"hands": "app"}}
    game = f"/api/games/{host.post('/api/games', json=header).json['id']}"
    for line in (*OPENING, *cards("red", "wheat", "wood")):
        assert host.post(f"{game}/actions", json=line).status_code == 200
    (red, page), table, dealt = (
        guest_of(app, referee, game, "red"),
        referee.tables.get(game.split("/")[-1]),
        [],
    )
    buy = do("build", "red", thing="spy")
    assert (
        red.post(f"{page}/tap", json=buy | {"drawn": "plumbing"}, headers=FROM_PAGE).status_code
        == 403
    )
    for _ in range(6):
        assert red.post(f"{page}/tap", json=buy, headers=FROM_PAGE).status_code == 200
        dealt += table.match.position.seats["red"].new_spies
        assert "own-hand" in red.get(page).text and "own-hand" not in host.get(page).text
        assert "drawn" not in host.get(f"{game}/record").text
        host.post(f"{game}/undo")
    assert len(set(dealt)) == 1 and None not in dealt


def test_set_up_an_attack_a_nuke_and_a_turn_on_the_map(served, screen):
    game = served.new_game("farms-race", PLAYERS)
    page = screen(served, f"/games/{game}")

    def spots(*names):
        for name in names:
            page.locator(f'[data-spot="{name}"].lit').click()

    tap(page, "Clover")
    for player, kind, card, home in zip(
        PLAYERS, SPECIES, ("zombie", "lucky", "flying"), STARTS, strict=False
    ):
        says(page, f"{player}: choose your species")
        fill(page, "choose", kind, card)
        spots(f"hex-{home}")
    fill(page, "take", "wood")
    spots("hex-b1", "hex-c1", "all")
    expect(page.locator(".prompt .hint")).to_contain_text("Chance to win")
    tap(page, "Attack!")
    fill(page, "flip", 2)
    fill(page, "combat-roll", 1, 1, 1)
    says(page, "red: move, heal")
    served.act(
        game,
        *cards("red", "brick", "plutonium", "weapons"),
        *cards("blue", "brick", "plutonium", "weapons"),
    )
    served.act(game, do("set-herds", "blue", region="d1", healthy=1))
    blue = screen(
        served, page.get_attribute("#join-link", "href").split(str(served.port))[1], key=False
    )
    tap(blue, "blue")
    tap(page, "Build: Nuke")
    spots("nuke", "hex-d1")
    says(blue, "blue: nuke back?")
    expect(blue.get_by_role("button", name="Build: Nuke")).to_be_visible()
    tap(page, "Pass")
    fill(page, "roll", "wood", "?")
    fill(page, "pick", "brick")
    fill(blue, "take", "wheat")
    tap(page, "End the turn")
    says(blue, "blue: move, heal")
    assert served.state(game)["scores"] == {"red": 2, "blue": 1, "green": 1} and fits(page)

    tap(blue, "More")
    tap(blue, "Rules")
    blue.get_by_label("Search the rules").fill("ZOMBIE")
    expect(blue.locator("#rules section:visible")).to_have_count(1)


def test_a_map_is_copied_in_the_editor_and_then_played(served, screen):
    game = served.new_game("farms-race", PLAYERS)
    page = screen(served, f"/games/{game}/box")
    tap(page, "New map")
    for brush, cells in (
        ("wood", "a1 b1 c1"),
        ("brick", "a2 b2"),
        ("erase", "b2"),
        ("start", "a1 b1 c1"),
    ):
        page.locator(f'[data-brush="{brush}"]').click()
        for cell in cells.split():
            rev = served.state(game)["rev"]
            page.locator(f'[data-cell="{cell}"]').click()
            until(lambda rev=rev: served.state(game)["rev"] > rev)
    expect(page.locator(".editor summary")).to_contain_text("✓")
    held = []
    page.route(f"**/games/{game}/box", lambda route: held.append(route))
    page.get_by_label("The map").fill("Map A")
    page.get_by_text("Back to the game").click()
    until(lambda: page.evaluate("1") and held)
    assert page.url.endswith("/box")  # until the name is saved
    held[0].continue_()
    tap(page, "Map A")
    expect(page.locator(".land [data-spot]")).to_have_count(4)


def test_a_scenarios_pieces_and_locks_are_entered_too():
    rules, position = GAMES["farms-race"].box, start("farms-race").position
    box = rules.edited(rules.kind(), {"new": 3}, position)
    strokes = "wood a1, wood b1, wood c1, building a1, building a1, prize a1, herds b1, "
    strokes += "lock b1, lock c1, erase c1"
    for brush, cell in map(str.split, strokes.split(", ")):
        box = rules.edited(box, {"map": 0, "brush": brush, "cell": cell, "first": "a1"}, position)
    tile = box.maps[0].regions["a1"]
    assert (tile.building, tile.prize, tile.locked_by, box.maps[0].regions["b1"].herds) == (
        "both",
        1,
        ("b1",),
        1,
    )


def test_the_guide_and_the_score_of_a_scenario(served, screen):
    game = served.new_game("farms-race", depth="guide")
    page = screen(served, f"/games/{game}")
    page.locator("#part-0 > summary").click()
    page.locator("#part-0 .picker summary").click()
    page.locator("#part-0").get_by_label("Zombie").click()
    tap(page, "Next")
    says(page, "red: add a herd")
    tap(page, "Scenario 3")
    expect(page.locator(".prompt .phase")).to_contain_text("Round 1 of 10")
    expect(page.locator(".prompt .hint")).to_contain_text("red is Zombie")
    page.locator("#part-0").get_by_label("Armories +1").click()
    expect(page.locator("#part-0 .score")).to_have_text("3")
    page.once("dialog", lambda dialog: dialog.accept())
    tap(page, "Time ran out")
    says(page, "Nobody wins")
    assert (served.state(game)["over"], served.state(game)["winners"]) == (True, [])


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        (
            {
                "ask": "roll",
                "dice": ["brick", "?"],
                "chosen": "wood",
                "cards": {"wood": 2, "brick": 1},
            },
            "2 wood and 1 brick",
        ),
        (
            {"ask": "buy", "player": "red", "cards": {"wood": 1, "wheat": 1, "brick": 1}},
            "reach: Spy.",
        ),
        ({"ask": "odds", "attackers": [0, 1], "humans": 1}, "40%, guessing at the die"),
        (
            {
                "ask": "combat",
                "attackers": [9, 0],
                "defenders": [2, 0],
                "armories": [1, 0],
                "guns": [2, 1],
                "against": [1, 0],
            },
            "takes 1 damage, and can keep: 8 healthy and 1 injured. The defender takes 4, and can "
            "keep: Nobody. On conquering",
        ),
    ],
)
def test_the_guides_helpers(asked, answer):
    match = records.parse_header(
        {"game": "farms-race", "players": PLAYERS, "depth": "guide"}
    ).start()
    assert answer in str(match.game.guide.work_out(match.position, asked))
