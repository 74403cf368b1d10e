"""The roster: renaming and merging, standings by game, and backups."""

import re
from contextlib import closing
from io import BytesIO
from types import SimpleNamespace

import pytest

from basics.errors import Newer
from companion.play.tables import Tables
from companion.referee import Referee
from tests.web.clients import new_game


def won(host, winner, loser, game="ufo-farmer"):
    path = new_game(host, game, (winner, loser))
    prize = {"cow": 1} if game == "ufo-farmer" else {"cards": 1}
    assert host.post(f"{path}/actions", json={"do": "final", "players": {winner: prize}}).json[
        "over"
    ]
    return path


def table(referee, kind=""):
    return [(own.name, own.won, own.played) for own in referee.tables.roster.standings(9, 0, kind)]


def send(host, what, **body):
    return host.post(f"/api/players{what}", json=body)


def test_standings_go_by_game_and_the_lobby_shows_them(referee, host):
    won(host, "Ana", "Bo")
    for _ in "12":
        won(host, "bo", "Ana", "reflex-capture")
    assert table(referee, "ufo-farmer") == [("Ana", 1, 1), ("bo", 0, 1)]
    assert table(referee, "reflex-capture") == [("bo", 2, 2), ("Ana", 0, 2)]
    assert table(referee) == [("bo", 2, 3), ("Ana", 1, 3)] and table(referee, "ovni") == []
    host.get("/")
    for path, names in (("/tv", "Ana bo bo Ana"), ("/history/players?game=ufo-farmer", "Ana bo")):
        assert re.findall("<bdi[^>]*>(.*?)</bdi>", host.get(path).text) == names.split()


def test_renaming_and_merging_rewrite_no_record_and_a_merge_can_be_taken_back(referee, host):
    games = [won(host, "Ana", "Bo"), won(host, "Anna", "Bo"), won(host, "Annie", "Ana")]
    records, apart = [host.get(f"{game}/record").text for game in games], table(referee)
    send(host, "/merge", name="Annie", into="Anna")
    for _ in "12":
        send(host, "/merge", name="anna", into="Ana")
    assert send(host, "/merge", name="Ana", into="Annie").json["name"] == "Ana"
    send(host, "/change", name="Ana", new_name="Ana Lú", picture="owl")
    assert table(referee) == table(referee, "ufo-farmer") == [("Ana Lú", 3, 3), ("Bo", 0, 2)]
    assert [own["name"] for own in host.get("/api/players").json["players"]] == ["Ana Lú", "Bo"]
    assert '<use href="#portrait-owl" transform' in host.get(games[1].removeprefix("/api")).text
    send(host, "/separate", name="Anna")
    assert table(referee)[0] == ("Anna", 2, 2)
    send(host, "/separate", name="Annie")
    send(host, "/change", name="Ana Lú", new_name="Ana")
    assert table(referee) == apart
    assert [host.get(f"{game}/record").text for game in games] == records


@pytest.mark.parametrize(
    ("what", "body", "cause"),
    [
        ("", {"name": "  "}, "empty"),
        ("", {"name": "x" * 41}, "longer"),
        ("", {"name": "Di", "picture": "../x"}, "no such picture"),
        ("/change", {"name": "Ana", "new_name": " bo "}, "merge them"),
        ("/change", {"name": "Ana", "new_name": ""}, "empty"),
        ("/change", {"name": "Nobody", "new_name": "Di"}, "no such player"),
        ("/merge", {"name": "Ana", "into": "Nobody"}, "no such player"),
    ],
)
def test_a_bad_change_names_its_cause_and_changes_nothing(referee, host, what, body, cause):
    won(host, "Ana", "Bo")
    refused = send(host, what, **body)
    assert refused.status_code == 400 and cause in refused.json["error"]
    assert referee.journal.setting("roster") is None


def test_a_player_who_is_taken_off_the_list_keeps_their_games(referee, host):
    won(host, "Ana", "Bo")
    send(host, "", name="Typo")
    for name in ("Ana", "Typo"):
        send(host, "/remove", name=name)
    assert re.findall('data-player="([^"]+)"', host.get("/").text) == ["Bo"]
    assert table(referee)[0] == ("Ana", 1, 1) and not referee.tables.roster.knows("Typo")
    assert send(host, "", name="ANA").json["hidden"] is False


def test_a_backup_adds_its_players_to_those_of_another_machine(tmp_path, host):
    won(host, "Ana", "Anna")
    send(host, "/merge", name="Anna", into="Ana")
    send(host, "", name="Bo", picture="bee")
    backup = host.get("/api/backup").data
    with closing(Referee(tmp_path / "other")) as other:
        roster = other.tables.roster
        roster.add("Cy", "owl")
        assert [other.restore(BytesIO(backup)).kept for _ in "12"] == [[], []]
        assert [roster.player(name).picture for name in ("Bo", "Cy")] == ["bee", "owl"]
        assert table(other) == [("Ana", 1, 1)]
        roster.change("Bo", None, "fox")
        assert other.restore(BytesIO(backup)).kept == ["roster"]
        assert roster.player("Bo").picture == "fox"


def test_the_first_format_of_the_roster_opens_and_a_newer_one_is_refused(referee):
    players = [
        {"name": "Ana", "picture": "owl", "earlier_names": ["Red"]},
        {"name": "Anna", "merged_into": "Red", "hidden": True},
    ]
    referee.journal.set_setting("roster", {"format": 1, "players": players})
    assert Tables(referee.journal).roster.player("anna").picture == "owl"
    referee.journal.set_setting("roster", {"format": 2})
    with pytest.raises(Newer):
        Tables(referee.journal)


@pytest.mark.parametrize(
    ("sensor", "game", "offered"),
    [
        (None, "reflex-capture", "guide"),
        ("camera", "ovni", "referee"),
        ("opening camera", "ovni", "referee"),
        ("dead camera", "ovni", "guide"),
        ("board", "reflex-capture", "referee"),
        ("board", "ovni", "guide"),
    ],
)
def test_referee_is_offered_when_a_sensor_can_do_the_work(
    referee, host, monkeypatch, sensor, game, offered
):
    assert referee.tables.get(new_game(host, game)[-8:]).header.depth == "referee"
    ports = [SimpleNamespace(connected=sensor == "board")]
    monkeypatch.setattr(referee.boards.bridge, "status", lambda: ports)
    if sensor and sensor.endswith("camera"):
        camera = SimpleNamespace(working=sensor == "camera", trouble=sensor == "dead camera")
        monkeypatch.setattr(type(referee.camera_feed), "camera", camera)
    assert re.findall(r'name="depth" value="(\w+)"[^>]* checked', host.get("/").text) == [offered]
