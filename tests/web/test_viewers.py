"""Twin games that differ only in one player's secret are the same to every other viewer."""

import json
import random
import re
from pathlib import Path

import pytest

from companion.engine.actions import as_json
from companion.engine.match import played
from companion.storage import records
from tests.companion.engine.forms import filled
from tests.support import KEY, draw, roll
from web.access import PAGE_HEADER, ticket

PLAYERS = ["red", "blue", "green"]
FARMS_CASE = Path(__file__).with_name("cases") / "farms-host-sees-hand.jsonl"
FARMS, *FARMS_LINES = map(json.loads, FARMS_CASE.read_text(encoding="utf-8").splitlines())


def ufo_farmer(twin):
    covers = [("red", "cow"), ("blue", ("wolf", "horse")[twin])]
    lines = [
        {"do": "cover", "player": player, "ship": ship, "animal": animal}
        for ship, (player, animal) in enumerate(covers, 1)
    ]
    return {"game": "ufo-farmer", "players": PLAYERS}, lines


def reflex_capture(twin):
    """It has no secret, so it shows that the twins are otherwise alike."""
    return {"game": "reflex-capture", "players": PLAYERS}, [draw("red"), roll(3, 1)]


def ovni(twin):
    """Played up to blue's first token that is face down, whose value differs."""
    header, rng, lines = {"game": "ovni", "players": PLAYERS}, random.Random(0), []
    match = records.parse_header(header).start()
    while True:
        forms = [form for form in match.forms(match.prompt.players[0]) if not form.aside]
        tries = [filled(form, rng) for form in forms for _ in range(30)]
        secret = {line["secret"]: line for line in tries if line.get("secret")}
        if len(secret) > 1 and match.prompt.players == ("blue",):
            values = sorted(secret)
            return header, [*lines, secret[values[0]] | {"secret": values[twin]}]
        lines.append(tries[0])
        match = match.apply(records.parse_action(tries[0], match))


def farms_race(twin):
    """Blue, who is on turn, has bought one spy or another, and has been robbed of another card."""
    give = [{"do": "set-hand", "player": "blue", "resource": r, "by": 1} for r in ALL_RESOURCES]
    drawn = ("pocket-nuke", "blackmail")[twin]
    return FARMS, [
        *FARMS_LINES,
        *give * 2,
        {"do": "build", "player": "blue", "thing": "spy", "drawn": drawn},
    ]


ALL_RESOURCES = ("wheat", "wood", "brick", "plutonium", "weapons")
GAMES = [ufo_farmer, reflex_capture, ovni, farms_race]


class Twin:
    """A game, and a browser for each kind of viewer. The secret is blue's."""

    def __init__(self, app, host, header, lines):
        self.host, self.id = host, host.post("/api/games", json=header).json["id"]
        self.table = app.extensions["site"].referee.tables.get(self.id)
        self.page = f"/games/{self.id}"
        ways_in = {
            "spectator": (f"{self.page}/join/{ticket(self.table)}", None),
            "guest": (f"{self.page}/join/{self.table.invite}", "green"),
            "owner": (f"{self.page}/join/{self.table.invite}", "blue"),
            "host": (f"/?key={KEY}", None),
            "seated host": (f"/?key={KEY}", "red"),
        }
        self.viewers = {}
        for name, (link, seat) in ways_in.items():
            browser = self.viewers[name] = app.test_client()
            browser.environ_base[f"HTTP_{PAGE_HEADER.upper().replace('-', '_')}"] = "1"
            browser.get(link)
            if seat:
                assert browser.post(f"{self.page}/seat", json={"player": seat}).status_code == 200
        self.owner = self.viewers.pop("owner")
        for line in lines:
            self.table.act(records.parse_action(line, self.table.match))

    def seen(self):
        """Pages, with the lines that they speak, and streams and exports."""
        pages = [f"{self.page}{view}{part}" for view in ("", "/tv") for part in ("", "/live")]
        exports = [f"/api{self.page}{part}" for part in ("", "/events", "/record", "/moves.csv")]
        seen = {
            (name, path.replace(self.id, "")): self._read(browser, path)
            for name, browser in self.viewers.items()
            for path in pages
        }
        for path in (*exports, f"/history/{self.id}", f"{self.page}/box"):
            seen["key", path.replace(self.id, "")] = self._read(self.viewers["host"], path)
        return seen

    def tv(self):
        return self._read(self.viewers["spectator"], f"{self.page}/tv")

    def _read(self, browser, path):
        with browser.get(path) as response:
            text = (
                next(response.response).decode() if "event" in response.mimetype else response.text
            )
        once = r'join/[\w-]+|<svg [^>]*class="segno".*?</svg>|\d+:\d\d'
        return re.sub(once, "", text.replace(self.id, "ID"))


@pytest.fixture
def twins(app, host, referee):
    def make(game):
        made = [Twin(app, host, *game(twin)) for twin in (0, 1)]
        host.post("/api/evening/end")  # or each twin's phones would be led to the other's game
        host.post("/api/games", json={"game": "reflex-capture", "players": PLAYERS})  # the sensors
        return made

    return make


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_pages_streams_speech_and_exports_are_the_same_even_after_a_final_count(twins, game):
    one, other = twins(game)
    assert one.seen() == other.seen()
    for twin in (one, other):
        assert twin.host.post(f"/api{twin.page}/actions", json={"do": "final"}).json["over"]
    assert one.seen() == other.seen()


def test_nobody_else_can_spend_or_probe_a_hand_on_a_screen(twins):
    both, rng = twins(farms_race), random.Random(0)
    match = both[0].table.match
    forms = [form for twin in both for form in twin.table.match.forms("blue")]
    lines = [filled(form, rng) for form in forms]
    lines += [
        {"do": "play", "player": "blue", "card": card} for card in ("pocket-nuke", "blackmail")
    ]
    lines.append(
        {"do": "trade", "player": "red", "target": "blue", "give": ["wood"], "get": ["wood"]}
    )
    probes = [
        line for line in lines if "blue" in match.hands_used(records.parse_action(line, match))
    ]
    assert {"trade", "exchange", "play", "build"} <= {line["do"] for line in probes}
    overruled = [{"do": "overrule", "action": line} for line in probes if line["do"] != "set-hand"]
    for line in (*probes, *overruled):
        for viewer in both[0].viewers:
            answers = [twin.viewers[viewer].post(f"{twin.page}/tap", json=line) for twin in both]
            assert [answer.status_code for answer in answers] == [403, 403]
            assert answers[0].json == answers[1].json
    assert both[0].table.match is match


@pytest.mark.slow
def test_only_its_owner_hears_a_refusal_that_rests_on_a_hand(twins):
    twin, _ = twins(farms_race)
    before = twin.seen()
    too_many = {"do": "trade", "player": "blue", "target": "red", "give": ["brick"] * 9, "get": []}
    assert twin.owner.post(f"{twin.page}/tap", json=too_many).status_code in (403, 409)
    twin.viewers["seated host"].post(
        f"{twin.page}/tap", json=too_many | {"player": "red", "target": "blue"}
    )
    after = twin.seen()
    assert {viewer for viewer, path in before if before[viewer, path] != after[viewer, path]} == {
        "seated host"
    }


def test_the_table_is_told_of_each_try_with_the_key_and_it_cannot_be_wiped(twins):
    twin, _ = twins(farms_race)
    probe = {"do": "play", "player": "blue", "card": "blackmail", "target": "red"}
    for _ in "12":
        assert twin.host.post(f"/api{twin.page}/actions", json=probe).status_code == 409
    assert 'data-kind="notice" data-words="The host’s password was tried' in twin.tv()
    twin.host.post(f"{twin.page}/dismiss")
    twin.host.post(f"/api{twin.page}/undo")
    assert "The host’s password was tried on the hand of blue. (2 times)" in twin.tv()
    assert "lackmail" not in twin.tv()


@pytest.mark.parametrize("game", [ufo_farmer, ovni, farms_race])
def test_the_table_is_told_of_a_backup_and_of_a_seat_taken_over(twins, game):
    twin, _ = twins(game)
    host = twin.viewers["seated host"]
    host.get("/api/backup")
    host.post(f"{twin.page}/free-seat", json={"player": "blue"})
    host.post(f"{twin.page}/seat", json={"player": "blue"})
    host.post(f"{twin.page}/seat", json={"player": "red"})
    host.post(f"{twin.page}/dismiss")
    assert "A backup was made" in twin.tv() and "The seat of blue was taken over" in twin.tv()


@pytest.mark.parametrize(
    ("away", "back"),
    [
        (("actions", {"do": "final"}), "undo"),
        (("actions", {"do": "depth", "depth": "guide"}), "undo"),
        (("delete", {}), "undelete"),
    ],
)
def test_a_backup_cannot_be_hidden_behind_an_end_that_is_then_undone(app, host, away, back):
    twin = Twin(app, host, *farms_race(0))
    host.post(f"/api{twin.page}/{away[0]}", json=away[1])
    host.get("/api/backup")
    host.post(f"/api{twin.page}/{back}")
    host.post(f"{twin.page}/dismiss")
    assert "A backup was made" in twin.tv()


@pytest.mark.slow
def test_the_table_is_told_if_a_game_goes_on_after_its_whole_record_was_saved(app, host):
    header, rng = {"game": "ovni", "players": PLAYERS}, random.Random(1)
    twin = Twin(app, host, header, [])
    while not (match := twin.table.match).over:
        forms = match.forms(match.prompt.players[0])
        form = rng.choice([form for form in forms if not form.aside] or forms)
        twin.table.act(records.parse_action(filled(form, rng), match))
    assert any("secret" in as_json(played(entry.action)) for entry in twin.table.entries)
    assert '"secret"' in host.get(f"/api{twin.page}/record").text
    host.post(f"/api{twin.page}/undo")
    assert "The record was saved, with every secret" in twin.tv()
