"""Taps with no hardware, counted in Chromium on the host's phone: python -m tests.benchmarks.taps

Nobody else has a phone, so the host enters everything. A button that is folded away cannot be
tapped, so every tap that unfolds one is counted too.
"""

import random
import shutil
import tempfile
from statistics import mean

from playwright.sync_api import expect, sync_playwright

from tests.support import KEY, Served
from tests.web.pages import says

SMALL_PHONE = {"width": 360, "height": 640}
NAMES = "red", "blue", "green", "yellow"
CAPTURE_GAMES = (
    ("Guide", "Next", {"depth": "guide"}),
    ("the screen deals", "Next card", {"options": {"deck": "screen"}}),
    ("the screen deals by itself", None, {"options": {"deck": "screen", "pace": "auto"}}),
)


class Thumb:
    """Taps a game's page, waits until the tap has been recorded, and counts."""

    def __init__(self, page):
        self.page, self.taps = page, 0

    def tap(self, name, within="main"):
        main = self.page.locator("main")
        rev = main.get_attribute("data-rev")
        expect(self.page.locator("body.busy")).to_have_count(0)
        self.page.locator(within).get_by_role("button", name=name, exact=True).click()
        expect(main).not_to_have_attribute("data-rev", rev)
        self.taps += 1

    def unfold(self, part):
        if self.page.locator(part).get_attribute("open") is None:
            self.page.locator(f"{part} > summary").click()
            self.taps += 1

    def next(self):
        self.tap(self.page.locator(".next button").inner_text())

    def heading(self):
        return self.page.locator(".prompt .phase").inner_text().casefold()

    def on_to(self, words):
        while words not in self.heading():
            self.next()

    def spent(self):
        taps, self.taps = self.taps, 0
        return taps


def started(served, open_page, game, players, depth="guide"):
    name = served.new_game(game, NAMES[:players], depth=depth)
    page = open_page(f"/games/{name}")
    page.wait_for_load_state()
    return Thumb(page), name


def plain_rounds(served, open_page, game, players, rounds=3):
    """The taps of each round, in a game whose guide needs nothing entered."""
    thumb, taps = started(served, open_page, game, players)[0], []
    if "set-up" in thumb.heading():
        thumb.next()
        thumb.spent()
    for number in range(1, rounds + 1):
        thumb.on_to(f"round {number + 1}")
        taps.append(thumb.spent())
    return taps


def capture_rounds(served, open_page, button, rounds=3, **header):
    """The host races too, and wins an animal each round. That touch is play, and is not counted."""
    game = served.new_game("reflex-capture", NAMES[:3], **header)
    thumb, taps = Thumb(page := open_page(f"/games/{game}")), []
    page.get_by_role("button", name="More").click()
    page.get_by_text("my buzzer too").click()
    page.locator("#menu").get_by_role("button", name="red").click()
    expect(page.locator(".you")).to_have_text("red")
    page.wait_for_load_state()
    if "options" in header:
        thumb.tap("Deal")
        thumb.spent()
    for number in range(1, rounds + 1):
        page.locator(f'#grab[data-moment^="{number} open"] [data-animal="hen"]').click()
        expect(page.locator("#grab .mine")).to_be_visible()
        if button:
            thumb.tap(button, "#grab")
        taps.append(thumb.spent())
    page.close()
    return taps


def ovni_rounds(served, open_page, rounds=3):
    """Three players who each win an area every round, which is the most that there is to enter."""
    thumb, taps = started(served, open_page, "ovni", 3)[0], []
    kinds, chance = ("pilot", "abductor", "builder", "military"), random.Random(0)
    for seat in range(3):
        for kind in kinds[seat : seat + 2]:
            thumb.tap(f"{kind} +1", f"#part-{seat}")
    thumb.next()
    thumb.spent()
    for number in range(1, rounds + 1):
        for seat in range(3):
            for kind in chance.choices(kinds, k=3):
                thumb.tap(f"{kind} +1", f"#part-{seat}")
        thumb.on_to(f"round {number + 1}")
        taps.append(thumb.spent())
    return taps


def ovni_count(served, open_page, seed):
    """Each player's taps to enter the final table of a random game, from an empty sheet."""
    from companion.games.ovni.rules.scoring import fulfilled
    from tests.companion.games.ovni.random_play import random_game

    header, actions, _ = random_game(3, seed)
    match = header.start()
    for action in actions:
        match = match.apply(action)
    table, towns = match.position.held, match.game.view(header.start().position, None).towns
    (thumb, game), taps = started(served, open_page, "ovni", 3, "score"), []
    for seat, (player, held) in enumerate(table.items()):
        part = f"#part-{seat}"
        thumb.unfold(part)
        for kind, count in (*held.aliens.items(), *held.humans.items()):
            for rung in (*range(7, count, 8), count):
                thumb.tap(f"{kind}: {rung}", part)
        for town in towns:
            for _ in range(held.ufos.get(town.number, 0)):
                thumb.tap(f"{town.name} +1", part)
            if town.number in held.mapped:
                thumb.tap(f"Mapping, {town.name} +1", part)
        if held.platform:
            thumb.tap(f"platform: {held.platform}", part)
        for mission in held.missions:
            thumb.tap("Fulfilled" if fulfilled(mission, player, table) else "Failed", part)
        taps.append(thumb.spent())
    assert [*served.state(game)["scores"].values()] == [*match.result.scores.values()]
    says(thumb.page, "count what you have won")
    return taps


def main():
    with tempfile.TemporaryDirectory() as folder, Served(folder) as served, sync_playwright() as p:
        browser = p.chromium.launch(executable_path=shutil.which("chromium"))

        def open_page(path):
            page = browser.new_page(viewport=SMALL_PHONE, locale="en")
            page.goto(f"{served.url}{path}?key={KEY}")
            return page

        for way, button, header in CAPTURE_GAMES:
            print(f"Capture game, {way}:", capture_rounds(served, open_page, button, **header))
        print("UFO Farmer, each round:", plain_rounds(served, open_page, "ufo-farmer", 3))
        print("Farms Race, each round:", plain_rounds(served, open_page, "farms-race", 4))
        print("Ovni, each round:", ovni_rounds(served, open_page))
        counts = [taps for seed in range(0, 10, 2) for taps in ovni_count(served, open_page, seed)]
        print(f"Ovni's final count, each player: mean {mean(counts):.1f} of {sorted(counts)}")


if __name__ == "__main__":
    main()
